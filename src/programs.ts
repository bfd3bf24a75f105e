// Law: a program is started by its full path, and that is never found in the project, where an agent or a cloned
// repository can put a `git` of its own. A bare name would not do: Windows looks for it in the current folder first,
// and `npm run` puts the project's `node_modules/.bin` on PATH.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { systemCode } from "./fault.ts";
import { platform } from "./platform/index.ts";
import type { Variables } from "./platform/platform.ts";

const { programs, files } = platform;

/** Keeps `cmd.exe`, and so every `.cmd` file, from looking for programs in the current folder. */
export const NOT_IN_CURRENT_FOLDER: Variables = programs.notInCurrentFolder;

/** The full path of a program on PATH, outside the project that holds `folder`. A full path is taken as it is. */
export function findProgram(
  name: string,
  env: Variables = process.env,
  folder: string = process.cwd(),
): string | undefined {
  if (isAbsolute(name)) return existsSync(name) ? name : undefined;
  return findIn(foldersOutside(folder, env), name);
}

/** For what the user has asked to run from the project too: their own command, or a trusted project's language server. */
export function findAnywhereOnPath(name: string, env: Variables): string | undefined {
  return findIn(foldersOnPath(env), name);
}

/** This process's environment for a shell, which looks for the programs of its command line by itself. */
export function shellEnvironment(): Variables {
  const PATH = foldersOutside(process.cwd(), process.env).join(delimiter);
  return { ...process.env, ...NOT_IN_CURRENT_FOLDER, [programs.pathKey(process.env)]: PATH };
}

/** A relative path is never followed: it would lead into whichever project is open. */
function findIn(folders: string[], name: string): string | undefined {
  if (/[/\\]/.test(name)) return undefined;
  return folders
    .flatMap((folder) => programs.fileNames(name).map((each) => join(folder, each)))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() === true && (!files.hasExecutableBit || (stats.mode & 0o111) > 0);
}

function foldersOnPath(env: Variables): string[] {
  const path = env[programs.pathKey(env)];
  return path === undefined ? programs.systemFolders : programs.foldersIn(path);
}

function foldersOutside(folder: string, env: Variables): string[] {
  const project = projectOf(real(folder));
  const isInProject = (path: string): boolean => project.some((each) => isIn(each, path));
  return foldersOnPath(env).filter(
    (each) => programs.systemFolders.includes(each) || !(isInProject(each) || isInProject(real(each))),
  );
}

/** A folder, the repositories around it, and the main folder of any that is a worktree. None is a home folder or above one. */
function projectOf(folder: string): string[] {
  const project = [folder];
  for (let each = folder; dirname(each) !== each; each = dirname(each)) {
    const dotGit = join(each, ".git");
    if (!existsSync(dotGit)) continue;
    const pointer = statSync(dotGit).isFile() ? readFileSync(dotGit, "utf8") : "";
    const main = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(pointer)?.[1];
    project.push(each, ...(main ? [resolve(each, main)] : []));
  }
  const home = real(homedir());
  return project.filter((each) => dirname(each) !== each && !isIn(each, home));
}

function isIn(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
