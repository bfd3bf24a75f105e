// How often real commits are flagged, and for what. LIST=1 prints each flag, for judging it.
// Usage: node bench/flag-rate.js REPOSITORY...   (the latest COMMITS=150 of each, after SKIP=0; no merges)
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { git, LIB, printTable, scratch } from "./measure.js";

const { openWorkspace } = await import(pathToFileURL(join(LIB, "index.js")).href);
const { COMMITS = "150", SKIP = "0", LIST } = process.env;
const base = scratch();
const kinds = new Map();
const rows = [];
for (const repository of process.argv.slice(2)) rows.push(await measure(resolve(repository)));
const totals = rows[0].slice(1).map((_, column) => rows.reduce((sum, row) => sum + row[column + 1], 0));
printTable([["Repository", "Commits", "Flagged", "Files", "Flagged"], ...rows, ["All", ...totals]]);
console.log();
printTable([["Kind", "Flags"], ...[...kinds].sort(([, a], [, b]) => b - a)]);

async function measure(repository) {
  const name = basename(repository);
  const clone = join(base, name);
  git(["clone", "--quiet", "--shared", "--no-checkout", repository, clone]);
  const range = [`--skip=${SKIP}`, `--max-count=${COMMITS}`, "--min-parents=1", "--max-parents=1", "HEAD"];
  const commits = git(["-C", clone, "rev-list", ...range])
    .toString()
    .trim()
    .split("\n");
  const workspace = await openWorkspace(clone, { home: join(base, "home") });
  const tally = { commits: commits.length, flaggedCommits: 0, files: 0, flaggedFiles: 0 };
  for (const head of commits) {
    const { files } = await workspace.compare({ base: `${head}^`, head, direct: true });
    const flagged = files.filter(({ flags }) => flags.length > 0);
    tally.flaggedCommits += Number(flagged.length > 0);
    tally.files += files.length;
    tally.flaggedFiles += flagged.length;
    for (const { path, flags } of flagged) {
      for (const { kind, message, line } of flags) {
        kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
        if (LIST) console.log(`${name} ${head.slice(0, 10)} ${path}:${line ?? ""} ${message}`);
      }
    }
  }
  await workspace.close();
  return [name, ...Object.values(tally)];
}
