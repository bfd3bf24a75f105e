import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { type PlanAnswer, planAskApply, writesNoFile } from "../api/act.ts";
import { canTakeUses, leavesStaged, onlyUnstages, PLAN_WORDS, unsureLeft } from "../api/plans.ts";
import type { ActionRequest } from "../engine/views/action-requests.ts";
import type { Outcome, Plan } from "../library/views.ts";
import { askAboutUnsure } from "./ask-unsure.ts";
import {
  type AskOptions,
  confirmed,
  declined,
  endDryRun,
  endWith,
  needsConfirmation,
  withAsking,
  yesOrNo,
} from "./ask.ts";
import type { Session } from "./session.ts";
import { outcomeRows, planRows } from "./show-plan.ts";
import { plain } from "./style.ts";

export interface WriteOptions extends AskOptions {
  partial?: boolean;
  cascade?: boolean;
  closeCalls?: boolean;
  unstage?: boolean;
  now?: boolean;
  check?: boolean;
  message?: string;
}

export function withWriting(command: Command): Command {
  return withAsking(command)
    .option("--unstage", "take the lines out of git's index too")
    .option("--now", "go ahead while a tool call runs")
    .option("--check", "run the project's check on the result first, and write nothing if it fails")
    .option("-m, --message <why>", "your reason, which the agent is told");
}

export function withSwitching(command: Command): Command {
  return withWriting(command)
    .option("--partial", "write the clear files even if others are blocked")
    .option("--cascade", "take back the later edits that are in the way, too")
    .option("--close-calls", "take close calls without looking");
}

export function writingOf({
  partial,
  cascade,
  closeCalls,
  unstage,
  now,
  message,
}: WriteOptions): Omit<WriteOptions, "message"> & { why?: string } {
  return { partial, cascade, closeCalls, unstage, now, why: message };
}

/** Carries out a command that acts, and tells of the outcome. There is none after a dry run or a "no". */
export async function act(
  session: Session,
  request: ActionRequest,
  options: WriteOptions,
): Promise<Outcome | undefined> {
  const { yes, dryRun, now, check } = options;
  const waits = !dryRun && !now && (yes || session.interactive);
  let stage: "start" | "waiting" | "shown" = "start";
  const ask = async (plan: Plan): Promise<PlanAnswer> => {
    if (waits && stage !== "shown" && plan.running.length > 0) {
      if (stage === "start")
        session.remark([
          `Waiting for this to end: ${plain(plan.running.join(", "))}. Pass --now to go ahead.`,
        ]);
      stage = "waiting";
      return sleep(300, { replan: {} });
    }
    // A second plan comes only after the question about unsure files, if there was one to ask.
    const hasChosenUnsure = stage === "shown";
    stage = "shown";
    session.say(planRows(plan));
    if (dryRun) await checked({ apply: plan.request }, plan);
    if (dryRun) return endDryRun(session, plan, plan.refusal?.hint);
    if (!yes && session.interactive && plan.refusal?.why !== "blocked") {
      const answer = await askPerson(plan, hasChosenUnsure);
      if (!answer) declined(session, "written");
      return checked(answer, plan);
    }
    if (!yes && !plan.refusal && changesAnything(plan)) throw needsConfirmation(session);
    return checked({ apply: plan.request }, plan);
  };
  const checked = async (answer: PlanAnswer, plan: Plan): Promise<PlanAnswer> => {
    if (check && answer && "apply" in answer && wouldWrite(plan, answer.apply))
      await (
        await import("./tryouts/try.ts")
      ).requireCheck(session, { of: "action", request: answer.apply }, "written");
    return answer;
  };
  const skipsPlan = !dryRun && !check && (yes || writesNoFile(request));
  const outcome = await planAskApply(
    { call: (method, body) => session.call(method, body), ask, skipsPlan, keepsPartsApart: session.json },
    request,
  );
  if (outcome && stage === "start") session.say(planRows(outcome.plan));
  if (outcome) finish(session, outcome);
  return outcome;
}

async function askPerson(plan: Plan, hasChosenUnsure: boolean): Promise<PlanAnswer> {
  const { request, refusal, files } = plan;
  const asksUnsure = !hasChosenUnsure && unsureLeft(plan).length > 0;
  const unsure = asksUnsure ? await askAboutUnsure(unsureLeft(plan), changesAnything(plan)) : [];
  if (!unsure) return undefined;
  if (unsure.length > 0) return { replan: { unsure } };
  const withUses = canTakeUses(plan) && (await yesOrNo(`${PLAN_WORDS.withUses}?`, false));
  if (withUses !== false) return withUses && { replan: { withUses } };

  // The answer about unsure files is the yes to the plan, unless it leads to one that needs a closer look.
  const isAgreed =
    (asksUnsure || hasChosenUnsure) &&
    !refusal &&
    plan.uses.length === 0 &&
    files.every(({ loses }) => loses.length === 0);
  const agreement: WriteOptions = {};
  if (changesAnything(plan) && !isAgreed) {
    if (!(await confirmed(refusal ? "Is this result right?" : "Go ahead?", !refusal))) return undefined;
    if (refusal) agreement.closeCalls = true;
  }
  if (leavesStaged(plan)) {
    agreement.unstage = await yesOrNo("Unstage those lines too?", true);
    if (agreement.unstage === undefined) return undefined;
  }
  return { apply: { ...request, ...agreement } };
}

function wouldWrite({ writes, refusal }: Plan, request: ActionRequest): boolean {
  return (
    writes &&
    (!refusal || (refusal.why === "close-call" && "closeCalls" in request && request.closeCalls === true))
  );
}

function changesAnything(plan: Plan): boolean {
  const { writes, conversation } = plan;
  return writes || onlyUnstages(plan) || (conversation !== undefined && !conversation.ended);
}

function finish(session: Session, outcome: Outcome): void {
  const { plan } = outcome;
  const error = {
    code: plan.refusal?.why ?? (plan.conversation?.ended ? "blocked" : "not-covered"),
    message: "Nothing was written.",
    hint: plan.refusal?.hint ?? plan.conversation?.ended ?? "",
  };
  endWith(session, outcome, error, () => outcomeRows(outcome, session.inChat));
}
