// Reviewing a branch: real spans of a repository's history, beside `git diff` on the same commits.
// Usage: node bench/branch.js REPOSITORY…   (ROUNDS=5)
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { git, keepundo, median, printTable, scratch, time } from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SPANS = [5, 100, 1000];

const base = scratch();
const home = join(base, "home");
mkdirSync(home);

async function timed(work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await time(work));
  return Math.round(median(times));
}

const rows = [["Repository", "Commits back", "Files", "Lines", "`pr review`, ms", "`git diff`, ms"]];
try {
  for (const source of process.argv.slice(2)) {
    const cwd = join(base, basename(source));
    git(["clone", "--quiet", "--shared", source, cwd]);
    const commits = git(["rev-list", "--first-parent", "HEAD"], { cwd }).toString().trim().split("\n");
    for (const span of SPANS.filter((each) => each < commits.length)) {
      const review = (...more) => keepundo(home, cwd, "pr", "review", "--base", commits[span], ...more);
      const { files, added, removed } = JSON.parse(review("--json"));
      const times = [await timed(review), await timed(() => git(["diff", commits[span], "HEAD"], { cwd }))];
      rows.push([basename(source), span, files.length, added + removed, ...times]);
    }
  }
  printTable(rows);
} finally {
  keepundo(home, base, "stop");
}
