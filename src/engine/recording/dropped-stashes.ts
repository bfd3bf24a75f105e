// An agent that drops a stash which never came back has thrown its work away, though no file changes at that moment.
import type { Account } from "../../git/activity.ts";
import { type Bytes, holds, merge } from "../../git/bytes.ts";
import { likeDisk } from "../../git/objects.ts";
import type { Step } from "../../history/history.ts";
import { childOf } from "../../history/path.ts";
import type { Change } from "../../history/version.ts";
import type { Core } from "../core.ts";
import { storedBytes } from "../versions.ts";
import type { Route } from "./attribute.ts";

/** One file's work in a stash that is gone. */
export interface DroppedWork {
  stash: string;
  /** The file as it would be with the work. Missing if an undo cannot put the work there. */
  revived?: { change: Change; bytes: Bytes; mode: string | undefined };
}

/**
 * The work that went with the dropped stashes of the repository at `top`. An undo can bring it back if an agent
 * took it off the disk, and if it still fits the file.
 */
export async function droppedWork(
  core: Core,
  { objects, deliveries }: Account,
  top: string,
  { changes, routes }: { changes: ReadonlyMap<string, Change>; routes: ReadonlyMap<string, Route> },
): Promise<DroppedWork[]> {
  const found: DroppedWork[] = [];
  const revived = new Map<string, Bytes>();
  for (const { source: stash, files } of deliveries.filter(({ spent, odds }) => spent && odds !== "sure")) {
    const blobs = await objects.read([...files.values()].flatMap(({ from, to }) => [from, to]));
    for (const [inner, { from, to, mode }] of files) {
      const path = childOf(top, inner);
      const steps = stashSteps(core, path);
      const stashedAt = steps.findLastIndex(
        ({ what, change }) => what === "stash" && objects.isBlob(storedBytes(core, change.before), to),
      );
      const later = [...steps.slice(stashedAt + 1), ...(routes.get(path)?.legs ?? [])];
      const change = changes.get(path);
      if (!change || later.some(({ what }) => what === "stash pop" || what === "stash apply")) continue;

      const now = revived.has(path) ? revived.get(path) : storedBytes(core, change.after);
      const [base, work] = [from, to].map((id) => {
        const blob = blobs.get(id ?? "");
        return blob && likeDisk(blob, now);
      });
      if (holds(now, base, work)) continue;
      const merged = steps[stashedAt]?.byAgent ? merge(base, now, work) : undefined;
      if (merged) revived.set(path, merged.bytes);
      found.push({ stash, revived: merged && { change, bytes: merged.bytes, mode } });
    }
  }
  return found;
}

/** What stashes have done to a path, the oldest first. */
function stashSteps({ history }: Core, path: string): { what: string; change: Change; byAgent: boolean }[] {
  const read = ({ cause }: Step, change: Change) =>
    cause.kind === "git" && cause.what.startsWith("stash")
      ? { what: cause.what, change, byAgent: cause.during !== undefined }
      : [];
  return (history.paths.get(path) ?? []).flatMap((event) =>
    "step" in event ? read(event.step, event.change) : [],
  );
}
