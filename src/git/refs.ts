import { type GitPlace, tryGit } from "./run.ts";

/** The commit that a name stands for, if it stands for one. */
export function commitOf(place: GitPlace, name: string): Promise<string | undefined> {
  return askGit(place, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
}

/** The branch that is checked out. A detached HEAD has none. */
export async function branchAt(place: GitPlace): Promise<string | undefined> {
  return (await askGit(place, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "");
}

/** The latest commit that `commit` has in common with any of `others`. */
export function mergeBase(place: GitPlace, commit: string, others: string[]): Promise<string | undefined> {
  return askGit(place, ["merge-base", commit, ...others]);
}

/** The output of a question that git may answer with "there is none". */
export async function askGit(place: GitPlace, args: string[]): Promise<string | undefined> {
  const { code, stdout } = await tryGit(place, args);
  return (code === 0 && stdout.toString().trim()) || undefined;
}
