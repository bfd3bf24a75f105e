import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { aMachine, eventually, isGone, PACKAGE, SYSTEM } from "./machine.js";

const CODEX = ".codex/hooks.json";
const ACP_AGENT = join(import.meta.dirname, "../support/acp-agent.js");

const callOf = (machine, command) => ({
  session_id: "s",
  cwd: machine.root,
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id: "1",
});

await test("a run is shown, undone and redone, and the store is sound", async (story) => {
  const machine = aMachine(story, {
    "a.txt": "one\n",
    "old/b.txt": "b\n",
    "locked.txt": "locked\n",
    "gone.txt": "gone\n",
  });
  for (const name of ["locked.txt", "gone.txt"]) chmodSync(machine.path(name), 0o444);
  await machine.turn(`fs.writeFileSync('a.txt', 'two\\n'); fs.renameSync('old', 'né w'); fs.rmSync('gone.txt');
    fs.chmodSync('locked.txt', 0o666); fs.writeFileSync('locked.txt', 'changed\\n'); fs.chmodSync('locked.txt', 0o444)`);
  assert.match(await machine.keepundo("diff"), /^-one\n\+two$/m);
  await machine.keepundo("undo", "--yes");
  assert.deepEqual(["a.txt", "old/b.txt", "locked.txt", "gone.txt"].map(machine.read), [
    "one\n",
    "b\n",
    "locked\n",
    "gone\n",
  ]);
  for (const name of ["locked.txt", "gone.txt"])
    assert.equal(statSync(machine.path(name)).mode & 0o200, 0, name);
  await machine.keepundo("redo", "--yes");
  assert.deepEqual(readdirSync(machine.root).sort(), ["a.txt", "locked.txt", "né w"]);
  await machine.keepundo("check");
});

await test("a folder's rename that changes only case is undone", async (story) => {
  const machine = aMachine(story, { "Parts/deep/a.ts": "a\n" });
  await machine.turn("fs.renameSync('Parts', 'third'); fs.renameSync('third', 'parts')");
  await machine.keepundo("undo", "--yes");
  assert.deepEqual(readdirSync(machine.root, { recursive: true }), [
    "Parts",
    "Parts\\deep",
    "Parts\\deep\\a.ts",
  ]);
});

await test("paths are taken with backslashes and in any case, in settings and in arguments", async (story) => {
  const machine = aMachine(story, { "keys/a.txt": "a\n", "data/b.txt": "b\n", "Src/C.txt": "c\n" });
  const patterns = ["keys\\*.txt", machine.path("data").toLowerCase()];
  await machine.keepundo("config", "set", "capture.exclude", JSON.stringify(patterns));
  await machine.turn(
    "for (const file of ['keys/a.txt', 'data/b.txt', 'Src/C.txt']) fs.writeFileSync(file, 'new')",
  );
  const { files } = await machine.json("diff");
  assert.deepEqual(
    files.map(({ path }) => path),
    ["Src/C.txt"],
  );
  await machine.keepundo("undo", "src\\c.TXT", "--yes");
  assert.equal(machine.read("Src/C.txt"), "c\n");
});

await test("an undo waits for a reader that soon lets go, and leaves a file that stays open", async (story) => {
  const machine = aMachine(story, { "a.txt": "one\n" });
  await machine.turn("fs.writeFileSync('a.txt', 'two\\n')");
  const held = openSync(machine.path("a.txt"), "r");
  const { stdout } = await machine.attempt("undo", "--yes");
  closeSync(held);
  assert.match(stdout, /another program has it open/);
  assert.equal(machine.read("a.txt"), "two\n");

  // As a virus scanner does, this opens the file only once something happens in its folder: after the plan, before the rename.
  const scan = `let fd; console.log();
    while (!fd) if (fs.readdirSync('.').some((name) => name.endsWith('.tmp'))) fd = fs.openSync('a.txt');
    setTimeout(() => console.log(fs.readFileSync(fd, 'utf8')), 400)`;
  const scanner = spawn(process.execPath, ["-e", scan], { cwd: machine.root });
  story.after(() => scanner.kill());
  await once(scanner.stdout, "data");
  await machine.keepundo("undo", "--yes");
  scanner.kill();
  assert.equal(machine.read("a.txt"), "one\n");
  assert.deepEqual(readdirSync(machine.root), ["a.txt"]);
});

await test("no program of the project's runs in place of git or Node", async (story) => {
  const trap = '@echo ran> "%~dp0ran.txt"\r\n';
  const machine = aMachine(story, {
    ".git/HEAD": "ref: refs/heads/main\n",
    "git.cmd": trap,
    "node.cmd": trap,
  });
  for (const folder of [".git/objects", ".git/refs"]) mkdirSync(machine.path(folder));
  copyFileSync(join(SYSTEM, "hostname.exe"), machine.path("git.exe"));
  await machine.keepundo("setup", "codex", "--yes");
  const prompt = { session_id: "s", cwd: machine.root, prompt: "go" };
  await machine.inCmd(machine.commandOf(CODEX, "UserPromptSubmit"), prompt);
  assert.equal((await machine.json("log")).turns.length, 1);
  await machine.turn("fs.writeFileSync('a.txt', 'a')");
  const { stdout } = await machine.attempt("commit", "--turn", "1", "-m", "a", "--yes", "--json");
  assert.equal(JSON.parse(stdout).error.code, "no-git");
  assert.equal(existsSync(machine.path("ran.txt")), false);
});

await test("a hook starts one Node, denies what the policy does, and passes all once keepundo or Node is gone", async (story) => {
  const machine = aMachine(story);
  await machine.keepundo("setup", "codex", "--yes");
  await machine.keepundo("status");
  const line = machine.commandOf(CODEX, "PreToolUse");
  const call = callOf(machine, "rm -rf .git");

  const [spy, started] = [join(machine.bin, "spy.cjs"), join(machine.bin, "started")];
  writeFileSync(
    spy,
    `const note = () => require("fs").appendFileSync(${JSON.stringify(started)}, "x"); note();
    for (const name of ["spawn", "spawnSync", "execFile", "execFileSync"]) require("child_process")[name] = note;`,
  );
  const env = { ...machine.env, NODE_OPTIONS: `--require ${JSON.stringify(spy)}` };
  await machine.keepundo("config", "set", "approvals.deny", '["rm"]');
  assert.match((await machine.inCmd(line, call, { env })).stdout, /"permissionDecision":"deny"/);
  assert.equal(readFileSync(started, "utf8"), "x");

  const passes = async (options) => {
    const { code, stdout } = await machine.inCmd(line, call, options);
    assert.deepEqual([code, stdout.includes("deny")], [0, false]);
  };
  await passes({ env: { ...machine.env, Path: SYSTEM } });
  await machine.keepundo("setup", "--remove", "--yes");
  assert.equal(existsSync(join(machine.home, CODEX)), false);
  await passes();
  await machine.stop();
  await eventually(() => rmSync(machine.data, { recursive: true }));
  await passes();
});

await test("what the person saves after the agent has died is not taken for the agent's", async (story) => {
  const machine = aMachine(story, { "a.txt": "one\n" });
  await machine.keepundo("setup", "codex", "--yes");
  const fire = (hook, payload) =>
    `child_process.spawnSync('cmd.exe', ['/C', ${JSON.stringify(machine.commandOf(CODEX, hook))}], { input: ${JSON.stringify(JSON.stringify(payload))} });`;
  const prompt = { session_id: "s", cwd: machine.root, prompt: "go" };
  await machine.keepundo("status");
  await machine.run(process.execPath, [
    "-e",
    fire("UserPromptSubmit", prompt) + fire("PreToolUse", callOf(machine, "node build.js")),
  ]);
  const { threads } = await machine.json("status");
  assert.deepEqual(
    threads.map(({ running }) => running),
    [false],
  );
  machine.write("a.txt", "mine\n");
  await machine.attempt("undo", "--yes", "--now");
  assert.equal(machine.read("a.txt"), "mine\n");
});

await test("a hosted agent behind a .cmd file ends with the daemon, even if it hangs", async (story) => {
  const machine = aMachine(story);
  const [stubborn, pidFile] = [join(machine.bin, "stubborn.cjs"), join(machine.bin, "pid")];
  writeFileSync(
    stubborn,
    `require("fs").writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setInterval(() => {}, 1000);`,
  );
  writeFileSync(join(machine.bin, "scripted.cmd"), `@node -r "${stubborn}" "${ACP_AGENT}"\r\n`);
  await machine.keepundo("config", "set", "agents", '{"scripted":{"command":"scripted"}}');
  await machine.keepundo("chat", "--agent", "scripted", "-m", "write a.txt hello");
  assert.match(machine.read("a.txt"), /hello/);
  await machine.stop();
  await isGone(Number(readFileSync(pidFile, "utf8")));
});

await test("each daemon's pipe has a new name, which no client uses once that daemon is gone", async (story) => {
  const machine = aMachine(story);
  const file = join(machine.data, "daemon.pipe");
  await machine.keepundo("status");
  const first = JSON.parse(readFileSync(file, "utf8"));
  process.kill(first.pid);
  await eventually(() => assert.equal(existsSync(file), false));

  // As after a power cut, the file is still there, and something else listens under the old name.
  writeFileSync(file, JSON.stringify(first));
  let callers = 0;
  const other = createServer((socket) => (callers++, socket.destroy()));
  await once(other.listen(first.pipe), "listening");
  story.after(() => other.close());
  await machine.keepundo("status");
  assert.notEqual(JSON.parse(readFileSync(file, "utf8")).pipe, first.pipe);
  assert.equal(callers, 0);
});

await test("history follows a project that is renamed", async (story) => {
  const machine = aMachine(story, { "a.txt": "one\n" });
  await machine.turn("fs.writeFileSync('a.txt', 'two\\n')");
  await machine.stop();
  const moved = `${machine.root} 2`;
  renameSync(machine.root, moved);
  await machine.keepundo("undo", "--yes", "-C", moved);
  assert.equal(readFileSync(join(moved, "a.txt"), "utf8"), "one\n");
});

await test("doctor finds the hooks working, and its self-test passes", async (story) => {
  const machine = aMachine(story);
  await machine.keepundo("setup", "claude", "gemini", "--yes");
  assert.equal((await machine.attempt("doctor")).stdout.match(/hooks reach the daemon/g)?.length, 2);
  assert.match(await machine.keepundo("doctor", "--self-test"), /^ok +the watcher/m);
});

await test("the watcher sees all that a full scan sees, however a name is spelt", async (story) => {
  const files = Array.from({ length: 300 }, (_, index) => [
    `src/Part${index % 30}/File${index}.txt`,
    "one\n",
  ]);
  const machine = aMachine(story, Object.fromEntries(files));
  const { stdout, stderr } = await machine.run(process.execPath, [
    join(import.meta.dirname, "watched-calls.js"),
    PACKAGE,
  ]);
  assert.equal(stdout.trim(), JSON.stringify({ missed: [], capture: { on: true } }), stderr);
});
