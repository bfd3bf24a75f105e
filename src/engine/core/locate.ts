import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { MAX_PATH, pathIn, resolved } from "../../disk/paths.ts";
import { Fault, ifReadable } from "../../fault.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import type { AbsolutePath, WorkspacePath } from "../../history/ids.ts";
import type { Places } from "../../places.ts";
import { registration, registrations, renamedFrom } from "../../store/registry.ts";
import { PROJECT_CONFIG } from "../settings/config.ts";

/** The nearest git top level, else the nearest workspace above that the user chose, else the folder itself. */
export function workspaceRoot(places: Places, folder: string): AbsolutePath {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Fault("unknown-path", `${folder} is not a folder.`, "Check the path.");
  }
  const start = realpathSync.native(folder);
  const candidates = narrowFoldersFrom(start);
  return (
    candidates.find((each) => gitFoldersAt(each)) ??
    candidates.find((each) => registration(places.data, each)?.chosen) ??
    (registration(places.data, start) ? undefined : renamedAmong(places, candidates)) ??
    start
  );
}

/** The nearest git top level, else the nearest folder that has been recorded or has settings. `folder` has no link in it, and need not exist. */
export function projectAt({ data }: Places, folder: string): AbsolutePath | undefined {
  const candidates = narrowFoldersFrom(folder);
  return (
    candidates.find((each) => ifReadable(() => gitFoldersAt(each))) ??
    candidates.find((each) => registration(data, each) ?? existsSync(join(each, PROJECT_CONFIG)))
  );
}

function narrowFoldersFrom(start: string): string[] {
  const folders: string[] = [];
  for (let each = start; !isTooWide(each); each = dirname(each)) folders.push(each);
  return folders;
}

/** The recorded workspaces that these folders are in, or that are in them. */
export function workspacesAround(places: Places, folders: string[]): string[] {
  const there = folders.filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  const own = new Set(there.map((folder) => workspaceRoot(places, folder)));
  const isBelow = (root: AbsolutePath): boolean =>
    there.some((folder) => pathIn(resolved(folder), root) !== undefined) && existsSync(root);
  return registrations(places.data).flatMap(({ root }) => (own.has(root) || isBelow(root) ? root : []));
}

/** Whether a workspace whose folder is gone has left with its store, or is now the one that holds `folder`. */
export function wasMoved({ data }: Places, root: string, folder: string): boolean {
  const known = registration(data, root);
  return !known || narrowFoldersFrom(resolved(folder)).some((each) => renamedFrom([known], each));
}

function renamedAmong({ data }: Places, folders: string[]): string | undefined {
  const chosen = registrations(data).filter((each) => each.chosen);
  return folders.find((folder) => renamedFrom(chosen, folder));
}

interface Conversation {
  agent: string;
  session: string;
}

export function conversationFile({ data }: Places, { agent, session }: Conversation): string {
  return join(data, "conversations", hash("sha256", `${agent}\n${session}`).slice(0, 32));
}

/** A conversation has its home in the workspace where it was first seen, wherever the agent goes from there. */
export function conversationRoot(places: Places, folder: string, conversation: Conversation): string {
  const file = conversationFile(places, conversation);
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

/** A path that the user gave, absolute or from the root. It may name a link, so that is not followed. */
export function userPath(root: AbsolutePath, given: string): WorkspacePath {
  if (given === "")
    throw new Fault("usage", "A path is empty.", 'Name a file or folder; "." is the current one.');
  if (given.length > MAX_PATH)
    throw new Fault("usage", `A path is over ${MAX_PATH} characters long.`, "Name a file or folder.");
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
