import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { systemCode } from "../fault.ts";
import { ABSENT, type Version } from "../history/version.ts";
import { decodeName, located } from "./names.ts";

export const MAX_FILE_BYTES: number = 100 * 1024 * 1024;

/** For bytes that are used at once, before anything else is read. */
export const SCRATCH: Buffer = Buffer.allocUnsafeSlow(1024 * 1024);

/** What is at a path, without following a link. Nothing means absent; "could not look" is thrown. */
export function statAt(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(located(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/**
 * A file's bytes. If a link or a pipe has just taken its place, this neither follows the one nor waits on the other.
 * A file that fits is read into `scratch`, which spares a scan of many files as many allocations.
 */
export function bytesAt(root: string, path: string, scratch?: Buffer): Buffer {
  const fd = openSync(located(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    for (let size = 0; scratch && size < scratch.length;) {
      const count = readSync(fd, scratch, size, scratch.length - size, size);
      if (count === 0) return scratch.subarray(0, size);
      size += count;
    }
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Nothing, if the system refuses the look. */
export function ifVisible<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** Whether two names are one file's. */
export function isSameFile(a: Stats | undefined, b: Stats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev && a.nlink > 1;
}

export function modeIn(stats: Stats): number {
  return stats.mode & 0o7777;
}

/** The version at a path, or nothing for a regular file, which has to be read. */
export function versionUnlessFile(root: string, path: string, stats: Stats | undefined): Version | undefined {
  if (!stats) return ABSENT;
  if (stats.isFile())
    return stats.size > MAX_FILE_BYTES ? { kind: "uncovered", why: "too-large" } : undefined;
  if (stats.isDirectory()) return { kind: "folder", mode: modeIn(stats) };
  if (stats.isSymbolicLink())
    return { kind: "link", target: decodeName(readlinkSync(located(root, path), "buffer")) };
  return { kind: "uncovered", why: "special" };
}
