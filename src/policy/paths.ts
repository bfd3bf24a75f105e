import type { Context } from "./context.ts";
import { MAX_LISTED_NAMES, MAX_WALKED_NAMES } from "./limits.ts";
import { fits, isKnown, UNKNOWN, withEllipses } from "./words.ts";

/** The context in the policy's one spelling of a path: absolute, with forward slashes. */
export interface Paths {
  cwd: string;
  workspace: string;
  home: string;
  /** Told by how the workspace is spelled. */
  onWindows: boolean;
  /** The path as seen from `cwd`, with its links left alone. */
  absolute(path: string, cwd: string): string;
  /** Where the path really leads. */
  real(path: string, cwd: string): string;
  /** An absolute path with `.git` for `GIT~1`, and so on. It follows no link. */
  withLongNames(path: string): string;
  /** The absolute paths that a word with wildcards stands for. */
  matches(word: string, cwd: string): string[];
  list(folder: string): readonly string[] | undefined;
  /** Empty once a line has walked as many names as it may. */
  entries: Context["entries"];
  isIgnored: Context["isIgnored"];
  isSecret(path: string): boolean;
  ownPaths: readonly string[];
}

const DRIVE = /^[a-z]:(?=[/\\]|$)/i;
const HOST = /^\/\/(?![.?]\/)[^/]+/;
const SHORT_NAME = /^[^.]{1,6}~\d(\.[^.]{1,3})?$/;
const WILDCARD = /[*?[]/;
/** Longer than any system takes, so the disk is not asked. */
export const LONGEST_PATH = 4096;

export function pathsOf(context: Context): Paths {
  const onWindows = DRIVE.test(context.workspace) || context.workspace.startsWith("\\\\");
  const spell = onWindows ? spellForWindows : (path: string) => path;
  const fold = (name: string) => (onWindows ? name.toLowerCase() : name);
  const hostOf = (path: string) => (onWindows && HOST.exec(path)?.[0]) || "";
  const ownHost = fold(hostOf(spell(context.workspace)));
  // To look at a share is to call its host.
  const isLocal = (path: string) =>
    onWindows ? ["", ownHost].includes(fold(hostOf(path))) : !DRIVE.test(path);
  const normalize = (path: string) => hostOf(path) + withoutDots(path.slice(hostOf(path).length));
  const isRooted = (path: string) => path.startsWith("/") || path.startsWith(UNKNOWN) || DRIVE.test(path);
  const join = (path: string, cwd: string) => (isRooted(spell(path)) ? spell(path) : `${cwd}/${spell(path)}`);
  const onDisk = (path: string) => isKnown(path) && path.length <= LONGEST_PATH && isLocal(path);
  const absolute = (path: string, cwd: string) => normalize(join(path, cwd));
  const list = (folder: string) => (onDisk(folder) ? context.list(folder) : undefined);
  let namesLeft = MAX_LISTED_NAMES;
  let walkLeft = MAX_WALKED_NAMES;

  function real(path: string, cwd = ""): string {
    const joined = join(path, cwd); // Not normalized yet: `link/..` is the parent of the link's target.
    return withLongNames(normalize(onDisk(joined) ? spell(context.resolve(joined)) : joined));
  }

  function withLongNames(path: string): string {
    return onWindows && path.includes("~") ? path.split("/").reduce(withLongName) : path;
  }

  /** A disk may not say what an 8.3 name stands for. Where it could be a name with a leading dot, it is taken for that. */
  function withLongName(folder: string, name: string): string {
    const names = (SHORT_NAME.test(name) && list(`${folder}/`)) || [];
    const isListed = names.some((each) => fold(each) === fold(name));
    const long = isListed ? undefined : names.find((each) => isShortForDotName(name, each));
    return `${folder}/${long ?? name}`;
  }

  function matchesIn(folder: string, pattern: string): string[] {
    if (!WILDCARD.test(pattern)) return [`${folder}/${pattern}`];
    const names = namesLeft > 0 ? (list(folder || "/") ?? []) : [];
    namesLeft -= names.length + 1;
    if (namesLeft <= 0 || pattern === "**") return [`${folder}/${UNKNOWN}`];
    const loose = fold(loosen(pattern));
    return names
      .filter((name) => fits(loose, fold(name)) && (pattern.startsWith(".") || !name.startsWith(".")))
      .map((name) => `${folder}/${name}`);
  }

  function matches(word: string, cwd: string): string[] {
    const path = absolute(word, cwd);
    if (!WILDCARD.test(word) || !onDisk(path)) return [];
    const [root = "", ...patterns] = path.split("/");
    return patterns.reduce((found, pattern) => found.flatMap((folder) => matchesIn(folder, pattern)), [root]);
  }

  function entries(folder: string): ReturnType<Context["entries"]> {
    const found = walkLeft > 0 && onDisk(folder) ? context.entries(folder) : [];
    walkLeft -= found.length;
    return found;
  }

  return {
    cwd: real(context.cwd),
    workspace: real(context.workspace),
    home: real(context.home),
    onWindows,
    ownPaths: context.ownPaths.map((path) => real(path)),
    absolute,
    real,
    withLongNames,
    matches,
    list,
    entries,
    isIgnored: (path, isFolder) => onDisk(path) && context.isIgnored(path, isFolder),
    isSecret: (path) => path.length <= LONGEST_PATH && context.isSecret(withEllipses(path)),
  };
}

/** Git Bash writes `C:\Users` as `/c/Users`, and WSL as `/mnt/c/Users`. To Windows, `.env.` and `.env::$DATA` are `.env`. */
function spellForWindows(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
    .replace(/^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/i, "$1:")
    .replace(/::\$(DATA|INDEX_ALLOCATION)(?=\/|$)/gi, "")
    .replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, "");
}

/** `.git` is `GIT~1`, and `.claude.json` is `CLAUDE~1.JSO`. */
function isShortForDotName(short: string, long: string): boolean {
  const [, stem, ending = ""] = /^\.(.+?)(\.[^.]+)?$/.exec(long) ?? [];
  if (stem === undefined) return false;
  const expected = `${stem.replace(/[. ]/g, "").slice(0, 6)}~${ending.slice(0, 4)}`;
  return short.replace(/~\d/, "~").toLowerCase() === expected.toLowerCase();
}

/** Drops `.` and `..`, but never cancels an unknown name, which may be several folders. */
function withoutDots(path: string): string {
  const [root = "", ...names] = path.split("/");
  const kept: string[] = [];
  for (const name of names) {
    if (name === "" || name === ".") continue;
    if (name !== "..") kept.push(name);
    else if (isKnown(kept.at(-1) ?? root)) kept.pop();
    else kept.push(UNKNOWN);
  }
  return `${root}/${kept.join("/")}`;
}

/** A pattern with `*` alone that matches at least all that the shell's pattern does. */
function loosen(pattern: string): string {
  const [open, close] = [pattern.indexOf("["), pattern.lastIndexOf("]")];
  const plain = open >= 0 && close > open ? `${pattern.slice(0, open)}*${pattern.slice(close + 1)}` : pattern;
  return plain.replaceAll("?", "*");
}

/** What follows `folder` in `path`: "" for the folder itself, `undefined` for a path outside it. */
export function below(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  const start = `${path}/`.slice(0, prefix.length);
  return start.toLowerCase() === prefix.toLowerCase() ? path.slice(prefix.length) : undefined;
}

export function contains(folder: string, path: string): boolean {
  return below(folder, path) !== undefined;
}

export function baseName(path: string): string {
  return path.split("/").findLast((name) => name !== "") ?? "";
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

/** A path as a person would name it: from the workspace, else from home. */
export function shortPath(path: string, paths: Paths): string {
  const fromHome = below(paths.home, path);
  return below(paths.workspace, path) || (fromHome === undefined ? path : `~/${fromHome}`);
}
