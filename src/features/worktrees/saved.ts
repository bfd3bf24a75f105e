import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { moveFolder } from "../../disk/move.ts";
import { located } from "../../disk/names.ts";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import * as field from "../../engine/views/fields.ts";
import type { WorktreeName } from "../../engine/views/threads.ts";
import { Fault, ifReadable } from "../../fault.ts";
import { UNSIGNED_COMMIT } from "../../git/changes.ts";
import { commitOf } from "../../git/refs.ts";
import { type Environment, gitFoldersAt, textOf } from "../../git/repository.ts";
import { type GitPlace, gitText, runGit, tryGit } from "../../git/run.ts";
import { mainOrSelf } from "../../git/worktrees.ts";
import { isWithin } from "../../history/path.ts";
import type { Places } from "../../places.ts";
import {
  assertUnsealable,
  dropErased,
  filesWithSecrets,
  sealAway,
  type SealedCopies,
  sealedFile,
  unseal,
} from "./sealed-copies.ts";
import { platform } from "../../platform/index.ts";
import type { SavedWorktree, WayOut } from "./views.ts";
import type { Work } from "./work.ts";

// A worktree is never deleted. Its folder and git's data on it move to `removed/ID`, and a ref holds its commits.
// Law: no secret is ever in the clear under `removed/`. Files are sealed before they move in, and unsealed once out.

const manifest = z.object({
  name: z.string(),
  root: z.string(),
  main: z.string(),
  at: z.number(),
  way: z.enum(["apply", "merge", "checkout", "discard"]),
  branch: z.string().optional(),
  commit: z.string().optional(),
  /** Where git kept its data on it. */
  own: z.string(),
  sealed: z.array(sealedFile),
});

type Manifest = z.output<typeof manifest>;

/** Every removed worktree that can be recovered, the latest first. */
export function savedWorktrees(data: string): SavedWorktree[] {
  const all = existsSync(join(data, "removed")) ? readdirSync(join(data, "removed")) : [];
  const saved = all.flatMap((id) => {
    const found = manifestOf(data, id);
    const files = found && filesOf(data, id, found);
    return files ? viewOf(id, found, files) : [];
  });
  return saved.sort((a, b) => b.at - a.at);
}

/** Takes a worktree out of its place, whole. Each step leaves it either there or recoverable. */
export async function putAway({ worktree, from, to }: Work, way: WayOut): Promise<SavedWorktree> {
  const { name, root, folders } = worktree;
  const { places } = from.core;
  const id = randomBytes(4).toString("hex");
  const folder = folderOf(places.data, id);
  const commit = await commitOf(from, "HEAD");
  const held = await withIndex(from, commit);
  const saved: Manifest = {
    name,
    root,
    main: to.cwd,
    at: Date.now(),
    way,
    branch: from.branch,
    commit,
    own: folders.own,
    sealed: filesWithSecrets(from.core),
  };
  const stops = stopsOf(places.data, id, saved);
  mkdirSync(join(folder, "sealed"), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "saved.json"), JSON.stringify(saved), { flush: true });
  try {
    if (held) await runGit(to, ["update-ref", refOf(id), held]);
    platform.files.rename(root, stops.removing);
    moveIn(places, id, saved);
  } catch (error) {
    if (existsSync(stops.saved)) throw error;
    if (existsSync(stops.removing)) {
      unseal(copiesOf(places, id, saved), stops.removing);
      platform.files.rename(stops.removing, root);
    }
    await dropSaved(places.data, to.env, { id, main: to.cwd });
    throw error;
  }
  moveFolder(folders.own, join(folder, "git"));
  return viewOf(id, saved, stops.saved);
}

/** Finishes the removals from this workspace that were cut short. Until then they can be recovered all the same. */
export function finishRemovals({ places, root }: Core): void {
  for (const { id, main } of savedWorktrees(places.data)) {
    const saved = main === root ? manifestOf(places.data, id) : undefined;
    if (saved) ifReadable(() => finishRemoval(places, id, saved));
  }
}

function finishRemoval(places: Places, id: string, saved: Manifest): void {
  const [files, stops] = [filesOf(places.data, id, saved), stopsOf(places.data, id, saved)];
  if (files === stops.recovering) return;
  // Git prunes its data on a worktree that is not in its place.
  const git = join(folderOf(places.data, id), "git");
  if (!existsSync(git) && !existsSync(saved.root) && isDataOn(saved.own, saved.root))
    moveFolder(saved.own, git);
  if (files === stops.removing) moveIn(places, id, saved);
}

/** Whether git keeps its data on the worktree at `root` in the folder `own`. */
function isDataOn(own: string, root: string): boolean {
  return resolve(own, textOf(join(own, "gitdir")).trim()) === join(root, ".git");
}

function moveIn(places: Places, id: string, saved: Manifest): void {
  const stops = stopsOf(places.data, id, saved);
  sealAway(copiesOf(places, id, saved), stops.removing);
  moveFolder(stops.removing, stops.saved);
}

/** Puts a removed worktree back where it was, with its branch, its index and its threads. */
export const recoverWorktree = declareCall({
  request: z.object({ /** Its name or id. Without it, the latest. */ worktree: field.name.optional() }),
  openTo: "page",
  async run({ root, places, env }, { worktree: given }): Promise<WorktreeName & { branch?: string }> {
    const main = { env, cwd: mainOrSelf(root) };
    const fits = ({ id, name, main: home }: SavedWorktree): boolean =>
      home === main.cwd && (given === undefined || given === id || given === name);
    const id = savedWorktrees(places.data).find(fits)?.id;
    const saved = id && manifestOf(places.data, id);
    const common = gitFoldersAt(root)?.common;
    const found = saved && filesOf(places.data, id, saved);
    if (!saved || !found || !common) {
      const message = `There is no removed worktree${given === undefined ? "" : ` "${given}"`} to recover.`;
      throw new Fault("no-worktree", message, "`keepundo worktree` lists them.");
    }
    const folder = folderOf(places.data, id);
    const files = stopsOf(places.data, id, saved).recovering;
    if (existsSync(saved.root))
      throw new Fault(
        "no-worktree",
        `${saved.root} is in the way.`,
        `Move it, or take the files from ${found}.`,
      );

    assertUnsealable(copiesOf(places, id, saved), found);
    const own = restoreGitData(folder, join(common, "worktrees", basename(saved.own)), saved.root, found);
    if (found !== files) moveFolder(found, files);
    unseal(copiesOf(places, id, saved), files);
    const branch = await branchFor(main, saved);
    writeFileSync(join(files, ".git"), `gitdir: ${own}\n`);
    if (branch) await runGit({ env, cwd: files }, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    moveFolder(files, saved.root);
    await dropSaved(places.data, env, { id, main: main.cwd });
    return { name: saved.name, root: saved.root, branch };
  },
});

/** Gives the place of git's data on the worktree. If a removal or a recovery was cut short, it is there already. */
function restoreGitData(folder: string, usual: string, root: string, files: string): string {
  const [git, spare, pointer] = [join(folder, "git"), `${usual}-${basename(folder)}`, join(root, ".git")];
  if (existsSync(git)) {
    const own = existsSync(usual) ? spare : usual;
    rmSync(join(git, "locked"), { force: true });
    writeFileSync(join(git, "gitdir"), `${pointer}\n`);
    moveFolder(git, own);
    return own;
  }
  const own = [spare, usual].find((each) => isDataOn(each, root));
  if (own) return own;
  throw new Fault(
    "no-worktree",
    "Moving this worktree was cut short, and git has since pruned its data on it.",
    `Its files are in ${files}, and its commits at ${refOf(basename(folder))}.`,
  );
}

/** Gives up a removed worktree for good: its files, and the ref that holds its commits. */
export async function dropSaved(
  data: string,
  env: Environment,
  { id, main }: Pick<SavedWorktree, "id" | "main">,
): Promise<void> {
  if (gitFoldersAt(main)) await runGit({ env, cwd: main }, ["update-ref", "-d", refOf(id)]);
  const saved = manifestOf(data, id);
  for (const folder of [...(saved ? Object.values(stopsOf(data, id, saved)) : []), folderOf(data, id)])
    rmSync(folder, { recursive: true, force: true });
}

/** Erases files and folders from a removed worktree, sealed ones too. Each step leaves the rest recoverable. */
export function eraseFromSaved(places: Places, id: string, named: string[]): void {
  const saved = manifestOf(places.data, id);
  if (!saved) return;
  const sealed = saved.sealed.map((each) =>
    named.some((folder) => isWithin(each.path, folder)) ? { path: "", mode: 0, erased: true as const } : each,
  );
  const file = join(folderOf(places.data, id), "saved.json");
  writeFileSync(`${file}.new`, JSON.stringify({ ...saved, sealed }), { flush: true });
  platform.files.rename(`${file}.new`, file);
  dropErased(copiesOf(places, id, { ...saved, sealed }));
  for (const files of Object.values(stopsOf(places.data, id, saved)))
    for (const path of named) rmSync(located(files, path), { recursive: true, force: true });
}

/** A commit on top of HEAD that also holds what is staged. An index with conflicts has no tree, and its files are saved anyway. */
async function withIndex(place: GitPlace, head: string | undefined): Promise<string | undefined> {
  const tree = await tryGit(place, ["write-tree"]);
  if (tree.code !== 0) return head;
  const commit = [...UNSIGNED_COMMIT, "-m", "The index of a removed worktree", ...(head ? ["-p", head] : [])];
  return gitText(place, [...commit, tree.stdout.toString().trim()]);
}

/** Its own branch, made again if need be. One that has moved on, or is checked out, is not taken from whoever has it. */
async function branchFor(main: GitPlace, { branch, commit }: Manifest): Promise<string | undefined> {
  if (!branch || !commit) return branch;
  const listing = await gitText(main, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`]);
  let [name, tip] = [branch, await commitOf(main, `refs/heads/${branch}`)];
  if (tip === commit && !existsSync(listing)) return branch;
  for (let number = 1; tip; number++) {
    name = `${branch}-recovered${number > 1 ? `-${number}` : ""}`;
    tip = await commitOf(main, `refs/heads/${name}`);
  }
  await runGit(main, ["branch", "--no-track", "--", name, commit]);
  return name;
}

/** The places that a worktree's folder passes through. It holds secrets in the clear only in the two beside its own. */
function stopsOf(
  data: string,
  id: string,
  { root }: Pick<Manifest, "root">,
): Record<"recovering" | "saved" | "removing", string> {
  return {
    recovering: `${root}.recovering-${id}`,
    saved: join(folderOf(data, id), "files"),
    removing: `${root}.removing-${id}`,
  };
}

/** Where its folder is now. A move to another disk that was cut short leaves two, of which the later one is whole. */
function filesOf(data: string, id: string, saved: Manifest): string | undefined {
  return Object.values(stopsOf(data, id, saved)).find((folder) => existsSync(folder));
}

function copiesOf({ data, key }: Places, id: string, { sealed }: Manifest): SealedCopies {
  return { keyFile: key, folder: join(folderOf(data, id), "sealed"), list: sealed };
}

function viewOf(id: string, { own: _own, sealed: _sealed, ...rest }: Manifest, files: string): SavedWorktree {
  return { id, ...rest, files };
}

function manifestOf(data: string, id: string): Manifest | undefined {
  return manifest.safeParse(parse(textOf(join(folderOf(data, id), "saved.json")))).data;
}

function folderOf(data: string, id: string): string {
  return join(data, "removed", id);
}

function refOf(id: string): string {
  return `refs/keepundo/removed/${id}`;
}
