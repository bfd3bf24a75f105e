import type { Core } from "../core/core.ts";
import { unlessDamaged } from "../core/damage.ts";
import { isRunning } from "../core/windows.ts";
import { turnFile } from "../reading/log.ts";

/** Each step of a turn outdates all its files' counts, so for a larger turn most of this work would be wasted. */
const MAX_PATHS = 100;

/**
 * For the time in which a model thinks: works out what each running turn has changed so far. If it changes no more,
 * the hook at its end finds that remembered.
 */
export function reportAhead(core: Core): void {
  for (const turn of [...core.history.threads.values()].flatMap(({ turns }) => turns.slice(-1))) {
    if (turn.paths.size > MAX_PATHS || !isRunning(turn)) continue;
    for (const path of turn.paths) {
      core.rightOfWay.giveWay();
      unlessDamaged(() => turnFile(core, turn, path));
    }
  }
}
