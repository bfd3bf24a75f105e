import { randomUUID } from "node:crypto";
import { type IncomingMessage, request as httpRequest } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Progress } from "../disk/scan.ts";
import { Fault, faultFrom, systemCode } from "../fault.ts";
import type { Said } from "../features/conversations/views.ts";
import type { WorkspaceEvent } from "../library/views.ts";
import { daemonLog, type Places, places } from "../places.ts";
import { currentBuild, daemonAddress, launchDaemon } from "./launch.ts";
import { withProof } from "./proof.ts";
import type { PageNews } from "./page.ts";
import {
  type About,
  type Answers,
  BrokenConnection,
  BUILD_HEADER,
  type Envelope,
  type Message,
  type Method,
  OTHER_BUILD,
  type Requests,
} from "./protocol.ts";
import type {
  ChatAnswers,
  ChatCall,
  ChatRequests,
  CriticAnswers,
  CriticCall,
  CriticRequests,
  DiagnosticsAnswers,
  DiagnosticsCall,
  DiagnosticsRequests,
  PullAnswers,
  PullCall,
  PullRequests,
} from "./services.ts";

export interface Listeners {
  onProgress?: (progress: Progress) => void;
  onEvent?: (event: WorkspaceEvent) => void;
  onSaid?: (said: Said) => void;
  onNews?: (news: PageNews) => void;
  onDiagnosed?: () => void;
  /** Ends a call that would go on streaming. */
  hangUp?: AbortSignal;
}

/** Any folder in a workspace, or a workspace that an earlier answer named. */
export type Where = string | { root: string };

/** How a client comes by a daemon. */
export interface Starter {
  /** A daemon of any other build is replaced. Without it, any will do. */
  build?: () => string;
  launch: typeof launchDaemon;
}

const OWN_DAEMON: Starter = { build: currentBuild, launch: launchDaemon };
const START_PATIENCE = 20_000;
const NOBODY_THERE = new Set(["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"]);

/** The daemon, as other processes see it. It is started, or replaced, when a call needs that. */
export class Client {
  readonly #places: Places;
  readonly #starter: Starter;

  constructor(where: Places = places(), starter: Starter = OWN_DAEMON) {
    this.#places = where;
    this.#starter = starter;
  }

  call<M extends Method>(
    where: Where,
    method: M,
    request: Requests[M],
    listeners: Listeners = {},
  ): Promise<Answers[M]> {
    // With a key, the engine can see that it has done an action already. A daemon of another build may not know that.
    const mayRepeat = this.#starter.build !== undefined;
    const keyed = mayRepeat && method === "apply" ? Object.assign({ key: randomUUID() }, request) : request;
    const ask = (again?: true): Promise<Answers[M]> =>
      this.#ask(`/api/${method}`, where, keyed, listeners, again);
    return ask().catch((error: unknown) => {
      if (mayRepeat && error instanceof BrokenConnection) return ask(true);
      throw error;
    });
  }

  chat<C extends ChatCall>(
    folder: string,
    call: C,
    request: ChatRequests[C],
    listeners?: Listeners,
  ): Promise<ChatAnswers[C]> {
    return this.#ask(`/chat/${call}`, folder, request, listeners);
  }

  critic<C extends CriticCall>(
    folder: string,
    call: C,
    request: CriticRequests[C],
  ): Promise<CriticAnswers[C]> {
    return this.#ask(`/critic/${call}`, folder, request);
  }

  diagnostics<C extends DiagnosticsCall>(
    folder: string,
    call: C,
    request: DiagnosticsRequests[C],
  ): Promise<DiagnosticsAnswers[C]> {
    return this.#ask(`/diagnostics/${call}`, folder, request);
  }

  pulls<C extends PullCall>(folder: string, call: C, request: PullRequests[C]): Promise<PullAnswers[C]> {
    return this.#ask(`/pulls/${call}`, folder, request);
  }

  /** Passes on the events after `after`, past and future, until the daemon ends. */
  subscribe(
    folder: string,
    after: number | undefined,
    onEvent: Listeners["onEvent"],
    onDiagnosed?: () => void,
  ): Promise<void> {
    return this.post("/api/subscribe", { folder, request: { after } } satisfies Envelope, {
      onEvent,
      onDiagnosed,
    });
  }

  about(): Promise<About> {
    return this.post("/daemon/about", {});
  }

  /** Ends the daemon, whatever its build, once its work is done. Gives nothing if there was none. */
  async stop(): Promise<About | undefined> {
    const response = await this.#send("/daemon/stop", "{}");
    return response && read<About>(response, {});
  }

  async post<Answer>(path: string, body: object, listeners: Listeners = {}): Promise<Answer> {
    const json = JSON.stringify(body);
    const deadline = performance.now() + START_PATIENCE;
    let [launchedAt, crashed] = [-Infinity, false];
    for (let pause = 10; !crashed && performance.now() < deadline; pause = Math.min(pause + 2, 100)) {
      const response = await this.#send(path, json);
      if (response && response.statusCode !== OTHER_BUILD) return read<Answer>(response, listeners);
      if (response) {
        response.resume();
        await this.stop();
      } else if (performance.now() - launchedAt > 3000) {
        launchedAt = performance.now();
        this.#starter.launch(this.#places, () => (crashed = true));
      }
      await sleep(pause);
    }
    throw new Fault(
      "no-daemon",
      "The keepundo daemon did not start.",
      `Its log is ${daemonLog(this.#places)}.`,
    );
  }

  #ask<Answer>(
    path: string,
    where: Where,
    request: unknown,
    listeners?: Listeners,
    again?: true,
  ): Promise<Answer> {
    const place = typeof where === "string" ? { folder: where } : { folder: where.root, isRoot: true };
    return this.post(path, { ...place, request, again, env: process.env } satisfies Envelope, listeners);
  }

  /**
   * Gives nothing when no daemon has had the request. One that has just been killed can still be connected to, so the
   * body waits for a sign of life.
   */
  #send(path: string, json: string): Promise<IncomingMessage | undefined> {
    const socketPath = daemonAddress(this.#places);
    if (!socketPath) return Promise.resolve(undefined);
    return withProof(
      this.#places,
      path,
      (proof) =>
        new Promise((resolve, reject) => {
          const build = this.#starter.build?.();
          const headers = {
            ...(build && { [BUILD_HEADER]: build }),
            ...proof,
            "content-type": "application/json",
            expect: "100-continue",
          };
          const options = { socketPath, path, method: "POST", headers, agent: false };
          const request = httpRequest(options, resolve)
            .on("continue", () => request.end(json))
            .on("error", (error) =>
              !request.writableEnded && NOBODY_THERE.has(systemCode(error) ?? "")
                ? resolve(undefined)
                : reject(new BrokenConnection(error)),
            );
        }),
    );
  }
}

function read<Answer>(
  response: IncomingMessage,
  { onProgress, onEvent, onSaid, onNews, onDiagnosed, hangUp }: Listeners,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    let unfinished = "";
    hangUp?.addEventListener("abort", () => response.destroy());
    response.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        const message: Message<Answer> = JSON.parse(line);
        if ("progress" in message) onProgress?.(message.progress);
        else if ("event" in message) onEvent?.(message.event);
        else if ("said" in message) onSaid?.(message.said);
        else if ("diagnosed" in message) onDiagnosed?.();
        else if ("news" in message) onNews?.(message.news);
        else if ("error" in message) reject(faultFrom(message.error));
        else resolve(message.answer);
      }
    });
    response
      .on("error", (error) => reject(new BrokenConnection(error)))
      .on("close", () => reject(new BrokenConnection()));
  });
}
