import { existsSync } from "node:fs";
import { type ForkAsker, attachedFork, type Forked, forkNatively, resumeCommand } from "../../agents/fork.ts";
import { type ActionRequest, forksConversation } from "../../engine/views/action-requests.ts";
import { ENGINE_CALLS } from "../../engine/calls.ts";
import type { RequestOf } from "../../engine/core/call.ts";
import { conversationRoot } from "../../engine/core/locate.ts";
import type { Outcome } from "../../engine/views/actions.ts";
import type { SessionPoint } from "../../engine/views/forks.ts";
import type { CallerOptions, Workspaces } from "../../engine/workspaces.ts";
import type { Binding } from "../../history/entry.ts";
import type { ThreadName } from "../../history/lookup.ts";
import { printedWord } from "../../printed-word.ts";
import { CONVERSATION_CALLS } from "./feature.ts";

/** What going back needs of the threads that the daemon itself holds. */
export interface Host {
  holds(root: string, thread: string): Promise<boolean> | boolean;
  /** Throws if there is no environment in which to run an agent. */
  asker(root: string, env?: NodeJS.ProcessEnv): ForkAsker;
  /** Ends the thread's running turn, if it has one. */
  stop(root: string, thread: string): Promise<void>;
  /** Forks over the protocol. */
  fork(root: string, point: SessionPoint, env: NodeJS.ProcessEnv): Promise<Forked>;
  /** Has a running turn take the thread's waiting feedback. False once none is running. */
  passOnFeedback(root: string, thread: string): Promise<boolean>;
  /** Starts a turn. */
  send(root: string, message: { thread: string; text: string }, options: CallerOptions): Promise<unknown>;
}

/** The engine forks our record of a thread. This has the agent fork its conversation to match. */
export class Forks {
  readonly host: Host;
  readonly #workspaces: Workspaces;

  constructor(workspaces: Workspaces, host: Host) {
    this.host = host;
    this.#workspaces = workspaces;
  }

  /** The engine's `apply`, with the agent's part of a fork. */
  async apply(
    asker: string,
    input: RequestOf<typeof ENGINE_CALLS.apply>,
    options: CallerOptions = {},
  ): Promise<Outcome> {
    const workspaces = this.#workspaces;
    await this.#prepareHost(asker, input.request, options);
    const outcome = await workspaces.call(asker, ENGINE_CALLS.apply, input, options);
    const { conversation, plan } = outcome;
    if (conversation?.result !== "done") return outcome;
    const [root, thread] = [conversation.root ?? asker, conversation.thread.id];
    if (!plan.conversation?.forks) {
      const isHosted = await this.host.holds(root, thread);
      const resume = isHosted
        ? chatIn(conversation.thread)
        : (outcome.fork?.resume ?? resumeCommand(conversation));
      return { ...outcome, conversation: { ...conversation, resume } };
    }

    const point = await workspaces.call(root, CONVERSATION_CALLS.forkPoint, { thread });
    const env = options.env ?? workspaces.envOf(root) ?? {};
    const binding = await this.#binding(conversation.thread, point, { root, env });
    const [{ agent }, { session }] = [point, binding];
    if (agent && session) conversationRoot(workspaces.places, root, { agent, session });
    const fork = await workspaces.call(root, CONVERSATION_CALLS.bindFork, { thread, ...binding });
    return { ...outcome, conversation: { ...conversation, session, resume: fork.resume }, fork };
  }

  /** `now` goes ahead under an attached agent, which cannot be stopped. A hosted one is stopped first. */
  async #prepareHost(root: string, request: ActionRequest, { env }: CallerOptions): Promise<void> {
    if (request.verb !== "rewind" && request.verb !== "fork") return;
    const { id, hosted, home } = await this.#workspaces.call(root, ENGINE_CALLS.overview, {
      thread: request.thread,
    });
    if (home && existsSync(home.root))
      return this.#prepareHost(home.root, { ...request, thread: home.thread }, { env });
    if (!hosted) return;
    // Without its agent, a fork would be a replay for good.
    if (forksConversation(request)) this.host.asker(root, env);
    if (request.verb === "rewind" && request.now) await this.host.stop(root, id);
  }

  async #binding(fork: ThreadName, point: SessionPoint, asker: ForkAsker): Promise<Binding> {
    const { root, env } = asker;
    if (!(await this.host.holds(root, point.source.id))) return attachedFork(fork, point, asker);
    const resume = chatIn(fork);
    if (point.lastTurn === undefined) return { way: "replay", resume };
    const atCursor = await this.host.fork(root, point, env);
    const copy = "why" in atCursor ? ((await forkNatively(point, asker)) ?? atCursor) : atCursor;
    return "why" in copy
      ? { way: "replay", ...copy, resume }
      : { way: "native", session: copy.session, resume };
  }
}

function chatIn({ name }: ThreadName): string {
  return `keepundo chat -t ${printedWord(name)}`;
}
