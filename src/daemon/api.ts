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
import { type Area, AREAS, type Backstage } from "./areas.ts";
import { hangUpOf, parsed, readBody, reply } from "./http.ts";
import { relay } from "./relay.ts";

const envelope = z.object({
  folder: z.string().refine(isAbsolute),
  isRoot: z.boolean().optional(),
  request: z.unknown().optional(),
  env: z.record(z.string(), z.string()).optional(),
}) satisfies z.ZodType<Envelope>;

/** `POST /api/<method>`: one method of the workspace that holds a folder. */
export function serveApi(
  backstage: Backstage,
  method: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { workspaces } = backstage;
  return reply(response, async (send) => {
    const { folder, isRoot, request: input, env } = parsed(envelope, await readBody(request));
    const known = isRoot ? registration(workspaces.places.data, folder) : undefined;
    const root = known?.root ?? workspaceRoot(workspaces.places, folder);
    if (method === "subscribe") return stream(backstage, root, input, send, response);
    if (!isMethod(method))
      throw new Fault("usage", `There is no method "${method}".`, "docs/library.md lists them.");
    return relay(backstage, root, method, input, { env, onProgress: (progress) => send({ progress }) });
  });
}

/** `POST /<area>/<call>`, about the workspace that holds a folder. */
export function serveArea(
  backstage: Backstage,
  area: Area,
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { workspaces } = backstage;
  const gone = hangUpOf(response);
  return reply(response, async (send) => {
    const { folder, request: input, env: given } = parsed(envelope, await readBody(request));
    const root = workspaceRoot(workspaces.places, folder);
    // Only the page may use the GitHub token of the terminal that opened it.
    const env = area === "pulls" ? (given ?? {}) : given;
    // Only an agent consults, and no agent chooses how later critics run.
    if (env && (area === "chat" || (area === "critic" && call !== "consult")))
      workspaces.openedFrom(root, env);
    if (area === "diagnostics" && call === "trust") workspaces.trustedFrom(root, env);
    return AREAS[area]({ ...backstage, root, env, gone, onSaid: (said) => send({ said }) }, call, input);
  });
}

/** Past events first, then live ones, each once and in order, for as long as the client listens. */
async function stream(
  { workspaces, diagnoser }: Backstage,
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
    workspaces.watch((from, event) => from === root && pass(event)),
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
