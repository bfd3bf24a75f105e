import { writeFile } from "node:fs/promises";
import type { Fault } from "../fault.ts";
import { gitList, nulList } from "./changes.ts";
import { follow, following } from "./follow.ts";
import { indexFree, staleIndexNote, withIndexAt } from "./own-index.ts";
import { askGit, commitOf } from "./refs.ts";
import { gitFault, type GitPlace, type GitResult, runGit, tryGit } from "./run.ts";

const MERGE = "merge --quiet --no-edit --commit --no-squash --no-autostash --no-overwrite-ignore".split(" ");

/**
 * An alias that runs a merge in an index of its own and, if that fails, puts back the files and the real index at the
 * paths in `INDEX.paths`. Git's own shell does so even if we have been killed meanwhile. A merge that was left under
 * way would cost the user their staged work as soon as they aborted it.
 */
const OR_TAKE_BACK = `!or_take_back() {
  git "$@" && return
  git reset --quiet --merge
  paths="$GIT_INDEX_FILE.paths"
  unset GIT_INDEX_FILE
  test -s "$paths" && git --literal-pathspecs reset --quiet --pathspec-from-file="$paths" --pathspec-file-nul
  return 1
}; or_take_back`;

/** Merges with the user's hooks and signer. If it throws, the branch and the files are as they were. */
export async function mergeCommit(place: GitPlace, commit: string, subject: string): Promise<void> {
  const result = await tryGit(place, [...MERGE, "-m", subject, commit]);
  if (result.code === 0) return;
  if ((await commitOf(place, "MERGE_HEAD")) === commit) await runGit(place, ["merge", "--abort"]);
  throw notMerged(result);
}

/**
 * Git makes no merge commit beside staged work, so this merges in an index that has none, and brings the real one
 * along: beforehand too, in case we are killed during a hook. Nothing may be staged at a path that the merge changes.
 * Gives what the user should know.
 */
export async function mergeBesideStaged(
  place: GitPlace,
  head: string,
  commit: string,
  subject: string,
): Promise<string[]> {
  await withIndexAt(place, head, async (index) => {
    const tree = await askGit(place, ["merge-tree", "--write-tree", head, commit]);
    const paths = tree ? await changedSince(place, head, tree) : [];
    await writeFile(`${index}.paths`, nulList(paths));
    const followed = await following(place, [head, tree], paths);
    await follow(place, followed);
    try {
      const alias = ["-c", `alias.merge-beside-staged=${OR_TAKE_BACK}`, "merge-beside-staged"];
      const result = await tryGit(place, [...alias, ...MERGE, "-m", subject, commit], { index });
      if (result.code !== 0) throw notMerged(result);
    } catch (error) {
      // The alias may have run out of time, or have found the index locked.
      await follow(place, await following(place, [head, await commitOf(place, "HEAD")], paths, followed));
      throw error;
    }
  });
  try {
    const merged = await changedSince(place, head, "HEAD");
    await indexFree(place);
    // With no paths, it would reset them all.
    if (merged.length > 0) {
      const reset = ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
      await runGit(place, ["--literal-pathspecs", ...reset], { input: nulList(merged) });
    }
    return [];
  } catch (error) {
    return [staleIndexNote(error)];
  }
}

function notMerged(result: GitResult): Fault {
  return gitFault("Nothing was merged. Git or one of its hooks said", result, "Fix that and merge again.");
}

function changedSince(place: GitPlace, from: string, to: string): Promise<string[]> {
  return gitList(place, ["diff-tree", "-r", "-z", "--name-only", from, to, "--"]);
}
