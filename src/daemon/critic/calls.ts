import { z } from "zod";
import type { CriticAnswers, CriticCall, CriticRequests } from "../../api/critic.ts";
import { target } from "../../engine/critique/requests.ts";
import { Fault } from "../../fault.ts";
import { type Calls, callsOver } from "../calls.ts";
import type { Hosts } from "../chat/hosts.ts";
import type { Relay } from "../relay.ts";
import type { Critics } from "./critics.ts";
import { toAgent } from "./forward.ts";

export interface Caller extends Relay {
  critics: Critics;
  hosts: Hosts;
  root: string;
  /** That of the client. The page has none. */
  env?: NodeJS.ProcessEnv;
  /** The client has hung up. */
  gone: AbortSignal;
}

const name = z.string().min(1).max(200);
const words = z.string().max(10_000, "it is over 10,000 characters").optional();
const asking = { agent: name.optional(), wait: z.boolean().optional() };

const CALLS: Calls<Caller, CriticCall, CriticRequests, CriticAnswers> = {
  review: [target.extend({ ...asking, pull: z.string().max(1000).optional(), context: words }), review],
  opinion: [z.object({ ...asking, thread: name.optional(), question: words }), opinion],
  stop: [z.object({ id: name }), ({ critics }, { id }) => critics.stop([id])],
  clear: [
    z.object({ id: name.optional(), thread: name.optional() }),
    async ({ critics, root }, request) => ({ cleared: await critics.clear(root, request) }),
  ],
  forward: [
    z.object({
      id: name,
      findings: z.array(z.int()).optional(),
      to: z.enum(["agent", "pull-request"]),
      thread: name.optional(),
    }),
    forward,
  ],
};

export const criticCall: (caller: Caller, call: string, request: unknown) => Promise<unknown> = callsOver(
  "critic",
  CALLS,
);

async function review(caller: Caller, request: CriticRequests["review"]): Promise<CriticAnswers["review"]> {
  const { workspaces, critics, hosts, root, gone } = caller;
  const { agent, wait, context, ...changes } = request;
  const asker = hosts.asker(root, caller.env);
  const material = await workspaces.call(root, "material", changes, { env: asker.env });
  return critics.begin(asker, {
    kind: "review",
    words: context,
    material,
    agent,
    until: wait ? gone : undefined,
  });
}

async function opinion(
  caller: Caller,
  request: CriticRequests["opinion"],
): Promise<CriticAnswers["opinion"]> {
  const { critics, hosts, root, gone } = caller;
  const { wait, ...asked } = request;
  const begun = await critics.opinion(hosts.asker(root, caller.env), {
    ...asked,
    until: wait ? gone : undefined,
  });
  const passedOn = critics.outcome(root, begun.id).then(async (critique) => {
    if (critique.state === "failed" || gone.aborted) return critique;
    return { ...critique, delivery: await toAgent(caller, critique, critique.findings) };
  });
  if (wait) return passedOn;
  passedOn.catch(console.error);
  return begun;
}

async function forward(
  caller: Caller,
  request: CriticRequests["forward"],
): Promise<CriticAnswers["forward"]> {
  const critique = await caller.critics.view(caller.root, request.id);
  const findings = critique.findings.filter(
    ({ id, state }) => request.findings?.includes(id) ?? state !== "outdated",
  );
  if (findings.length === 0 || findings.length < new Set(request.findings).size)
    throw new Fault(
      "usage",
      "The review has no such findings to pass on.",
      "`keepundo review --show` lists them.",
    );
  const picked = request.findings ? { ...critique, summary: "", problems: [], more: 0 } : critique;
  return { delivery: await toAgent(caller, picked, findings, request.thread) };
}
