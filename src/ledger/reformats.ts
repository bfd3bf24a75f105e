import { groups } from "./hunks.ts";
import {
  allOff,
  asOf,
  type Cell,
  dependents,
  type Edit,
  lastFlip,
  type Ledger,
  type State,
  switched,
  type Switches,
  visibleText,
} from "./ledger.ts";
import { withoutBlanks } from "./merge.ts";

/** Later edits that change only whitespace, and only in lines that the edits being undone added. */
export function reformatsOf(
  ledger: Ledger,
  wanted: Switches,
  mayBeFormatter: (edit: Edit) => boolean,
): Edit[] {
  const later = dependents(wanted);
  const isOurs = (edit: Edit | undefined): boolean =>
    !!edit && (wanted.get(edit) === false || later.has(edit));
  const isWithin = (edit: Edit): boolean =>
    edit.kind === "lines" &&
    mayBeFormatter(edit) &&
    edit.removed.every((cell) => isOurs(cell.addedBy)) &&
    [...edit.touches.keys()].some((earlier) => isOurs(earlier) && earlier.added.length > 0);
  const steps = new Map<number, Edit[]>();
  for (const edit of [...later].filter(isWithin)) {
    const step = steps.get(lastFlip(edit)) ?? [];
    steps.set(lastFlip(edit), step);
    step.push(edit);
  }

  const words = (cells: Cell[]): string => withoutBlanks(cells.map(({ text }) => text));
  const blank = Array.from(steps, ([moment, edits]) => {
    const alone = edits.filter(({ added, removed }) => words(added) === words(removed));
    // A diff of re-indented lines may pair one `}` with another, so that its edits keep the words only when taken together.
    const text = (state: State): string => withoutBlanks(visibleText(ledger.lines, state));
    return alone.length === edits.length || text(asOf(moment)) === text(switched(allOff(edits), asOf(moment)))
      ? edits
      : alone;
  });
  const isBlank = new Set(blank.flat());
  return groups(later)
    .filter((group) => group.every((edit) => isBlank.has(edit)))
    .flat();
}
