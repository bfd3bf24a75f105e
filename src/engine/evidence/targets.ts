import { resolve } from "node:path";
import { pathIn } from "../../disk/paths.ts";
import { ancestorsOf, isWithin, nameOf } from "../../history/path.ts";
import { fits, isKnown } from "../../policy/words.ts";
import type { ChangedFile, Claim } from "./outputs.ts";

/** The files that a call is known to write: by their paths, or by their kind. A `word` is an argument, as seen from `cwd`. */
export class Targets {
  readonly #root: string;
  readonly #existed: (path: string) => boolean;
  readonly #files = new Set<string>();
  /** Paths that are written with all that lies below them. */
  readonly #trees = new Set<string>();
  readonly #kinds: Claim[] = [];

  constructor(root: string, existed: (path: string) => boolean) {
    this.#root = root;
    this.#existed = existed;
  }

  hasPath(path: string): boolean {
    return this.#files.has(path) || [path, ...ancestorsOf(path)].some((each) => this.#trees.has(each));
  }

  has(file: ChangedFile): boolean {
    return this.hasPath(file.path) || this.#kinds.some((claim) => claim(file));
  }

  /** A file that is named may be written. A folder that is named may only be searched, unless the call makes it. */
  addNamed(word: string, cwd: string): void {
    const path = this.#pathOf(word.slice(word.indexOf("=") + 1), cwd);
    if (path) (this.#existed(path) ? this.#files : this.#trees).add(path);
  }

  /** A generator names a new file after a word that it is given: `items` gives `seeds/items.js`, and `query.peggy` gives `query.js`. */
  addNamesakes(words: readonly string[]): void {
    const stems = new Set(words.map(stemOf).filter((stem) => /^\w[\w-]{2,}$/.test(stem)));
    this.addKind(({ path, before }) => before.kind === "absent" && stems.has(stemOf(path)));
  }

  addTree(word: string, cwd: string): void {
    const path = this.#pathOf(word, cwd);
    if (path) this.#trees.add(path);
  }

  /** The folder and those above it, but nothing in them. */
  addFolder(word: string, cwd: string): void {
    const path = this.#pathOf(word, cwd);
    if (path) this.addKind((file) => file.after.kind === "folder" && isWithin(path, file.path));
  }

  addKind(claim: Claim): void {
    this.#kinds.push(claim);
  }

  /** Only in those of `words` that are there, or else in `cwd`. A pattern stands for the folder that it starts in. */
  addKindWithin(claim: Claim, words: readonly string[], cwd: string): void {
    const given = words.flatMap((word) => this.#pathOf(withoutPattern(word), cwd) ?? []);
    const found = given.filter(this.#existed);
    const places = new Set(found.length > 0 ? found : [this.#pathOf(".", cwd)]);
    this.addKind(
      (file) => [file.path, ...ancestorsOf(file.path), ""].some((each) => places.has(each)) && claim(file),
    );
  }

  /**
   * Takes a path that the shell reader says is written, with `…` for what only running the line would tell.
   * False if it may stand for files that cannot be told.
   */
  addWritten(absolute: string): boolean {
    if (absolute.startsWith("…")) return false;
    const path = pathIn(this.#root, absolute);
    if (path === undefined) return true;
    if (!path.includes("…")) {
      this.addTree(absolute, this.#root);
      return path !== "";
    }
    // `src/…` may be any file there. `page-….html` says more, and so does `src/…/*.ts` of the files that were found.
    const pattern = path.replace(/…\/?/g, "*");
    const mustExist = path.includes("*");
    if (!/(^|\/)…$/.test(path))
      this.addKind((file) => fits(pattern, file.path) && (!mustExist || file.before.kind !== "absent"));
    return false;
  }

  #pathOf(word: string, cwd: string): string | undefined {
    return isKnown(word) && !word.startsWith("-") ? pathIn(this.#root, resolve(cwd, word)) : undefined;
  }
}

/** A word up to the first name that is a pattern or is not known: `src/*.ts` gives `src/`. */
export function withoutPattern(word: string): string {
  return word.replace(/[^/]*[*{\0].*/s, "");
}

function stemOf(path: string): string {
  return nameOf(path).split(".")[0]?.toLowerCase() ?? "";
}
