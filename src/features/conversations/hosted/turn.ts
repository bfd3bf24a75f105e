import { folderOf } from "../../../agents/acp/intent.ts";
import type { Link, PromptListener } from "../../../agents/acp/link.ts";
import type { PlacedPart } from "../../../agents/acp/parts.ts";
import type { Preset } from "../../../agents/acp/preset.ts";
import { TurnReply } from "../../../agents/acp/reply.ts";
import type { Tool } from "../../../agents/acp/tool.ts";
import type { ToolUpdate, Update } from "../../../agents/acp/updates.ts";
import type { CallOutcome } from "../../../agents/event.ts";
import type { Permission } from "../../../agents/intent.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import type { TurnReport } from "../../../engine/views/threads.ts";
import type { MakeCall } from "../../../engine/workspaces.ts";
import { faultData, type FaultData } from "../../../fault.ts";
import { CONVERSATION_CALLS } from "../feature.ts";

export interface HostedTurnSetup {
  link: Link;
  windowsShell?: Preset["windowsShell"];
  thread: string;
  turn: number;
  /** Calls the engine, which takes calls in the order in which they are made. */
  call: MakeCall;
  /** Applies the policy, and waits for the user if it asks. */
  decide: (tool: Tool, signal: AbortSignal) => Promise<Permission>;
  readsOnly: (tool: Tool) => boolean;
  show: (part: PlacedPart) => void;
}

export interface TurnEnd extends TurnReport {
  stopped: boolean;
  failure?: FaultData;
}

const STORE_EVERY = 60;
/** Between calls, so that what the person saves is recorded before a call that is not held can write over it. */
const CAPTURE_EVERY = 1000;
/** The call that stands for what an agent did after its last report. */
const UNREPORTED = "unreported";
/** An agent that has not stopped this long after it was told to is ended. */
const STOP_PATIENCE = 5000;
/** A command may well be silent for this many times as long as a model. */
const COMMAND_SLACK = 6;

const FOR_THE_MODEL = " Do not try it another way.";

const EARLY_ENDS: Record<string, string> = {
  max_tokens: "The model reached its limit of output.",
  max_turn_requests: "The agent reached its limit of steps in one turn.",
  refusal: "The model refused to go on.",
};

/** One turn of a hosted thread, which the engine has begun: it turns the agent's updates into engine calls. */
export class HostedTurn implements PromptListener {
  /** The agent has shown that it got the prompt. */
  wasHeard = false;
  readonly #setup: HostedTurnSetup;
  readonly #reply: TurnReply;
  readonly #over = new AbortController();
  /** What the user said or did in refusing a call. The protocol has no place for it, so it follows as a prompt. */
  #untold: string[] = [];
  #storing: NodeJS.Timeout | undefined;
  #killing: NodeJS.Timeout | undefined;
  #heardAt = Date.now();
  /** When the latest call ended. */
  #idleSince = Date.now();
  #trouble: string | undefined;
  #hasFeedback = false;

  constructor(setup: HostedTurnSetup) {
    this.#setup = setup;
    this.#reply = new TurnReply(setup.windowsShell);
  }

  note(text: string): void {
    this.#reply.add({ kind: "note", text });
    this.#storeSoon();
  }

  async run(texts: string[]): Promise<TurnEnd> {
    const { link, thread, call } = this.#setup;
    let failure: FaultData | undefined;
    let lostSince: number | undefined;
    this.#captureSoon();
    try {
      for (let next = texts; next.length > 0 && !this.#over.signal.aborted; next = this.#untold.splice(0)) {
        const reason = await link.prompt(next, this);
        this.wasHeard ||= reason !== "cancelled";
        if (Object.hasOwn(EARLY_ENDS, reason)) this.note(EARLY_ENDS[reason] ?? "");
        while (this.#hasFeedback && !this.#over.signal.aborted) await this.#takeFeedback();
      }
    } catch (error) {
      lostSince = this.#idleSince;
      if (!this.#over.signal.aborted) failure = faultData(error);
    }
    const stopped = this.#over.signal.aborted;
    this.#over.abort();
    clearTimeout(this.#killing);
    for (const tool of this.#reply.tools) this.#abandon(tool, stopped || failure !== undefined);
    if (lostSince !== undefined) {
      await this.#record(
        call(ENGINE_CALLS.beginCall, { thread, id: UNREPORTED, tool: UNREPORTED, since: lostSince }),
      );
      await this.#record(call(ENGINE_CALLS.endCall, { thread, id: UNREPORTED, outcome: "lost" }));
    }
    if (stopped) this.note(String(this.#over.signal.reason));
    if (failure) this.#reply.add({ kind: "failure", text: `${failure.message} ${failure.hint}` });
    await this.#store(true);
    if (this.#trouble) await call(ENGINE_CALLS.noteGap, { thread, reason: this.#trouble });
    return { ...(await call(ENGINE_CALLS.endTurn, { thread })), stopped, failure };
  }

  stop(note = "Stopped."): void {
    if (this.#over.signal.aborted) return;
    const { link } = this.#setup;
    this.#over.abort(note);
    link.cancel();
    this.#killing = setTimeout(() => void link.kill(), STOP_PATIENCE);
  }

  /** Has the thread's waiting feedback follow the agent's reply. False if the turn is past that. */
  passOnFeedback(): boolean {
    this.#hasFeedback = true;
    return !this.#over.signal.aborted;
  }

  hear(update: Update): void {
    const lastHeard = this.#heardAt;
    [this.wasHeard, this.#heardAt] = [true, Date.now()];
    const tool = this.#reply.hear(update);
    this.#storeSoon();
    if (!tool?.mayWrite) return;
    const ended = tool.state === "done" || tool.state === "failed";
    // Nothing holds the agent back here, so the call may have written already. One that is over began after the last update.
    if (tool.window === "none" && (ended || tool.isKnown)) {
      if (this.#setup.readsOnly(tool)) tool.window = "closed";
      else void this.#open(tool, "late", ended ? lastHeard : this.#heardAt);
    }
    if (ended) this.#close(tool, tool.state === "failed" ? "failed" : tool.goesOn ? "background" : "done");
  }

  async permit(update: ToolUpdate): Promise<boolean | undefined> {
    const tool = this.#reply.tool(update);
    const { signal } = this.#over;
    // It has not run after all, and what changes while it waits is the person's.
    this.#close(tool, tool.window === "late" ? "denied" : "done");
    tool.window = "closed";
    this.#setState(tool, "waiting");
    const { answer, reason, readsOnly, explains } = await this.#setup
      .decide(tool, signal)
      .catch((error: unknown): Permission => ({ answer: "deny", reason: faultData(error).message }));
    const allowed = answer === "allow" && !signal.aborted;
    this.#setState(tool, allowed ? "running" : "denied");
    if (signal.aborted) return undefined;
    if (allowed && tool.mayWrite && !readsOnly) await this.#open(tool, "allowed");
    if (!allowed) this.note(reason.replace(FOR_THE_MODEL, ""));
    if (!allowed && explains) this.#untold.push(`[keepundo] About your call "${tool.part.title}": ${reason}`);
    return allowed;
  }

  slack(): number {
    const states = new Set(this.#reply.tools.map(({ state }) => state));
    return states.has("waiting") ? Infinity : states.has("running") ? COMMAND_SLACK : 1;
  }

  async #takeFeedback(): Promise<void> {
    const { thread, call } = this.#setup;
    this.#hasFeedback = false;
    const { text } = await call(CONVERSATION_CALLS.takeNotice, { thread, ifFeedback: true });
    if (!text) return;
    this.#untold.push(text);
    this.note("Your feedback was passed on.");
  }

  #captureSoon(): void {
    setTimeout(() => {
      if (this.#over.signal.aborted) return;
      const isIdle = this.#reply.tools.every(({ window }) => window === "none" || window === "closed");
      // The captures at the ends of calls and turns report what fails.
      void Promise.allSettled(isIdle ? [this.#setup.call(ENGINE_CALLS.capture, {})] : []).then(() =>
        this.#captureSoon(),
      );
    }, CAPTURE_EVERY).unref();
  }

  #open(tool: Tool, window: "late" | "allowed", since?: number): Promise<unknown> {
    const { thread, call } = this.#setup;
    tool.window = window;
    const attended = { cwd: folderOf(tool), names: tool.kind === "execute" ? undefined : tool.names };
    return this.#record(
      call(ENGINE_CALLS.beginCall, { thread, ...tool.call, attended, since, heardAt: this.#heardAt }),
    );
  }

  #close(tool: Tool, outcome: CallOutcome): void {
    const { thread, call } = this.#setup;
    if (tool.window !== "late" && tool.window !== "allowed") return;
    tool.window = "closed";
    this.#idleSince = Date.now();
    const exitCode = outcome === "background" ? undefined : tool.exitCode;
    void this.#record(call(ENGINE_CALLS.endCall, { thread, id: tool.id, outcome, exitCode }));
  }

  /** A call that was cut short ended just now. One that outlasts a whole turn goes on, and the engine takes it for lost. */
  #abandon(tool: Tool, cutShort: boolean): void {
    if (tool.state === "waiting") this.#setState(tool, "denied");
    if (tool.state !== "running") return;
    this.#setState(tool, cutShort ? "failed" : "done");
    if (cutShort) this.#close(tool, "failed");
  }

  #setState(tool: Tool, state: Tool["state"]): void {
    tool.state = state;
    this.#reply.touch(tool);
    this.#storeSoon();
  }

  #storeSoon(): void {
    this.#storing ??= setTimeout(() => void this.#store(false), STORE_EVERY);
  }

  async #store(final: boolean): Promise<void> {
    const { link, thread, turn, call, show } = this.#setup;
    clearTimeout(this.#storing);
    this.#storing = undefined;
    const rest = final
      ? { cursors: { session: link.session, ...this.#reply.cursors } }
      : { growing: this.#reply.last };
    const parts = this.#reply.takeChanges(final);
    (await this.#record(call(CONVERSATION_CALLS.putReply, { thread, turn, parts, ...rest })))?.forEach(show);
  }

  /** What cannot be recorded does not stop the agent. It is the turn's gap. */
  #record<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => void (this.#trouble ??= faultData(error).message));
  }
}
