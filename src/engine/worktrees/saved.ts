import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { moveFolder } from "../../disk/move.ts";
import { located } from "../../disk/names.ts";
import { bytesAt } from "../../disk/read.ts";
import { Fault } from "../../fault.ts";
import { commitOf } from "../../git/refs.ts";
import { UNSIGNED_COMMIT } from "../../git/changes.ts";
import { type Environment, gitFoldersAt, textOf } from "../../git/repository.ts";
import { type GitPlace, gitText, runGit, tryGit } from "../../git/run.ts";
import { mainOrSelf } from "../../git/worktrees.ts";
import { isWithin } from "../../history/path.ts";
import { type Places } from "../../places.ts";
import { Seal } from "../../store/seal.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import type { SavedWorktree, WayOut, WorktreeName } from "../views.ts";
import type { Work } from "./work.ts";

// A worktree is never deleted. Its folder and git's data on it move to `removed/ID`, and a ref holds its commits.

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
  /** The files that lie encrypted in `sealed/`, under their place in this list. */
  sealed: z.array(z.object({ path: z.string(), mode: z.int() })),
});

type Manifest = z.output<typeof manifest>;

/** Every removed worktree that can be recovered, the latest first. */
export function savedWorktrees(data: string): SavedWorktree[] {
  const all = existsSync(join(data, "removed")) ? readdirSync(join(data, "removed")) : [];
  const saved = all.flatMap((id) => {
    const found = manifestOf(data, id);
    return found && existsSync(join(folderOf(data, id), "files")) ? viewOf(data, id, found) : [];
  });
  return saved.sort((a, b) => b.at - a.at);
}

/** Takes a worktree out of its place, whole. Each step leaves it either there or recoverable. */
export async function putAway({ worktree, from, to }: Work, way: WayOut): Promise<SavedWorktree> {
  const { name, root, folders } = worktree;
  const { places, tree } = from.core;
  const id = randomBytes(4).toString("hex");
  const folder = folderOf(places.data, id);
  const commit = await commitOf(from, "HEAD");
  const held = await withIndex(from, commit);
  const sealed = [...tree.paths()].flatMap((path) => {
    const version = tree.versionAt(path);
    return version.kind === "file" && version.sealed && existsSync(located(root, path))
      ? { path, mode: version.mode }
      : [];
  });
  const saved: Manifest = {
    name,
    root,
    main: to.cwd,
    at: Date.now(),
    way,
    branch: from.branch,
    commit,
    own: folders.own,
    sealed,
  };
  mkdirSync(join(folder, "sealed"), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "saved.json"), JSON.stringify(saved), { flush: true });
  try {
    if (held) await runGit(to, ["update-ref", refOf(id), held]);
    moveFolder(root, join(folder, "files"));
  } catch (error) {
    if (!existsSync(join(folder, "files"))) await dropSaved(places.data, to.env, { id, main: to.cwd });
    throw error;
  }
  moveFolder(folders.own, join(folder, "git"));
  sealAway(places, folder, sealed);
  return viewOf(places.data, id, saved);
}

/** Puts a removed worktree back where it was, with its branch, its index and its threads. */
export async function recoverWorktree(
  { root, places, env }: Core,
  { worktree: given }: Requests["recoverWorktree"],
): Promise<WorktreeName & { branch?: string }> {
  const main = { env, cwd: mainOrSelf(root) };
  const fits = ({ id, name, main: home }: SavedWorktree): boolean =>
    home === main.cwd && (given === undefined || given === id || given === name);
  const id = savedWorktrees(places.data).find(fits)?.id;
  const saved = id && manifestOf(places.data, id);
  const common = gitFoldersAt(root)?.common;
  if (!saved || !common) {
    const message = `There is no removed worktree${given === undefined ? "" : ` "${given}"`} to recover.`;
    throw new Fault("no-worktree", message, "`keepundo worktree` lists them.");
  }
  const folder = folderOf(places.data, id);
  const files = join(folder, "files");
  if (existsSync(saved.root))
    throw new Fault(
      "no-worktree",
      `${saved.root} is in the way.`,
      `Move it, or take the files from ${files}.`,
    );

  unseal(places, folder, saved.sealed);
  const own = restoreGitData(folder, join(common, "worktrees", basename(saved.own)), saved.root);
  const branch = await branchFor(main, saved);
  writeFileSync(join(files, ".git"), `gitdir: ${own}\n`);
  if (branch) await runGit({ env, cwd: files }, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  moveFolder(files, saved.root);
  await dropSaved(places.data, env, { id, main: main.cwd });
  return { name: saved.name, root: saved.root, branch };
}

/** Gives the place of git's data on the worktree. If a removal or a recovery was cut short, it is there already. */
function restoreGitData(folder: string, usual: string, root: string): string {
  const [git, spare, pointer] = [join(folder, "git"), `${usual}-${basename(folder)}`, join(root, ".git")];
  if (existsSync(git)) {
    const own = existsSync(usual) ? spare : usual;
    rmSync(join(git, "locked"), { force: true });
    writeFileSync(join(git, "gitdir"), `${pointer}\n`);
    moveFolder(git, own);
    return own;
  }
  const own = [spare, usual].find((each) => resolve(each, textOf(join(each, "gitdir")).trim()) === pointer);
  if (own) return own;
  throw new Fault(
    "no-worktree",
    "Moving this worktree was cut short, and git has since pruned its data on it.",
    `Its files are in ${join(folder, "files")}, and its commits at ${refOf(basename(folder))}.`,
  );
}

/** Gives up a removed worktree for good: its files, and the ref that holds its commits. */
export async function dropSaved(
  data: string,
  env: Environment,
  { id, main }: Pick<SavedWorktree, "id" | "main">,
): Promise<void> {
  if (gitFoldersAt(main)) await runGit({ env, cwd: main }, ["update-ref", "-d", refOf(id)]);
  rmSync(folderOf(data, id), { recursive: true, force: true });
}

/** Erases files and folders from a removed worktree, sealed ones too. Each step leaves the rest recoverable. */
export function eraseFromSaved(places: Places, id: string, named: string[]): void {
  const [folder, saved] = [folderOf(places.data, id), manifestOf(places.data, id)];
  const isErased = (path: string): boolean => named.some((each) => isWithin(path, each));
  if (saved?.sealed.some(({ path }) => isErased(path))) {
    // A copy is known by its place in the list, so those that stay are sealed anew.
    unseal(places, folder, saved.sealed, isErased);
    const [sealed, file] = [saved.sealed.filter(({ path }) => !isErased(path)), join(folder, "saved.json")];
    writeFileSync(`${file}.new`, JSON.stringify({ ...saved, sealed }), { flush: true });
    renameSync(`${file}.new`, file);
    for (const name of readdirSync(join(folder, "sealed"))) rmSync(join(folder, "sealed", name));
    sealAway(places, folder, sealed);
  }
  for (const path of named) rmSync(located(join(folder, "files"), path), { recursive: true, force: true });
}

function sealAway({ key }: Places, folder: string, sealed: Manifest["sealed"]): void {
  const [seal, files] = [new Seal(key), join(folder, "files")];
  for (const [index, { path }] of sealed.entries()) {
    const copy = join(folder, "sealed", String(index));
    writeFileSync(copy, seal.close(bytesAt(files, path)), { mode: 0o600, flush: true });
    rmSync(located(files, path));
  }
}

/** A file that is already in its place stays as it is. */
function unseal(
  { key }: Places,
  folder: string,
  sealed: Manifest["sealed"],
  skips?: (path: string) => boolean,
): void {
  const seal = new Seal(key);
  for (const [index, { path, mode }] of sealed.entries()) {
    const file = located(join(folder, "files"), path);
    if (existsSync(file) || skips?.(path)) continue;
    writeFileSync(file, opened(seal, join(folder, "sealed", String(index)), path), { mode, flush: true });
    chmodSync(file, mode);
  }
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

function opened(seal: Seal, file: string, path: string): Buffer {
  try {
    return seal.open(readFileSync(file));
  } catch {
    const message = `The saved copy of ${path} is missing, damaged or sealed with another key.`;
    throw new Fault("damaged-store", message, `The other files are in ${join(dirname(file), "../files")}.`);
  }
}

function viewOf(data: string, id: string, { own: _own, sealed: _sealed, ...rest }: Manifest): SavedWorktree {
  return { id, ...rest, files: join(folderOf(data, id), "files") };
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
