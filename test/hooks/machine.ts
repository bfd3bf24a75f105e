import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "jsonc-parser";
import type { Log } from "../../src/library/views.ts";
import { aProject, CLI, SYSTEM_PATH } from "../support/project.ts";

/** A project on a machine where no agent is installed, and only the system's own programs are on PATH. */
export async function aMachine(files: Record<string, string> = {}) {
  const project = await aProject(files, { git: true });
  project.env.PATH = SYSTEM_PATH;
  const inHome = (name: string) => join(project.env.HOME!, name);

  /** Runs a command line with this input, as an agent runs a hook: without keepundo's variables. */
  async function pipe(command: string, input: string, env = {}) {
    const cwd = project.exists(".") ? project.root : project.base;
    const options = { cwd, env: { HOME: project.env.HOME, PATH: project.env.PATH, ...env } };
    const child = spawn("/bin/sh", ["-c", command], options);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, stdout: stdout.trim(), stderr };
  }

  const commandOf = (hook: string): string =>
    parse(readFileSync(inHome(".claude/settings.json"), "utf8")).hooks[hook][0].hooks[0].command;

  /** Fires one of the hooks that setup gave Claude Code. */
  function fire(hook: string, fields: object | string = {}, env = {}) {
    const payload =
      typeof fields === "string" ? fields : JSON.stringify({ session_id: "s", cwd: project.root, ...fields });
    return pipe(commandOf(hook), payload, env);
  }

  let calls = 0;
  return {
    ...project,
    inHome,
    pipe,
    commandOf,
    fire,
    readHome: (name: string) => readFileSync(inHome(name), "utf8"),
    writeHome(name: string, content: string | Buffer) {
      mkdirSync(dirname(inHome(name)), { recursive: true });
      writeFileSync(inHome(name), content);
    },
    /** A command between its two hooks. */
    async bash(command: string, after = {}) {
      const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${++calls}` };
      const replies = [await fire("PreToolUse", call)];
      await project.person(command);
      return [...replies, await fire("PostToolUse", { ...call, ...after })];
    },
    turns: async (): Promise<Log["turns"]> => (await project.json("log")).turns,
    /** Another installed copy of keepundo. Gives its program. */
    install(name: string) {
      const [from, to] = [join(dirname(CLI), "../.."), join(project.base, name)];
      for (const part of ["dist", "package.json"])
        cpSync(join(from, part), join(to, part), { recursive: true });
      symlinkSync(join(from, "node_modules"), join(to, "node_modules"));
      return join(to, "dist/lib/cli.cjs");
    },
  };
}

export async function withClaude(files: Record<string, string> = {}) {
  const machine = await aMachine(files);
  await machine.keepundo("setup claude --yes");
  return machine;
}

/** What a hook gives when it has nothing to say. */
export const QUIET = { code: 0, stdout: "", stderr: "" };
