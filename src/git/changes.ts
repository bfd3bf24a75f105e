import { join } from "node:path";
import { encodeName } from "../disk/names.ts";
import { fieldsOf } from "./entries.ts";
import { type GitOptions, type GitPlace, runGit } from "./run.ts";
import { inScratch } from "./scratch.ts";

export interface DirtyPath {
  path: string;
  staged: boolean;
}

/** What is staged, changed or untracked. A nested repository is one path. The index is only read. */
export async function dirtyPaths(place: GitPlace): Promise<DirtyPath[]> {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const lines = await gitList(place, args, { variables: { GIT_OPTIONAL_LOCKS: "0" } });
  return lines.map((line) => ({ path: line.slice(3).replace(/\/$/, ""), staged: !/^[ ?]/.test(line) }));
}

/** The mode of every path in a commit, as git spells it. */
export async function modesIn(place: GitPlace, commit: string): Promise<Map<string, string>> {
  const lines = await gitList(place, ["ls-tree", "-r", "-z", commit]);
  return new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(0, 6)]));
}

/** The files that git has been told not to look at, by a sparse checkout or `update-index`. */
export async function overlookedPaths(place: GitPlace): Promise<Set<string>> {
  const lines = await gitList(place, ["ls-files", "-v", "-z"]);
  return new Set(lines.filter((line) => /^[hSs]/.test(line)).map((line) => line.slice(2)));
}

/** Lets `read` look at files of a commit as a checkout would write them, filters and line ends applied. */
export function withCheckout<T>(
  place: GitPlace,
  commit: string,
  paths: string[],
  read: (folder: string) => T,
): Promise<T> {
  return inScratch(async (folder) => {
    const [index, files] = [join(folder, "index"), join(folder, "files")];
    await runGit(place, [...WHOLE_INDEX, "read-tree", commit], { index });
    await runGit(place, ["checkout-index", `--prefix=${files}/`, "-z", "--stdin"], {
      index,
      input: nulList(paths),
    });
    return read(files);
  });
}

/** A split index would leave its shared part in the repository. */
export const WHOLE_INDEX: string[] = ["-c", "core.splitIndex=false"];

/** For a commit that is only a means, and is on no branch. */
export const UNSIGNED_COMMIT: string[] =
  "-c user.name=keepundo -c user.email=keepundo@localhost commit-tree --no-gpg-sign".split(" ");

/** The fields of a command that ends each with a NUL. */
export async function gitList(place: GitPlace, args: string[], options?: GitOptions): Promise<string[]> {
  return fieldsOf(await runGit(place, args, options));
}

export function nulList(paths: string[]): Buffer {
  return Buffer.concat(paths.map((path) => encodeName(`${path}\0`)));
}
