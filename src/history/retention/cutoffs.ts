import { Fault } from "../../fault.ts";
import { bornAt, type Edit, type EditId } from "../../ledger/ledger.ts";
import { idsIn } from "../entry.ts";
import { changeOf, type Comment, type History, type PathEvent, seqOf, type Thread } from "../history.ts";
import type { Ledgers } from "../ledgers.ts";
import { type MarkedLedger, markOf, pathOf } from "../mark.ts";
import { ancestorsOf } from "../path.ts";
import { momentOf } from "../replay.ts";
import { pickPending, reachOf } from "../select.ts";

// A path's history is shortened from its old end. Its cutoff is the last moment that goes, and its ledger then starts
// from the version that follows. Law: what stays is read as it was before, edit ids included.
// What comes after a pin can only be folded: see folding/folds.ts.

/** For each path that has any, the first moment that must stay. */
export type Pins = Map<string, number>;

/**
 * Pins the pending and parked edits of `threads`, and whatever an action or a discard took off the disk after
 * `since`. A pinned file holds the folders that came with it, and the paths that its lines have gone to. The edits of
 * `ageing` paths pin nothing.
 */
export function pinsOf(
  ledgers: Ledgers,
  threads: Iterable<Thread>,
  since: number,
  ageing: ReadonlySet<string> = new Set(),
): Pins {
  const pins: Pins = new Map();
  const pin = (path: string, moment: number): void => {
    for (const each of [path, ...ancestorsOf(path)])
      pins.set(each, Math.min(pins.get(each) ?? Infinity, moment));
  };
  for (const thread of threads) {
    for (const path of reachOf(ledgers, thread)) {
      if (ageing.has(path)) continue;
      const ledger = soundLedger(ledgers, path);
      if (!ledger) pin(path, 0);
      else
        for (const edit of pickPending(ledgers, ledger, thread))
          for (const name of ledgers.families.of(pathOf(edit), bornAt(edit)))
            pin(name, markOf(edit).origin.seq);
    }
  }
  for (const [path, events] of ledgers.history.paths) {
    const removal = firstRemoval(events, since);
    if (removal < Infinity) pin(path, removal);
  }
  return pins;
}

/** Pins the whole history of each path that a comment counts its lines in. */
export function withComments(pins: Pins, comments: Comment[]): Pins {
  const anchored = comments.flatMap(({ entry: { anchor, path } }) =>
    anchor ? [path, anchor.removedIn ?? path].map((each) => [each, 0] as const) : [],
  );
  return new Map([...pins, ...anchored]);
}

/** For each path, the latest cutoff up to the `wanted` one that spares its pins. Paths that lose nothing are left out. */
export function cutoffsOf(
  ledgers: Ledgers,
  pins: Pins,
  wanted: (path: string) => number,
): Map<string, number> {
  const { paths } = ledgers.history;
  const limits = new Map<string, number>();
  const waiting = new Set(paths.keys());
  for (const path of waiting) {
    waiting.delete(path);
    const limit = limitOf(
      ledgers,
      path,
      Math.min(limits.get(path) ?? wanted(path), (pins.get(path) ?? Infinity) - 1),
    );
    limits.set(path, limit);
    // An edit that stays must find the place that its lines moved to, and the write that took it back there.
    const isHeld = limit < wanted(path) && isReviewed(paths.get(path) ?? []);
    for (const { from, to, seq } of isHeld ? ledgers.families.movesOf(path) : [])
      if (from === path && seq > limit && (limits.get(to) ?? wanted(to)) > limit) {
        limits.set(to, limit);
        waiting.add(to);
      }
  }
  const cutoffs = new Map<string, number>();
  for (const [path, limit] of limits) {
    const last = paths.get(path)?.findLast((event) => seqOf(event) <= limit);
    if (last) cutoffs.set(path, seqOf(last));
  }
  return cutoffs;
}

/** The latest moment up to `limit` that nothing which stays of a path refers back across. */
function limitOf(ledgers: Ledgers, path: string, limit: number): number {
  const events = ledgers.history.paths.get(path) ?? [];
  const staying = events.filter((event) => seqOf(event) > limit);
  const spans = staying.length < events.length && isReviewed(staying) ? spansOf(ledgers, path) : [];
  return spans
    .sort((a, b) => b[1] - a[1])
    .reduce((cutoff, [from, to]) => (from <= cutoff && cutoff < to ? from - 1 : cutoff), limit);
}

/** Whether any of a path's events is a thread's or an action's. If none is, nobody needs the ids of its edits. */
export function isReviewed(events: PathEvent[]): boolean {
  return events.some((event) => "action" in event || event.step.cause.kind === "windows");
}

/** The last moment up to which every change is older than `time`. A date in the future says nothing. */
export function momentBefore(
  entries: Iterable<{ seq: number; at: number }>,
  time: number,
  now: number,
): number {
  let last = 0;
  for (const { seq, at } of entries) {
    if (at < time) last = seq;
    else if (at <= now) break;
  }
  return last;
}

/** The comments that are newer than `horizon`, and the drafts that are newer than `since` or on pinned paths. */
export function livingComments(history: History, pins: Pins, horizon: number, since: number): Comment[] {
  const waiting = new Set(
    [...history.threads.values()].flatMap(({ feedback, toldUpTo }) =>
      feedback.flatMap(({ seq, comments }) => (seq > Math.max(toldUpTo, since) ? comments : [])),
    ),
  );
  return [...history.comments.values()].filter(
    ({ entry: { seq, path }, sent }) =>
      seq > horizon || waiting.has(seq) || (!sent && (seq > since || pins.has(path))),
  );
}

/** Stretches of time that a cutoff must not fall in, since their end names an edit made at their start. */
function spansOf(ledgers: Ledgers, path: string): [from: number, to: number][] {
  const ledger = soundLedger(ledgers, path);
  if (!ledger) return [[0, Infinity]];
  const edits = [...ledger.edits.values()].flatMap((edit) => {
    const { origin } = markOf(edit);
    // Two pending edits that cancel out must go together. If only the earlier went, the later would show as a change.
    const cancelling =
      edit.on && isOpen(ledgers, edit) ? [...edit.touchedBy].filter((later) => isOpen(ledgers, later)) : [];
    const uses = [...edit.flips, ...cancelling.map(({ id }) => momentOf(id))];
    return uses.map((use): [number, number] => [origin.seq, use]);
  });
  const events = ledgers.history.paths.get(path) ?? [];
  const actions = events.flatMap((event) =>
    idsNeededBy(event).map((id): [number, number] => [momentOf(id), seqOf(event)]),
  );
  // After a time out of coverage, a change is read against the last version that was seen.
  const changes = events.filter(changeOf);
  const absences = changes.flatMap((event, index): [number, number][] => {
    const earlier = changes[index - 1];
    return earlier && changeOf(event)?.before.kind === "uncovered" ? [[seqOf(earlier), seqOf(event)]] : [];
  });
  return [...edits, ...actions, ...absences];
}

/** The first moment after `since` at which an action or a discard took something off the disk. */
export function firstRemoval(events: PathEvent[], since: number): number {
  const isRemoval = (event: PathEvent): boolean =>
    "action" in event ? changeOf(event) !== undefined : event.change.discards === true;
  const removal = events.find((event) => seqOf(event) > since && isRemoval(event));
  return removal ? seqOf(removal) : Infinity;
}

/** Whether an edit is an agent's that nobody has kept. */
export function isOpen(ledgers: Ledgers, edit: Edit): boolean {
  return !markOf(edit).kept && ledgers.authorOf(edit).kind === "agent";
}

/** The edits without which an event cannot be replayed, beyond those that it is seen to switch. */
export function idsNeededBy(event: PathEvent): EditId[] {
  const { cuts = [], partings = [], switches = {}, carried = [] } = "action" in event ? event.file : {};
  return [...[...cuts, ...partings.flat(2)].map(({ edit }) => edit), ...idsIn(switches), ...carried];
}

/** What cannot be read may be pending, so it stays until the user forgets it. */
export function soundLedger(ledgers: Ledgers, path: string): MarkedLedger | undefined {
  try {
    return ledgers.of(path);
  } catch (error) {
    if (error instanceof Fault && error.code === "damaged-store") return undefined;
    throw error;
  }
}
