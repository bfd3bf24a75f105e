import type { Core } from "../core/core.ts";
import { isRunning } from "../core/windows.ts";
import { WAITING } from "../reading/pending.ts";
import { DECISIONS } from "../reading/tally.ts";
import { hasRoom } from "./gc.ts";

/** A new process replays fewer events than this in next to no time. */
const WORTH_SAVING = 400;
/** The milliseconds of work that a call may have to wait for. */
const SLICE = 20;

/**
 * For an idle workspace: one slice of storing what `status` needs, so that a new process need not replay every file's
 * history. Returns whether any is left.
 */
export function saveFactsFurther(core: Core): boolean {
  const threads = [...core.history.threads.values()].filter(({ shelf }) => shelf !== "deleted");
  const isAtWork = threads.some(({ turns }) => turns.slice(-1).some(isRunning));
  if (isAtWork || !core.tree.root || !hasRoom(core)) return false;
  const debts = threads.flatMap((thread) =>
    [WAITING, DECISIONS].map((facts) => ({
      thread,
      facts,
      owed: facts.replaysOwed(core, thread, WORTH_SAVING),
    })),
  );
  if (debts.reduce((sum, { owed }) => sum + owed, 0) < WORTH_SAVING) return false;
  const deadline = performance.now() + SLICE;
  const isLeft = debts.some(({ thread, facts, owed }) => owed > 0 && facts.saveUntil(core, thread, deadline));
  // The readings that were worked out on the way.
  core.commit({});
  return isLeft;
}
