// Starting a worktree, and each way out with 100 changed files, beside the git commands that do the least of the same.
// Usage: node bench/worktrees.js FOLDER. The folder is copied, and only read.
import { appendFileSync, cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { git, keepundo, printTable, scratch, time } from "./measure.js";

const [home, cwd] = [scratch(), join(scratch(), "project")];
cpSync(resolve(process.argv[2]), cwd, { recursive: true, verbatimSymlinks: true });
git(["init", "-q", "-b", "main"], { cwd });
for (const [key, value] of Object.entries({
  "user.name": "bench",
  "user.email": "bench@example.com",
  "gc.auto": "0",
}))
  git(["config", key, value], { cwd });
git(["add", "-Af"], { cwd });
git(["commit", "-qm", "first"], { cwd });
const files = git(["ls-files", "-sz"], { cwd })
  .toString()
  .split("\0")
  .filter((line) => line.startsWith("100"))
  .map((line) => line.split("\t")[1]);
const edit = (root, from) =>
  files.slice(from, from + 100).forEach((path) => appendFileSync(join(root, path), "\n"));
const ours = (...args) => keepundo(home, cwd, ...args);
const start = (name) => JSON.parse(ours("run", "--json", "--worktree", "-t", name, "--", "true")).root;
ours("checkpoint");

const peer = join(scratch(), "peer");
const rows = [[`${files.length} files`, "keepundo, ms", "git, ms"]];
let root;
rows.push([
  "Start, with the first capture",
  await time(() => (root = start("work"))),
  await time(() => git(["worktree", "add", "-q", peer], { cwd })),
]);
edit(root, 100);
edit(peer, 200);
rows.push([
  "Apply",
  await time(() => ours("worktree", "apply", "work", "--yes")),
  await time(() => git(["apply"], { cwd, input: git(["diff", "--binary"], { cwd: peer }) })),
]);
git(["checkout", "-q", "."], { cwd });
rows.push([
  "Merge and remove",
  await time(() => ours("worktree", "merge", "work", "--yes")),
  await time(() => {
    git(["commit", "-qam", "work"], { cwd: peer });
    git(["merge", "-q", "--no-edit", "peer"], { cwd });
    git(["worktree", "remove", peer], { cwd });
  }),
]);
rows.push(["Recover", await time(() => ours("worktree", "recover")), ""]);
rows.push(["Discard", await time(() => ours("worktree", "discard", "work", "--yes")), ""]);
ours("stop");
printTable(rows);
