import { existsSync, statSync } from "node:fs";
import { ENGINE_CALLS } from "../../engine/calls.ts";
import { Fault } from "../../fault.ts";
import { savedWorktrees } from "../../features/worktrees/saved.ts";
import type { SavedWorktree, ThreadStatus } from "../../library/views.ts";
import { listsThread, registration, registrations, storeFolder, threadsFile } from "../../store/registry.ts";
import type { Workers } from "../workers.ts";

/** The workspaces that the page may see, and which of them holds which thread. */
export class Directory {
  readonly #workspaces: Workers;
  readonly #homes = new Map<string, string>();

  constructor(workspaces: Workers) {
    this.#workspaces = workspaces;
  }

  /** The latest used first. */
  roots(): string[] {
    const { data } = this.#workspaces.places;
    return registrations(data)
      .filter(({ root }) => existsSync(root))
      .map(({ root }) => ({
        root,
        used: statSync(this.#listOf(root), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      }))
      .sort((a, b) => b.used - a.used)
      .map(({ root }) => root);
  }

  has(root: string): boolean {
    return registration(this.#workspaces.places.data, root)?.root === root;
  }

  async threadsIn(root: string): Promise<ThreadStatus[]> {
    const { threads } = await this.#workspaces.call(root, ENGINE_CALLS.status, { deleted: true });
    for (const { id } of threads) this.#homes.set(id, root);
    return threads;
  }

  async locate(thread: string): Promise<string> {
    for (const root of this.#homes.has(thread) ? [] : this.roots()) {
      if (this.#lists(root, thread) === false) continue;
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

  removed(thread: string): SavedWorktree | undefined {
    return savedWorktrees(this.#workspaces.places.data).find(({ root }) => this.#lists(root, thread));
  }

  #lists(root: string, thread: string): boolean | undefined {
    return listsThread(storeFolder(this.#workspaces.places.data, root), thread);
  }

  #listOf(root: string): string {
    return threadsFile(storeFolder(this.#workspaces.places.data, root));
  }
}
