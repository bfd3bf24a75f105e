import { existsSync } from "node:fs";
import { childOf, isWithin, nameOf } from "../history/path.ts";
import type { Uncovered } from "../history/version.ts";
import { located } from "./names.ts";
import { holdsSingleFiles } from "./paths.ts";
import { ignores, inRepository, matcherOf, type IgnoreRules } from "./rules.ts";
import { hasSecretName } from "./secrets.ts";

/** The user's patterns, written like lines of a `.gitignore`. */
export interface Patterns {
  include: readonly string[];
  exclude: readonly string[];
  secrets: readonly string[];
}

const DEPENDENCY_FOLDERS = new Set([
  "node_modules",
  "bower_components",
  ".pnpm-store",
  ".venv",
  "__pycache__",
  ".tox",
  ".nox",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
  ".gradle",
  ".terraform",
]);

/** Names that are a Python environment only if they hold one. */
const MAYBE_ENVIRONMENTS = new Set(["venv", "env", ".env"]);

const CACHES =
  /^(\.(next|nuxt|output|svelte-kit|turbo|vite|angular|dart_tool)|\.([\w-]+[-_])?cache|Pods|venv)$/;

/** Whether a folder's name alone says that a tool made it, and can make it again. */
export function isCache(name: string): boolean {
  return DEPENDENCY_FOLDERS.has(name) || CACHES.test(name);
}

/** Decides which paths are captured, and which of them are sealed. */
export class Coverage {
  readonly #root: string;
  readonly #ownFolders: readonly string[];
  readonly #includedFolders: readonly string[];
  readonly #includes: Matches;
  readonly #excludes: Matches;
  readonly #secrets: Matches;

  /** `ownPaths` are keepundo's own files, should they lie in the workspace. */
  constructor(root: string, { include, exclude, secrets }: Patterns, ownPaths: readonly string[]) {
    this.#root = root;
    this.#ownFolders = ownPaths;
    const isWalked = !holdsSingleFiles(root);
    this.#includes = matches(isWalked ? include : []);
    this.#excludes = matches(exclude);
    this.#secrets = matches(secrets);
    this.#includedFolders = isWalked ? [...include, ...secrets].map(fixedFolder).filter(Boolean) : [];
  }

  /** Exclusion wins over everything. */
  isExcluded(path: string, isFolder: boolean): boolean {
    return this.#excludes(path, isFolder) || this.#ownFolders.includes(path);
  }

  isSecret(path: string): boolean {
    return hasSecretName(path) || this.#secrets(path, false);
  }

  /** Why a path is left out unless something asks for it. `inherited` is its folder's answer. */
  ignoredAs(
    rules: IgnoreRules,
    path: string,
    isFolder: boolean,
    inherited: Uncovered | undefined,
  ): Uncovered | undefined {
    const why = inherited ?? (isFolder && this.#holdsDependencies(path) ? "dependencies" : undefined);
    if (!why && !ignores(rules, path, isFolder)) return undefined;
    if (this.#includes(path, isFolder)) return undefined;
    if (!isFolder && (this.isSecret(path) || rules.repository.isTracked(inRepository(rules, path))))
      return undefined;
    return why ?? "ignored";
  }

  /** Whether an ignored folder must be listed, since a pattern of the user's points into it. */
  leadsToIncluded(folder: string): boolean {
    return this.#includedFolders.some((included) => isWithin(included, folder) || isWithin(folder, included));
  }

  #holdsDependencies(folder: string): boolean {
    const name = nameOf(folder);
    if (MAYBE_ENVIRONMENTS.has(name)) return existsSync(located(this.#root, childOf(folder, "pyvenv.cfg")));
    return DEPENDENCY_FOLDERS.has(name);
  }
}

type Matches = (path: string, isFolder: boolean) => boolean;

function matches(patterns: readonly string[]): Matches {
  if (patterns.length === 0) return () => false;
  const matcher = matcherOf(patterns);
  return (path, isFolder) => matcher.ignores(isFolder ? `${path}/` : path);
}

/** The folders at the start of a pattern that have no wildcard in them. */
function fixedFolder(pattern: string): string {
  return /^\/?([^!*?[\\]*)\//.exec(pattern)?.[1] ?? "";
}
