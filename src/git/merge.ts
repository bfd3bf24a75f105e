import { gitList, nulList } from "./changes.ts";
import { follow, following } from "./follow.ts";
import { indexFree, staleIndexNote, withIndexAt } from "./own-index.ts";
import { askGit, commitOf } from "./refs.ts";
import { gitFault, type GitPlace, runGit, tryGit } from "./run.ts";

const MERGE = "merge --quiet --no-edit --commit --no-squash --no-autostash --no-overwrite-ignore".split(" ");

/** Merges with the user's hooks and signer. If it throws, the branch and the files are as they were. */
export async function mergeCommit(
  place: GitPlace,
  commit: string,
  subject: string,
  index?: string,
): Promise<void> {
  const result = await tryGit(place, [...MERGE, "-m", subject, commit], { index });
  if (result.code === 0) return;
  if ((await commitOf(place, "MERGE_HEAD")) === commit) await runGit(place, ["merge", "--abort"], { index });
  throw gitFault("Nothing was merged. Git or one of its hooks said", result, "Fix that and merge again.");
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
    const followed = await following(place, [head, tree], paths);
    await follow(place, followed);
    await mergeCommit(place, commit, subject, index).catch(async (error: unknown) => {
      await follow(place, await following(place, [head, await commitOf(place, "HEAD")], paths, followed));
      throw error;
    });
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

function changedSince(place: GitPlace, from: string, to: string): Promise<string[]> {
  return gitList(place, ["diff-tree", "-r", "-z", "--name-only", from, to, "--"]);
}
