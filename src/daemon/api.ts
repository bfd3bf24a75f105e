import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isAbsolute } from "node:path";
import { z } from "zod";
import type { Envelope, Message } from "../api/protocol.ts";
import { workspaceRoot } from "../engine/locate.ts";
import { isMethod, REQUESTS } from "../engine/requests.ts";
import type { WorkspaceEvent } from "../engine/views.ts";
import { Fault } from "../fault.ts";
import { registration } from "../store/registry.ts";
import { chatCall } from "./chat/calls.ts";
import type { Hosts } from "./chat/hosts.ts";
import { type Caller, criticCall } from "./critic/calls.ts";
import { diagnosticsCall } from "./diagnostics/calls.ts";
import type { Diagnoser } from "./diagnostics/diagnoser.ts";
import { hangUpOf, readBody, reply } from "./http.ts";
import { pullsCall } from "./pulls.ts";
import { type Relay, relay } from "./relay.ts";
import type { Workspaces } from "./workspaces.ts";

const envelope = z.object({
  folder: z.string().refine(isAbsolute),
  isRoot: z.boolean().optional(),
  request: z.unknown().optional(),
  env: z.record(z.string(), z.string()).optional(),
}) satisfies z.ZodType<Envelope>;

/** `POST /api/<method>`: one method of the workspace that holds a folder. */
export function serveApi(
  to: Relay & { diagnoser: Diagnoser },
  method: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { workspaces } = to;
  return reply(response, async (send) => {
    const { folder, isRoot, request: input, env } = parsed(envelope, await readBody(request));
    const known = isRoot ? registration(workspaces.places.data, folder) : undefined;
    const root = known?.root ?? workspaceRoot(workspaces.places, folder);
    if (method === "subscribe") return stream(to, root, input, send, response);
    if (!isMethod(method))
      throw new Fault("usage", `There is no method "${method}".`, "docs/library.md lists them.");
    return relay(to, root, method, input, { env, onProgress: (progress) => send({ progress }) });
  });
}

/** `POST /chat/<call>`: the hosted threads of the workspace that holds a folder. */
export function serveChat(
  { workspaces, hosts }: { workspaces: Workspaces; hosts: Hosts },
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  return reply(response, async (send) => {
    const { folder, request: input, env } = parsed(envelope, await readBody(request));
    const root = workspaceRoot(workspaces.places, folder);
    if (env) workspaces.openedFrom(root, env);
    return chatCall({ hosts, root, env, onSaid: (said) => send({ said }) }, call, input);
  });
}

/** `POST /diagnostics/<call>`: the language servers of the workspace that holds a folder. */
export function serveDiagnostics(
  { workspaces, diagnoser }: { workspaces: Workspaces; diagnoser: Diagnoser },
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  return reply(response, async () => {
    const { folder, request: input, env } = parsed(envelope, await readBody(request));
    const root = workspaceRoot(workspaces.places, folder);
    if (call === "trust") workspaces.trustedFrom(root, env);
    return diagnosticsCall(diagnoser, root, call, input);
  });
}

/** `POST /critic/<call>`: model reviews in the workspace that holds a folder. */
export function serveCritic(
  parts: Omit<Caller, "root" | "gone">,
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = hangUpOf(response);
  return reply(response, async () => {
    const { folder, request: input, env } = parsed(envelope, await readBody(request));
    const root = workspaceRoot(parts.workspaces.places, folder);
    // Only an agent consults, and no agent chooses how later critics run.
    if (env && call !== "consult") parts.workspaces.openedFrom(root, env);
    return criticCall({ ...parts, root, env, gone }, call, input);
  });
}

/** `POST /pulls/<call>`: the pull requests of the repository that holds a folder. */
export function servePulls(
  workspaces: Workspaces,
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  return reply(response, async () => {
    const { folder, request: input, env = {} } = parsed(envelope, await readBody(request));
    return pullsCall({ workspaces }, { root: workspaceRoot(workspaces.places, folder), env }, call, input);
  });
}

/** Past events first, then live ones, each once and in order, for as long as the client listens. */
async function stream(
  { workspaces, diagnoser }: { workspaces: Workspaces; diagnoser: Diagnoser },
  root: string,
  input: unknown,
  send: (message: Message) => void,
  response: ServerResponse,
): Promise<void> {
  const { after } = REQUESTS.events.parse(input ?? {});
  let held: WorkspaceEvent[] | undefined = [];
  let sent = after ?? 0;
  const pass = (event: WorkspaceEvent): void => {
    if (held) held.push(event);
    else if (event.seq > sent) send({ event });
    if (!held) sent = Math.max(sent, event.seq);
  };
  const closed = once(response, "close");
  const stops = [
    workspaces.subscribe((from, event) => from === root && pass(event)),
    diagnoser.subscribe((from) => from === root && send({ diagnosed: true })),
  ];
  try {
    const past = await workspaces.call(root, "events", { after: after ?? Number.MAX_SAFE_INTEGER });
    const backlog = [...past, ...held];
    held = undefined;
    response.flushHeaders();
    backlog.forEach(pass);
    await closed;
  } finally {
    for (const stop of stops) stop();
  }
}

export function parsed<T>(schema: z.ZodType<T>, body: string): T {
  try {
    return schema.parse(JSON.parse(body));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : "it is not JSON";
    throw new Fault("usage", `Bad request: ${problem}.`, "docs/library.md describes the daemon's API.");
  }
}
