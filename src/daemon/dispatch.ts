import { confined } from "../api/proof.ts";
import { BrokenConnection } from "../api/protocol.ts";
import { type Call, type OpenTo, parsedRequest } from "../engine/core/call.ts";
import type { Caller } from "../engine/workspaces.ts";
import { Fault } from "../fault.ts";
import { APPROVALS_SERVICE } from "../features/approvals/service.ts";
import { CHAT_SERVICE } from "../features/conversations/service.ts";
import type { Said } from "../features/conversations/views.ts";
import { WITH_AGENTS } from "../features/conversations/with-agents.ts";
import { DIAGNOSTICS_SERVICE } from "../features/diagnostics/service.ts";
import { CRITIC_SERVICE } from "../features/model-review/service.ts";
import { gitHubAsker, PULLS_SERVICE } from "../features/pull-requests/service.ts";
import { TRYOUTS_SERVICE } from "../features/tryouts/service.ts";
import { mainOrSelf } from "../git/worktrees.ts";
import { CALLS } from "../library/calls.ts";
import type { RunningServices } from "./services.ts";

/** Who asks, and about which workspace. */
export interface Asking extends Omit<Caller, "workspaces"> {
  from: "page" | "socket";
  /** A client on the socket that has not shown that it runs outside a sandbox. */
  mayBeConfined?: boolean;
  again?: true;
  onSaid?: (said: Said) => void;
}

type Context = RunningServices & Asking;
type Calls<Given> = Record<string, Call<unknown, unknown, Given>>;

const REACHES: Record<Asking["from"], OpenTo[]> = {
  page: ["page", "only-page"],
  socket: ["page", "programs"],
};

const WORKSPACE_CALLS: Calls<Context> = {
  ...Object.fromEntries(Object.entries(CALLS).map(([name, call]) => [name, inWorker(call)])),
  ...WITH_AGENTS,
};

/** For each first part of a path: its calls, each given what it takes of the daemon. */
export const AREAS: Record<string, Calls<Context>> = {
  api: WORKSPACE_CALLS,
  chat: CHAT_SERVICE,
  critic: CRITIC_SERVICE,
  diagnostics: DIAGNOSTICS_SERVICE,
  tryouts: TRYOUTS_SERVICE,
  pulls: given(PULLS_SERVICE, ({ workspaces, root, env, from }) =>
    gitHubAsker(workspaces, { root, env: from === "socket" ? (env ?? {}) : env }),
  ),
  approvals: given(APPROVALS_SERVICE, ({ proposals }) => proposals),
};

export function isArea(name: string): boolean {
  return Object.hasOwn(AREAS, name);
}

/** `POST /<area>/<name>`, on the socket and from the page alike. */
export async function dispatch(
  services: RunningServices,
  asking: Asking,
  area: string,
  name: string,
  input: unknown,
): Promise<unknown> {
  const { workspaces } = services;
  const { root, env, from, again, mayBeConfined } = asking;
  const call = new Map(Object.entries(AREAS[area] ?? {})).get(name);
  if (!call || !REACHES[from].includes(call.openTo))
    throw new Fault(
      "usage",
      `There is no call /${area}/${name}.`,
      from === "page" ? "Reload the page." : "docs/library.md lists them.",
    );
  if (env && from === "socket" && !mayBeConfined && call.lendsEnvTo)
    workspaces.borrowEnv(root, env, call.lendsEnvTo);
  const request = parsedRequest(call.request, input);
  if (mayBeConfined && call.choosesPrograms?.(request))
    throw confined("change which programs it runs", workspaces.places);
  if (again && !call.isRepeatable?.(request)) throw new BrokenConnection();
  return call.run({ ...services, ...asking }, request);
}

function inWorker(call: Call): Call<unknown, unknown, Context> {
  return {
    ...call,
    run: ({ workspaces, root, env, onProgress }, request) =>
      workspaces.call(call.inMain ? mainOrSelf(root) : root, call, request, { env, onProgress }),
  };
}

function given<Own>(calls: Calls<Own>, ownOf: (context: Context) => Own): Calls<Context> {
  const adapted = (call: Calls<Own>[string]): Calls<Context>[string] => ({
    ...call,
    run: (context, request) => call.run(ownOf(context), request),
  });
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, adapted(call)]));
}
