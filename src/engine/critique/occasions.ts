import { commandOf } from "../../history/author.ts";
import { ownTurn, type Turn } from "../../history/history.ts";
import { LEAST, type Occasion } from "../../insight/review/occasion.ts";
import { replyOf } from "../conversation/replies.ts";
import type { Core } from "../core.ts";
import { threadOf } from "../recording/threads.ts";
import type { Requests } from "../requests.ts";
import { turnView } from "../review/log.ts";

/** Why a thread's latest turn deserves a second opinion. */
export interface Occasions {
  thread: string;
  turn: number;
  occasions: Occasion[];
  /** The agent has been given a critique for or in this turn. */
  advised: boolean;
}

const PLAN_FILE = /(^|\/)(plan|plans\/[^/]+)\.md$/i;
const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|(^|[/._-])(tests?|spec)[._][^/]*$|Tests?\.\w+$/;

export function occasions(core: Core, request: Requests["occasions"]): Occasions | undefined {
  const thread = threadOf(core.history, request.thread);
  const turn = thread && ownTurn(thread);
  if (!turn) return undefined;
  const commands = turn.windows.filter((window) => commandOf(window) !== undefined);
  const failures = commands.filter(({ outcome }) => outcome === "failed").length;
  const wrote = (kind: RegExp): boolean =>
    [...turn.paths].some((path) => kind.test(path)) && !isSmall(core, turn);
  const found: Record<Occasion, boolean> = {
    plan: plannedSteps(core, turn) >= LEAST.steps || wrote(PLAN_FILE),
    // Tests are written once the agent has gone on to run something, or has stopped.
    tests: (turn.end !== undefined || commands.at(-1) === turn.windows.at(-1)) && wrote(TEST_FILE),
    failures: failures >= LEAST.failures && commands.at(-1)?.outcome === "failed",
  };
  return {
    thread: turn.thread.id,
    turn: turn.number,
    occasions: (["failures", "tests", "plan"] as const).filter((each) => found[each]),
    advised: turn.feedback.some(({ critique }) => critique) || turn.entry.prompt.startsWith("[keepundo]"),
  };
}

function plannedSteps(core: Core, turn: Turn): number {
  return replyOf(core, turn).findLast((part) => part.kind === "plan")?.steps.length ?? 0;
}

function isSmall(core: Core, turn: Turn): boolean {
  const { added, removed } = turnView(core, turn);
  return added + removed < LEAST.lines;
}
