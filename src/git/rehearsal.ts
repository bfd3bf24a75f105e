import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { gitList, nulList, UNSIGNED_COMMIT, WHOLE_INDEX } from "./changes.ts";
import { fieldsOf } from "./entries.ts";
import { repositoryAt } from "./head.ts";
import { gitFault, type GitOptions, type GitPlace, gitText, runGit, tryGit } from "./run.ts";
import { inScratch } from "./scratch.ts";

/** Commits and merges whose objects go to a scratch folder, so that a preview leaves nothing in the repository. */
export interface Rehearsal {
  /** `head` with these paths as they are on the disk. It is `head` itself if they make no difference. */
  commit(place: GitPlace, head: string, paths: string[]): Promise<string>;
  /** The tree that merging gives, and the paths that conflict in it. */
  merge(place: GitPlace, ours: string, theirs: string): Promise<{ tree: string; conflicts: string[] }>;
  /** The paths that differ between two commits or trees, with their mode on each side that has them. */
  differences(from: string, to: string): Promise<Map<string, { before?: string; after?: string }>>;
}

export function rehearse<T>(repository: GitPlace, work: (rehearsal: Rehearsal) => Promise<T>): Promise<T> {
  return inScratch(async (folder) => {
    const objects = join(folder, "objects");
    await mkdir(objects);
    // Quoted, since a path may hold the character that parts a list of them.
    const real = `"${join(repositoryAt(repository).common, "objects").replace(/["\\]/g, "\\$&")}"`;
    const variables = { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: real };
    return work({
      commit: (place, head, paths) => commit(place, head, paths, { variables, index: join(folder, "index") }),
      merge: (place, ours, theirs) => merge(place, ours, theirs, { variables }),
      differences: (from, to) => differences(repository, from, to, { variables }),
    });
  });
}

async function commit(place: GitPlace, head: string, paths: string[], options: GitOptions): Promise<string> {
  if (paths.length === 0) return head;
  await runGit(place, [...WHOLE_INDEX, "read-tree", head], options);
  const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await runGit(place, [...WHOLE_INDEX, ...update], { ...options, input: nulList(paths) });
  const tree = await gitText(place, [...WHOLE_INDEX, "write-tree"], options);
  if (tree === (await gitText(place, ["rev-parse", `${head}^{tree}`]))) return head;
  return gitText(place, [...UNSIGNED_COMMIT, "-m", "A preview", "-p", head, tree], options);
}

async function merge(
  place: GitPlace,
  ours: string,
  theirs: string,
  options: GitOptions,
): ReturnType<Rehearsal["merge"]> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const result = await tryGit(place, args, options);
  const [tree, ...conflicts] = fieldsOf(result.stdout);
  if (tree && result.code <= 1) return { tree, conflicts: [...new Set(conflicts.filter(Boolean))] };
  throw gitFault(
    "The merge could not be previewed",
    result,
    "That needs git 2.38 or later. Apply works with any.",
  );
}

async function differences(
  place: GitPlace,
  from: string,
  to: string,
  options: GitOptions,
): ReturnType<Rehearsal["differences"]> {
  const fields = await gitList(
    place,
    ["diff-tree", "-r", "-z", "--raw", "--no-renames", from, to, "--"],
    options,
  );
  const found = new Map<string, { before?: string; after?: string }>();
  for (let at = 0; at < fields.length; at += 2) {
    const [before, after] = (fields[at] ?? "")
      .slice(1)
      .split(" ", 2)
      .map((mode) => (Number(mode) ? mode : undefined));
    found.set(fields[at + 1] ?? "", { before, after });
  }
  return found;
}
