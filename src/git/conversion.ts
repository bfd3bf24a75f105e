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

export async function conversionsOf(place: GitPlace, paths: string[]): Promise<Map<string, Conversion>> {
  if (paths.length === 0) return new Map();
  const input = Buffer.concat(paths.map((path) => encodeName(`${path}\0`)));
  const [output, autocrlf] = await Promise.all([
    runGit(place, ["check-attr", "-z", "--stdin", "text", "eol", ...FILTERS], { input }),
    isOn(place, "core.autocrlf", false),
  ]);
  const values = fieldsOf(output).filter((_, at) => at % 3 === 2);
  const each = 2 + FILTERS.length;
  return new Map(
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
}

/** Whether one of git's settings is anything but false. */
export async function isOn(place: GitPlace, setting: string, unset: boolean): Promise<boolean> {
  const { code, stdout } = await tryGit(place, ["config", "--get", setting]);
  return code === 0 ? !/^(false|no|off|0)$/i.test(stdout.toString().trim()) : unset;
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
  const options = { input: Buffer.concat(commands), timeout: FILTER_TIMEOUT };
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
