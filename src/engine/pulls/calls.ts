import type { z } from "zod";
import { Fault } from "../../fault.ts";
import { parsedRequest } from "../requests.ts";
import type * as View from "../views.ts";
import { checkout } from "./checkout.ts";
import { comments } from "./comments.ts";
import { create, planCreate } from "./create.ts";
import { find, list, review, view } from "./find.ts";
import { forwarding } from "./forward.ts";
import type { Asker } from "./hubs.ts";
import { merge, planMerge } from "./merge.ts";
import { comment } from "./post.ts";
import { PULL_CALLS, type PullRequests } from "./requests.ts";

/** What each call to GitHub answers. */
export interface PullAnswers {
  list: View.PullList;
  /** The open ones of a branch. */
  find: View.PullRequest[];
  /** One pull request. Its commits are fetched, so that `compare` can take them. */
  view: View.PullRequest;
  review: View.PullReview;
  comments: View.PullComments;
  /** Posts to GitHub, not to an agent. After any failure the comment is among `pullDrafts`. */
  comment: View.PostedComment;
  forwarding: View.Forwarding;
  /** Its branch, in a worktree. */
  checkout: View.PullCheckout;
  planCreate: View.CreatePlan;
  /** Pushes the checked-out branch, and opens a pull request unless it has one. */
  create: View.Created;
  planMerge: View.MergePlan;
  merge: View.Merged;
}

export type PullCall = keyof PullAnswers;

const CALLS: { [C in PullCall]: (asker: Asker, request: PullRequests[C]) => Promise<PullAnswers[C]> } = {
  list,
  find,
  view,
  review,
  comments,
  comment,
  forwarding,
  checkout,
  planCreate,
  create,
  planMerge,
  merge,
};

const SCHEMAS: { [C in PullCall]: z.ZodType<PullRequests[C]> } = PULL_CALLS;

export async function runPullCall<C extends PullCall>(
  asker: Asker,
  call: C,
  input: unknown,
): Promise<PullAnswers[C]> {
  return CALLS[call](asker, parsedRequest(SCHEMAS[call], input));
}

export function pullCallNamed(name: string): PullCall {
  const isCall = (each: string): each is PullCall => Object.hasOwn(CALLS, each);
  if (isCall(name)) return name;
  throw new Fault("usage", `There is no call /pulls/${name}.`, "docs/pull-requests.md lists them.");
}
