import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Fault } from "../../fault.ts";
import { branchAt, commitOf } from "../../git/refs.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { gitFault, type GitPlace, gitText, tryGit } from "../../git/run.ts";
import { linkedWorktrees, mainOf, mainOrSelf } from "../../git/worktrees.ts";
import { storeFolder } from "../../store/registry.ts";
import type { Core } from "../../engine/core/core.ts";
import { putOrigin } from "./origin.ts";

export interface WorktreeOrder {
  /** Names the folder and a new branch, as far as those can hold it. */
  name: string;
  /** Where a new branch starts. Without it, at HEAD. */
  commit?: string;
  /** This branch, made at `commit` if there is none, in place of one that is named after `name`. */
  branch?: string;
}

export interface MadeWorktree {
  name: string;
  root: string;
  branch: string;
  /** The commit that is checked out. */
  commit: string;
}

const MAX_NAME = 48;

/** Makes a worktree among keepundo's own. If git or a hook fails, nothing of it stays. */
export async function makeWorktree(
  { root, places, env }: Pick<Core, "root" | "places" | "env">,
  order: WorktreeOrder,
): Promise<MadeWorktree> {
  const here = { env, cwd: root };
  const start = await commitToStartAt(here, order.commit);
  const home = join(places.worktrees, basename(storeFolder(places.data, mainOrSelf(root))));
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const branches = (
    await gitText(here, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])
  ).split("\n");
  // Some file systems take names that differ only in case for one.
  const taken = new Set(
    [
      ...linkedWorktrees(root).map(({ workTree }) => basename(workTree)),
      ...(order.branch === undefined ? branches.map((each) => each.replace(/\/.*/, "")) : []),
    ].map((each) => each.toLowerCase()),
  );
  // A folder that has had a store keeps its name, since a worktree that was removed may be recovered.
  const isUsed = (folder: string): boolean =>
    taken.has(basename(folder).toLowerCase()) || existsSync(storeFolder(places.data, folder));
  const folder = claim(join(realpathSync.native(home), slugOf(order.name)), isUsed);

  const name = basename(folder);
  const branch = order.branch ?? name;
  const isNew = !branches.includes(branch);
  const commit = isNew ? start : await commitToStartAt(here, `refs/heads/${branch}`);
  const branched = isNew ? await tryGit(here, ["branch", "--no-track", "--", branch, start]) : undefined;
  const added = branched?.code
    ? branched
    : await tryGit(here, ["worktree", "add", "--quiet", "--", folder, branch]);
  const folders = added.code === 0 ? gitFoldersAt(folder) : undefined;
  if (!folders) {
    await unmakeWorktree(here, folder, branched?.code === 0 ? { branch, commit } : undefined);
    throw gitFault("No worktree was made. Git or one of its hooks said", added);
  }
  // The commits of another worktree or of a given branch are not in the main workspace, and so are part of this one's work.
  const isApart = mainOf(root) !== undefined || order.branch !== undefined;
  const base = isApart ? undefined : { commit, branch: await branchAt(here) };
  putOrigin(folders, { base: base?.commit, baseBranch: base?.branch, branch: isNew ? branch : undefined });
  return { name, root: folder, branch, commit };
}

/** Makes the first free folder of this name. Of two starts at once, only one can. */
function claim(stem: string, isUsed: (folder: string) => boolean): string {
  for (let number = 1; ; number++) {
    const folder = number === 1 ? stem : `${stem}-${number}`;
    if (!isUsed(folder) && mkdirSync(folder, { recursive: true }) !== undefined) return folder;
  }
}

/** For a worktree in which nobody has worked yet. Whatever of it was not made is passed over. */
export async function unmakeWorktree(
  here: GitPlace,
  folder: string,
  made: { branch: string; commit: string } | undefined,
): Promise<void> {
  await tryGit(here, ["worktree", "remove", "--force", folder]);
  rmSync(folder, { recursive: true, force: true });
  if (made) await tryGit(here, ["update-ref", "-d", `refs/heads/${made.branch}`, made.commit]);
}

async function commitToStartAt(here: GitPlace, name: string | undefined): Promise<string> {
  if (!gitFoldersAt(here.cwd))
    throw new Fault(
      "no-worktree",
      `${here.cwd} is not a git repository.`,
      "A worktree needs one: `git init`.",
    );
  const commit = await commitOf(here, name ?? "HEAD");
  if (commit) return commit;
  throw name === undefined
    ? new Fault("no-worktree", "This branch has no commit for a worktree to start from.", "Commit first.")
    : new Fault("no-worktree", `The repository has no commit ${name}.`, "Fetch it, or start from another.");
}

/** A name that every file system and git take. */
function slugOf(name: string): string {
  const words = Array.from(name.replace(/[^\p{L}\p{N}_.]+/gu, "-"))
    .slice(0, MAX_NAME)
    .join("");
  const slug = words.replace(/\.{2,}/g, ".").replace(/^[-.]+|([-.]|\.lock)+$/g, "");
  return slug && slug !== "HEAD" ? slug : "worktree";
}
