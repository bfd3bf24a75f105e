import { Fault } from "../fault.ts";
import type { Cell, Edit } from "../ledger/ledger.ts";
import { type Cut, cutsAround } from "../ledger/split.ts";
import { Lineage } from "./following/lineage.ts";
import type { Ledgers } from "./ledgers.ts";
import { byLedger, type MarkedLedger } from "./mark.ts";
import { cut } from "./replay.ts";
import type { NamedHunk, ScopedFile } from "./scope.ts";

/** Lines of one file's pending diff, by their numbers on its old and new side. */
export interface LineSelection {
  path: string;
  removed: number[];
  added: number[];
}

/** The selected edits of one ledger. Parked ones are among them, and are off. */
export interface Picked {
  ledger: MarkedLedger;
  edits: Edit[];
  /** Splits that must be made first. They have been made in `ledger`, which is then a private copy. */
  cuts?: Cut[];
}

/** To undo some lines they are cut from their edits. To keep some, the others are: those then depend on the kept. */
export function pickLines(
  ledgers: Ledgers,
  file: ScopedFile,
  hunks: NamedHunk[],
  lines: LineSelection,
  verb: "keep" | "undo",
): Picked[] {
  const chosen = new Set([
    ...lines.removed.map((number) => file.cells.before[number - 1]),
    ...lines.added.map((number) => file.cells.after[number - 1]),
  ]);
  const sources = byLedger(hunks.flatMap((hunk) => hunk.edits));
  const changed = hunks.flatMap((hunk) => changedCells(file, hunk));
  if (changed.every((cell) => chosen.has(cell))) return sources;
  const parted = changed.filter((cell) => chosen.has(cell) === (verb === "undo"));
  const cells = file.isFollowed
    ? beforeTidying(ledgers, hunks, changed, new Set(parted), lines.path)
    : new Set(parted);
  return sources.map(({ ledger: { path }, edits }) => {
    const { cuts, whole } = cutsAround(edits, cells);
    const ledger = ledgers.scratch(path);
    const parts = cut(ledger, cuts);
    const taken = edits
      .filter((edit) => whole.includes(edit) === (verb === "undo"))
      .flatMap(({ id }) => ledger.edits.get(id) ?? []);
    return { ledger, cuts, edits: verb === "undo" ? [...taken, ...parts] : taken };
  });
}

function changedCells({ cells }: ScopedFile, { splices }: NamedHunk): Cell[] {
  return splices.flatMap(([from, to, start, end]) => [
    ...cells.before.slice(from, to),
    ...cells.after.slice(start, end),
  ]);
}

/** The cells of the hunks' own edits that the `parted` lines stand for. A line that a formatter has wrapped cannot be parted. */
function beforeTidying(
  ledgers: Ledgers,
  hunks: NamedHunk[],
  changed: Cell[],
  parted: Set<Cell>,
  path: string,
): Set<Cell> {
  const edits = hunks.flatMap((hunk) => hunk.edits);
  const own = new Set(edits.flatMap(({ added, removed }) => added.concat(removed)));
  const lineage = new Lineage(ledgers);
  const originsOf = (cells: Cell[]): Cell[] =>
    cells
      .filter(({ text }) => text.trim() !== "")
      .flatMap((cell) => lineage.originsOf(cell, (each) => own.has(each)));
  const [taken, left] = [
    new Set(originsOf([...parted])),
    originsOf(changed.filter((cell) => !parted.has(cell))),
  ];
  const isRename = edits.some((edit) => ledgers.renamedWith(edit));
  // A hunk that has been changed since shows others' lines too, which are not its edits' to part.
  const others = new Set(hunks.flatMap(({ later }) => later.flatMap(({ added }) => added)));
  const isKnown = [...taken].every((cell) => own.has(cell) || others.has(cell));
  if (!isRename && isKnown && !left.some((cell) => taken.has(cell))) return taken;
  const message = `These lines of ${path} have been reformatted or renamed together with others of their hunk, and cannot be parted from them.`;
  throw new Fault("usage", message, "Pick more lines, or the whole hunk.");
}
