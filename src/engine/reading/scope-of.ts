import type { z } from "zod";
import { asOne, findThreads, requireSingle } from "../../history/group.ts";
import type { Thread, Turn } from "../../history/history.ts";
import type { WorkspacePath } from "../../history/ids.ts";
import { findTurn } from "../../history/lookup.ts";
import { isWithin } from "../../history/path.ts";
import type { Scope } from "../../history/scope.ts";
import { reachOf } from "../../history/select.ts";
import type { Core } from "../core/core.ts";
import { recordedPath } from "../core/recorded-path.ts";
import type * as field from "../views/fields.ts";
import { waitingIn } from "./pending.ts";

/** What every request that is about some of the agents' work can say. */
interface Aim {
  thread?: z.output<typeof field.threads>;
  turn?: z.output<typeof field.turns>;
  paths?: string[];
}

/** The work that a request is about. Without a thread it is the latest's, unless only others have changed its paths. */
export function aimOf(core: Core, request: Aim): { thread: Thread; turns?: Turn[]; paths?: WorkspacePath[] } {
  const paths = request.paths?.map((path) => recordedPath(core, path));
  const named = findThreads(core.history, request.thread);
  const thread = request.thread === undefined && paths ? (changerOf(core, named, paths) ?? named) : named;
  if (request.turn === undefined) return { thread, paths };
  const single = requireSingle(thread, "A turn's number");
  const numbers = [...new Set([request.turn].flat())].sort((a, b) => a - b);
  return { thread: single, turns: numbers.map((number) => findTurn(single, number)), paths };
}

export function scopeOf(
  { thread, turns = [] }: Pick<ReturnType<typeof aimOf>, "thread" | "turns">,
  { kept, since }: Pick<Scope, "kept" | "since">,
): Scope {
  return { thread, turn: turns.at(-1), earlierTurns: turns.slice(0, -1), kept, since };
}

/**
 * Where the latest thread has not changed some of the paths: the one thread that has changed each, as a group. Among
 * several, one with pending work there counts. Nothing if any path could mean more than one thread's edits.
 */
function changerOf(core: Core, latest: Thread, paths: WorkspacePath[]): Thread | undefined {
  const reach = new Map<Thread, WorkspacePath[]>();
  const hasChanged = (thread: Thread, named: WorkspacePath): boolean => {
    if (named === "" || thread.paths.has(named)) return true;
    if (!reach.has(thread)) reach.set(thread, reachOf(core.ledgers, thread));
    return reach.get(thread)?.some((path) => isWithin(path, named)) ?? false;
  };
  const isPendingAt = (thread: Thread, named: WorkspacePath): boolean =>
    [...waitingIn(core, thread).keys()].some((path) => isWithin(path, named));
  if (paths.every((path) => hasChanged(latest, path))) return undefined;

  const threads = [...core.history.threads.values()].filter(({ shelf }) => !shelf);
  const owners = new Map<WorkspacePath, Thread>();
  for (const path of paths) {
    const changers = hasChanged(latest, path) ? [latest] : threads.filter((each) => hasChanged(each, path));
    const pending = changers.filter((each) => isPendingAt(each, path));
    const [owner, ...rest] = pending.length > 0 ? pending : changers.slice(-1);
    if (!owner || rest.length > 0) return undefined;
    owners.set(path, owner);
  }
  const members = [...new Set(owners.values())];
  const isMixed = [...owners].some(([path, owner]) =>
    members.some((other) => other !== owner && isPendingAt(other, path)),
  );
  return isMixed ? undefined : asOne(core.history, members);
}
