import { join } from "node:path";
import { stampOf } from "../git/traces.ts";
import { type Author, authorOf, causeOf, describeAuthor } from "../history/author.ts";
import { advance, changeOf, emptyHistory, type History } from "../history/history.ts";
import { type Change, sameVersion } from "../history/version.ts";
import type { Places } from "../places.ts";
import { registrations, storeFolder, storesFolder } from "../store/registry.ts";
import { Store } from "../store/store.ts";
import { pathIn } from "./locate.ts";

interface Neighbour {
  root: string;
  store?: Store;
  history: History;
}

/** The workspaces that hold this one or lie in it. They see the same files, and must agree on who changed them. */
export class Neighbours {
  readonly #places: Places;
  readonly #root: string;
  readonly #known = new Map<string, Neighbour>();
  #stamp = "";

  constructor(places: Places, root: string) {
    this.#places = places;
    this.#root = root;
  }

  /** Gives the author that a neighbour knows for a change: a thread of its own, or the user acting through it. */
  witness(): (change: Change) => { name: string; author: Author } | undefined {
    const neighbours = this.#current();
    const caughtUp = new Set<Neighbour>();
    return ({ path, after }) => {
      for (const neighbour of neighbours) {
        const theirs = pathIn(neighbour.root, join(this.#root, path));
        if (!theirs) continue;
        if (!caughtUp.has(neighbour)) caughtUp.add(this.#catchUp(neighbour));
        const { history, root } = neighbour;
        const last = history.paths.get(theirs)?.findLast(changeOf);
        const seen = last && sameVersion(changeOf(last)?.after ?? after, after);
        const unseen = { kind: "step" as const, cause: causeOf(history, theirs), changes: [], seq: 0, at: 0 };
        const author = authorOf(history, !seen ? unseen : "step" in last ? last.step : last.action);
        if (author.kind === "agent" || author.kind === "action")
          return { name: `${describeAuthor(author)} in ${root}`, author };
      }
      return undefined;
    };
  }

  close(): void {
    for (const { store } of this.#known.values()) store?.close();
  }

  #current(): Neighbour[] {
    const stamp = stampOf([storesFolder(this.#places.data)]);
    for (const { root } of stamp === this.#stamp ? [] : registrations(this.#places.data)) {
      const nested = pathIn(root, this.#root) || pathIn(this.#root, root);
      if (nested && !this.#known.has(root)) this.#known.set(root, { root, history: emptyHistory() });
    }
    this.#stamp = stamp;
    return [...this.#known.values()];
  }

  #catchUp(neighbour: Neighbour): Neighbour {
    neighbour.store ??= new Store(storeFolder(this.#places.data, neighbour.root), this.#places.key);
    for (const entry of neighbour.store.entriesAfter(neighbour.history.seq))
      advance(neighbour.history, entry);
    return neighbour;
  }
}
