// Reading and planning a piece of work that three threads and a person have made in a real tree, through each interface.
// Usage: node bench/whole-work.js REPOSITORY   (FILES=12,600 of its source files are changed; ROUNDS=3)
// Nothing that is timed writes, so each peer is git's nearest dry run. "First" is the command before anything is remembered.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { git, keepundo, LIB, median, post, printTable, scratch, time } from "./measure.js";

const { openWorkspace } = await import(join(LIB, "index.js"));
const SIZES = (process.env.FILES ?? "12,600").split(",").map(Number);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const THREADS = ["one", "two", "three"];

const rows = [
  ["Milliseconds", "Files", "First", "Command", "Socket", "Library", "git", "git's over the command's"],
];
for (const size of SIZES) await measure(size);
printTable(rows);

async function measure(size) {
  const base = scratch();
  const [folder, home] = [join(base, "project"), join(base, "home")];
  mkdirSync(home);
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = bench\nemail = bench@example.com\n");
  git(["clone", "--quiet", resolve(process.argv[2]), folder]);
  const run = (line) => keepundo(home, folder, ...line.split(" "));
  const peer = (line, input) => git(line.split(" "), { cwd: folder, input });
  const workspace = await openWorkspace(folder, { home });
  try {
    const { path, line } = work(folder, size, run, peer);
    for (const [name, command, method, request, beside] of operations(path, line, peer)) {
      const first = await time(() => run(command));
      const ways = [
        () => run(command),
        () => post(home, method, { folder, request }),
        () => workspace.call(method, request, { env: { PATH: process.env.PATH, HOME: home } }),
        beside,
      ];
      const times = ways.map(() => []);
      for (let round = 0; round < ROUNDS; round++)
        for (const [at, way] of ways.entries()) times[at].push(await time(way));
      const medians = times.map(median);
      rows.push([name, size, ...[first, ...medians].map(Math.round), medians.at(-1) / medians[0]]);
    }
  } finally {
    await workspace.close();
    run("stop");
  }
}

/** Each thread edits a third of the files in two turns, and the first's are kept. A person then indents every tenth file anew. */
function work(folder, size, run, peer) {
  const linesOf = (path) => readFileSync(join(folder, path), "latin1").split("\n");
  const save = (path, lines) => writeFileSync(join(folder, path), lines.join("\n"), "latin1");
  const sources = peer("ls-files -z -- *.c *.js *.ts *.py *.rs *.go").toString().split("\0").slice(0, -1);
  const paths = sources.filter((path) => linesOf(path).length > 40).slice(0, size);
  for (const [number, thread] of THREADS.entries())
    for (const turn of [1, 2]) {
      run(`turn start -t ${thread} -m step${turn}`);
      for (const path of paths.filter((_, at) => at % THREADS.length === number))
        save(path, linesOf(path).toSpliced(turn * 15, 0, `  trace("${path}", ${turn});`));
      run("turn end");
    }
  run("keep -t one");
  for (const path of paths.filter((_, at) => at % 10 === 1))
    save(
      path,
      linesOf(path).map((text) => text.replace(/^\s+/, " $&")),
    );
  return { path: paths[2], line: 16 };
}

/** Each is its name, its command, its call and request, and its peer. */
function operations(path, line, peer) {
  const all = { thread: "*" };
  const patch = peer("diff");
  const [onePatch, reverse] = [peer(`diff -- ${path}`), "apply -R --check -"];
  const range = { verb: "undo", thread: "three", ranges: [{ path, from: line, to: line }] };
  const commit = { verb: "commit", thread: "one" };
  const dryCommit = () => peer("commit -a --dry-run");
  return [
    ["`status`", "status", "status", {}, () => peer("status")],
    ["`diff --all-threads`", "diff --all-threads", "patch", all, () => peer("diff")],
    ["With `--stat`", "diff --all-threads --stat", "diff", all, () => peer("diff --stat")],
    ["With `-w`", "diff --all-threads -w", "patch", { ...all, ignoreSpace: true }, () => peer("diff -w")],
    [
      "`log PATH`",
      `log --all-threads ${path}`,
      "log",
      { ...all, paths: [path] },
      () => peer(`log -- ${path}`),
    ],
    [
      "`log --grep`",
      "log --all-threads --grep step1",
      "log",
      { ...all, grep: "step1" },
      () => peer("log --grep step1"),
    ],
    ["`blame`", `blame ${path}`, "blame", { path }, () => peer(`blame ${path}`)],
    [
      "Plan `undo FILE:LINE`",
      `undo -t three ${path}:${line} --dry-run`,
      "plan",
      range,
      () => peer(reverse, onePatch),
    ],
    [
      "Plan `undo --all-threads`",
      "undo --all-threads --all --partial --close-calls --dry-run",
      "plan",
      { verb: "undo", ...all, all: true, partial: true, closeCalls: true },
      () => peer(reverse, patch),
    ],
    ["Plan `commit`", "commit -t one --dry-run", "planCommit", commit, dryCommit],
    [
      "With `--each-turn`",
      "commit -t one --each-turn --dry-run",
      "planCommit",
      { ...commit, eachTurn: true },
      dryCommit,
    ],
    [
      "With `--with-mine`",
      "commit -t one --with-mine --dry-run",
      "planCommit",
      { ...commit, withMine: true },
      dryCommit,
    ],
  ];
}
