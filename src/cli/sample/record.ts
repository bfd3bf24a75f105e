import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Session } from "../session.ts";
import { FILES, type SampleEdit, STORY } from "./story.ts";

/** Plays the sample story in a new folder, through the calls that any agent makes. Returns the latest thread too. */
export async function recordSample(
  session: Session,
): Promise<{ folder: string; thread: string | undefined }> {
  const folder = join(realpathSync(mkdtempSync(join(tmpdir(), "keepundo-demo-"))), "cart");
  const edit = ({ path, find, put }: SampleEdit): void => {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, find === undefined ? put : readFileSync(file, "utf8").replace(find, () => put));
  };
  FILES.forEach(edit);
  for (const { thread, prompt, edits } of STORY) {
    if (!thread) {
      edits.forEach(edit);
      continue;
    }
    await session.call("beginTurn", { thread, prompt, calls: true }, folder);
    for (const [index, each] of edits.entries()) {
      const call = { thread, id: String(index) };
      await session.call(
        "beginCall",
        { ...call, tool: each.find ? "Edit" : "Write", paths: [each.path] },
        folder,
      );
      edit(each);
      await session.call("endCall", call, folder);
    }
    await session.call("endTurn", { thread }, folder);
  }
  return { folder, thread: STORY.findLast(({ thread }) => thread)?.thread };
}
