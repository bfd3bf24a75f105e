import type { Edit } from "../ledger/ledger.ts";
import type { Assignee } from "./entry.ts";
import type { Action, Step } from "./history.ts";

/** What history knows of an edit, beyond its lines. */
export interface Mark {
  /** The path whose ledger holds the edit. */
  path: string;
  /** Where the edit was made. An edit that carries merged work has the origin of that work. */
  origin: Step | Action;
  kept: boolean;
  /** The edit threw away uncommitted work. */
  discards?: true;
  movedIn?: true;
  assignee?: Assignee;
  /** The assignee that each `assign` action replaced. */
  earlier?: ReadonlyMap<number, Assignee | undefined>;
  /** While the edit is off: git took it off the disk, and may bring it back. */
  parked?: boolean;
  /** While the edit is off: the edits in which its work lives on. */
  heirs?: Edit[];
}

const marks = new WeakMap<Edit, Mark>();

export function markOf(edit: Edit): Mark {
  const mark = marks.get(edit);
  if (!mark) throw new Error(`Edit ${edit.id} was not made by a replay.`);
  return mark;
}

export function setMark(edit: Edit, mark: Mark): void {
  marks.set(edit, mark);
}
