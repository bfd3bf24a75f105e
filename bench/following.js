// Times the diff and the undo of edits that have been tidied since, through the library and the command line.
// The peer is `git revert` of the same change under the same tidying, which it can do only for a renamed file.
// Usage: node bench/following.js   (SHAPES=NAME,NAME picks some)
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { git, keepundo, LIB, printTable, scratch, time } from "./measure.js";

const { openWorkspace } = await import(pathToFileURL(join(LIB, "index.js")).href);
const base = scratch();

const routine = (n) =>
  `function step${n}(input) {\n  const value = read(input, 'key ${n}');\n  if (value > ${n}) {\n    report('large ${n}', value);\n  }\n  const next = value * ${n};\n  save(input, next);\n  return next;\n}\n`;
const source = (lines, first = 0) =>
  Array.from({ length: lines / 10 }, (_, n) => routine(first + n)).join("\n");
const edited = (n) => (text) => text.replace(`value * ${n};`, `scale(value, '${n}')`);
const formatted = (text) => text.replace(/scale\(value, '(\d+)'\)/, 'scale(value, "$1");');
const restyled = (text) => text.replaceAll("'", '"').replace(/^ +/gm, (indent) => indent + indent);

/** Each gets the project's `change(path, how)`, and `turn` and `person` to run changes as. */
const SHAPES = {
  "300 lines, formatted": { files: 1, lines: 300, play: (project) => hooked(project, 1) },
  "1,000 lines, 100 turns each formatted": { files: 1, lines: 1000, play: (project) => hooked(project, 100) },
  "20,000 lines, a new style": { files: 1, lines: 20_000, play: (project) => restyledAll(project, 1) },
  "1,000 files in a new style, 20 with edits": {
    files: 1000,
    lines: 100,
    play: (project) => restyledAll(project, 20),
  },
  "1,000 files moved, 20 with edits": {
    files: 1000,
    lines: 100,
    async play({ root, paths, change, turn, person }) {
      await turn(() => paths.slice(0, 20).forEach((path, n) => change(path, edited(n * 10))));
      await person(() => renameSync(join(root, "src"), join(root, "lib")));
    },
  },
};

async function hooked({ paths: [path], change, turn, person }, turns) {
  for (let n = 0; n < turns; n++) {
    await turn(() => change(path, edited(n)));
    await person(() => change(path, formatted));
  }
}

async function restyledAll({ paths, change, turn, person }, count) {
  await turn(() => paths.slice(0, count).forEach((path, n) => change(path, edited(n * 10))));
  await person(() => paths.forEach((path) => change(path, restyled)));
}

const rows = [];
for (const [name, shape] of Object.entries(SHAPES))
  if (process.env.SHAPES?.split(",").some((part) => name.includes(part)) ?? true)
    rows.push([name, ...(await measure(shape))]);
printTable([["ms", "First diff", "Diff again", "Undo turn 1", "`keepundo undo`", "`git revert`"], ...rows]);

async function measure({ files, lines, play }) {
  const root = join(base, String(rows.length));
  const home = `${root}-home`;
  mkdirSync(join(root, "src"), { recursive: true });
  const paths = Array.from({ length: files }, (_, n) => join(root, `src/file${n}.js`));
  paths.forEach((path, n) => writeFileSync(path, source(lines, n * 10)));
  // The peer's repository lies outside, so that its commits keep nothing.
  const peer = (...args) => git([`--git-dir=${root}.git`, `--work-tree=${root}`, ...args], { cwd: root });
  git(["init", "-q", "--bare", `${root}.git`]);
  const commits = [];
  const commit = () => {
    peer("add", "-A");
    peer("commit", "-qm", "step");
    commits.push(peer("rev-parse", "HEAD").toString().trim());
  };
  commit();
  const workspace = await openWorkspace(root, { home });
  await workspace.checkpoint({ name: "start" });
  await play({
    root,
    paths,
    change: (path, how) => writeFileSync(path, how(readFileSync(path, "utf8"))),
    async turn(work) {
      await workspace.beginTurn({ thread: "agent" });
      work();
      await workspace.endTurn();
      commit();
    },
    async person(work) {
      work();
      await workspace.capture();
      commit();
    },
  });

  const undo = async () => {
    const { result } = await workspace.apply({ request: { verb: "undo", turn: 1 } });
    if (result !== "done") throw new Error(`The undo came to: ${result}`);
  };
  const times = [
    await time(() => workspace.diff({ context: 3 })),
    await time(() => workspace.diff({ context: 3 })),
    await time(undo),
  ];
  await workspace.apply({ request: { verb: "redo" } });
  await workspace.close();
  keepundo(home, root, "status");
  times.push(await time(() => keepundo(home, root, "undo", "--turn", "1", "--yes")));
  keepundo(home, root, "redo", "--yes");
  keepundo(home, root, "stop");
  peer("update-index", "--refresh");
  times.push(await time(() => peer("revert", "--no-commit", commits[1])).catch(() => "conflict"));
  return times;
}
