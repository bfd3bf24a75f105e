import { setTimeout as sleep } from "node:timers/promises";
import type { ReplyPart } from "../../agents/acp/parts.ts";
import type { ChatRequests } from "../../api/services.ts";
import { Fault, faultData } from "../../fault.ts";
import type { Said, TurnEnd } from "../../features/conversations/views.ts";
import type { ThreadName } from "../../library/views.ts";
import { printedWord } from "../../printed-word.ts";
import { approvalsOf } from "../approvals/approve.ts";
import { askWhileItWaits } from "../approvals/attend.ts";
import type { Session } from "../session.ts";
import { brief, paint } from "../style.ts";
import { ReplyWriter } from "./show-reply.ts";

const LOOK_EVERY = 200;

/** Sends one message and follows its turn: writes the reply, puts proposals to the user, and stops on Ctrl+C. */
export class FollowedTurn {
  /** Known once the turn has begun. */
  thread: ThreadName | undefined;
  readonly parts: ReplyPart[] = [];
  readonly #session: Session;
  readonly #writer = new ReplyWriter((text) => this.#write(text));
  /** What came while a question was on the screen. */
  #held: string | undefined;
  #stopping = false;
  #over = false;

  constructor(session: Session) {
    this.#session = session;
  }

  async run(message: ChatRequests["send"]): Promise<TurnEnd> {
    const { client, folder } = this.#session;
    const interrupt = (): void => {
      // The turn is the daemon's, so a second Ctrl+C loses nothing.
      if (this.#stopping) process.exit(130);
      this.#stopping = true;
      this.#stop();
    };
    process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
    const reply = client.chat(folder, "converse", message, { onSaid: (said) => this.#hear(said) });
    const ended = reply.finally(() => (this.#over = true));
    try {
      return (await Promise.all([ended, this.#attend()]))[0];
    } catch (error) {
      const { code, message: cause } = faultData(error);
      if (code !== "no-daemon" || !this.thread) throw error;
      const log = `keepundo log -t ${printedWord(this.thread.name)}`;
      throw new Fault(
        code,
        `${cause} The turn was cut short, and may have changed files.`,
        `See what it did with \`${log}\` before you send the message again.`,
      );
    } finally {
      process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
      this.#writer.endLine();
    }
  }

  #hear({ thread, placed }: Said): void {
    this.thread = thread;
    if (!placed) return this.#stop();
    this.parts[placed.index] = placed.part;
    this.#writer.show(placed);
  }

  #stop(): void {
    const { client, folder } = this.#session;
    // If the daemon has gone, the reply that was being read says so.
    if (this.#stopping && this.thread)
      void Promise.allSettled([client.chat(folder, "stop", { thread: this.thread.id })]);
  }

  #write(text: string): void {
    if (this.#held !== undefined) this.#held += text;
    else if (!this.#session.json) process.stdout.write(text);
  }

  async #attend(): Promise<void> {
    const named = new Set<string>();
    for (; !this.#over; await sleep(LOOK_EVERY / 4)) {
      const proposal = (await this.#waiting()).find(({ id }) => !named.has(id));
      if (!proposal) continue;
      const { id, title } = proposal;
      named.add(id);
      this.#writer.endLine();
      if (this.#session.interactive) await this.#ask(id);
      else {
        const how = `Run \`keepundo approve ${id}\` or \`keepundo deny ${id}\`.`;
        this.#session.remark([paint("yellow", `Waiting for approval: ${brief(title, 200)}. ${how}`)]);
      }
    }
  }

  async #waiting(): Promise<{ id: string; title: string }[]> {
    if (this.#over || !this.parts.some((part) => part.kind === "tool" && part.state === "waiting")) return [];
    const proposals = await approvalsOf(this.#session.client)("list", {});
    return proposals.filter(({ thread }) => thread?.id === this.thread?.id);
  }

  async #ask(id: string): Promise<void> {
    this.#held = "";
    const [answer] = await Promise.allSettled([askWhileItWaits(this.#session.client, id)]);
    const held = this.#held;
    this.#held = undefined;
    this.#write(held);
    if (answer.status === "fulfilled" && answer.value === "interrupted") {
      this.#stopping = true;
      this.#stop();
    }
    if (answer.status === "rejected")
      this.#session.remark([paint("yellow", brief(faultData(answer.reason).message, 500))]);
  }
}
