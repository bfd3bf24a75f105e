import { ENGINE_CALLS } from "../engine/calls.ts";
import {
  type AnswersOf,
  type Call,
  type NamesOpenTo,
  parsedRequest,
  type RequestsOf,
} from "../engine/core/call.ts";
import type { Core } from "../engine/core/core.ts";
import { withStoredNames } from "../engine/core/stored-names.ts";
import { Fault } from "../fault.ts";
import { APPROVAL_CALLS } from "../features/approvals/feature.ts";
import { CONVERSATION_CALLS } from "../features/conversations/feature.ts";
import { DIAGNOSTICS_CALLS } from "../features/diagnostics/feature.ts";
import { MODEL_REVIEW_CALLS } from "../features/model-review/feature.ts";
import { PART_CALLS } from "../features/parts/feature.ts";
import { PULL_REQUEST_CALLS } from "../features/pull-requests/feature.ts";
import { TRYOUT_CALLS } from "../features/tryouts/feature.ts";
import { WORKTREE_CALLS } from "../features/worktrees/feature.ts";

/** Every call that a workspace answers, by its name. */
export const CALLS = {
  ...ENGINE_CALLS,
  ...PART_CALLS,
  ...CONVERSATION_CALLS,
  ...DIAGNOSTICS_CALLS,
  ...APPROVAL_CALLS,
  ...WORKTREE_CALLS,
  ...PULL_REQUEST_CALLS,
  ...MODEL_REVIEW_CALLS,
  ...TRYOUT_CALLS,
};

/** The methods of the library and the socket. */
export type Method = NamesOpenTo<typeof CALLS, "page" | "programs">;
export type Requests = RequestsOf<Pick<typeof CALLS, Method>>;
export type Answers = AnswersOf<Pick<typeof CALLS, Method>>;

export const METHODS: string[] = Object.entries(CALLS).flatMap(([name, { openTo }]) =>
  openTo === "features" ? [] : name,
);

const BY_NAME = new Map<string, Call>(Object.entries(CALLS));

const NAMES = new Map<object, string>(Array.from(BY_NAME, ([name, call]) => [call, name]));

export function nameOfCall(call: object): string {
  return NAMES.get(call) ?? "";
}

export function callNamed(name: string): Call {
  const call = BY_NAME.get(name);
  if (call) return call;
  throw new Fault("usage", `There is no method "${name}".`, "docs/library.md lists them.");
}

/** The caller holds the workspace's lock. */
export async function answer(core: Core, call: Call, input: unknown): Promise<unknown> {
  try {
    return await call.run(core, withStoredNames(core, call, parsedRequest(call.request, input)));
  } catch (error) {
    throw core.features.reduce((fault, feature) => feature.explained?.(core, fault) ?? fault, error);
  }
}
