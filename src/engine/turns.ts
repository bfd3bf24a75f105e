import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { Fault, type FaultData } from "../fault.ts";
import type { Entry, Outcome, Skipped, TurnEntry } from "../history/entry.ts";
import { ownTurn, type Thread, type Turn, type Window } from "../history/history.ts";
import { findThread, findTurn } from "../history/lookup.ts";
import { uncoveredChanges, watchUncovered } from "./approvals/sensitive.ts";
import { startCountdown } from "./auto-keep.ts";
import { tryCapture } from "./capture.ts";
import type { Core } from "./core.ts";
import { pathIn, resolved } from "./locate.ts";
import { turnView } from "./log.ts";
import type { Requests } from "./requests.ts";
import { storedCommand, storedPrompt } from "./stored-text.ts";
import { ensureThread, threadOf } from "./threads.ts";
import type { TurnReport } from "./views.ts";
import { settle } from "./windows.ts";

/** Covers a report that comes late, and a file system that keeps times only to the second. */
const CLOCK_SLACK = 1500;
const MAX_REACHES = 20;

export async function beginTurn(core: Core, request: Requests["beginTurn"]): Promise<TurnReport> {
  const { thread: owner, key, run } = request;
  const thread = ensureThread(core, owner, programOf(run?.command), request.under);
  const last = ownTurn(thread);
  if (last && key !== undefined && last.entry.key === key) return report(core, last);

  // The hooks of an agent under `run` replace its window. Any other window that is still open has lost its end.
  const isRun = ({ entry }: Window): boolean => entry.kind === "turn" && thread.id === request.under;
  const [takenOver, lost] = [
    openIn(core, thread).filter(isRun),
    openIn(core, thread).filter((window) => !isRun(window) && !runsOn(window, request.running)),
  ];
  if (lost.length > 0) core.commit({ entries: lost.map((window) => settle(window, "lost", true)) });
  const betweenTurns = [...core.history.open].every((window) => window.turn.thread === thread);
  const fault = await tryCapture(core, { full: true, betweenTurns, chosen: typeof owner !== "object" });

  watchUncovered(core, thread);
  const command = run && storedCommand(core, run.command);
  const calls = request.calls ?? typeof owner === "object";
  const entry: TurnEntry = {
    kind: "turn",
    thread: thread.id,
    prompt: storedPrompt(request.prompt ?? command ?? ""),
    key,
    host: request.host,
    window: calls ? undefined : { command, pid: run?.pid, ...(run?.terminal && { terminal: true }) },
    unprotected: fault && reasonOf(fault),
    ...(takenOver.length > 0 && last?.paths.size === 0 && { replaces: true }),
  };
  core.commit({ entries: [...takenOver.map((window) => settle(window, window.outcome ?? "done")), entry] });
  return report(core, findTurn(thread, thread.turns.length));
}

export async function endTurn(
  core: Core,
  { thread: owner, exitCode, script, prompt, running: spared }: Requests["endTurn"],
): Promise<TurnReport> {
  const { history } = core;
  const running = [...history.threads.values()].findLast((each) => ownTurn(each) && !ownTurn(each)?.end);
  const thread =
    typeof owner === "object" ? threadOf(history, owner) : owner ? findThread(history, owner) : running;
  const turn = thread && ownTurn(thread);
  if (!thread || !turn)
    throw new Fault("unknown-turn", "No turn has been started.", "Start one with `keepundo turn start`.");
  if (turn.end && script !== undefined) {
    const id = "after the agent";
    core.commit({
      entries: [{ kind: "call", thread: thread.id, id, tool: "run", command: storedCommand(core, script) }],
    });
    await endCall(core, { thread: thread.id, id });
  }
  if (turn.end && openIn(core, thread).length === 0) return report(core, turn);

  const calls = openIn(core, thread).filter(
    (window) => window.entry.kind === "call" && !runsOn(window, spared),
  );
  if (calls.length > 0) core.commit({ entries: calls.map((window) => settle(window, "lost", true)) });
  const fault = await tryCapture(core, { full: true });
  const whole = openIn(core, thread).filter(({ entry }) => entry.kind === "turn");
  if (!fault) startCountdown(core, turn);
  const ends = whole.map((window) => ending(window, window.outcome ?? "done", fault));
  core.commit({
    entries: [
      ...ends,
      ...uncoveredChanges(core, thread),
      ...gaps(thread, fault),
      { kind: "turn-end", thread: thread.id, exitCode, prompt: prompt && storedPrompt(prompt) },
    ],
  });
  return report(core, turn);
}

export async function beginCall(core: Core, request: Requests["beginCall"]): Promise<void> {
  const { thread: owner, id, tool, command, since } = request;
  const known = threadOf(core.history, owner);
  if (!known || !ownTurn(known)) await beginTurn(core, { thread: owner, calls: true });
  const thread = ensureThread(core, owner, "");
  if (openCall(core, thread, id)) return;

  // An edit tool writes through links, so the file that counts is the one at their end.
  const named = request.paths?.map((path) => resolved(resolve(core.root, path)));
  const paths = named
    ?.flatMap((path) => pathIn(core.root, path) || [])
    .filter((path) => !path.split("/").includes(".git"));
  const whole = openIn(core, thread).filter(({ entry }) => entry.kind === "turn");
  // A capture ahead of a call that has begun would give its first writes to the person.
  const isLate = since !== undefined && whole.length === 0;
  const fault = isLate ? undefined : await tryCapture(core, { named: paths });
  if (fault) return void core.commit({ entries: gaps(thread, fault) });

  const call: Entry = {
    kind: "call",
    thread: thread.id,
    id,
    tool,
    paths,
    command: command && storedCommand(core, command),
    pid: request.pid,
    since: isLate ? since : undefined,
  };
  const recorded = core.commit({
    entries: [...whole.map((window) => settle(window, window.outcome ?? "done")), call],
  });
  const windows = recorded.slice(-1).map(({ seq }) => seq);
  if (isLate) {
    core.commit({
      entries: windows.map((window) => ({ kind: "waited", window, until: since - CLOCK_SLACK })),
    });
    if (paths) await tryCapture(core, { named: paths });
  }
  const outside = (named ?? []).filter((path) => pathIn(core.root, path) === undefined);
  const skipped = [
    ...outside.map((path) => ({ path, why: "outside" as const })),
    ...beyondReach(core, request.reaches ?? []),
  ];
  if (skipped.length === 0) return;
  core.commit({ entries: [{ kind: "step", cause: { kind: "windows", windows }, changes: [], skipped }] });
}

export function runCall(core: Core, { thread: owner, id, at }: Requests["runCall"]): void {
  const thread = threadOf(core.history, owner);
  const window = thread && openCall(core, thread, id);
  const from = at - CLOCK_SLACK;
  if (!window || window.from || from <= window.entry.at) return;
  core.commit({ entries: [{ kind: "waited", window: window.entry.seq, until: from }] });
}

export async function endCall(
  core: Core,
  { thread: owner, id, outcome = "done", tool }: Requests["endCall"],
): Promise<void> {
  const thread = threadOf(core.history, owner);
  if (!thread) return;
  const turn = ownTurn(thread);
  const wasSeen = turn?.windows.some(({ entry }) => entry.kind === "call" && entry.id === id);
  const missedStart =
    tool !== undefined &&
    turn &&
    !turn.end &&
    !wasSeen &&
    !openCall(core, thread, id) &&
    outcome !== "denied";
  if (missedStart) core.commit({ entries: [{ kind: "call", thread: thread.id, id, tool }] });
  const window = openCall(core, thread, id);
  if (!window) return;
  const fault = await tryCapture(core);
  core.commit({ entries: [ending(window, missedStart ? "lost" : outcome, fault), ...gaps(thread, fault)] });
}

export function noteGap(core: Core, { thread: owner, agent, reason }: Requests["noteGap"]): void {
  const named = owner === undefined ? undefined : threadOf(core.history, owner);
  const isRunning = (thread: Thread): boolean =>
    thread.agent === agent && ownTurn(thread) !== undefined && !ownTurn(thread)?.end;
  const threads = named
    ? [named]
    : agent && !owner
      ? [...core.history.threads.values()].filter(isRunning)
      : [];
  const unaware =
    threads.length > 0 ? threads.filter(({ turns }) => !turns.at(-1)?.gaps.includes(reason)) : [undefined];
  core.commit({
    entries: unaware.map((thread) => ({ kind: "gap", thread: thread?.id, reason: storedPrompt(reason) })),
  });
}

/** No capture sees into an ignored folder or out of the workspace, so a command is taken at its word. Scratch files do not count. */
function beyondReach({ root, tree }: Core, places: string[]): Skipped[] {
  const isScratch = (path: string): boolean =>
    /^\/(dev|proc)\//.test(path) || dirname(path) === resolved(tmpdir());
  return places.slice(0, MAX_REACHES).flatMap((place): Skipped | [] => {
    const path = pathIn(root, resolved(place));
    if (path === undefined)
      return isScratch(resolved(place)) || place.includes("…") ? [] : { path: place, why: "outside" };
    const version = tree.versionAt(path);
    const isUnseen =
      version.kind === "uncovered" && (version.why === "worktree" || (!tree.get(path) && existsSync(place)));
    return isUnseen ? { path, why: version.why } : [];
  });
}

/** Without a capture at its end, a window stays open until the next one, and what that finds is unsure. */
function ending(window: Window, outcome: Outcome, fault: FaultData | undefined): Entry {
  return fault ? settle(window, "lost", true) : settle(window, outcome, outcome === "background");
}

function gaps(thread: Thread, fault: FaultData | undefined): Entry[] {
  const reason = fault && reasonOf(fault);
  return reason && !thread.turns.at(-1)?.gaps.includes(reason)
    ? [{ kind: "gap", thread: thread.id, reason }]
    : [];
}

function reasonOf({ message, hint }: FaultData): string {
  return `${message} ${hint}`;
}

function openIn({ history }: Core, thread: Thread): Window[] {
  return [...history.open].filter(({ turn }) => turn.thread === thread);
}

function runsOn({ entry, outcome }: Window, ids: string[] = []): boolean {
  return entry.kind === "call" && outcome === undefined && ids.includes(entry.id);
}

function openCall(core: Core, thread: Thread, id: string): Window | undefined {
  return openIn(core, thread).find(
    ({ entry, outcome }) => entry.kind === "call" && entry.id === id && outcome !== "lost",
  );
}

function programOf(command: string | undefined): string {
  return /^['"]?(?:\S*[/\\])?([\w-]{1,24})/.exec(command ?? "")?.[1] ?? "thread";
}

function report(core: Core, turn: Turn): TurnReport {
  return { root: core.root, thread: { id: turn.thread.id, name: turn.thread.name }, ...turnView(core, turn) };
}
