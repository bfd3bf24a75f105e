import { ancestorsOf } from "../history/path.ts";
import { platform } from "../platform/index.ts";
import { folded } from "./names.ts";

/** An unproved watcher may spell a name otherwise than the disk does. */
export function keyOf(path: string): string {
  return platform.watching.isProved ? path : folded(path);
}

/** Paths that were heard of, each of which stands for all that lies in it. */
export class Heard {
  readonly #keys: Set<string>;

  constructor(paths: Iterable<string>) {
    this.#keys = new Set(Array.from(paths, keyOf));
  }

  covers(path: string): boolean {
    const key = keyOf(path);
    return this.#keys.has(key) || ancestorsOf(key).some((folder) => this.#keys.has(folder));
  }
}
