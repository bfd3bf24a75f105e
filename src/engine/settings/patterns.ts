// People write `./a`, full paths and, on Windows, backslashes. As lines of a .gitignore these would match nothing, and
// a file that they meant to keep out of the store would be in it.
import { sep } from "node:path";
import { folded } from "../../disk/names.ts";
import { platform } from "../../platform/index.ts";

/** No name on Windows holds `*` or `?`, so a backslash before one is no escape. Before these it is. */
const BACKSLASH_BETWEEN_NAMES = /\\(?![[\]]| $)/g;

/** The lines that a setting's pattern stands for. A full path is taken from the first of `roots` that holds it. */
export function linesFor(pattern: string, roots: string[], separator: string = sep): string[] {
  const negation = pattern.startsWith("!") ? "!" : "";
  const typed = pattern.slice(negation.length);
  const withSlashes = (text: string): string =>
    separator === "\\" ? text.replace(BACKSLASH_BETWEEN_NAMES, "/") : text;
  const spelt = (path: string): string => {
    const plain = path.replaceAll(separator, "/");
    return platform.files.foldsCase ? folded(plain) : plain;
  };
  const start = [...roots, "."]
    .map((root) => (root.endsWith(separator) ? root : root + separator))
    .find((each) => spelt(typed.slice(0, each.length)) === spelt(each));
  if (start !== undefined) return [`${negation}/${withSlashes(typed.slice(start.length))}`];
  // `a\.b` may also be meant as an escape.
  return [...new Set([pattern, negation + withSlashes(typed)])];
}
