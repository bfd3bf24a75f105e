import { Fault } from "../fault.ts";
import type { History } from "../history/history.ts";

export const DAMAGED = "its history is damaged; `keepundo check` says what can be restored";

interface Remembered {
  value: unknown;
  paths: string[];
  stamp: number;
  epoch: number;
}

/** Remembers small facts about paths, such as line counts, until something happens to those paths. */
export class Memo {
  readonly #history: History;
  readonly #facts = new WeakMap<object, Map<string, Remembered>>();

  constructor(history: History) {
    this.#history = history;
  }

  /**
   * One kind of fact for each `owner`. `compute` returns it with every path that it read. A path whose stored
   * versions are damaged gives `DAMAGED`, so that one bad file does not take every summary down with it.
   */
  get<T>(owner: object, path: string, compute: () => { value: T; paths: string[] }): T | typeof DAMAGED {
    const facts = this.#facts.get(owner) ?? new Map<string, Remembered>();
    this.#facts.set(owner, facts);
    const { epoch } = this.#history;
    const known = facts.get(path);
    if (known?.epoch === epoch && known.stamp === this.#stamp(known.paths)) return known.value as T;
    try {
      const { value, paths } = compute();
      facts.set(path, { value, paths, stamp: this.#stamp(paths), epoch });
      return value;
    } catch (error) {
      if (error instanceof Fault && error.code === "damaged-store") return DAMAGED;
      throw error;
    }
  }

  #stamp(paths: string[]): number {
    return paths.reduce((sum, path) => sum + (this.#history.paths.get(path)?.length ?? 0), 0);
  }
}
