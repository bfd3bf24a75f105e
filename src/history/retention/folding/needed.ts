import { allOff, bornAt, dependents, type Edit, now } from "../../../ledger/ledger.ts";
import type { Move } from "../../following/families.ts";
import { changeOf, keyOf, type PathEvent, seqOf } from "../../history.ts";
import type { Ledgers } from "../../ledgers.ts";
import { type MarkedLedger, nameOfEdit, pathOf } from "../../mark.ts";
import { pickPending } from "../../select.ts";
import { isOpen } from "../cutoffs.ts";
import { threadsIn } from "../outlook.ts";

// The events of a path that are never folded, each for a reason of its own. stretches.ts adds those that they refer to.

/** The pending and parked edits that were made in a ledger, wherever they are shown today. */
function waitingIn(ledgers: Ledgers, ledger: MarkedLedger): Edit[] {
  const family = ledgers.families.of(ledger.path);
  const picked = [...threadsIn(ledgers, [ledger.path])].flatMap((thread) =>
    family.flatMap((path) => pickPending(ledgers, ledgers.of(path), thread)),
  );
  return picked.flatMap((edit) => (pathOf(edit) === ledger.path && ledger.edits.get(edit.id)) || []);
}

/** Their moments. With `isCautious`, also all that rests on a waiting edit, and all that moved lines between paths. */
export function neededIn(ledgers: Ledgers, ledger: MarkedLedger, isCautious: boolean): number[] {
  const { history } = ledgers;
  const events = history.paths.get(ledger.path) ?? [];
  const all = [...ledger.edits.values()];
  const waiting = new Set(waitingIn(ledgers, ledger));
  const resting = [...dependents(allOff([...waiting].filter(now)))];
  // A fold has only lines, and no id that a write could name. A neighbour's edit may be pending in its own workspace.
  const isUnfoldable = (edit: Edit): boolean =>
    edit.kind !== "lines" ||
    history.followUps.has(keyOf(nameOfEdit(edit))) ||
    ledgers.authorOf(edit).kind === "neighbour";
  const edits = [
    ...waiting,
    // Every later edit of a new file overlaps its creation.
    ...[...waiting].flatMap((edit) => (edit.kind === "lines" ? overlapping(edit) : [])),
    ...outerAmendments(ledgers, waiting),
    // One edit of git's is enough for an undo to refuse a cascade.
    ...resting.filter((edit) => ledgers.authorOf(edit).kind === "git").slice(0, 1),
    ...(isCautious ? resting : []),
    ...all.filter(isUnfoldable),
    // Where a file has come and gone, these tell a commit whether git lacks it still or again.
    ...(all.filter(({ kind }) => kind === "whole").length > 1
      ? all.filter((edit) => edit.on && isOpen(ledgers, edit))
      : []),
  ];
  const moves = ledgers.families.movesOf(ledger.path);
  // Blame must still see that such an edit only moved its lines.
  const isPastedOpenly = ({ to, seq }: Move): boolean =>
    to !== ledger.path &&
    [...ledgers.of(to).edits.values()].some(
      (edit) =>
        bornAt(edit) <= seq && ledgers.families.areWithinReach(bornAt(edit), seq) && isOpen(ledgers, edit),
    );
  const isFollowUp = (event: PathEvent): boolean =>
    "action" in event && (event.file.reverts ?? event.file.revives) !== undefined;
  return [
    ...edits.map(bornAt),
    ...events.filter(isFollowUp).map(seqOf),
    ...aroundAbsences(events),
    ...halvesOf(ledgers, isCautious ? moves : moves.filter(isPastedOpenly), events),
  ];
}

function overlapping({ touches, touchedBy }: Edit): Edit[] {
  return [...touches.keys(), ...touchedBy];
}

/**
 * A commit takes a hunk with the person's changes to its lines, their changes to those, and so on. These are the ones
 * that overlap other work. The rest fold into edits that are again the person's alone.
 */
function outerAmendments(ledgers: Ledgers, waiting: ReadonlySet<Edit>): Edit[] {
  const amended = new Set(waiting);
  for (const { added } of amended)
    for (const { removedBy } of added)
      for (const later of removedBy) if (later.on && ledgers.isPersonal(later)) amended.add(later);
  return [...amended].filter((edit) =>
    overlapping(edit).some((other) => other.kind === "lines" && !amended.has(other)),
  );
}

/** The changes by which a path left or entered coverage, and those just before them. */
function aroundAbsences(events: PathEvent[]): number[] {
  const changes = events.filter(changeOf);
  const isUncovered = (event: PathEvent | undefined): boolean => {
    const { before, after } = (event && changeOf(event)) ?? {};
    return before?.kind === "uncovered" || after?.kind === "uncovered";
  };
  return changes.filter((event, at) => isUncovered(event) || isUncovered(changes[at + 1])).map(seqOf);
}

function halvesOf({ families }: Ledgers, moves: Move[], events: PathEvent[]): number[] {
  return events
    .map(seqOf)
    .filter((moment) => moves.some(({ seq }) => moment <= seq && families.areWithinReach(moment, seq)));
}
