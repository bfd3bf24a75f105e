import type { Splice } from "./diff.ts";
import {
  type Cell,
  type Content,
  type Edit,
  type EditId,
  formAndMode,
  isVisible,
  type Ledger,
  newCell,
} from "./ledger.ts";
import type { Line } from "./text.ts";

/** Most edits overlap none, and share these until they do. */
const NO_TOUCHES: Edit["touches"] = new Map();
const NOT_TOUCHED: Edit["touchedBy"] = new Set();

/**
 * Adds the edits that turn the ledger's content into `after`, and returns them. `splices` is the diff of the
 * lines; it comes from outside so that it can be stored and a better diff cannot renumber history.
 */
export function record(ledger: Ledger, after: Content, splices: readonly Splice[], moment: number): Edit[] {
  const before = formAndMode(ledger);
  const made: Edit[] = [];
  const make = (kind: Edit["kind"]): Edit => {
    const edit = newEdit(ledger, editId(moment, made.length), kind, [moment]);
    made.push(edit);
    return edit;
  };
  const replace = (track: "forms" | "modes" | "lines", edit: Edit, texts: readonly string[]): void => {
    removeCells(edit, ledger[track]);
    ledger[track] = ledger[track].concat(addCells(edit, texts));
  };
  if (before.form === after.form) {
    if (splices.length > 0) weave(ledger, splices, after.lines, () => make("lines"));
  } else {
    const edit = make("whole");
    replace("forms", edit, [after.form]);
    replace("lines", edit, after.lines);
    if (!before.mode || !after.mode) replace("modes", edit, [after.mode]);
  }
  if (changesMode(before, after)) replace("modes", make("mode"), [after.mode]);
  return made;
}

/** The ids that `record` gives the edits of a change. */
export function editIdsOf(
  before: Omit<Content, "lines">,
  after: Omit<Content, "lines">,
  splices: readonly Splice[],
  moment: number,
): EditId[] {
  const length = (before.form === after.form ? splices.length : 1) + Number(changesMode(before, after));
  return Array.from({ length }, (_, index) => editId(moment, index));
}

function editId(moment: number, index: number): EditId {
  return `${moment}.${index}`;
}

function changesMode(before: Pick<Content, "mode">, after: Pick<Content, "mode">): boolean {
  return before.mode !== "" && after.mode !== "" && before.mode !== after.mode;
}

export function newEdit(ledger: Ledger, id: EditId, kind: Edit["kind"], flips: number[]): Edit {
  const edit: Edit = {
    id,
    kind,
    on: true,
    flips,
    added: [],
    removed: [],
    inside: undefined,
    touches: NO_TOUCHES,
    touchedBy: NOT_TOUCHED,
    mark: undefined,
  };
  ledger.edits.set(id, edit);
  return edit;
}

export function touch(edit: Edit, earlier: Edit | undefined, on: boolean = earlier?.on ?? true): void {
  if (!earlier || earlier === edit) return;
  if (edit.touches === NO_TOUCHES) edit.touches = new Map();
  if (earlier.touchedBy === NOT_TOUCHED) earlier.touchedBy = new Set();
  edit.touches.set(earlier, on);
  earlier.touchedBy.add(edit);
}

function weave(ledger: Ledger, splices: readonly Splice[], lines: readonly Line[], make: () => Edit): void {
  const cells = ledger.lines;
  const form = ledger.forms.findLast((cell) => isVisible(cell));
  const positions = visiblePositions(cells);
  const stretches: Cell[][] = [];
  let copied = 0;
  const copyTo = (end: number): void => {
    stretches.push(cells.slice(copied, end));
    copied = end;
  };
  for (const { fromA, toA, fromB, toB } of splices) {
    const edit = make();
    if (form) relyOn(edit, form);
    let at = (positions[toA - 1] ?? -1) + 1;
    if (fromA < toA) removeCells(edit, cells.slice(positions[fromA], at));
    else at = insertionPoint(edit, cells, at, positions[fromA] ?? cells.length);
    edit.inside = blockAround(cells[at - 1], cells[at]);
    touch(edit, edit.inside);
    copyTo(at);
    // A copy, since a slice of a string would keep that whole version of the file in memory.
    stretches.push(addCells(edit, fromB < toB ? structuredClone(lines.slice(fromB, toB)) : []));
  }
  copyTo(cells.length);
  ledger.lines = concatenated(stretches);
}

/** `concat` is many times as fast as `flat`, but takes only so many arguments. */
function concatenated(stretches: Cell[][]): Cell[] {
  return stretches.length < 10_000 ? ([] as Cell[]).concat(...stretches) : stretches.flat();
}

export function visiblePositions(cells: readonly Cell[]): number[] {
  const positions: number[] = [];
  cells.forEach((cell, position) => isVisible(cell) && positions.push(position));
  return positions;
}

function addCells(edit: Edit, texts: readonly string[]): Cell[] {
  const cells = texts.map((text) => newCell(text, edit));
  edit.added = edit.added.concat(cells);
  return cells;
}

/** Overlaps every edit that decides whether a cell is visible. */
function relyOn(edit: Edit, { addedBy, removedBy }: Cell): void {
  for (const earlier of [addedBy, ...removedBy]) touch(edit, earlier);
}

/** An edit that removes some cells overlaps the edits behind all of them, and behind the hidden cells between them. */
function removeCells(edit: Edit, stretch: readonly Cell[]): void {
  for (const cell of stretch) {
    relyOn(edit, cell);
    if (!isVisible(cell)) continue;
    cell.removedBy = [...cell.removedBy, edit];
    edit.removed.push(cell);
  }
}

/**
 * Where an insertion goes among the hidden cells from `start` to `end`: after the lines of undone edits and before
 * replaced lines, so that no edit's old lines are parted from its new ones.
 *
 * Say one edit deletes the `b` of `a b c`, and this one inserts `x` between `a` and `c`. If `b` came back, nobody could say
 * whether it goes above or below `x`. So an insertion overlaps a deletion, or an undone insertion, in the same gap.
 */
function insertionPoint(edit: Edit, cells: readonly Cell[], start: number, end: number): number {
  for (const { addedBy, removedBy } of cells.slice(start, end)) {
    if (addedBy?.on === false && addedBy.removed.length === 0) touch(edit, addedBy);
    for (const remover of removedBy) if (remover.on && remover.added.length === 0) touch(edit, remover);
  }
  for (const remover of cells[start - 1]?.removedBy ?? []) {
    if (cells[end]?.removedBy.includes(remover)) touch(edit, remover);
  }
  let at = start;
  while (at < end && cells[at]?.addedBy?.on === false) at++;
  return at;
}

function blockAround(above: Cell | undefined, below: Cell | undefined): Edit | undefined {
  const blocks = new Set<Edit>();
  for (let block = above?.addedBy; block; block = block.inside) blocks.add(block);
  let block = below?.addedBy;
  while (block && !(block.on && blocks.has(block))) block = block.inside;
  return block;
}
