import { mergeLines } from "../ledger/merge.ts";
import { splitLines } from "../ledger/text.ts";
import type { IndexEntry } from "./index-file.ts";
import { type BlobPair, likeDisk, type Objects } from "./objects.ts";
import type { Move } from "./traces.ts";

/** A file's bytes, or a link's target. Nothing stands for absent. */
export type Bytes = Buffer | undefined;

/** One thing that git did, or may have done, with the files that it concerns. */
export interface GitEvent {
  /** `apply` leaves no trace, so every stash is one, until the content says otherwise. */
  kind: Move["kind"] | "stash" | "pop" | "apply";
  what: string;
  files: ReadonlyMap<string, BlobPair>;
}

export interface Evidence {
  path: string;
  before: Bytes;
  after: Bytes;
  entry: IndexEntry | undefined;
  /** The index has the file's present size and mtime, so git wrote it or has read it. */
  indexed: boolean;
}

/** The part of a change that git made: it found `from` and left `to`. What lies between such parts is not git's. */
export interface Arrival {
  what: string;
  from: Bytes;
  to: Bytes;
}

/** The usual case, which needs no blob read: one event took a clean file to exactly its new version. */
export function plainArrival(objects: Objects, events: GitEvent[], evidence: Evidence): Arrival | undefined {
  const { path, before, after, entry, indexed } = evidence;
  const [event, ...others] = events.filter(({ kind, files }) => kind !== "apply" && files.has(path));
  const pair = event?.files.get(path);
  if (!event || !pair || others.length > 0 || event.kind === "commit") return undefined;
  const exact = objects.isBlob(after, pair.to);
  // A filter, such as LFS, makes the disk differ from every blob. Then only the index can tell.
  const filtered = !exact && indexed && entry?.id === pair.to;
  return filtered || (exact && objects.isBlob(before, pair.from))
    ? { what: event.what, from: before, to: after }
    : undefined;
}

/** Follows one file through the events, for when git and someone else may both have changed it. */
export function tracedArrivals(
  events: GitEvent[],
  blobs: ReadonlyMap<string, Buffer>,
  evidence: Evidence,
): Arrival[] {
  const { path, before, after, entry, indexed } = evidence;
  const bytes = (id: string | undefined): Bytes => {
    const blob = id === undefined ? undefined : blobs.get(id);
    return blob && likeDisk(blob, after ?? before);
  };
  const relevant = events.filter(({ files }) => files.has(path));
  const arrivals: Arrival[] = [];
  let tip = before;
  for (const [index, { kind, what, files }] of relevant.entries()) {
    const pair = files.get(path);
    if ([pair?.from, pair?.to].some((id) => id && !blobs.has(id))) continue;
    const [from, to] = [bytes(pair?.from), bytes(pair?.to)];
    const isLast = relevant.slice(index + 1).every((event) => event.kind === "apply");
    const arrive = (found: Bytes, left: Bytes): void => {
      arrivals.push({ what, from: found, to: left });
      tip = left;
    };
    const merged = merge(from, tip, to);
    if (kind === "commit") tip = to;
    else if (kind === "stash") arrive(from, isLast && indexed ? after : to);
    else if (kind === "reset") {
      // Committing work and resetting it away discards it.
      const committed = relevant.slice(0, index).some((event) => event.kind === "commit");
      if (!committed && same(tip, from) && same(after, to)) arrive(tip, after);
    } else if (kind === "switch") {
      // Forcing a switch over uncommitted work discards that work, and a discard is the step of whoever asked for it.
      const forced = !same(tip, from) && same(after, to) && !(merged && same(merged.bytes, after));
      if (!forced) arrive(tip, merged && !entry?.unmerged ? merged.bytes : after);
    } else if (entry?.unmerged) arrive(tip, after);
    else if (merged && same(merged.bytes, after)) arrive(tip, after);
    else if (merged && kind === "pop" && holds(after, from, to)) arrive(tip, merged.bytes);
  }
  return arrivals.filter(({ from, to }) => !same(from, to));
}

function same(a: Bytes, b: Bytes): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** Whether `bytes` already has the change from `from` to `to` in it. */
export function holds(bytes: Bytes, from: Bytes, to: Bytes): boolean {
  const merged = merge(from, bytes, to);
  return merged !== undefined && same(merged.bytes, bytes);
}

function merge(base: Bytes, ours: Bytes, theirs: Bytes): { bytes: Bytes } | undefined {
  if (same(base, ours)) return { bytes: theirs };
  if (same(base, theirs) || same(ours, theirs)) return { bytes: ours };
  if (!base || !ours || !theirs) return undefined;
  const lines = (bytes: Buffer): string[] => splitLines(bytes.toString("latin1"));
  const merged = mergeLines({ base: lines(base), ours: lines(ours), theirs: lines(theirs) });
  return merged && { bytes: Buffer.from(merged.join(""), "latin1") };
}
