import { hash } from "node:crypto";
import ignore, { type Ignore } from "ignore";
import { platform } from "../platform/index.ts";

/** No path is longer, and a pattern that is much longer cannot be compiled. */
const MAX_PATTERN = 4096;

/** What git knows of one repository in the workspace. Paths are relative to the repository. */
export interface Repository {
  isLinkedWorktree: boolean;
  /** The user's global ignore file and the repository's `info/exclude`, as one text. */
  excludes: string;
  isTracked(path: string): boolean;
  /** The names directly in a folder that are tracked or hold something tracked. */
  trackedIn(folder: string): string[];
}

/** The ignore rules in force in one folder. */
export interface IgnoreRules {
  /** The folder of the repository that they belong to. */
  top: string;
  repository: Repository;
  matcher: Ignore;
  digest: string;
}

export function matcherOf(patterns: string | readonly string[] | Ignore): Ignore {
  const matcher = ignore({ ignorecase: platform.files.foldsCase, allowRelativePaths: true });
  return [patterns].flat().reduce<Ignore>(withPatterns, matcher);
}

function withPatterns(matcher: Ignore, more: string | Ignore): Ignore {
  return matcher.add(
    typeof more === "string" ? more.split(/\r?\n/).filter(({ length }) => length <= MAX_PATTERN) : more,
  );
}

export function rulesAtTop(top: string, repository: Repository): IgnoreRules {
  return { top, repository, matcher: matcherOf(repository.excludes), digest: digestOf(repository.excludes) };
}

/** Adds a folder's `.gitignore`. Its patterns are rewritten to start at the top, so that one matcher holds them all. */
export function withIgnoreFile(rules: IgnoreRules, folder: string, text: string): IgnoreRules {
  const prefix = inRepository(rules, folder).replace(/[\\*?[\] ]/g, "\\$&");
  const patterns = text
    .replace(/^\ufeff/, "")
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "" && !line.startsWith("#"))
    .map((line) => (prefix ? rebased(line, prefix) : line));
  return {
    ...rules,
    matcher: patterns.reduce(withPatterns, matcherOf(rules.matcher)),
    digest: digestOf(rules.digest + folder + text),
  };
}

/** A matcher remembers every path that it was asked about, which after a full scan is most of them. */
export function dropAnswers(places: Iterable<{ rules: IgnoreRules }>): void {
  for (const rules of new Set(Array.from(places, (place) => place.rules)))
    rules.matcher = matcherOf(rules.matcher);
}

export function ignores(rules: IgnoreRules, path: string, isFolder: boolean): boolean {
  return rules.matcher.ignores(inRepository(rules, path) + (isFolder ? "/" : ""));
}

export function inRepository({ top }: IgnoreRules, path: string): string {
  return top ? path.slice(top.length + 1) : path;
}

function rebased(line: string, prefix: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length).replace(/^\\(?=[#!])/, "");
  const anchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${negation}/${prefix}/${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

function digestOf(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 12);
}
