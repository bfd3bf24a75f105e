import { type Edit, lastFlip } from "../ledger/ledger.ts";
import { isRelocated } from "./following/relocated.ts";
import { keyOf, type Sequel } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { markOf, nameOfEdit } from "./mark.ts";

// Whether an edit's work is in the files. Being on is nearly that, but for tidying: an edit whose lines were formatted is
// undone by a write that leaves it on, and one whose lines a person cut out and pasted elsewhere is off.

export type Standing = "pending" | "kept" | "undone" | "parked";

export function standingOf(ledgers: Ledgers, edit: Edit): Standing {
  if (isReverted(ledgers, edit)) return "undone";
  const [alive] = living(ledgers, edit);
  if (alive) return markOf(alive).kept ? "kept" : "pending";
  return markOf(edit).parked ? "parked" : "undone";
}

/** A hunk stands as the least settled of its edits. */
export function hunkStanding(ledgers: Ledgers, edits: Edit[]): Standing {
  const standings = new Set(edits.map((edit) => standingOf(ledgers, edit)));
  return (["pending", "kept", "parked"] as const).find((standing) => standings.has(standing)) ?? "undone";
}

/** Whether the edit itself holds work that is in the files. */
export function stands(ledgers: Ledgers, edit: Edit): boolean {
  return (edit.on || isRelocated(ledgers, edit)) && !isReverted(ledgers, edit);
}

/** The edits that hold an edit's work today: itself, or those that a merge or a redo carried it into. */
export function living(ledgers: Ledgers, edit: Edit): Edit[] {
  if (stands(ledgers, edit)) return [edit];
  const { heirs = [], origin } = markOf(edit);
  const revivals = sequelsOf(ledgers, edit).filter(
    ({ kind, seq }) => kind === "revives" && seq > lastFlip(edit),
  );
  return [...heirs, ...revivals.flatMap((sequel) => editsOfWrite(ledgers, sequel))]
    .filter((heir) => markOf(heir).origin.seq === origin.seq)
    .flatMap((heir) => living(ledgers, heir));
}

/** The edits of the writes that have reverted an edit, and that stand. */
export function revertersOf(ledgers: Ledgers, edit: Edit): Edit[] {
  return sequelsOf(ledgers, edit)
    .flatMap((sequel) => (sequel.kind === "reverts" ? editsOfWrite(ledgers, sequel) : []))
    .filter((reverter) => standingOf(ledgers, reverter) !== "undone");
}

function isReverted(ledgers: Ledgers, edit: Edit): boolean {
  return revertersOf(ledgers, edit).length > 0;
}

function sequelsOf({ history: { sequels } }: Ledgers, edit: Edit): Sequel[] {
  return (sequels.size > 0 && sequels.get(keyOf(nameOfEdit(edit)))) || [];
}

function editsOfWrite(ledgers: Ledgers, { path, seq }: Sequel): Edit[] {
  const { edits } = ledgers.of(path);
  const made: Edit[] = [];
  for (let edit; (edit = edits.get(`${seq}.${made.length}`));) made.push(edit);
  return made;
}
