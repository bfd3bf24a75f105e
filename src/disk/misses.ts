import { parentOf } from "../history/path.ts";
import { type Change, isCovered } from "../history/version.ts";
import { platform } from "../platform/index.ts";
import { type Dates, isSurelyBefore, type Span } from "./dates.ts";
import type { Heard } from "./heard.ts";

/** What a watcher has said, and when. */
export interface Hearing {
  /** Its word for this scan. Nothing if it was in doubt. */
  heard: Heard | undefined;
  askedAt: number;
  /** When the scan before began, if that took its word for some paths, and otherwise 0. */
  trustedAt: number;
  /** When the last look at every path began. */
  provedAt: number;
  /** A hard-linked file has changed, and no watcher hears of its other names. */
  hasLinks: boolean;
}

export interface Misses {
  /** The paths that the watcher did not report, or reported late. */
  missed: string[];
  /** The changes that an earlier scan may have passed over, each with the time in which it was made. */
  overdue: Map<string, Span>;
}

/** Holds a scan's changes against the watcher's word. */
export function missesAmong(changes: Change[], dates: Dates, hearing: Hearing): Misses {
  const { heard, askedAt, trustedAt, provedAt, hasLinks } = hearing;
  const { isProved, clockLag } = platform.watching;
  const misses: Misses = { missed: [], overdue: new Map() };
  // Once the clock has been set back, no date says anything.
  if (askedAt < trustedAt || (!heard && (isProved || trustedAt === 0))) return misses;
  for (const { path, after } of changes.filter(isCovered)) {
    const isHeard = heard?.covers(path);
    if (isHeard && isProved) continue;
    const date = dates.changedBy(path);
    const isUnheard = isHeard === false && isSurelyBefore(date, askedAt, clockLag);
    const isOld = isSurelyBefore(date, trustedAt, clockLag);
    // A deletion may be much older than its folder's last change.
    if (after.kind === "absent" && (isOld || (isUnheard && trustedAt > 0)))
      misses.overdue.set(path, { from: provedAt, to: date });
    else if (isOld) misses.overdue.set(path, { from: date, to: date });
    // A folder that was heard of may have brought old files along.
    if ((isUnheard && !hasLinks) || (isOld && !heard?.covers(parentOf(path)))) misses.missed.push(path);
  }
  return misses;
}
