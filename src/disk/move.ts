import {
  chmodSync,
  closeSync,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname } from "node:path";
import { systemCode } from "../fault.ts";
import { childOf } from "../history/path.ts";
import { platform } from "../platform/index.ts";
import { listFolder, located } from "./names.ts";
import { modeIn, statAt } from "./read.ts";

/** Law: whatever stops it, one of the two folders is whole. `to` appears only once it is. */
export function moveFolder(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    return platform.files.rename(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
  }
  const draft = `${to}.keepundo.tmp`;
  try {
    rmSync(draft, { recursive: true, force: true });
    copy(from, draft, "");
    platform.files.rename(draft, to);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  rmSync(from, { recursive: true });
}

/** Node's own copy loses names that are not UTF-8, and stops at a socket, which holds nothing. */
function copy(from: string, to: string, path: string): void {
  const [stats, source, target] = [statAt(from, path), located(from, path), located(to, path)];
  if (stats?.isSymbolicLink()) return symlinkSync(readlinkSync(source, "buffer"), target);
  if (stats?.isDirectory()) {
    mkdirSync(target);
    for (const name of listFolder(from, path)) copy(from, to, childOf(path, name));
  } else if (stats?.isFile()) {
    copyFileSync(source, target);
    chmodSync(target, 0o600);
    const fd = openSync(target, "r+");
    fsyncSync(fd);
    closeSync(fd);
  } else return;
  chmodSync(target, modeIn(stats));
  utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}
