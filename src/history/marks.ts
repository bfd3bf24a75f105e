import type { Edit } from "../ledger/ledger.ts";
import { turnIn } from "./author.ts";
import { draftInBatches, type Inspector } from "./batches.ts";
import { type Draft, newDraft } from "./draft.ts";
import type { ActionFile, Assignee } from "./entry.ts";
import { Owners } from "./group.ts";
import { keptOnlyByGit } from "./held.ts";
import { type Thread, turnAt } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { byLedger, markOf } from "./mark.ts";
import { isWithin } from "./path.ts";
import type { Picked } from "./pick-lines.ts";
import { selectInBatches, type Selection } from "./select.ts";
import { stands } from "./standing.ts";

/** Marks the edits that the user saw. One that only git kept then stays kept whatever git does. It writes no file. */
export function draftKeep(ledgers: Ledgers, selection: Selection, inspect?: Inspector): Draft {
  const draft = newDraft({ verb: "keep", subject: "" });
  const owners = new Owners(ledgers, selection.thread);
  draftInBatches(draft, selectInBatches(ledgers, selection, "keep"), inspect, (part, batch) => {
    const picks = batch.picks();
    owners.add(picks);
    for (const { ledger, edits, partings } of picks) {
      const byGit = keptOnlyByGit(ledgers.history, ledger.path);
      const isOpen = (edit: Edit): boolean => !markOf(edit).kept || byGit.has(edit.id);
      const keep = edits.filter((edit) => stands(ledgers, edit) && isOpen(edit)).map(({ id }) => id);
      if (keep.length > 0) part.files.push({ path: ledger.path, partings, keep });
    }
  });
  return { ...draft, action: { ...draft.action, ...owners.fields } };
}

/** The marks that keep some edits, in whichever paths they were made. */
export function keepsOf(edits: Iterable<Edit>): ActionFile[] {
  return byLedger(edits).map(({ ledger, edits: own }) => ({
    path: ledger.path,
    keep: own.map(({ id }) => id),
  }));
}

/** Moves edits to their true author: the person, or the turn of `to` in which they were made. */
export function draftAssign(
  ledgers: Ledgers,
  picked: Picked[],
  to: Thread | "person",
  action: Draft["action"],
): Draft {
  const draft = newDraft(action);
  for (const { ledger, edits, partings } of picked) {
    const assignee = (edit: Edit): Assignee => {
      if (to === "person") return to;
      const made = markOf(edit).origin.seq;
      const turn = turnIn(to, ledgers.authorOf(edit)) ?? turnAt(to, made) ?? to.turns[0];
      return turn?.entry.seq ?? "person";
    };
    const assign = Object.fromEntries(edits.map((edit) => [edit.id, assignee(edit)]));
    draft.files.push({ path: ledger.path, partings, assign });
  }
  return draft;
}

/** The edits in some paths that count as the person's and were made since a thread's first turn began. */
export function personalEdits(ledgers: Ledgers, thread: Thread, paths: string[]): Picked[] {
  const since = thread.turns[0]?.entry.seq ?? 0;
  const named = [...ledgers.history.paths.keys()].filter((path) =>
    paths.some((folder) => isWithin(path, folder)),
  );
  const picked = named.map((path) => {
    const ledger = ledgers.of(path);
    const isPersonal = (edit: Edit): boolean =>
      edit.on && markOf(edit).origin.seq > since && ledgers.isPersonal(edit);
    return { ledger, edits: [...ledger.edits.values()].filter(isPersonal) };
  });
  return picked.filter(({ edits }) => edits.length > 0);
}
