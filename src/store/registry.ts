import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { platform } from "../platform/index.ts";

/** A workspace that has been captured. */
export interface Registration {
  root: string;
  /** The user made it by a command, so folders below it belong to it. */
  chosen: boolean;
  /** Stays the same when the folder is renamed or moved on its disk. */
  identity?: string;
  /** When the folder was first found missing. */
  missingSince?: number;
}

const saved = z.object({
  root: z.string(),
  chosen: z.boolean(),
  identity: z.string().optional(),
  missingSince: z.number().optional(),
});

export function storesFolder(data: string): string {
  return join(data, "workspaces");
}

export function storeFolder(data: string, root: string): string {
  const label = basename(root)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 32);
  return join(storesFolder(data), `${label}-${hash("sha256", root).slice(0, 16)}`);
}

/** Changes when the store in a folder is moved away or replaced. Nothing if there is none. */
export function storeIdentity(folder: string): number | undefined {
  return statSync(join(folder, "store.db"), { throwIfNoEntry: false })?.ino;
}

/** Auto-keep's countdowns. They lie beside the store, so that a starting daemon need not open every store to find them. */
export function countdownsFile(folder: string): string {
  return join(folder, "countdowns.json");
}

/** The ids of a store's threads, so that finding one opens no store. It is written anew as each turn begins. */
export function threadsFile(folder: string): string {
  return join(folder, "threads");
}

/** Nothing if the store has no list of its threads. */
export function listsThread(folder: string, thread: string): boolean | undefined {
  const list = threadsFile(folder);
  return existsSync(list) ? readFileSync(list, "utf8").split("\n").includes(thread) : undefined;
}

export function writeThreads(folder: string, ids: Iterable<string>): void {
  writeFileSync(threadsFile(folder), [...ids].join("\n"), { mode: 0o600 });
}

export function registration(data: string, root: string): Registration | undefined {
  return registrationIn(storeFolder(data, root));
}

export function registrations(data: string): Registration[] {
  const folder = storesFolder(data);
  return existsSync(folder)
    ? readdirSync(folder).flatMap((name) => registrationIn(join(folder, name)) ?? [])
    : [];
}

export function register(data: string, entry: Registration): void {
  // Made beside the stores, so that their folder's mtime tells other processes to look again.
  const folder = storeFolder(data, entry.root);
  writeFileSync(`${folder}.new`, JSON.stringify(entry), { flush: true });
  platform.files.rename(`${folder}.new`, join(folder, "workspace.json"));
}

/** Where the file system has no birth times, an inode alone could be that of a folder that was deleted. */
export function identityAt(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats?.birthtimeMs ? `${stats.birthtimeMs},${stats.ino}` : folder;
}

/** The workspace that this very folder was under another name. */
export function renamedFrom(known: Registration[], folder: string): Registration | undefined {
  const identity = identityAt(folder);
  return known.find((each) => each.identity === identity && identityAt(each.root) !== identity);
}

/** A file that does not parse is like none: the workspace's next full capture writes it again. */
function registrationIn(folder: string): Registration | undefined {
  const file = join(folder, "workspace.json");
  return existsSync(file) ? saved.safeParse(parse(readFileSync(file, "utf8"))).data : undefined;
}
