import { randomBytes } from "node:crypto";
import { z } from "zod";
import { carryOut, type Write } from "../../disk/write.ts";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import * as field from "../../engine/views/fields.ts";
import { Unlocked } from "../../engine/core/unlocked.ts";
import { versionAsOf } from "../../engine/core/versions.ts";
import { isRunning, stillRunning } from "../../engine/core/windows.ts";
import { capture } from "../../engine/recording/capture.ts";
import { type Left, leftView } from "../../engine/views/reasons.ts";
import { Fault } from "../../fault.ts";
import { describeTurn } from "../../history/author.ts";
import { notCovered } from "../../history/draft.ts";
import { isHosted } from "../../history/forks.ts";
import type { Thread, Turn } from "../../history/history.ts";
import { findThread, findTurn } from "../../history/lookup.ts";
import { isFolderChange, sameVersion } from "../../history/version.ts";
import { printedWord } from "../../printed-word.ts";
import type { Seed } from "./bases.ts";
import { inherit } from "./inherit.ts";
import { makeWorktree, unmakeWorktree } from "./make.ts";
import { newName } from "./start.ts";
import type { ForkedWorktree } from "./views.ts";
import { copyBlob, visit } from "./visit.ts";
import { nestedLeft, nestedTop } from "./work.ts";

/** Forks a thread into a new worktree, which has the commit and the files that the workspace had after a turn. */
export const forkWorktree = declareCall({
  request: z.object({
    thread: field.thread,
    turn: field.turn.optional(),
    name: field.name.optional(),
    now: field.writing.now,
  }),
  openTo: "page",
  async run(core, request): Promise<Unlocked<ForkedWorktree>> {
    const parent = findThread(core.history, request.thread);
    const turn = findTurn(parent, request.turn ?? parent.turns.length);
    if (turn.entry.unprotected) {
      const message = `The files of ${describeTurn(turn)} were not recorded: ${turn.entry.unprotected}`;
      throw new Fault("unknown-checkpoint", message, "Pick another turn, or fork without a worktree.");
    }
    if (isRunning(turn) && !request.now) throw stillRunning([describeTurn(turn)]);
    await capture(core);

    const name = newName(core, request.name, `${parent.name.replace(/\.\d+$/, "")}.`, 2);
    const { root, places, env } = core;
    return new Unlocked(async (locked) => {
      const made = await makeWorktree(
        { root, places, env },
        { name, commit: turn.end?.head ?? turn.entry.head },
      );
      try {
        return await locked(() =>
          visit(core, made.root, async (worktree) => {
            const [moment, resume] = [momentAfter(turn), resumeOf(parent, name)];
            const left = await seed(core, worktree, moment);
            const { id } = inherit(core, worktree, { parent, turn, moment, name, resume });
            return { ...made, id, thread: name, resume, left, notes: [] };
          }),
        );
      } catch (error) {
        await unmakeWorktree({ env, cwd: root }, made.root, made);
        throw error;
      }
    });
  },
});

function momentAfter({ checkpoint, steps, gitSteps }: Turn): number {
  return Math.max(checkpoint, steps.at(-1)?.seq ?? 0, gitSteps.at(-1)?.seq ?? 0);
}

function resumeOf(parent: Thread, name: string): string {
  if (isHosted(parent)) return `keepundo chat -t ${printedWord(name)}`;
  return `keepundo run -t ${printedWord(name)} -- ${parent.agent ? printedWord(parent.agent) : "COMMAND"}`;
}

/** Turns a fresh checkout into the workspace of that moment. That is where the worktree's record begins, so it is no step. */
async function seed(core: Core, worktree: Core, moment: number): Promise<Left[]> {
  const [writes, left] = [[] as Write[], new Map<string, Left>()];
  for (const path of new Set([
    ...core.tree.paths(),
    ...core.history.paths.keys(),
    ...worktree.tree.paths(),
  ])) {
    const [found, after] = [worktree.tree.versionAt(path), versionAsOf(core, path, moment)];
    const top = nestedTop(core, path);
    if (top !== undefined) left.set(top, nestedLeft(top));
    else if (after.kind === "uncovered") {
      if (path !== ".git" && after.why !== "worktree" && core.tree.get(path))
        left.set(path, leftView(notCovered(path, after.why)));
    } else if (!sameVersion(found, after)) {
      // In a fresh checkout nothing lies in an ignored folder that its capture does not know.
      const isUnknown = found.kind === "uncovered" && !worktree.tree.get(path);
      writes.push({ path, before: isUnknown ? { kind: "absent" } : found, after });
    }
  }
  worktree.store.transaction(() => writes.forEach(({ after }) => copyBlob(core, worktree, after)));
  const results = await carryOut({ root: worktree.root, blobs: worktree.store.blobs }, writes, {
    token: randomBytes(4).toString("hex"),
    isResumed: false,
  });
  const nodes = new Map(
    Array.from(results, ([path, result]) => {
      if ("reason" in result) throw new Fault("failed", `${path} ${result.reason}.`, "No worktree was made.");
      const { version } = result;
      return [
        path,
        version.kind === "absent" ? undefined : { version, partial: core.tree.get(path)?.partial },
      ];
    }),
  );
  const versions: Seed["versions"] = writes
    .filter((write) => !isFolderChange(write))
    .map(({ path, after }) => [path, after.kind === "folder" ? { kind: "absent" } : after]);
  worktree.commit({ nodes, notes: { seed: { from: core.root, moment, versions } satisfies Seed } });
  return [...left.values()];
}
