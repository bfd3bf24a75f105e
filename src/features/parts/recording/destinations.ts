// In which workspaces a tool call may write.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, parse, resolve } from "node:path";
import { isAgentsOwn } from "../../../agents/own-files.ts";
import { Coverage } from "../../../disk/coverage.ts";
import { MAX_PATH, pathIn, resolved } from "../../../disk/paths.ts";
import { isPlainFileCommand } from "../../../engine/acting/outside.ts";
import type { RequestOf } from "../../../engine/core/call.ts";
import { isIgnored } from "../../../engine/core/ignored-by-git.ts";
import { isTooWide, projectAt, workspacesAround } from "../../../engine/core/locate.ts";
import { contextOf } from "../../../engine/core/policy-context.ts";
import type { beginCall } from "../../../engine/recording/calls.ts";
import { loadConfig, nearestWithSettings } from "../../../engine/settings/config.ts";
import { ifReadable } from "../../../fault.ts";
import { gitFoldersAt } from "../../../git/repository.ts";
import type { Places } from "../../../places.ts";
import { classify } from "../../../policy/index.ts";
import { registration } from "../../../store/registry.ts";

type ToolCall = RequestOf<typeof beginCall>;

/** One call starts no more workspaces than this. The turn names the rest as not covered. */
const MAX_GUESTS = 8;
const MAX_PLACES = 200;

/** Where programs install themselves. Some of those folders are git repositories, as Homebrew's and nvm's are. */
const INSTALLED = /[/\\](\.[^/\\]+|node_modules|[Hh]omebrew|AppData)([/\\]|$)/;

export interface Destination {
  /** The absolute paths that the call reaches there. */
  paths: string[];
  /** It is only given those paths, and may as well read them. */
  isMerelyNamed: boolean;
}

/**
 * Where a call may write, by the root of the workspace that is to record it. `singles` are the files that the thread
 * has had stored singly. They stay so, even if their folder becomes a project.
 */
export function destinationsOf(
  places: Places,
  home: string,
  call: ToolCall,
  singles: ReadonlySet<string>,
): Map<string, Destination> {
  const destinations = new Map<string, Destination>();
  const add = (root: string, path: string, isMerelyNamed = false): void => {
    const taken = destinations.has(root) || destinations.size < MAX_GUESTS ? root : home;
    const destination = destinations.get(taken) ?? { paths: [], isMerelyNamed };
    destination.paths.push(path);
    destinations.set(taken, destination);
  };
  const isAside = (path: string): boolean =>
    (isTooWide(home) || pathIn(home, path) === undefined) && isAgentsOwn(path) && !isFolder(path);
  const owners = new Map<string, string | undefined>();
  const ownerOf = (path: string): string | undefined => {
    if (singles.has(path)) return parse(path).root;
    const folder = isFolder(path) ? path : dirname(path);
    if (!owners.has(folder)) owners.set(folder, workspaceFor(places, home, folder));
    return owners.get(folder);
  };

  for (const path of call.paths?.map((each) => resolved(resolve(home, each))) ?? [])
    if (!isAside(path)) add(ownerOf(path) ?? (mayStoreSingly(places, path) ? parse(path).root : home), path);
  if (call.paths) return destinations;

  const { reached, erased, mentioned } = placesOf(home, call);
  for (const path of reached) if (!isAside(path)) add(ownerOf(path) ?? home, path);
  const erasedOutside = erased.filter((path) => pathIn(home, path) === undefined && !isTooWide(path));
  for (const root of erasedOutside.length > 0 ? workspacesAround(places, erasedOutside) : []) add(root, root);
  for (const single of singles)
    if (reached.some((folder) => !isTooWide(folder) && pathIn(folder, single)))
      add(parse(single).root, single);
  for (const path of mentioned) {
    const root = isAside(path) ? undefined : ownerOf(path);
    if (root && (!INSTALLED.test(root) || registration(places.data, root))) add(root, path, true);
  }
  return destinations;
}

/** The workspace of single files has only the user's general settings, so what those for a folder keep out is kept out here. */
function mayStoreSingly(places: Places, file: string): boolean {
  const isAllowed = (): boolean => {
    const folder = nearestWithSettings(places, dirname(file));
    if (folder === undefined) return true;
    const { capture } = loadConfig(places, folder).settings;
    const hidden = new Coverage(
      folder,
      { ...capture, exclude: [...capture.exclude, ...capture.secrets] },
      [],
    );
    return capture.enabled && !hidden.isExcluded(pathIn(folder, file) ?? "", false);
  };
  return ifReadable(isAllowed) ?? false;
}

/**
 * A home that is recorded covers the repositories in it, but no worktree and nothing that it ignores.
 * Gives nothing outside every project.
 */
function workspaceFor(places: Places, home: string, folder: string): string | undefined {
  const project = projectAt(places, folder);
  if (isTooWide(home) || pathIn(home, folder) === undefined) return project;
  if (!project || !pathIn(home, project)) return home;
  const git = gitFoldersAt(project);
  const isRecorded = gitFoldersAt(home) ?? registration(places.data, home);
  if (!isRecorded || (git && git.own !== git.common)) return project;
  return git && isIgnored(project, true) ? project : workspaceFor(places, home, dirname(project));
}

/** Where a call's writing commands run and what they plainly write, and the paths that they are merely given. */
function placesOf(
  home: string,
  { command, shell, attended, reaches = [] }: ToolCall,
): { reached: string[]; erased: string[]; mentioned: string[] } {
  const cwd = resolve(home, attended?.cwd ?? ".");
  const line =
    command === undefined ? undefined : classify(command, { ...contextOf(home, [], []), cwd }, shell);
  const commands = line?.findings.filter(
    (each) => each.mayWrite && !each.transparent && each.words.length > 0,
  );
  const programs = commands?.filter(({ words }) => !isPlainFileCommand(words));
  // A line that starts in one folder may do all its work in another.
  const told = reaches.filter((path) => resolve(home, path) !== cwd);
  const known = [...(programs?.map((each) => each.cwd ?? cwd) ?? []), ...(line?.writes ?? []), ...told];
  const mentioned = programs
    ? programs.flatMap(({ words, cwd: folder = cwd }) => pathsAmong(words.slice(1), folder))
    : pathsAmong(attended?.names ?? [], cwd);
  const limited = (paths: string[]): string[] =>
    [...new Set(paths)].slice(0, MAX_PLACES).map((path) => resolved(resolve(home, path)));
  return {
    reached: limited(line && known.length > 0 ? known : [cwd, ...known]),
    erased: limited(line?.erases ?? []),
    mentioned: limited(mentioned),
  };
}

/** Also those within a word, as in `--prefix=../api` or a script's `open("../api/db.py")`. */
function pathsAmong(words: readonly string[], folder: string): string[] {
  return words
    .flatMap((word) => [word, ...word.split(/[\s"'`=,;()]+/)])
    .filter((word) => word.length < MAX_PATH && /[/\\]|^\.\.$/.test(word))
    .slice(0, MAX_PLACES)
    .map((word) => resolve(folder, word.replace(/^~(?=[/\\])/, homedir)));
}

function isFolder(path: string): boolean {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}
