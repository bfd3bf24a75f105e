import { Dates } from "../../disk/dates.ts";
import { holdsSingleFiles } from "../../disk/paths.ts";
import type { ScanResult } from "../../disk/scanner.ts";
import { causeOf, commandOf, isAheadOf, namedPaths, windowsOf } from "../../history/author.ts";
import type { Cause, Skipped, StepEntry } from "../../history/entry.ts";
import type { History } from "../../history/history.ts";
import { ancestorsOf } from "../../history/path.ts";
import { type Change, isCovered, isFolderChange, sameVersion, type Version } from "../../history/version.ts";
import type { Core } from "../core/core.ts";
import { Testimony } from "./editors/testimony.ts";
import { type EndingCall, Evidence } from "./evidence/weigh.ts";
import { CLOCK_TICK, overdueCause } from "./overdue.ts";

/** The way by which a path went from its old version to its new, when git had a hand in it. */
export interface Route {
  /** Git took the path from `from` to `to`. What lies before, between and after is not git's. */
  legs: { what: string; from: Version; to: Version }[];
  discards: boolean;
  /** A branch still has the old version, though HEAD has not. */
  wasCommitted?: true;
}

/** A call that was not held, and when it was heard of. It has had no capture ahead of it. */
export interface LateCall {
  window: number;
  heardAt: number;
}

/** The call at whose start or end a capture is made, where that matters. */
export interface CaptureTiming {
  late?: LateCall;
  ending?: EndingCall;
}

const MAX_SKIPPED = 50;
/** More steps than one path can take in a capture. */
const MAX_ROUNDS = 1e6;
const DISCARDING = /\bgit\s+(?:-\S+\s+(?:\S+\s+)?)*clean\b/;

/**
 * Turns a scan's changes into steps, one for each author, in an order in which each path's versions follow on.
 * `unaudited` are the turns whose checkpoints this scan completes.
 */
export function attribute(
  core: Core,
  scan: ScanResult,
  routes: ReadonlyMap<string, Route>,
  { late, ending }: CaptureTiming,
  unaudited: number[] = [],
): StepEntry[] {
  const { history } = core;
  const { changes, skipped, births } = scan;
  const dates = new Dates(core.root, core.tree);
  const evidence = new Evidence(core, scan, ending);
  const testimony = new Testimony(core);
  const steps = new Map<string, { round: number; step: StepEntry }>();
  const stepFor = (round: number, cause: Cause, predates: number[] = []): StepEntry => {
    const key = `${round} ${JSON.stringify(cause)} ${predates.join()}`;
    const step = steps.get(key)?.step ?? { kind: "step", cause, changes: [] };
    if (predates.length > 0) step.predates = predates;
    // What belongs to a turn's checkpoint comes before what does not.
    steps.set(key, { round: round - predates.length * MAX_ROUNDS, step });
    return step;
  };
  const turnsAfter = ({ path }: Change): number[] =>
    unaudited.filter((seq) => dates.changedBy(path) <= (history.turns.get(seq)?.entry.at ?? 0));
  const witness = changes.length > 0 ? core.neighbours.witness(history) : undefined;
  const isSetBack = [...history.open].some((window) => isAheadOf(window, Date.now()));
  const observed = (change: Change): Cause => {
    const announced = testimony.authorOf(change);
    if (announced === "person") return { kind: "outside" };
    const cause = causeOf(history, change.path, () => (isSetBack ? Infinity : dates.changedAt(change.path)));
    const span = scan.overdue.get(change.path);
    const overdue = span ? overdueCause(history, cause, span) : cause;
    if (overdue !== cause) return overdue;
    if (announced === "both" && cause.kind === "windows") return { ...cause, doubted: cause.windows };
    const dated = late ? doubting(history, cause, dates.changedAt(change.path), late) : cause;
    const weighed = evidence.weigh(dated, change, routes.get(change.path)?.discards);
    const own = evidence.withJobs(weighed, change, () => dates.changedBy(change.path));
    if (own.kind === "windows" && !isNamedBy(history, own) && testimony.isBeingEdited(change))
      return { ...own, doubted: own.windows };
    const other = witness?.(change);
    if (!other || isNamedBy(history, own)) return own;
    // Two parts of one turn may both see a file. It is the home's, or that of the part which holds it singly.
    const isOtherPart = windowsOf(history, own).some(
      ({ turn: { thread } }) =>
        thread.home && (thread.home.root === other.root || holdsSingleFiles(other.root)),
    );
    const sure = isOtherPart || other.author.kind !== "agent" || other.author.certainty === "exact";
    if (!sure && evidence.isClaimed(own, change)) return own;
    return own.kind === "windows" && !sure && !evidence.sparesSources(own)
      ? { ...own, also: other.name }
      : { kind: "neighbour", name: other.name };
  };

  // A folder is made or removed by whoever changed the files in it.
  const folderSteps = new Map<string, StepEntry>();
  const add = (round: number, cause: Cause, change: Change): void => {
    if (sameVersion(change.before, change.after)) return;
    const step = stepFor(round, cause, turnsAfter(change));
    step.changes.push(change);
    for (const folder of ancestorsOf(change.path))
      if (!folderSteps.has(folder)) folderSteps.set(folder, step);
  };
  for (const change of changes.filter((each) => !isFolderChange(each))) {
    const { path, before, after } = change;
    const { legs = [], discards = false, wasCommitted } = routes.get(path) ?? {};
    const cause = isCovered(change) ? observed(change) : ({ kind: "outside" } as const);
    let tip = before;
    for (const [index, { what, from, to }] of legs.entries()) {
      add(2 * index, cause, { path, before: tip, after: from });
      add(
        2 * index + 1,
        { kind: "git", what, ...(cause.kind === "windows" && { during: cause.windows }) },
        { path, before: from, after: to },
      );
      tip = to;
    }
    const cleaned =
      after.kind === "absent" &&
      !wasCommitted &&
      commandsOf(history, cause).some((command) => DISCARDING.test(command));
    const birth = (before.kind === "absent" && births.get(path)) || Infinity;
    const movedIn =
      cause.kind === "windows" &&
      windowsOf(history, cause).every(({ turn }) => birth < turn.entry.at - CLOCK_TICK);
    const marks = {
      ...((discards || cleaned) && { discards: true as const }),
      ...(movedIn && { movedIn: true as const }),
    };
    add(2 * legs.length, cause, { path, before: tip, after, ...marks });
  }
  for (const change of changes.filter(isFolderChange)) {
    (folderSteps.get(change.path) ?? stepFor(0, observed(change), turnsAfter(change))).changes.push(change);
  }
  for (const each of skipped) noteSkipped(core, each, (cause) => stepFor(0, cause));
  return [...steps.values()].sort((a, b) => a.round - b.round).map(({ step }) => step);
}

/** A late call is sure only of a file that it names, or that is dated after it was heard of. A deletion has no date. */
function doubting(history: History, cause: Cause, at: number, { window, heardAt }: LateCall): Cause {
  if (cause.kind !== "windows" || !cause.windows.includes(window)) return cause;
  const isSure = at < Infinity && (at > heardAt || isNamedBy(history, { ...cause, windows: [window] }));
  return isSure ? cause : { ...cause, doubted: [window] };
}

/** An uncovered path matters only if a thread may have changed it, and only once in a turn. */
function noteSkipped({ history, tree }: Core, found: Skipped, stepFor: (cause: Cause) => StepEntry): void {
  const { path, why } = found;
  const cause = causeOf(history, path);
  const turn = windowsOf(history, cause)[0]?.turn;
  if (!turn) return;
  // A tool call that writes in a worktree is recorded there.
  if (why === "worktree" && !turn.entry.window) return;
  // What the turn itself made is no loss. An uncovered path's stamp holds its birth.
  const [, , birth = 0] = tree.get(path)?.stamp ?? [];
  const skipped = birth < turn.entry.at ? found : { path, why };
  const isSaid = (earlier: Skipped): boolean =>
    earlier.path === path && Boolean(earlier.lost || !skipped.lost);
  if (turn.steps.some((step) => step.skipped?.some(isSaid))) return;
  const list = (stepFor(cause).skipped ??= []);
  const isFirstLoss = skipped.lost && !list.some(({ lost }) => lost);
  if (list.length < MAX_SKIPPED || isFirstLoss || why === "too-large" || why === "unreadable")
    list.push(skipped);
}

function isNamedBy(history: History, cause: Cause): boolean {
  return windowsOf(history, cause).some((window) => namedPaths(window));
}

function commandsOf(history: History, cause: Cause): string[] {
  return windowsOf(history, cause).flatMap((window) => commandOf(window) ?? []);
}
