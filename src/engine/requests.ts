import { z } from "zod";
import { Fault } from "../fault.ts";
import { ACTION_REQUESTS } from "./actions/requests.ts";
import { BRANCH_REQUESTS } from "./branches/requests.ts";
import { COMMIT_REQUESTS } from "./commits/requests.ts";
import { CONVERSATION_REQUESTS } from "./conversation/requests.ts";
import { CRITIQUE_REQUESTS } from "./critique/requests.ts";
import { name, nothing, type owner } from "./fields.ts";
import { PULL_REQUESTS } from "./pulls/requests.ts";
import { RECORDING_REQUESTS } from "./recording/requests.ts";
import { RETENTION_REQUESTS } from "./retention/requests.ts";
import { REVIEW_REQUESTS } from "./review/requests.ts";
import { WORKTREE_REQUESTS } from "./worktrees/requests.ts";

/** What each method of a workspace takes. Every caller's input is parsed with these, once. */
export const REQUESTS = {
  ...RECORDING_REQUESTS,
  ...CONVERSATION_REQUESTS,
  ...REVIEW_REQUESTS,
  ...ACTION_REQUESTS,
  ...BRANCH_REQUESTS,
  ...COMMIT_REQUESTS,
  ...WORKTREE_REQUESTS,
  ...RETENTION_REQUESTS,
  ...CRITIQUE_REQUESTS,
  ...PULL_REQUESTS,
  config: nothing,
  setConfig: z.object({ key: name, value: z.unknown().optional(), workspace: z.boolean().optional() }),
  check: nothing,
};

export type Requests = { [Method in keyof typeof REQUESTS]: z.output<(typeof REQUESTS)[Method]> };
export type ActionRequest = Requests["plan"];
export type ThreadOwner = z.output<typeof owner>;

export function isMethod(name: string): name is keyof Requests {
  return Object.hasOwn(REQUESTS, name);
}

export function parsedRequest<T>(schema: z.ZodType<T>, input: unknown): T {
  const request = schema.safeParse(input ?? {});
  if (request.success) return request.data;
  const problems = request.error.issues
    .map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`)
    .join("; ");
  throw new Fault("usage", `Bad input: ${problems}.`, "Correct it and try again.");
}
