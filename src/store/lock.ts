import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "../fault.ts";
import { Database, releaseClosedDatabases } from "./sqlite.ts";

/** As long as the largest first capture may take. */
export const LOCK_PATIENCE: number = 10 * 60_000;

export function lockFile(storeFolder: string): string {
  return join(storeFolder, "lock.db");
}

/** Runs `work` while no process uses the workspace whose store is in this folder. Afterwards nothing that it closed keeps the folder from moving. */
export async function whileLocked(storeFolder: string, work: () => void): Promise<void> {
  const lock = new Lock(lockFile(storeFolder));
  try {
    await lock.acquire(LOCK_PATIENCE);
    work();
  } finally {
    lock.close();
    await releaseClosedDatabases();
  }
}

/** A lock between processes. It is SQLite's file lock, which the system frees when its holder dies, so none goes stale. */
export class Lock {
  readonly #db: Database;

  constructor(file: string) {
    this.#db = new Database(file);
  }

  tryAcquire(): boolean {
    try {
      // Without a journal, taking the lock writes nothing, so it also works on a full disk.
      this.#db.get("PRAGMA journal_mode = MEMORY");
      this.#db.run("BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (error instanceof Fault && error.code === "busy") return false;
      throw error;
    }
  }

  async acquire(patience: number): Promise<void> {
    const deadline = performance.now() + patience;
    for (let pause = 1; !this.tryAcquire(); pause = Math.min(pause * 2, 20)) {
      if (performance.now() > deadline) {
        throw new Fault(
          "busy",
          "Another process has held this workspace for too long.",
          "Wait for it, or end it.",
        );
      }
      await sleep(pause);
    }
  }

  release(): void {
    this.#db.run("ROLLBACK");
  }

  close(): void {
    this.#db.close();
  }
}
