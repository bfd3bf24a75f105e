import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { z } from "zod";
import { faultData } from "../../fault.ts";
import { type Installed, LAUNCHER_NAME, type Obstacle } from "../adapter.ts";

export const TRUST_STEP =
  "Start `codex` and trust keepundo's hooks when it asks, or under /hooks. Until then it skips them without a word.";

const Hook = z.object({ command: z.string().nullish(), enabled: z.boolean(), trustStatus: z.string() });
const HookList = z.object({
  id: z.literal("hooks"),
  result: z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) }),
});

const REQUESTS = [
  { id: "hello", method: "initialize", params: { clientInfo: { name: "keepundo", version: "1" } } },
  { method: "initialized" },
  { id: "hooks", method: "hooks/list", params: {} },
];

/** Asks Codex itself, since only it knows how it hashes a hook. */
export async function untrusted({ program, folder }: Installed): Promise<Obstacle[]> {
  if (!program) return [];
  try {
    const ours = (await listHooks(program, folder)).filter(({ command }) => command?.includes(LAUNCHER_NAME));
    if (ours.length === 0) {
      const fix =
        "Keep hooks.json to plain JSON, and remove `hooks = false` from the features in config.toml.";
      return [{ problem: "Codex does not load the hooks", fix }];
    }
    const skipped = ours.filter(({ enabled, trustStatus }) => !enabled || trustStatus !== "trusted").length;
    return skipped > 0
      ? [{ problem: `${skipped} of ${ours.length} hooks are not trusted`, fix: TRUST_STEP }]
      : [];
  } catch (error) {
    const problem = `Codex did not say whether it trusts the hooks: ${faultData(error).message}`;
    return [{ problem, fix: "Update Codex, and look under /hooks in it." }];
  }
}

async function listHooks(program: string, cwd: string): Promise<z.infer<typeof Hook>[]> {
  // On Windows the program is a batch file, which only a shell can run.
  const shell = process.platform === "win32";
  const server = spawn(shell ? `"${program}"` : program, ["app-server"], {
    cwd,
    shell,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: 15_000,
  });
  let failure = new Error("its app server gave no list");
  for (const source of [server, server.stdin]) source.on("error", (error) => (failure = error));
  server.stdin.write(REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { data } = HookList.safeParse(JSON.parse(line));
      if (data) return data.result.data.flatMap(({ hooks }) => hooks);
    }
    throw failure;
  } finally {
    server.stdin.end();
    server.kill();
  }
}
