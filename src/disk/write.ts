import {
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsync,
  ftruncateSync,
  mkdirSync,
  openSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { Fault, faultData, systemCode } from "../fault.ts";
import type { WorkspacePath } from "../history/ids.ts";
import { ancestorsOf, byPath, childOf, parentOf } from "../history/path.ts";
import { contentKey, type FileVersion, sameVersion, type Version } from "../history/version.ts";
import { platform } from "../platform/index.ts";
import { Attributes } from "./attributes.ts";
import { look, lookInFolder, notAFolder, type Scene, sceneOf } from "./look.ts";
import { folded, located, native } from "./names.ts";
import { modeIn, statAt } from "./read.ts";
import { addName, CHANGED, type Replaced, settle, type Site } from "./replace.ts";

/** Only `carryOut` writes the user's files. Both versions of every write are in the store before it starts. */
export interface Write {
  path: WorkspacePath;
  before: Version;
  after: Version;
  /** The other half of a rename. The old name goes only once the new one is there. */
  partner?: WorkspacePath;
  /** Those of `after`, if the caller has them at hand. */
  bytes?: Buffer;
}

/** One attempt at some writes. */
export interface Run {
  /** Names the temporary files. */
  token: string;
  /** An earlier run with this token was cut short, and may have left some. */
  isResumed: boolean;
}

/** For each path: the version that is now there, or why it was left. */
export type Results = Map<string, { version: Version } | { reason: string; code?: string }>;

const { patiently, rename } = platform.files;

/** Files whose syncs overlap, and which are in memory together. */
const BATCH = { files: 200, bytes: 16 * 2 ** 20 };
/** Failures that may be over by the next command. */
const PASSING = new Set(["ENOSPC", "EDQUOT", "EIO"]);

/** The first path that no longer holds what its write expects. Damaged copies of the others are mended on the way. */
export function firstStale(site: Site, writes: readonly Write[]): string | undefined {
  // Nothing is written here, so one look at each folder will do.
  const folders = new Map<string, boolean>();
  const plain = sceneOf(site, writes);
  const isFolder = (path: string): boolean =>
    folders.get(path) ?? folders.set(path, plain.isFolder(path)).get(path) === true;
  const scene = { ...plain, isFolder };
  return writes.find(({ path, before }) => {
    const { version, bytes } = look(scene, path, before);
    if (!sameVersion(version, before)) return true;
    if (bytes && before.kind === "file") site.blobs.mend(before, bytes);
    return false;
  })?.path;
}

/**
 * Makes each path hold its `after`, if it still holds its `before`. Running it again after a crash finishes the
 * job, and removes the temporary files. If a full or failing disk leaves a path between its two versions, this throws,
 * and must be run again too.
 */
export async function carryOut(
  site: Site,
  writes: readonly Write[],
  { token, isResumed }: Run,
): Promise<Results> {
  const scene = sceneOf(site, writes);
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
      if (isPassing(error)) interrupted.set(write, reasonOf(error));
    }
  };
  const temporary = (path: string, name: string): string =>
    childOf(parentOf(path), `.keepundo-${token}-${name}.tmp`);
  const replaced = new Map<Write, Replaced>();
  for (const [index, write] of writes.entries()) {
    const { path, before, after } = write;
    if (before.kind === "file")
      replaced.set(write, { path, before, after, aside: temporary(path, `old-${index}`) });
  }
  const lookAgain = async (some: readonly Write[]): Promise<void> => {
    const files = some.flatMap((write) => replaced.get(write) ?? []);
    for (const [path, why] of await settle(site, files, isResumed)) {
      if (isPassing(why)) throw unfinished(path, reasonOf(why));
      results.set(path, { reason: typeof why === "string" ? why : reasonOf(why) });
    }
  };
  /** Folders go once the old files in them have been looked at again, and so have those of `also`. */
  const removeAll = async (some: Write[], also: Write[]): Promise<void> => {
    const removeOne = (write: Write): Promise<void> =>
      attempt(write, () => remove(scene, write, replaced.get(write)?.aside));
    for (const write of some.filter(({ before }) => before.kind !== "folder")) await removeOne(write);
    await lookAgain([...also, ...some]);
    for (const write of some.filter(({ before }) => before.kind === "folder")) await removeOne(write);
  };

  // A run that was cut short may have left old files aside.
  if (isResumed) await lookAgain(writes);
  const { clearing, folders, files, removing } = inOrder(writes);
  await removeAll(clearing, []);
  for (const [index, write] of folders.entries())
    await attempt(write, ({ path }) => makeFolder(scene, path, temporary(path, `folder-${index}`)));
  const attributes = new Attributes();
  const makeOne = (write: Write, index: number): Promise<void> => {
    const names = { draft: temporary(write.path, `${index}`), aside: replaced.get(write)?.aside };
    return attempt(write, () => {
      expectFolders(scene, write.path);
      if (isResumed) removeDraft(site.root, names.draft);
      return makeFile(scene, write, names, attributes);
    });
  };
  // While the disk syncs one batch, the next is prepared.
  let syncing: Promise<unknown> | undefined;
  for (const batch of batchesOf(files)) {
    const making = Promise.all(batch.map(([index, write]) => makeOne(write, index)));
    await syncing;
    syncing = making;
  }
  await syncing;
  for (const { path, partner } of removing)
    if (failed(partner)) results.set(path, { reason: `it is one rename with ${partner}` });
  await removeAll(removing, files);
  // Last, since a folder's own mode may forbid writing in it.
  for (const write of folders.toReversed()) {
    await attempt(
      write,
      ({ path, after }) => after.kind === "folder" && chmodSync(located(site.root, path), after.mode),
    );
  }
  for (const [{ path, before }, reason] of interrupted) {
    // No later plan would come back for a folder whose files have gone.
    if (before.kind !== "folder" && sameVersion(look(scene, path, before).version, before)) continue;
    throw unfinished(path, reason);
  }
  return withRealModes(site, results);
}

function* batchesOf(files: Write[]): Generator<[index: number, write: Write][]> {
  let [batch, bytes]: [[number, Write][], number] = [[], 0];
  for (const [index, write] of files.entries()) {
    batch.push([index, write]);
    for (const version of [write.before, write.after]) bytes += version.kind === "file" ? version.size : 0;
    if (batch.length < BATCH.files && bytes < BATCH.bytes && index < files.length - 1) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
}

function isPassing(error: unknown): boolean {
  return PASSING.has(systemCode(error) ?? "");
}

function unfinished(path: string, reason: string): Fault {
  return new Fault("failed", `${path} ${reason}.`, "Once that is mended, any command finishes the job.");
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

function remove(site: Scene, { path, before, after }: Write, aside: string | undefined): void {
  const { version } = look(site, path, before);
  if (version.kind === "absent" || version.kind === after.kind) return;
  expectSame(version, before);
  const file = located(site.root, path);
  if (version.kind === "folder") return patiently(() => rmdirSync(file));
  if (aside === undefined) return patiently(() => unlinkSync(file));
  try {
    rename(file, located(site.root, aside));
  } catch (error) {
    // A disk that has no room for another name is in need of this removal.
    if (!["ENOSPC", "EDQUOT"].includes(systemCode(error) ?? "")) throw error;
    unlinkSync(file);
  }
}

/** `detour` is a free name beside the folder. */
function makeFolder(site: Scene, path: string, detour: string): void {
  const { root, spelling } = site;
  const move = (from: string, to: string): void => rename(located(root, from), located(root, to));
  expectFolders(site, path);
  // A run that was cut short may have left it there.
  if (statAt(root, detour)) move(detour, path);
  const stats = statAt(root, path);
  if (!stats?.isDirectory()) {
    mkdirSync(located(root, path), { mode: 0o700 });
    return;
  }
  // The folder of the other spelling could not go, since it holds more than the writes know of.
  const other = spelling.otherThan(path);
  if (other !== undefined) move(other, path);
  // Some disks take that for a rename to the same name, and do nothing.
  if (other !== undefined && spelling.otherThan(path) === other) {
    move(other, detour);
    try {
      move(detour, path);
    } catch (error) {
      move(detour, other);
      throw error;
    }
  }
  chmodSync(located(root, path), modeIn(stats) | 0o700);
}

/** Asking first is much cheaper than the error that `rmSync` makes, and swallows, for a file that is not there. */
function removeDraft(root: string, draft: string): void {
  if (statAt(root, draft)) rmSync(located(root, draft), { force: true });
}

/** The caller has just seen that all above the path are folders. */
async function makeFile(
  site: Scene,
  { path, before, after, bytes: atHand }: Write,
  names: { draft: string; aside: string | undefined },
  attributes: Attributes,
): Promise<void> {
  const { root, blobs } = site;
  const [file, draft] = [located(root, path), located(root, names.draft)];
  const found = lookInFolder(site, path, before, before.kind === "file" ? before : after);
  if (sameVersion(found.version, after)) return;
  if (found.spelt !== undefined)
    throw new Refusal(`${found.spelt} is there, and this disk takes that for the same name`);
  const cleared = before.kind === "folder" && found.version.kind === "absent";
  const inPlace =
    found.stats?.isFile() && found.stats.nlink > 1 && before.kind === "file" && after.kind === "file";
  if (!cleared && !(inPlace && found.bytes && isTorn(site, found.bytes, before, after)))
    expectSame(found.version, before);

  if (after.kind === "file" && contentKey(found.version) === after.blob) return chmodSync(file, after.mode);
  if (inPlace) return overwrite(site, path, before, after, found.stats);
  try {
    if (after.kind === "link") symlinkSync(native(after.target), draft);
    else if (after.kind === "file") {
      const bytes = atHand ?? blobs.read(after);
      const fd = openSync(draft, "wx", 0o600);
      if (found.bytes) await attributes.copy(file, draft);
      await fill(fd, bytes, after.mode, found.stats);
    }
    expectUntouched(statAt(root, path), found.stats);
    // Unlike a rename, a new name fails if someone has just made a file there.
    if (!found.stats && after.kind === "file") addName(root, names.draft, path);
    else {
      if (found.bytes && names.aside !== undefined) addName(root, path, names.aside);
      rename(draft, file, () => expectNoOtherFile(statAt(root, path), found.stats));
    }
  } finally {
    patiently(() => removeDraft(root, names.draft));
  }
  // To remove one name of a read-only file, Windows makes the file writable.
  if (after.kind === "file" && (after.mode & 0o200) === 0) chmodSync(file, after.mode);
}

/** Writing in place keeps a file's other names. If it fails halfway, as on a full disk, the old bytes go back. */
async function overwrite(
  { root, blobs }: Site,
  path: string,
  before: FileVersion,
  after: FileVersion,
  seen: Stats | undefined,
): Promise<void> {
  const [old, bytes] = [blobs.read(before), blobs.read(after)];
  const open = (): number => openSync(located(root, path), constants.O_WRONLY | constants.O_NOFOLLOW);
  const fd = patiently(() => {
    expectUntouched(statAt(root, path), seen);
    return open();
  });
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
    else if (owner && owner.gid !== fstatSync(fd).gid && process.getgroups?.().includes(owner.gid))
      fchownSync(fd, -1, owner.gid);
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

function expectFolders(scene: Scene, path: string): void {
  const obstacle = notAFolder(scene, path);
  if (obstacle !== undefined) throw new Refusal(`${obstacle} is not a folder`);
}

function expectSame(found: Version, expected: Version): void {
  if (!sameVersion(found, expected)) throw new Refusal(CHANGED);
}

function expectUntouched(now: Stats | undefined, seen: Stats | undefined): void {
  if (now?.ctimeMs !== seen?.ctimeMs || now?.size !== seen?.size || now?.ino !== seen?.ino)
    throw new Refusal(CHANGED);
}

/** A save into the same file reaches its aside. One that has put another file there would be lost. */
function expectNoOtherFile(now: Stats | undefined, seen: Stats | undefined): void {
  if (now && now.ino !== seen?.ino) throw new Refusal(CHANGED);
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
  EEXIST: "something else has just been made there",
  ENOTEMPTY: "the folder holds other files",
};

function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  return `could not be written: ${REASONS[systemCode(error) ?? ""] ?? faultData(error).message}`;
}
