import { Fault, HINTS } from "../fault.ts";
import type { Edit } from "../ledger/ledger.ts";
import { type Author, turnIn } from "./author.ts";
import type { ActionEntry } from "./entry.ts";
import { type History, membersOf, type Thread, type Turn } from "./history.ts";
import { ALL_THREADS, type ThreadId, type WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { findThread } from "./lookup.ts";

// A group is several threads that are read and decided as one: a `Thread` that has all their turns, in the order in
// which they began. Whatever works on a thread's edits works on a group's. Only its turns have no numbers of its own.

/** The latest group of each id, so that what is remembered of it lasts while its members do. */
const groups = new WeakMap<History, Map<ThreadId, Thread>>();

/** One thread, as `findThread` gives it, or the group of several. */
export function findThreads(history: History, names: string | string[] | undefined): Thread {
  if (names === undefined) return findThread(history, names);
  if ([names].flat().includes(ALL_THREADS)) {
    const members = [...history.threads.values()].filter(({ shelf }) => !shelf);
    return groupOf(history, members, ALL_THREADS, "all threads");
  }
  const named = [names].flat().map((name) => findThread(history, name));
  return asOne(history, named);
}

export function asOne(history: History, threads: Thread[]): Thread {
  const members = [...new Set(threads)];
  const [only] = members;
  if (only && members.length === 1) return only;
  const id = members.map((member) => member.id).join("+");
  return groupOf(history, members, id, namesOf(members));
}

/** The members of a group, the one with the latest turn first. */
export function latestFirst(history: History, group: Thread): Thread[] {
  const members = new Set(membersOf(group));
  return [...history.threads.values()].filter((thread) => members.has(thread)).reverse();
}

/** "a", "a and b", "3 threads". */
export function namesOf(threads: readonly Thread[]): string {
  return threads.length > 2 ? `${threads.length} threads` : threads.map(({ name }) => name).join(" and ");
}

/** For what only one thread can answer, such as which turn a number means. */
export function requireSingle(thread: Thread, what: string): Thread {
  const [only, ...rest] = membersOf(thread);
  if (only && rest.length === 0) return only;
  throw new Fault("usage", `${what} belongs to one thread.`, HINTS.oneThread);
}

/** The threads that an action is recorded under. Of a group, they are those that made the edits. */
export class Owners {
  readonly #ledgers: Ledgers;
  readonly #thread: Thread;
  readonly #ids = new Set<ThreadId>();

  constructor(ledgers: Ledgers, thread: Thread) {
    this.#ledgers = ledgers;
    this.#thread = thread;
    if (!thread.members) this.#ids.add(thread.id);
  }

  add(picks: readonly { edits: readonly Edit[] }[]): this {
    for (const edit of this.#thread.members ? picks.flatMap(({ edits }) => edits) : [])
      this.addAuthor(this.#ledgers.authorOf(edit));
    return this;
  }

  addAuthor(author: Author): void {
    const turn = this.#thread.members && turnIn(this.#thread, author);
    if (turn) this.#ids.add(turn.thread.id);
  }

  get fields(): Pick<ActionEntry, "thread" | "threads"> {
    return this.#ids.size > 1 ? { threads: [...this.#ids] } : { thread: [...this.#ids][0] };
  }
}

function groupOf(history: History, members: Thread[], id: ThreadId, name: string): Thread {
  const known = groups.get(history) ?? new Map<ThreadId, Thread>();
  groups.set(history, known);
  const last = known.get(id);
  if (last?.members?.size === members.length && members.every((each) => last.members?.has(each))) return last;
  const group = newGroup(history, members, id, name);
  known.set(id, group);
  return group;
}

/** Like a thread, a group keeps up with the history, so one that was found before a capture has what that recorded. */
function newGroup(history: History, members: Thread[], id: ThreadId, name: string): Thread {
  const paths = new Set<WorkspacePath>();
  let turns: Turn[] = [];
  let upTo: number | undefined;
  const catchUp = (): void => {
    if (upTo === history.seq) return;
    upTo = history.seq;
    turns = [...new Set(members.flatMap((member) => member.turns))].sort((a, b) => a.entry.seq - b.entry.seq);
    for (const member of members) for (const path of member.paths) paths.add(path);
  };
  return {
    id,
    name,
    members: new Set(members),
    get turns() {
      catchUp();
      return turns;
    },
    get paths() {
      catchUp();
      return paths;
    },
    agent: undefined,
    session: undefined,
    feedback: [],
    toldUpTo: 0,
  };
}
