import { authorOf, commandOf, turnIn, shellOf } from "../../history/author.ts";
import type { History, Thread, Turn, Window } from "../../history/history.ts";
import { isCovered, isFolderChange } from "../../history/version.ts";
import { type Bearing, testsIn } from "../../policy/test-commands.ts";
import type { Tests } from "../views/threads.ts";

const bearings = new WeakMap<Window, Bearing | undefined>();

/** Whether a thread ran tests after its last edit. Nothing if it has made no edit. */
export function testsOf(history: History, thread: Thread): Tests | undefined {
  const edit = lastEdit(history, thread);
  if (!edit) return undefined;
  const turns = thread.turns.slice(thread.turns.lastIndexOf(edit.turn));
  const later = turns
    .flatMap(({ windows }) => windows)
    .filter((window) => window.entry.seq > edit.seq || window === edit.window);
  const run = later.findLast((window) => window.outcome !== "denied" && bearingOf(window));
  if (!run) {
    const why = turns.map((turn) => blindSpotIn(thread, turn)).find(Boolean);
    return why ? { ran: "unknown", why } : { ran: false };
  }
  const named = { command: commandOf(run), turn: run.turn.number };
  if (run === edit.window && bearingOf(run) === "success")
    return { ran: "unknown", ...named, why: "one command line both ran tests and changed files" };
  return { ran: true, ...named, ...outcomeOf(run) };
}

/** What a test run writes, such as a snapshot, is an edit too, and one that the run has seen. */
function lastEdit(
  history: History,
  thread: Thread,
): { seq: number; turn: Turn; window: Window | undefined } | undefined {
  for (const turn of thread.turns.toReversed())
    for (const step of turn.steps.toReversed()) {
      const author = authorOf(history, step);
      const isEdit = step.changes.some((change) => isCovered(change) && !isFolderChange(change));
      if (isEdit && author.kind === "agent" && turnIn(thread, author))
        return { seq: step.seq, turn, window: author.window };
    }
  return undefined;
}

function outcomeOf(run: Window): Pick<Tests, "outcome" | "why"> {
  const exitCode = run.entry.kind === "turn" ? run.turn.end?.exitCode : run.exitCode;
  if (!run.outcome && !run.turn.end) return { outcome: "running" };
  if (exitCode === undefined)
    return { outcome: "unknown", why: "the agent did not say how the command ended" };
  const bearing = bearingOf(run);
  if (exitCode === 0 && bearing !== "nothing") return { outcome: "passed" };
  if (bearing === "theirs") return { outcome: "failed" };
  return { outcome: "unknown", why: "the exit code may be that of another part of the command line" };
}

function blindSpotIn(thread: Thread, { entry, windows, steps, gaps }: Turn): string | undefined {
  if (gaps.length > 0) return "some of its calls were not recorded";
  if (!entry.window || windows.some(isCall)) return undefined;
  // An agent that has reported calls before, and has now changed nothing, has only talked.
  const onlyTalked =
    entry.window.command === undefined &&
    steps.length === 0 &&
    thread.turns.some((each) => each.windows.some(isCall));
  return onlyTalked ? undefined : "the agent does not report its commands";
}

function isCall({ entry }: Window): boolean {
  return entry.kind === "call";
}

function bearingOf(window: Window): Bearing | undefined {
  const command = commandOf(window);
  if (command !== undefined && !bearings.has(window)) bearings.set(window, testsIn(command, shellOf(window)));
  return bearings.get(window);
}
