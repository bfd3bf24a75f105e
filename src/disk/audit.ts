import type { Stats } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import type { Heard } from "./heard.ts";
import { dropAnswers } from "./rules.ts";
import type { Tree } from "./tree.ts";
import { type Place, type Sighting, Walk, type WalkSetup } from "./walk.ts";

/** With more to look at again than this, a full scan is no slower. */
const MAX_SUSPECTS = 5000;

/**
 * A full scan's walk, made in slices between other work. It stores nothing, and the tree may change under it: all that
 * it gives is the paths at which a scan must look again.
 */
export class Audit {
  readonly beganAt: number = Date.now();
  readonly #places = new Map<string, Place>();
  readonly #walk: Walk;
  #state: "walking" | "done" | "failed" = "walking";

  constructor(setup: Omit<WalkSetup, "onFolder">, root: Stats) {
    this.#walk = new Walk({ ...setup, onFolder: () => {} }, this.#places);
    this.#walk.startAtRoot(root);
  }

  /** Walks on for about that many milliseconds. Returns whether there is more. */
  async advance(time: number): Promise<boolean> {
    const end = performance.now() + time;
    try {
      while (this.#state === "walking" && performance.now() < end) {
        if (!(await this.#walk.step())) this.#state = "done";
        if (this.#walk.sightings.length > MAX_SUSPECTS) this.#state = "failed";
      }
    } catch {
      // The full scan that takes its place meets the same fault, and reports it.
      this.#state = "failed";
    }
    return this.#state === "walking";
  }

  /** Lets the event loop turn meanwhile, so that the watcher's queue does not fill. */
  async finish(): Promise<void> {
    while (await this.advance(100)) await breathe();
  }

  /**
   * The paths to look at besides those that were heard of. Nothing if it takes a full scan: a folder, or a path that has
   * come or gone, may stand for new ignore rules or for a folder that is not watched.
   */
  suspects(tree: Tree, heard: Heard): string[] | undefined {
    const isGone = ({ node, unread }: Sighting): boolean => !node && !unread;
    const isNews = (each: Sighting): boolean =>
      !heard.covers(each.path) && !(isGone(each) && !tree.get(each.path));
    const isPlain = (each: Sighting): boolean =>
      !isGone(each) && (tree.get(each.path)?.version.kind ?? "folder") !== "folder";
    const news = this.#walk.sightings.filter(isNews);
    return this.#state === "done" && news.every(isPlain) ? news.map(({ path }) => path) : undefined;
  }

  /** Brings a scanner's rules up to date with what git tracks and ignores, of which no event tells. */
  refresh(places: Map<string, Place>): void {
    for (const [folder, place] of this.#places) if (places.has(folder)) places.set(folder, place);
    dropAnswers(this.#places.values());
  }
}
