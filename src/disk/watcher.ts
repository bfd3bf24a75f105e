import {
  closeSync,
  type FSWatcher,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  watch,
} from "node:fs";
import { join } from "node:path";
import { systemCode } from "../fault.ts";
import { childOf } from "../history/path.ts";
import { platform } from "../platform/index.ts";
import { decodeName, located } from "./names.ts";

/** File systems on which others can write without this kernel hearing of it: NFS, SMB, FUSE, 9P and the like. */
const SILENT_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x786f4256, 0x00c36400, 0x5346414f,
  0x0bd00bd0,
]);

const BARRIER_TIMEOUT = 1000;

/** Events heard by all the watchers of this thread, which share one kernel queue. */
let heard = 0;

/**
 * Says which paths may have changed, so that a capture costs only what did. It uses inotify, whose events come in
 * order: once the event for a marker file of ours is in, so is that of every earlier write.
 */
export class Watcher {
  /** Why every capture is a full scan, if it is. */
  fault: string | undefined;
  readonly #root: string;
  readonly #markers: string;
  readonly #folders = new Map<string, FSWatcher>();
  readonly #queueLimit: number = 0;
  #markerWatch: FSWatcher | undefined;
  #dirty = new Set<string>();
  #complete = false;
  #heardBefore = 0;
  #everHeard = false;
  #awaited: { name: string; arrive(): void } | undefined;

  constructor(root: string, storeFolder: string) {
    this.#root = root;
    this.#markers = join(storeFolder, "markers");
    if (!platform.watching) this.fault = "this platform is always scanned in full";
    else if (SILENT_FILE_SYSTEMS.has(statfsSync(root).type >>> 0))
      this.fault = "this file system reports no changes";
    else {
      try {
        this.#queueLimit = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
        mkdirSync(this.#markers, { recursive: true });
        this.#markerWatch = this.#watch(
          this.#markers,
          (name) => name === this.#awaited?.name && this.#awaited.arrive(),
        );
      } catch (error) {
        this.#giveUp(error);
      }
    }
  }

  /** Call it before the folder is listed, so that nothing falls between the two. */
  add(folder: string): void {
    if (this.fault) return;
    const old = this.#folders.get(folder);
    try {
      const onName = (name: string): void => {
        this.#everHeard = true;
        if (this.#complete) this.#dirty.add(childOf(folder, name));
        if (this.#dirty.size > this.#queueLimit) this.doubt();
      };
      this.#folders.set(folder, this.#watch(located(this.#root, folder), onName));
    } catch (error) {
      // A folder that is gone or unreadable is the walk's to report.
      this.#folders.delete(folder);
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(systemCode(error) ?? "")) this.#giveUp(error);
    }
    old?.close();
  }

  keepOnly(isWalked: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.#folders) {
      if (isWalked(folder)) continue;
      watcher.close();
      this.#folders.delete(folder);
    }
  }

  /** The paths that may have changed since the last call, or nothing if only a full scan can tell. */
  async changes(): Promise<Set<string> | undefined> {
    if (this.fault) return undefined;
    const arrived = await this.#barrier();
    // The kernel drops events in silence when its queue is full, which takes a burst of about that size.
    const sure = this.#complete && arrived && heard - this.#heardBefore < this.#queueLimit * 0.9;
    const dirty = this.#dirty;
    [this.#dirty, this.#complete, this.#heardBefore] = [new Set(), true, heard];
    return sure ? dirty : undefined;
  }

  /** What has been heard is no longer all that has changed. */
  doubt(): void {
    this.#complete = false;
    this.#dirty.clear();
  }

  /** A full scan found changes. If no event has ever come, this file system gives none. */
  async audit(): Promise<void> {
    if (this.fault || this.#everHeard) return;
    await this.#barrier();
    if (!this.#everHeard) this.#stop("this file system reports no changes");
  }

  close(): void {
    this.keepOnly(() => false);
    this.#markerWatch?.close();
  }

  #barrier(): Promise<boolean> {
    return new Promise((resolve) => {
      const name = `${process.pid}-${Math.random()}`;
      const timer = setTimeout(() => resolve(false), BARRIER_TIMEOUT);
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

  #watch(folder: string | Buffer, onName: (name: string) => void): FSWatcher {
    const watcher = watch(folder, { persistent: false, encoding: "buffer" }, (_, name) => {
      heard++;
      if (name) onName(decodeName(name));
      else this.doubt();
    });
    return watcher.on("error", () => this.doubt());
  }

  #giveUp(error: unknown): void {
    const code = systemCode(error);
    if (!code) throw error;
    const limit = { ENOSPC: "max_user_watches", EMFILE: "max_user_instances" }[code];
    this.#stop(
      limit ? `the limit fs.inotify.${limit} has been reached` : `folders cannot be watched (${code})`,
    );
  }

  #stop(fault: string): void {
    this.fault = fault;
    this.close();
  }
}
