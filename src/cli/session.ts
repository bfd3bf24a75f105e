import { resolve } from "node:path";
import type { Command } from "commander";
import { Client, type Where } from "../api/client.ts";
import type { Answers, Method, Requests } from "../api/protocol.ts";
import type { ServiceCaller } from "../api/services.ts";
import type { Progress } from "../disk/scan.ts";
import { plural } from "../text.ts";
import { jsonLine, paint, useColourOn } from "./style.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, refused: 3 } as const;

/** One run of one command: where it works, and how it answers. */
export class Session {
  readonly client: Client = new Client();
  /** It changes when the command goes on in a new worktree. */
  folder: string;
  readonly json: boolean;
  /** A chat goes on by itself in whichever thread an action leads to. */
  inChat = false;
  #progressShown = false;

  readonly #command: Command;

  constructor(command: Command) {
    this.#command = command;
    const { C: folder = ".", json = false } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
    this.folder = resolve(folder);
    this.json = json;
    useColourOn(process.stdout);
  }

  /** The same command, at work in another folder. */
  in(folder: string): Session {
    return Object.assign(new Session(this.#command), { folder });
  }

  /** A person is there to answer. */
  get interactive(): boolean {
    return !this.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
  }

  async call<M extends Method>(
    method: M,
    request: Requests[M],
    where: Where = this.folder,
  ): Promise<Answers[M]> {
    try {
      return await this.client.call(where, method, request, {
        onProgress: (progress) => this.showProgress(progress),
      });
    } finally {
      this.endProgress();
    }
  }

  readonly chat: ServiceCaller<"chat"> = (...args) => this.client.chat(this.folder, ...args);
  readonly critic: ServiceCaller<"critic"> = (...args) => this.client.critic(this.folder, ...args);
  readonly diagnostics: ServiceCaller<"diagnostics"> = (...args) =>
    this.client.diagnostics(this.folder, ...args);
  readonly pulls: ServiceCaller<"pulls"> = (...args) => this.client.pulls(this.folder, ...args);

  /** Paths as the user typed them, made absolute. None means no filter. */
  paths(given: string[]): string[] | undefined {
    return given.length > 0 ? given.map((path) => path && resolve(this.folder, path)) : undefined;
  }

  /** The command's one answer: the value with `--json`, else the lines for a person. */
  answer(value: unknown, lines: () => string[]): void {
    if (this.json) process.stdout.write(jsonLine(value ?? {}));
    else this.say(lines());
  }

  /** Like `answer`, through the user's pager when the lines overflow the terminal. */
  async page(value: unknown, lines: () => string[]): Promise<void> {
    const all = this.json ? [] : lines();
    if (this.json || !process.stdout.isTTY || all.length < process.stdout.rows)
      return this.answer(value, () => all);
    const { showInPager } = await import("./pager.ts");
    if (!(await showInPager(`${all.join("\n")}\n`))) this.say(all);
  }

  say(lines: string[]): void {
    if (!this.json && lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
  }

  /** For what must stay out of a pipe. */
  remark(lines: string[]): void {
    if (lines.length > 0) process.stderr.write(`${lines.join("\n")}\n`);
  }

  endProgress(): void {
    if (this.#progressShown && process.stderr.isTTY) process.stderr.write("\r\x1b[K");
    this.#progressShown = false;
  }

  showProgress({ task, done, total }: Progress): void {
    if (process.stderr.isTTY) {
      const amount = total
        ? `${Math.floor((100 * done) / total)}% of ${plural(total, "file")}`
        : plural(done, "path");
      process.stderr.write(`\r\x1b[K${paint("dim", `keepundo: ${task}… ${amount}`)}`);
    } else if (!this.#progressShown && total && total > 5000)
      process.stderr.write(`keepundo: ${task} (${plural(total, "file")})…\n`);
    else return;
    this.#progressShown = true;
  }
}
