import { execFileSync, spawn } from "node:child_process";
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
import { rm } from "node:fs/promises";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import type { Log } from "../../../src/library/views.ts";
import { CLI } from "../../support/project.ts";
import type { Driver } from "./drivers.ts";
import { type Move, ScriptedModel } from "./model.ts";
import { Terminal } from "./terminal.ts";

const programs = ["../bin", "../node_modules/.bin"].map((folder) => join(import.meta.dirname, folder));

export type Sandbox = Awaited<ReturnType<typeof aSandbox>>;

/** A git project, a scripted model, and a new home folder in which these agents are set up. All go when the test ends. */
export async function aSandbox(drivers: Driver[], files: Record<string, string> = {}) {
  const reachable = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  if (reachable.some((address) => !address.internal)) {
    throw new Error("Real agents run only where the network is loopback alone. Use `npm run test:agents`.");
  }
  const root = realpathSync(mkdtempSync(join(tmpdir(), "keepundo-agents-")));
  const [home, project] = [join(root, "home"), join(root, "project")];
  const model = await ScriptedModel.start();
  onTestFinished(async () => {
    for (const { program, leave } of drivers) if (leave) await run(program, ...leave);
    // First the hooks, or an agent that is still leaving would start another daemon.
    for (const args of [["setup", "--remove", "--yes"], ["stop"]]) await run(process.execPath, CLI, ...args);
    model.stop();
    await rm(root, { recursive: true, force: true, maxRetries: 10 });
  });

  // Built from nothing: no variable of this machine reaches an agent.
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: join(root, "tmp"),
    PATH: [...programs, dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
    LANG: "C.UTF-8",
    DO_NOT_TRACK: "1",
    KEEPUNDO_HOME: join(root, "keepundo"),
  };
  for (const driver of drivers) {
    Object.assign(env, driver.env(model.url));
    writeFiles(home, driver.home(model.url, project));
  }
  mkdirSync(join(root, "tmp"));
  writeFiles(project, files);
  execFileSync("git", ["init", "--quiet"], { cwd: project, env });

  async function run(program: string, ...args: string[]) {
    const child = spawn(program, args, { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code: code as number, stdout, stderr };
  }

  /** Runs keepundo, which must succeed, and gives its output. */
  async function keepundo(...args: string[]) {
    const { code, stdout, stderr } = await run(process.execPath, CLI, ...args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  await keepundo("setup", "--yes", ...drivers.map(({ program }) => program));

  async function converse(driver: Driver, prompt: string, moves: Move[], args: string[]) {
    model.on(prompt, ...moves);
    const result = await run(driver.program, ...args);
    expect(result.code, result.stdout + result.stderr).toBe(0);
    return result;
  }

  let terminals = 0;
  function inTerminal(command: string[], variables?: Record<string, string>) {
    return new Terminal(join(root, `${++terminals}.tmux`), project, { ...env, ...variables }, command);
  }

  /** The agent in a real terminal, ready for a prompt. */
  async function openTerminal(driver: Driver, { asks = false, command = driver.program as string } = {}) {
    if (asks && driver.asksForKeepundo) await keepundo("config", "set", "approvals.mode", "auto");
    const args = asks ? driver.interactive.asking : driver.interactive.args;
    const terminal = inTerminal([...wordsOf(command), ...args], asks ? driver.askingEnv : {});
    onTestFinished(() => terminal.close({ kills: driver.outlivesTerminal }));
    await terminal.shows(driver.interactive.ready);
    return terminal;
  }

  /** One turn in a terminal that this command opens, which is closed again. */
  async function converseInTerminal(driver: Driver, prompt: string, moves: Move[], command: string[]) {
    model.on(prompt, ...moves);
    const terminal = inTerminal([...command, ...driver.interactive.args]);
    try {
      await terminal.shows(driver.interactive.ready);
      await terminal.enter(prompt);
      const status = async () => JSON.parse(await keepundo("status", "--json")).threads;
      await expect
        .poll(status, { timeout: 40_000 })
        .toContainEqual(expect.objectContaining({ prompt, running: false }));
    } finally {
      await terminal.close();
    }
  }

  return {
    home,
    project,
    env,
    model,
    run,
    keepundo,
    json: async (...args: string[]) => JSON.parse(await keepundo(...args, "--json")),
    /** Each turn of a thread: its prompt, and how sure keepundo is of each file. */
    async turns(thread?: string) {
      const { turns }: Log = JSON.parse(await keepundo("log", "--json", ...(thread ? ["-t", thread] : [])));
      return turns
        .sort((a, b) => a.number - b.number)
        .map(({ prompt, files, gaps }) => ({
          prompt,
          files: Object.fromEntries(files.map(({ path, certainty }) => [path, certainty])),
          ...(gaps.length > 0 && { gaps }),
        }));
    },
    /** Keeps the daemon from starting, until the function that this gives is called. */
    breakDaemon() {
      const lock = join(root, "keepundo/daemon.lock");
      mkdirSync(lock);
      return () => rmSync(lock, { recursive: true });
    },
    exists: (name: string) => existsSync(join(project, name)),
    path: (name: string) => join(project, name),
    read: (name: string) => readFileSync(join(project, name), "utf8"),
    write: (files: Record<string, string>) => writeFiles(project, files),
    /** One turn in a new conversation, in which the model makes these moves. */
    prompt: (driver: Driver, prompt: string, ...moves: Move[]) =>
      converse(driver, prompt, moves, driver.headless(prompt, false)),
    /** The same, in the mode in which the agent runs everything. */
    unchecked: (driver: Driver, prompt: string, ...moves: Move[]) =>
      converse(driver, prompt, moves, driver.unchecked?.(prompt) ?? driver.headless(prompt, false)),
    /** One more turn in the agent's latest conversation. */
    resume: (driver: Driver, prompt: string, ...moves: Move[]) =>
      driver.latest
        ? converseInTerminal(driver, prompt, moves, [driver.program, ...driver.latest(home)])
        : converse(driver, prompt, moves, driver.headless(prompt, true)),
    /** One more turn, without a terminal if the agent can, in the conversation that a printed command opens. */
    async resumeBy(driver: Driver, command: string, prompt: string, ...moves: Move[]) {
      model.on(prompt, ...moves);
      const words = wordsOf(command);
      if (driver.latest) return converseInTerminal(driver, prompt, moves, words);
      const at = words.lastIndexOf(driver.program);
      const [[program = "", ...rest], opening] = [words.slice(0, at + 1), words.slice(at + 1)];
      const args = driver.headless(prompt, false);
      // Codex takes the conversation between its options and the prompt.
      args.splice(driver.program === "codex" ? -1 : args.length, 0, ...opening);
      const result = await run(program, ...rest, ...args);
      expect(result.code, result.stdout + result.stderr).toBe(0);
    },
    terminal: openTerminal,
  };
}

/** A command that keepundo has printed. */
function wordsOf(command: string) {
  const [program = "", ...args] = command.split(" ");
  return [...(program === "keepundo" ? [process.execPath, CLI] : [program]), ...args];
}

export function writeFiles(folder: string, files: Record<string, string | object>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" ? content : JSON.stringify(content, null, 2),
    );
  }
}
