import { Fault } from "../../fault.ts";
import { commandOf, inDoubt, namedPaths } from "../../history/author.ts";
import type { WindowEnd, WindowEntry } from "../../history/entry.ts";
import type { History, Thread, Turn, Window } from "../../history/history.ts";
import { isAlive } from "../../programs.ts";

/** A person at a terminal may well edit by hand within this time. */
const TERMINAL_RUN = 2 * 60_000;
/** Agents end their commands by then, so a call that is still open has probably lost its end event. */
const TOOL_CALL = 10 * 60_000;
/** A person's save seldom falls into a call that is shorter than this. */
const QUICK_CALL = 2000;
/** Covers a report that comes late, and a file system that keeps times only to the second. */
export const CLOCK_SLACK = 1500;

/** The time that a call waited for approval does not count. */
export function isQuickSoFar({ entry, from }: Window): boolean {
  if (entry.kind === "call" && entry.isMerelyNamed) return false;
  return Date.now() - (from === undefined ? entry.at : from + CLOCK_SLACK) < QUICK_CALL;
}

export function openIn({ open }: History, thread: Thread): Window[] {
  return [...open].filter(({ turn }) => turn.thread === thread);
}

export function settle({ entry }: Window, outcome: WindowEnd, stillOpen = false): WindowEntry {
  return { kind: "window", window: entry.seq, outcome, ...(stillOpen && { stillOpen }) };
}

/** Open windows that can no longer be trusted. They stay open, so that what the next capture finds is theirs, as unsure. */
export function expiries({ open }: History): WindowEntry[] {
  return [...open].flatMap((window) => {
    const { entry, outcome } = window;
    const run = entry.kind === "turn" ? entry.window : undefined;
    const pid = processOf(window);
    if (outcome !== "lost" && pid !== undefined && !isAlive(pid)) return settle(window, "lost", true);
    const limit = !run ? TOOL_CALL : run.terminal ? TERMINAL_RUN : Infinity;
    return !outcome && Date.now() - entry.at > limit ? settle(window, "long", true) : [];
  });
}

/** A lost window closes with the first capture after it was found to be lost. */
export function lostWindows({ open }: History): WindowEntry[] {
  return [...open].filter(({ outcome }) => outcome === "lost").map((window) => settle(window, "lost"));
}

/**
 * The tool calls that are running now and may write, in words. `asker` is an agent that asks through a tool of
 * ours, so its own call with no command or paths, which may be that tool, is left out.
 */
export function runningCalls({ open }: History, asker?: Thread): string[] {
  return [...open].flatMap((window) => {
    const { entry, turn } = window;
    if (turn.thread === asker && (commandOf(window) ?? namedPaths(window)) === undefined) return [];
    return entry.kind === "call" && entry.paths?.length !== 0 && !inDoubt(window)
      ? `${commandOf(window) ?? entry.tool} (${turn.thread.name})`
      : [];
  });
}

/** A turn whose `run`, host or agent has died will never be ended. */
export function isRunning({ end, entry: { host }, windows }: Turn): boolean {
  const last = windows.at(-1);
  const pid = last ? processOf(last) : host;
  return !end && (pid === undefined || isAlive(pid));
}

function processOf({ entry, turn }: Window): number | undefined {
  return (entry.kind === "call" ? entry.pid : entry.window?.pid) ?? turn.entry.host;
}

export function stillRunning(what: string[], hint = "Wait for it to end, or pass --now."): Fault {
  return new Fault("busy", `Still running: ${what.join(", ")}.`, hint);
}

const expected = new WeakMap<Window, string[]>();

/** Has each capture in the window look at these paths, though git may ignore them. */
export function expectIn(window: Window, paths: string[]): void {
  if (paths.length > 0) expected.set(window, paths);
}

/** The paths that an edit tool names, or that a command is expected to make. */
export function pathsAwaitedIn(window: Window): readonly string[] {
  return namedPaths(window) ?? expected.get(window) ?? [];
}
