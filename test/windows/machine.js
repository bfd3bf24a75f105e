// A Windows user with a project. The stories take the package's folder as their argument, and need only Node: no git, no sh.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

assert.equal(process.platform, "win32", "These stories are for Windows: see docs/contributing/platforms.md.");

export const PACKAGE = resolve(process.argv[2] ?? join(import.meta.dirname, "../.."));
export const CLI = join(PACKAGE, "dist/lib/cli.cjs");
export const SYSTEM = join(process.env.SystemRoot, "System32");

export function aMachine(story, files = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "ku-")));
  const [root, home, bin] = ["my project", "Jo O'Neil (é)", "bin"].map((name) => join(base, name));
  for (const folder of [root, home, bin]) mkdirSync(folder);
  const env = {
    // As PowerShell and cmd spell it.
    Path: [bin, dirname(process.execPath), SYSTEM].join(";"),
    PATHEXT: ".COM;.EXE;.BAT;.CMD",
    ComSpec: join(SYSTEM, "cmd.exe"),
    USERPROFILE: home,
    HOME: home,
    APPDATA: join(home, "AppData/Roaming"),
    LOCALAPPDATA: join(home, "AppData/Local"),
  };

  async function run(program, args, { input = "", ...options } = {}) {
    const child = spawn(program, args, { cwd: existsSync(root) ? root : base, env, ...options });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, stdout, stderr };
  }

  const machine = {
    root,
    home,
    bin,
    env,
    run,
    data: join(env.LOCALAPPDATA, "keepundo/Data"),
    path: (name) => join(root, name),
    read: (name) => readFileSync(join(root, name), "utf8"),
    write(name, content) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
    },
    attempt: (...args) => run(process.execPath, [CLI, ...args]),
    /** Runs keepundo, which must succeed, and gives its output. */
    async keepundo(...args) {
      const { code, stdout, stderr } = await machine.attempt(...args);
      assert.equal(code, 0, `keepundo ${args.join(" ")}:\n${stdout}${stderr}`);
      return stdout;
    },
    json: async (...args) => JSON.parse(await machine.keepundo(...args, "--json")),
    /** Waits until the daemon has gone: Wine's server can crash if a folder is removed while it is watched. */
    async stop() {
      const file = join(machine.data, "daemon.pipe");
      if (!existsSync(file)) return;
      const { pid } = JSON.parse(readFileSync(file, "utf8"));
      await machine.keepundo("stop");
      await isGone(pid);
    },
    /** A script for Node as one turn of a thread. */
    turn: (script) => machine.keepundo("run", "-t", "agent", "--", "node", "-e", script),
    /** The command line that setup gave a hook, in an agent's file below the home folder. */
    commandOf: (file, hook) =>
      JSON.parse(readFileSync(join(home, file), "utf8")).hooks[hook][0].hooks[0].command,
    /** Gives a line to cmd as Codex does: as one argument, quoted for a program that is not cmd. */
    inCmd: (line, payload, options) =>
      run(env.ComSpec, ["/C", line], { input: JSON.stringify(payload), ...options }),
  };
  story.after(async () => {
    await machine.stop();
    await eventually(() => rmSync(base, { recursive: true, force: true }));
  });
  for (const [name, content] of Object.entries(files)) machine.write(name, content);
  return machine;
}

export const isGone = (pid) => eventually(() => assert.throws(() => process.kill(pid, 0)));

/** Tries until nothing is thrown. */
export async function eventually(check) {
  for (const deadline = performance.now() + 30_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}
