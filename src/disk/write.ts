import {
  chmodSync,
  close,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsync,
  ftruncateSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { Fault, faultData, systemCode } from "../fault.ts";
import { ancestorsOf, byPath, childOf, parentOf } from "../history/path.ts";
import { contentKey, type FileVersion, sameVersion, type Version } from "../history/version.ts";
import type { Blobs } from "../store/blobs.ts";
import { located, native } from "./names.ts";
import { bytesAt, modeIn, statAt, versionUnlessFile } from "./read.ts";

/** The only module that writes the user's files. Both versions of every write are in the store before it starts. */
export interface Write {
  path: string;
  before: Version;
  after: Version;
  /** The other half of a rename. The old name goes only once the new one is there. */
  partner?: string;
}

export interface Site {
  root: string;
  blobs: Blobs;
}

/** For each path: the version that is now there, or why it was left. */
export type Results = Map<string, { version: Version } | { reason: string; code?: string }>;

/** Files whose syncs overlap, and which are in memory together. */
const BATCH = { files: 64, bytes: 32 * 2 ** 20 };
/** Failures that may be over by the next command. */
const PASSING = new Set(["ENOSPC", "EDQUOT", "EIO"]);

/** The first path that no longer holds what its write expects. Damaged copies of the others are mended on the way. */
export function firstStale(site: Site, writes: readonly Write[]): string | undefined {
  return writes.find(({ path, before }) => {
    const { version, bytes } = look(site, path, before);
    if (!sameVersion(version, before)) return true;
    if (bytes && before.kind === "file") site.blobs.mend(before, bytes);
    return false;
  })?.path;
}

/**
 * Makes each path hold its `after`, if it still holds its `before`. Running it again after a crash finishes the
 * job. `token` names the temporary files, so that such a run also removes them. If a full or failing disk leaves a
 * path between its two versions, this throws, and must be run again too.
 */
export async function carryOut(site: Site, writes: readonly Write[], token: string): Promise<Results> {
  const results: Results = new Map();
  const interrupted = new Map<Write, string>();
  const failed = (path: string | undefined): boolean => "reason" in (results.get(path ?? "") ?? {});
  const attempt = async (write: Write, work: (write: Write) => unknown): Promise<void> => {
    if (failed(write.path)) return;
    try {
      await work(write);
      results.set(write.path, { version: write.after });
    } catch (error) {
      results.set(write.path, { reason: reasonOf(error), code: systemCode(error) });
      if (PASSING.has(systemCode(error) ?? "")) interrupted.set(write, reasonOf(error));
    }
  };
  const { clearing, folders, files, removing } = inOrder(writes);
  for (const write of clearing) await attempt(write, (each) => remove(site, each));
  for (const write of folders) await attempt(write, (each) => makeFolder(site, each));
  let [making, bytes]: [Promise<void>[], number] = [[], 0];
  for (const [index, write] of files.entries()) {
    const temporary = childOf(parentOf(write.path), `.keepundo-${token}-${index}.tmp`);
    making.push(attempt(write, (each) => makeFile(site, each, temporary)));
    for (const version of [write.before, write.after]) bytes += version.kind === "file" ? version.size : 0;
    if (making.length < BATCH.files && bytes < BATCH.bytes && index < files.length - 1) continue;
    await Promise.all(making);
    [making, bytes] = [[], 0];
  }
  for (const write of removing) {
    if (failed(write.partner)) results.set(write.path, { reason: `it is one rename with ${write.partner}` });
    else await attempt(write, (each) => remove(site, each));
  }
  // Last, since a folder's own mode may forbid writing in it.
  for (const write of folders.toReversed()) {
    await attempt(
      write,
      ({ path, after }) => after.kind === "folder" && chmodSync(located(site.root, path), after.mode),
    );
  }
  for (const [{ path, before }, reason] of interrupted) {
    // No later plan would come back for a folder whose files have gone.
    if (before.kind !== "folder" && sameVersion(look(site, path, before).version, before)) continue;
    throw new Fault("failed", `${path} ${reason}.`, "Once that is mended, any command finishes the job.");
  }
  return withRealModes(site, results);
}

/** What is in the way of something new goes first, and every other removal last. Removals go from the inside out. */
function inOrder(writes: readonly Write[]): Record<"clearing" | "folders" | "files" | "removing", Write[]> {
  const sorted = writes.toSorted(byPath);
  const isFolder = ({ kind }: Version): boolean => kind === "folder";
  const makes = sorted.filter(({ after }) => after.kind !== "absent");
  const removes = sorted
    .filter(({ before, after }) => after.kind === "absent" || isFolder(before) !== isFolder(after))
    .reverse();
  // Some file systems take names that differ only in case, or in how an accent is spelt, for one name.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const claimed = new Set(
    makes
      .filter(({ before, after }) => !isFolder(before) || !isFolder(after))
      .map(({ path }) => folded(path)),
  );
  const isInTheWay = ({ path }: Write): boolean =>
    [path, ...ancestorsOf(path)].some((each) => claimed.has(folded(each)));
  return {
    clearing: removes.filter(isInTheWay),
    folders: makes.filter(({ after }) => isFolder(after)),
    files: makes.filter(({ after }) => !isFolder(after)),
    removing: removes.filter((write) => !isInTheWay(write)),
  };
}

class Refusal extends Error {}

function remove(site: Site, { path, before, after }: Write): void {
  const { version } = look(site, path, before);
  if (version.kind === "absent" || version.kind === after.kind) return;
  expectSame(version, before);
  if (version.kind === "folder") rmdirSync(located(site.root, path));
  else unlinkSync(located(site.root, path));
}

function makeFolder(site: Site, { path }: Write): void {
  expectFolders(site, path);
  const stats = statAt(site.root, path);
  if (stats?.isDirectory()) chmodSync(located(site.root, path), modeIn(stats) | 0o700);
  else mkdirSync(located(site.root, path), { mode: 0o700 });
}

async function makeFile(site: Site, { path, before, after }: Write, temporary: string): Promise<void> {
  expectFolders(site, path);
  const [file, draft] = [located(site.root, path), located(site.root, temporary)];
  rmSync(draft, { force: true });
  const found = look(site, path, before.kind === "file" ? before : after);
  if (sameVersion(found.version, after)) return;
  const cleared = before.kind === "folder" && found.version.kind === "absent";
  const inPlace =
    found.stats?.isFile() && found.stats.nlink > 1 && before.kind === "file" && after.kind === "file";
  if (!cleared && !(inPlace && found.bytes && isTorn(site, found.bytes, before, after)))
    expectSame(found.version, before);

  if (after.kind === "file" && contentKey(found.version) === after.blob) return chmodSync(file, after.mode);
  if (inPlace) return overwrite(site, file, before, after);
  // The disk frees a replaced file as it is last closed. Held open, that wait moves from the rename to another thread.
  const held = found.bytes && process.platform !== "win32" ? openSync(file, "r") : undefined;
  try {
    if (after.kind === "link") symlinkSync(native(after.target), draft);
    else if (after.kind === "file")
      await fill(openSync(draft, "wx", 0o600), site.blobs.read(after), after.mode, found.stats);
    const latest = statAt(site.root, path);
    if (latest?.ctimeMs !== found.stats?.ctimeMs || latest?.size !== found.stats?.size) throw changed();
    renameSync(draft, file);
  } finally {
    // Nothing was written through it, so how it closes says nothing about the file.
    if (held !== undefined) await new Promise((closed) => close(held, closed));
    rmSync(draft, { force: true });
  }
}

/** Writing in place keeps a file's other names. If it fails halfway, as on a full disk, the old bytes go back. */
async function overwrite(
  { blobs }: Site,
  file: string | Buffer,
  before: FileVersion,
  after: FileVersion,
): Promise<void> {
  const [old, bytes] = [blobs.read(before), blobs.read(after)];
  const open = (): number => openSync(file, constants.O_WRONLY | constants.O_NOFOLLOW);
  const fd = open();
  try {
    await fill(fd, bytes, after.mode, undefined);
  } catch (error) {
    await fill(open(), old, before.mode, undefined);
    throw error;
  }
}

async function fill(fd: number, bytes: Buffer, mode: number, owner: Stats | undefined): Promise<void> {
  try {
    writeFileSync(fd, bytes);
    ftruncateSync(fd, bytes.length);
    if (owner && process.getuid?.() === 0) fchownSync(fd, owner.uid, owner.gid);
    fchmodSync(fd, mode);
    await promisify(fsync)(fd);
  } finally {
    closeSync(fd);
  }
}

/** Whether bytes are the start of `after` over the rest of `before`: a write in place that was cut short. */
function isTorn({ blobs }: Site, bytes: Buffer, before: FileVersion, after: FileVersion): boolean {
  const [old, wanted] = [blobs.read(before), blobs.read(after)];
  let written = 0;
  while (written < wanted.length && bytes[written] === wanted[written]) written++;
  return bytes.length >= old.length && bytes.subarray(written).equals(old.subarray(written));
}

/** What is at a path now, with a file named as `like` is. Below a link nothing is ours, so nothing is there. */
function look(
  { root, blobs }: Site,
  path: string,
  like: Version,
): { version: Version; stats?: Stats; bytes?: Buffer } {
  const stats = notAFolder(root, path) === undefined ? statAt(root, path) : undefined;
  const version = versionUnlessFile(root, path, stats);
  if (version || !stats) return { version: version ?? { kind: "absent" }, stats };
  const bytes = bytesAt(root, path);
  const name = blobs.nameOf(bytes, like.kind === "file" && like.sealed === true);
  return { version: { kind: "file", ...name, size: bytes.length, mode: modeIn(stats) }, stats, bytes };
}

function notAFolder(root: string, path: string): string | undefined {
  return ancestorsOf(path).findLast((folder) => !statAt(root, folder)?.isDirectory());
}

function expectFolders({ root }: Site, path: string): void {
  const obstacle = notAFolder(root, path);
  if (obstacle !== undefined) throw new Refusal(`${obstacle} is not a folder`);
}

function expectSame(found: Version, expected: Version): void {
  if (!sameVersion(found, expected)) throw changed();
}

function changed(): Refusal {
  return new Refusal("it changed while it was being written");
}

/** Some file systems cannot hold every mode. History says what is really there. */
function withRealModes({ root }: Site, results: Results): Results {
  for (const [path, result] of results) {
    if (!("version" in result) || !("mode" in result.version)) continue;
    const stats = statAt(root, path);
    if (stats) result.version = { ...result.version, mode: modeIn(stats) };
  }
  return results;
}

const REASONS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "not permitted",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EIO: "the disk gave an I/O error",
  EBUSY: "another program holds it",
  ENOTEMPTY: "the folder holds other files",
};

function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  return `could not be written: ${REASONS[systemCode(error) ?? ""] ?? faultData(error).message}`;
}
