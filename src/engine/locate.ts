import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Fault } from "../fault.ts";
import { gitFoldersAt } from "../git/repository.ts";
import type { Places } from "../places.ts";
import { registration } from "../store/registry.ts";

/** The nearest git top level, else the nearest workspace above that the user chose, else the folder itself. */
export function workspaceRoot(places: Places, folder: string): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Fault("unknown-path", `${folder} is not a folder.`, "Check the path.");
  }
  const start = realpathSync.native(folder);
  const candidates: string[] = [];
  for (let each = start; !isTooWide(each); each = dirname(each)) candidates.push(each);
  return (
    candidates.find((each) => gitFoldersAt(each)) ??
    candidates.find((each) => registration(places.data, each)?.chosen) ??
    start
  );
}

/** A conversation keeps the workspace in which it was first seen, wherever the agent goes from there. */
export function conversationRoot(
  places: Places,
  folder: string,
  { agent, session }: { agent: string; session: string },
): string {
  const file = join(places.data, "conversations", hash("sha256", `${agent}\n${session}`).slice(0, 32));
  const known = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (known && existsSync(known)) return known;
  const root = workspaceRoot(places, folder);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, root);
  return root;
}

/** A home folder, a folder above it, or the root of a disk. */
export function isTooWide(folder: string): boolean {
  return dirname(folder) === folder || pathIn(folder, resolved(homedir())) !== undefined;
}

/** An absolute path as a workspace's own, or nothing if it lies outside. */
export function pathIn(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)
    ? undefined
    : path.split(sep).join("/");
}

/** A path with its links resolved, as far as it exists. */
export function resolved(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolved(dirname(path)), basename(path));
}

/** A path that the user gave, absolute or from the root. It may name a link, so that is not followed. */
export function userPath(root: string, given: string): string {
  if (given === "")
    throw new Fault("usage", "A path is empty.", 'Name a file or folder; "." is the current one.');
  const absolute = resolve(root, given);
  const path =
    pathIn(root, absolute) ??
    pathIn(root, join(resolved(dirname(absolute)), basename(absolute))) ??
    pathIn(root, resolved(absolute));
  if (path !== undefined) return path;
  throw new Fault(
    "unknown-path",
    `${given} is outside the workspace ${root}.`,
    "Name a path in it, or pick another with -C.",
  );
}
