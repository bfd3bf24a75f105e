import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { encodeName } from "../disk/names.ts";
import { fieldsOf } from "./entries.ts";
import { type GitPlace, gitText, runGit, tryGit } from "./run.ts";
import { inScratch } from "./scratch.ts";

/** What git does to a file's bytes on their way into a blob. */
export interface Conversion {
  /** With `auto`, git leaves alone a file whose blob has CRLF already. */
  lineEnds: "kept" | "auto" | "always";
  /** A clean filter, `ident` or `working-tree-encoding`. */
  filtered: boolean;
}

const FILTERS = ["filter", "ident", "working-tree-encoding"];

/** A filter is the user's program, and may be slow, but it is not a test suite. */
const FILTER_TIMEOUT = 120_000;

/** Git itself leaves this many new objects loose. */
const FEW = 100;

/** How git reads the files at some paths. */
export interface Conversions {
  byPath: Map<string, Conversion>;
  /** Where git has been told that the disk's modes mean nothing, it keeps its own. */
  hasModes: boolean;
}

export async function conversionsOf(place: GitPlace, paths: string[]): Promise<Conversions> {
  if (paths.length === 0) return { byPath: new Map(), hasModes: true };
  const input = Buffer.concat(paths.map((path) => encodeName(`${path}\0`)));
  const [output, settings] = await Promise.all([
    runGit(place, ["check-attr", "-z", "--stdin", "text", "eol", ...FILTERS], { input }),
    coreSettings(place),
  ]);
  const autocrlf = settings.get("autocrlf") ?? false;
  const values = fieldsOf(output).filter((_, at) => at % 3 === 2);
  const each = 2 + FILTERS.length;
  const byPath = new Map<string, Conversion>(
    paths.map((path, at) => {
      const [text, eol = "", ...filters] = values.slice(at * each, (at + 1) * each);
      const always = text === "set" || (text === "unspecified" && isGiven(eol));
      const auto = text === "auto" || (text === "unspecified" && autocrlf);
      return [
        path,
        { lineEnds: always ? "always" : auto ? "auto" : "kept", filtered: filters.some(isGiven) },
      ];
    }),
  );
  return { byPath, hasModes: settings.get("filemode") ?? true };
}

/** Of those that are set, whether each is anything but false. */
async function coreSettings(place: GitPlace): Promise<Map<string, boolean>> {
  const { stdout } = await tryGit(place, [
    "config",
    "-z",
    "--get-regexp",
    String.raw`^core\.(autocrlf|filemode)$`,
  ]);
  return new Map(
    fieldsOf(stdout).map((setting) => {
      const [name = "", value = ""] = setting.slice("core.".length).split("\n");
      return [name, !/^(false|no|off|0)$/i.test(value.trim())];
    }),
  );
}

/** The ids of the blobs that each of `versions` would make: with a path, through its filters. `write` stores them. */
export function blobIds(
  place: GitPlace,
  versions: Buffer[],
  { path, write }: { path?: string; write?: boolean },
): Promise<string[]> {
  if (versions.length === 0) return Promise.resolve([]);
  if (write && path === undefined && versions.length > FEW) return packed(place, versions);
  return inScratch(async (folder) => {
    const files = versions.map((_, at) => join(folder, String(at)));
    for (const [at, bytes] of versions.entries()) await writeFile(join(folder, String(at)), bytes);
    const args = path === undefined ? ["--no-filters", "--stdin-paths"] : [`--path=${path}`, "--", ...files];
    const options = { input: `${files.join("\n")}\n`, timeout: FILTER_TIMEOUT };
    return (await gitText(place, ["hash-object", ...(write ? ["-w"] : []), ...args], options)).split("\n");
  });
}

/** Many blobs go into one pack, which spares two files for each. */
async function packed(place: GitPlace, versions: Buffer[]): Promise<string[]> {
  const commands = versions.flatMap((bytes) => [
    Buffer.from(`blob\nmark :1\ndata ${bytes.length}\n`),
    bytes,
    Buffer.from("\nget-mark :1\n"),
  ]);
  const options = { input: commands, timeout: FILTER_TIMEOUT };
  // As fast as git compresses loose objects. Packs are by default worth three times that work.
  const args = ["-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0"];
  return (await gitText(place, args, options)).split("\n");
}

/** A blob as a checkout would write it at `path`. Nothing is downloaded for it. */
export function checkedOut(place: GitPlace, path: string, id: string): Promise<Buffer> {
  const options = { variables: { GIT_LFS_SKIP_SMUDGE: "1" }, timeout: FILTER_TIMEOUT };
  return runGit(place, ["cat-file", "--filters", `--path=${path}`, id], options);
}

function isGiven(attribute: string): boolean {
  return attribute !== "unspecified" && attribute !== "unset";
}
