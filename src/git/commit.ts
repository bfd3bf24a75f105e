import { Fault, faultData, stalePlan } from "../fault.ts";
import { blobIds, type Conversions, conversionsOf } from "./conversion.ts";
import { committedEntries, type GitEntries, MODES, sameEntry, stagedEntries } from "./entries.ts";
import {
  follow,
  type IndexChange,
  following,
  followingEntries,
  updateIndex,
  type Updates,
} from "./follow.ts";
import { type Head, headOf, repositoryAt } from "./head.ts";
import { indexFile } from "./index-file.ts";
import { type BlobPair, Objects } from "./objects.ts";
import { indexFree, staleIndexNote, withIndexAt } from "./own-index.ts";
import { askGit, branchAt, commitOf } from "./refs.ts";
import { gitFault, type GitOptions, type GitPlace, gitText, runGit, tryGit } from "./run.ts";
import { stampOf } from "./traces.ts";

/** A file as it would be on the disk, before git's filters. A link's bytes are its target. */
export interface FileContent {
  mode: string;
  bytes: Buffer;
  /** It has the user's own changes as they are now, so what they had staged of it is out of date. */
  supersedesStaged?: boolean;
}

/** What each path is to hold. Nothing stands for a deletion. Ask `unaddable` first. */
export type Contents = ReadonlyMap<string, FileContent | undefined>;

export interface Committed {
  commit: string;
  /** The files in which the commit is not what was planned. */
  byHook: Map<string, BlobPair>;
  /** What the user should know: what a hook changed, an index that could not follow. */
  notes: string[];
}

/** A commit that git is about to be asked for. It is plain data, with which another process can finish the work. */
export interface BegunCommit {
  head: Head;
  tree: string;
  paths: string[];
  /** What is done to the user's index beforehand. */
  followed: IndexChange[];
  /** The paths whose content `supersedesStaged`. */
  superseded?: string[];
}

/** For a caller that must be able to go on after a crash. */
export interface CommitWatcher {
  /** Nothing of the user's has been changed yet. `index` is the commit's own. */
  begun(commit: BegunCommit, index: string): Promise<void>;
  /** Git has started, and goes on even if this process is killed. */
  started: (pid: number) => void;
}

export interface CommitOptions {
  watcher?: CommitWatcher;
  /** What `head` has at the paths, if the caller has asked git already. */
  entries?: GitEntries;
  /** The same for how git reads them. */
  conversions?: Conversions;
}

/**
 * Commits `contents` on top of `head`, with the user's filters, hooks and signer. No working file is written, and
 * whatever is staged stays staged and out of the commit. If it throws, there is no commit.
 *
 * The user's index gets the lines first. Otherwise, if we were killed during a hook, git would finish the commit and
 * their next one would reverse it.
 */
export async function commitContents(
  place: GitPlace,
  head: Head,
  contents: Contents,
  message: string,
  { watcher, entries, conversions }: CommitOptions = {},
): Promise<Committed> {
  const paths = [...contents.keys()];
  const before = entries ?? (await committedEntries(place, head.commit, paths));
  const storing = stored(place, contents, before, conversions);
  // It is awaited below, unless the index cannot be had. That is then the failure to report.
  storing.catch(() => {});
  return withIndexAt(place, head.commit, async (index) => {
    const updates = await storing;
    await updateIndex(place, updates, index);
    const tree = await gitText(place, ["write-tree"], { index });
    await unmoved(place, head);
    const superseded = paths.filter((path) => contents.get(path)?.supersedesStaged);
    const followed = await followingEntries(place, [before, updates], paths, [], superseded);
    const begun = { head, tree, paths, followed, superseded };
    await watcher?.begun(begun, index);
    await follow(place, begun.followed);
    const followedStamp = indexStamp(place);
    const options = { index, input: message, onStart: watcher?.started };
    const commit = await committed(place, head, options).catch(async (error: unknown) => {
      // Git can be ended for its time in a hook that runs after the commit.
      const late = faultData(error).code === "git-failed" && (await commitOnBranch(place, head));
      if (late) return late;
      await settleIndex(place, begun, []);
      throw error;
    });
    return afterCommit(place, begun, commit, followedStamp);
  });
}

/** For a commit whose end nobody saw: brings the index along if git made it, and back if not. */
export async function finishCommit(place: GitPlace, begun: BegunCommit): Promise<Committed | undefined> {
  const { head, paths } = begun;
  const commit = (await commitOnBranch(place, head)) ?? (await commitAfter(place, head, "HEAD"));
  const changed = commit && (await new Objects(place.env, repositoryAt(place)).diff(head.commit, commit));
  if (commit && changed && paths.some((path) => changed.has(path))) return afterCommit(place, begun, commit);
  await settleIndex(place, begun, []);
  return undefined;
}

/** Makes the index follow HEAD to wherever that is now, in the commit's paths and in `others`. */
async function settleIndex(
  place: GitPlace,
  { head, paths, followed, superseded }: BegunCommit,
  others: string[],
): Promise<void> {
  const all = [...new Set([...paths, ...others])];
  await follow(
    place,
    await following(place, [head.commit, await commitOf(place, "HEAD")], all, followed, superseded),
  );
}

async function committed(place: GitPlace, head: Head, options: GitOptions): Promise<string> {
  const result = await tryGit(place, ["commit", "--quiet", "--file=-"], options);
  if (result.code !== 0) {
    await unmoved(place, head);
    throw gitFault(
      "The commit was not made. Git or one of its hooks said",
      result,
      "Fix that and commit again.",
    );
  }
  const commit = await commitOnBranch(place, head);
  if (commit) return commit;
  const [made, branch] = await Promise.all([gitText(place, ["rev-parse", "HEAD"]), branchAt(place)]);
  if (branch === head.branch) return made;
  // Git commits to whatever is checked out when its hooks end, and the user agreed to another branch.
  const back = head.commit ? ["HEAD", head.commit, made] : ["-d", "HEAD", made];
  await runGit(place, ["update-ref", "-m", "reset: the branch was switched during a commit", ...back]);
  throw stalePlan(
    `The branch was switched to ${branch ?? "a detached HEAD"} while git's hooks ran, so nothing was committed.`,
  );
}

/** `followedStamp` is that of the user's index when it had been given the planned lines. */
async function afterCommit(
  place: GitPlace,
  begun: BegunCommit,
  commit: string,
  followedStamp?: string,
): Promise<Committed> {
  const tip = await askGit(place, ["rev-parse", "HEAD", `${commit}^{tree}`]);
  if (tip === `${commit}\n${begun.tree}` && followedStamp === indexStamp(place))
    return { commit, byHook: new Map(), notes: [] };

  const byHook = await new Objects(place.env, repositoryAt(place)).diff(begun.tree, commit);
  const names = [...byHook.keys()];
  const notes =
    names.length > 0 ? [`A hook changed what was committed: ${names.slice(0, 20).join(", ")}.`] : [];
  try {
    await settleIndex(place, begun, names);
  } catch (error) {
    notes.push(staleIndexNote(error));
  }
  return { commit, byHook, notes };
}

function indexStamp(place: GitPlace): string {
  return stampOf([indexFile(repositoryAt(place))]);
}

async function commitOnBranch(place: GitPlace, head: Head): Promise<string | undefined> {
  return head.branch && commitAfter(place, head, `refs/heads/${head.branch}`);
}

/** The commit that was made directly on `head`, if `tip` has one. */
async function commitAfter(place: GitPlace, { commit }: Head, tip: string): Promise<string | undefined> {
  const args = ["rev-list", "--first-parent", "--parents", tip, ...(commit ? [`^${commit}`] : []), "--"];
  const [oldest, parent] = (await askGit(place, args))?.split("\n").at(-1)?.split(" ") ?? [];
  return parent === commit ? oldest : undefined;
}

/** Puts `contents` in the index, unless that no longer has `before` at those paths. */
export async function stageContents(place: GitPlace, contents: Contents, before: GitEntries): Promise<void> {
  const updates = await stored(place, contents, before);
  await indexFree(place);
  const now = await stagedEntries(place, [...contents.keys()]);
  const changed = [...contents.keys()].find((path) => !sameEntry(before.get(path), now.get(path)));
  if (changed !== undefined) throw stalePlan(`${changed} has been staged meanwhile, so nothing was.`);
  await updateIndex(place, updates);
}

async function stored(
  place: GitPlace,
  contents: Contents,
  before: GitEntries,
  known?: Conversions,
): Promise<Updates> {
  const files = [...contents].flatMap(([path, content]) => (content ? { path, ...content } : []));
  const { byPath: conversions } =
    known ??
    (await conversionsOf(
      place,
      files.map(({ path }) => path),
    ));
  const updates: Updates = new Map(Array.from(contents.keys(), (path) => [path, undefined]));
  const objects = new Objects(place.env, repositoryAt(place));
  const raw: typeof files = [];
  for (const file of files) {
    const { path, mode, bytes } = file;
    const { lineEnds = "kept", filtered = false } = conversions.get(path) ?? {};
    let converts = lineEnds !== "kept" && bytes.includes("\r\n");
    // `git add` would see this in the index, which `hash-object` does not read.
    if (converts && lineEnds === "auto")
      converts = ![...(await objects.read([before.get(path)?.id])).values()][0]?.includes("\r\n");
    if (mode === MODES.link || !(filtered || converts)) raw.push(file);
    else
      for (const id of await blobIds(place, [bytes], { path, write: true })) updates.set(path, { mode, id });
  }
  const ids = await blobIds(
    place,
    raw.map(({ bytes }) => bytes),
    { write: true },
  );
  raw.forEach(({ path, mode }, at) => updates.set(path, { mode, id: ids[at] ?? "" }));
  return updates;
}

async function unmoved(place: GitPlace, planned: Head): Promise<void> {
  const now = await headOf(place);
  if (now.operation)
    throw new Fault("busy", `A git ${now.operation} is under way.`, "Finish or abort it first.");
  if (now.commit !== planned.commit || now.branch !== planned.branch)
    throw stalePlan(`${planned.branch ?? "HEAD"} has moved meanwhile, so nothing was committed.`);
}
