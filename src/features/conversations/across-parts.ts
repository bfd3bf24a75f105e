// The calls of this feature that concern a turn's parts in other workspaces.

import { existsSync } from "node:fs";
import type { Call, RequestOf } from "../../engine/core/call.ts";
import type { PartPlace } from "../../engine/views/changes.ts";
import { Fault } from "../../fault.ts";
import { printedWord } from "../../printed-word.ts";
import { plannedWhole } from "../parts/reviewing/planning.ts";
import { ownerAmong } from "../parts/reviewing/shares.ts";
import { ifStillThere, linksIn, placeOf, type Reach, spansOf } from "../parts/span.ts";
import { comment } from "./comments.ts";
import type { feedback } from "./feedback.ts";
import { takeNotice } from "./notice.ts";
import { timeline } from "./timeline.ts";
import type { CommentView, FeedbackPlan, TimelineTurn } from "./views.ts";

/** The notices of every workspace that a thread has worked in. After a tool call, only of those that this turn has. */
export async function takeWholeNotice(
  reach: Reach,
  request: RequestOf<typeof takeNotice>,
): Promise<{ text?: string }> {
  const { text } = await reach.call(reach.root, takeNotice, request);
  const [links] = await linksIn(reach, reach.root, request.thread);
  const guests = (links?.guests ?? []).filter(
    ({ root, turns }) => (links?.isAtPrompt || turns.includes(links?.turnCount ?? 0)) && existsSync(root),
  );
  const taking = guests.map(async ({ root, thread }) => {
    const notice = await reach.call(root, takeNotice, { thread, ifFeedback: request.ifFeedback });
    return notice.text && inWorkspace(root, notice.text);
  });
  // A notice that cannot be taken now stays to be taken later.
  const taken = (await Promise.allSettled(taking)).map((each) => each.status === "fulfilled" && each.value);
  return { text: [text, ...taken].filter(Boolean).join("\n\n") || undefined };
}

export async function timelineWhole(
  reach: Reach,
  request: RequestOf<typeof timeline>,
): Promise<TimelineTurn[]> {
  const turns = await reach.call(reach.root, timeline, request);
  const [span] = await spansOf(reach, request.thread);
  const byNumber = new Map(turns.map((turn) => [turn.number, turn]));
  for (const { root, thread, turns: numbers } of span?.others ?? []) {
    const place = placeOf(reach.root, root);
    const asking = reach.call(root, timeline, { thread, after: request.after });
    for (const part of (await ifStillThere(root, asking)) ?? []) {
      const turn = byNumber.get(part.number);
      if (turn && numbers.includes(part.number)) addPart(turn, { ...part, ...place });
    }
  }
  return turns;
}

/** Each call shows what it wrote there too. */
function addPart(turn: TimelineTurn, part: PartPlace & TimelineTurn): void {
  turn.parts = [...(turn.parts ?? []), part];
  const calls = new Map(turn.calls.map((call) => [call.key, call]));
  for (const { key, paths, added, removed } of part.calls) {
    const call = key === undefined ? undefined : calls.get(key);
    if (!call) continue;
    call.paths = [...call.paths, ...paths.map((path) => part.prefix + path)];
    call.added += added;
    call.removed += removed;
  }
}

/** A blocked undo is handed over in the workspace where it is blocked. The agent hears of it as of any feedback there. */
export function whereBlocked<Request extends RequestOf<typeof feedback>>(
  handOver: Call<Request, Promise<FeedbackPlan>>,
): (reach: Reach, request: Request) => Promise<FeedbackPlan> {
  return async (reach, request) => {
    const whole = request.blocked && (await plannedWhole(reach, request.blocked));
    const blocked = whole?.shares.filter(({ plan }) =>
      plan.blocked.some(({ conflicts }) => conflicts.length > 0),
    );
    const plans: FeedbackPlan[] = [];
    for (const { root, request: share } of blocked ?? []) {
      const thread = root === reach.root ? request.thread : undefined;
      const plan = await reach.call(root, handOver, { ...request, thread, blocked: share });
      plans.push(root === reach.root ? plan : { ...plan, text: plan.text && inWorkspace(root, plan.text) });
    }
    const [first] = plans;
    if (!first) return reach.call(reach.root, handOver, request);
    const id = whole?.spans[0]?.own.thread ?? first.thread.id;
    return { ...first, thread: { ...first.thread, id }, text: plans.map(({ text }) => text).join("\n\n") };
  };
}

function inWorkspace(root: string, text: string): string {
  return `[keepundo] The paths below are in ${root}.\n${text}`;
}

/** A comment is tied to lines, and only a file's own workspace has those. */
export async function commentIfOwn(reach: Reach, request: RequestOf<typeof comment>): Promise<CommentView> {
  const owner = ownerAmong(reach.root, await spansOf(reach, request.thread))(request.path);
  if (owner === reach.root) return reach.call(owner, comment, request);
  throw new Fault(
    "usage",
    `${request.path} is in another workspace.`,
    `Comment on it there, in \`keepundo -C ${printedWord(owner)}\`. The agent hears of it all the same.`,
  );
}
