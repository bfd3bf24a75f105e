import { join } from "node:path";
import { holdsSingleFiles, pathIn } from "../../disk/paths.ts";
import { stampOf } from "../../git/traces.ts";
import { type Author, authorOf, causeOf, describeAuthor, needsEvidence } from "../../history/author.ts";
import { advance, emptyHistory } from "../../history/advance.ts";
import { changeOf, entryOf, type History } from "../../history/history.ts";
import { type Change, sameVersion, type Version } from "../../history/version.ts";
import type { Places } from "../../places.ts";
import { registrations, storeFolder, storesFolder } from "../../store/registry.ts";
import { Store } from "../../store/store.ts";
import { DAMAGED, unlessDamaged } from "./damage.ts";
import { expiries } from "./windows.ts";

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
  witness(ours: History): (change: Change) => { name: string; root: string; author: Author } | undefined {
    // A neighbour's damaged store is reported there, and must not stop the recording here.
    const neighbours = this.#current().filter(
      (neighbour) => unlessDamaged(() => this.#catchUp(neighbour)) !== DAMAGED,
    );
    return ({ path, after }) => {
      const latest = ours.paths.get(path)?.at(-1);
      const since = latest ? entryOf(latest).at : 0;
      for (const { history, root } of neighbours) {
        const theirs = pathIn(root, join(this.#root, path));
        const isCovered = theirs && (!holdsSingleFiles(root) || history.paths.has(theirs));
        const author = isCovered ? authorIn(history, theirs, after, since) : undefined;
        if (author) return { name: `${describeAuthor(author)} in ${root}`, root, author };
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
      if (nested && !holdsSingleFiles(this.#root) && !this.#known.has(root))
        this.#known.set(root, { root, history: emptyHistory() });
    }
    this.#stamp = stamp;
    return [...this.#known.values()];
  }

  #catchUp(neighbour: Neighbour): void {
    neighbour.store ??= new Store(storeFolder(this.#places.data, neighbour.root), this.#places.key);
    const { journal } = neighbour.store;
    if (journal.rewrittenAt > neighbour.history.seq) neighbour.history = emptyHistory();
    for (const entry of journal.after(neighbour.history.seq)) advance(neighbour.history, entry);
  }
}

/** Who the history says wrote this version since `since` or, if it has not seen that yet, whose window is open. */
function authorIn(history: History, path: string, version: Version, since: number): Author | undefined {
  const last = history.paths.get(path)?.findLast(changeOf);
  const [origin, left] = [last && entryOf(last), last && changeOf(last)?.after];
  if (origin && left && origin.at >= since && sameVersion(left, version)) {
    const author = authorOf(history, origin);
    return author.kind === "agent" || author.kind === "action" ? author : undefined;
  }
  const expired = new Set(expiries(history).map(({ window }) => window));
  const cause = causeOf(history, path);
  const windows = cause.kind === "windows" ? cause.windows.filter((seq) => !expired.has(seq)) : [];
  const author = authorOf(history, {
    kind: "step",
    cause: { kind: "windows", windows },
    changes: [],
    seq: 0,
    at: Date.now(),
  });
  if (author.kind !== "agent" || author.certainty === "unsure") return undefined;
  // Only the neighbour can weigh the evidence for its call, and it has not done so yet.
  return author.window && needsEvidence(author.window) ? { ...author, certainty: "unsure" } : author;
}
