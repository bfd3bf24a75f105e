import type { Span } from "../../disk/dates.ts";
import { namedPaths } from "../../history/author.ts";
import type { Cause } from "../../history/entry.ts";
import type { History, Window } from "../../history/history.ts";

/** A file's times come from a coarser clock than ours, and can lag by this much. */
export const CLOCK_TICK = 20;

/**
 * The cause of a change that was made in that time, and that an earlier capture missed. `found` is the cause that it would
 * have as a fresh change. Unless both point at the same windows, no evidence is left to weigh, so it is unsure.
 */
export function overdueCause(history: History, found: Cause, { from, to }: Span): Cause {
  const openedAt = (window: Window): number => window.from ?? window.entry.at;
  const wasOpen = (window: Window): boolean =>
    openedAt(window) - CLOCK_TICK <= to && from <= (window.closedAt ?? Infinity);
  // What an edit tool names is looked at whatever the watcher says, so none of its work is missed.
  const then = [...history.windows.values()].filter((window) => wasOpen(window) && !namedPaths(window));
  if (then.length > 0 && then.every((window) => history.open.has(window) && openedAt(window) <= from))
    return found;
  const windows =
    then.length > 0 ? then.map(({ entry }) => entry.seq) : found.kind === "windows" ? found.windows : [];
  return windows.length > 0 ? { kind: "windows", windows, doubted: windows } : found;
}
