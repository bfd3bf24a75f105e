import { type TracedFile, union } from "../ledger/following/traces.ts";
import { bornAt, type Cell, type Edit, isVisible, lastFlip } from "../ledger/ledger.ts";
import { withoutLayout } from "../ledger/text.ts";
import { MOVE } from "../ledger/tidying/place.ts";
import { follow } from "./following/follow.ts";
import { keyOf, type Sequel } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { type MarkedLedger, markOf, nameOfEdit } from "./mark.ts";

// Whether an edit's work is in the files. Being on is nearly that, but for tidying: an edit whose lines were formatted is
// undone by a write that leaves it on, and one whose lines a person cut out and pasted elsewhere is off.

export type Standing = "pending" | "kept" | "undone" | "parked";

const relocated = new WeakMap<MarkedLedger, { revision: string; edits: Set<Edit> }>();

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

/** Whether a person has taken an agent's lines out only to put them elsewhere. */
function isRelocated(ledgers: Ledgers, edit: Edit): boolean {
  const { erased, ledger } = markOf(edit);
  if (!erased || edit.on) return false;
  const revision = ledgers.revisionOf(ledger.path);
  let known = relocated.get(ledger);
  if (known?.revision !== revision)
    relocated.set(ledger, (known = { revision, edits: relocatedIn(ledgers, ledger) }));
  return known.edits.has(edit);
}

function relocatedIn(ledgers: Ledgers, ledger: MarkedLedger): Set<Edit> {
  const erased = [...ledger.edits.values()].filter(
    (edit) => !edit.on && markOf(edit).erased && ledgers.authorOf(edit).kind === "agent",
  );
  const moments = [...new Set(erased.map(lastFlip))];
  const later = moments.length > 0 ? ledger.lines.filter((cell) => cell.addedBy && isVisible(cell)) : [];
  const found = moments.map((moment) => {
    const edits = erased.filter((edit) => lastFlip(edit) === moment);
    const since = Math.min(...edits.map(bornAt));
    const lines = new Set(edits.flatMap(({ added }) => added.map(({ text }) => withoutLayout(text))));
    const isBack = later.some(
      ({ text, addedBy }) =>
        addedBy && bornAt(addedBy) > since && /\w/.test(text) && lines.has(withoutLayout(text)),
    );
    const hasLeft = ledgers.families
      .movesOf(ledger.path)
      .some(({ from, seq }) => from === ledger.path && seq > since);
    const followed =
      isBack || hasLeft
        ? follow(ledgers, { edits, family: ledgers.families.of(ledger.path, since) })
        : undefined;
    return union(
      [...(followed?.files.values() ?? [])].flatMap((file) => {
        // Lines that come back later where they stood have been typed again, and are the person's.
        const isMoved = file.path !== ledger.path || file.tidyings.has(MOVE);
        return insertionsIn(ledgers, file, (born) => (isMoved ? born > since : born === moment));
      }),
    );
  });
  return union(found);
}

/** The edits that only add, and whose lines have been written anew. Old lines that came back are a reversal, and no move. */
function insertionsIn(
  ledgers: Ledgers,
  { path, traces, wholes, without }: TracedFile,
  isAnew: (born: number) => boolean,
): Iterable<Edit>[] {
  const { lines, forms } = ledgers.of(path);
  const cells = lines.filter((cell) => isVisible(cell));
  const isNew = (cell: Cell): boolean =>
    cell.addedBy !== undefined && isAnew(bornAt(cell.addedBy)) && isVisible(cell);
  const inserted = traces.filter(
    ({ splice: [from, to, start, end] }) => from === to && cells.slice(start, end).some(isNew),
  );
  return [
    ...inserted.map(({ edits }) => edits),
    without.form === "absent" && forms.some(isNew) ? wholes : [],
  ];
}
