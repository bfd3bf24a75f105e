import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ThreadStatus } from "../../engine/views.ts";
import { Fault } from "../../fault.ts";
import { registration, registrations, storeFolder } from "../../store/registry.ts";
import type { Workspaces } from "../workspaces.ts";

/** The workspaces that the page may see, and which of them holds which thread. */
export class Directory {
  readonly #workspaces: Workspaces;
  readonly #homes = new Map<string, string>();

  constructor(workspaces: Workspaces) {
    this.#workspaces = workspaces;
  }

  /** The latest used first. */
  roots(): string[] {
    const { data } = this.#workspaces.places;
    const modified = (root: string, name: string): number =>
      statSync(join(storeFolder(data, root), name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return registrations(data)
      .filter(({ root }) => existsSync(root))
      .map(({ root }) => ({
        root,
        used: Math.max(modified(root, "store.db"), modified(root, "store.db-wal")),
      }))
      .sort((a, b) => b.used - a.used)
      .map(({ root }) => root);
  }

  has(root: string): boolean {
    return registration(this.#workspaces.places.data, root)?.root === root;
  }

  async threadsIn(root: string): Promise<ThreadStatus[]> {
    const { threads } = await this.#workspaces.call(root, "status", { deleted: true });
    for (const { id } of threads) this.#homes.set(id, root);
    return threads;
  }

  async locate(thread: string): Promise<string> {
    for (const root of this.#homes.has(thread) ? [] : this.roots()) {
      // One damaged store must not hide the threads of the others. The list of threads shows its fault.
      await this.threadsIn(root).catch(console.error);
      if (this.#homes.has(thread)) break;
    }
    const root = this.#homes.get(thread);
    if (root !== undefined) return root;
    throw new Fault(
      "unknown-thread",
      "There is no such thread.",
      "Its project may have been moved or removed.",
    );
  }
}
