import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { statAt } from "../disk/read.ts";
import {
  type Arrival,
  type Bytes,
  type Evidence,
  type GitEvent,
  plainArrival,
  tracedArrivals,
} from "./arrivals.ts";
import { indexEntries } from "./index-file.ts";
import type { BlobPair, Objects } from "./objects.ts";
import type { Move, Traces } from "./traces.ts";

/** What git did in one repository between two captures. Paths are relative to the repository. */
export interface Activity {
  objects: Objects;
  last: Traces;
  now: Traces;
  moves: Move[];
  /** A copy of the index as it was at the last capture. */
  lastIndex: string;
}

export interface ChangedFile {
  path: string;
  /** Read on demand, since a pull may change more than fits in memory. */
  read(): { before: Bytes; after: Bytes };
}

export interface Verdict {
  arrivals: Arrival[] | { what: string };
  /** The file went back to what git has, and so lost uncommitted work. */
  discards: boolean;
}

/** Stashes never change, and every capture that finds changes asks about each. */
const stashFiles = new Map<string, Map<string, BlobPair>>();

/** For each changed file that git had a hand in: its part, or just what it did if the whole change is git's. */
export async function judge(activity: Activity, files: ChangedFile[]): Promise<Map<string, Verdict>> {
  const { objects, last, now, moves, lastIndex } = activity;
  const events = await eventsOf(activity);
  const staged = last.indexStamp !== now.indexStamp;
  const suspects = files.filter(({ path }) => staged || events.some((event) => event.files.has(path)));
  const paths = suspects.map(({ path }) => path);
  const entries = indexEntries(objects.folders, indexOf(objects), paths);
  const lastEntries = indexEntries(objects.folders, lastIndex, staged ? paths : []);
  const committed = moves.some(({ kind }) => kind === "commit");
  const operation =
    last.operation === now.operation
      ? undefined
      : (now.operation ?? (committed ? undefined : last.operation));

  const verdicts = new Map<string, Verdict>();
  const tangled: Evidence[] = [];
  const discards = ({ path, before, after, entry }: Evidence): boolean => {
    // The file is what the index has, and not because it was just staged or committed.
    const reverted =
      entry?.id === lastEntries.get(path)?.id || (!committed && last.reflog[0] !== now.reflog[0]);
    return (
      staged && before !== undefined && entry !== undefined && reverted && objects.isBlob(after, entry.id)
    );
  };
  for (const file of suspects) {
    const { path } = file;
    const [entry, stats] = [entries.get(path), statAt(objects.folders.workTree, path)];
    const indexed =
      entry !== undefined && entry.size === stats?.size && Math.abs(entry.mtimeMs - stats.mtimeMs) < 1;
    const evidence = { path, ...file.read(), entry, indexed };
    const byOperation =
      operation && (indexed || entry?.unmerged || (!stats && !entry && lastEntries.has(path)));
    const what = byOperation ? operation : plainArrival(objects, events, evidence)?.what;
    if (what) verdicts.set(path, { arrivals: { what }, discards: false });
    else if (events.some(({ kind, files: each }) => kind !== "commit" && each.has(path)))
      tangled.push(evidence);
    else if (discards(evidence)) verdicts.set(path, { arrivals: [], discards: true });
  }
  const pairs = tangled.flatMap(({ path }) => events.flatMap((event) => event.files.get(path) ?? []));
  const blobs = await objects.read(pairs.flatMap(({ from, to }) => [from, to]));
  for (const evidence of tangled) {
    const arrivals = tracedArrivals(events, blobs, evidence);
    verdicts.set(evidence.path, { arrivals, discards: arrivals.length === 0 && discards(evidence) });
  }
  return verdicts;
}

/** Files that may have been changed, then stashed or committed and left behind, so that the disk shows no change. */
export async function passing({ objects, last, now, moves }: Activity): Promise<Set<string>> {
  const left = moves
    .slice(
      0,
      Math.max(
        0,
        moves.findLastIndex(({ kind }) => kind === "switch"),
      ),
    )
    .filter(({ kind }) => kind === "commit");
  const diffs = await Promise.all([
    ...now.stashes.filter((stash) => !last.stashes.includes(stash)).map((stash) => filesOf(objects, stash)),
    ...left.map(({ from, to }) => objects.diff(from, to)),
  ]);
  return new Set(diffs.flatMap((files) => [...files.keys()]));
}

/** The versions that were staged or committed, for those of `paths` that were. */
export async function recorded(
  activity: Activity,
  paths: string[],
): Promise<{ path: string; how: string; from: Bytes; to: Bytes }[]> {
  const { objects, last, now, moves, lastIndex } = activity;
  const found: (BlobPair & { path: string; how: string })[] = [];
  for (const { from, to } of moves.filter(({ kind }) => kind === "commit")) {
    const files = await objects.diff(from, to);
    for (const path of paths)
      if (files.has(path))
        found.push({ from: files.get(path)?.from, to: files.get(path)?.to, path, how: "committed" });
  }
  // A checkout or a stash also changes the index, and nobody has reviewed what those bring.
  const quiet =
    moves.every(({ kind }) => kind === "commit") &&
    String(last.stashes) === String(now.stashes) &&
    last.operation === now.operation;
  if (quiet && last.indexStamp !== now.indexStamp) {
    const [was, is] = [lastIndex, indexOf(objects)].map((file) => indexEntries(objects.folders, file, paths));
    for (const path of paths) {
      const [from, to] = [was?.get(path)?.id, is?.get(path)?.id];
      if (from !== to) found.push({ from, to, path, how: "staged" });
    }
  }
  const blobs = await objects.read(found.flatMap(({ from, to }) => [from, to]));
  return found.map(({ path, how, from, to }) => ({
    path,
    how,
    from: blobs.get(from ?? ""),
    to: blobs.get(to ?? ""),
  }));
}

export function rememberIndex(objects: Objects, copy: string): void {
  if (existsSync(indexOf(objects))) copyFileSync(indexOf(objects), copy);
}

function indexOf({ folders }: Objects): string {
  return join(folders.own, "index");
}

/** In the order in which they most likely happened: stashing, moving, unstashing. */
async function eventsOf({ objects, last, now, moves }: Activity): Promise<GitEvent[]> {
  const events: GitEvent[] = [];
  for (const stash of now.stashes.filter((each) => !last.stashes.includes(each)).toReversed()) {
    const files = Array.from(
      await filesOf(objects, stash),
      ([path, { from, to }]) => [path, { from: to, to: from }] as const,
    );
    events.push({ kind: "stash", what: "stash", files: new Map(files) });
  }
  for (const { kind, what, from, to } of moves)
    events.push({ kind, what, files: await objects.diff(from, to) });
  for (const stash of new Set([...last.stashes, ...now.stashes])) {
    const kind = now.stashes.includes(stash) ? "apply" : "pop";
    events.push({ kind, what: `stash ${kind}`, files: await filesOf(objects, stash) });
  }
  return events;
}

/** A stash's first parent is the commit that it was made on; its third, if any, holds the untracked files. */
async function filesOf(objects: Objects, stash: string): Promise<Map<string, BlobPair>> {
  const files =
    stashFiles.get(stash) ??
    new Map([...(await objects.diff(`${stash}^1`, stash)), ...(await objects.diff(undefined, `${stash}^3`))]);
  if (stashFiles.size > 100) stashFiles.clear();
  stashFiles.set(stash, files);
  return files;
}
