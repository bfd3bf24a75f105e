import { ownTurn, type Thread } from "../../history/history.ts";
import { threadNamed } from "../../history/lookup.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import { threadNameOf } from "../review/pending.ts";
import { freeName } from "../recording/threads.ts";
import type { ThreadName } from "../views.ts";
import { isRunning } from "../recording/windows.ts";

/** What it takes to go on with a thread. */
export interface Hosting extends ThreadName {
  agent?: string;
  session?: string;
  turns: number;
  hosted: boolean;
  running: boolean;
  /** It has turns that no conversation of an agent holds, and that nobody else is about to retell. */
  unheard: boolean;
  /** Its id, and those of the threads that it was forked from. */
  lineage: string[];
}

/** A thread is where its latest turn ran. A fork starts out where its parent is. */
export function isHosted(thread: Thread): boolean {
  const turn = ownTurn(thread);
  return turn ? turn.entry.host !== undefined : thread.fork !== undefined && isHosted(thread.fork.parent);
}

/** Gives nothing for a name that is new. */
export function hosting({ history }: Core, request: Requests["hosting"]): Hosting | undefined {
  const thread = threadNamed(history, request.thread);
  if (!thread) return undefined;
  const [{ agent, session, turns }, turn] = [thread, ownTurn(thread)];
  return {
    ...threadNameOf(thread),
    agent,
    session,
    turns: turns.length,
    hosted: isHosted(thread),
    running: turn !== undefined && isRunning(turn),
    unheard: session === undefined && turn !== undefined,
    lineage: lineageOf(thread),
  };
}

function lineageOf({ id, fork }: Thread): string[] {
  return [id, ...(fork ? lineageOf(fork.parent) : [])];
}

/** Ties a thread, new or not, to a conversation that an agent has begun for it. */
export function host(core: Core, { id, agent, session, ...request }: Requests["host"]): void {
  const name = core.history.threads.get(id)?.name ?? request.name ?? freeName(core.history, agent);
  core.commit({ entries: [{ kind: "thread", id, name, agent, session }] });
}
