import { closeSync, constants, linkSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../fault.ts";
import type { AbsolutePath, WorkspacePath } from "../history/ids.ts";
import type { FileVersion, Version } from "../history/version.ts";
import { platform } from "../platform/index.ts";
import type { Blobs } from "../store/blobs.ts";
import { located } from "./names.ts";
import { bytesAt, ifVisible, isSameFile, SCRATCH, statAt } from "./read.ts";
import { openForWriting } from "./writers.ts";

// Someone may write to a file between our last look at it and the rename that replaces it. So the old file is kept
// under a second name, its aside, and is looked at again once nobody can open it by its own. Law: an aside is
// removed only when no process writes to it, and its bytes are in the store or have been added to the new file.

export interface Site {
  root: AbsolutePath;
  blobs: Blobs;
}

/** A file that is being replaced or removed. */
export interface Replaced {
  path: WorkspacePath;
  aside: string;
  before: FileVersion;
  after: Version;
}

export const CHANGED = "it changed while it was being written";

/** How a file system says that it has no hard links, or none for this file. */
const NO_LINKS = new Set(["EPERM", "ENOTSUP", "ENOSYS", "EMLINK", "EXDEV", "EISDIR", "EINVAL"]);
/** Milliseconds that a process gets to finish a save. */
const SAVE_TIME = 100;
/** Asides whose removals overlap. */
const AT_ONCE = 500;
/** Beside an aside: the new file, while the old one is put back over it. */
const TAKEN_BACK = ".back.tmp";

/** Gives a file a second name, which must be free. Without hard links it loses the first. */
export function addName(root: string, path: string, name: string): void {
  try {
    linkSync(located(root, path), located(root, name));
  } catch (error) {
    if (!NO_LINKS.has(systemCode(error) ?? "")) throw error;
    platform.files.rename(located(root, path), located(root, name));
  }
}

/**
 * Looks at the asides that are there, and removes them. What was appended to one goes to the end of the new file, as
 * if it had come a moment later. One that has changed otherwise, or is still open, gets its name back. Gives the
 * paths that were left so, each with the reason or the error. `isResumed` if an earlier look may have been cut short.
 */
export async function settle(
  site: Site,
  files: readonly Replaced[],
  isResumed: boolean,
): Promise<Map<string, unknown>> {
  const left = await settleEach(site, files, true);
  // Putting an old file back replaces the new one, which someone may have written to as well.
  const takenBack = files.flatMap(({ path, aside, before, after }) =>
    after.kind === "file" && (isResumed || left.has(path))
      ? { path, aside: aside + TAKEN_BACK, before: after, after: before }
      : [],
  );
  return new Map([...left, ...(await settleEach(site, takenBack, false))]);
}

async function settleEach(
  site: Site,
  files: readonly Replaced[],
  mayGoBack: boolean,
): Promise<Map<string, unknown>> {
  // Where we cannot look we could not write either, and that write has its own reason.
  const present = files.filter(({ aside }) => ifVisible(() => statAt(site.root, aside))?.isFile());
  const asides = present.map(({ aside }) => aside);
  // Writers are listed before any byte is read: one that is not listed has finished.
  let writers = await openForWriting(site.root, asides);
  if (writers.size > 0) writers = await sleep(SAVE_TIME).then(() => openForWriting(site.root, asides));
  const left = new Map<string, unknown>();
  const settleOne = async (file: Replaced): Promise<void> => {
    const writer = writers.get(file.aside);
    // The disk frees a file as its last name goes, and those waits can overlap.
    if (canGo(site, file, writer !== undefined)) return unlink(located(site.root, file.aside));
    left.set(file.path, rescue(site.root, file, mayGoBack) ?? writer ?? CHANGED);
  };
  for (let start = 0; start < present.length; start += AT_ONCE) {
    const some = present.slice(start, start + AT_ONCE);
    await Promise.all(some.map((file) => settleOne(file).catch((error) => left.set(file.path, error))));
  }
  return left;
}

/** Whether an aside holds nothing that would be lost, once any appended bytes have been passed on. */
function canGo({ root, blobs }: Site, { path, aside, before, after }: Replaced, isOpen: boolean): boolean {
  const now = statAt(root, path);
  if (now && now.nlink > 1 && isSameFile(now, statAt(root, aside))) return true;
  const neverArrived = !now && (after.kind === "file" || after.kind === "link");
  if (isOpen || neverArrived) return false;
  const bytes = bytesAt(root, aside, before.size < SCRATCH.length ? SCRATCH : undefined);
  if (blobs.nameOf(bytes.subarray(0, before.size), before.sealed === true).blob !== before.blob) return false;
  if (bytes.length === before.size) return true;
  if (!now?.isFile() || (now.mode & 0o200) === 0) return false;
  const fd = openSync(located(root, path), constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW);
  try {
    writeFileSync(fd, bytes.subarray(before.size));
  } finally {
    closeSync(fd);
  }
  return true;
}

/** Gives an aside its name back. If that would lose another save, it gets a lasting name, and this says so. */
function rescue(root: string, { path, aside, after }: Replaced, mayGoBack: boolean): string | undefined {
  const now = statAt(root, path);
  if (!now) {
    addName(root, aside, path);
    if (statAt(root, aside)) unlinkSync(located(root, aside));
    return undefined;
  }
  const isOurs = mayGoBack && (now.isFile() ? after.kind === "file" : now.isSymbolicLink());
  if (isOurs && now.isFile() && !statAt(root, aside + TAKEN_BACK)) addName(root, path, aside + TAKEN_BACK);
  const name = isOurs ? path : `${path}.saved-${Date.now()}`;
  platform.files.rename(located(root, aside), located(root, name));
  return isOurs ? undefined : `it was saved twice while it was being written; the other version is ${name}`;
}
