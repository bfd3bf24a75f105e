// Undoing, redoing and committing one turn, beside `git stash`, `git stash pop` and `git commit -a` in a twin of the project.
// Usage: node bench/commit.js REPOSITORY   (FILES=10,300,3000 of its source files each gain a line and lose one; ROUNDS=3)
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, keepundo, median, printTable, scratch, time } from "./measure.js";

const SIZES = (process.env.FILES ?? "10,300,3000").split(",").map(Number);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const SOURCES = ["*.c", "*.h", "*.js", "*.ts", "*.py", "*.rs", "*.go"];

const base = scratch();
const [home, ours, theirs] = ["home", "ours", "theirs"].map((name) => join(base, name));
for (const folder of [ours, theirs]) {
  git(["clone", "--quiet", resolve(process.argv[2]), folder]);
  const settings = { "user.name": "bench", "user.email": "bench@example.com", "gc.auto": "0" };
  for (const setting of Object.entries(settings)) git(["config", ...setting], { cwd: folder });
}
const run = (...line) => keepundo(home, ours, ...line);
const peer = (...line) => git(line, { cwd: theirs });
const sources = peer("ls-files", "-z", "--", ...SOURCES)
  .toString()
  .split("\0")
  .slice(0, -1);

const rows = [["Milliseconds", "Files", "keepundo", "git", "git's time over ours"]];
try {
  // Git reads a file again for as long as it is no older than the index.
  await sleep(1000);
  for (const cwd of [ours, theirs]) git(["status"], { cwd });
  for (const size of SIZES) await measure(size);
} finally {
  run("stop");
}
printTable(rows);

async function measure(size) {
  const paths = sources.filter((_, at) => at % Math.ceil(sources.length / size / 2) === 0).slice(0, size);
  const times = { Undo: [], Redo: [], Commit: [] };
  const both = async (name, line, peerLine) => {
    times[name].push([await time(() => run(...line)), await time(() => peer(...peerLine))]);
    if (changesIn(ours) !== changesIn(theirs)) throw new Error(`${name} and git have left other files.`);
  };
  for (let round = 0; round < ROUNDS; round++) {
    turn(paths, `undone-${size}-${round}`);
    await both("Undo", ["undo", "--yes"], ["stash", "--quiet"]);
    await both("Redo", ["redo", "--yes"], ["stash", "pop", "--quiet"]);
    run("undo", "--yes");
    peer("stash", "--quiet");
    // Other lines than before, since the stash has stored those and a commit of them would have nothing to write.
    turn(paths, `committed-${size}-${round}`);
    run("keep");
    await both("Commit", ["commit", "-m", "all"], ["commit", "--quiet", "-am", "all"]);
  }
  for (const [name, pairs] of Object.entries(times)) {
    const [own, peers] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    rows.push([name, paths.length, Math.round(own), Math.round(peers), peers / own]);
  }
}

function turn(paths, thread) {
  run("turn", "start", "-t", thread);
  for (const file of paths.flatMap((path) => [join(ours, path), join(theirs, path)])) {
    const lines = readFileSync(file, "latin1").split("\n");
    writeFileSync(file, `${lines.toSpliced(lines.length >> 1, 1).join("\n")}${thread}\n`, "latin1");
  }
  run("turn", "end");
}

/** HEAD's files, and how the disk differs from them. It writes no index, which would speed up the next command. */
function changesIn(cwd) {
  const options = { cwd, env: { GIT_OPTIONAL_LOCKS: "0" } };
  return ["rev-parse HEAD^{tree}", "diff-index -p HEAD"].map((line) => git(line.split(" "), options)).join();
}
