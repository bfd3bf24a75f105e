// What the benchmarks of recording share: a copy of a tree, edits to it, and git's way to checkpoint it.
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, scratch, seeded } from "./measure.js";

export const EDITS = 10;

/** The tree without its repository, and an empty home. */
export function copyOf(source) {
  const base = scratch();
  const [folder, home] = [join(base, "tree"), join(base, "home")];
  cpSync(source, folder, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => !path.endsWith("/.git"),
  });
  mkdirSync(home);
  return { base, folder, home };
}

/** A shadow repository. With a monitor, `status` says what to add, so nothing walks the tree. */
export function shadow(folder, gitFolder, monitor) {
  const options = { cwd: folder, env: { GIT_DIR: gitFolder, GIT_WORK_TREE: folder } };
  const run = (...args) => git(args, options);
  run("init", "-q");
  for (const [key, value] of Object.entries({
    "feature.manyFiles": true,
    "gc.auto": 0,
    "maintenance.auto": false,
    "core.fsmonitor": monitor,
    // Without it, git cannot use its cache of untracked files for a list of them all.
    "status.showUntrackedFiles": "all",
  })) {
    run("config", key, String(value));
  }
  run("add", "-A");
  run("commit", "-qm", "first");
  const checkpoint = () => {
    if (monitor) {
      const changed = run("status", "--porcelain", "-z", "--no-renames", "-uall")
        .toString()
        .split("\0")
        .filter((line) => line[1] && line[1] !== " ");
      git(["update-index", "--add", "--remove", "-z", "--stdin"], {
        ...options,
        input: changed.map((line) => `${line.slice(3)}\0`).join(""),
      });
    } else run("add", "-A");
    return run("write-tree").toString().trim();
  };
  checkpoint();
  return { run, checkpoint };
}

/** Inserts a line at a random place in ten random source files. */
export function editor(folder, paths) {
  const sources = paths.filter(
    (path) => /\.(c|h|js|ts|py|rs|go|rst|md)$/.test(path) && statSync(join(folder, path)).size < 500_000,
  );
  const random = seeded(1);
  return () => {
    const chosen = new Set();
    while (chosen.size < EDITS) chosen.add(sources[random(sources.length)]);
    for (const path of chosen) {
      const lines = readFileSync(join(folder, path), "latin1").split("\n");
      lines.splice(random(lines.length), 0, `/* edit ${random(1e9)} */`);
      writeFileSync(join(folder, path), lines.join("\n"), "latin1");
    }
    return [...chosen];
  };
}
