import type { Thread } from "../../history/history.ts";
import { findThread } from "../../history/lookup.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import type { Bookmark } from "../views.ts";

export function bookmarkOf({ store }: Core, { id }: Thread): Bookmark {
  return { seen: 0, seenIn: {}, collapsed: {}, ...store.note<Bookmark>(`bookmark ${id}`) };
}

/** Adds to what is remembered, so that two pages on one thread do not wipe out each other's. */
export function bookmark(core: Core, request: Requests["bookmark"]): void {
  const thread = findThread(core.history, request.thread);
  const old = bookmarkOf(core, thread);
  const seen = Math.max(old.seen, request.seen ?? 0);
  const further = Object.entries({ ...old.seenIn, ...request.seenIn }).filter(([, seq]) => seq > seen);
  const merged: Bookmark = {
    seen,
    seenIn: Object.fromEntries(further),
    collapsed: { ...old.collapsed, ...request.collapsed },
  };
  core.commit({ notes: { [`bookmark ${thread.id}`]: merged } });
}
