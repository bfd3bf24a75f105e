import type { Edit, Ledger } from "../ledger/ledger.ts";
import type { Assignee, EditName } from "./entry.ts";
import type { Action, Step } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";

/** One path's ledger. Each of its edits has a mark. */
export interface MarkedLedger extends Ledger {
  readonly path: WorkspacePath;
  /** The last moment at which each content was on the disk. */
  readonly seen: Map<string, number>;
  /** How many of the path's events have been replayed. */
  replayed: number;
  /** How many of its stored readings were false, and were worked out afresh. */
  reread: number;
}

/** What history knows of an edit, beyond its lines. */
export interface Mark {
  ledger: MarkedLedger;
  /** Where the edit was made. An edit that carries merged work has the origin of that work. */
  origin: Step | Action;
  kept: boolean;
  /** The edit threw away uncommitted work. */
  discards?: true;
  movedIn?: true;
  /** The edit stands for many that have left the store, and that were not made together. */
  folded?: true;
  assignee?: Assignee;
  /** The assignee that each `assign` action replaced. */
  earlier?: ReadonlyMap<number, Assignee | undefined>;
  /** While the edit is off: git took it off the disk, and may bring it back. */
  parked?: boolean;
  /** While the edit is off: a person took its lines out, perhaps to put them elsewhere. */
  erased?: boolean;
  /** While the edit is off: the edits in which its work lives on. */
  carriedInto?: Edit[];
}

export function markOf(edit: Edit): Mark {
  if (!edit.mark) throw new Error(`Edit ${edit.id} was not made by a replay.`);
  return edit.mark as Mark;
}

export function setMark(edit: Edit, mark: Mark): void {
  edit.mark = mark;
}

export function pathOf(edit: Edit): string {
  return markOf(edit).ledger.path;
}

export function nameOfEdit(edit: Edit): EditName {
  return [pathOf(edit), edit.id];
}

/** Groups edits by the ledgers that hold them. */
export function byLedger(edits: Iterable<Edit>): { ledger: MarkedLedger; edits: Edit[] }[] {
  const groups = new Map<string, { ledger: MarkedLedger; edits: Edit[] }>();
  for (const edit of new Set(edits)) {
    const { ledger } = markOf(edit);
    const group = groups.get(ledger.path) ?? { ledger, edits: [] };
    groups.set(ledger.path, group);
    group.edits.push(edit);
  }
  return [...groups.values()];
}
