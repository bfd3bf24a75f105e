import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** The longest that Linux takes. The work of resolving a path grows with its square. */
export const MAX_PATH = 4096;

/** An absolute path as a workspace's own, or nothing if it lies outside. */
export function pathIn(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)
    ? undefined
    : path.split(sep).join("/");
}

/** A path with its links resolved, as far as it exists. */
export function resolved(path: string): string {
  if (path.length > MAX_PATH) return path;
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolved(dirname(path)), basename(path));
}

/** The root of a disk is the workspace of the files that lie in no project. It covers only those that an edit tool names. */
export function holdsSingleFiles(root: string): boolean {
  return dirname(root) === root;
}
