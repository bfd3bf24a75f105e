import { createHash } from "node:crypto";
import { decodeName } from "../disk/names.ts";
import { hashOf } from "./index-file.ts";
import { type Environment, type GitFolders, readGit } from "./repository.ts";

/** The blob of a path on both sides of a diff. Nothing stands for absent. */
export interface BlobPair {
  from: string | undefined;
  to: string | undefined;
  /** As git spells it: of `to`, or of `from` if that is all. */
  mode?: string;
}

/** Reads one repository's objects. */
export class Objects {
  readonly folders: GitFolders;
  readonly #env: Environment;
  #hash: string | undefined;

  constructor(env: Environment, folders: GitFolders) {
    this.#env = env;
    this.folders = folders;
  }

  /** The files that differ between two commits. Nothing stands for a commit with no files. */
  async diff(from: string | undefined, to: string | undefined): Promise<Map<string, BlobPair>> {
    const args = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules"];
    const output = await readGit(this.#env, this.folders, [
      ...args,
      ...[from, to].map((commit) => commit ?? this.#id("tree", Buffer.alloc(0))),
      "--",
    ]);
    const id = (hex = ""): string | undefined => (/^0*$/.test(hex) ? undefined : hex);
    const records = output?.toString("latin1").matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g) ?? [];
    return new Map(
      Array.from(records, ([, oldMode, newMode, a, b, path = ""]) => [
        nameOf(path),
        { from: id(a), to: id(b), mode: id(b) ? newMode : oldMode },
      ]),
    );
  }

  /** The new name of each file that was renamed between two commits. */
  async renames(from: string, to: string): Promise<Map<string, string>> {
    const args = ["diff-tree", "-r", "-z", "--name-status", "-M", "--diff-filter=R", from, to, "--"];
    const output = await readGit(this.#env, this.folders, args);
    const records = output?.toString("latin1").matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g) ?? [];
    return new Map(Array.from(records, ([, a = "", b = ""]) => [nameOf(a), nameOf(b)]));
  }

  /** The commit that a name stands for, if any. */
  async commitOf(name: string): Promise<string | undefined> {
    return /^-|\p{C}/u.test(name)
      ? undefined
      : this.#ask("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  }

  mergeBase(a: string, b: string): Promise<string | undefined> {
    return this.#ask("merge-base", a, b);
  }

  /** The commits that `tip` has and `other` has not. */
  async commitsOnlyIn(tip: string, other: string): Promise<string[]> {
    return (await this.#ask("rev-list", tip, `^${other}`, "--"))?.split("\n") ?? [];
  }

  /** The commits of `tip` that no branch, tag or HEAD leads to, each before its parents. */
  async unreachableFrom(tip: string): Promise<string[]> {
    const all = await this.#ask(
      "rev-list",
      "--topo-order",
      tip,
      "--not",
      "--exclude=refs/stash",
      "--all",
      "--",
    );
    return all?.split("\n") ?? [];
  }

  async pathsChangedBy(commits: string[]): Promise<Set<string>> {
    const paths = new Set<string>();
    for (const commit of commits)
      for (const path of (await this.diff(`${commit}^`, commit)).keys()) paths.add(path);
    return paths;
  }

  /** The bytes of objects, by id or as `COMMIT:PATH`. Those that do not exist are left out. */
  async read(names: Iterable<string | undefined>): Promise<Map<string, Buffer>> {
    const asked = [...new Set(names)].filter(
      (name): name is string => name !== undefined && !name.includes("\n"),
    );
    const found = new Map<string, Buffer>();
    const output =
      asked.length > 0 &&
      (await readGit(this.#env, this.folders, ["cat-file", "--batch"], `${asked.join("\n")}\n`));
    let at = 0;
    for (const name of asked) {
      if (!output) break;
      const start = output.indexOf("\n", at) + 1;
      const size = /^\w+ \w+ (\d+)\n$/.exec(output.toString("latin1", at, start))?.[1];
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) found.set(name, output.subarray(start, at - 1));
    }
    return found;
  }

  /** Whether bytes from the disk are this blob, allowing for git's conversion of line ends. */
  isBlob(bytes: Buffer | undefined, id: string | undefined): boolean {
    if (!bytes || !id) return !bytes && !id;
    return (
      this.#id("blob", bytes) === id || (bytes.includes("\r\n") && this.#id("blob", withLf(bytes)) === id)
    );
  }

  /** The id of the blob that has just these bytes. */
  idOf(bytes: Buffer): string {
    return this.#id("blob", bytes);
  }

  async #ask(...args: string[]): Promise<string | undefined> {
    return (await readGit(this.#env, this.folders, args))?.toString().trim() || undefined;
  }

  #id(type: string, bytes: Buffer): string {
    this.#hash ??= hashOf(this.folders);
    return createHash(this.#hash).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
  }
}

function nameOf(spelling: string): string {
  return decodeName(Buffer.from(spelling, "latin1"));
}

function withLf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

/** A blob as a checkout would write it, judging by the line ends of the file on the disk. */
export function likeDisk(blob: Buffer, disk: Buffer | undefined): Buffer {
  if (!disk?.includes("\r\n") || blob.includes("\r\n") || blob.includes(0)) return blob;
  return Buffer.from(blob.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
}
