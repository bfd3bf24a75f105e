import { editsIn, type TracedFile, union } from "../../ledger/following/traces.ts";
import {
  asOf,
  bornAt,
  type Cell,
  type Edit,
  formAndMode,
  isVisible,
  lastFlip,
  visibleCells,
} from "../../ledger/ledger.ts";
import { withoutLayout } from "../../ledger/text.ts";
import { MOVE } from "../../ledger/tidying/judge.ts";
import type { Ledgers } from "../ledgers.ts";
import { type MarkedLedger, markOf } from "../mark.ts";
import { follow } from "./follow.ts";

// A ledger switches an edit off when a person takes its lines out. They may only have been cut, to be pasted elsewhere.

const known = new WeakMap<MarkedLedger, { revision: string; edits: Set<Edit> }>();

/** Whether an agent's edit is erased, and its lines still stand somewhere. */
export function isRelocated(ledgers: Ledgers, edit: Edit): boolean {
  const { erased, ledger } = markOf(edit);
  if (!erased || edit.on) return false;
  const revision = ledgers.revisionOf(ledger.path);
  let relocated = known.get(ledger);
  if (relocated?.revision !== revision)
    known.set(ledger, (relocated = { revision, edits: relocatedIn(ledgers, ledger) }));
  return relocated.edits.has(edit);
}

function relocatedIn(ledgers: Ledgers, ledger: MarkedLedger): Set<Edit> {
  const erased = [...ledger.edits.values()].filter(
    (edit) => !edit.on && markOf(edit).erased && ledgers.authorOf(edit).kind === "agent",
  );
  const found = Array.from(new Set(erased.map(lastFlip)), (moment) => {
    const edits = erased.filter((edit) => lastFlip(edit) === moment);
    const since = edits.reduce((first, edit) => Math.min(first, bornAt(edit)), moment);
    const family = ledgers.families.of(ledger.path, since);
    const followed = mayBePasted(ledgers, ledger, edits, since, moment)
      ? follow(ledgers, { edits, family })
      : undefined;
    const isGone = formAndMode(ledger, asOf(moment)).form === "absent";
    const isRenamedBack = ledgers.families
      .movesOf(ledger.path)
      .some(({ to, seq, isRename }) => isRename && to === ledger.path && seq > moment);
    return [...(followed?.files.values() ?? [])].flatMap((file) => {
      // Lines that come back later where they stood have been typed again, and are the person's.
      const isMoved = file.path !== ledger.path || isRenamedBack || file.tidyings.has(MOVE);
      const inserted = insertionsIn(ledgers, file, (born) => (isMoved ? born > since : born === moment));
      // Nothing was reversed in a file that left as a whole, so all the lines that show elsewhere have gone with it.
      return isGone && isMoved
        ? [...inserted, [...editsIn(file)].filter(({ kind }) => kind === "lines")]
        : inserted;
    });
  });
  return union(found.flat());
}

/** Whether, about the moment of the erasure, lines left the file or one of the erased lines was written in it again. */
function mayBePasted(
  { families }: Ledgers,
  ledger: MarkedLedger,
  edits: Edit[],
  since: number,
  moment: number,
): boolean {
  const isThen = (seq: number): boolean => seq > since && families.areWithinReach(seq, moment);
  if (families.movesOf(ledger.path).some(({ from, seq }) => from === ledger.path && isThen(seq))) return true;
  const lines = new Set(edits.flatMap(({ added }) => added.map(({ text }) => withoutLayout(text))));
  return [...ledger.edits.values()].some(
    (edit) =>
      edit.on &&
      isThen(bornAt(edit)) &&
      edit.added.some(({ text }) => /\w/.test(text) && lines.has(withoutLayout(text))),
  );
}

/** The edits that only add, and whose lines have been written anew. Old lines that came back are a reversal, and no move. */
function insertionsIn(
  ledgers: Ledgers,
  { path, traces, wholes, without }: TracedFile,
  isAnew: (born: number) => boolean,
): Iterable<Edit>[] {
  const { lines, forms } = ledgers.of(path);
  const cells = visibleCells(lines);
  const isNew = (cell: Cell): boolean =>
    cell.addedBy !== undefined && isAnew(bornAt(cell.addedBy)) && isVisible(cell);
  const inserted = traces.filter(
    ({ splice: { fromA, toA, fromB, toB } }) => fromA === toA && cells.slice(fromB, toB).some(isNew),
  );
  return [
    ...inserted.map(({ edits }) => edits),
    without.form === "absent" && forms.some(isNew) ? wholes : [],
  ];
}
