import { Readable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { version } from "../../../package.json" with { type: "json" };
import { Fault, faultData } from "../../fault.ts";
import { Child, type Setting } from "./child.ts";
import type { InstalledAgent } from "./presets.ts";
import { type ToolUpdate, toolUpdate, type Update, updateIn } from "./updates.ts";

// The only file that loads the protocol's SDK. The daemon imports it when a hosted thread is first used.

/** Whoever follows a prompt. */
export interface PromptListener {
  hear(update: Update): void;
  /** Gives nothing if the turn has been stopped. */
  permit(call: ToolUpdate): Promise<boolean | undefined>;
  /** How many times the usual silence is to be expected just now. */
  slack(): number;
}

const NEEDS_LOGIN = -32000;
/** What the SDK answers to a line that is no JSON, to JSON that is no message, and to bad parameters. */
const MALFORMED = new Set([-32700, -32600, -32602]);
const GO_ON = "Send another message to go on.";

const message = z.union([
  z.looseObject({ jsonrpc: z.literal("2.0"), method: z.string() }),
  z.looseObject({ jsonrpc: z.literal("2.0"), id: z.number() }),
]);
const opened = z.object({ sessionId: z.string().min(1).max(200) });
const detail = z.union([z.object({ details: z.string() }), z.object({ message: z.string() })]);

/** One agent's process, and one of its conversations. Once `broken` it is of no more use. */
export class Link {
  readonly agent: InstalledAgent;
  session = "";
  broken: Fault | undefined;
  readonly #setting: Setting;
  readonly #patience: number;
  readonly #child: Child;
  readonly #connection: acp.ClientConnection;
  #capabilities: acp.AgentCapabilities = {};
  #listener: PromptListener | undefined;
  #heardAt = 0;

  /** `patience` is how many seconds the agent may be silent while it owes an answer. */
  constructor(agent: InstalledAgent, setting: Setting, patience: number) {
    [this.agent, this.#setting, this.#patience] = [agent, setting, patience];
    this.#child = new Child(agent, setting);
    this.#connection = acp
      .client({ name: "keepundo" })
      .onRequest("session/request_permission", ({ params }) => this.#permit(params))
      .connect(this.#stream());
    void this.#child.ended.then((how) => this.#break(how));
  }

  get ended(): Promise<unknown> {
    return this.#child.ended;
  }

  get pid(): number | undefined {
    return this.#child.process.pid;
  }

  async initialize(): Promise<void> {
    const { agentCapabilities } = await this.#ask("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: "keepundo", version },
      clientCapabilities: { session: { cursors: {} } },
    });
    this.#capabilities = agentCapabilities ?? {};
  }

  async begin(): Promise<void> {
    await this.#enter(this.#idIn(await this.#ask("session/new", this.#place())));
  }

  /** Throws a fault with the code `agent-failed` if the agent cannot take that conversation up. */
  async resume(sessionId: string): Promise<void> {
    const { sessionCapabilities, loadSession } = this.#capabilities;
    if (sessionCapabilities?.resume) await this.#ask("session/resume", { sessionId, ...this.#place() });
    else if (loadSession) await this.#ask("session/load", { sessionId, ...this.#place() });
    else throw new Fault("agent-failed", `${this.agent.title} cannot resume a conversation.`, GO_ON);
    await this.#enter(sessionId);
  }

  /** Gives the id of a new conversation that holds all of another up to a cursor. */
  async fork(sessionId: string, cursorId: string): Promise<string> {
    return this.#idIn(await this.#ask("session/fork", { sessionId, cursorId, ...this.#place() }));
  }

  /** Gives the reason for which the agent stopped. */
  async prompt(texts: string[], listener: PromptListener): Promise<string> {
    this.#listener = listener;
    try {
      const prompt = texts.map((text) => ({ type: "text" as const, text }));
      return (await this.#ask("session/prompt", { sessionId: this.session, prompt })).stopReason;
    } finally {
      this.#listener = undefined;
    }
  }

  cancel(): void {
    const sent = this.#connection.agent.notify("session/cancel", { sessionId: this.session });
    sent.catch(() => this.#break("could not be told to stop"));
  }

  close(): Promise<void> {
    this.#break("was closed");
    return this.#child.end();
  }

  kill(): Promise<void> {
    this.#break("was ended");
    return this.#child.kill();
  }

  #place(): { cwd: string; mcpServers: acp.McpServer[]; _meta?: Record<string, unknown> } {
    const { root: cwd, server } = this.#setting;
    const env = Object.entries(server?.env ?? {}).map(([name, value]) => ({ name, value }));
    const mcpServers = server && !this.agent.serverArgs ? [{ ...server, env }] : [];
    return { cwd, mcpServers, _meta: this.agent.sessionMeta };
  }

  #idIn(answer: unknown): string {
    const { data } = opened.safeParse(answer);
    if (!data) throw this.#break("sent a malformed message");
    return data.sessionId;
  }

  async #enter(sessionId: string): Promise<void> {
    const { mode: modeId } = this.agent;
    if (modeId) await this.#ask("session/set_mode", { sessionId, modeId });
    this.session = sessionId;
  }

  async #ask<M extends acp.AgentRequestMethod>(
    method: M,
    params: acp.AgentRequestParamsByMethod[M],
  ): Promise<acp.AgentRequestResponsesByMethod[M]> {
    let silence = 0;
    // Counted in ticks, so that a machine that has slept does not take its agent for one that hangs.
    const watch = setInterval(() => {
      const slack = this.#listener?.slack() ?? 1;
      silence = slack === Infinity || Date.now() - this.#heardAt < 1000 ? 0 : silence + 1;
      if (silence >= this.#patience * slack) this.#break(`was silent for ${silence} seconds`);
    }, 1000);
    try {
      return await this.#connection.agent.request(method, params);
    } catch (error) {
      throw await this.#faultOf(error);
    } finally {
      clearInterval(watch);
    }
  }

  async #faultOf(error: unknown): Promise<Fault> {
    const { title, login } = this.agent;
    if (!this.broken && !this.#connection.signal.aborted && error instanceof acp.RequestError) {
      if (error.code === NEEDS_LOGIN) return new Fault("no-agent", `${title} is not logged in.`, login);
      const why = [error.message, ...Object.values(detail.safeParse(error.data).data ?? {})].join(": ");
      return new Fault("agent-failed", `${title} failed: ${why.slice(0, 1000).replace(/\.?$/, ".")}`, GO_ON);
    }
    // A closed pipe is heard of before the exit that explains it.
    if (!this.broken) await this.#child.end();
    const fault = this.#break(`sent what cannot be read (${faultData(error).message})`);
    await this.#child.kill();
    return fault;
  }

  /** The first cause counts. */
  #break(how: string): Fault {
    const { title, install } = this.agent;
    this.broken ??= this.session
      ? new Fault("agent-failed", `${title} ${how}.`, `Its changes so far are recorded. ${GO_ON}`)
      : new Fault("no-agent", `${title} did not start: it ${how}.`, install);
    this.#connection.close(this.broken);
    return this.broken;
  }

  /** Updates are taken out ahead of the SDK, so that each is heard before any message that followed it. */
  #stream(): acp.Stream {
    const { stdin, stdout } = this.#child.process;
    // A write fails only when the agent has gone, and its exit says why.
    stdin.on("error", () => {});
    const output = new WritableStream<Uint8Array>({
      write: (line) => {
        if (this.#listener && MALFORMED.has(JSON.parse(Buffer.from(line).toString()).error?.code))
          this.#break("sent a malformed message");
        else stdin.write(line);
      },
    });
    const { readable, writable } = acp.ndJsonStream(
      output,
      Readable.toWeb(stdout) as ReadableStream<Uint8Array>,
    );
    const sieve = new TransformStream<acp.AnyMessage, acp.AnyMessage>({
      transform: (each, rest) => (this.#take(each) ? undefined : rest.enqueue(each)),
    });
    return { readable: readable.pipeThrough(sieve), writable };
  }

  /** Says whether the message is dealt with. */
  #take(raw: unknown): boolean {
    this.#heardAt = Date.now();
    try {
      const { method, params } = message.parse(raw);
      if (method !== "session/update") return false;
      const { session, update } = updateIn(params);
      if (update && session === this.session)
        this.#listener?.hear("toolCallId" in update ? { ...update, ...this.#completed(update) } : update);
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      if (this.#listener) this.#break("sent a malformed message");
    }
    return true;
  }

  #completed(call: ToolUpdate): ToolUpdate {
    return this.agent.complete?.(call) ?? call;
  }

  /** Options are chosen by their kind, and never one that lasts: what is granted is keepundo's to remember. */
  async #permit({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const allowed = await this.#listener?.permit(this.#completed(toolUpdate.parse(toolCall)));
    const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
    if (allowed === undefined || !option) return { outcome: { outcome: "cancelled" } };
    return { outcome: { outcome: "selected", optionId: option.optionId } };
  }
}
