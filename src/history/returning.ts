import { inverse } from "../ledger/splices.ts";
import type { DraftFile } from "./draft.ts";
import { idsIn } from "./entry.ts";
import { type Action, entryOf, type PathEvent, seqOf } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import { momentOf } from "./replay.ts";
import type { Planning } from "./switching.ts";
import { editsOfTail, onlySwitched, type Tail, tailOf, turnOf, type Work } from "./tail.ts";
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
export function redoByReturn(planning: Planning, action: Action, path: WorkspacePath): DraftFile | undefined {
  const events = planning.ledgers.history.paths.get(path) ?? [];
  const last = events.at(-1);
  const undone = last && entryOf(last) === action ? onlySwitched(last, false) : undefined;
  if (!undone) return undefined;
  const since = undone.ids.reduce((first, id) => Math.min(first, momentOf(id)), Infinity);
  const start = events.findIndex((event) => seqOf(event) === since);
  const tail = start < 0 ? undefined : tailOf(planning.ledgers, path, events.slice(start, -1));
  if (!tail || !sameVersion(tail.from, undone.after)) return undefined;
  const redone = switchTail(planning, tail, true);
  return String(idsIn(redone?.switches).sort()) === String(undone.ids) ? redone : undefined;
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
