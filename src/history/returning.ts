import { inverse } from "../ledger/splices.ts";
import type { DraftFile } from "./draft.ts";
import { type ActionFile, idsIn } from "./entry.ts";
import type { Action, PathEvent } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import { momentOf } from "./replay.ts";
import type { Planning } from "./switching.ts";
import { editsOfTail, type Tail, tailOf, turnOf, type Work } from "./tail.ts";
import { sameVersion } from "./version.ts";

// A file *returns* to a stored version when the edits that are switched are its whole tail.
// Law: a return writes the bytes that switching those edits in the path's ledger would.

/** Undoes all of some work in a path. */
export function undoByReturn(planning: Planning, path: WorkspacePath, work: Work): DraftFile | undefined {
  const { history } = planning.ledgers;
  const events = history.paths.get(path) ?? [];
  const isMeant = (event: PathEvent): boolean => turnOf(history, event, work) !== undefined;
  const start = events.findIndex(isMeant);
  const tail = start < 0 ? undefined : tailOf(planning.ledgers, path, events.slice(start));
  return tail?.steps.every(isMeant) ? switchTail(planning, tail, false) : undefined;
}

/** Takes back an undo that was a return, or could have been. */
export function redoByReturn(planning: Planning, action: Action, file: ActionFile): DraftFile | undefined {
  const { path, write, switches = {}, ...others } = file;
  const events = planning.ledgers.history.paths.get(path) ?? [];
  const [last, ids] = [events.at(-1), idsIn(switches)];
  const isPlain = ids.every((id) => !switches[id]) && Object.values(others).every((other) => !other);
  if (!write || !isPlain || !last || !("action" in last) || last.action !== action) return undefined;
  const since = ids.reduce((first, id) => Math.min(first, momentOf(id)), Infinity);
  const start = events.findIndex((event) => "step" in event && event.step.seq === since);
  const tail = start < 0 ? undefined : tailOf(planning.ledgers, path, events.slice(start, -1));
  if (!tail || !sameVersion(tail.from, write.after) || !sameVersion(tail.to, write.before)) return undefined;
  const redone = switchTail(planning, tail, true);
  const again = idsIn(redone?.switches);
  return again.length === ids.length && again.every((id) => id in switches) ? redone : undefined;
}

function switchTail({ ledgers, disk }: Planning, tail: Tail, on: boolean): DraftFile | undefined {
  const [before, target] = on ? [tail.from, tail.to] : [tail.to, tail.from];
  if (target.kind === "uncovered" || !sameVersion(disk.versionAt(tail.path), before)) return undefined;
  const edits = editsOfTail(ledgers, tail);
  if (!edits) return undefined;
  const { ids, from, to, splices } = edits;
  const contents = on
    ? { before: from, after: to, splices }
    : { before: to, after: from, splices: splices?.map(inverse) };
  return {
    path: tail.path,
    switches: Object.fromEntries(ids.map((id) => [id, on])),
    write: { before, target, contents, returned: tail.steps.map(({ step }) => step), loses: [], remarks: [] },
  };
}
