import { groups } from "../../../ledger/hunks.ts";
import { asOf, bornAt, type Cell, type Edit, formAndMode, isVisible } from "../../../ledger/ledger.ts";
import type { Lineage } from "../../following/lineage.ts";
import type { Ledgers } from "../../ledgers.ts";
import type { MarkedLedger } from "../../mark.ts";
import type { Fold } from "../../version.ts";

/**
 * What the events from moment `first` to `last` came to. It is read off the ledger and is no diff, so a line keeps its
 * author exactly if it is the same cell at both ends. Edits that did not overlap stay apart.
 */
export function foldOf(
  ledgers: Ledgers,
  lineage: Lineage,
  ledger: MarkedLedger,
  { first, last }: { first: number; last: number },
): Fold {
  const [before, after] = [asOf(first - 1), asOf(last)];
  // Once a stretch is folded, nothing can tell any more whose line the person had only moved or formatted in it.
  const isOthersLine = (cell: Cell): boolean =>
    isVisible(cell, after) &&
    lineage.originsOf(cell).some(({ addedBy }) => !addedBy || !ledgers.isPersonal(addedBy));
  const groupOf = new Map<Edit, { isPersonal: boolean }>();
  for (const edits of groups([...ledger.edits.values()].filter((edit) => before(edit) !== after(edit)))) {
    const isPersonal =
      edits.every((edit) => bornAt(edit) >= first && ledgers.isPersonal(edit)) &&
      !edits.some(({ added }) => added.some(isOthersLine));
    const group = { isPersonal };
    for (const edit of edits) groupOf.set(edit, group);
  }
  const ownerOf = ({ addedBy, removedBy }: Cell): { isPersonal: boolean } | undefined =>
    [addedBy, ...removedBy].map((edit) => edit && groupOf.get(edit)).find(Boolean);

  const fold: Fold = { splices: [], personal: [] };
  let [a, b] = [0, 0];
  let open: { owner: object | undefined; splice: Fold["splices"][number] } | undefined;
  for (const cell of ledger.lines) {
    const [was, is] = [isVisible(cell, before), isVisible(cell, after)];
    if (was && is) open = undefined;
    else if (was || is) {
      const owner = ownerOf(cell);
      if (!open || open.owner !== owner) {
        open = { owner, splice: [a, a, b, b] };
        if (owner?.isPersonal) fold.personal.push(fold.splices.length);
        fold.splices.push(open.splice);
      }
      open.splice[was ? 1 : 3]++;
    }
    [a, b] = [a + Number(was), b + Number(is)];
  }
  return fold;
}

/** Whether the file differs in nothing but lines at the two ends of a stretch. A fold can say no more. */
export function changesOnlyLines(ledger: MarkedLedger, first: number, last: number): boolean {
  const [before, after] = [formAndMode(ledger, asOf(first - 1)), formAndMode(ledger, asOf(last))];
  return before.form === after.form && before.mode === after.mode;
}
