import { keyOf, seqOf, type Thread } from "../../history/history.ts";
import { markOf, nameOfEdit, pathOf } from "../../history/mark.ts";
import { familyIn, scoped } from "../../history/scope.ts";
import { holdersOf, hunkStanding, type Standing } from "../../history/standing.ts";
import { bornAt, type Edit } from "../../ledger/ledger.ts";
import { withoutLayout } from "../../ledger/text.ts";
import type { Core } from "../core/core.ts";

/**
 * What has become of a hunk of one turn. Law: it is pending only if the thread's pending diff shows it. So the deletion of
 * a file that a person has since made again is superseded: it was never undone, but nothing of it is left to decide.
 */
export function turnHunkStanding(core: Core, thread: Thread, edits: Edit[]): Standing {
  const standing = hunkStanding(core.ledgers, edits);
  if (standing !== "pending" || edits.some((edit) => isPlainlyNew(core, edit))) return standing;
  const holders = edits.flatMap((edit) => holdersOf(core.ledgers, edit));
  const paths = new Set(holders.map(pathOf));
  const family = new Set([...paths].flatMap((path) => familyIn(core.ledgers, path, { thread })));
  const diffs = Array.from(family, (path) => pendingAt(core, thread, path));
  const keys = holders.map((edit) => keyOf(nameOfEdit(edit)));
  if (diffs.some(({ shown }) => keys.some((key) => shown.has(key)))) return "pending";
  return diffs.some(({ isParked }) => isParked) ? "parked" : "superseded";
}

/**
 * Whether an edit is the latest in its file and brings a line that was never there, so that nothing can have cancelled it.
 * That is usual as a turn ends, when an agent waits, and working out the pending diff may take seconds.
 */
function isPlainlyNew({ history, ledgers, memo }: Core, edit: Edit): boolean {
  const { ledger, kept } = markOf(edit);
  const last = history.paths.get(ledger.path)?.at(-1);
  const isLatest = last && seqOf(last) === bornAt(edit) && ledgers.families.movesOf(ledger.path).length === 0;
  if (!isLatest || kept || edit.kind !== "lines") return false;
  const gone = memo.get(ledger, "gone", () => {
    const removed = [...ledger.edits.values()].flatMap((each) => each.removed);
    return { value: new Set(["", ...removed.map(({ text }) => withoutLayout(text))]), paths: [ledger.path] };
  });
  return edit.added.some(({ text }) => !gone.has(withoutLayout(text)));
}

function pendingAt(core: Core, thread: Thread, path: string): { shown: Set<string>; isParked: boolean } {
  const ledger = core.ledgers.of(path);
  return core.memo.get(ledger, `pending ${thread.id}`, () => {
    const { hunks, parked } = scoped(core.ledgers, ledger, { thread });
    const shown = new Set(hunks.flatMap(({ edits }) => edits.map((edit) => keyOf(nameOfEdit(edit)))));
    return { value: { shown, isParked: parked > 0 }, paths: [path] };
  });
}
