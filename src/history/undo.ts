import { editsIn } from "../ledger/following/traces.ts";
import { reversed } from "../ledger/hunks.ts";
import { allOff, dependents, type Edit, render } from "../ledger/ledger.ts";
import { authorOf, certaintyIn } from "./author.ts";
import { draftInBatches } from "./batches.ts";
import { kindOf } from "./content.ts";
import { type Draft, type DraftLeft, newDraft } from "./draft.ts";
import { followTidied } from "./following/tidied.ts";
import { draftFollowed, tieMoves } from "./following/writes.ts";
import { Owners } from "./group.ts";
import type { Thread, Turn } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { notCoveredIn } from "./losses.ts";
import { byLedger, markOf } from "./mark.ts";
import { isWithin } from "./path.ts";
import type { Picked } from "./pick-lines.ts";
import type { Reason } from "./reason.ts";
import { undoByReturn } from "./returning.ts";
import { editsOf, familyIn, scoped } from "./scope.ts";
import { pathsOf, pickTurns, select, type SelectedBatch, selectInBatches, type Selection } from "./select.ts";
import { revertersOf, standingOf } from "./standing.ts";
import { changesFile, draftSwitches, type Planning } from "./switching.ts";
import { isFolderChange } from "./version.ts";

export interface UndoOptions {
  /** Take back what was built on the edits, too. */
  cascade?: boolean;
  /** Take unsure edits, too: all, or those in these files. */
  unsure?: boolean | string[];
  /** The hunks and paths only limit an "undo all" to what was shown. The user did not pick them, so unsure edits stay. */
  bulk?: boolean;
  /** The agent asks. What the user has kept stays, and so do unsure edits, even if it names their hunks. */
  own?: boolean;
  /** Edits to take besides the selection, whoever made them. */
  also?: Edit[];
}

export function draftUndo(
  planning: Planning,
  selection: Selection,
  action: Draft["action"],
  options: UndoOptions,
): Draft {
  const { ledgers, inspect } = planning;
  const draft = newDraft(action);
  const owners = new Owners(ledgers, selection.thread);
  // The edits to take besides are in ledgers that must stay.
  const batches: Iterable<SelectedBatch> = options.also?.length
    ? [{ picks: () => select(ledgers, selection, "undo") }]
    : selectInBatches(ledgers, selection, "undo");
  const aim = { thread: selection.thread, turns: selection.turns && new Set(selection.turns) };
  draftInBatches(draft, batches, inspect, (part, { wholePath, picks }) => {
    const file = wholePath === undefined ? undefined : undoByReturn(planning, wholePath, aim);
    for (const step of file?.write?.returned ?? []) owners.addAuthor(authorOf(ledgers.history, step));
    if (file) return void part.files.push(file);
    const selected = picks();
    owners.add(selected);
    undoPicks(planning, part, selected, selection, options);
  });
  draft.action = { ...action, ...owners.fields };
  if (selection.hunks || selection.ranges) return draft;
  for (const turn of selection.turns ?? []) noteUnprotected(draft, turn, selection.paths);
  return { ...draft, wanted: selection };
}

function undoPicks(
  planning: Planning,
  draft: Draft,
  selected: Picked[],
  selection: Selection,
  options: UndoOptions,
): void {
  const { ledgers } = planning;
  const { thread, turns } = selection;
  const cascade = options.cascade ?? false;
  const chosen = selected.map((picked) => ({
    ...picked,
    edits: trusted(planning, draft, picked, selection, options),
  }));
  const picks = joined(chosen, options.also ?? []).flatMap((picked) => {
    const { edits } = picked;
    const reason = gitObjection(ledgers, edits);
    if (reason) draft.blocked.push({ path: picked.ledger.path, reason, conflicts: [] });
    return reason ? [] : picked;
  });
  const edits = picks.flatMap((picked) => picked.edits);
  for (const { ledger, edits: own } of draftFollowed(planning, draft, {
    edits,
    isRevival: false,
    cascade,
    thread,
  })) {
    const switches = allOff(unreversed({ ledger, edits: own }));
    const byGit = (edit: Edit): boolean => ledgers.authorOf(edit).kind === "git";
    if (cascade && [...dependents(switches)].some(byGit))
      draft.blocked.push({ path: ledger.path, reason: { why: "overlap-by-git" }, conflicts: [] });
    else
      draftSwitches(planning, draft, {
        ledger,
        switches,
        cascade,
        thread,
        turn: turns?.length === 1 ? turns[0] : undefined,
      });
  }
  tieMoves(ledgers, draft, edits);
  for (const { ledger, partings } of draft.files.length > 0 ? picks : []) {
    const file = partings && draft.files.find(({ path }) => path === ledger.path);
    if (file) file.partings = partings;
    else if (partings) draft.files.push({ path: ledger.path, partings });
  }
}

/** A pick of lines has a ledger of its own, in which the edits are copies and may be in pieces. */
function joined(picks: Picked[], edits: Edit[]): Picked[] {
  const byPath = new Map(picks.map((picked) => [picked.ledger.path, picked]));
  for (const more of byLedger(edits)) {
    const picked = byPath.get(more.ledger.path) ?? { ledger: more.ledger, edits: [] };
    const copies = [...picked.ledger.edits.values()].filter((copy) =>
      more.edits.some(({ id }) => copy.id === id || copy.id.startsWith(`${id}/`)),
    );
    byPath.set(more.ledger.path, { ...picked, edits: [...new Set([...picked.edits, ...copies])] });
  }
  return [...byPath.values()];
}

/**
 * What was undone of a selection, in and around some paths: the edits whose opposite switch would bring that back. An
 * undo switches an edit off or, if it had been tidied, reverts it by edits of its own.
 */
export function undoneIn(
  ledgers: Ledgers,
  selection: Selection,
  isAsked: (path: string) => boolean,
): Picked[] {
  const { thread } = selection;
  const turns = selection.turns && new Set(selection.turns);
  const undone = pathsOf(ledgers, selection)
    .filter((path) => ledgers.families.of(path).some(isAsked))
    .flatMap((path) => editsOf(ledgers, ledgers.of(path), thread, turns))
    .filter((edit) => standingOf(ledgers, edit) === "undone");
  return byLedger(new Set(undone.flatMap((edit) => (edit.on ? revertersOf(ledgers, edit) : edit))));
}

/** The latest turn that has not been undone. That may be one that changed nothing. */
export function latestStanding(planning: Planning, thread: Thread): Turn | undefined {
  return thread.turns.findLast((turn) => isStanding(planning, turn) || !hasChanged(planning, turn));
}

/** Whether undoing a turn has anything left to do. A folder that others have filled is not its to remove. */
export function isStanding({ ledgers, disk }: Planning, turn: Turn): boolean {
  return [...turn.paths].some((path) => {
    const ledger = ledgers.of(path);
    const picked = pickTurns(ledgers, ledger, turn.thread, new Set([turn]));
    const isFilled =
      kindOf(render(ledger)) === "folder" && ledger.forms.length === 2 && disk.childrenOf(path).length > 0;
    const own = picked.filter(({ kind }) => !isFilled || kind === "mode");
    if (own.some(({ on }) => !on)) return true;
    if (dependents(allOff(own)).size === 0) return changesFile(ledger, own);
    const followed = followTidied(ledgers, { edits: own, family: ledgers.families.of(path, turn.entry.seq) });
    if (followed)
      return (
        followed.deleted.length > 0 || [...followed.files.values()].some((file) => editsIn(file).size > 0)
      );
    const edits = unreversed({ ledger, edits: own });
    return dependents(allOff(edits)).size > 0 || changesFile(ledger, edits);
  });
}

/** A turn that made a file and removed it again changed nothing. */
export function hasChanged({ ledgers }: Planning, turn: Turn): boolean {
  return [...turn.paths].some(
    (path) => scoped(ledgers, ledgers.of(path), { thread: turn.thread, turn, undone: true }).hunks.length > 0,
  );
}

function unreversed({ ledger, edits }: Picked): Edit[] {
  const standing = edits.filter(({ on }) => on);
  const gone = reversed(ledger, standing);
  return standing.filter((edit) => !gone.has(edit));
}

/** Unsure and shared edits go only when the user picks them. Naming a file that has no other kind is a pick. */
function trusted(
  { ledgers }: Planning,
  draft: Draft,
  picked: Picked,
  selection: Selection,
  options: UndoOptions,
): Edit[] {
  const { ledger } = picked;
  const edits = picked.edits.filter((edit) => !(options.own && markOf(edit).kept));
  if (edits.length < picked.edits.length) draft.left.push({ path: ledger.path, reason: { why: "kept" } });
  const isPick = !options.bulk && !options.own;
  if (isPick && (selection.hunks || selection.ranges?.some(({ path }) => path === ledger.path))) return edits;
  const certainties = edits.map((edit) => certaintyIn(selection.thread, ledgers.authorOf(edit)));
  const { unsure = false } = options;
  const isListed = (paths: string[]): boolean =>
    familyIn(ledgers, ledger.path, selection).some((path) => paths.includes(path));
  const takeUnsure =
    (typeof unsure === "boolean" ? unsure : isListed(unsure)) ||
    (isPick && isListed(selection.paths ?? []) && certainties.every((each) => each === "unsure"));
  const doubts = certainties.map((certainty) =>
    certainty === "shared" || (certainty === "unsure" && !takeUnsure) ? certainty : undefined,
  );
  for (const doubt of new Set(doubts))
    if (doubt) draft.left.push({ path: ledger.path, reason: { why: doubt } });
  return edits.filter((_, index) => !doubts[index]);
}

function gitObjection(ledgers: Ledgers, edits: Edit[]): Reason | undefined {
  const { operation } = ledgers.history;
  if (edits.some((edit) => standingOf(ledgers, edit) === "parked")) return { why: "parked" };
  if (operation && edits.some((edit) => markOf(edit).origin.seq < operation.since))
    return { why: "git-under-way", operation: operation.name };
  return undefined;
}

function noteUnprotected(draft: Draft, turn: Turn, paths: string[] | undefined): void {
  for (const gap of turn.gaps) draft.left.push({ path: "", reason: { why: "gap", turn, gap } });
  if (turn.entry.pruned) draft.left.push({ path: "", reason: { why: "turn-pruned", turn } });
  if (broughtByGit(turn).length > 0) draft.withGitSteps.push(turn);
  const listed = new Set(draft.left.map(({ path }) => path));
  const wanted = ({ path }: DraftLeft): boolean =>
    !listed.has(path) && (paths?.some((folder) => isWithin(path, folder)) ?? true);
  draft.left.push(...notCoveredIn(turn).filter(wanted));
}

/** Git commands that destroy work which is off the disk, each with the command that took it off: `stash drop` after `stash`. */
export const DROPS: ReadonlyMap<string, string> = new Map([
  ["stash drop", "stash"],
  ["branch -D", "checkout"],
]);

/** What git commands did to the files while a turn ran. It is not the turn's work, but the user should hear of it. */
export function broughtByGit({ gitSteps }: Turn): { what: string; files: number }[] {
  const paths = new Map<string, Set<string>>();
  for (const { cause, changes } of gitSteps) {
    if (cause.kind !== "git") continue;
    // Work that was put away and then dropped is the turn's own discard.
    const isDrop = DROPS.has(cause.what);
    const what = DROPS.get(cause.what) ?? cause.what;
    const changed = paths.get(what) ?? new Set<string>();
    paths.set(what, changed);
    for (const change of changes)
      if (isDrop) changed.delete(change.path);
      else if (!isFolderChange(change)) changed.add(change.path);
  }
  return Array.from(paths, ([what, { size }]) => ({ what, files: size })).filter(({ files }) => files > 0);
}
