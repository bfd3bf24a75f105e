import { newSplice, type Splice } from "../ledger/diff.ts";
import type { EditId } from "../ledger/ledger.ts";
import { editIdsOf } from "../ledger/record.ts";
import { inverse, turnsTextInto } from "../ledger/splices.ts";
import { authorOf, certaintyIn, turnIn } from "./author.ts";
import { type Joined, joinedOf, textOf } from "./content.ts";
import type { DraftFile } from "./draft.ts";
import { type ActionFile, idsIn } from "./entry.ts";
import type { Action, PathEvent, Step, Thread, Turn } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { momentOf } from "./replay.ts";
import type { Planning } from "./switching.ts";
import { type Change, sameVersion, type Version } from "./version.ts";

// Mostly nobody has touched a file since the work that is undone. It then *returns* to a stored version, and so it does in a
// redo of that undo. That takes no ledger, which matters in a turn of thousands of files.
//
// Law: a return writes the bytes that switching its edits in the path's ledger would. In any doubt there is none.

type StepEvent = Extract<PathEvent, { step: Step }>;

/** The latest steps in a path. All are surely an agent's, and each begins where the last ended. */
interface Tail {
  steps: StepEvent[];
  from: Version;
  to: Version;
}

/** Undoes all that a thread, or some of its turns, did in a path. */
export function undoByReturn(
  planning: Planning,
  path: WorkspacePath,
  { thread, turns }: { thread: Thread; turns: ReadonlySet<Turn> | undefined },
): DraftFile | undefined {
  const { history } = planning.ledgers;
  const events = history.paths.get(path) ?? [];
  const isWanted = (event: PathEvent): boolean => {
    const turn = "step" in event ? turnIn(thread, authorOf(history, event.step)) : undefined;
    return turn !== undefined && (turns?.has(turn) ?? true);
  };
  const tail = tailOf(planning.ledgers, path, events.slice(Math.max(0, events.findIndex(isWanted))));
  const isOurs = (event: StepEvent): boolean =>
    isWanted(event) && certaintyIn(thread, authorOf(history, event.step)) !== "shared";
  return tail?.steps.every(isOurs) ? switchTail(planning, path, tail, false) : undefined;
}

/** Takes back an undo that was a return, or could have been. */
export function redoByReturn(planning: Planning, action: Action, file: ActionFile): DraftFile | undefined {
  const { path, write, switches = {}, ...others } = file;
  const events = planning.ledgers.history.paths.get(path) ?? [];
  const [last, ids] = [events.at(-1), idsIn(switches)];
  const isPlain = ids.every((id) => !switches[id]) && Object.values(others).every((other) => !other);
  if (!write || !isPlain || !last || !("action" in last) || last.action !== action) return undefined;
  const since = ids.reduce((first, id) => Math.min(first, momentOf(id)), Infinity);
  const start = events.findIndex((event) => "step" in event && event.step.seq === since);
  const tail = start < 0 ? undefined : tailOf(planning.ledgers, path, events.slice(start, -1));
  if (!tail || !sameVersion(tail.from, write.after) || !sameVersion(tail.to, write.before)) return undefined;
  const redone = switchTail(planning, path, tail, true);
  const again = idsIn(redone?.switches);
  return again.length === ids.length && again.every((id) => id in switches) ? redone : undefined;
}

function tailOf({ history, families }: Ledgers, path: WorkspacePath, events: PathEvent[]): Tail | undefined {
  const steps = events.filter((event): event is StepEvent => "step" in event);
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last || steps.length < events.length || history.operation) return undefined;
  const isSound = ({ step, change }: StepEvent, at: number): boolean => {
    const author = authorOf(history, step);
    const isSure = author.kind === "agent" && ["exact", "observed"].includes(author.certainty);
    return (
      isSure && isOrdinary(change) && sameVersion(change.before, steps[at - 1]?.change.after ?? change.before)
    );
  };
  // An assignment gives an edit another author than its step has.
  const isAssigned = history.paths.get(path)?.some((event) => "action" in event && event.file.assign);
  const [from, to] = [first.change.before, last.change.after];
  if (isAssigned || sameVersion(from, to) || !steps.every(isSound)) return undefined;
  return families.movesOf(path).length === 0 ? { steps, from, to } : undefined;
}

function isOrdinary({ before, after, discards, movedIn }: Change): boolean {
  return !discards && !movedIn && [before, after].every(({ kind }) => kind === "file" || kind === "absent");
}

function switchTail(
  { ledgers: { sources }, disk }: Planning,
  path: WorkspacePath,
  { steps, from, to }: Tail,
  on: boolean,
): DraftFile | undefined {
  const [before, target] = on ? [from, to] : [to, from];
  if (target.kind === "uncovered" || !sameVersion(disk.versionAt(path), before)) return undefined;
  const first = joinedOf(from, sources.readBlob);
  const switches: Record<EditId, boolean> = {};
  let [last, splices]: [Joined, Splice[] | undefined] = [first, undefined];
  for (const { step, change } of steps) {
    const next = joinedOf(change.after, sources.readBlob);
    const isRewrite = last.form === next.form;
    // The edits have their ids from the stored reading, which a replay would first check.
    const reading = isRewrite ? sources.reading(step.seq, path) : { splices: [] };
    if (!reading || reading.switches) return undefined;
    const found = reading.splices.map((numbers) => newSplice(...numbers));
    if (isRewrite && !turnsTextInto(textOf(last), textOf(next), found)) return undefined;
    for (const id of editIdsOf(last, next, found, step.seq)) switches[id] = on;
    [last, splices] = [next, isRewrite && steps.length === 1 ? found : undefined];
  }
  const contents = on
    ? { before: first, after: last, splices }
    : { before: last, after: first, splices: splices?.map(inverse) };
  const returned = steps.map(({ step }) => step);
  return { path, switches, write: { before, target, contents, returned, loses: [], remarks: [] } };
}
