// Decides whose a change is that was made while tool calls ran. docs/contributing/recording.md has the rules.
import { statAt } from "../../../disk/read.ts";
import type { Scan } from "../../../disk/scan.ts";
import { ifReadable } from "../../../fault.ts";
import { inDoubt, namedPaths, needsEvidence, windowsOf } from "../../../history/author.ts";
import type { Cause } from "../../../history/entry.ts";
import type { Window } from "../../../history/history.ts";
import { ancestorsOf } from "../../../history/path.ts";
import { type Change, isFolderChange } from "../../../history/version.ts";
import type { Core } from "../../core/core.ts";
import { isQuickSoFar } from "../../core/windows.ts";
import { locksOf, type EditorTrace, traceAt } from "../editors/traces.ts";
import { examined } from "./examined.ts";
import { footprintOf } from "./footprints.ts";
import { followsJobs, LeftRunning } from "./left-running.ts";

type Windows = Extract<Cause, { kind: "windows" }>;

/** The call that a capture closes. */
export interface EndingCall {
  window: Window;
  quick: boolean;
}

/** More files than this within so many milliseconds are no person's saves. */
const BURST = { files: 5, within: 1000 };
const PERSON: Cause = { kind: "outside" };

/** The evidence of one capture. */
export class Evidence {
  readonly #core: Core;
  readonly #scan: Scan;
  readonly #ending: EndingCall | undefined;
  /** The traces that editors left since the last capture, by their own paths and by the files that they stand for. */
  readonly #traces = new Map<string, EditorTrace[]>();
  readonly #leftRunning: LeftRunning;
  readonly #claimed = new Map<Window, Map<string, boolean>>();
  readonly #bursts = new Map<Window, Set<string>>();
  readonly #isQuick = new Map<Window, boolean>();

  constructor(core: Core, scan: Scan, ending?: EndingCall) {
    [this.#core, this.#scan, this.#ending] = [core, scan, ending];
    const hadJobs = followsJobs(core);
    this.#leftRunning = new LeftRunning(core, ending?.window);
    if (!hadJobs && ![...core.history.open].some(needsEvidence)) return;
    const changed = scan.changes.map(({ path }) => path);
    for (const path of new Set([
      ...changed,
      ...scan.skipped.map(({ path }) => path),
      ...(scan.touched ?? []),
    ])) {
      const trace = traceAt(path, changed);
      if (!trace) continue;
      for (const each of [path, ...trace.of])
        this.#traces.set(each, [...(this.#traces.get(each) ?? []), trace]);
    }
  }

  /** Narrows the windows that were open to those that the evidence points at. `discards`: git's traces say that it threw the file's work away. */
  weigh(cause: Cause, change: Change, discards = false): Cause {
    if (cause.kind !== "windows") return cause;
    const open = windowsOf(this.#core.history, cause);
    if (!open.some(needsEvidence)) return cause;
    const commands = open.filter((window) => !namedPaths(window));
    const footprint = (window: Window) => footprintOf(this.#core, window);
    const isTraced = open.every(needsEvidence) && this.#isTraced(commands, change);
    const [only] = commands;
    // The commonest case needs no file read.
    if (only && open.length === 1 && !isTraced && this.#endsQuickly(only)) return cause;

    // Git removes empty folders as it goes, and leaves no trace of that.
    const isGits = discards || (isFolderChange(change) && change.after.kind === "absent");
    const writers = commands.filter(
      (window) => this.#claims(window, change) || (isGits && footprint(window).runsGit),
    );
    const allBut = (sure: Window[]): Windows =>
      doubting(
        cause,
        commands.filter((window) => !sure.includes(window)),
      );
    // With evidence for the person and for a call, both may have written the file.
    if (isTraced) return writers.length === 0 ? PERSON : allBut([]);
    if (writers.length > 0) return allBut(writers);

    if (this.sparesSources(cause) && this.#isOpenInEditor(change)) return PERSON;

    const suspects = this.#suspectsAmong(commands);
    const sure = suspects.filter(
      (window) =>
        !needsEvidence(window) || this.#endsQuickly(window) || this.#burstIn(window).has(change.path),
    );
    const undecided = suspects.filter((window) => !sure.includes(window) && this.#mayEndQuickly(window));
    const ifQuick = undecided.map(({ entry }) => entry.seq);
    return { ...allBut([...sure, ...undecided]), ...(ifQuick.length > 0 && { ifQuick }) };
  }

  /** A change that nothing else owns is unsure if a process that an earlier call left running may have made it. */
  withJobs(cause: Cause, change: Change, changedAt: () => number): Cause {
    const tie = this.#traces.has(change.path) ? undefined : this.#leftRunning.tieOf(change, changedAt);
    if (!tie) return cause;
    if (cause.kind === "outside") return { kind: "windows", windows: [tie.window], doubted: [tie.window] };
    const open = windowsOf(this.#core.history, cause);
    if (
      cause.kind !== "windows" ||
      tie.by === "timed" ||
      open.some(namedPaths) ||
      this.isClaimed(cause, change)
    )
      return cause;
    const windows = [...cause.windows, tie.window];
    return { ...cause, windows, doubted: windows };
  }

  /** Whether one of the calls names the file, or is known to write its kind. */
  isClaimed(cause: Cause, change: Change): boolean {
    return windowsOf(this.#core.history, cause).some(
      (window) => needsEvidence(window) && this.#claims(window, change),
    );
  }

  /** Whether all of the calls are tests, builds or servers. */
  sparesSources(cause: Cause): boolean {
    return windowsOf(this.#core.history, cause).every((window) => this.#spares(window));
  }

  /** The calls whose speed, or number of files, can speak for them. It cannot while another thread may write anything. */
  #suspectsAmong(commands: Window[]): Window[] {
    const able = commands.filter((window) => !inDoubt(window) && !this.#spares(window));
    const openEnded = able.filter(
      (window) => !needsEvidence(window) || footprintOf(this.#core, window).isOpenEnded,
    );
    const suspects = openEnded.length > 0 ? openEnded : able;
    return new Set(suspects.map(({ turn }) => turn.thread)).size > 1 ? [] : suspects;
  }

  #spares(window: Window): boolean {
    return needsEvidence(window) && footprintOf(this.#core, window).sparesSources;
  }

  #claims(window: Window, change: Change): boolean {
    const known = this.#claimed.get(window) ?? new Map<string, boolean>();
    this.#claimed.set(window, known);
    const isClaimed =
      known.get(change.path) ??
      footprintOf(this.#core, window).targets.has(examined(this.#core, change, window));
    known.set(change.path, isClaimed);
    return isClaimed;
  }

  /** Whether the file is an editor's own, or an editor saved it. A trace that a call itself wrote or removed is none. */
  #isTraced(commands: Window[], change: Change): boolean {
    return (this.#traces.get(change.path) ?? []).some((trace) => {
      const isEditors = change.after.kind !== "absent" || (trace.path === change.path && trace.isLock);
      const isCalls = (window: Window): boolean => {
        const footprint = footprintOf(this.#core, window);
        return footprint.runsEditor || footprint.targets.hasPath(trace.path);
      };
      return isEditors && !commands.some(isCalls);
    });
  }

  #isOpenInEditor({ path, after }: Change): boolean {
    return after.kind === "file" && locksOf(path).some((lock) => this.#core.tree.get(lock));
  }

  #endsQuickly(window: Window): boolean {
    return this.#ending?.window === window && this.#ending.quick && !this.#invitesSaves(window);
  }

  /** People type while a test, build or server runs. So speed says nothing for a line with one in it, whatever else it runs. */
  #invitesSaves(window: Window): boolean {
    return needsEvidence(window) && footprintOf(this.#core, window).hasSparingPart;
  }

  /** Asked once, so that the files of one capture get one answer. */
  #mayEndQuickly(window: Window): boolean {
    if (!this.#isQuick.has(window))
      this.#isQuick.set(
        window,
        this.#ending?.window !== window && isQuickSoFar(window) && !this.#invitesSaves(window),
      );
    return this.#isQuick.get(window) === true;
  }

  /** Of the files that nothing else explains: those that changed many at once, and all in a folder that is new with them. */
  #burstIn(window: Window): Set<string> {
    const known = this.#bursts.get(window);
    if (known) return known;
    const dated = this.#scan.changes
      .filter(
        (change) =>
          !isFolderChange(change) && !this.#traces.has(change.path) && !this.#claims(window, change),
      )
      .map(({ path }) => ({ path, at: this.#dateOf(path) }))
      .sort((a, b) => a.at - b.at);
    const burst = new Set<string>();
    for (const [index, { at }] of dated.entries()) {
      const run = dated.slice(index, index + BURST.files + 1);
      if ((run[BURST.files]?.at ?? Infinity) - at <= BURST.within)
        for (const { path } of run) burst.add(path);
    }
    // A generator that is held up for a moment goes on filling the folder that it has made.
    const made = new Set(
      [...burst].flatMap(ancestorsOf).filter((folder) => this.#core.tree.versionAt(folder).kind === "absent"),
    );
    for (const { path } of dated) if (ancestorsOf(path).some((folder) => made.has(folder))) burst.add(path);
    this.#bursts.set(window, burst);
    return burst;
  }

  /** A deletion is dated by the nearest folder that is left. */
  #dateOf(path: string): number {
    for (const each of [path, ...ancestorsOf(path), ""]) {
      const stats = ifReadable(() => statAt(this.#core.root, each));
      if (stats) return stats.ctimeMs;
    }
    return 0;
  }
}

function doubting(cause: Windows, windows: Window[]): Windows {
  const doubted = [...new Set([...(cause.doubted ?? []), ...windows.map(({ entry }) => entry.seq)])];
  return doubted.length > 0 ? { ...cause, doubted } : cause;
}
