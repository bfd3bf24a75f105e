import { isAheadOf } from "./author.ts";
import type {
  ActionFile,
  EditName,
  Recorded,
  ThreadChange,
  ThreadEntry,
  TurnEntry,
  WindowEntry,
} from "./entry.ts";
import {
  type Action,
  type FollowUp,
  type History,
  keyOf,
  openingFeedback,
  ownTurn,
  type PathEvent,
  type Step,
  type Thread,
  type Turn,
  waitingFeedback,
  type Window,
} from "./history.ts";
import { isCovered } from "./version.ts";

export function emptyHistory(): History {
  return {
    seq: 0,
    revisedAt: new Map(),
    revised: [],
    threads: new Map(),
    turns: new Map(),
    windows: new Map(),
    open: new Set(),
    paths: new Map(),
    trail: [],
    changers: [],
    followUps: new Map(),
    actions: new Map(),
    takenBack: new Set(),
    checkpoints: [],
    comments: new Map(),
    gaps: [],
    operation: undefined,
    lastCommit: 0,
    lastForeignCommit: 0,
    pruned: { seq: 0, horizon: 0, forgotten: new Map() },
  };
}

/** Takes in the journal's next entry. */
export function advance(history: History, entry: Recorded): void {
  history.seq = entry.seq;
  for (const window of history.open) {
    if (window.misdated || !isAheadOf(window, entry.at)) continue;
    [window.misdated, window.from] = [true, undefined];
    reviseWindow(history, window);
  }
  const thread = "thread" in entry && entry.thread ? history.threads.get(entry.thread) : undefined;
  const turn = thread && ownTurn(thread);
  switch (entry.kind) {
    case "thread":
      return putThread(history, entry);
    case "turn":
      return thread && beginTurn(history, thread, entry);
    case "turn-end":
      if (turn) turn.end = { at: entry.at, exitCode: entry.exitCode, head: entry.head };
      if (turn) turn.entry.prompt ||= entry.prompt ?? "";
      return;
    case "part": {
      const spread = history.turns.get(entry.turn);
      if (spread) (spread.guests ??= []).push(entry.guest);
      return;
    }
    case "call": {
      const earlier = history.turns.get(entry.turn ?? 0);
      if (earlier) return openWindow(history, earlier, entry);
      // A turn goes on when a hook sends the agent back to work.
      if (turn) turn.end = undefined;
      return turn && openWindow(history, turn, entry);
    }
    case "window":
      return settleWindow(history, entry);
    case "waited": {
      const window = history.windows.get(entry.window);
      if (window && !window.misdated) window.from = entry.until;
      if (window) reviseWindow(history, window);
      return;
    }
    case "step":
      return addStep(history, entry);
    case "action":
      return addAction(history, entry);
    case "checkpoint":
      return void history.checkpoints.push({ ...entry, versions: new Map(entry.versions) });
    case "pruned":
      history.pruned = { seq: entry.seq, horizon: entry.horizon, forgotten: new Map(entry.forgotten) };
      return;
    case "gap":
      if (turn) turn.gaps.push(entry.reason);
      else history.gaps.push({ at: entry.at, reason: entry.reason });
      return;
    case "operation":
      history.operation = entry.name ? { name: entry.name, since: entry.seq } : undefined;
      return;
    case "commit":
      history.lastCommit = entry.seq;
      if (!entry.own) history.lastForeignCommit = entry.seq;
      return;
    case "shelved":
      if (thread) thread.shelf = entry.shelf;
      return;
    case "comment":
      return void history.comments.set(entry.seq, { entry, text: entry.text, sent: false });
    case "reworded": {
      const comment = history.comments.get(entry.comment);
      if (comment && entry.text !== undefined) comment.text = entry.text;
      else history.comments.delete(entry.comment);
      return;
    }
    case "feedback":
      for (const comment of entry.comments.flatMap((seq) => history.comments.get(seq) ?? []))
        comment.sent = true;
      return void thread?.feedback.push(entry);
    case "bound": {
      const { way, session, resume, why } = entry;
      if (thread?.fork) [thread.fork.binding, thread.session] = [{ way, session, resume, why }, session];
      return;
    }
    case "sensitive":
      if (turn) turn.sensitive = entry.paths;
      return;
    case "decision":
      if (entry.outcome === "proposed" || entry.outcome === "denied") turn?.decisions.push(entry);
      return;
    case "told":
      turn?.feedback.push(...waitingFeedback(turn.thread));
      if (thread) thread.toldUpTo = entry.seq;
      if (thread?.fork) thread.fork.retold = true;
  }
}

function putThread(history: History, { id, name, agent, session, home, seq }: Recorded<ThreadEntry>): void {
  const thread = history.threads.get(id);
  if (thread) Object.assign(thread, { name, agent, session, home });
  else
    history.threads.set(id, {
      id,
      name,
      agent,
      session,
      home,
      turns: [],
      feedback: [],
      paths: new Set(),
      toldUpTo: seq,
    });
}

function beginTurn(history: History, thread: Thread, entry: Recorded<TurnEntry>): void {
  if (entry.replaces) thread.turns.pop();
  const previous = ownTurn(thread);
  if (previous) previous.end ??= { at: entry.at, exitCode: undefined };
  const turn: Turn = {
    thread,
    heirs: [],
    toldUpTo: thread.toldUpTo,
    number: thread.turns.length + 1,
    entry,
    checkpoint: entry.seq,
    end: undefined,
    windows: [],
    steps: [],
    gitSteps: [],
    decisions: [],
    feedback: [],
    paths: new Set(),
    gaps: entry.unprotected ? [entry.unprotected] : [],
  };
  thread.turns.push(turn);
  history.turns.set(entry.seq, turn);
  makeLatest(history, thread);
  if (entry.window && !entry.unprotected) openWindow(history, turn, entry);
}

function makeLatest(history: History, thread: Thread): void {
  thread.shelf = undefined;
  history.threads.delete(thread.id);
  history.threads.set(thread.id, thread);
}

function changeThread(history: History, { from: id, to, fork }: ThreadChange): void {
  const from = history.threads.get(id);
  if (!from) return;
  const next = fork ? newFork(from, to, fork, history.seq) : history.threads.get(to);
  // A fork that is left before its first message holds nothing of its own.
  if (!fork && from.fork?.parent === next && !ownTurn(from)) from.shelf = "archived";
  if (next) makeLatest(history, next);
}

function newFork(
  parent: Thread,
  id: string,
  { name, before, resends }: NonNullable<ThreadChange["fork"]>,
  seq: number,
): Thread {
  const turns = parent.turns.slice(0, before - 1);
  // Free words and a handed undo may be about any turn, so they go only to a fork that has them all.
  const feedback = waitingFeedback(parent).map((each) =>
    before > parent.turns.length ? each : { ...each, message: undefined, handed: undefined },
  );
  const resent = resends && parent.turns[before - 1];
  if (resent) feedback.unshift(...openingFeedback(resent));
  const thread: Thread = {
    id,
    name,
    agent: parent.agent,
    session: undefined,
    turns,
    fork: { parent, seq, before },
    feedback,
    paths: new Set(turns.flatMap(({ paths }) => [...paths])),
    // What the agent was told in the turns that are left out, the fork has not heard.
    toldUpTo: (parent.turns[before - 1] ?? parent).toldUpTo,
  };
  for (const turn of turns) turn.heirs.push(thread);
  return thread;
}

function openWindow(history: History, turn: Turn, entry: Window["entry"]): void {
  const window: Window = { turn, entry, outcome: undefined };
  turn.windows.push(window);
  history.windows.set(entry.seq, window);
  history.open.add(window);
  if (entry.kind === "call" && entry.since !== undefined)
    adoptSteps(history, window, entry.since, entry.paths);
}

/** Gives a call the steps since its start that no window was open for. They may as well be the person's. */
function adoptSteps(history: History, window: Window, since: number, named: string[] | undefined): void {
  const steps = new Set<Step>();
  for (let index = history.trail.length - 1; index >= 0; index--) {
    const events = history.paths.get(history.trail[index] ?? "") ?? [];
    const recent = events.flatMap((event) => ("step" in event && event.step.at >= since ? event.step : []));
    if (recent.length === 0) break;
    for (const step of recent) steps.add(step);
  }
  for (const step of [...steps].sort((a, b) => a.seq - b.seq)) {
    const isNamed = !named || step.changes.some(({ path }) => named.includes(path));
    if (step.cause.kind !== "outside" || !isNamed) continue;
    step.cause = { kind: "windows", windows: [window.entry.seq], doubted: [window.entry.seq] };
    giveStep(window.turn, step);
    window.adopted = true;
    revise(history, step.changes);
  }
}

function settleWindow(history: History, entry: Recorded<WindowEntry>): void {
  const { window: seq, outcome, stillOpen, exitCode, quick } = entry;
  const window = history.windows.get(seq);
  if (!window) return;
  const hasSteps = window.adopted || (window.turn.steps.at(-1)?.seq ?? 0) > seq;
  const isUsual = !window.outcome && (outcome === "done" || outcome === "failed");
  const waitsForEnd = ({ cause }: Step): boolean =>
    cause.kind === "windows" && !!cause.ifQuick?.includes(seq);
  if (hasSteps && (!isUsual || (quick && window.turn.steps.some(waitsForEnd)))) reviseWindow(history, window);
  window.quick ??= quick;
  window.outcome = outcome;
  window.exitCode = exitCode;
  if (!stillOpen && history.open.delete(window)) window.closedAt = entry.at;
}

/** What is known of a window has changed, and so may the authors of its steps. */
function reviseWindow(history: History, { turn, entry }: Window): void {
  for (const { cause, changes } of turn.steps)
    if (cause.kind === "windows" && cause.windows.includes(entry.seq)) revise(history, changes);
}

function revise({ seq, revised, revisedAt }: History, files: { path: string }[]): void {
  for (const { path } of files) {
    revised.push(path);
    revisedAt.set(path, seq);
  }
}

function addStep(history: History, step: Step): void {
  if (step.changes.length > 0) history.changers.push(step);
  for (const turn of step.predates?.flatMap((seq) => history.turns.get(seq) ?? []) ?? [])
    if (turn.steps.length === 0) turn.checkpoint = step.seq;
  for (const change of step.changes) addEvent(history, change.path, { step, change });
  for (const seq of (step.cause.kind === "git" && step.cause.during) || [])
    history.windows.get(seq)?.turn.gitSteps.push(step);
  const windows = step.cause.kind === "windows" ? step.cause.windows : [];
  for (const turn of new Set(windows.map((seq) => history.windows.get(seq)?.turn)))
    if (turn) giveStep(turn, step);
}

function giveStep(turn: Turn, step: Step): void {
  turn.steps.push(step);
  for (const change of step.changes) if (isCovered(change)) claim(turn, change.path);
}

function addAction(history: History, action: Action): void {
  history.actions.set(action.seq, action);
  revise(
    history,
    action.files.filter(({ assign, cuts, partings }) => assign ?? cuts ?? partings),
  );
  if (action.conversation) changeThread(history, action.conversation);
  if (action.takesBack !== undefined && !action.partial) {
    // Taking back a redo puts the action before it in force again, and so on down the chain.
    let undone = true;
    for (let seq: number | undefined = action.takesBack; seq !== undefined; undone = !undone) {
      if (undone) history.takenBack.add(seq);
      else history.takenBack.delete(seq);
      seq = history.actions.get(seq)?.takesBack;
    }
  }
  if (action.files.some(({ write }) => write)) history.changers.push(action);
  for (const file of action.files) {
    addEvent(history, file.path, { action, file });
    addFollowUps(history, action, file);
    for (const assignee of Object.values(file.assign ?? {})) {
      const turn = typeof assignee === "number" && history.turns.get(assignee);
      if (turn) claim(turn, file.path);
    }
  }
}

function addFollowUps(
  { followUps }: History,
  { seq }: Action,
  { path, reverts = [], revives = [] }: ActionFile,
): void {
  const add = (name: EditName, kind: FollowUp["kind"]): void =>
    void followUps.set(keyOf(name), [...(followUps.get(keyOf(name)) ?? []), { path, seq, kind }]);
  for (const name of reverts) add(name, "reverts");
  for (const { edit } of revives) add(edit, "revives");
}

function claim(turn: Turn, path: string): void {
  turn.paths.add(path);
  for (const thread of [turn.thread, ...turn.heirs]) thread.paths.add(path);
}

function addEvent(history: History, path: string, event: PathEvent): void {
  history.trail.push(path);
  const events = history.paths.get(path);
  if (events) events.push(event);
  else history.paths.set(path, [event]);
}
