import type { ActionRequest } from "../engine/views/action-requests.ts";
import { outcomeAsOne, planAsOne } from "../engine/views/parts.ts";
import { faultData, type FaultData } from "../fault.ts";
import type { Outcome, Plan } from "../library/views.ts";
import type { PlanChoices } from "./plans.ts";
import type { Answers, Requests } from "./protocol.ts";

/** Apply the plan with this request, or plan again with these choices. Nothing is a no. */
export type PlanAnswer = { apply: ActionRequest } | { replan: PlanChoices } | undefined;

/** One client's way to reach a workspace, and to put a plan to its user. */
export interface PlanAsker {
  call: <M extends "plan" | "apply">(method: M, request: Requests[M]) => Promise<Answers[M]>;
  /** `failure` is why the last answer could not be carried out. */
  ask: (plan: Plan, failure?: FaultData) => Promise<PlanAnswer>;
  /** Apply at once, unless a tool call is running. Without it, so are the requests that write no file. */
  skipsPlan?: boolean;
  /** Keeps what is done in other workspaces in `parts`. Otherwise plans and outcomes show all of it as one. */
  keepsPartsApart?: boolean;
  /** Whether the first plan is so plain that it needs no asking. */
  isPlain?: (plan: Plan) => boolean;
  /** Whether a fault leads to a new plan and a new question. Any other is thrown. */
  asksAgainAfter?: (failure: FaultData) => boolean;
  /** More was left than the plan foresaw, as when a file could not be written. */
  tellShortfall?: (outcome: Outcome) => Promise<void>;
}

/**
 * The one path of every decision, in every client. Gives nothing if the user says no.
 * Law: a yes holds for the plan that was shown. If the files have changed since, applying it fails and writes nothing.
 */
export async function planAskApply(asker: PlanAsker, request: ActionRequest): Promise<Outcome | undefined> {
  const { call, skipsPlan = writesNoFile(request) } = asker;
  const planned = async (asked: ActionRequest): Promise<Plan> => {
    const plan = await call("plan", asked);
    return asker.keepsPartsApart ? plan : planAsOne(plan);
  };
  const direct = skipsPlan && (await applied(asker, { request }).catch(unlessBusy));
  if (direct) return direct;

  let plan = await planned(request);
  let failure: FaultData | undefined;
  for (let isPlain = asker.isPlain?.(plan); ; isPlain = false) {
    try {
      const answer: PlanAnswer = isPlain ? { apply: plan.request } : await asker.ask(plan, failure);
      if (!answer) return undefined;
      if ("apply" in answer) return await apply(asker, plan, answer.apply);
      plan = await planned({ ...plan.request, ...answer.replan });
      failure = undefined;
    } catch (error) {
      failure = faultData(error);
      if (!asker.asksAgainAfter?.(failure)) throw error;
      plan = await planned(plan.request);
    }
  }
}

export function writesNoFile({ verb }: ActionRequest): boolean {
  return verb === "keep" || verb === "assign";
}

/** Asks for a plan that holds the changed lines. */
export function withPreview(request: ActionRequest): ActionRequest {
  return request.verb === "keep" || request.verb === "assign" ? request : { ...request, preview: true };
}

/** The yes of a user who has seen a plan, close calls and running calls included. */
export function yesTo({ request, refusal, running }: Plan): PlanAnswer {
  const agreement = { closeCalls: refusal?.why === "close-call" || undefined, now: running.length > 0 };
  return { apply: { ...request, ...agreement } };
}

async function apply(
  asker: PlanAsker,
  { id, left, blocked }: Plan,
  request: ActionRequest,
): Promise<Outcome> {
  const outcome = await applied(asker, { request, id });
  if (outcome.left.length > left.length + blocked.length) await asker.tellShortfall?.(outcome);
  return outcome;
}

async function applied({ call, keepsPartsApart }: PlanAsker, request: Requests["apply"]): Promise<Outcome> {
  const outcome = await call("apply", request);
  return keepsPartsApart ? outcome : outcomeAsOne(outcome);
}

function unlessBusy(error: unknown): undefined {
  if (faultData(error).code !== "busy") throw error;
}
