import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import type { NewWorktree } from "../../library/views.ts";
import { Fault, faultData, faultFrom } from "../../fault.ts";
import { printedWord } from "../../printed-word.ts";
import type { ChatOptions } from "../commands/chat.ts";
import { enterWorktree, worktreeAdvice } from "../worktrees/in-worktree.ts";
import { EXIT, type Session } from "../session.ts";
import { turnEndRows, unprotectedRows } from "../show-files.ts";
import { problemRows } from "../diagnostics/show.ts";
import { brief, paint, plain } from "../style.ts";
import { readMessage } from "./input.ts";
import { ReplyWriter } from "./show-reply.ts";
import { runSlash } from "./slash.ts";
import type { ChatState } from "./state.ts";
import { FollowedTurn } from "./turn.ts";

const RECENT_TURNS = 3;
const CHECK_SECONDS = 2;
const SLASH = /^\/([a-z][a-z-]*)(?:\s+(.*))?$/s;

/** A hosted thread in the terminal. */
export class Chat implements ChatState {
  readonly session: Session;
  /** A name. It changes when the conversation forks. */
  thread: string | undefined;
  over = false;
  readonly #options: ChatOptions;
  readonly #history: string[] = [];
  #worktree: NewWorktree | undefined;

  constructor(session: Session, options: ChatOptions) {
    [this.session, this.thread, this.#options] = [session, options.thread, options];
  }

  async run(): Promise<void> {
    const { message } = this.#options;
    if (message !== undefined) return this.send(message);
    if (this.session.json)
      throw new Fault("usage", "With --json, chat takes one message.", "Pass -m PROMPT.");
    if (this.session.interactive) return this.#converse();
    for await (const line of createInterface({ input: process.stdin })) {
      await this.#take(line);
      if (this.over) break;
    }
  }

  async send(text: string): Promise<void> {
    const { agent, message, worktree } = this.#options;
    const leaveIfGone = worktree && !this.#worktree ? await this.#enterWorktree() : undefined;
    const { session, thread } = this;
    const turn = new FollowedTurn(session);
    const end = await turn.run({ thread, agent, text }).finally(() => {
      this.thread = turn.thread?.name ?? thread;
      leaveIfGone?.();
    });
    const { failure, stopped, ...report } = end;
    const rows = [...unprotectedRows(report), ...turnEndRows(report, this.#advice(report.thread.name))];
    if (!session.json)
      session.remark(message === undefined && report.files.length === 0 ? unprotectedRows(report) : rows);
    if (failure) throw faultFrom(failure);
    if (stopped) process.exitCode = EXIT.refused;
    else if (!session.json && report.files.length > 0) await this.#showErrors(report.thread.id);
    session.answer({ ...report, stopped, reply: turn.parts, worktree: this.#worktree }, () => []);
  }

  /** A hosted agent hears of its errors only with the next message, so the user must know to send one. */
  async #showErrors(thread: string): Promise<void> {
    const { session } = this;
    const request = { thread, wait: CHECK_SECONDS, capture: false };
    const found = await session.diagnostics("get", request);
    if (found.introduced.errors > 0) session.remark(problemRows(found));
  }

  /**
   * Not before the first message, so that a chat that is left at once leaves no worktree. If that message fails, the
   * daemon removes the worktree: call what this gives to be back where the chat began.
   */
  async #enterWorktree(): Promise<() => void> {
    const { session, thread } = this;
    const { folder } = session;
    const made = await session.chat("worktree", {
      thread,
      agent: this.#options.agent,
    });
    enterWorktree(session, made);
    [this.#worktree, this.thread] = [made, made.thread];
    return () => {
      if (existsSync(made.root)) return;
      [session.folder, this.#worktree, this.thread] = [folder, undefined, thread];
      if (!session.json) session.remark([paint("dim", "The new worktree and its branch are removed again.")]);
    };
  }

  #advice(thread: string): string {
    if (this.#options.message === undefined) return "/diff shows it, /keep keeps it, /undo takes it back.";
    const worktree = this.#worktree ?? this.#options.followed;
    if (worktree) return worktreeAdvice(worktree);
    return `Review with \`keepundo diff\`. Go on with \`keepundo chat -t ${plain(printedWord(thread))}\`.`;
  }

  async #converse(): Promise<void> {
    const { session } = this;
    session.inChat = true;
    await this.#greet();
    while (!this.over) {
      const line = await readMessage(`${paint("cyan", plain(this.thread ?? "new"))}> `, this.#history);
      if (line === undefined) break;
      await this.#take(line).catch((error: unknown) => {
        const { message, hint } = faultData(error);
        session.say([`${paint("red", "keepundo:")} ${plain(message)}`, paint("dim", plain(hint))]);
      });
    }
    process.exitCode = EXIT.done;
    if (this.thread)
      session.say([paint("dim", `Go on with \`keepundo chat -t ${plain(printedWord(this.thread))}\`.`)]);
  }

  #take(line: string): Promise<void> {
    const [, name, rest = ""] = SLASH.exec(line.trim()) ?? [];
    if (name) return runSlash(this, name, rest.split(/\s+/).filter(Boolean));
    return line.trim() ? this.send(line.replace(/^\/(?=\/[a-z])/, "")) : Promise.resolve();
  }

  /** A missing agent is named before the user has typed a message for it. */
  async #greet(): Promise<void> {
    const { session, thread } = this;
    const known = thread === undefined ? undefined : await session.call("hosting", { thread });
    const agent = known?.agent ?? this.#options.agent;
    const title = await session.chat("agent", { agent });
    const after = Math.max(0, (known?.turns ?? 0) - RECENT_TURNS);
    for (const { number, prompt, reply = [] } of known
      ? await session.call("timeline", { thread, after })
      : []) {
      session.say([`${paint("cyan", `${number}>`)} ${brief(prompt, 300)}`]);
      const writer = new ReplyWriter((text) => process.stdout.write(text));
      reply.forEach((part, index) => writer.show({ index, part }));
      writer.endLine();
    }
    session.say([
      paint("dim", `${plain(title)}. /help lists the commands, Ctrl+C stops a turn, Ctrl+D leaves.`),
    ]);
  }
}
