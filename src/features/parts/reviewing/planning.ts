// One plan for an action in several workspaces. Law: if any part is blocked, the whole is, unless the request is `partial`.

import { hash } from "node:crypto";
import { refusalOf } from "../../../engine/acting/refusal.ts";
import { hasSelector } from "../../../engine/acting/selection.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import type { ActionRequest } from "../../../engine/views/action-requests.ts";
import type { Plan } from "../../../engine/views/actions.ts";
import { planAsOne } from "../../../engine/views/parts.ts";
import { leftView } from "../../../engine/views/reasons.ts";
import { faultData } from "../../../fault.ts";
import { plural } from "../../../text.ts";
import { placeOf, type Reach } from "../span.ts";
import { type ActionSharing, shareAction } from "./action-shares.ts";
import { hasWorkAfter } from "./probes.ts";
import { namesFiles, type Share } from "./shares.ts";

export interface PlannedShare extends Share<ActionRequest> {
  plan: Plan;
}

export interface WholePlanned extends Pick<ActionSharing, "spans"> {
  plan: Plan;
  shares: PlannedShare[];
}

export async function planWhole(reach: Reach, request: ActionRequest): Promise<Plan> {
  return (await plannedWhole(reach, request))?.plan ?? reach.call(reach.root, ENGINE_CALLS.plan, request);
}

/** Nothing if the action is about the workspace that was asked, and no other. */
export async function plannedWhole(
  reach: Reach,
  request: ActionRequest,
  key?: string,
): Promise<WholePlanned | undefined> {
  const planned = async (asked: ActionRequest): Promise<WholePlanned | undefined> => {
    const sharing = await shareAction(reach, asked, key);
    if (!sharing) return undefined;
    const plans = await Promise.all(sharing.shares.map((share) => planShare(reach, share)));
    const shares = withoutIdleNotes(plans.map((share) => withoutFound(share, plans)));
    return { spans: sharing.spans, shares, plan: joined(reach.root, request, shares, sharing.notes) };
  };
  if (request.verb !== "keep" || request.lastDiff !== true || hasSelector(request)) return planned(request);
  // What the last diff showed may be all in one workspace. The others must then not keep what it did not show.
  const shown = await planned({ ...request, lastDiff: "only" });
  return shown?.shares.some(({ plan }) => hasWork(plan)) ? shown : planned(request);
}

export function hasWork({ files, folders, conversation, staged }: Plan): boolean {
  return files.length + folders.length > 0 || conversation !== undefined || staged !== undefined;
}

/** A workspace that cannot plan its share is blocked, unless it holds nothing of the thread, as a home folder never does. */
async function planShare({ root: asker, call }: Reach, share: Share<ActionRequest>): Promise<PlannedShare> {
  const { root, request } = share;
  try {
    return { ...share, plan: await call(root, ENGINE_CALLS.plan, request) };
  } catch (error) {
    const { code, message, hint } = faultData(error);
    const isUnrecorded =
      code === "capture-off" && !(await call(root, hasWorkAfter, { thread: request.thread, turn: 0 }));
    if (isUnrecorded || (code === "unknown-thread" && root !== asker))
      return { ...share, plan: emptyPlan(request) };
    if (root === asker || isByName(request) || code === "usage" || code === "unknown-turn") throw error;
    const blocked = [{ path: "", reason: `${message} ${hint}`, conflicts: [] }];
    const refusal = refusalOf(
      { blocked, hasFiles: false, hasClearFiles: false, hasCloseCall: false, forks: false },
      {},
    );
    return { ...share, plan: { ...emptyPlan(request), blocked, refusal } };
  }
}

/** A project that the turn removed is no longer lost once its folder is back, and has a share. */
function withoutFound({ plan, ...share }: PlannedShare, all: PlannedShare[]): PlannedShare {
  return {
    ...share,
    plan: { ...plan, left: plan.left.filter(({ path }) => !all.some(({ root }) => root === path)) },
  };
}

/** That one workspace has nothing to do is no news while another has. */
function withoutIdleNotes(shares: PlannedShare[]): PlannedShare[] {
  const isIdle = ({ plan }: PlannedShare): boolean =>
    !hasWork(plan) && plan.blocked.length + plan.left.length === 0;
  if (shares.every(isIdle)) return shares;
  return shares.map((share) => (isIdle(share) ? { ...share, plan: { ...share.plan, notes: [] } } : share));
}

function joined(asker: string, request: ActionRequest, shares: PlannedShare[], notes: string[]): Plan {
  const options: { partial?: boolean; closeCalls?: boolean } =
    "partial" in request || "closeCalls" in request ? request : {};
  const goesOn = options.partial === true && shares.some(({ plan }) => !plan.refusal && hasWork(plan));
  const shown = shares.map(({ root, plan }) => ({ root, plan: goesOn ? leavingCloseCalls(plan) : plan }));
  const plans = shown.map(({ plan }) => plan);
  const files = plans.flatMap((plan) => plan.files);
  const { conversation, stops } = plans.find((plan) => plan.conversation ?? plan.stops) ?? {};
  const lead = plans.find(hasWork) ?? plans[0];
  const own = shown.find(({ root }) => root === asker)?.plan ?? emptyPlan(request);
  const facts = {
    blocked: plans.flatMap(({ blocked }) => blocked),
    hasFiles: plans.some((plan) => plan.files.length + plan.folders.length > 0),
    hasClearFiles: files.length > 0,
    hasCloseCall: files.some(({ closeCall }) => closeCall),
    forks: conversation?.forks === true,
  };
  const whole: Plan = {
    ...own,
    // A rewind's first share is its home's, which has every turn.
    subject: (request.verb === "rewind" ? plans[0]?.subject : own.subject) || (lead?.subject ?? ""),
    id: hash("sha256", JSON.stringify(shares.map(({ root, plan }) => [root, plan.id]))).slice(0, 16),
    request,
    thread: own.thread ?? lead?.thread,
    writes: plans.some(({ writes }) => writes),
    notes: [...own.notes, ...notes],
    conversation,
    stops,
    running: [...new Set(plans.flatMap(({ running }) => running))],
    refusal: refusalOf(facts, options),
    parts: shown.flatMap(({ root, plan }) => (root === asker ? [] : { ...plan, ...placeOf(asker, root) })),
  };
  return isByName(request) && whole.parts?.some(hasWork) ? { ...whole, subject: filesSubject(whole) } : whole;
}

/** Each workspace's own subject names only its own files. */
function filesSubject(plan: Plan): string {
  const paths = planAsOne(plan).files.map(({ path }) => path);
  const hunks = "hunks" in plan.request ? plan.request.hunks : undefined;
  const files = paths.length > 2 ? plural(paths.length, "file") : paths.join(" and ");
  return `${hunks ? `${plural(hunks.length, "hunk")} of ` : ""}${files} in ${plan.thread?.name}`;
}

function isByName(request: ActionRequest): boolean {
  return (
    (request.verb === "keep" || request.verb === "undo" || request.verb === "assign") && namesFiles(request)
  );
}

/** A workspace refuses a share that is all close calls. Among others that go ahead, those are only left. */
export function leavingCloseCalls(plan: Plan): Plan {
  if (plan.refusal?.why !== "close-call") return plan;
  const left = plan.files.map(({ path }) => leftView({ path, reason: { why: "close-call" } }));
  return { ...plan, files: [], folders: [], writes: false, left: [...plan.left, ...left] };
}

function emptyPlan(request: ActionRequest): Plan {
  const lists = {
    files: [],
    folders: [],
    blocked: [],
    left: [],
    uses: [],
    notes: [],
    outside: [],
    running: [],
  };
  return { id: "", request, verb: request.verb, subject: "", writes: false, ...lists };
}
