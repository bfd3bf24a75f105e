// The work done at every tool call, and what follows it, beside the fastest git sequences. Each tree is copied first.
// Usage: node bench/checkpoint.js FOLDER...   (ROUNDS=200; GIT=a git with fsmonitor--daemon for the status-driven sequence)
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, installedHook, keepundo, median, memoryOf, post, printTable, time } from "./measure.js";
import { copyOf, editor, EDITS, shadow } from "./shadow.js";

const ROUNDS = Number(process.env.ROUNDS ?? 200);
const hasMonitor = git(["version", "--build-options"]).includes("fsmonitor--daemon");

for (const source of process.argv.slice(2)) await measure(source);

async function measure(source) {
  const { base, folder, home } = copyOf(source);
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
    row("`turn start`, which waits for a full scan", ms("turn start"), fastest),
  ]);
  console.log(`\nThe daemon holds ${memory.now} MB, and used ${idle * 10} ms of CPU in 5 idle seconds.`);
}

/** The sum of the files' lengths, which flatters git: each of its loose objects really takes a whole block. */
function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
}
