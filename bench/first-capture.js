// The first capture of a tree, beside `git add -A` and a commit into a shadow repository. The tree is only read.
// Usage: node bench/first-capture.js FOLDER
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { git, keepundo, median, memoryOf, printTable, scratch, time } from "./measure.js";

const folder = resolve(process.argv[2]);
const megabytes = (path) => Number.parseInt(execFileSync("du", ["-sm", path]).toString());
/** Both sides start with the tree in the page cache and nothing waiting to be written. */
const settle = () =>
  execFileSync("sh", ["-c", "sync; find . -type f -print0 | xargs -0 cat >/dev/null"], { cwd: folder });
const [ours, theirs] = [[], []];
for (let round = 0; round < Number(process.env.ROUNDS ?? 3); round++) {
  const [home, shadow] = [scratch(), join(scratch(), "shadow")];
  const options = { cwd: folder, env: { GIT_DIR: shadow, GIT_WORK_TREE: folder } };
  git(["init", "-q", "--bare", shadow]);
  settle();
  const gitMs = await time(() =>
    [
      ["add", "-A"],
      ["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-qm", "first"],
    ].map((args) => git(args, options)),
  );
  theirs.push([
    gitMs / 1000,
    git(["ls-files", "-z"], options).toString().split("\0").length - 1,
    megabytes(shadow),
  ]);

  settle();
  let files;
  const ms = await time(() => ({ files } = JSON.parse(keepundo(home, folder, "checkpoint", "--json"))));
  const { peak } = memoryOf(JSON.parse(keepundo(home, folder, "status", "--json")).daemon.pid);
  keepundo(home, folder, "stop");
  ours.push([ms / 1000, files, megabytes(home), peak]);
}
const medians = (rounds) => rounds[0].map((_, column) => median(rounds.map((round) => round[column])));
printTable([
  ["", "Seconds", "Files", "Stored, MB", "Peak memory, MB"],
  ["git", ...medians(theirs), ""],
  ["keepundo", ...medians(ours)],
]);
console.log(`\nkeepundo was ${(medians(theirs)[0] / medians(ours)[0]).toFixed(1)} times as fast.`);
