import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { hasProof } from "../api/proof.ts";
import type { Envelope, Message } from "../api/protocol.ts";
import type { Progress } from "../disk/scan.ts";
import { ENGINE_CALLS } from "../engine/calls.ts";
import { parsedRequest } from "../engine/core/call.ts";
import { workspaceRoot } from "../engine/core/locate.ts";
import type { Said } from "../features/conversations/views.ts";
import type { WorkspaceEvent } from "../library/views.ts";
import { registration } from "../store/registry.ts";
import { dispatch } from "./dispatch.ts";
import { hangUpOf, parsed, readBody, reply } from "./http.ts";
import type { RunningServices } from "./services.ts";

const envelope = z.object({
  folder: z.string().refine(isAbsolute),
  isRoot: z.boolean().optional(),
  request: z.unknown().optional(),
  again: z.literal(true).optional(),
  env: z.record(z.string(), z.string()).optional(),
}) satisfies z.ZodType<Envelope>;

/** `POST /<area>/<name>`, about the workspace that holds a folder. */
export function serveSocketCall(
  services: RunningServices,
  area: string,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { places } = services.workspaces;
  const asking = {
    from: "socket",
    mayBeConfined: !hasProof(places, request),
    gone: hangUpOf(response),
  } as const;
  return reply(response, async (send) => {
    const body = await readBody(request);
    if (area === "approvals")
      return dispatch(services, { ...asking, root: "" }, area, name, parsed(z.unknown(), body));
    const { folder, isRoot, request: input, env, again } = parsed(envelope, body);
    const root = (isRoot && registration(places.data, folder)?.root) || workspaceRoot(places, folder);
    if (area === "api" && name === "subscribe") return stream(services, root, input, send, response);
    const listeners = {
      onProgress: (progress: Progress) => send({ progress }),
      onSaid: (said: Said) => send({ said }),
    };
    return dispatch(services, { ...asking, ...listeners, root, env, again }, area, name, input);
  });
}

/** Past events first, then live ones, each once and in order, for as long as the client listens. */
async function stream(
  { workspaces, diagnoser, proposals }: RunningServices,
  root: string,
  input: unknown,
  send: (message: Message) => void,
  response: ServerResponse,
): Promise<void> {
  const { after } = parsedRequest(ENGINE_CALLS.events.request, input);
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
    // A program that follows the events may answer those that are `proposed`.
    proposals.attend(root),
  ];
  try {
    const past = await workspaces.call(root, ENGINE_CALLS.events, {
      after: after ?? Number.MAX_SAFE_INTEGER,
    });
    const backlog = [...past, ...held];
    held = undefined;
    response.flushHeaders();
    backlog.forEach(pass);
    await closed;
  } finally {
    for (const stop of stops) stop();
  }
}
