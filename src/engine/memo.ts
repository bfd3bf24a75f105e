import type { History } from "../history/history.ts";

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

  /** One kind of fact for each `owner`. `compute` returns it with every path that it read. */
  get<T>(owner: object, path: string, compute: () => { value: T; paths: string[] }): T {
    const facts = this.#facts.get(owner) ?? new Map<string, Remembered>();
    this.#facts.set(owner, facts);
    const { epoch } = this.#history;
    const known = facts.get(path);
    if (known?.epoch === epoch && known.stamp === this.#stamp(known.paths)) return known.value as T;
    const { value, paths } = compute();
    facts.set(path, { value, paths, stamp: this.#stamp(paths), epoch });
    return value;
  }

  #stamp(paths: string[]): number {
    return paths.reduce((sum, path) => sum + (this.#history.paths.get(path)?.length ?? 0), 0);
  }
}
