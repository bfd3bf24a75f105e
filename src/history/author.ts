import type { CallEntry, Assignee, Cause } from "./entry.ts";
import type { Action, History, Step, Thread, Turn, Window } from "./history.ts";

/** How well a change is known to be a thread's, from best to worst. docs/model.md explains each. */
export const CERTAINTIES = ["exact", "observed", "unsure", "shared"] as const;
export type Certainty = (typeof CERTAINTIES)[number];

export type Author =
  /** One turn for each thread that may have made the change. */
  | {
      kind: "agent";
      certainty: Certainty;
      turns: Turn[];
      window: Window | undefined;
      /** Of a shared change: how well it is known to be one of these turns', and nobody else's. */
      together?: Certainty;
    }
  | { kind: "action"; action: Action }
  | Exclude<Cause, { kind: "windows" }>;

/** Every open window in which a change to `path` could have been made, at the latest at `changedAt`. */
export function causeOf(history: History, path: string, changedAt = (): number => Infinity): Cause {
  const windows = [...history.open].filter(
    (window) => (namedPaths(window)?.includes(path) ?? true) && (!window.from || window.from <= changedAt()),
  );
  return windows.length > 0
    ? { kind: "windows", windows: windows.map(({ entry }) => entry.seq) }
    : { kind: "outside" };
}

/**
 * Worked out afresh each time, since a window is only later known to have been denied or lost. A window that
 * ran as it should outweighs one in doubt, and an edit tool that named the file outweighs a command. Evidence is
 * not weighed again here: the step holds what it said.
 */
export function authorOf(history: History, origin: Step | Action, assignee?: Assignee): Author {
  if (assignee === "person") return { kind: "outside" };
  const assigned = assignee === undefined ? undefined : history.turns.get(assignee);
  if (assigned) return { kind: "agent", certainty: "exact", turns: [assigned], window: undefined };
  if (origin.kind === "action") return { kind: "action", action: origin };
  if (origin.cause.kind !== "windows") return origin.cause;

  const ran = origin.cause.windows
    .flatMap((seq) => history.windows.get(seq) ?? [])
    .filter(({ outcome, from = 0 }) => outcome !== "denied" && from <= origin.at);
  const { doubted = [], ifQuick = [] } = origin.cause;
  const lacksEvidence = ({ entry, quick }: Window): boolean =>
    doubted.includes(entry.seq) || (ifQuick.includes(entry.seq) && !quick);
  const sound = ran.filter((window) => !inDoubt(window) && !window.misdated && !lacksEvidence(window));
  const exact = sound.filter(namedPaths);
  const best = [exact, sound, ran].find((windows) => windows.length > 0);
  if (!best) return { kind: "outside" };
  const turns = [...new Map(best.map(({ turn }) => [turn.thread, turn])).values()];
  const isHereOnly = origin.cause.also === undefined;
  const together = !isHereOnly ? "shared" : best === exact ? "exact" : best === sound ? "observed" : "unsure";
  return {
    kind: "agent",
    certainty: turns.length > 1 ? "shared" : together,
    turns,
    window: best.at(-1),
    together,
  };
}

export function windowsOf(history: History, cause: Cause): Window[] {
  return cause.kind === "windows" ? cause.windows.flatMap((seq) => history.windows.get(seq) ?? []) : [];
}

export function inDoubt({ outcome, entry }: Window): boolean {
  // A person goes on working while a hosted agent thinks.
  if (entry.kind === "turn" && entry.host !== undefined) return true;
  return outcome === "background" || outcome === "lost" || outcome === "long";
}

/** Whether a window is an attached or hosted agent's call that may write anywhere. The others own all that changes in them. */
export function needsEvidence({ entry }: Window): boolean {
  return entry.kind === "call" && entry.needsEvidence === true;
}

/** Whether a call began after `now`, by more than a clock's usual corrections. */
export function isAheadOf({ entry, from = 0 }: Window, now: number): boolean {
  return entry.kind === "call" && Math.max(entry.at, from) > now + 1000;
}

export function namedPaths({ entry }: Window): string[] | undefined {
  return entry.kind === "call" ? entry.paths : undefined;
}

export function commandOf({ entry }: Window): string | undefined {
  return entry.kind === "call" ? entry.command : entry.window?.command;
}

export function shellOf({ entry }: Window): CallEntry["shell"] {
  return entry.kind === "call" ? entry.shell : undefined;
}

/** The turn, its own or inherited, in which `thread` made, or may have made, a change. */
export function turnIn(thread: Thread, author: Author): Turn | undefined {
  if (author.kind !== "agent") return undefined;
  return author.turns.find((turn) => hasTurn(thread, turn));
}

/** All such turns. Only a group of threads can have more than one. */
export function turnsIn(thread: Thread, author: Author): Turn[] {
  return author.kind === "agent" ? author.turns.filter((turn) => hasTurn(thread, turn)) : [];
}

function hasTurn(thread: Thread, turn: Turn): boolean {
  const { members } = thread;
  if (members) return members.has(turn.thread) || turn.heirs.some((heir) => members.has(heir));
  return turn.thread === thread || thread.turns[turn.number - 1] === turn;
}

/** How well a change is known to be a thread's. One that two threads share is no longer in doubt in the group of both. */
export function certaintyIn(thread: Thread, author: Author): Certainty {
  if (author.kind !== "agent") return "exact";
  const hasAll = thread.members !== undefined && author.turns.every((turn) => hasTurn(thread, turn));
  return (hasAll && author.together) || author.certainty;
}

/** Whether a change was made in a turn that a fork left behind, in its parent or further back. */
export function isLeftOut(thread: Thread, author: Author): boolean {
  if (author.kind !== "agent" || turnIn(thread, author)) return false;
  for (let above = thread.fork?.parent; above; above = above.fork?.parent)
    if (turnIn(above, author)) return true;
  return false;
}

export function describeTurn({ number, thread }: Turn): string {
  return `turn ${number} of ${thread.name}`;
}

/** "turn 2 of claude", "turns 1 to 3 of claude", "turns 2, 5 of claude". They are one thread's, in order. */
export function describeTurns(turns: Turn[], thread: Thread): string {
  const [first, last] = [turns[0], turns.at(-1)];
  if (!first || !last) return thread.name;
  if (first === last) return describeTurn(first);
  const isRun = last.number - first.number === turns.length - 1;
  const numbers = isRun ? `${first.number} to ${last.number}` : turns.map(({ number }) => number).join(", ");
  return `turns ${numbers} of ${thread.name}`;
}

export function describeAuthor(author: Author): string {
  switch (author.kind) {
    case "agent":
      return author.turns.map(describeTurn).join(" or ") + (author.certainty === "unsure" ? " or you" : "");
    case "outside":
      return "you or another program";
    case "git":
      return `git ${author.what}`;
    case "neighbour":
      return author.name;
    case "folded":
      return "authors whose history has left the store";
    case "action":
      return `your ${author.action.verb} of ${author.action.subject}`;
  }
}
