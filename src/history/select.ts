import { Fault, HINTS } from "../fault.ts";
import { editsIn } from "../ledger/following/traces.ts";
import { bornAt, type Edit } from "../ledger/ledger.ts";
import { listOf } from "../text.ts";
import { describeTurns } from "./author.ts";
import { batchesOf } from "./batches.ts";
import { followTidied } from "./following/tidied.ts";
import { type History, membersOf, type Thread, type Turn } from "./history.ts";
import type { HunkId, WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { type LineRange, linesWithin } from "./line-ranges.ts";
import { byLedger, type MarkedLedger, markOf, pathOf } from "./mark.ts";
import { isWithin } from "./path.ts";
import { type LineSelection, type Picked, pickLines } from "./pick-lines.ts";
import { editsOf, familyIn, type Scope, scoped, turnsOf } from "./scope.ts";
import { holdersOf, standingOf, stands } from "./standing.ts";

/** Which edits an action is aimed at. Each field narrows it; with none, it is all of the thread's pending hunks. */
export interface Selection {
  thread: Thread;
  turns?: Turn[];
  /** Files or folders. */
  paths?: WorkspacePath[];
  hunks?: HunkId[];
  /** Only these lines of `hunks`. */
  lines?: LineSelection;
  /** `hunks` may come from the diff of all that was edited after this moment, kept or not. */
  since?: number;
  /** Pending lines, besides what `paths` names. */
  ranges?: LineRange[];
  /** Only the edits that pass this. */
  only?: (edit: Edit) => boolean;
}

export function select(ledgers: Ledgers, selection: Selection, verb: "keep" | "undo"): Picked[] {
  const { thread, hunks, lines, ranges } = selection;
  if (ranges) return selectRanges(ledgers, selection, ranges, verb);
  const paths = pathsOf(ledgers, selection);
  if (hunks && lines) {
    const file = scoped(ledgers, ledgers.of(lines.path), { thread });
    const named = hunks.map(
      (id) => file.hunks.find((hunk) => hunk.id === id) ?? raise(unknownHunk(id, thread)),
    );
    return pickLines(ledgers, file, named, lines, verb);
  }
  if (!hunks) return pickedIn(ledgers, selection, paths);
  const edits = findHunks(ledgers, selection, paths, hunks).flatMap((hunk) => hunk.edits);
  return asPicks(ledgers, selection, edits);
}

/** Some of a selection. Its ledgers are read only if its picks are asked for. */
export interface SelectedBatch {
  /** If it is all that the selection's thread or turns did in one path. */
  wholePath?: WorkspacePath;
  picks: () => Picked[];
}

export function* selectInBatches(
  ledgers: Ledgers,
  selection: Selection,
  verb: "keep" | "undo",
): Generator<SelectedBatch> {
  if (selection.ranges ?? selection.hunks) return yield { picks: () => select(ledgers, selection, verb) };
  for (const paths of batchesOf(ledgers, pathsOf(ledgers, selection))) {
    const wholePath = paths.length === 1 && !selection.only ? paths[0] : undefined;
    yield { wholePath, picks: () => pickedIn(ledgers, selection, paths) };
  }
}

function pickedIn(ledgers: Ledgers, selection: Selection, paths: WorkspacePath[]): Picked[] {
  const { thread } = selection;
  const turns = selection.turns && new Set(selection.turns);
  const isNarrowed = selection.paths?.some(Boolean) ?? false;
  const edits = paths.flatMap((path) => {
    if (!turns) return pickPending(ledgers, ledgers.of(path), thread);
    const own = pickTurns(ledgers, ledgers.of(path), thread, turns);
    return isNarrowed ? [...own, ...arrivedAt(ledgers, path, thread, turns)] : own;
  });
  return asPicks(ledgers, selection, edits);
}

function asPicks(ledgers: Ledgers, { thread, turns, only }: Selection, edits: Edit[]): Picked[] {
  return byLedger(withRenames(ledgers, thread, only ? edits.filter(only) : edits, turns && new Set(turns)));
}

function selectRanges(
  ledgers: Ledgers,
  { thread, paths }: Selection,
  ranges: LineRange[],
  verb: "keep" | "undo",
): Picked[] {
  const whole = paths ? select(ledgers, { thread, paths }, verb) : [];
  const parted = [...new Set(ranges.map(({ path }) => path))]
    .filter((path) => !paths?.some((folder) => isWithin(path, folder)))
    .flatMap((path) => {
      if (!reaches(ledgers, thread, path)) throw notChanged(ledgers.history, thread, path);
      const own = ranges.filter((range) => range.path === path);
      const file = scoped(ledgers, ledgers.of(path), { thread });
      const { hunks, lines } = linesWithin(file, own);
      return pickLines(ledgers, file, hunks, lines, verb);
    });
  const picks = [...whole, ...parted];
  if (new Set(picks.map(({ ledger }) => ledger.path)).size === picks.length) return picks;
  const message = "Some of these files' lines were written as one file's, and have been moved apart since.";
  throw new Fault("usage", message, "Name one file at a time.");
}

/** The paths that a selection names, among those in which the thread's edits may stand. A path that names none is a mistake. */
export function pathsOf(
  ledgers: Ledgers,
  { thread, turns, paths }: Pick<Selection, "thread" | "turns" | "paths">,
): string[] {
  const all = reachOf(
    ledgers,
    thread,
    turns?.flatMap((turn) => [...turn.paths]),
  );
  if (!paths?.length) return all;
  const known = new Set(all);
  const under = (folder: string): string[] => all.filter((path) => isWithin(path, folder));
  const found = paths.flatMap((path) => {
    const matches = paths.length > 100 && known.has(path) ? [path] : under(path);
    if (matches.length > 0 || path === "") return matches;
    throw notChanged(ledgers.history, thread, path, turns);
  });
  return [...new Set(found)].sort();
}

/** The paths that a thread has changed, and those that their lines have gone to since. */
export function reachOf(ledgers: Ledgers, thread: Thread, paths: Iterable<string> = thread.paths): string[] {
  return [...new Set([...new Set(paths)].flatMap((path) => familyIn(ledgers, path, { thread })))].sort();
}

/** Whether a path is in `reachOf` the thread. */
export function reaches(ledgers: Ledgers, thread: Thread, path: WorkspacePath): boolean {
  return familyIn(ledgers, path, { thread }).some((each) => thread.paths.has(each));
}

/** With several agents at work, the file is often another thread's. */
export function notChanged(history: History, thread: Thread, path: WorkspacePath, turns?: Turn[]): Fault {
  const hasChanged = ({ paths }: Thread): boolean => [...paths].some((each) => isWithin(each, path));
  const others = hasChanged(thread)
    ? []
    : [...history.threads.values()].filter((each) => !each.shelf && hasChanged(each));
  const names = listOf(others.map(({ name }) => name).reverse(), 5);
  const who = turns ? `T${describeTurns(turns, thread).slice(1)}` : `Thread ${thread.name}`;
  return new Fault(
    "unknown-path",
    thread.members ? `None of these threads changed ${path}.` : `${who} did not change ${path}.`,
    others.length > 1
      ? HINTS.otherThreads(names)
      : others.length === 1
        ? HINTS.otherThread(names)
        : HINTS.files,
  );
}

/** The edits that some turns made in one path, and that stand or are parked. */
export function pickTurns(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  thread: Thread,
  turns: ReadonlySet<Turn>,
): Edit[] {
  return editsOf(ledgers, ledger, thread, turns).filter(
    (edit) => stands(ledgers, edit) || standingOf(ledgers, edit) === "parked",
  );
}

/** The edits of some turns that have been followed to a path from another. */
function arrivedAt(ledgers: Ledgers, path: WorkspacePath, thread: Thread, turns: ReadonlySet<Turn>): Edit[] {
  const family = familyIn(ledgers, path, { thread });
  const all =
    family.length > 1 ? family.flatMap((each) => editsOf(ledgers, ledgers.of(each), thread, turns)) : [];
  const file = followTidied(ledgers, {
    edits: all.filter((edit) => stands(ledgers, edit)),
    family,
  })?.files.get(path);
  return file ? [...editsIn(file)] : [];
}

/** The edits of the pending hunks that are shown at a path, or under its new name, and those that are parked there. */
export function pickPending(ledgers: Ledgers, ledger: MarkedLedger, thread: Thread): Edit[] {
  const { hunks, parked, newPath } = scoped(ledgers, ledger, { thread });
  const moved = newPath === undefined ? [] : scoped(ledgers, ledgers.of(newPath), { thread }).hunks;
  const isWaiting = (edit: Edit): boolean => !markOf(edit).kept && standingOf(ledgers, edit) !== "undone";
  const hidden = parked > 0 ? editsOf(ledgers, ledger, thread).filter(isWaiting) : [];
  return [...new Set([...[...hunks, ...moved].flatMap((hunk) => hunk.edits), ...hidden])];
}

interface FoundHunk {
  id: HunkId;
  path: WorkspacePath;
  /** Those that hold its work today. */
  edits: Edit[];
}

/** A hunk id may come from the pending diff, the whole thread's, or one turn's. */
export function findHunks(
  ledgers: Ledgers,
  { thread, turns, since }: Selection,
  paths: WorkspacePath[],
  ids: string[],
): FoundHunk[] {
  const missing = new Set(ids);
  const picked: FoundHunk[] = [];
  const turnScopes: Scope[] = (turns ?? thread.turns).toReversed().map((turn) => ({ thread, turn }));
  if (turns && turns.length > 1)
    turnScopes.unshift({ thread, turn: turns.at(-1), earlierTurns: turns.slice(0, -1) });
  const memberScopes = thread.members ? membersOf(thread).map((member) => ({ thread: member })) : [];
  const scopes: Scope[] = turns
    ? [...turnScopes, { thread }]
    : [{ thread, since, kept: since !== undefined }, { thread, kept: true }, ...memberScopes, ...turnScopes];
  for (const scope of scopes) {
    for (const path of paths) {
      if (missing.size === 0) return picked;
      const isChanged = (each: WorkspacePath): boolean =>
        (turnsOf(scope) ?? [scope.thread]).some(({ paths: changed }) => changed.has(each));
      if (!familyIn(ledgers, path, scope).some(isChanged)) continue;
      for (const hunk of scoped(ledgers, ledgers.of(path), scope).hunks) {
        const alive = missing.has(hunk.id) ? hunk.edits.flatMap((edit) => holdersOf(ledgers, edit)) : [];
        if (alive.length > 0 && missing.delete(hunk.id)) picked.push({ id: hunk.id, path, edits: alive });
      }
    }
  }
  const [id] = missing;
  if (id !== undefined) throw unknownHunk(id, thread);
  return picked;
}

/** A rename is one thing, so picking either half picks the other. */
export function withRenames(
  ledgers: Ledgers,
  thread: Thread,
  edits: Edit[],
  turns: Set<Turn> | undefined,
): Set<Edit> {
  const picked = new Set(edits);
  const halves = new Set(edits.map((edit) => `${bornAt(edit)} ${pathOf(edit)}`));
  for (const edit of picked) {
    const path = ledgers.renamedWith(edit);
    if (path === undefined || halves.has(`${bornAt(edit)} ${path}`) || !stands(ledgers, edit)) continue;
    halves.add(`${bornAt(edit)} ${path}`).add(`${bornAt(edit)} ${pathOf(edit)}`);
    for (const other of editsOf(ledgers, ledgers.of(path), thread, turns))
      if (bornAt(other) === bornAt(edit) && stands(ledgers, other)) picked.add(other);
  }
  return picked;
}

function unknownHunk(id: HunkId, thread: Thread): Fault {
  const message = `${thread.members ? "There is" : `Thread ${thread.name} has`} no hunk ${id}. It may have changed or been undone since it was shown.`;
  return new Fault("unknown-hunk", message, HINTS.hunks);
}

function raise(fault: Fault): never {
  throw fault;
}
