import { setTimeout as sleep } from "node:timers/promises";
import { intentOf } from "../../../agents/acp/intent.ts";
import type { Link } from "../../../agents/acp/link.ts";
import { markedProcesses } from "../../../agents/acp/processes.ts";
import type { ForkAsker, Forked } from "../../../agents/fork.ts";
import type { OwnTool } from "../../../agents/own-tools.ts";
import { Audience } from "../../../audience.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import { newThreadId } from "../../../engine/recording/threads.ts";
import type { SessionPoint } from "../../../engine/views/forks.ts";
import type { Workspaces } from "../../../engine/workspaces.ts";
import { Fault, faultData } from "../../../fault.ts";
import type { RunningProcess } from "../../../platform/platform.ts";
import { signal } from "../../../platform/shared.ts";
import { isAlive } from "../../../programs.ts";
import type { Proposals } from "../../approvals/proposals.ts";
import type { Diagnoser } from "../../diagnostics/running/diagnoser.ts";
import type { NewWorktree } from "../../worktrees/views.ts";
import type { Host } from "../agent-forks.ts";
import { CONVERSATION_CALLS } from "../feature.ts";
import type { HostedSession } from "../hosted.ts";
import type { Said, TurnName } from "../views.ts";
import { Links } from "./links.ts";
import { NewWorktrees } from "./new-worktrees.ts";
import { HostedTurn, type TurnEnd } from "./turn.ts";

/** Without `thread`, or with a name that is new, it starts a thread. */
interface Message {
  thread?: string;
  agent?: string;
  text: string;
}

/** A turn, from the message until its end is recorded. */
interface Job {
  root: string;
  env: NodeJS.ProcessEnv | undefined;
  id: string;
  name: string | undefined;
  link?: Link;
  turn?: HostedTurn;
  stopped?: true;
  begun?: Promise<unknown>;
  over: Promise<unknown>;
}

export interface Sending {
  /** That of the client. The page has none. */
  env?: NodeJS.ProcessEnv;
  onSaid?: (said: Said) => void;
}

export interface Sent {
  begun: TurnName;
  ended: Promise<TurnEnd>;
}

/** The other two write files, or send them to another model. */
const UNASKED = new Set<OwnTool>(["changes", "feedback", "diagnostics", "checkpoint"]);

/** How long a process is given to end by itself. */
const GRACE = 2000;

/** The threads that the daemon holds with agents, over the Agent Client Protocol. */
export class Hosts implements Host {
  readonly links: Links;
  readonly #workspaces: Workspaces;
  readonly #proposals: Proposals;
  readonly #diagnoser: Diagnoser;
  readonly #newWorktrees: NewWorktrees;
  readonly #jobs = new Set<Job>();
  /** Notices that went with a prompt to which the agent said nothing. They go with the next one again. */
  readonly #unheard = new Map<string, string[]>();
  readonly #audience = new Audience<[Said]>();

  constructor(workspaces: Workspaces, proposals: Proposals, diagnoser: Diagnoser) {
    [this.#workspaces, this.#proposals, this.#diagnoser] = [workspaces, proposals, diagnoser];
    this.links = new Links(workspaces.places);
    this.#newWorktrees = new NewWorktrees(workspaces);
  }

  get isBusy(): boolean {
    return this.#jobs.size > 0;
  }

  /** Hears of every reply as it comes. Returns the way to stop. */
  subscribe(listener: (root: string, said: Said) => void): () => void {
    return this.#audience.add(listener);
  }

  /** An agent runs in the environment of the client that asks or, for the page, of the terminal that opened it. */
  asker(root: string, env = this.#workspaces.envOf(root)): ForkAsker {
    if (env) return { root, env };
    throw new Fault(
      "no-agent",
      "The agent needs your terminal's PATH and keys. keepundo holds those only in memory, and has none for this workspace.",
      `Run \`keepundo\` in ${root}, then try again.`,
    );
  }

  async holds(root: string, thread: string): Promise<boolean> {
    return (await this.#workspaces.call(root, CONVERSATION_CALLS.hosting, { thread }))?.hosted === true;
  }

  async worktree(
    root: string,
    { thread, agent }: Omit<Message, "text">,
    given?: NodeJS.ProcessEnv,
  ): Promise<NewWorktree> {
    const asker = this.asker(root, given);
    const { name: program } = this.links.agentOf(asker, agent);
    return this.#newWorktrees.make(asker, { thread, program });
  }

  /** After a message that failed. A worktree that was made for it goes again, unless another is on its way there. */
  async clearUp(root: string): Promise<void> {
    if (![...this.#jobs].some((job) => job.root === root)) await this.#newWorktrees.drop(root);
  }

  /** Answers once the turn has begun. If the agent cannot be started, nothing is recorded. */
  async send(root: string, message: Message, { env, onSaid }: Sending = {}): Promise<Sent> {
    const { thread: name, agent } = message;
    const known =
      name === undefined
        ? undefined
        : await this.#workspaces.call(root, CONVERSATION_CALLS.hosting, { thread: name });
    if (known?.running || this.#jobOf(root, known?.id ?? name))
      throw new Fault(
        "busy",
        `A turn of ${known?.name ?? name} is still running.`,
        "Wait for it, or stop it.",
      );
    if (known?.agent && agent && agent !== known.agent)
      throw new Fault(
        "usage",
        `${known.name} is a thread with ${known.agent}.`,
        `Start a new one for ${agent}.`,
      );

    const job: Job = { root, env, id: known?.id ?? newThreadId(), name, over: Promise.resolve() };
    this.#jobs.add(job);
    const sent = this.#begin(job, known, message, onSaid);
    job.begun = Promise.allSettled([sent]);
    job.over = sent
      .then(({ ended }) => ended)
      .then(
        // An agent that is not logged in must start again to see a login.
        ({ number, failure }) =>
          failure?.code === "no-agent"
            ? job.link?.close()
            : job.link && this.links.rest(job.id, job.link, number),
        // Whoever sent the message is given the fault.
        () => job.link?.kill(),
      )
      .finally(() => this.#jobs.delete(job));
    const { begun, ended } = await sent.catch(async (error: unknown) => {
      await job.over;
      throw job.stopped ? stoppedEarly() : error;
    });
    this.#newWorktrees.keep(root);
    const last = job.over.then(() => ended);
    last.catch((error: unknown) => console.error(error));
    return { begun, ended: last };
  }

  /** Answers once the thread's turn, if one runs, has ended. */
  async stop(root: string, thread: string): Promise<void> {
    const known = await this.#workspaces.call(root, CONVERSATION_CALLS.hosting, { thread });
    const job = this.#jobOf(root, known?.id ?? thread);
    if (job) await this.#halt(job);
  }

  async passOnFeedback(root: string, thread: string): Promise<boolean> {
    const job = this.#jobOf(root, thread);
    await job?.begun;
    if (job?.turn?.passOnFeedback()) return true;
    await job?.over;
    return false;
  }

  /** In a process of its own, so that no two ever hold the same conversation. */
  async fork(
    root: string,
    { source, agent, turn, lastTurn }: SessionPoint,
    env: NodeJS.ProcessEnv,
  ): Promise<Forked> {
    const place = await this.#workspaces.call(root, CONVERSATION_CALLS.cursorAt, { turn, lastTurn });
    if (!place) return { why: "the agent announced no place to fork at after that turn" };
    let link: Link | undefined;
    try {
      link = await this.links.start({ root, env }, source.id, agent);
      await link.initialize();
      return { session: await link.fork(place.session, place.cursor) };
    } catch (error) {
      // There are other ways to fork, and the outcome names the one that was taken.
      const { message } = faultData(error);
      console.error(`No fork at a cursor: ${message}`);
      return { why: `the agent did not fork it: ${message}` };
    } finally {
      await link?.close();
    }
  }

  /** What the agent of a thread, or of those that it was forked from, has started and still runs. */
  async processes(root: string, thread: string): Promise<RunningProcess[]> {
    const known = await this.#workspaces.call(root, CONVERSATION_CALLS.hosting, { thread });
    const marked = known ? await markedProcesses(known.lineage) : [];
    return marked.filter(({ pid }) => !this.links.isOwn(pid));
  }

  /** Ends one of the thread's processes, and those under it. */
  async endProcess(root: string, thread: string, pid: number): Promise<void> {
    const listed = await this.processes(root, thread);
    if (!listed.some((each) => each.pid === pid))
      throw new Fault("usage", `The agent has no process ${pid}.`, "It may have ended. List them again.");
    const family = new Set([pid]);
    for (const member of family) for (const each of listed) if (each.parent === member) family.add(each.pid);
    for (const member of family) signal(member, "SIGTERM");
    for (
      const deadline = performance.now() + GRACE;
      [...family].some(isAlive) && performance.now() < deadline;
    )
      await sleep(50);
    for (const { pid: left } of await this.processes(root, thread))
      if (family.has(left)) signal(left, "SIGKILL");
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#jobs, (job) => this.#halt(job, "Stopped, since keepundo was.")));
    await this.links.close();
  }

  #jobOf(root: string, thread: string | undefined): Job | undefined {
    if (thread === undefined) return undefined;
    return [...this.#jobs].find((job) => job.root === root && [job.id, job.name].includes(thread));
  }

  async #halt(job: Job, note?: string): Promise<void> {
    job.stopped = true;
    if (job.turn) job.turn.stop(note);
    else await job.link?.kill();
    await job.over;
  }

  async #begin(
    job: Job,
    known: HostedSession | undefined,
    message: Message,
    onSaid?: (said: Said) => void,
  ): Promise<Sent> {
    const { root, id } = job;
    const workspaces = this.#workspaces;
    job.link = await this.links.wake(id, known?.turns ?? 0);
    const { link, replayed } = job.link ? { link: job.link } : await this.#connect(job, known, message);
    const { agent } = link;
    const { thread, number } = await workspaces.call(root, ENGINE_CALLS.beginTurn, {
      thread: id,
      prompt: message.text,
      calls: agent.reportsCalls,
      host: process.pid,
    });
    await this.#diagnoser.catchUp(root, id);
    const { text } = await workspaces.call(root, CONVERSATION_CALLS.takeNotice, {
      thread: id,
      replay: !!replayed,
    });
    const notices = [...(this.#unheard.get(id) ?? []), ...(text ? [`${text}\n\n`] : [])];
    const begun = { thread, turn: number };
    const say = (said: Said): void => {
      onSaid?.(said);
      this.#audience.tell(root, said);
    };
    say(begun);
    const asker = { root, thread: id, agent: agent.name, hosted: true };
    const turn = new HostedTurn({
      link,
      windowsShell: agent.windowsShell,
      thread: id,
      turn: number,
      call: (call, request) => workspaces.call(root, call, request),
      decide: async (tool, abort) =>
        tool.own && UNASKED.has(tool.own)
          ? { answer: "allow", reason: "" }
          : this.#proposals.decide({ ...asker, ...intentOf(tool, root) }, abort),
      readsOnly: (tool) => this.#proposals.readsOnly({ ...asker, ...intentOf(tool, root) }),
      show: (placed) => say({ ...begun, placed }),
    });
    job.turn = turn;
    if (replayed)
      turn.note(`Replayed: ${replayed} The agent was given keepundo's record of the earlier turns instead.`);
    if (job.stopped) turn.stop();
    const ended = turn.run([...notices, message.text]).finally(() => {
      if (turn.wasHeard) this.#unheard.delete(id);
      else this.#unheard.set(id, notices);
    });
    return { begun, ended };
  }

  /** `replayed` says why the agent is not in the conversation that the thread's earlier turns belong to. */
  async #connect(
    job: Job,
    known: HostedSession | undefined,
    { agent }: Message,
  ): Promise<{ link: Link; replayed?: string }> {
    const { root, id, name } = job;
    const link = (job.link = await this.links.start(this.asker(root, job.env), id, known?.agent ?? agent));
    if (job.stopped) throw stoppedEarly();
    await link.initialize();
    let replayed = known?.unheard ? `${link.agent.title} has no conversation for this thread.` : undefined;
    try {
      if (known?.session) await link.resume(known.session);
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== "agent-failed") throw error;
      replayed = `The conversation could not be resumed. ${error.message}`;
    }
    if (!link.session) {
      await link.begin();
      await this.#workspaces.call(root, CONVERSATION_CALLS.host, {
        id,
        name,
        agent: link.agent.name,
        session: link.session,
      });
    }
    await this.links.noteOwn(link, id);
    return { link, replayed };
  }
}

function stoppedEarly(): Fault {
  return new Fault(
    "failed",
    "Stopped while the agent was starting, so the message was not sent.",
    "Send it again to go on.",
  );
}
