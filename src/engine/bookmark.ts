import type { Thread } from "../history/history.ts";
import { findThread } from "../history/lookup.ts";
import type { Core } from "./core.ts";
import type { Requests } from "./requests.ts";
import type { Bookmark } from "./views.ts";

export function bookmarkOf({ store }: Core, { id }: Thread): Bookmark {
  return store.note<Bookmark>(`bookmark ${id}`) ?? { seen: 0, collapsed: {} };
}

/** Adds to what is remembered, so that two pages on one thread do not wipe out each other's. */
export function bookmark(core: Core, { thread: name, seen = 0, collapsed }: Requests["bookmark"]): void {
  const thread = findThread(core.history, name);
  const old = bookmarkOf(core, thread);
  const merged: Bookmark = { seen: Math.max(old.seen, seen), collapsed: { ...old.collapsed, ...collapsed } };
  core.commit({ notes: { [`bookmark ${thread.id}`]: merged } });
}
