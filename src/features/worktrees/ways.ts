import { hash } from "node:crypto";
import { z } from "zod";
import { always, declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { Unlocked } from "../../engine/core/unlocked.ts";
import { isRunning, runningCalls, stillRunning } from "../../engine/core/windows.ts";
import { capture } from "../../engine/recording/capture.ts";
import { unsavedIn } from "../../engine/recording/editors/spare.ts";
import * as field from "../../engine/views/fields.ts";
import { asLeft, type Left } from "../../engine/views/reasons.ts";
import { Fault, stalePlan } from "../../fault.ts";
import { rehearse } from "../../git/rehearsal.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { gitText } from "../../git/run.ts";
import { lockOf, mainOf, type Worktree } from "../../git/worktrees.ts";
import { describeTurn } from "../../history/author.ts";
import { ownTurn } from "../../history/history.ts";
import { isAlive } from "../../programs.ts";
import { applyWay } from "./apply.ts";
import { branchOf } from "./branch.ts";
import { findWorktree } from "./list.ts";
import { checkoutWay, mergeWay } from "./merge.ts";
import { discardWay, unremovable } from "./remove.ts";
import { wayOut, type WayOutRequest, worktree } from "./requests.ts";
import type { WayOut, WorktreeOutcome, WorktreePlan } from "./views.ts";
import { visit } from "./visit.ts";
import { type Course, type WayResult, refused, type Way } from "./way.ts";
import { type Work, workOf } from "./work.ts";

type Request = WayOutRequest;

const WAYS: Record<WayOut, Way> = {
  apply: applyWay,
  merge: mergeWay,
  checkout: checkoutWay,
  discard: discardWay,
};

/** What a way out of a worktree would do. It writes nothing. */
export const planWorktree = declareCall({
  request: wayOut,
  openTo: "page",
  isRepeatable: always,
  inMain: true,
  run(core, request: Request): Promise<WorktreePlan> {
    return withWork(core, request, async (work) => (await planned(work, request)).plan);
  },
});

export const applyWorktree = declareCall({
  request: z.object({ request: wayOut, id: field.name.optional() }),
  openTo: "page",
  inMain: true,
  run(core, { request, id }): Promise<WorktreeOutcome | Unlocked<WorktreeOutcome>> {
    return withWork(core, request, async (work) => {
      const { plan, follow } = await planned(work, request);
      if (id !== undefined && id !== plan.id) {
        const message = "The files or a branch have changed since this was planned. Nothing was changed.";
        throw stalePlan(message);
      }
      const unmet: Left[] = [...plan.conflicts.map(asLeft), ...plan.left];
      const isMissed = unmet.some(({ expected }) => !expected);
      if (plan.refusal || !follow)
        return { result: plan.refusal || isMissed ? "refused" : "nothing", plan, left: unmet, notes: [] };
      if (plan.running.length > 0 && !request.now) throw stillRunning(plan.running);

      const outcome = ({ left, ...rest }: WayResult): WorktreeOutcome => ({
        result: isMissed || left.length > 0 ? "partial" : "done",
        plan,
        left: [...unmet, ...left],
        ...rest,
      });
      const followed = await follow();
      return followed instanceof Unlocked
        ? new Unlocked(async (locked) => outcome(await followed.rest(locked)))
        : outcome(followed);
    });
  },
});

/** What a user who puts a worktree's thread away should know: that its changes are on no destination branch. */
export const stranded = declareCall({
  request: z.object(worktree),
  openTo: "page",
  isRepeatable: always,
  inMain: true,
  run(core, request): Promise<{ warning?: string }> {
    return withWork(core, request, async (work) => {
      const { from, to, worktree } = work;
      const where = to.branch ? `${to.branch} or any other branch` : "any other branch";
      const warning = `The worktree ${worktree.name} has changes that are not on ${where}.`;
      return (await hasLanded(work)) || (!from.commit && work.changes.length === 0) ? {} : { warning };
    });
  },
});

async function hasLanded(work: Work): Promise<boolean> {
  const { from, to, base } = work;
  const [ours, head] = [to.commit, from.commit];
  if (!head) return false;
  return rehearse(to, async (rehearsal) => {
    const { tip } = await branchOf(work, head, rehearsal);
    const holders = await gitText(to, [
      "for-each-ref",
      "--format=%(refname:lstrip=2)",
      `--contains=${head}`,
      "refs/heads",
    ]);
    if (tip === head && holders.split("\n").some((branch) => branch && branch !== from.branch)) return true;
    if (!ours || !base) return false;
    // Changes that were applied and committed, or squashed, are there without their commits.
    const { tree, conflicts } = await rehearsal.merge(to, ours, tip);
    return conflicts.length === 0 && (await rehearsal.differences(ours, tree)).size === 0;
  });
}

async function withWork<T>(
  core: Core,
  { worktree: name, from, way }: Partial<Request>,
  use: (work: Work) => Promise<T>,
): Promise<T> {
  const worktree = findWorktree(core, name, from);
  const { own, common } = gitFoldersAt(core.root) ?? {};
  if (own !== common) {
    const main = mainOf(core.root);
    throw main === undefined
      ? new Fault(
          "no-worktree",
          "This repository has no main workspace to go home to.",
          "Use git's own commands.",
        )
      : new Fault("usage", "This workspace is itself a worktree.", `Ask the main one, ${main}.`);
  }
  await capture(core, { basis: "disk", chosen: true });
  return visit(core, worktree.root, async (visited) => use(await workOf(core, visited, worktree, way)));
}

async function planned(
  work: Work,
  asked: Request,
): Promise<{ plan: WorktreePlan; follow: Course["follow"] }> {
  const { worktree, from, to, base, commits, changes } = work;
  const { name, root } = worktree;
  const request = { ...asked, worktree: root, from: undefined };
  const { facts, follow, ...shown } =
    objection(work, request.way) ?? (await WAYS[request.way](work, request));
  const heads = [from, to].map(({ branch, commit }) => [branch, commit]);
  const plan = {
    id: hash("sha256", JSON.stringify([request.way, root, heads, changes, facts])).slice(0, 16),
    request,
    worktree: { name, root, branch: from.branch },
    base,
    destination: { root: to.cwd, branch: to.branch },
    commits,
    running: runningIn(work, request.way),
    ...shown,
  };
  return { plan, follow };
}

function objection(work: Work, way: WayOut): Course | undefined {
  const { from, to, base } = work;
  if (way === "discard") return unremovable(work);
  if (from.operation ?? to.operation) {
    const where = from.operation
      ? `${from.operation} is under way in the worktree`
      : `${to.operation} is under way in the main workspace`;
    return refused(`A git ${where}.`, "Finish or abort it first.");
  }
  if (!base && way !== "checkout")
    return refused(
      "The worktree and the main workspace have no commit in common.",
      "Switch to the branch that it came from.",
    );
  return way === "apply" ? undefined : unremovable(work);
}

function runningIn({ from, to, worktree }: Work, way: WayOut): string[] {
  const lock = way === "apply" ? undefined : liveLock(worktree);
  const latest = [...from.core.history.threads.values()].flatMap((thread) => ownTurn(thread) ?? []);
  return [
    ...latest.filter(isRunning).map(describeTurn),
    ...(way === "discard" ? [] : runningCalls(to.core.history)),
    ...Array.from(unsavedIn(from.core), (path) => `an editor with unsaved changes to ${path}`),
    ...(lock === undefined ? [] : [`whatever locked the worktree (${lock})`]),
  ];
}

/** Claude Code names its process in the lock, and without a terminal leaves the lock behind when it ends. */
function liveLock({ folders }: Worktree): string | undefined {
  const lock = lockOf(folders);
  const pid = /\(pid (\d+)/.exec(lock ?? "")?.[1];
  return pid && !isAlive(Number(pid)) ? undefined : lock;
}
