import { describeAuthor } from "../../history/author.ts";
import type { Draft, DraftFile } from "../../history/draft.ts";
import { type EditName, idsIn } from "../../history/entry.ts";
import { seqOf } from "../../history/history.ts";
import type { Ledgers } from "../../history/ledgers.ts";
import { markOf } from "../../history/mark.ts";
import { stands } from "../../history/standing.ts";
import { asOf, type Edit } from "../../ledger/ledger.ts";
import { cutFrom } from "../../ledger/parting/part.ts";
import { listOf } from "../../text.ts";
import { DAMAGED, unlessDamaged } from "../core/damage.ts";

const THE_PERSON = describeAuthor({ kind: "outside" });
const MAY_BE_YOURS = "may be your own work";

/**
 * Law: a write that takes out an edit of the person's says so, whatever the verb. An undo names those that are in its
 * way, but taking back a redo switches them off directly. `restoredTo` is the moment that a restore returns to.
 */
export function notePersonalWork(ledgers: Ledgers, files: DraftFile[], restoredTo?: number): void {
  for (const file of files) {
    const { write } = file;
    if (!write || write.returned) continue;
    const { going, coming } =
      restoredTo === undefined ? switchedBy(ledgers, file) : restoredAt(ledgers, file.path, restoredTo);
    // Lines that were merged or followed come back as other edits of the same origin.
    const returning = new Set(coming.map((edit) => markOf(edit).origin.seq));
    const lost = going.filter((edit) => !returning.has(markOf(edit).origin.seq));
    if (lost.some((edit) => ledgers.isPersonal(edit)) || coming.some((edit) => discards(ledgers, edit)))
      write.loses = [...new Set(write.loses).add(THE_PERSON)];
    if (lost.some((edit) => mayBePersonal(ledgers, edit)))
      write.remarks = [...(write.remarks ?? []), MAY_BE_YOURS];
  }
}

/** One line for the whole plan, since a long preview shows only its first files. */
export function personalNotes({ files }: Draft): string[] {
  const paths = files.flatMap(({ path, write }) =>
    write?.contents && write.loses?.includes(THE_PERSON) ? path : [],
  );
  return paths.length > 0 ? [`This takes work by ${THE_PERSON} out of ${listOf(paths, 3)}.`] : [];
}

interface Turnover {
  going: Edit[];
  coming: Edit[];
}

function switchedBy(ledgers: Ledgers, file: DraftFile): Turnover {
  const { path, switches = {}, carried = [], reverts = [], revives = [] } = file;
  const switched = (to: boolean): EditName[] =>
    idsIn(switches).flatMap((id) => (switches[id] === to && !carried.includes(id) ? [[path, id]] : []));
  // A part that this very action cuts from an edit is not in the ledger yet, and has that edit's author.
  const editOf = ([holder, id]: EditName): Edit[] => {
    const edit = ledgers.of(holder).edits.get(id);
    const whole = cutFrom(id);
    return edit ? [edit] : whole ? editOf([holder, whole]) : [];
  };
  return {
    going: [...switched(false), ...reverts].flatMap(editOf),
    coming: [...switched(true), ...revives.map(({ edit }) => edit)].flatMap(editOf),
  };
}

/** A restore names the author of each step since. Only an action, such as a redo or an assign, can make that fall short. */
function restoredAt(ledgers: Ledgers, path: string, moment: number): Turnover {
  const events = ledgers.history.paths.get(path) ?? [];
  const isActedOn = events.some((event) => "action" in event && seqOf(event) > moment);
  // A restore is also the way out of a damaged history.
  const ledger = isActedOn ? unlessDamaged(() => ledgers.of(path)) : DAMAGED;
  const edits = ledger === DAMAGED ? [] : [...ledger.edits.values()];
  const wasOn = asOf(moment);
  return { going: edits.filter((edit) => stands(ledgers, edit) && !wasOn(edit)), coming: [] };
}

/** An agent's git command threw away uncommitted work. */
function discards(ledgers: Ledgers, edit: Edit): boolean {
  return markOf(edit).discards === true && !ledgers.isPersonal(edit);
}

function mayBePersonal(ledgers: Ledgers, edit: Edit): boolean {
  const author = ledgers.authorOf(edit);
  return author.kind === "folded" || (author.kind === "agent" && author.certainty === "unsure");
}
