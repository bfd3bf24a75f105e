import { resolve } from "node:path";
import { z } from "zod";
import { resolved } from "../../../disk/paths.ts";
import { declareCall } from "../../core/call.ts";
import type { Core } from "../../core/core.ts";
import { userPath } from "../../core/locate.ts";
import { capture, QUICK } from "../capture.ts";
import { announceSave, announceSaved, type OwnAnnouncement } from "./announce.ts";

/** The saves that have begun through each workspace, by their absolute paths. */
const begun = new WeakMap<Core, Map<string, OwnAnnouncement>>();

/**
 * An editor calls this before a save, which is then the person's even while an agent's command runs.
 * What a running command has written so far is recorded first, so that it stays apart from the save.
 */
export const beginSave = declareCall({
  request: z.object({
    path: z.string(),
    /** What is about to be written. Left out if the buffer has no changes of its own. */
    text: z.string().optional(),
  }),
  openTo: "programs",
  async run(core, { path, text }): Promise<void> {
    const file = savedFile(core, path);
    if (text !== undefined) {
      savesIn(core).get(file)?.withdraw();
      savesIn(core).set(file, announceSave(core.places, file, text));
    }
    if (core.history.open.size > 0) await capture(core, QUICK);
  },
});

export const endSave = declareCall({
  request: z.object({ path: z.string(), /** What was written. */ text: z.string() }),
  openTo: "programs",
  async run(core, { path, text }): Promise<void> {
    const file = savedFile(core, path);
    const notice = announceSaved(core.places, file, text, savesIn(core).get(file));
    savesIn(core).delete(file);
    if (core.tree.root) await capture(core, QUICK);
    notice.withdraw();
  },
});

/** An editor writes through links. A path outside the workspace is refused. */
function savedFile({ root }: Core, path: string): string {
  return resolve(root, userPath(root, resolved(resolve(root, path))));
}

function savesIn(core: Core): Map<string, OwnAnnouncement> {
  const saves = begun.get(core) ?? new Map<string, OwnAnnouncement>();
  begun.set(core, saves);
  return saves;
}
