import { encodeName } from "../disk/names.ts";
import { mergeYielding } from "../ledger/merge.ts";
import { type Line, readText, textBytes } from "../ledger/text.ts";
import { nulList } from "./changes.ts";
import { blobIds } from "./conversion.ts";
import { committedEntries, type GitEntry, MODES, sameEntry, stagedEntries } from "./entries.ts";
import { repositoryAt } from "./head.ts";
import { hashOf } from "./index-file.ts";
import { Objects } from "./objects.ts";
import { indexFree } from "./own-index.ts";
import { gitFault, type GitPlace, tryGit } from "./run.ts";

// The user's index must follow a commit that is made beside it, or it would seem to reverse that commit.

/** What the index is to have at each path. Nothing stands for a removal. */
export type Updates = Map<string, GitEntry | undefined>;

/** One path of the index, as it was and as it is once it has followed. */
export interface IndexChange {
  path: string;
  was?: GitEntry;
  now?: GitEntry;
  /** It goes back to being only intended, as by `git add -N`. */
  intended?: boolean;
}

export async function updateIndex(place: GitPlace, updates: Updates, index?: string): Promise<void> {
  const none = { mode: "0", id: "0".repeat(hashOf(repositoryAt(place)) === "sha1" ? 40 : 64) };
  const records = [...updates]
    .sort(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .map(([path, { mode, id } = none]) => encodeName(`${mode} ${id}\t${path}\0`));
  const result = await tryGit(place, ["update-index", "-z", "--index-info"], {
    index,
    input: Buffer.concat(records),
  });
  // Git passes over a name that it will not have, such as `.GIT/x`, with a word and no failure.
  if (result.code !== 0 || result.stderr.includes("Ignoring path"))
    throw gitFault("git update-index failed", result);
}

/**
 * What the index must have at `paths` when HEAD goes from one tree to another. What was staged in the same files
 * stays staged. It starts from the index as it was before `earlier`, wherever nobody has changed that since.
 * In the `superseded` paths, what was staged is an older state of what the new tree has, and gives way to it.
 */
export async function following(
  place: GitPlace,
  [from, to]: [from: string | undefined, to: string | undefined],
  paths: string[],
  earlier: IndexChange[] = [],
  superseded: string[] = [],
): Promise<IndexChange[]> {
  const trees = await Promise.all([committedEntries(place, from, paths), committedEntries(place, to, paths)]);
  return followingEntries(place, trees, paths, earlier, superseded);
}

/** The same, for a caller that knows what both trees have at `paths`. */
export async function followingEntries(
  place: GitPlace,
  [base, theirs]: [from: Updates, to: Updates],
  paths: string[],
  earlier: IndexChange[],
  superseded: string[],
): Promise<IndexChange[]> {
  await indexFree(place);
  const ours = await stagedEntries(place, paths);
  const outdated = new Set(superseded);
  const originals = new Map(earlier.map((each) => [each.path, each]));
  const objects = new Objects(place.env, repositoryAt(place));
  const found: IndexChange[] = [];
  for (const path of paths) {
    const [old, was, made, original] = [
      base.get(path),
      ours.get(path),
      theirs.get(path),
      originals.get(path),
    ];
    const staged = original && sameEntry(original.now, was) ? original.was : was;
    const intended = isIntended(objects, old, staged);
    let now = staged;
    const givesWay = !sameEntry(old, made) && outdated.has(path);
    if (sameEntry(old, staged) || (made && intended) || givesWay) now = made;
    else if (old && staged && made && !sameEntry(staged, made) && !sameEntry(old, made))
      now = await merged(place, objects, old, staged, made);
    if (!sameEntry(was, now) && !was?.unmerged) found.push({ path, was, now, intended: intended && !made });
  }
  return found;
}

export async function follow(place: GitPlace, followed: IndexChange[]): Promise<void> {
  if (followed.length === 0) return;
  await updateIndex(
    place,
    new Map(followed.map(({ path, now, intended }) => [path, intended ? undefined : now])),
  );
  const intended = followed.flatMap((each) => (each.intended ? each.path : []));
  const add = ["add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
  // It fails for a file that is gone, which is then rightly left out.
  if (intended.length > 0) await tryGit(place, ["--literal-pathspecs", ...add], { input: nulList(intended) });
}

/** `git add -N` stages an empty blob, which stands for nothing. */
function isIntended(
  objects: Objects,
  committed: GitEntry | undefined,
  staged: GitEntry | undefined,
): boolean {
  return !committed && staged !== undefined && objects.isBlob(Buffer.alloc(0), staged.id);
}

async function merged(
  place: GitPlace,
  objects: Objects,
  was: GitEntry,
  staged: GitEntry,
  made: GitEntry,
): Promise<GitEntry> {
  const mode = staged.mode === was.mode ? made.mode : staged.mode;
  if (staged.id === was.id) return { mode, id: made.id };
  const blobs = await objects.read([was.id, staged.id, made.id]);
  const linesOf = ({ id }: GitEntry): Line[] | undefined => {
    const bytes = blobs.get(id);
    const text = bytes && readText(bytes);
    return text?.encoding === "bytes" ? text.lines : undefined;
  };
  const [base, ours, theirs] = [was, staged, made].map(linesOf);
  if (!base || !ours || !theirs || mode === MODES.link) return { mode, id: staged.id };
  const bytes = textBytes({ encoding: "bytes", lines: mergeYielding({ base, ours, theirs }) });
  const [id = staged.id] = await blobIds(place, [bytes], { write: true });
  return { mode, id };
}
