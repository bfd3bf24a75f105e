import { Fault, HINTS } from "../fault.ts";
import { describeTurn } from "./author.ts";
import type { Checkpoint, History, Thread, Turn } from "./history.ts";
import type { ThreadId } from "./ids.ts";

export function threadNamed(history: History, name: string): Thread | undefined {
  return history.threads.get(name) ?? [...history.threads.values()].find((thread) => thread.name === name);
}

/** The thread with this name or id; without one, the thread with the latest turn. */
export function findThread(history: History, name: string | undefined): Thread {
  const threads = [...history.threads.values()];
  const thread =
    name === undefined ? threads.findLast(({ shelf }) => shelf !== "deleted") : threadNamed(history, name);
  if (thread) return thread;
  if (name !== undefined && threads.length > 0) {
    throw new Fault("unknown-thread", `There is no thread "${name}" here.`, HINTS.threads);
  }
  throw new Fault("unknown-thread", "No turn has been recorded in this workspace.", HINTS.noThreads);
}

export function findTurn(thread: Thread, number: number): Turn {
  const turn = thread.turns[number - 1];
  if (turn) return turn;
  const message = `Thread ${thread.name} has no turn ${number}; its last is turn ${thread.turns.length}.`;
  throw new Fault("unknown-turn", message, HINTS.turns);
}

export function findTurnIfAny(thread: Thread, number: number | undefined): Turn | undefined {
  return number === undefined ? undefined : findTurn(thread, number);
}

/** A checkpoint by its name, or the one before a turn by that turn's number. */
export function findCheckpoint(history: History, name: string, threadName: string | undefined): Checkpoint {
  const named = history.checkpoints.find((checkpoint) => checkpoint.name === name);
  if (named) return named;
  if (!isTurnNumber(name)) {
    throw new Fault("unknown-checkpoint", `There is no checkpoint "${name}".`, HINTS.checkpoints);
  }
  const turn = findTurn(findThread(history, threadName), Number(name));
  const { seq, at, unprotected } = turn.entry;
  const why =
    (turn.entry.elsewhere ? "it began in another workspace." : unprotected) ??
    (seq < history.pruned.horizon ? "it is past the store's age or size limit." : "");
  if (!why) return { name: `before ${describeTurn(turn)}`, seq: turn.checkpoint, at };
  const message = `There is no checkpoint before ${describeTurn(turn)}: ${why}`;
  throw new Fault("unknown-checkpoint", message, HINTS.otherTurn);
}

export function isTurnNumber(name: string): boolean {
  return /^\d+$/.test(name);
}

export function threadNameOf({ id, name }: Thread): ThreadName {
  return { id, name };
}

export interface ThreadName {
  id: ThreadId;
  name: string;
}
