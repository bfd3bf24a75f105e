import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { systemCode } from "../fault.ts";
import { platform } from "../platform/index.ts";
import { holdsSingleFiles } from "./paths.ts";
import { FolderWatches, inThisThread, openWatch, TreeWatch, type Watches } from "./watches.ts";

const BARRIER_TIMEOUT = 1000;
/** A watch that starts in another thread misses the markers that are made before it is ready. */
const RESTART = { tries: 20, timeout: 100 };
/** If events still come after this many turns of the event loop, the barrier has failed. */
const DRAIN_TURNS = 200;
/** For more paths than this, a full scan is no slower. */
const MAX_DIRTY = 20_000;

const SILENT = "this file system reports no changes";

/**
 * Says which paths may have changed, so that a capture costs only what did. A marker file of ours is the barrier: where
 * events come in order, once the marker's is in, so is that of every earlier write.
 */
export class Watcher {
  /** Why every capture is a full scan, if it is. */
  fault: string | undefined;
  readonly #markers: string;
  #watches: Watches | undefined;
  #markerWatch: { close(): void } | undefined;
  #burst = 0;
  #dirty = new Set<string>();
  /** Whether `#dirty` holds all that has been reported since `#before`. */
  #complete = false;
  #before = { ...inThisThread };
  #everHeard = false;
  #awaited: { name: string; arrive(): void } | undefined;

  constructor(root: string, storeFolder: string) {
    const { watching } = platform;
    this.#markers = join(storeFolder, "markers");
    this.#attempt(() => {
      this.fault = holdsSingleFiles(root) ? "single files are looked at one by one" : watching.refusal(root);
      if (this.fault) return;
      this.#burst = watching.burst();
      // The workspace's watch comes first, since libuv hands out each batch of FSEvents in the order of the watches.
      const Kind = watching.reach === "tree" ? TreeWatch : FolderWatches;
      this.#watches = new Kind(root, (path) => this.#hear(path));
      mkdirSync(this.#markers, { recursive: true });
      this.#markerWatch = openWatch(this.#markers, false, (name) => {
        if (name === this.#awaited?.name) this.#awaited?.arrive();
      });
    });
  }

  /** Call it before the folder is listed, so that nothing falls between the two. */
  add(folder: string): void {
    this.#attempt(() => this.#watches?.add(folder));
  }

  keepOnly(isWalked: (folder: string) => boolean): void {
    this.#watches?.keepOnly(isWalked);
  }

  /** The paths that may have changed since the last call, or nothing if only a full scan can tell. */
  async changes(): Promise<Set<string> | undefined> {
    if (this.fault) return undefined;
    const { events, restarts } = this.#before;
    const mayBeDeaf = !platform.watching.isProved && restarts !== inThisThread.restarts;
    const arrived = !mayBeDeaf && (await this.#barrier(BARRIER_TIMEOUT)) && (await this.#drained());
    const isUnbroken = restarts === inThisThread.restarts && inThisThread.events - events < this.#burst;
    const sure = this.#complete && arrived && isUnbroken;
    if (!arrived && !platform.watching.isProved && !(await this.#hearsAgain())) this.retire(SILENT);
    const dirty = this.#dirty;
    [this.#dirty, this.#complete, this.#before] = [new Set(), true, { ...inThisThread }];
    return sure ? dirty : undefined;
  }

  /** What has been heard is no longer all that has changed. */
  doubt(): void {
    this.#complete = false;
    this.#dirty.clear();
  }

  /** A scan has seen paths come or go. If no event has ever come, this file system gives none. */
  async expectEvents(): Promise<void> {
    if (this.fault || this.#everHeard) return;
    await this.#barrier(BARRIER_TIMEOUT);
    await this.#drained();
    if (!this.#everHeard) this.retire(SILENT);
  }

  /** Stops for good. */
  retire(fault: string): void {
    this.fault ??= fault;
    this.close();
  }

  close(): void {
    this.#watches?.close();
    this.#markerWatch?.close();
    this.#watches = this.#markerWatch = undefined;
  }

  #hear(path: string | undefined): void {
    this.#everHeard = true;
    if (path === undefined || this.#dirty.size >= MAX_DIRTY) this.doubt();
    else if (this.#complete) this.#dirty.add(path);
  }

  #barrier(timeout: number, name = newMarker()): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(false), timeout);
      const arrive = (arrived = true): void => {
        clearTimeout(timer);
        resolve(arrived);
      };
      this.#awaited = { name, arrive };
      try {
        closeSync(openSync(join(this.#markers, name), "w"));
        // With any that a crash has left.
        for (const marker of readdirSync(this.#markers)) rmSync(join(this.#markers, marker));
      } catch {
        // No marker, no barrier: the full scan that follows needs none.
        arrive(false);
      }
    });
  }

  /**
   * A tree's watch has a queue apart from the marker's, and Windows hands over its next batch only once the last has
   * been taken. So the barrier stands only when two turns of the event loop have brought nothing.
   */
  async #drained(): Promise<boolean> {
    if (platform.watching.reach === "folder") return true;
    for (let turn = 0; turn < DRAIN_TURNS; turn += 2) {
      const { events } = inThisThread;
      await nextTurn();
      await nextTurn();
      if (events === inThisThread.events) return true;
    }
    return false;
  }

  /** The full scan that follows must not begin while the watch is deaf, or a change could fall between the two. */
  async #hearsAgain(): Promise<boolean> {
    const name = newMarker();
    for (let tries = 0; tries < RESTART.tries; tries++)
      if (await this.#barrier(RESTART.timeout, name)) return true;
    return false;
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      const code = systemCode(error);
      if (!code) throw error;
      const limit = platform.watching.limitBehind?.(code);
      this.retire(limit ? `the limit ${limit} has been reached` : `folders cannot be watched (${code})`);
    }
  }
}

function newMarker(): string {
  return `${process.pid}-${Math.random()}`;
}
