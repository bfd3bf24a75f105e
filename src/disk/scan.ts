import { setImmediate as breathe } from "node:timers/promises";
import { Fault, systemCode } from "../fault.ts";
import type { Skipped } from "../history/entry.ts";
import { ancestorsOf } from "../history/path.ts";
import {
  type Change,
  type FileVersion,
  sameVersion,
  type Uncovered,
  type Version,
} from "../history/version.ts";
import type { Store } from "../store/store.ts";
import { figure } from "../text.ts";
import { tickOf } from "./dates.ts";
import { isLog, isRebuildable } from "./ignored.ts";
import { type PackedFile, Packers } from "./packers.ts";
import { bytesAt, SCRATCH } from "./read.ts";
import { isExample, isPrivateKey, looksSecret } from "./secrets.ts";
import { type TreeNode, type Stamp, type Tree, UNKNOWN, versionAmong } from "./tree.ts";
import type { Sighting, WalkSetup, Walk } from "./walk.ts";

export interface ScanLimits {
  files: number;
  bytes: number;
  /** What to do about a workspace that is over them. */
  hint: string;
}

export interface Progress {
  task: string;
  done: number;
  total?: number;
}

/** How the disk differs from the tree. The blobs that it names are already stored. */
export interface Scan {
  nodes: Map<string, TreeNode | undefined>;
  changes: Change[];
  skipped: Skipped[];
  /** When each file that has content, and did not come from a covered path, was first made. */
  births: Map<string, number>;
  /** The paths that the watcher heard of, also those that came and went since the last scan. */
  touched?: ReadonlySet<string>;
}

/** Milliseconds of work between two turns of the event loop. */
const SLICE = 100;
/** Up to this many bytes are stored loose and packed later. */
const LOOSE_BYTES = 2 * 1024 * 1024;

/** What is left out for these reasons may be a person's only copy. */
const IRREPLACEABLE = new Set<Uncovered>(["ignored", "excluded", "repository"]);

/** Walks to the end, refusing as soon as the workspace is seen to be over its limits. Nothing has been read by then. */
export async function finishWalk(
  walk: Walk,
  tree: Tree,
  limits: ScanLimits,
  report: (progress: Progress) => void,
): Promise<void> {
  let { files, bytes } = tree;
  let counted = 0;
  let sliceEnd = performance.now() + SLICE;
  for (let more = true; more;) {
    more = await walk.step();
    for (const { path, unread } of walk.sightings.slice(counted)) {
      const old = tree.get(path)?.version;
      files += Number(unread !== undefined) - Number(old?.kind === "file");
      bytes += (unread?.size ?? 0) - (old?.kind === "file" ? old.size : 0);
    }
    counted = walk.sightings.length;
    // Files that were moved count twice until the walk has seen both ends.
    const [spareFiles, spareBytes] = more ? [tree.files, tree.bytes] : [0, 0];
    if (files - spareFiles > limits.files) refuse(`${figure(limits.files)} files`, limits);
    if (bytes - spareBytes > limits.bytes) refuse(`${figure(limits.bytes / 2 ** 20)} MB`, limits);
    if (performance.now() < sliceEnd) continue;
    report({ task: "Looking for changes", done: counted });
    await breathe();
    sliceEnd = performance.now() + SLICE;
  }
}

function refuse(limit: string, { hint }: ScanLimits): never {
  throw new Fault("capture-off", `This folder holds more than ${limit}.`, hint);
}

/** Reads and stores the files that a walk found changed. `startedAt` is when that walk began. */
export async function readSightings(
  setup: WalkSetup,
  store: Store,
  sightings: Sighting[],
  startedAt: number,
  report: (progress: Progress) => void,
): Promise<Scan> {
  const { tree, coverage } = setup;
  const unread = sightings.filter((sighting) => sighting.unread);
  // Secrets go first, so that a copy made in the same step is known for one.
  const secret = new Set(unread.filter(({ path }) => coverage.isSecret(path)));
  const queue = [...secret, ...unread.filter((sighting) => !secret.has(sighting))];
  const loose =
    queue.length < 200 && queue.reduce((sum, { unread: file }) => sum + (file?.size ?? 0), 0) <= LOOSE_BYTES;
  // Only in a first capture is a file's being plain all that there is to know of it.
  const plain = tree.root ? [] : queue.slice(secret.size).filter(({ unread: file }) => !file?.isIgnored);
  const packers = new Packers(setup.root, store.blobs, plain);
  let [next, done] = [0, 0];
  const storeOne = (): void => {
    const packed = packers.take();
    const sighting = packed?.sighting ?? queue[next++];
    if (!sighting?.unread) return;
    sighting.node = packed
      ? storePacked(tree, store, packed, startedAt)
      : readFile(setup, store, sighting, { loose, secret: secret.has(sighting), startedAt });
    if (packed && !sighting.node) return;
    sighting.unread = undefined;
    done++;
  };
  try {
    while (done < queue.length) {
      if (done > 0) {
        report({ task: "Storing files", done, total: queue.length });
        await breathe();
      }
      const sliceEnd = performance.now() + SLICE;
      store.transaction(() => {
        while (done < queue.length && performance.now() < sliceEnd) storeOne();
      });
    }
  } finally {
    packers.close();
  }
  const nodes = new Map(sightings.map(({ path, node }) => [path, node]));
  return tree.root
    ? { nodes, ...differences(tree, sightings, nodes) }
    : { nodes, changes: [], skipped: [], births: new Map() };
}

function readFile(
  { root, tree }: WalkSetup,
  store: Store,
  { path, unread }: Sighting,
  { loose, secret, startedAt }: { loose: boolean; secret: boolean; startedAt: number },
): TreeNode | undefined {
  if (!unread) return undefined;
  const { blobs } = store;
  let bytes: Buffer;
  try {
    bytes = bytesAt(root, path, unread.size < SCRATCH.length ? SCRATCH : undefined);
  } catch (error) {
    if (!systemCode(error)) throw error;
    const [size, mtime, , inode] = unread.stamp;
    const gone = systemCode(error) === "ENOENT";
    return gone
      ? undefined
      : { version: { kind: "uncovered", why: "unreadable" }, stamp: [size, mtime, 0, inode] };
  }
  const known = tree.get(path)?.version;
  const old = known?.kind === "file" ? known : undefined;
  const startsWithSecret = (size: number): boolean =>
    size >= 8 &&
    size <= bytes.length &&
    tree.sealed.blobs.has(blobs.nameOf(bytes.subarray(0, size), true).blob);
  // A secret that was moved or copied may have been added to in the same step.
  const isCopyOfSecret = (): boolean =>
    tree.root && !old
      ? [...tree.sealed.sizes].slice(-8).some(startsWithSecret) || isExactCopy()
      : isExactCopy();
  const isExactCopy = (): boolean => tree.sealed.sizes.has(bytes.length) && startsWithSecret(bytes.length);
  const isSecret = (): boolean =>
    secret ||
    isPrivateKey(bytes) ||
    (unread.isIgnored && looksSecret(path, bytes)) ||
    isCopyOfSecret() ||
    blobs.secrets.hasNearCopy(bytes, tree.root !== undefined && !old && !isExample(path));
  if ((secret || old?.sealed) && !store.hasOwnKey()) return { version: { kind: "uncovered", why: "no-key" } };
  let name = blobs.nameOf(bytes, old ? old.sealed === true : secret);
  if (name.blob !== old?.blob) {
    if (!name.sealed && isSecret()) name = blobs.nameOf(bytes, true);
    blobs.put(name, bytes, { base: old?.blob, loose });
  }
  const version: FileVersion = { kind: "file", blob: name.blob, size: bytes.length, mode: unread.mode };
  if (name.sealed) {
    version.sealed = true;
    tree.sealed.sizes.add(version.size);
    tree.sealed.blobs.add(version.blob);
  }
  return { version, stamp: stampToKeep(unread.stamp, startedAt) };
}

/** Nothing if the file may be a secret after all, and so must be read here. */
function storePacked(
  tree: Tree,
  { blobs }: Store,
  { sighting: { unread }, blob, size, data, secrets }: PackedFile,
  startedAt: number,
): TreeNode | undefined {
  if (!unread || tree.sealed.sizes.has(size) || !blobs.putCompressed(blob, data, secrets)) return undefined;
  return {
    version: { kind: "file", blob, size, mode: unread.mode },
    stamp: stampToKeep(unread.stamp, startedAt),
  };
}

/** A file that is as young as the scan could change again without its stamp changing. */
function stampToKeep(stamp: Stamp, startedAt: number): Stamp {
  const [, mtime, ctime, inode] = stamp;
  const tick = tickOf(ctime, 20);
  const isSettled = ctime < startedAt - tick && Math.abs(mtime - startedAt) > tick;
  return isSettled ? stamp : [0, 0, 0, inode];
}

function differences(tree: Tree, sightings: Sighting[], nodes: Scan["nodes"]): Omit<Scan, "nodes"> {
  const arrived = movedIntoCoverage(tree, sightings);
  const nodeAfter = (path: string): TreeNode | undefined =>
    nodes.has(path) ? nodes.get(path) : tree.get(path);
  const changes: Change[] = [];
  const skipped: Skipped[] = [];
  for (const [path, node] of nodes) {
    const wasHidden = arrived.size > 0 && [path, ...ancestorsOf(path)].some((each) => arrived.has(each));
    const [before, after] = [wasHidden ? UNKNOWN : tree.versionAt(path), versionAmong(nodeAfter, path)];
    const known = tree.get(path);
    const isKnown = (version: Version): boolean => version.kind !== "uncovered" && version.kind !== "absent";
    if (!path) continue;
    if ((isKnown(before) || isKnown(after)) && !sameVersion(before, after))
      changes.push({ path, before, after });

    if (after.kind === "uncovered" && node) {
      const byRules = isKnown(before) && (after.why === "ignored" || after.why === "excluded");
      const written = before.kind !== "uncovered" || (known && String(known.stamp) !== String(node.stamp));
      if (written && !byRules) skipped.push({ path, why: after.why });
    } else if (known?.version.kind === "uncovered" && after.kind === "absent") {
      const { why } = known.version;
      const isLost = IRREPLACEABLE.has(why) && !isRebuildable(tree, path) && !isLog(path);
      skipped.push({ path, why, ...(isLost && { lost: "not-stored" }) });
    } else if (
      known?.version.kind === "uncovered" &&
      ["too-large", "unreadable"].includes(known.version.why)
    ) {
      skipped.push({ path, why: known.version.why });
    }
  }
  return { changes, skipped, births: birthsOf(tree, sightings) };
}

function birthsOf(tree: Tree, sightings: Sighting[]): Scan["births"] {
  const covered = sightings
    .flatMap(({ path }) => tree.get(path) ?? [])
    .filter(({ version }) => version.kind === "file");
  const inodes = new Set(covered.map(({ stamp }) => stamp?.[3]));
  const fresh = sightings.filter(
    ({ node }) => node?.version.kind === "file" && node.version.size > 0 && !inodes.has(node.stamp?.[3]),
  );
  return new Map(fresh.map(({ path, identity = "0" }) => [path, Number.parseFloat(identity)]));
}

/** Uncovered files and folders that were moved to a covered name. They are not new, and no undo may delete them. */
function movedIntoCoverage(tree: Tree, sightings: Sighting[]): Set<string> {
  const left = new Set<string>();
  for (const { path, node } of sightings) {
    const known = tree.get(path);
    if (known?.version.kind === "uncovered" && !node && known.stamp) left.add(String(known.stamp.slice(2)));
  }
  const moved = sightings.filter(({ path, identity }) => identity && left.has(identity) && !tree.get(path));
  return new Set(moved.map(({ path }) => path));
}
