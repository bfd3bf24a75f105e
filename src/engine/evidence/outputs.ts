// The kinds of file that tools write, and how a change is known for one.
import { nameOf } from "../../history/path.ts";
import type { Change } from "../../history/version.ts";
import { isLockFile } from "../review/generated.ts";

export interface ChangedFile extends Change {
  /** Nothing for a side that is no file, or is too large to compare. */
  text(side: "before" | "after"): string | undefined;
}

/** Says whether a change is one that a command is known to make. */
export type Claim = (file: ChangedFile) => boolean;

export function anyOf(...claims: Claim[]): Claim {
  return (file) => claims.some((claim) => claim(file));
}

/** In the pattern a folder's path ends in `/`, so that one for what it holds fits the folder too. */
export function pathLike(pattern: RegExp): Claim {
  return ({ path, before, after }) =>
    pattern.test(before.kind === "folder" || after.kind === "folder" ? `${path}/` : path);
}

export const LOCK_FILES: Claim = ({ path }) =>
  isLockFile(path) || /^(go\.work\.sum|Package\.resolved|\.terraform\.lock\.hcl)$/.test(nameOf(path));

export const MANIFESTS: Claim = pathLike(
  /(^|\/)(package\.json|pnpm-workspace\.yaml|deno\.jsonc?|Cargo\.toml|go\.mod|pyproject\.toml|Pipfile|Gemfile|composer\.json|pubspec\.yaml|[^/]+\.csproj)$/,
);

export const INSTALLED: Claim = pathLike(/(^|\/)(vendor\/|\.yarn\/|\.pnp\.|\.husky\/_\/|[^/]+\.egg-info\/)/);

export const CACHES_AND_LOGS: Claim = pathLike(
  /(^|\/)(\.?cache|\.[\w-]+[-_]cache|\.turbo|\.nx|\.vite|\.hypothesis|logs?)\/(?!.*\.([cm]?[jt]sx?|py|go|rs|rb|java|md)$)|(^|\/)\.\w+cache$|\.(log|pid|pyc|tsbuildinfo)$/,
);

export const DATABASES: Claim = pathLike(/\.(db|sqlite3?)(-wal|-shm|-journal)?$/);

export const SNAPSHOTS: Claim = pathLike(
  /(^|\/)(__\w*snapshots__|__screenshots__|[^/]+-snapshots|cassettes)\/|\.(snap(\.new)?|snapshot|ambr|golden|(received|verified)\.\w+)$/,
);

export const TEST_REPORTS: Claim = pathLike(
  /(^|\/)(coverage|htmlcov|\.nyc_output|test-results|test-reports|playwright-report)\/|(^|\/)(\.coverage(\.[^/]+)?|cover(age)?\.(xml|json|out)|lcov\.info|junit[^/]*\.xml)$/,
);

/** A test runner writes between the brackets of `toMatchInlineSnapshot()`, and nowhere else in the file. */
export const INLINE_SNAPSHOTS: Claim = (file) => {
  const outside = (text: string): string =>
    text.replace(/(InlineSnapshot\()\s*(?:`(?:\\.|[^`\\])*`,?)?/gs, "$1");
  return compared(
    file,
    (before, after) => before.includes("InlineSnapshot(") && sameWords(outside(before), outside(after)),
  );
};

const BUILD_FOLDERS_AND_NAMES =
  /(^|\/)(dist|target|_build|_site|CMakeFiles|\.(next|nuxt|output|svelte-kit|astro|build))\/|^((packages|apps|crates)\/[^/]+\/)?(build|out|obj)\/|\.(o|a|d|so|dylib|dll|exe|class|jar|wasm|whl|tgz|map|min\.(js|css)|bundle\.js)$/;
const PROGRAM_HEADER = /^(\x7FELF|MZ.{0,60}\0|\uFFFD{4}.{0,8}\0)/s; // oxlint-disable-line no-control-regex

export const BUILT: Claim = anyOf(pathLike(BUILD_FOLDERS_AND_NAMES), (file) =>
  PROGRAM_HEADER.test(file.text("after") ?? ""),
);

const GENERATED_NAMES = /(^|[/._-])(_*generated_*|gen|pb|pb2|g)[/._]/;
const GENERATED_MARK =
  /@generated\b|\b(auto-?|automatically )generated\b|\bgenerated (by|from|with|file|code)\b|\bdo not (edit|modify)\b/i;
const HEADER_LENGTH = 500;

export const GENERATED: Claim = anyOf(pathLike(GENERATED_NAMES), (file) =>
  GENERATED_MARK.test((file.text("after") ?? file.text("before") ?? "").slice(0, HEADER_LENGTH)),
);

const MIGRATION_FOLDERS = pathLike(/(^|\/)(migrations?|migrate|drizzle|alembic\/versions)\//i);

/** A tool adds migrations and keeps its own books. It is the person who edits one. */
export const MIGRATIONS: Claim = anyOf(
  (file) => MIGRATION_FOLDERS(file) && (file.before.kind === "absent" || /\.(json|toml)$/.test(file.path)),
  pathLike(/(^|\/)db\/(schema\.rb|structure\.sql)$/),
  DATABASES,
);

/** A formatter moves words and changes the punctuation between them. It adds and drops none. */
export const FORMATTED: Claim = (file) => compared(file, sameWords);

const IMPORTS = /^\s*(import\s+(type\s+)?[{(][^})]*[})].*|(import|from|use|using|#include)\b.*)$/gm;
const KEYWORDS = new Set(
  "var let const function return else type interface readonly mut self this new".split(" "),
);

/** A linter's fix may also change imports, keywords and operators. The names and numbers in a file stay. */
export const FIXED: Claim = (file) => {
  const names = (text: string): string =>
    [...new Set(wordsIn(text.replace(IMPORTS, "")))]
      .filter((word) => /[\p{L}\d]/u.test(word) && !KEYWORDS.has(word))
      .sort()
      .join(" ");
  return compared(file, (before, after) => names(before) === names(after));
};

function compared(file: ChangedFile, areAlike: (before: string, after: string) => boolean): boolean {
  const [before, after] = [file.text("before"), file.text("after")];
  return before !== undefined && after !== undefined && areAlike(before, after);
}

function sameWords(before: string, after: string): boolean {
  return wordsIn(before).sort().join(" ") === wordsIn(after).sort().join(" ");
}

/** Words, numbers by their value, and the operators that no formatter adds. */
function wordsIn(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+|\d*\.?\d+|[<>!?%=]/gu) ?? [];
  return words.map((word) => (/\d/.test(word) ? String(Number(word)) : word));
}
