// Ties a change to a process that a call has left running. docs/contributing/recording.md has the rules.
import { join } from "node:path";
import { pathIn } from "../../../disk/paths.ts";
import { commandOf } from "../../../history/author.ts";
import type { Window } from "../../../history/history.ts";
import type { Change } from "../../../history/version.ts";
import { platform } from "../../../platform/index.ts";
import type { Activity, ProcessPlace } from "../../../platform/platform.ts";
import type { Core } from "../../core/core.ts";
import { examined } from "./examined.ts";
import type { Footprint } from "./footprint.ts";
import { footprintOf } from "./footprints.ts";
import { Job } from "./job.ts";

interface Left {
  /** The entry of its call. */
  seq: number;
  job: Job;
  footprint: Footprint;
  /** It has ended, and a capture has seen all that it wrote. */
  isSpent?: true;
}

/** `named`: the job's line names the file, or it has had it open. `timed`: it only wrote something at that moment. */
export interface Tie {
  window: number;
  by: "named" | "timed";
}

const LOOK_EVERY = 250;
const ASKS_FOR_BACKGROUND = /(?<![&>|<])&(?![&>])|\b(nohup|setsid|disown)\b/;

const marks = new WeakMap<Window, number>();
const workspaces = new WeakMap<Core, { left: Left[]; timer?: NodeJS.Timeout }>();

/** Processes that start from now on may be the command's. */
export function noteCommandBegins(window: Window): void {
  const mark = commandOf(window) === undefined ? undefined : platform.processes.activity?.mark();
  if (mark !== undefined) marks.set(window, mark);
}

/** Whether what is known of some job would be lost without one more capture. */
export function followsJobs(core: Core): boolean {
  return workspaces.get(core)?.left.some(({ isSpent }) => !isSpent) ?? false;
}

export function stopFollowingJobs(core: Core): void {
  clearTimeout(workspaces.get(core)?.timer);
  workspaces.delete(core);
}

/** The jobs of a workspace, as one capture sees them. */
export class LeftRunning {
  readonly #core: Core;
  readonly #left: Left[];

  /** `ending` is the call that this capture closes. It closes those that are lost too. */
  constructor(core: Core, ending: Window | undefined) {
    this.#core = core;
    const state = workspaces.get(core) ?? { left: [] };
    workspaces.set(core, state);
    // What is found now changed while the calls that end now were open, so their jobs count only from the next capture on.
    this.#left = state.left.filter(({ seq, isSpent }) => !isSpent && core.history.windows.has(seq));
    for (const each of this.#left) {
      // One that ends during this capture may have written after the scan.
      if (each.job.isOver) each.isSpent = true;
      each.job.look();
    }
    const closing = [...core.history.open].filter((window) => window === ending || window.outcome === "lost");
    state.left = [...this.#left, ...closing.flatMap((window) => leftBy(core, window, this.#left) ?? [])];
    const lookOn = (): void => {
      clearTimeout(state.timer);
      if (state.left.every(({ job }) => job.isOver)) return;
      state.timer = setTimeout(() => {
        for (const { job } of state.left) job.look();
        lookOn();
      }, LOOK_EVERY).unref();
    };
    lookOn();
  }

  /** The latest job that evidence ties a change to. `changedAt` is asked only if there are jobs. */
  tieOf(change: Change, changedAt: () => number): Tie | undefined {
    const at = this.#left.length > 0 ? changedAt() : 0;
    const ties = this.#left.flatMap((left) => {
      const by = left.job.ranAt(at) && this.#evidence(left, change, at);
      return by ? { window: left.seq, by } : [];
    });
    return ties.findLast(({ by }) => by === "named") ?? ties.at(-1);
  }

  #evidence({ seq, job, footprint }: Left, change: Change, at: number): Tie["by"] | undefined {
    const { root, history } = this.#core;
    const window = history.windows.get(seq);
    if (!window || history.open.has(window)) return undefined;
    if (job.files.has(join(root, change.path)) && job.wroteAt(at)) return "named";
    const isClaimed = footprint.targets.has(examined(this.#core, change, window));
    if (!job.waitsForEvents && !footprint.sparesSources)
      return isClaimed ? "named" : job.wroteAt(at, { toDisk: true }) ? "timed" : undefined;
    // A server writes whenever a person saves. Of its line, as of `sed … && npm start &`, the part that has run is over.
    const isDone = window.turn.steps.some(
      ({ at: foundAt, cause, changes }) =>
        foundAt <= (window.closedAt ?? 0) &&
        cause.kind === "windows" &&
        cause.windows.includes(seq) &&
        changes.some(({ path }) => path === change.path),
    );
    return isClaimed && !isDone && job.wroteAt(at) ? "named" : undefined;
  }
}

function leftBy(core: Core, window: Window, known: Left[]): Left | undefined {
  const { activity } = platform.processes;
  const since = marks.get(window);
  if (!activity || since === undefined) return undefined;
  const { alive, isNew, mark } = activity.startedSince(since);
  const members = new Map<number, ProcessPlace>();
  for (const each of alive) {
    const isTaken = each.pid === process.pid || known.some(({ job }) => job.has(each.pid));
    if (isTaken) continue;
    if (members.has(each.parent) || descends(core, window, activity, each, isNew))
      members.set(each.pid, each);
  }
  if (members.size === 0) return undefined;
  marks.delete(window);
  const job = new Job(activity, [...members.values()], mark);
  return { seq: window.entry.seq, job, footprint: footprintOf(core, window) };
}

/** Whether a process that began during a call, and works in the workspace, can be seen to come from it. */
function descends(
  { root }: Core,
  window: Window,
  activity: Activity,
  { pid, parent, session, folder }: ProcessPlace,
  isNew: (pid: number) => boolean,
): boolean {
  if (folder === undefined || pathIn(root, folder) === undefined) return false;
  const agent = window.entry.kind === "call" ? window.entry.pid : undefined;
  const runsOn = window.outcome !== undefined || ASKS_FOR_BACKGROUND.test(commandOf(window) ?? "");
  // The agent starts other things too, such as the hook that reports this call's end.
  if (runsOn && !isHook(pid) && platform.processes.lineage(parent).some((each) => each.pid === agent))
    return true;
  // Once its shell has ended, a process is the child of an outsider. What a person starts has their shell above it.
  if (isNew(parent) || (parent !== 1 && activity.placeOf(parent)?.session === session)) return false;
  if (session === pid) return /\bsetsid\b/.test(commandOf(window) ?? "");
  return isNew(session)
    ? !activity.placeOf(session)
    : session === activity.placeOf(agent ?? process.pid)?.session;
}

function isHook(pid: number): boolean {
  const { processes } = platform;
  return processes
    .lineage(pid)
    .slice(0, 3)
    .some((each) => processes.invocation(each.pid)?.words.some((word) => /\/keepundo-hook\b/.test(word)));
}
