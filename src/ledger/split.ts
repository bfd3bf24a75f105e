import type { Cell, Edit, Ledger } from "./ledger.ts";
import { newEdit, touch } from "./record.ts";

/** Some of an edit's lines, as positions in its `added` and `removed` cells. */
export interface Cut {
  edit: string;
  added: number[];
  removed: number[];
}

/** The cuts that would part `cells` from the rest of each edit. An edit that is wholly among them needs none. */
export function cutsAround(edits: readonly Edit[], cells: ReadonlySet<Cell>): { cuts: Cut[]; whole: Edit[] } {
  const positions = (among: Cell[]): number[] =>
    among.flatMap((cell, index) => (cells.has(cell) ? [index] : []));
  const found: ReturnType<typeof cutsAround> = { cuts: [], whole: [] };
  for (const edit of edits) {
    const [added, removed] = [positions(edit.added), positions(edit.removed)];
    const count = added.length + removed.length;
    if (count === edit.added.length + edit.removed.length) found.whole.push(edit);
    else if (count > 0) found.cuts.push({ edit: edit.id, added, removed });
  }
  return found;
}

/** Moves some of an edit's lines to a new edit that can be switched by itself. No render changes, past or present. */
export function split(ledger: Ledger, edit: Edit, cut: Cut, id: string): Edit {
  const part = newEdit(ledger, id, "lines", [...edit.flips]);
  part.on = edit.on;
  [part.added, edit.added] = parted(edit.added, cut.added);
  [part.removed, edit.removed] = parted(edit.removed, cut.removed);
  part.inside = edit.inside;
  for (const [earlier, on] of edit.touches) touch(part, earlier, on);
  if (edit.kind === "whole") touch(part, edit, true);
  for (const cell of part.added) cell.addedBy = part;
  for (const cell of part.removed)
    cell.removedBy = cell.removedBy.map((remover) => (remover === edit ? part : remover));

  // A later edit overlaps the part if it removed the part's lines, or was made while the edit was off.
  const removers = new Set(part.added.flatMap((cell) => cell.removedBy));
  for (const later of edit.touchedBy) {
    const on = later.touches.get(edit);
    if (later !== part && (on === false || later.kind === "whole" || removers.has(later)))
      touch(later, part, on);
  }
  return part;
}

function parted(cells: Cell[], positions: number[]): [taken: Cell[], left: Cell[]] {
  const taken = new Set(positions);
  return [cells.filter((_, index) => taken.has(index)), cells.filter((_, index) => !taken.has(index))];
}
