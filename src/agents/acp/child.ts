import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import spawn from "cross-spawn";
import { platform } from "../../platform/index.ts";
import { isAlive, NOT_IN_CURRENT_FOLDER } from "../../programs.ts";
import { HOSTED_MARK } from "../post.ts";
import type { Server } from "./preset.ts";
import type { InstalledAgent } from "./presets.ts";

export interface Setting {
  root: string;
  env: NodeJS.ProcessEnv;
  /** The id of the thread, which marks the agent and all that it starts. */
  thread: string;
  /** The MCP server that its conversations get. */
  server?: Server;
}

const KEPT_ERRORS = 4000;
const LAST_WORDS = 300;
/** How long an agent is given to save its conversation and leave, at each of two requests. */
const GRACE = 1500;

/** A hosted agent's process, or a language server's. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** How it ended, as the end of a sentence. */
  readonly ended: Promise<string>;
  #errors = "";

  constructor(
    agent: Pick<InstalledAgent, "program" | "args" | "serverArgs">,
    { root, env, thread, server }: Setting,
  ) {
    const child = spawn(agent.program, [...agent.args, ...((server && agent.serverArgs?.(server)) ?? [])], {
      cwd: root,
      env: { ...env, ...NOT_IN_CURRENT_FOLDER, PWD: root, [HOSTED_MARK]: thread },
      // A group of its own, so that an agent that hangs can be ended together with its commands.
      detached: platform.processes.hasGroups,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    this.process = child;
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#errors = (this.#errors + text).slice(-KEPT_ERRORS);
    });
    this.ended = new Promise((resolve) => {
      child.on("error", ({ message }) => resolve(`could not be run: ${message}`));
      child.on("exit", (code, name) => {
        const how = name ? `was ended by ${name}` : `exited with code ${code}`;
        // What it printed last may still be in the pipes.
        setTimeout(() => resolve(`${how}${this.#lastWords()}`), 50);
      });
    });
  }

  /** Asks the agent to leave, and then makes it. */
  async end(): Promise<void> {
    const leaves = (): Promise<boolean> => Promise.race([this.ended.then(() => true), sleep(GRACE, false)]);
    this.process.stdin.destroy();
    const { hasGroups } = platform.processes;
    if (!(await leaves())) {
      // Without groups there is no asking twice, and to end only our child, a `.cmd` shim, would lose the way to the agent.
      const hasLeft = hasGroups && this.process.kill() && (await leaves());
      if (!hasLeft) await this.kill();
    }
    // An adapter leaves ahead of the agent behind it, which may still hold a lock on the conversation.
    const [{ pid }, deadline] = [this.process, performance.now() + GRACE];
    while (hasGroups && pid && isAlive(-pid) && performance.now() < deadline) await sleep(20);
  }

  async kill(): Promise<void> {
    const { pid, exitCode, signalCode } = this.process;
    // A group keeps its id for as long as it has a member. The id of a lone process may be another's by now.
    const isOurs = platform.processes.hasGroups || (exitCode === null && signalCode === null);
    if (pid && isOurs) platform.processes.endTree(pid, "SIGKILL");
    await this.ended;
  }

  #lastWords(): string {
    const lines = stripVTControlCharacters(this.#errors).trim().split("\n");
    const line = lines.findLast((each) => /^\s*\w*error\b/i.test(each)) ?? lines.at(-1) ?? "";
    return line && `: ${line.trim().slice(0, LAST_WORDS).replace(/\.$/, "")}`;
  }
}
