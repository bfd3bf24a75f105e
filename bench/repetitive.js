// Each command on one file of alike lines, at two sizes. Work that grows with the file takes ten times as long at the larger.
// Usage: node bench/repetitive.js [KIND...]   (LINES=1000 is the smaller size). It prints milliseconds of CPU, without git's.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, LIB, printTable, scratch } from "./measure.js";

const { openWorkspace } = await import(join(LIB, "index.js"));
const LINES = Number(process.env.LINES ?? 1000);

/** For each file, the text of its record number `at` with the value `value`. */
const KINDS = {
  "data.json": (at, value) =>
    `  {\n    "on": ${at % 2 === 0},\n    "size": ${value},\n    "tags": []\n  },\n`,
  "data.csv": (at, value) => `2024-01-0${at % 3},north,${value},0\n`,
  "yarn.lock": (at, value) =>
    `part${at}@^1.0.0:\n  version "1.0.${value}"\n  dependencies:\n    tslib "^2.0.0"\n\n`,
  "page.snap": (at, value) =>
    `  <li\n    class="row"\n  >\n    ${at % 5 === 0 ? "Total" : "Item"} ${value}\n  </li>\n`,
};

const kinds = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(KINDS);
const rows = new Map();
await measure(kinds[0], 200);
rows.clear();
for (const path of kinds) for (const lines of [LINES, LINES * 10]) await measure(path, lines);
const heads = kinds.flatMap((path) => [`${path}, ${LINES}`, `${LINES * 10} lines`]);
printTable([["Milliseconds", ...heads], ...Array.from(rows, ([what, cells]) => [what, ...cells])]);

async function measure(path, lines) {
  const base = scratch();
  const [cwd, home] = [join(base, "project"), join(base, "home")];
  const record = KINDS[path];
  let records = Array.from({ length: lines / (record(0, 0).split("\n").length - 1) }, (_, at) =>
    record(at, 0),
  );
  const save = () => writeFileSync(join(cwd, path), `[\n${records.join("")}]\n`);
  const inGit = (line) => git(line.split(" "), { cwd });
  mkdirSync(cwd);
  save();
  for (const line of [
    "init -q",
    "config user.name a",
    "config user.email a@example.com",
    "add -A",
    "commit -qm first",
  ])
    inGit(line);

  const workspace = await openWorkspace(cwd, { home });
  const timed = async (what, work) => {
    const before = process.cpuUsage();
    const answer = await work();
    const { user, system } = process.cpuUsage(before);
    const refused = answer?.refusal || answer?.result === "refused" ? ", refused" : "";
    rows.set(what, [...(rows.get(what) ?? []), `${Math.round((user + system) / 1000)}${refused}`]);
    console.error(`${path}, ${lines} lines: ${what}: ${rows.get(what).at(-1)}`);
    return answer;
  };
  const call = (what, method, request) => timed(what, () => workspace.call(method, request));
  const act = (what, request) => call(what, "apply", { request: { closeCalls: true, ...request } });
  const turn = async (what, change) => {
    await workspace.beginTurn({ thread: "agent" });
    records = records.flatMap(change);
    save();
    await call(what, "endTurn");
  };
  const afterGit = (line) => timed(`After \`git ${line}\``, () => (inGit(line), workspace.status()));

  await turn("A turn changes every 20th record", (text, at) => (at % 20 === 0 ? record(at, 1) : text));
  await turn("A turn adds records", (text, at) => (at % 20 === 10 ? [text, record(at, 2)] : text));
  await call("`status`", "status");
  const { files } = await call("`diff`", "diff", { context: 3 });
  await call("`diff -w`", "diff", { context: 3, ignoreSpace: true });
  await call("`diff`, as a patch", "patch");
  await call("`log`", "log");
  await call("`blame`", "blame", { path });
  await call("`comment`", "comment", { path, hunk: files[0].hunks.at(-1).id, text: "Why?" });
  await act("`undo --turn 1`", { verb: "undo", turn: 1 });
  await act("`redo`", { verb: "redo" });
  await afterGit("stash");
  await afterGit("stash pop");
  await afterGit("add -A");
  await call("Plan an undo of staged lines", "plan", { verb: "undo", turn: 2 });
  await afterGit("reset");
  records = records.map((text, at) => (at % 100 === 5 ? record(at, 3) : text));
  save();
  await call("`status` after a person's edits", "status");
  await call("Plan `undo --all`", "plan", { verb: "undo", all: true });
  await call("Plan `restore 1`", "plan", { verb: "restore", checkpoint: "1" });
  const { hunks } = (await workspace.diff()).files[0];
  await act("Keep every other hunk", {
    verb: "keep",
    hunks: hunks.flatMap(({ id }, at) => (at % 2 ? [] : id)),
  });
  await call("Plan `commit --with-mine`", "planCommit", { verb: "commit", withMine: true });
  await call("Plan `commit --each-turn`", "planCommit", { verb: "commit", eachTurn: true });
  await call("`commit`", "applyCommit", { request: { verb: "commit" } });
  writeFileSync(
    join(cwd, path),
    readFileSync(join(cwd, path), "utf8").replace(/^ +|(?<=,)(?=\w)/gm, "$&$& "),
  );
  await call("`status` after a new layout", "status");
  await act("`undo --all` then", { verb: "undo", all: true });
  await call("`check`", "check");
  await workspace.close();
}
