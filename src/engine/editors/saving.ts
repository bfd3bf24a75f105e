import { resolve } from "node:path";
import { resolved } from "../../disk/paths.ts";
import type { Core } from "../core.ts";
import { userPath } from "../locate.ts";
import { capture } from "../recording/capture.ts";
import type { Requests } from "../requests.ts";

/** What a running command has written so far is recorded first, or the save would pass it off as the person's. */
export async function beginSave(core: Core, { path, text }: Requests["beginSave"]): Promise<void> {
  if (text !== undefined) core.saves.expect(savedPath(core, path), text);
  if (core.history.open.size > 0) await capture(core);
}

export async function endSave(core: Core, { path, text }: Requests["endSave"]): Promise<void> {
  const saved = savedPath(core, path);
  core.saves.expect(saved, text);
  try {
    if (core.tree.root) await capture(core);
  } finally {
    core.saves.forget(saved);
  }
}

/** An editor writes through links. */
function savedPath({ root }: Core, path: string): string {
  return userPath(root, resolved(resolve(root, path)));
}
