import { filesWords, VERBS } from "../../api/words.ts";
import type { ActionRequest } from "../../engine/requests.ts";
import type { ActionView, Outcome, Plan } from "../../engine/views.ts";
import { Cell } from "../cell.ts";
import { call } from "../link/client.ts";
import { changed } from "../link/news.ts";
import { go, threadAddress } from "../shell/route.tsx";
import { tell, tellFault } from "../shell/toast.tsx";

/** A plan that waits for the user's word. */
export interface Question {
  root: string;
  plan: Plan;
  /** What a rewind takes back is not the user's to change. */
  fixed?: boolean;
  answer: (outcome: Outcome | undefined) => void;
}

export const question: Cell<Question | undefined> = new Cell<Question | undefined>(undefined);

/** The actions that were made in this tab. Taking back any other is previewed first. */
const madeHere = new Set<string>();
let queue: Promise<unknown> = Promise.resolve();

/**
 * Plan, ask, apply: the one path of every decision. With `ask`, or when the plan holds anything unexpected, the user
 * sees it before a file is written. Gives the action's id, or nothing if nothing was done.
 */
export function act(
  root: string,
  request: ActionRequest,
  { ask = false }: { ask?: boolean } = {},
): Promise<number | undefined> {
  return inOrder(root, () => carryOut(root, request, ask));
}

export function takeBack(
  root: string,
  action: number,
  { ask = false }: { ask?: boolean } = {},
): Promise<number | undefined> {
  return inOrder(root, () => reverse(root, action, ask));
}

/** Goes one action further back each time. */
export function takeBackLast(root: string, thread?: string): Promise<number | undefined> {
  const stands = (action: ActionView): boolean =>
    !action.takenBack &&
    action.verb !== "redo" &&
    (!thread || !action.thread || [action.thread.id, action.to].includes(thread));
  return inOrder(root, async () => {
    const last = (await call(root, "actions", {})).findLast(stands);
    if (!last) tell({ text: "There is no action to take back." });
    return last && reverse(root, last.id);
  });
}

/** For a change that needs no plan. It reports its own fault, and says whether it worked. */
export async function attempt(root: string, change: Promise<unknown>): Promise<boolean> {
  const worked = await change.then(() => true, tellFault);
  changed.set({ root });
  return worked === true;
}

function inOrder(root: string, work: () => Promise<number | undefined>): Promise<number | undefined> {
  const result = queue.then(work).catch((error: unknown) => {
    tellFault(error);
    changed.set({ root });
    return undefined;
  });
  queue = result;
  return result;
}

function reverse(root: string, action: number, ask = false): Promise<number | undefined> {
  return carryOut(root, { verb: "redo", action }, ask || !madeHere.has(`${root} ${action}`));
}

async function carryOut(root: string, request: ActionRequest, ask: boolean): Promise<number | undefined> {
  const outcome = await outcomeOf(root, request, ask);
  if (!outcome) return undefined;
  const { action, plan, result } = outcome;
  if (action === undefined) {
    tell({ text: `Nothing changed: ${plan.subject}.` });
    return undefined;
  }
  if (outcome.conversation?.result === "done") go(threadAddress(outcome.conversation.thread.id));
  madeHere.add(`${root} ${action}`);
  const label = plan.verb === "redo" ? "Do it again" : plan.writes ? "Redo" : "Take back";
  tell({
    text: outcome.conversation
      ? bothWords(outcome)
      : `${VERBS[plan.verb].did} ${plan.subject}${result === "partial" ? ", in part" : ""}.`,
    reverse: { label, keys: plan.verb === "redo" ? undefined : "z", run: () => void takeBack(root, action) },
  });
  return action;
}

function bothWords(outcome: Outcome): string {
  const { conversation, plan } = outcome;
  const where = `${conversation?.result === "done" ? "now" : "still"} ${conversation?.thread.name}`;
  const ends = plan.verb === "rewind" ? " A new message ends redo of the conversation." : "";
  return `Files: ${filesWords(outcome)}. Conversation: ${where}.${ends}`;
}

async function outcomeOf(root: string, request: ActionRequest, ask: boolean): Promise<Outcome | undefined> {
  if (request.verb === "keep" || request.verb === "assign") return call(root, "apply", { request });
  const plan = await call(root, "plan", { ...request, preview: true });
  const unexpected =
    plan.refusal ||
    plan.conversation ||
    plan.files.length === 0 ||
    plan.running.length + plan.left.length + plan.notes.length > 0;
  const wholeFile =
    plan.verb === "undo" && plan.files.some(({ status, kind }) => status !== "modified" || kind !== "text");
  if (unexpected || wholeFile || (ask && plan.writes))
    return new Promise((answer) => question.set({ root, plan, answer }));
  const outcome = await call(root, "apply", { request: plan.request, id: plan.id });
  const [missed] = outcome.left;
  if (missed && outcome.action === undefined)
    throw new Error(`${missed.path} was left as it is: ${missed.reason}.`);
  return outcome;
}
