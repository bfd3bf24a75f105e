import { Fault } from "../fault.ts";
import { askGit, branchAt, commitOf } from "./refs.ts";
import { type GitFolders, gitFoldersAt } from "./repository.ts";
import { type GitPlace, runGit, tryGit } from "./run.ts";
import { operationIn } from "./traces.ts";

/** Where the next commit would go. */
export interface Head {
  /** Missing on a branch that has no commit yet. */
  commit?: string;
  /** Missing when HEAD is detached. */
  branch?: string;
  /** The merge, rebase or the like that is under way. */
  operation?: string;
}

export async function headOf(place: GitPlace): Promise<Head> {
  const operation = operationIn(repositoryAt(place));
  const named = await askGit(place, ["rev-parse", "HEAD^{commit}", "--symbolic-full-name", "HEAD"]);
  const [, tip, name] = /^(\w+)\nrefs\/heads\/(.+)$/.exec(named ?? "") ?? [];
  if (tip) return { commit: tip, branch: name, operation };

  // It fails with git's reason if git will not work here, which would otherwise pass for a branch with no commit.
  const usable = runGit(place, ["rev-parse", "--git-dir"]);
  const [commit, branch] = await Promise.all([commitOf(place, "HEAD"), branchAt(place), usable]);
  return { commit, branch, operation };
}

/** The repository whose top is `place.cwd`. One further up, such as a home folder's, does not count. */
export function repositoryAt({ cwd }: GitPlace): GitFolders {
  const folders = gitFoldersAt(cwd);
  if (folders) return folders;
  throw new Fault("no-git", `${cwd} is not the top of a git repository.`, "`git init` makes it one.");
}

/** Whether git knows a name and an address to sign a commit with. */
export async function hasIdentity(place: GitPlace): Promise<boolean> {
  const answers = ["AUTHOR", "COMMITTER"].map((role) => tryGit(place, ["var", `GIT_${role}_IDENT`]));
  return (await Promise.all(answers)).every(({ code }) => code === 0);
}
