import { encodeName } from "../disk/names.ts";
import { Fault, stalePlan } from "../fault.ts";
import { mergeYielding } from "../ledger/merge.ts";
import { type Line, readText, textBytes } from "../ledger/text.ts";
import { blobIds, conversionsOf } from "./conversion.ts";
import {
  committedEntries,
  fieldsOf,
  type GitEntries,
  type GitEntry,
  MODES,
  sameEntry,
  stagedEntries,
} from "./entries.ts";
import { type Head, headOf, repositoryAt } from "./head.ts";
import { hashOf } from "./index-file.ts";
import { Objects } from "./objects.ts";
import { indexFree, staleIndexNote, withIndexAt } from "./own-index.ts";
import { gitFault, type GitPlace, gitText, runGit, tryGit } from "./run.ts";

/** A file as it would be on the disk, before git's filters. A link's bytes are its target. */
export interface FileContent {
  mode: string;
  bytes: Buffer;
}

/** What each path is to hold. Nothing stands for a deletion. Ask `unaddable` first. */
export type Contents = ReadonlyMap<string, FileContent | undefined>;

export interface Committed {
  commit: string;
  /** What the user should know: what a hook changed, an index that could not follow. */
  notes: string[];
}

type Updates = Map<string, GitEntry | undefined>;

/**
 * Commits `contents` on top of `head`, with the user's filters, hooks and signer. No working file is written, and
 * whatever is staged stays staged and out of the commit. If it throws, there is no commit.
 */
export async function commitContents(
  place: GitPlace,
  head: Head,
  contents: Contents,
  message: string,
): Promise<Committed> {
  const before = await committedEntries(place, head.commit, [...contents.keys()]);
  const updates = await stored(place, contents, before);
  const planned = await withIndexAt(place, head.commit, async (index) => {
    await update(place, updates, index);
    const tree = await gitText(place, ["write-tree"], { index });
    await unmoved(place, head);
    const result = await tryGit(place, ["commit", "--quiet", "--file=-"], { index, input: message });
    if (result.code === 0) return tree;
    await unmoved(place, head);
    throw gitFault(
      "Nothing was committed. Git or one of its hooks said",
      result,
      "Fix that and commit again.",
    );
  });
  const commit = await gitText(place, ["rev-parse", "HEAD"]);
  const byHook = fieldsOf(await runGit(place, ["diff-tree", "-r", "-z", "--name-only", planned, commit]));
  const notes =
    byHook.length > 0 ? [`A hook changed what was committed: ${byHook.slice(0, 20).join(", ")}.`] : [];
  try {
    await followCommit(place, head.commit, commit, [...new Set([...contents.keys(), ...byHook])]);
  } catch (error) {
    notes.push(staleIndexNote(error));
  }
  return { commit, notes };
}

/** Puts `contents` in the index, unless that no longer has `before` at those paths. */
export async function stageContents(place: GitPlace, contents: Contents, before: GitEntries): Promise<void> {
  const updates = await stored(place, contents, before);
  await indexFree(place);
  const now = await stagedEntries(place, [...contents.keys()]);
  const changed = [...contents.keys()].find((path) => !sameEntry(before.get(path), now.get(path)));
  if (changed !== undefined) throw stalePlan(`${changed} has been staged meanwhile, so nothing was.`);
  await update(place, updates);
}

async function stored(place: GitPlace, contents: Contents, before: GitEntries): Promise<Updates> {
  const files = [...contents].flatMap(([path, content]) => (content ? { path, ...content } : []));
  const conversions = await conversionsOf(
    place,
    files.map(({ path }) => path),
  );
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

async function update(place: GitPlace, updates: Updates, index?: string): Promise<void> {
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

/** Brings the index along, so that it does not seem to reverse the commit. What was staged in the same files stays staged. */
async function followCommit(
  place: GitPlace,
  from: string | undefined,
  to: string,
  paths: string[],
): Promise<void> {
  await indexFree(place);
  const [base, ours, theirs] = await Promise.all([
    committedEntries(place, from, paths),
    stagedEntries(place, paths),
    committedEntries(place, to, paths),
  ]);
  const objects = new Objects(place.env, repositoryAt(place));
  const updates: Updates = new Map();
  for (const path of paths) {
    const [was, staged, made] = [base.get(path), ours.get(path), theirs.get(path)];
    // `git add -N` stages an empty blob, which stands for nothing.
    const isIntent = !was && staged && objects.isBlob(Buffer.alloc(0), staged.id);
    if (sameEntry(was, staged) || isIntent) updates.set(path, made);
    else if (was && staged && made && !sameEntry(staged, made))
      updates.set(path, await merged(place, objects, was, staged, made));
  }
  await update(place, updates);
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

async function unmoved(place: GitPlace, planned: Head): Promise<void> {
  const now = await headOf(place);
  if (now.operation)
    throw new Fault("busy", `A git ${now.operation} is under way.`, "Finish or abort it first.");
  if (now.commit !== planned.commit || now.branch !== planned.branch)
    throw stalePlan(`${planned.branch ?? "HEAD"} has moved meanwhile, so nothing was committed.`);
}
