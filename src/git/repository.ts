import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemCode } from "../fault.ts";
import { findProgram } from "../programs.ts";

export type Environment = Record<string, string | undefined>;

/** Where one repository keeps its data. */
export interface GitFolders {
  workTree: string;
  /** This worktree's own: HEAD, the index. */
  own: string;
  /** Shared with linked worktrees: objects, refs, config. */
  common: string;
}

export function gitFoldersAt(workTree: string): GitFolders | undefined {
  const dotGit = join(workTree, ".git");
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  const pointer = stats?.isFile() ? /^gitdir: (.+)/.exec(textOf(dotGit))?.[1] : undefined;
  const own = pointer ? resolve(workTree, pointer.trim()) : dotGit;
  if (!stats || !existsSync(join(own, "HEAD"))) return undefined;
  return { workTree, own, common: resolve(own, textOf(join(own, "commondir")).trim()) };
}

/** The text of one of git's optional files. */
export function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** Variables that say where the user's settings are. */
const SETTINGS_VARIABLES = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/;

/** The user's environment without the `GIT_` variables that could point at another repository: all but their settings, and `kept`. */
export function gitEnvironment(env: Environment, kept?: RegExp): Environment {
  const passes = (name: string) =>
    !name.startsWith("GIT_") || SETTINGS_VARIABLES.test(name) || kept?.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => passes(name)));
}

/**
 * Runs a git command that only reads. It takes no lock, runs no hook, filter or signer, and fetches nothing.
 * It gives nothing when git is not installed or has no answer, as for a branch with no commit. A project outside git is
 * given by its folder.
 */
export function readGit(
  env: Environment,
  repository: GitFolders | string,
  args: string[],
  input = "",
): Promise<Buffer | undefined> {
  const [folders, project] =
    typeof repository === "string" ? [undefined, repository] : [repository, repository.workTree];
  const git = findProgram("git", env, project);
  if (!git) return Promise.resolve(undefined);
  const options = {
    env: { ...gitEnvironment(env), LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" },
    cwd: folders?.workTree,
    encoding: "buffer" as const,
    maxBuffer: 2 ** 30,
    timeout: 60_000,
    windowsHide: true,
  };
  const flags = [
    "-c",
    "core.fsmonitor=false",
    "-c",
    "log.showSignature=false",
    ...(folders ? [`--git-dir=${folders.own}`] : []),
  ];
  return new Promise((done, fail) => {
    const child = execFile(git, [...flags, ...args], options, (error, stdout) => {
      if (!error) done(stdout);
      else if (typeof error.code === "number" || systemCode(error) === "ENOENT") done(undefined);
      else fail(error);
    });
    // Git may leave without reading its input; how it ended is what counts.
    child.stdin?.on("error", () => {}).end(input);
  });
}
