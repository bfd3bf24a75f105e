import type { Stats } from "node:fs";
import { parentOf } from "../history/path.ts";
import { ifVisible, statAt } from "./read.ts";
import type { Tree } from "./tree.ts";

/** The earliest and the latest time at which something may have happened. */
export interface Span {
  from: number;
  to: number;
}

/** Dates the changes that a scan has found, before they are put into the tree. */
export class Dates {
  readonly #root: string;
  readonly #tree: Tree;
  readonly #folders = new Map<string, Stats | undefined>();

  constructor(root: string, tree: Tree) {
    this.#root = root;
    this.#tree = tree;
  }

  /** When what is at a path changed or came there. Of a deletion nothing is known. */
  changedAt(path: string): number {
    const stats = ifVisible(() => statAt(this.#root, path));
    return stats ? Math.max(stats.ctimeMs, this.#arrivalOf(parentOf(path))) : Infinity;
  }

  /** The same, but a deletion is no later than the last change to the folder that has lost an entry by it. */
  changedBy(path: string): number {
    const own = this.changedAt(path);
    if (own < Infinity) return own;
    let folder = parentOf(path);
    while (folder && !this.#statsOf(folder)) folder = parentOf(folder);
    return Math.max(this.#statsOf(folder)?.ctimeMs ?? Infinity, this.#arrivalOf(folder));
  }

  /** A file that came with a moved folder keeps its own times, so such a folder's count too. */
  #arrivalOf(folder: string): number {
    if (!folder) return 0;
    const stats = this.#statsOf(folder);
    if (!stats) return Infinity;
    const arrived = this.#tree.versionAt(folder).kind !== "folder" || stats.ctimeMs > stats.mtimeMs;
    return Math.max(arrived ? stats.ctimeMs : 0, this.#arrivalOf(parentOf(folder)));
  }

  #statsOf(folder: string): Stats | undefined {
    if (!this.#folders.has(folder))
      this.#folders.set(
        folder,
        ifVisible(() => statAt(this.#root, folder)),
      );
    return this.#folders.get(folder);
  }
}

/** How far a file's time may lag behind the clock. Some file systems keep whole seconds, or only even ones. */
export function tickOf(fileTime: number, clockLag: number): number {
  return fileTime % 10 === 0 ? 2000 : clockLag;
}

export function isSurelyBefore(fileTime: number, moment: number, clockLag: number): boolean {
  return fileTime < moment - tickOf(fileTime, clockLag);
}
