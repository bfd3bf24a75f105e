import { z } from "zod";
import { gitFoldersAt } from "../git/repository.ts";
import { mainOf, worktreesAt } from "../git/worktrees.ts";
import { commentsOf } from "../history/comments.ts";
import { isHosted } from "../history/forks.ts";
import { membersOf, type Thread } from "../history/history.ts";
import { threadNameOf } from "../history/lookup.ts";
import { always, declareCall } from "./core/call.ts";
import type { Core } from "./core/core.ts";
import { isRunning } from "./core/windows.ts";
import { gapWords } from "./reading/gap-words.ts";
import { forkViewOf } from "./reading/log.ts";
import { pendingOf } from "./reading/pending.ts";
import { tallyOf } from "./reading/tally.ts";
import { testsOf } from "./reading/tests.ts";
import { refusalOf, tryCapture, QUICK } from "./recording/capture.ts";
import { keepsAt } from "./recording/countdowns.ts";
import { storeStatus } from "./upkeep/gc.ts";
import type { Status, ThreadStatus } from "./views/threads.ts";

const GAPS_SHOWN_FOR = 24 * 3600_000;

export const status = declareCall({
  request: z.object({ /** Deleted threads too. */ deleted: z.boolean().optional() }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, { deleted }): Promise<Status> {
    const { history, root } = core;
    // Asking about a folder does not start recording it.
    const fault = core.tree.root ? await tryCapture(core, QUICK) : refusalOf(core);
    return {
      root,
      capture: fault
        ? { on: false, reason: fault.message, hint: fault.hint }
        : { on: true, scanning: core.scanner.watchFault },
      threads: [...history.threads.values()]
        .filter(({ shelf }) => deleted || shelf !== "deleted")
        .reverse()
        .map((thread) => threadStatus(core, thread)),
      checkpoints: history.checkpoints.map(({ name, at }) => ({ name, at })),
      gaps: history.gaps
        .filter(({ at }) => Date.now() - at < GAPS_SHOWN_FOR)
        .slice(-5)
        .map(({ at, reason }) => ({ at, reason: gapWords(core, reason) })),
      configProblem: core.configProblem,
      trusted: !fault && core.settings.trusted,
      store: storeStatus(core),
    };
  },
});

export function threadStatus(core: Core, thread: Thread): ThreadStatus {
  const turn = thread.turns.at(-1);
  const tally = tallyOf(core, thread);
  return {
    ...threadNameOf(thread),
    agent: thread.agent,
    shelf: thread.shelf,
    fork: forkViewOf(thread),
    home: thread.home,
    worktree: worktreeAt(core.root),
    turns: thread.turns.length,
    files: tally.left + tally.kept + tally.undone,
    running: membersOf(thread).some(isAtWork),
    hosted: isHosted(thread),
    prompt: turn?.entry.prompt ?? "",
    startedAt: turn?.entry.at,
    gaps: turn?.gaps.map((reason) => gapWords(core, reason)) ?? [],
    drafts: commentsOf(core.ledgers, thread).filter(({ sent }) => !sent).length,
    keepsAt: keepsAt(core, thread),
    tests: testsOf(core.history, thread),
    ...pendingOf(core, thread),
  };
}

/** The worktree that a workspace is, if it is a linked one. */
function worktreeAt(root: string): ThreadStatus["worktree"] {
  const folders = gitFoldersAt(root);
  if (!folders || folders.own === folders.common) return undefined;
  const found = worktreesAt(root).find((each) => each.root === root);
  return found && { name: found.name, root, main: mainOf(root) };
}

function isAtWork(thread: Thread): boolean {
  const turn = thread.turns.at(-1);
  return turn?.thread === thread && isRunning(turn);
}
