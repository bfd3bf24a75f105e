import { comparableLines, type SecretValues, textOf } from "./secret-values.ts";
import { WordSearch } from "./word-search.ts";

/** The secrets of some sealed versions, and the ways to find them elsewhere. */
export class Secrets {
  /** By the id of the blob. */
  readonly versions: ReadonlyMap<string, SecretValues>;
  /** What a prompt, a command or any other text may not hold. */
  readonly inTexts: WordSearch;
  /** The high-entropy values, which are looked for in other files too. */
  readonly inFiles: WordSearch;
  /** The size past which no file is a near copy. */
  readonly #largestCopy: number;

  constructor(versions: ReadonlyMap<string, SecretValues>) {
    const all = [...versions.values()];
    const highEntropy = all.flatMap((version) => version.highEntropy);
    const sizes = all.map(({ lines }) => 1024 + 4 * [...lines].join("").length);
    this.versions = versions;
    this.inTexts = new WordSearch(all.flatMap((version) => version.all));
    this.inFiles = new WordSearch(highEntropy.flatMap((value) => [value, asUtf16(value)]));
    this.#largestCopy = sizes.reduce((most, size) => Math.max(most, size), 0);
  }

  /** Whether some bytes hold a high-entropy value. */
  areIn(bytes: Buffer): boolean {
    return this.inFiles.isInBytes(bytes);
  }

  /**
   * Whether most of a file's lines are those of one sealed version. Ordinary settings can be alike by chance, so a
   * high-entropy value must be among them, unless the file `mayBeWhole` and has at least half of that version.
   */
  hasNearCopy(bytes: Buffer, mayBeWhole: boolean): boolean {
    if (bytes.length > this.#largestCopy || !(mayBeWhole || this.areIn(bytes))) return false;
    const own = new Set(comparableLines(textOf(bytes)));
    return [...this.versions.values()].some(({ lines }) => {
      const shared = own.size < 2 * lines.size ? [...own].filter((line) => lines.has(line)) : [];
      if (2 * shared.length <= own.size) return false;
      return (mayBeWhole && 2 * shared.length >= lines.size) || this.inFiles.isIn(shared.join("\n"));
    });
  }

  /** The secrets that the versions with these ids do not have. */
  beyond(ids: readonly string[]): Secrets {
    const known = ids.flatMap((id) => this.versions.get(id) ?? []);
    const [all, highEntropy] = [
      new Set(known.flatMap((version) => version.all)),
      new Set(known.flatMap((version) => version.highEntropy)),
    ];
    const rest = [...this.versions].flatMap(([id, version]): [string, SecretValues][] => {
      const fresh = {
        ...version,
        all: version.all.filter((value) => !all.has(value)),
        highEntropy: version.highEntropy.filter((value) => !highEntropy.has(value)),
      };
      return fresh.all.length + fresh.highEntropy.length > 0 ? [[id, fresh]] : [];
    });
    return new Secrets(new Map(rest));
  }
}

/** The bytes that ASCII has in UTF-16 of either byte order. */
function asUtf16(value: string): string {
  return value.split("").join("\0");
}
