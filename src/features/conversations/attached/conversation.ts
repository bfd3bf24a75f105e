import { resolve } from "node:path";
import { z } from "zod";
import type { Adapter } from "../../../agents/adapter.ts";
import type { AgentEvent, CallOutcome, HookReply, Report } from "../../../agents/event.ts";
import { engineId, type OpenCall, OpenCalls } from "../../../agents/open-calls.ts";
import { followTranscript } from "../../../agents/transcript.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import { asksForDiff } from "../../../engine/reading/last-diff.ts";
import type { MakeCall } from "../../../engine/workspaces.ts";
import { faultData } from "../../../fault.ts";
import { CONVERSATION_CALLS } from "../feature.ts";
import { turnLine, unprotectedLine } from "./turn-line.ts";

export interface ConversationSetup {
  adapter: Adapter;
  session: string;
  /** The agent's own folder. */
  folder: string;
  /** Calls the engine in the conversation's workspace. */
  call: MakeCall;
  /** An event could not be recorded. Gives what to tell the agent. */
  missed(event: AgentEvent, cause: string): HookReply;
  /** Not every agent ends the hook of a call that waits when its user cuts the turn short. */
  interrupted(): void;
  /** Waits a little for the thread's edits to be checked. False if there is nothing to tell. */
  checked(thread: { agent: string; session: string }): Promise<boolean>;
}

export interface HookCircumstances {
  /** The thread of the `keepundo run` under which the agent was started. */
  under?: string;
  /** Whether the agent is still waiting for a reply. */
  listening(): boolean;
  /** The call that starts surely changes no file, so it opens no window. */
  readsOnly?: boolean;
  /** What the command that starts plainly writes. */
  writes?: string[];
  /** The agent's process. */
  pid?: number;
}

/** After an interrupt, how long the hooks of its calls are given to say how they ended. */
const LAST_HOOKS = 750;

const Dated = z.object({ timestamp: z.coerce.date() });

/** One conversation of an attached agent. It turns reports into engine calls, strictly in their order. */
export class Conversation {
  readonly #setup: ConversationSetup;
  readonly #thread: { agent: string; session: string };
  readonly #calls = new OpenCalls();
  readonly #transcripts = new Map<string, () => void>();
  #queue: Promise<unknown> = Promise.resolve();
  /** The turn that is running. */
  #turn: { key: string | undefined } | undefined;
  #turnStartedAt = 0;
  /** The number of the latest turn, and of the one in which each subagent at work started. */
  #latestTurn: number | undefined;
  readonly #subagentTurns = new Map<string | undefined, number | undefined>();
  /** When the agent itself last took a prompt or began a call. */
  #activeAt = 0;
  #lastLine: string | undefined;
  /** Why an event of this turn went unrecorded. On a full disk the store cannot say so itself. */
  #trouble: string | undefined;

  constructor(setup: ConversationSetup) {
    this.#setup = setup;
    this.#thread = { agent: setup.adapter.name, session: setup.session };
  }

  /** Never fails: what cannot be recorded is reported as missed. */
  hear(report: Report, occasion: HookCircumstances): Promise<HookReply> {
    if (report.events.some((event) => event.kind === "interrupt" && event.aheadOfCalls)) {
      this.#recordUnlessOvertaken(report, Date.now());
      return Promise.resolve({});
    }
    const reply = this.#queue.then(() => this.#record(report, occasion));
    this.#queue = reply;
    return reply.then((first) => this.#withErrors(first, report, occasion));
  }

  /** Outside the queue, so that no other call's capture waits for a language server. */
  async #withErrors(
    reply: HookReply,
    { events, subagent }: Report,
    occasion: HookCircumstances,
  ): Promise<HookReply> {
    const [thread, setup] = [this.#thread, this.#setup];
    const last = events.at(-1);
    const takesContext =
      last?.kind === "listening" ||
      ((last?.kind === "turn-start" || (last?.kind === "call-end" && last.outcome === "done")) &&
        !last.takesNoReply);
    if (subagent || !takesContext || !(await setup.checked(thread)) || !occasion.listening()) return reply;
    // A notice that cannot be taken now is taken at the next hook, which reports the fault.
    const [notice] = await Promise.allSettled([setup.call(CONVERSATION_CALLS.takeNotice, { thread })]);
    const text = notice.status === "fulfilled" && notice.value.text;
    return text ? { ...reply, context: [reply.context, text].filter(Boolean).join("\n\n") } : reply;
  }

  async #record(report: Report, occasion: HookCircumstances): Promise<HookReply> {
    let reply: HookReply = {};
    for (const event of report.events) {
      try {
        reply = (await this.#apply(event, report, occasion)) ?? reply;
      } catch (error) {
        const { code, message } = faultData(error);
        // There is no turn to end: its start was missed, or came before the hooks were there.
        if (code !== "unknown-turn") this.#trouble = message;
        if (this.#trouble) reply = this.#setup.missed(event, this.#trouble);
      }
    }
    this.#follow(report);
    return reply;
  }

  async #apply(event: AgentEvent, report: Report, occasion: HookCircumstances): Promise<HookReply | void> {
    const [thread, { call }] = [this.#thread, this.#setup];
    const { subagent, cwd } = report;
    // A notice is given once, so it must not go to a subagent, or to an agent that has stopped listening.
    const notice = async (): Promise<HookReply> =>
      subagent || "takesNoReply" in event || !occasion.listening()
        ? {}
        : { context: (await call(CONVERSATION_CALLS.takeNotice, { thread })).text };

    if (!subagent && (event.kind === "turn-start" || event.kind === "call-start"))
      this.#activeAt = Date.now();
    // Not every agent tells of a subagent's start. A new prompt starts one again, and a subagent's own subagent works for the same turn.
    const starts = event.kind === "subagent-start" || event.kind === "turn-start";
    if (subagent && (starts || !this.#subagentTurns.has(subagent)))
      this.#subagentTurns.set(subagent, this.#subagentTurns.get(report.session) ?? this.#latestTurn);
    switch (event.kind) {
      case "session-start":
        return;
      case "listening":
        return notice();
      case "idle":
        if (this.#turn) this.#recordUnlessOvertaken({ ...report, events: [{ kind: "interrupt" }] }, event.at);
        return;
      case "subagent-start":
        return;
      case "subagent-end":
        return void this.#subagentTurns.delete(subagent);
      case "turn-start": {
        if (subagent) return;
        const { prompt, key } = event;
        if (key === undefined || key !== this.#turn?.key) {
          [this.#turn, this.#turnStartedAt] = [{ key }, Date.now()];
          this.#lastLine = this.#trouble = this.#latestTurn = undefined;
          const begun = await call(ENGINE_CALLS.beginTurn, {
            thread,
            prompt,
            key,
            under: occasion.under,
            running: this.#spareSubagents(),
          });
          this.#latestTurn = begun.number;
        }
        return notice();
      }
      case "call-start": {
        const open = this.#calls.start(event.call, subagent);
        const { tool, paths, command, shell, names } = event.call;
        // A call that only reads needs no window, unless the engine must know that a diff is not the person's.
        if (!open || (occasion.readsOnly && !asksForDiff(command))) return;
        const turn = this.#subagentTurns.get(subagent);
        if (occasion.readsOnly)
          return call(ENGINE_CALLS.beginCall, { thread, turn, id: open.id, tool, paths: [], command, shell });
        return call(ENGINE_CALLS.beginCall, {
          thread,
          turn,
          id: open.id,
          tool,
          paths: paths?.map((path) => resolve(cwd, path)),
          command,
          shell,
          attended: { cwd: resolve(cwd, report.toolRequest?.folder ?? ""), names },
          pid: occasion.pid,
          inEditor: this.#setup.adapter.isEditor,
          reaches: paths ? undefined : [cwd, ...(occasion.writes ?? [])],
        });
      }
      case "call-run": {
        const open = this.#calls.find(event.call);
        return open && call(ENGINE_CALLS.runCall, { thread, id: open.id, at: event.at });
      }
      case "call-end": {
        const open =
          event.outcome === "denied" ? this.#calls.find(event.call) : this.#calls.findRan(event.call);
        if (open) await this.#endCall(open, event.outcome, event);
        else if (event.call.tool || event.exitCode !== undefined)
          await call(ENGINE_CALLS.endCall, {
            thread,
            id: engineId(event.call),
            outcome: event.outcome,
            tool: event.call.tool,
            exitCode: event.exitCode,
          });
        // Not every agent passes on what a hook adds to a failure.
        return event.outcome === "done" ? notice() : undefined;
      }
      case "turn-end":
      case "interrupt": {
        if (subagent) {
          const its = this.#calls.all.filter((open) => open.subagent === subagent);
          for (const open of its) await this.#endCall(open, "lost");
          this.#subagentTurns.delete(subagent);
          return;
        }
        if (event.kind === "interrupt") {
          this.#calls.drop(() => true);
          this.#setup.interrupted();
        } else if (!event.failed && !this.#setup.adapter.staysStopped && occasion.listening()) {
          const { text } = await call(CONVERSATION_CALLS.takeNotice, { thread, ifFeedback: true });
          if (text) return { goOn: text };
        }
        this.#turn = undefined;
        const turn = await call(ENGINE_CALLS.endTurn, { thread, running: this.#spareSubagents() });
        if (event.kind === "turn-end" && event.message)
          await call(CONVERSATION_CALLS.putClosing, {
            thread: turn.thread.id,
            turn: turn.number,
            text: event.message,
          });
        const line =
          this.#trouble && turn.gaps.length === 0 ? unprotectedLine(this.#trouble) : turnLine(turn);
        // An agent ends its turn once more for each piece of background work that wakes it.
        if (event.kind === "interrupt" || line === this.#lastLine) return;
        this.#lastLine = line;
        return { message: line };
      }
    }
  }

  #endCall(
    open: OpenCall,
    outcome: CallOutcome,
    { handle, exitCode }: { handle?: string; exitCode?: number } = {},
  ): Promise<void> {
    if (outcome === "background") this.#calls.toBackground(open, handle);
    else this.#calls.drop((each) => each === open);
    return this.#setup.call(ENGINE_CALLS.endCall, {
      thread: this.#thread,
      id: open.id,
      outcome,
      exitCode,
    });
  }

  /** At a turn's edge the engine takes every call for lost, but for these: subagents work on between turns. */
  #spareSubagents(): string[] {
    this.#calls.drop(({ subagent, background }) => !subagent || background === true);
    return this.#calls.all.map(({ id }) => id);
  }

  /** Transcripts are followed only while something is under way. */
  #follow(report: Report): void {
    const { adapter, folder } = this.#setup;
    const transcript = report.transcript && resolve(folder, report.transcript);
    if (!this.#turn && this.#calls.all.length === 0) {
      for (const stop of this.#transcripts.values()) stop();
      this.#transcripts.clear();
    } else if (adapter.overhear && transcript && !this.#transcripts.has(transcript)) {
      const translate = adapter.overhear();
      this.#transcripts.set(
        transcript,
        followTranscript(transcript, (line) => this.#overhear(line, translate(line), report)),
      );
    }
  }

  #overhear(line: unknown, events: AgentEvent[], { session, cwd }: Report): void {
    if (events.length === 0) return;
    const writtenAt = Dated.safeParse(line).data?.timestamp.getTime() ?? Date.now();
    this.#recordUnlessOvertaken({ session, cwd, events }, writtenAt);
  }

  /** For what is recorded later than it happened. Agents write their transcripts late, and an interrupt waits for its calls. */
  #recordUnlessOvertaken(report: Report, happenedAt: number): void {
    const interrupts = report.events.some(({ kind }) => kind === "interrupt");
    const record = (): void => {
      this.#queue = this.#queue.then(() =>
        happenedAt < (interrupts ? this.#activeAt : this.#turnStartedAt)
          ? undefined
          : this.#record(report, { listening: () => false }),
      );
    };
    if (interrupts) setTimeout(record, LAST_HOOKS).unref();
    else record();
  }
}
