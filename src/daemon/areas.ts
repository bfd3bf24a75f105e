import type { Proposals } from "../engine/approvals/proposals.ts";
import { chatCall } from "./chat/calls.ts";
import type { Hosts, Sending } from "./chat/hosts.ts";
import { criticCall } from "./critic/calls.ts";
import type { Critics } from "./critic/critics.ts";
import { diagnosticsCall } from "./diagnostics/calls.ts";
import type { Diagnoser } from "./diagnostics/diagnoser.ts";
import type { Forks } from "./forks.ts";
import { pullsCall } from "./pulls.ts";
import type { Workspaces } from "./workspaces.ts";

/** The parts of the daemon that a client reaches. */
export interface Backstage {
  workspaces: Workspaces;
  forks: Forks;
  proposals: Proposals;
  hosts: Hosts;
  diagnoser: Diagnoser;
  critics: Critics;
}

interface Caller extends Backstage, Sending {
  root: string;
  /** The client has hung up. */
  gone: AbortSignal;
}

export type Area = "chat" | "critic" | "diagnostics" | "pulls";

/** `POST /<area>/<call>`: what the daemon itself answers about a workspace, on the socket and from the page alike. */
export const AREAS: Record<Area, (caller: Caller, call: string, request: unknown) => Promise<unknown>> = {
  chat: chatCall,
  critic: criticCall,
  diagnostics: ({ diagnoser, root }, call, request) => diagnosticsCall(diagnoser, root, call, request),
  pulls: ({ workspaces, root, env }, call, request) => pullsCall(workspaces, { root, env }, call, request),
};

export function isArea(name: string | undefined): name is Area {
  return name !== undefined && Object.hasOwn(AREAS, name);
}
