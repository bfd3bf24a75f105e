// The work done at every tool call, and what follows it, beside the fastest git sequences. Each tree is copied first.
// Usage: node bench/checkpoint.js FOLDER...   (ROUNDS=200; GIT=a git with fsmonitor--daemon for the status-driven sequence)
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  git,
  installedHook,
  keepundo,
  median,
  memoryOf,
  post,
  printTable,
  scratch,
  seeded,
  time,
} from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 200);
const EDITS = 10;
const hasMonitor = git(["version", "--build-options"]).includes("fsmonitor--daemon");

for (const source of process.argv.slice(2)) await measure(source);

async function measure(source) {
  const base = scratch();
  const [folder, home] = [join(base, "tree"), join(base, "home")];
  cpSync(source, folder, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => !path.endsWith("/.git"),
  });
  mkdirSync(home);
  const plain = shadow(folder, join(base, "plain"), false);
  const monitored = hasMonitor ? shadow(folder, join(base, "monitored"), true) : undefined;
  const { files } = JSON.parse(keepundo(home, folder, "checkpoint", "--json"));
  const { daemon, store } = JSON.parse(keepundo(home, folder, "status", "--json"));
  const call = (method, body) => post(home, method, { folder, request: body });
  const hook = installedHook(home, folder);
  const edit = editor(folder, plain.run("ls-files", "-z").toString().split("\0"));
  const samples = {};
  const sample = async (name, work) => (samples[name] ??= []).push(await time(work));
  const gitCheckpoints = async () => {
    await sample("git plain", plain.checkpoint);
    if (monitored) await sample("git monitored", monitored.checkpoint);
  };

  await sleep(3000);
  const sizes = () => [bytesIn(store.folder), bytesIn(join(base, "plain/objects"))];
  const before = sizes();
  await call("beginTurn", { thread: "socket", calls: true });
  for (let round = 0; round < ROUNDS; round++) {
    const id = { thread: "socket", id: String(round) };
    await call("beginCall", { ...id, tool: "Bash", command: "make edits" });
    edit();
    await sample("socket", () => call("endCall", id));
    await gitCheckpoints();
  }
  await call("endTurn", { thread: "socket" });
  await call("apply", { request: { verb: "keep" } });
  await sleep(5000);
  const growth = sizes().map((size, index) => (size - before[index]) / 2 ** 20);

  hook({ hook_event_name: "UserPromptSubmit", prompt: "Make edits" });
  for (let round = 0; round < ROUNDS / 4; round++) {
    const tool = { tool_name: "Bash", tool_use_id: `call${round}`, tool_input: { command: "make edits" } };
    hook({ hook_event_name: "PreToolUse", ...tool });
    edit();
    await sample("hook", () => hook({ hook_event_name: "PostToolUse", ...tool, tool_response: {} }));
    await gitCheckpoints();
  }
  hook({ hook_event_name: "Stop" });
  const [{ turns, pending }] = (await call("status")).threads;
  if (turns !== 1 || pending.files < EDITS) throw new Error("The hook recorded nothing.");
  await call("apply", { request: { verb: "keep" } });

  for (let round = 0; round < Math.min(ROUNDS / 4, 21); round++) {
    const fastest = monitored ?? plain;
    const from = fastest.checkpoint();
    await sample("turn start", () => call("beginTurn", { thread: "undone" }));
    const paths = edit();
    const { number } = await call("endTurn", { thread: "undone" });
    const to = fastest.checkpoint();
    await sample("list", () => call("log", { thread: "undone", turn: number }));
    await sample("git list", () => fastest.run("diff-tree", "-r", "--numstat", from, to));
    await sample("node", () => spawnSync(process.execPath, ["-e", "0"], { env: {} }));
    for (const command of ["status", "diff"]) await sample(command, () => keepundo(home, folder, command));
    await sample("undo", () => call("apply", { request: { verb: "undo", thread: "undone", turn: number } }));
    await call("apply", { request: { verb: "redo" } });
    // Like ours, git's undo first records what it is about to overwrite.
    await sample("git undo", () => [fastest.checkpoint(), fastest.run("checkout", from, "--", ...paths)]);
  }

  await sleep(5000);
  const ticks = () =>
    readFileSync(`/proc/${daemon.pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 15)
      .reduce((a, b) => a + Number(b), 0);
  const busy = ticks();
  await sleep(5000);
  const [idle, memory] = [ticks() - busy, memoryOf(daemon.pid)];
  keepundo(home, folder, "stop");
  monitored?.run("fsmonitor--daemon", "stop");

  const ms = (name) => median(samples[name] ?? [Infinity]);
  const row = (name, ours, theirs) => [name, ours, theirs, `${(theirs / ours).toFixed(1)}x`];
  const fastest = Math.min(ms("git plain"), ms("git monitored"));
  console.log(
    `\n${files} files. Git's checkpoint: ${ms("git plain").toFixed(1)} ms plain, ${ms("git monitored").toFixed(1)} ms with fsmonitor.\n`,
  );
  printTable([
    ["Median, ms", "keepundo", "peer", "ratio"],
    row("checkpoint after 10 edits, open socket", ms("socket"), fastest),
    row("the same through the installed hook", ms("hook"), fastest),
    row("the hook against plain `add -A`, `write-tree`", ms("hook"), ms("git plain")),
    row("list a turn's files with counts", ms("list"), ms("git list")),
    row("undo 10 files", ms("undo"), ms("git undo")),
    row(`store growth over ${ROUNDS} checkpoints, MB`, ...growth),
    row("`status` against `node -e 0`", ms("status"), ms("node")),
    row("`diff` against `node -e 0`", ms("diff"), ms("node")),
    row("start of a turn (a full scan)", ms("turn start"), fastest),
  ]);
  console.log(`\nThe daemon holds ${memory.now} MB, and used ${idle * 10} ms of CPU in 5 idle seconds.`);
}

/** A shadow repository. With a monitor, `status` says what to add, so nothing walks the tree. */
function shadow(folder, gitFolder, monitor) {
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
function editor(folder, paths) {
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

/** The sum of the files' lengths, which flatters git: each of its loose objects really takes a whole block. */
function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
}
