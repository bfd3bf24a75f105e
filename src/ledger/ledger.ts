import { type Line, sameLines } from "./text.ts";

// A ledger is one file's history: every line that the file has ever had, in order, with the edits that added and removed it.
//
// Say a file has two lines. At moment 1 an agent changes the first, at moment 2 it adds a third, and at moment 3 a person
// changes the agent's first line. That makes three edits, 1.0, 2.0 and 3.0, and five cells:
//
//                                          In the file with these edits off:
//     cell        added by   removed by    none    2.0    1.0 and 3.0    1.0
//     rate = 5               1.0                          x              x
//     rate = 7    1.0        3.0
//     rate = 9    3.0                      x       x                     x
//     pay(rate)                            x       x      x              x
//     log(rate)   2.0                      x              x              x
//
// A cell is in the file when the edit that added it is on, and no edit that removed it is on. So to undo 2.0 is to switch it
// off and `render` again, and the person's line stays. To redo it is to switch it on.
//
// The last column has two rates, which nobody wrote. 3.0 removed a line of 1.0's, so it `touches` 1.0, and `overlaps`
// refuses to switch 1.0 off alone. `dependents` says what would have to go with it.
//
// From here: record.ts adds edits, resolve.ts plans a switch, and hunks.ts shows edits as a diff. following/ and tidying/
// find an edit again after its lines have been formatted, renamed or moved, and parting/ cuts one into pieces.

/**
 * What a path holds, as a ledger sees it. `form` and `mode` are opaque: a change of form (absent to text, one
 * binary to another) replaces the whole, while lines and mode change by themselves.
 */
export interface Content {
  form: string;
  /** Empty where the form has none. */
  mode: string;
  lines: Line[];
}

/** A line, form or mode that was once in the file. Cells never leave a ledger, and two that were in the file together never change order. */
export interface Cell {
  readonly text: string;
  /** Nothing for a cell of the first version. */
  addedBy: Edit | undefined;
  removedBy: readonly Edit[];
}

/** `12.0` is the first edit that was made at moment 12, and `12.0/1` a piece of it. It is the same in every replay. */
export type EditId = `${number}.${string}`;

export interface Edit {
  readonly id: EditId;
  readonly kind: "lines" | "mode" | "whole";
  on: boolean;
  /** The moment at which it was made, then each moment at which it was switched. */
  readonly flips: number[];
  added: Cell[];
  removed: Cell[];
  /** The edit between whose added lines this one was made. Of several, the innermost. */
  inside: Edit | undefined;
  /** The earlier edits that this one overlaps, and whether each was on. Only `touch` adds to these two. */
  touches: Map<Edit, boolean>;
  touchedBy: Set<Edit>;
  /** For whatever the ledger's keeper knows of the edit. Nothing here reads it. */
  mark: unknown;
}

/** One file's history. Law: `render(ledger)` is the last content that was recorded or switched to. */
export interface Ledger {
  forms: Cell[];
  modes: Cell[];
  lines: Cell[];
  readonly edits: Map<EditId, Edit>;
  /** Parting a hunk puts each of its old lines beside its new one. These are the orders that `lines` had before each parting. */
  readonly formerOrders: { until: number; lines: Cell[] }[];
}

/** Which edits are on. */
export type State = (edit: Edit) => boolean;

/** Edits to turn on or off. */
export type Switches = ReadonlyMap<Edit, boolean>;

/** `edit` cannot be switched while `blocker` stays as it is. */
export interface Overlap {
  edit: Edit;
  blocker: Edit;
}

const NO_EDITS: readonly Edit[] = [];

export function newLedger({ form, mode, lines }: Content): Ledger {
  const first = (text: string): Cell => newCell(text, undefined);
  return {
    forms: [first(form)],
    modes: [first(mode)],
    lines: lines.map(first),
    edits: new Map(),
    formerOrders: [],
  };
}

export function newCell(text: string, addedBy: Edit | undefined): Cell {
  return { text, addedBy, removedBy: NO_EDITS };
}

/** The cells that a ledger had just before a moment, in the order that they had then. */
export function linesBefore({ lines, formerOrders }: Ledger, moment: number): Cell[] {
  const ordered = formerOrders.find(({ until }) => until >= moment)?.lines ?? lines;
  return ordered.filter(({ addedBy }) => !addedBy || bornAt(addedBy) < moment);
}

export const now: State = (edit) => edit.on;

/** The state just after `moment`. */
export function asOf(moment: number): State {
  return ({ flips }) => {
    let count = flips.length;
    while (count > 0 && (flips[count - 1] ?? 0) > moment) count--;
    return count % 2 === 1;
  };
}

export function switched(switches: Switches, state: State = now): State {
  return (edit) => switches.get(edit) ?? state(edit);
}

export function allOff(edits: Iterable<Edit>): Map<Edit, boolean> {
  return new Map(Array.from(edits, (edit) => [edit, false]));
}

export function bornAt(edit: Edit): number {
  return edit.flips[0] ?? 0;
}

/** The moment at which the first of some edits was made. Infinity for none. */
export function firstBornAt(edits: readonly Edit[]): number {
  return edits.reduce((first, edit) => Math.min(first, bornAt(edit)), Infinity);
}

export function lastFlip(edit: Edit): number {
  return edit.flips.at(-1) ?? 0;
}

/** A cell is in the file when the edit that added it is on and no edit that removed it is on. */
export function isVisible(cell: Cell, state: State = now): boolean {
  return (
    (!cell.addedBy || state(cell.addedBy)) && (cell.removedBy.length === 0 || !cell.removedBy.some(state))
  );
}

export function visibleCells(cells: readonly Cell[], state: State = now): Cell[] {
  return cells.filter((cell) => isVisible(cell, state));
}

export function visibleText(cells: readonly Cell[], state: State = now): Line[] {
  const lines: Line[] = [];
  for (const cell of cells) if (isVisible(cell, state)) lines.push(cell.text);
  return lines;
}

export function render(ledger: Ledger, state: State = now): Content {
  return { ...formAndMode(ledger, state), lines: visibleText(ledger.lines, state) };
}

/** A render without its lines. */
export function formAndMode({ forms, modes }: Ledger, state: State = now): Omit<Content, "lines"> {
  const value = (cells: Cell[]): string => cells.findLast((cell) => isVisible(cell, state))?.text ?? "";
  return { form: value(forms), mode: value(modes) };
}

export function sameContent(a: Content, b: Content): boolean {
  return a.form === b.form && a.mode === b.mode && sameLines(a.lines, b.lines);
}

/** What stands against some switches. An edit may be on only while each edit that it touches is on, or off, as when it was made. */
export function overlaps(switches: Switches): Overlap[] {
  const after = switched(switches);
  const found: Overlap[] = [];
  for (const [edit, on] of switches) {
    if (on)
      for (const [earlier, was] of edit.touches)
        if (after(earlier) !== was) found.push({ edit, blocker: earlier });
    for (const later of edit.touchedBy) {
      if (after(later) && later.touches.get(edit) !== on) found.push({ edit, blocker: later });
    }
  }
  return found;
}

/** The edits that must go off too for `switches` to be allowed: those built on them, and so on. */
export function dependents(switches: Switches, state: State = now): Set<Edit> {
  const all = new Map(switches);
  const found = new Set<Edit>();
  for (const [edit, on] of all) {
    for (const later of edit.touchedBy) {
      if (all.has(later) || !state(later) || later.touches.get(edit) === on) continue;
      all.set(later, false);
      found.add(later);
    }
  }
  return found;
}

export function flip(switches: Switches, moment: number): void {
  for (const [edit, on] of switches) {
    if (edit.on === on) continue;
    edit.on = on;
    edit.flips.push(moment);
  }
}
