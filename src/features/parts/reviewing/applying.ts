// Carries out an action in several workspaces, one after another. Each records its share under the same key.
// The one that was asked comes last, so that a request which comes again finds its key there only when all is done.

import { randomUUID } from "node:crypto";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import type { RequestOf } from "../../../engine/core/call.ts";
import { stillRunning } from "../../../engine/core/windows.ts";
import type { Outcome } from "../../../engine/views/actions.ts";
import { asLeft } from "../../../engine/views/reasons.ts";
import { faultData, stalePlan } from "../../../fault.ts";
import { placeOf, type Reach } from "../span.ts";
import {
  hasWork,
  leavingCloseCalls,
  type PlannedShare,
  plannedWhole,
  type WholePlanned,
} from "./planning.ts";
import { noteAction, standingAction } from "./probes.ts";

type Done = Map<string, Outcome>;

export async function applyWhole(
  reach: Reach,
  input: RequestOf<typeof ENGINE_CALLS.apply>,
): Promise<Outcome> {
  const { root: asker, call } = reach;
  const { request, id, key = randomUUID() } = input;
  const isRepeated = input.key !== undefined && (await call(asker, standingAction, { key })) !== undefined;
  const whole = isRepeated ? undefined : await plannedWhole(reach, request, key);
  if (!whole) return call(asker, ENGINE_CALLS.apply, input);

  const { plan, shares } = whole;
  if (id !== undefined && id !== plan.id)
    throw stalePlan("The files have changed since this was planned. Nothing was written.");
  if (plan.refusal)
    return joined(asker, whole, new Map(shares.map((share) => [share.root, untouched(share)])));
  if (plan.running.length > 0 && !("now" in request && request.now)) throw stillRunning(plan.running);

  const done: Done = new Map();
  for (const share of shares.toSorted((a, b) => Number(a.root === asker) - Number(b.root === asker)))
    done.set(share.root, await applyShare(reach, share, key, hasActed(done)));
  if (hasActed(done)) await noteEverywhere(reach, whole, done, key);
  return joined(asker, whole, done);
}

/** Once one workspace has been written, a failure in the next is a part that is left, and no longer a fault. */
async function applyShare(
  { call }: Reach,
  share: PlannedShare,
  key: string,
  hasBegun: boolean,
): Promise<Outcome> {
  const { root, request, plan } = share;
  if (plan.refusal || !hasWork(plan)) return untouched({ ...share, plan: leavingCloseCalls(plan) });
  try {
    return withoutFoundProjects(await call(root, ENGINE_CALLS.apply, { request, id: plan.id, key }), share);
  } catch (error) {
    if (!hasBegun) throw error;
    const reason = faultData(error).message;
    return { result: "refused", plan, written: [], left: plan.files.map(({ path }) => ({ path, reason })) };
  }
}

/** A workspace names each project that its turn removed. The share's plan knows which of them are back. */
function withoutFoundProjects(outcome: Outcome, { plan }: PlannedShare): Outcome {
  const left = outcome.left.filter(
    ({ path, removed }) => !removed || plan.left.some((each) => each.path === path),
  );
  const isWhole = left.length < outcome.left.length && left.every(({ expected }) => expected);
  return { ...outcome, left, result: outcome.result === "partial" && isWhole ? "done" : outcome.result };
}

function untouched({ plan }: PlannedShare): Outcome {
  const left = [...plan.blocked.map(asLeft), ...plan.left];
  const isRefused = plan.refusal !== undefined || left.some(({ expected }) => !expected);
  return { result: isRefused ? "refused" : "nothing", plan, written: [], left };
}

function hasActed(done: Done): boolean {
  return [...done.values()].some(({ action }) => action !== undefined);
}

/** So that `redo` finds the action from any workspace that had a share, and from the one that was asked. */
async function noteEverywhere(
  { root: asker, call }: Reach,
  whole: WholePlanned,
  done: Done,
  key: string,
): Promise<void> {
  const { plan, shares, spans } = whole;
  const roots = new Set([...shares.map(({ root }) => root).filter((root) => root !== asker), asker]);
  for (const root of plan.verb === "fork" ? [] : roots) {
    const outcome = done.get(root) ?? { result: "nothing", plan, written: [], left: [] };
    const share = shares.find((each) => each.root === root);
    const thread = share?.plan.thread?.id ?? (root === asker ? spans[0]?.own.thread : undefined);
    if (outcome.action !== undefined || thread === undefined) continue;
    const action = await call(root, noteAction, {
      verb: plan.verb,
      // The names of another workspace's files are stored there alone, where `forget` finds them.
      subject: share?.plan.subject ?? "changes in another workspace",
      thread,
      key,
      takesBack: share?.request.verb === "redo" ? share.request.action : undefined,
      partial: outcome.result === "refused" || undefined,
    });
    done.set(root, { ...outcome, action });
  }
}

function joined(asker: string, { plan }: WholePlanned, done: Done): Outcome {
  const { action, narrowed, written = [], left = [] } = done.get(asker) ?? {};
  const results = new Set(Array.from(done.values(), ({ result }) => result));
  const isShort = results.has("refused") || results.has("partial");
  const result = hasActed(done)
    ? isShort
      ? "partial"
      : "done"
    : isShort || plan.refusal
      ? "refused"
      : "nothing";
  const [home, atHome] = [...done].find(([, { conversation }]) => conversation) ?? [];
  const hasWritten = [...done.values()].some((each) => each.written.length > 0);
  return {
    result,
    plan,
    action,
    written,
    left,
    ...(narrowed && done.size === 1 && { narrowed }),
    ...(atHome?.conversation && {
      files: atHome.files && (hasWritten ? result : isShort ? "refused" : atHome.files),
      conversation: { ...atHome.conversation, ...(home !== asker && { root: home }) },
      fork: atHome.fork,
    }),
    parts: [...done].flatMap(([root, each]) =>
      root === asker
        ? []
        : {
            ...placeOf(asker, root),
            result: each.result,
            action: each.action,
            written: each.written,
            left: each.left,
          },
    ),
  };
}
