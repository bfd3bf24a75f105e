import type { Thread } from "../../history/history.ts";
import { editsOf } from "../../history/scope.ts";
import { standingOf } from "../../history/standing.ts";
import type { Core } from "../core/core.ts";
import { DAMAGED, unlessDamaged } from "../core/damage.ts";
import type { Tally } from "../views/threads.ts";
import { turnFile } from "./log.ts";
import { type Fact, PathFacts } from "./path-facts.ts";
import { WAITING, waitingIn } from "./pending.ts";

interface Decided extends Fact {
  decision?: "kept" | "undone";
}

/** What has become of each file in which nothing is pending. */
export const DECISIONS: PathFacts<Decided> = new PathFacts(
  "decided",
  (core, thread, path): Decided | undefined => {
    const waiting = WAITING.at(core, thread, path);
    if (waiting?.counts || !thread.paths.has(path)) return undefined;
    const decision = unlessDamaged(() => decisionOn(core, thread, path));
    return decision === DAMAGED ? { damaged: true } : decision && { decision };
  },
);

export function tallyOf(core: Core, thread: Thread): Tally {
  const tally = { left: 0, kept: 0, undone: 0 };
  for (const { counts } of waitingIn(core, thread).values()) if (counts) tally.left++;
  for (const { decision } of DECISIONS.of(core, thread).values()) if (decision) tally[decision]++;
  return tally;
}

/** Folders, the old name of a rename and parked files are not counted. */
function decisionOn(core: Core, thread: Thread, path: string): Decided["decision"] {
  const ledger = core.ledgers.of(path);
  const standings = editsOf(core.ledgers, ledger, thread).map((edit) => standingOf(core.ledgers, edit));
  const last = thread.turns.findLast(({ paths }) => paths.has(path));
  const file = last && turnFile(core, last, path)?.file;
  return file && file.kind !== "folder"
    ? (["kept", "undone"] as const).find((each) => standings.includes(each))
    : undefined;
}
