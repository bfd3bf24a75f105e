import type { Worker } from "node:worker_threads";
import { HOSTED_MARK } from "../agents/post.ts";
import type { Message } from "../api/protocol.ts";
import { Audience } from "../audience.ts";
import { type AnswerFrom, type Call, goesFirst } from "../engine/core/call.ts";
import { type CallerOptions, IDLE_AFTER, type Workspaces } from "../engine/workspaces.ts";
import { faultFrom } from "../fault.ts";
import { mainOf } from "../git/worktrees.ts";
import { nameOfCall } from "../library/calls.ts";
import type { WorkspaceEvent } from "../library/views.ts";
import { WholeTurns } from "../library/whole-turns.ts";
import type { Places } from "../places.ts";
import { takeWorker } from "./spare-worker.ts";
import type { FromWorker, ToWorker, WorkerData } from "./worker.ts";

interface Open {
  worker: Worker;
  waiting: Map<number, (message: Message<never>) => void>;
  idle: NodeJS.Timeout;
  hooks: WorkerData["hooks"];
}

/** Beyond this many, the workspace that has been idle longest is closed. */
const MAX_OPEN = 8;

/** The daemon's open workspaces, by their roots. Each lives in a worker thread of its own. */
export class Workers implements Workspaces {
  readonly places: Places;
  readonly #open = new Map<string, Open>();
  readonly #audience = new Audience<[WorkspaceEvent]>();
  readonly #watchers = new Audience<[WorkspaceEvent]>();
  readonly #closing = new Set<Promise<unknown>>();
  readonly #environments = new Map<string, NodeJS.ProcessEnv>();
  readonly #serverEnvironments = new Map<string, NodeJS.ProcessEnv>();
  readonly #wholeTurns: WholeTurns;
  #calls = 0;

  constructor(places: Places) {
    this.places = places;
    this.#wholeTurns = new WholeTurns(places);
  }

  call<Request, Result>(
    root: string,
    call: Call<Request, Result>,
    request: Request,
    options?: CallerOptions,
  ): Promise<AnswerFrom<Result>> {
    return this.#wholeTurns.call(
      (at, each, body) => this.#callAlone(at, each, body, options),
      root,
      call,
      request,
    );
  }

  #callAlone<Request, Result>(
    root: string,
    call: Call<Request, Result>,
    request: Request,
    { env, onProgress }: CallerOptions = {},
  ): Promise<AnswerFrom<Result>> {
    const method = nameOfCall(call);
    const { worker, waiting, idle, hooks } = this.#opened(root);
    const id = ++this.#calls;
    idle.refresh();
    const isHook = goesFirst(call);
    if (isHook) Atomics.add(hooks, 0, 1);
    return new Promise((resolve, reject) => {
      waiting.set(id, (message) => {
        if ("progress" in message) return onProgress?.(message.progress);
        waiting.delete(id);
        if ("error" in message) reject(faultFrom(message.error));
        else if ("done" in message) resolve(message.answer);
      });
      worker.postMessage({ id, method, request, env, isHook } satisfies ToWorker);
    });
  }

  /** The user has opened the page or a chat, or trusted the workspace, from this environment. No agent gets to choose it. */
  borrowEnv(root: string, env: NodeJS.ProcessEnv, to: "agents" | "servers"): void {
    if (env[HOSTED_MARK]) return;
    this.#serverEnvironments.set(root, env);
    if (to === "servers") return;
    this.#environments.delete(root);
    this.#environments.set(root, env);
  }

  serverEnvOf(root: string): NodeJS.ProcessEnv | undefined {
    return this.#serverEnvironments.get(root) ?? this.envOf(root);
  }

  /** The roots from which the page or a chat was opened, the latest first. */
  get opened(): string[] {
    return [...this.#environments.keys()].reverse();
  }

  /** Never another project's, which may hold its keys. */
  envOf(root: string): NodeJS.ProcessEnv | undefined {
    return this.#environments.get(root) ?? this.#environments.get(mainOf(root) ?? root);
  }

  subscribe(listener: (root: string, event: WorkspaceEvent) => void): () => void {
    return this.#audience.add(listener);
  }

  /** As `subscribe`, for a client, which must also hear what other processes record. While one watches, idle workspaces stay open. */
  watch(listener: (root: string, event: WorkspaceEvent) => void): () => void {
    return this.#watchers.add(listener);
  }

  async close(roots: Iterable<string> = this.#open.keys()): Promise<void> {
    for (const root of roots) this.#close(root);
    await Promise.all(this.#closing);
  }

  #opened(root: string): Open {
    const open = this.#open.get(root) ?? this.#start(root);
    this.#open.delete(root);
    for (const [other, { waiting }] of this.#open)
      if (this.#open.size >= MAX_OPEN && waiting.size === 0) this.#close(other);
    this.#open.set(root, open);
    return open;
  }

  #start(root: string): Open {
    const hooks = new Int32Array(new SharedArrayBuffer(4));
    const worker = takeWorker();
    worker.postMessage({ places: this.places, root, hooks } satisfies WorkerData);
    const idle = setTimeout(
      () => (this.#watchers.isEmpty && open.waiting.size === 0 ? this.#close(root) : idle.refresh()),
      IDLE_AFTER,
    ).unref();
    const open: Open = { worker, waiting: new Map(), idle, hooks };
    worker.on("message", ({ id, message }: FromWorker & { message: Message<never> }) => {
      if ("event" in message)
        for (const each of [this.#audience, this.#watchers]) each.tell(root, message.event);
      else open.waiting.get(id)?.(message);
    });
    worker.on("error", (error) => console.error(error));
    worker.on("exit", () => {
      clearTimeout(idle);
      if (this.#open.get(root) === open) this.#open.delete(root);
      const error = {
        code: "failed",
        message: `The work on ${root} crashed.`,
        hint: "Run the command again. The daemon's log has the cause.",
      } as const;
      for (const answer of open.waiting.values()) answer({ error });
    });
    return open;
  }

  #close(root: string): void {
    const open = this.#open.get(root);
    if (!open) return;
    this.#open.delete(root);
    clearTimeout(open.idle);
    open.worker.postMessage("close" satisfies ToWorker);
    const closed: Promise<unknown> = new Promise((resolve) => open.worker.once("exit", resolve)).then(() =>
      this.#closing.delete(closed),
    );
    this.#closing.add(closed);
  }
}
