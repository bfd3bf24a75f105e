import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { type Forking, messageAt, withAgent } from "../forking.ts";

const Prompt = z.object({
  type: z.literal("user"),
  isSidechain: z.literal(false).optional(),
  promptId: z.string().optional(),
  parentUuid: z.string().nullable(),
  cwd: z.string(),
  message: z.object({
    content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]),
  }),
});

/** Claude Code saves a fork only with a new message. This one is not sent to the model until the user's next is. */
const FIRST_WORDS = {
  type: "user",
  shouldQuery: false,
  message: { role: "user", content: "[keepundo] The conversation goes on from here." },
};

export const forking: Forking = {
  async cut(point, launch) {
    const prompts = await promptsIn(transcriptOf(launch.folder, point.session));
    const at = point.turn === undefined ? undefined : messageAt(point, prompts).parent;
    if (at === null) throw new Error("its record has nothing before that message");
    // A conversation is filed under the folder in which it began.
    const cwd = prompts[0]?.cwd ?? launch.cwd;
    const session = randomUUID();
    const args = [
      ["-p", "--safe-mode", "--resume", point.session],
      ["--fork-session", "--session-id", session, ...(at ? ["--resume-session-at", at] : [])],
      ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ].flat();
    await withAgent({ ...launch, cwd }, args, async (claude) => {
      claude.stdout.resume();
      claude.stdin.end(`${JSON.stringify(FIRST_WORDS)}\n`);
      const [code] = await once(claude, "exit");
      if (code !== 0) throw new Error(`it ended with exit code ${code}`);
    });
    transcriptOf(launch.folder, session);
    return { session, cwd };
  },
  resume: (session) => ["--resume", session],
  begin: (session) => ["--session-id", session],
};

function transcriptOf(folder: string, session: string): string {
  const projects = join(folder, "projects");
  const file = readdirSync(projects)
    .map((project) => join(projects, project, `${session}.jsonl`))
    .find((path) => existsSync(path));
  if (file) return file;
  throw new Error(`it has not saved conversation ${session}`);
}

async function promptsIn(
  transcript: string,
): Promise<{ id: string | undefined; text: string; parent: string | null; cwd: string }[]> {
  const prompts = [];
  for await (const line of createInterface({ input: createReadStream(transcript) })) {
    const { data } = Prompt.safeParse(parse(line));
    if (!data) continue;
    const { content } = data.message;
    const text =
      typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");
    if (text) prompts.push({ id: data.promptId, text, parent: data.parentUuid, cwd: data.cwd });
  }
  return prompts;
}
