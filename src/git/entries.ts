import { isAscii } from "node:buffer";
import { decodeName, native } from "../disk/names.ts";
import { ancestorsOf, parentOf } from "../history/path.ts";
import { type GitPlace, runGit, tryGit } from "./run.ts";

export const MODES = { file: "100644", executable: "100755", link: "120000", submodule: "160000" } as const;

/** What a commit or the index has at one path. */
export interface GitEntry {
  mode: string;
  id: string;
  /** In the index: the path has a conflict. */
  unmerged?: true;
}

export type GitEntries = Map<string, GitEntry>;

/** What fits on a command line everywhere. For more, the whole listing is read and sifted. */
const LONGEST_ARGUMENTS = 8000;
/** Git compares each entry with each name that it is given. */
const FEW = 50;

/** A commit's entries at `paths`, and those that would be in their way: a file in the place of a folder, or the reverse. */
export async function committedEntries(
  place: GitPlace,
  commit: string | undefined,
  paths: string[],
): Promise<GitEntries> {
  if (!commit) return new Map();
  return listed(place, ["ls-tree", "-r", commit], paths, (fields) => {
    const [mode = "", , id = ""] = fields;
    return { mode, id };
  });
}

/** The same of the index. */
export function stagedEntries(place: GitPlace, paths: string[]): Promise<GitEntries> {
  return listed(place, ["ls-files", "--stage"], paths, ([mode = "", id = "", stage]) => ({
    mode,
    id,
    ...(stage !== "0" && { unmerged: true }),
  }));
}

/** The paths in which the index differs from HEAD. Nothing if there is no HEAD to compare with. */
export async function stagedPaths(place: GitPlace): Promise<string[] | undefined> {
  const { code, stdout } = await tryGit(place, ["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]);
  return code === 0 ? fieldsOf(stdout) : undefined;
}

export function sameEntry(a: GitEntry | undefined, b: GitEntry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** The fields of output that git has parted with NULs. */
export function fieldsOf(output: Buffer): string[] {
  const fields = output.toString("latin1").split("\0").slice(0, -1);
  return isAscii(output) ? fields : fields.map((field) => decodeName(Buffer.from(field, "latin1")));
}

async function listed(
  place: GitPlace,
  [command = "", ...args]: string[],
  paths: string[],
  entryOf: (fields: string[]) => GitEntry,
): Promise<GitEntries> {
  if (paths.length === 0) return new Map();
  const below = async (names: string[]): Promise<GitEntries> => {
    const output = await runGit(place, ["--literal-pathspecs", command, "-z", ...args, "--", ...names]);
    return sifted(fieldsOf(output), paths, entryOf);
  };
  // Nothing is in the way of a file that git has, so the rest of its top folder need not be listed.
  const exact = paths.length <= FEW && fits(paths) ? await below(paths) : undefined;
  if (exact && paths.every((path) => exact.has(path))) return exact;
  const tops = [...new Set(paths.map((path) => ancestorsOf(path).at(-1) ?? path))];
  return below(fits(tops) ? tops : []);
}

function fits(names: string[]): boolean {
  return names.join(" ").length < LONGEST_ARGUMENTS && names.every((name) => native(name) === name);
}

function sifted(records: string[], paths: string[], entryOf: (fields: string[]) => GitEntry): GitEntries {
  const entries: GitEntries = new Map();
  const [wanted, above] = [new Set(paths), new Set(paths.flatMap(ancestorsOf))];
  let folder = { path: "", isWanted: false };
  for (const record of records) {
    const tab = record.indexOf("\t");
    const path = record.slice(tab + 1);
    if (parentOf(path) !== folder.path)
      folder = { path: parentOf(path), isWanted: ancestorsOf(path).some((each) => wanted.has(each)) };
    if (wanted.has(path) || above.has(path) || folder.isWanted)
      entries.set(path, entryOf(record.slice(0, tab).split(" ")));
  }
  return entries;
}
