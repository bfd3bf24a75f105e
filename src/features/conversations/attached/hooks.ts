import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Adapter, type Relate, reportOf } from "../../../agents/adapter.ts";
import { AgentPids } from "../../../agents/agent-process.ts";
import type { AgentEvent, PayloadOwner, HookReply, Report } from "../../../agents/event.ts";
import { PROBE, LAUNCHER_HEADER, RUN_HEADER } from "../../../agents/post.ts";
import { senderOf } from "../../../agents/sender.ts";
import { followUpgrade, lastHeardFile, readInstallation } from "../../../agents/setup/installation.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import { conversationRoot, wasMoved, workspaceRoot } from "../../../engine/core/locate.ts";
import type { Workspaces } from "../../../engine/workspaces.ts";
import { faultData } from "../../../fault.ts";
import { isAlive } from "../../../programs.ts";
import { APPROVAL_CALLS } from "../../approvals/feature.ts";
import type { Proposals } from "../../approvals/proposals.ts";
import { replyTo } from "../../approvals/question.ts";
import type { Diagnoser } from "../../diagnostics/running/diagnoser.ts";
import { Conversation, type HookCircumstances } from "./conversation.ts";
import { clearGap, type Gap, gapId, gapOf, leaveGap, waitingGaps } from "./gaps.ts";
import { HookGate } from "./hook-gate.ts";

const HEARTBEAT = 250;
/** The agent goes on without us after this long, which is before the least patient of them gives up. */
const DEADLINE_SECONDS = 25;
/** How long other work waits for gaps to be noted. They may belong to a workspace that is busy. */
const CATCH_UP = 2000;
const GAPS_KEPT_FOR = 7 * 24 * 3600_000;

/** A conversation that has been silent for this long is taken up afresh, as after a restart. */
const FORGOTTEN_AFTER = 24 * 3600_000;

/** The daemon's side of the agents' hooks. */
export class HookReceiver {
  /** Hears of the plans that agents set out. They are not recorded. */
  onPlan: ((root: string, thread: { agent: string; session: string }, plan: string) => void) | undefined;
  /** Has a line for the user at a turn's end, or none. */
  lastWord: ((root: string) => string | undefined) | undefined;
  readonly #workspaces: Workspaces;
  readonly #gate: HookGate;
  readonly #diagnoser: Diagnoser;
  readonly #conversations = new Map<string, { conversation: Conversation; root: string; heardAt: number }>();
  readonly #relations = new Map<Adapter, Relate>();
  /** Gaps that could not even be left on the disk. */
  readonly #heldGaps = new Map<string, Gap>();
  readonly #lastHeard = new Map<string, number>();
  /** The processes of the agents that have been heard from. */
  readonly #agents = new Set<number>();
  readonly #agentPids = new AgentPids();
  #catchingUp: Promise<void> | undefined;

  constructor(workspaces: Workspaces, proposals: Proposals, diagnoser: Diagnoser) {
    this.#diagnoser = diagnoser;
    this.#gate = new HookGate(workspaces.places, proposals);
    this.#workspaces = workspaces;
    logFailure(() => followUpgrade(workspaces.places));
  }

  /** An agent in a sandbox cannot start the daemon again, so that stays for as long as one lives. */
  get hasLivingAgent(): boolean {
    for (const pid of this.#agents) if (!isAlive(pid)) this.#agents.delete(pid);
    return this.#agents.size > 0;
  }

  /** The workspaces of an agent's conversations that have been heard within `milliseconds`. */
  rootsHeard(agent: string, milliseconds: number): string[] {
    const roots = [...this.#conversations].flatMap(([id, { root, heardAt }]) =>
      id.startsWith(`${agent} `) && performance.now() - heardAt < milliseconds ? root : [],
    );
    return [...new Set(roots)];
  }

  /**
   * `POST /hook/<agent>/<hook>` with the agent's payload. The reply is what the hook prints: a space now and
   * then while work goes on, any answer, and a line end. A payload that cannot be read gets status 400.
   */
  async serve(
    agent: string,
    calledAs: string,
    body: Promise<string>,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    let adapter: Adapter, hook: string, report: Report;
    try {
      const payload = await body;
      const sender = senderOf(agent, calledAs, payload);
      [adapter, hook] = [sender.adapter, sender.hook ?? calledAs];
      if (payload === PROBE) return void response.end(`${JSON.stringify({ pid: process.pid })}\n`);
      const own = sender.hook !== undefined && reportOf(adapter, hook, payload);
      if (!own) return void response.end(`${JSON.stringify(adapter.answer(hook, {})) ?? ""}\n`);
      report = own;
    } catch (error) {
      return void response.writeHead(400).end(`${faultData(error).message}\n`);
    }
    const listening = (): boolean => !response.writableEnded && !response.closed;
    const isAbandoned = abandonmentOf(request);
    const heartbeat = setInterval(
      () => listening() && (isAbandoned() ? response.destroy() : response.write(" ")),
      HEARTBEAT,
    );
    response.on("close", () => clearInterval(heartbeat));
    const caller = request.url?.split("?")[1];
    const isNew = report.events.some(({ kind }) => kind === "session-start");
    const pid = this.#agentPids.of(`${adapter.name} ${report.session}`, caller, isNew);
    if (adapter.relate) {
      const relate = this.#relations.get(adapter) ?? adapter.relate();
      this.#relations.set(adapter, relate);
      report = await relate(report, pid);
    }
    // No window is open while a call waits, so what is saved meanwhile is the person's.
    const permission = await this.#gate.decide(adapter, report, request, response);
    const finish = (reply: HookReply): void => {
      const answer = adapter.answer(hook, { ...reply, ...replyTo(permission, report.toolRequest) });
      if (listening()) response.end(`${JSON.stringify(answer) ?? ""}\n`);
    };
    if (permission.answer === "deny" || permission.answer === "written") report.events = [];
    // Nothing that an agent does next depends on these.
    if (report.events.every(({ kind }) => kind === "session-start")) finish({});

    const deadline = setTimeout(() => {
      if (listening()) this.#missed(adapter, report, [], `Recording took over ${DEADLINE_SECONDS} seconds.`);
      finish({});
    }, DEADLINE_SECONDS * 1000);
    const under = request.headers[RUN_HEADER]?.toString() || undefined;
    if (Number(pid ?? caller) > 1) this.#agents.add(Number(pid ?? caller));
    try {
      const { readsOnly, writes } = permission;
      finish(
        await this.#record(adapter, report, {
          under,
          listening,
          readsOnly,
          writes,
          pid,
        }),
      );
    } finally {
      clearTimeout(deadline);
    }
    const { plan, cwd, session, subagent } = report;
    const thread = { agent: adapter.name, session };
    if (plan && !subagent)
      logFailure(() => this.onPlan?.(conversationRoot(this.#workspaces.places, cwd, thread), thread, plan));
    this.#noteHeard(adapter.name);
  }

  /** Notes the gaps that wait on their turns. Call it before anything that reads or adds to a turn. */
  async catchUp(): Promise<void> {
    const waiting = logFailure(() => waitingGaps(this.#workspaces.places)) ?? [];
    const gaps = [...waiting, ...this.#heldGaps.values()].sort((a, b) => a.at - b.at);
    if (gaps.length === 0) return;
    this.#catchingUp ??= (async () => {
      // A conversation's gaps are noted in their order, or not yet.
      const stuck = new Set<string>();
      for (const gap of gaps) {
        const whose = gap.session ?? gap.cwd;
        if (!stuck.has(whose) && !(await this.#note(gap))) stuck.add(whose);
      }
    })().finally(() => (this.#catchingUp = undefined));
    await Promise.race([this.#catchingUp, sleep(CATCH_UP, undefined, { ref: false })]);
  }

  async #record(adapter: Adapter, report: Report, occasion: HookCircumstances): Promise<HookReply> {
    const workspaces = this.#workspaces;
    if (report.events.length === 0) return {};
    await this.catchUp();
    try {
      if (report.events[0]?.kind === "session-start") {
        await workspaces.call(workspaceRoot(workspaces.places, report.cwd), ENGINE_CALLS.capture, {});
        return {};
      }
      const reply = await this.#conversation(adapter, report).hear(report, occasion);
      if (!report.events.some((event) => event.kind === "turn-end" && !event.failed)) return reply;
      const thread = { agent: adapter.name, session: report.session };
      const word = logFailure(() => this.lastWord?.(conversationRoot(workspaces.places, report.cwd, thread)));
      return word ? { ...reply, message: [reply.message, word].filter(Boolean).join("\n") } : reply;
    } catch (error) {
      return this.#missed(adapter, report, report.events, faultData(error).message);
    }
  }

  #conversation(adapter: Adapter, { session, subagent, cwd, events }: Report): Conversation {
    const workspaces = this.#workspaces;
    let known = this.#conversations.get(`${adapter.name} ${session}`);
    // Where its home is gone, a turn still ends there. One that has been moved is found again from where its agent now is.
    const isHomeless = (root: string): boolean =>
      !existsSync(root) &&
      (events.some(({ kind }) => kind === "turn-start") || wasMoved(workspaces.places, root, cwd));
    if (!known || isHomeless(known.root)) {
      for (const [id, { heardAt }] of this.#conversations)
        if (performance.now() - heardAt > FORGOTTEN_AFTER) this.#conversations.delete(id);
      const root = conversationRoot(workspaces.places, cwd, { agent: adapter.name, session });
      const attachments = readInstallation(workspaces.places)?.attachments;
      const conversation = new Conversation({
        adapter,
        session,
        folder: attachments?.findLast(({ agent }) => agent === adapter.name)?.folder ?? "",
        call: (call, request) => workspaces.call(root, call, request),
        missed: (event, cause) => this.#missed(adapter, { session, cwd: root }, [event], cause),
        interrupted: () => this.#gate.withdraw(session),
        checked: (thread) => this.#diagnoser.catchUp(root, thread),
      });
      known = { conversation, root, heardAt: 0 };
    }
    known.heardAt = performance.now();
    // A subagent's own subagents name it as their parent.
    for (const id of [session, subagent ?? session]) this.#conversations.set(`${adapter.name} ${id}`, known);
    return known.conversation;
  }

  #missed(adapter: Adapter, origin: PayloadOwner, events: AgentEvent[], cause: string): HookReply {
    const { gap, reply } = gapOf(adapter, { ...origin, events }, cause);
    try {
      if (gap) leaveGap(this.#workspaces.places, gap);
    } catch {
      if (gap) this.#heldGaps.set(gapId(gap), gap);
    }
    return reply;
  }

  /** Says whether the gap is done with. */
  async #note(gap: Gap): Promise<boolean> {
    const workspaces = this.#workspaces;
    const { agent, session, cwd, turn, ends, reason, decision } = gap;
    try {
      const thread = session === undefined ? undefined : { agent, session };
      const root = thread
        ? conversationRoot(workspaces.places, cwd, thread)
        : workspaceRoot(workspaces.places, cwd);
      if (thread && turn) await workspaces.call(root, ENGINE_CALLS.beginTurn, { thread, ...turn });
      await workspaces.call(root, ENGINE_CALLS.noteGap, { thread, agent, reason });
      if (decision) await workspaces.call(root, APPROVAL_CALLS.noteDecision, decision);
      if (thread && ends) await workspaces.call(root, ENGINE_CALLS.endTurn, { thread });
    } catch (error) {
      // It waits for the store to be mended or the disk to have room, unless its folder is gone.
      const hopeless = ["unknown-path", "unknown-turn", "usage"].includes(faultData(error).code);
      if (!hopeless && Date.now() - gap.at < GAPS_KEPT_FOR) return false;
    }
    this.#heldGaps.delete(gapId(gap));
    logFailure(() => clearGap(workspaces.places, gap));
    return true;
  }

  /** For `doctor`, which needs the time only to the minute. */
  #noteHeard(agent: string): void {
    if (Date.now() - (this.#lastHeard.get(agent) ?? 0) < 30_000) return;
    this.#lastHeard.set(agent, Date.now());
    const file = lastHeardFile(this.#workspaces.places, agent);
    logFailure(() => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, "");
    });
  }
}

/** For housekeeping, whose failure must not stop a hook. */
function logFailure<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/** Tells whether the agent has ended the launcher behind a request. One in a container cannot be seen from the start. */
function abandonmentOf({ headers }: IncomingMessage): () => boolean {
  const launcher = Number(headers[LAUNCHER_HEADER]);
  const isSeen = launcher > 1 && isAlive(launcher);
  return () => isSeen && !isAlive(launcher);
}
