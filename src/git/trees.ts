import { decodeName } from "../disk/names.ts";
import { Fault } from "../fault.ts";
import { OFFLINE } from "./branches.ts";
import { MODES } from "./entries.ts";
import { type GitPlace, gitText, runGit } from "./run.ts";

/** What a commit holds at a path. */
export interface TreeEntry {
  /** As git spells it: 100644, 100755, 120000 for a link, 160000 for a submodule. */
  mode: string;
  id: string;
  /** A submodule has none. */
  size: number;
}

/** A side is missing where the file is absent. */
export interface TreeChange {
  path: string;
  oldPath?: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

const RECORD = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0/g;

/** The files that differ between two commits, with renames found. No filter or diff driver runs. */
export async function treeChanges(place: GitPlace, from: string, to: string): Promise<TreeChange[]> {
  const args = [
    "diff-tree",
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "-M",
    "--ignore-submodules=none",
    from,
    to,
    "--",
  ];
  const records = (await runGit(place, args, OFFLINE)).toString("latin1").matchAll(RECORD);
  const named = (bytes: string): string => decodeName(Buffer.from(bytes, "latin1"));
  const entry = (mode = "", id = ""): TreeEntry | undefined =>
    Number(mode) ? { mode, id, size: 0 } : undefined;
  const changes = Array.from(records, ([, oldMode, mode, oldId, id, oldPath, path = ""]) => ({
    path: named(path),
    oldPath: oldPath && named(oldPath),
    before: entry(oldMode, oldId),
    after: entry(mode, id),
  }));
  await measure(place, changes.flatMap(blobsOf));
  return changes;
}

export function blobsOf({ before, after }: TreeChange): TreeEntry[] {
  return [before, after].flatMap((entry) => (entry && entry.mode !== MODES.submodule ? entry : []));
}

async function measure(place: GitPlace, blobs: TreeEntry[]): Promise<void> {
  if (blobs.length === 0) return;
  const input = blobs.map(({ id }) => `${id}\n`).join("");
  const sizes = await gitText(place, ["cat-file", "--batch-check=%(objectsize)"], { ...OFFLINE, input });
  for (const [at, size] of sizes.split("\n").entries()) {
    const blob = blobs[at];
    if (blob && /^\d+$/.test(size)) blob.size = Number(size);
    else throw missingContent();
  }
}

export function missingContent(): Fault {
  return new Fault(
    "git-failed",
    "This clone lacks the content of some of the changed files.",
    "In a partial clone, `git diff BASE...BRANCH` fetches it.",
  );
}
