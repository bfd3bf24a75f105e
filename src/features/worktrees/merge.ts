import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { draftMessage } from "../../engine/committing/message.ts";
import { Unlocked } from "../../engine/core/unlocked.ts";
import { contentIn } from "../../engine/core/versions.ts";
import { stalePlan } from "../../fault.ts";
import { dirtyPaths } from "../../git/changes.ts";
import { commitContents, type Contents } from "../../git/commit.ts";
import { hasIdentity, headOf } from "../../git/head.ts";
import { mergeBesideStaged, mergeCommit } from "../../git/merge.ts";
import { commitOf, mergeBase } from "../../git/refs.ts";
import { type Rehearsal, rehearse } from "../../git/rehearsal.ts";
import { gitFault, gitText, runGit, tryGit } from "../../git/run.ts";
import { inScratch } from "../../git/scratch.ts";
import { threadNamed } from "../../history/lookup.ts";
import { mergeContents } from "../../history/three-way.ts";
import { ABSENT } from "../../history/version.ts";
import { platform } from "../../platform/index.ts";
import { appliedName } from "./bases.ts";
import { type Branch, branchOf, changedFiles, contentsOf, inTheWay } from "./branch.ts";
import { conflictOf } from "./preview.ts";
import { removalNote, remove } from "./remove.ts";
import type { WorktreeConflict } from "./views.ts";
import { type Course, refused, type Way } from "./way.ts";
import { fileAt, type Work } from "./work.ts";

// Merge and checkout both commit what is uncommitted in the worktree, move the main workspace, and remove the worktree.

/** What differs between the two. */
interface Arrival {
  conflicts: WorktreeConflict[];
  notes: string[];
  /** Moves the main workspace to, or past, the worktree's commit. If it throws, the main workspace is as it was. Gives notes. */
  arrive: (commit: string) => Promise<string[]>;
}

type Heads = Record<"ours" | "theirs", string>;

const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

export const mergeWay: Way = async (work, request) => {
  const { from, to, worktree, base } = work;
  if (!to.branch)
    return refused(
      "The main workspace is on no branch to merge into.",
      "Switch to one, or apply the changes.",
    );
  return course(work, request, async ({ ours, theirs }, { tip }, rehearsal) => {
    const isForward = (await mergeBase(to, ours, [theirs])) === ours;
    const { tree, conflicts } = isForward
      ? { tree: tip, conflicts: [] }
      : await rehearsal.merge(to, ours, tip);
    const [dirty, incoming] = [await dirtyPaths(to), await rehearsal.differences(ours, tree)];
    const all = [...inTheWay(work, dirty, incoming), ...conflicts.map((path) => mergeConflict(work, path))];
    const subject = from.branch ? `Merge branch '${from.branch}'` : `Merge worktree '${worktree.name}'`;
    return {
      conflicts: [...new Map(all.map((each) => [each.path, each])).values()],
      notes: tip === base?.commit ? [`The worktree has nothing that ${to.branch} lacks.`] : [],
      async arrive(commit) {
        if (dirty.some(({ staged }) => staged) && !isForward)
          return mergeBesideStaged(to, ours, commit, subject);
        await mergeCommit(to, commit, subject);
        return [];
      },
    };
  });
};

export const checkoutWay: Way = async (work, request) => {
  const { from, to, worktree } = work;
  const branch = from.branch ?? worktree.name.replaceAll("/", "-");
  if (!from.branch && (await commitOf(to, `refs/heads/${branch}`)))
    return refused(
      `The worktree is on no branch, and ${branch} is taken.`,
      "Run `git switch -c NAME` in it.",
    );
  if (
    !to.branch &&
    to.commit &&
    !(await gitText(to, [
      "for-each-ref",
      "--count=1",
      "--contains=HEAD",
      "refs/heads",
      "refs/remotes",
      "refs/tags",
    ]))
  )
    return refused(
      "The main workspace has commits that are on no branch.",
      "Run `git switch -c NAME` in it first.",
    );
  return course(work, request, async ({ ours }, { tip }, rehearsal) => ({
    conflicts: inTheWay(work, await dirtyPaths(to), await rehearsal.differences(ours, tip)),
    notes: [`The main workspace leaves ${to.branch ?? ours.slice(0, 8)} for the branch ${branch}.`],
    async arrive(commit) {
      const target = from.branch ? [branch] : ["--no-track", "--create", branch, commit];
      const options = ["--quiet", "--no-guess", "--ignore-other-worktrees", "--no-overwrite-ignore"];
      const result = await tryGit(to, ["switch", ...options, ...target]);
      if (result.code === 0) return [];
      // The hook that follows a checkout fails the command, and does not take it back.
      if ((await headOf(to)).branch === branch) {
        await runGit(to, [
          ...NO_HOOKS,
          "switch",
          ...options,
          ...(to.branch ? [to.branch] : ["--detach", ours]),
        ]);
        if (!from.branch) await runGit(to, ["update-ref", "-d", `refs/heads/${branch}`, commit]);
      }
      throw gitFault(
        "Nothing was checked out. Git or one of its hooks said",
        result,
        "Fix that and try again.",
      );
    },
  }));
};

async function course(
  work: Work,
  request: Parameters<Way>[1],
  arrivalOf: (heads: Heads, branch: Branch, rehearsal: Rehearsal) => Promise<Arrival>,
): Promise<Course> {
  const { from, to } = work;
  if (!to.commit || !from.commit)
    return refused(
      `${to.commit ? "The worktree" : "The main workspace"} is on a branch with no commit.`,
      "Commit there first.",
    );
  const heads = { ours: to.commit, theirs: from.commit };
  const [branch, arrival] = await rehearse(to, async (rehearsal) => {
    const rehearsed = await branchOf(work, heads.theirs, rehearsal);
    return [rehearsed, await arrivalOf(heads, rehearsed, rehearsal)] as const;
  });
  const message = branch.uncommitted.size > 0 ? (request.message ?? messageOf(work, branch)) : undefined;
  const refusal =
    arrival.conflicts.length > 0
      ? {
          message: "The changes conflict.",
          hint: `Commit or change those files on either side, or ${threadNamed(to.core.history, appliedName(work)) ? "undo what you applied" : "try apply"}.`,
        }
      : message !== undefined && !(await hasIdentity(from))
        ? {
            message: "Git does not know who you are.",
            hint: "Set user.name and user.email with `git config`.",
          }
        : undefined;
  return {
    files: changedFiles(work, branch.left, request.preview),
    conflicts: arrival.conflicts,
    left: branch.left,
    notes: [...arrival.notes, ...branch.notes, removalNote(work, request.way)],
    message,
    refusal,
    facts: [...branch.uncommitted.keys()].map((path) => [path, fileAt(from.core, path)]),
    follow() {
      const contents = contentsOf(work, branch);
      return new Unlocked(async (locked) => {
        const notes = await commitAndArrive(
          work,
          heads.theirs,
          message === undefined ? undefined : { contents, message },
          arrival,
        );
        const commit = await commitOf(to, "HEAD");
        const removal = await remove(work, request.way, locked);
        return { ...removal, commit, notes: [...notes, ...removal.notes] };
      });
    },
  };
}

/** Law: if either step fails, the worktree's branch and index are as they were. Gives what the commit had to say. */
function commitAndArrive(
  work: Work,
  head: string,
  uncommitted: { contents: Contents; message: string } | undefined,
  { arrive }: Arrival,
): Promise<string[]> {
  const { from, worktree } = work;
  // With the reflog put back too, no capture takes the commit for one that keeps its hunks.
  const marks = ["index", "logs/HEAD"]
    .map((name) => join(worktree.folders.own, name))
    .filter((file) => existsSync(file));
  return inScratch(async (scratch) => {
    const copy = { preserveTimestamps: true };
    marks.forEach((file, index) => cpSync(file, join(scratch, String(index)), copy));
    const made = uncommitted && (await commitContents(from, from, uncommitted.contents, uncommitted.message));
    try {
      await unmoved(work, made?.commit ?? head);
      return [...(made?.notes ?? []), ...(await arrive(made?.commit ?? head))];
    } catch (error) {
      const isBack = made && (await tryGit(from, ["update-ref", "HEAD", head, made.commit])).code === 0;
      for (const [index, file] of isBack ? marks.entries() : []) {
        cpSync(join(scratch, String(index)), `${file}.keepundo`, copy);
        platform.files.rename(`${file}.keepundo`, file);
      }
      throw error;
    }
  });
}

async function unmoved({ from, to }: Work, commit: string): Promise<void> {
  for (const planned of [to, { ...from, commit }]) {
    const now = await headOf(planned);
    if (now.commit === planned.commit && now.branch === planned.branch && !now.operation) continue;
    const message = `${planned.branch ?? "HEAD"} has moved since this was planned. Nothing was changed.`;
    throw stalePlan(message);
  }
}

/** Git has found the conflict. This says what kind it is, and shows its lines. */
function mergeConflict({ from, to, changes }: Work, path: string): WorktreeConflict {
  const { before = ABSENT, after = ABSENT } = changes.find((change) => change.path === path) ?? {};
  const ours = fileAt(to.core, path);
  const three = {
    base: contentIn(from.core, before),
    ours: contentIn(to.core, ours),
    theirs: contentIn(from.core, after),
  };
  const clash = mergeContents(three);
  return typeof clash === "string"
    ? conflictOf(to.core, path, clash, three)
    : { path, reason: "git cannot merge it" };
}

function messageOf({ from: { core } }: Work, { uncommitted }: Branch): string {
  const paths = [...uncommitted.keys()];
  const turns = [...core.history.turns.values()].filter((turn) => paths.some((path) => turn.paths.has(path)));
  return draftMessage(core, turns, paths);
}
