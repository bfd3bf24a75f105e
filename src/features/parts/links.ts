// A turn that writes in several workspaces has a part in each. Its thread lives in the one where it began, its home,
// which lists each turn's guests. A guest is a thread in another workspace that holds the parts there, and names its home.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { threadOf } from "../../engine/recording/threads.ts";
import * as field from "../../engine/views/fields.ts";
import type { ThreadPlace } from "../../history/entry.ts";
import { findThreads } from "../../history/group.ts";
import { membersOf, type Thread } from "../../history/history.ts";
import { findThread, type ThreadName, threadNameOf } from "../../history/lookup.ts";
import type { Places } from "../../places.ts";
import { storeFolder } from "../../store/registry.ts";

/** A thread that holds some of the turns of another, or the home thread itself. */
export interface Part extends ThreadPlace {
  /** The numbers of those turns, in order. */
  turns: number[];
  /** It is the guest of a thread that this one is a fork of, so it may hold later turns that are not this one's. */
  isInherited?: true;
}

/** How one thread is tied to other workspaces. */
export interface ThreadLinks {
  thread: ThreadName;
  turnCount: number;
  /** Its latest turn has made no call yet. */
  isAtPrompt: boolean;
  home?: ThreadPlace;
  guests: Part[];
}

export const threadPlace = z.object({ root: z.string(), thread: field.name });

/** The links of each thread that a request names, if it has any. */
export const linksOf = declareCall({
  request: z.object({ thread: z.union([field.owner, field.threads]) }),
  openTo: "features",
  atToolCall: true,
  run({ history }, { thread: named }): ThreadLinks[] {
    const isConversation = typeof named === "object" && !Array.isArray(named);
    const found = isConversation ? threadOf(history, named) : findThreads(history, named);
    return (found ? membersOf(found) : [])
      .map((thread) => ({
        thread: threadNameOf(thread),
        turnCount: thread.turns.length,
        isAtPrompt: thread.turns.at(-1)?.windows.length === 0,
        home: thread.home,
        guests: guestsOf(thread),
      }))
      .filter(({ home, guests }) => home !== undefined || guests.length > 0);
  },
});

/** The guests that a thread and its forks have made themselves or, without one, that any thread has. */
export const ownGuestsOf = declareCall({
  request: z.object({ thread: field.thread }),
  openTo: "features",
  run({ history }, { thread: name }): ThreadPlace[] {
    const first = name === undefined ? undefined : findThread(history, name);
    const isMeant = (thread: Thread): boolean =>
      !first || thread === first || (!!thread.fork && isMeant(thread.fork.parent));
    const guests = [...history.threads.values()].filter(isMeant).flatMap(guestsOf);
    return guests.filter(({ isInherited }) => !isInherited);
  },
});

/** One for each workspace. A fork's guest is a fork of its parent's, so the latest holds all the turns. */
export function guestsOf(thread: Thread): Part[] {
  const guests = new Map<string, Part>();
  for (const turn of thread.turns)
    for (const guest of turn.guests ?? []) {
      const turns = guests.get(guest.root)?.turns ?? [];
      turns.push(turn.number);
      guests.set(guest.root, { ...guest, turns, ...(turn.thread !== thread && { isInherited: true }) });
    }
  return [...guests.values()];
}

/** Call it before the store gets a link. */
export function markAsLinked({ places, root }: Core): void {
  writeFileSync(markFile(places, root), "", { mode: 0o600, flush: true });
}

/** Most workspaces never have a link. A file beside the store says so, and spares each of their calls a question. */
export function mayBeLinked(places: Places, root: string): boolean {
  return existsSync(markFile(places, root));
}

function markFile({ data }: Places, root: string): string {
  return join(storeFolder(data, root), "linked");
}
