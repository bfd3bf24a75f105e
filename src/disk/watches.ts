import { type FSWatcher, watch } from "node:fs";
import { basename } from "node:path";
import { systemCode } from "../fault.ts";
import { ancestorsOf, childOf, nameOf, parentOf } from "../history/path.ts";
import { platform } from "../platform/index.ts";
import { decodeName, folded, located } from "./names.ts";

/** Hears of a path that may have changed. No path means that any may have. */
export type OnPath = (path: string | undefined) => void;

/** The system's watches on the folders that a walk has listed. What happens in other folders is not passed on. */
export interface Watches {
  add(folder: string): void;
  keepOnly(isWalked: (folder: string) => boolean): void;
  close(): void;
}

/** The watches of one thread share a queue, so what happens to one concerns all. */
export const inThisThread = { events: 0, restarts: 0 };

/** Windows may report a file under its 8.3 name, as in `PROGRA~1`. */
const SHORT_NAME = /^[^.]{1,6}~\d+(\.[^.]{1,3})?$/;

export function openWatch(
  folder: string | Buffer,
  recursive: boolean,
  onName: (name: string | undefined, event: "rename" | "change") => void,
): Pick<FSWatcher, "close"> {
  const restarts = platform.watching.sharesStream ? 1 : 0;
  const watcher = watch(folder, { persistent: false, encoding: "buffer", recursive }, (event, name) => {
    inThisThread.events++;
    onName(name?.length ? decodeName(name) : undefined, event);
  }).on("error", () => onName(undefined, "rename"));
  inThisThread.restarts += restarts;
  return {
    close() {
      watcher.close();
      inThisThread.restarts += restarts;
    },
  };
}

/** One watch for each folder. */
export class FolderWatches implements Watches {
  readonly #root: string;
  readonly #onPath: OnPath;
  readonly #watches = new Map<string, Pick<FSWatcher, "close">>();

  constructor(root: string, onPath: OnPath) {
    this.#root = root;
    this.#onPath = onPath;
  }

  add(folder: string): void {
    const old = this.#watches.get(folder);
    this.#watches.delete(folder);
    try {
      const onName = (name: string | undefined): void => this.#onPath(name && childOf(folder, name));
      this.#watches.set(folder, openWatch(located(this.#root, folder), false, onName));
    } catch (error) {
      // A folder that is gone or unreadable is the walk's to report.
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(systemCode(error) ?? "")) throw error;
    } finally {
      old?.close();
    }
  }

  keepOnly(isWalked: (folder: string) => boolean): void {
    for (const [folder, each] of this.#watches) {
      if (isWalked(folder)) continue;
      each.close();
      this.#watches.delete(folder);
    }
  }

  close(): void {
    this.keepOnly(() => false);
  }
}

/** One watch for all folders. A path that it passes on has its folder spelled as the walk has it, but not always its name. */
export class TreeWatch implements Watches {
  readonly #root: string;
  readonly #onPath: OnPath;
  readonly #watch: Pick<FSWatcher, "close">;
  /** By their folded paths. On a disk that tells case apart, several can have the same. */
  readonly #folders = new Map<string, string[]>();

  constructor(root: string, onPath: OnPath) {
    this.#root = root;
    this.#onPath = onPath;
    this.#watch = openWatch(root, true, (name, event) => this.#hear(name, event));
  }

  add(folder: string): void {
    const known = this.#folders.get(folded(folder)) ?? [];
    if (!known.includes(folder)) this.#folders.set(folded(folder), [...known, folder]);
  }

  keepOnly(isWalked: (folder: string) => boolean): void {
    for (const [key, folders] of this.#folders) {
      if (folders.some(isWalked)) this.#folders.set(key, folders.filter(isWalked));
      else this.#folders.delete(key);
    }
  }

  close(): void {
    this.#watch.close();
  }

  #hear(name: string | undefined, event: "rename" | "change"): void {
    if (name === undefined) return this.#onPath(undefined);
    const { reportsFolderTimes, separator } = platform.watching;
    const path = name.replaceAll(separator, "/");
    const key = folded(path);
    if (reportsFolderTimes && event === "change" && (this.#folders.has(key) || nameOf(key) === ".git"))
      return;
    // That is how libuv names the root itself, for which FSEvents reports events that it has merged.
    if (path === basename(this.#root)) return this.#onPath(undefined);
    const outermost = ancestorsOf(key).findLast((folder) => !this.#folders.has(folder)) ?? key;
    const folders = this.#folders.get(parentOf(outermost)) ?? [];
    // A short name may be that of any entry in its folder.
    if (SHORT_NAME.test(nameOf(outermost))) for (const folder of folders) this.#onPath(folder || undefined);
    // Anything else is in an ignored folder, or in a new one, which has an event of its own.
    else if (outermost === key) for (const folder of folders) this.#onPath(childOf(folder, nameOf(path)));
  }
}
