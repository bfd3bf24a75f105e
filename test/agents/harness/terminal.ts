import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";

/** A program in a tmux server of its own. */
export class Terminal {
  readonly #tmux: (...args: string[]) => string;

  constructor(
    socket: string,
    cwd: string,
    env: Record<string, string>,
    command: string[],
    [columns, rows] = [160, 60],
  ) {
    this.#tmux = (...args) =>
      execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { cwd, env, encoding: "utf8" });
    this.#tmux(
      "new-session",
      "-d",
      "-x",
      `${columns}`,
      "-y",
      `${rows}`,
      ...command,
      ";",
      "set",
      "remain-on-exit",
      "on",
    );
  }

  get screen() {
    return this.#tmux("capture-pane", "-p", "-J");
  }

  /** For what only some tests need of tmux. */
  tmux(...args: string[]) {
    return this.#tmux(...args);
  }

  async shows(text: string | RegExp) {
    await expect.poll(() => this.screen, { timeout: 40_000, interval: 100 }).toMatch(text);
  }

  async press(...keys: string[]) {
    for (const key of keys) {
      await sleep(400); // A key that follows another at once is taken as part of a paste or of an escape sequence.
      this.#tmux("send-keys", key);
    }
  }

  async enter(line: string) {
    this.#tmux("send-keys", "-l", line);
    await this.shows(line);
    await this.press("Enter");
  }

  paste(text: string) {
    this.#tmux("set-buffer", text, ";", "paste-buffer", "-p");
  }

  /** Hangs up, as closing the window does, and waits for the program to leave. With `kills`, it has no say in that. */
  async close({ kills = false } = {}) {
    const pid = this.#tmux("display", "-p", "#{pane_pid}").trim();
    if (kills) process.kill(-Number(pid), "SIGKILL");
    this.#tmux("kill-server");
    const session = () => spawnSync("ps", ["-o", "stat=", "-s", pid], { encoding: "utf8" }).stdout;
    await expect.poll(session, { timeout: 20_000 }).not.toMatch(/^[^Z]/m);
  }
}
