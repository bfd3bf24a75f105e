import type { GitEntries } from "../../git/entries.ts";
import type { Offer } from "../../history/commit.ts";
import type { Thread } from "../../history/history.ts";
import type { Core } from "../core/core.ts";

const stamps = new WeakMap<Thread, Map<string, string>>();

/**
 * The families in which git was found to have all of a thread's kept lines. After its first commits those are most of
 * its files, and each stays settled until something happens to it, here or in git.
 */
export class Settled {
  readonly #core: Core;
  readonly #entries: GitEntries;
  readonly #known: Map<string, string>;

  constructor(core: Core, { thread, turns, withMine }: Offer, entries: GitEntries) {
    this.#core = core;
    this.#entries = entries;
    const isOfKeptLines = !turns && !withMine;
    this.#known = (isOfKeptLines && stamps.get(thread)) || new Map();
    if (isOfKeptLines) stamps.set(thread, this.#known);
  }

  has(family: string[]): boolean {
    const known = this.#known.get(family.join("\0"));
    return known !== undefined && known === this.#stampOf(family);
  }

  add(family: string[]): void {
    this.#known.set(family.join("\0"), this.#stampOf(family));
  }

  #stampOf(family: string[]): string {
    const { ledgers, history } = this.#core;
    const states = family.map((path) => [ledgers.revisionOf(path), this.#entries.get(path)]);
    return JSON.stringify([history.lastForeignCommit, states]);
  }
}
