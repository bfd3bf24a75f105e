import { newSplice, type Splice } from "../ledger/diff.ts";
import type { EditId } from "../ledger/ledger.ts";
import { editIdsOf } from "../ledger/record.ts";
import { turnsTextInto } from "../ledger/splices.ts";
import { authorOf, turnIn } from "./author.ts";
import { type Joined, joinedOf, textOf } from "./content.ts";
import { idsIn } from "./entry.ts";
import { type History, type PathEvent, seqOf, type Step, type Thread, type Turn } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { momentOf } from "./replay.ts";
import { type Change, sameVersion, type Version } from "./version.ts";

// Mostly nobody has touched a file since an agent did. Without that agent's work it is then a version that the store has,
// and with it too. An undo, a redo or a commit of all that work needs no ledger, which matters for thousands of files.

type StepEvent = Extract<PathEvent, { step: Step }>;

/** The latest steps in a path that has never traded lines. All are surely an agent's, and each begins where the last ended. */
export interface Tail {
  path: WorkspacePath;
  steps: StepEvent[];
  from: Version;
  to: Version;
}

/** What a tail did. */
export interface TailEdits {
  /** As in the path's ledger. */
  ids: EditId[];
  from: Joined;
  to: Joined;
  /** If one step's are all that lies between the two. */
  splices: Splice[] | undefined;
}

/** Whose work is meant: a thread's, or only that of some of its turns. */
export interface Work {
  thread: Thread;
  turns: ReadonlySet<Turn> | undefined;
}

/** The turn, if the event is a step of one that is meant. */
export function turnOf(history: History, event: PathEvent, { thread, turns }: Work): Turn | undefined {
  const turn = "step" in event ? turnIn(thread, authorOf(history, event.step)) : undefined;
  return turn && (turns?.has(turn) ?? true) ? turn : undefined;
}

/** `events` as a tail. In any doubt they are none. */
export function tailOf(
  { history, families }: Ledgers,
  path: WorkspacePath,
  events: PathEvent[],
): Tail | undefined {
  const standing = withoutRedone(events);
  const steps = standing.filter((event): event is StepEvent => "step" in event);
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last || steps.length < standing.length || history.operation) return undefined;
  const isSound = ({ step, change }: StepEvent, at: number): boolean => {
    const author = authorOf(history, step);
    const isSure = author.kind === "agent" && ["exact", "observed"].includes(author.certainty);
    const previous = steps[at - 1]?.change.after ?? change.before;
    return isSure && isOrdinary(change) && sameVersion(change.before, previous);
  };
  // An assignment gives an edit another author than its step has.
  const isAssigned = history.paths.get(path)?.some((event) => "action" in event && event.file.assign);
  const [from, to] = [first.change.before, last.change.after];
  if (isAssigned || sameVersion(from, to) || !steps.every(isSound)) return undefined;
  return families.movesOf(path).length === 0 ? { path, steps, from, to } : undefined;
}

/** An undo of some of the events, and the redo that comes straight after it, leave everything as it was. */
function withoutRedone(events: PathEvent[]): PathEvent[] {
  const since = events[0] ? seqOf(events[0]) : 0;
  const standing: PathEvent[] = [];
  for (const event of events) {
    const last = standing.at(-1);
    const [off, on] = [last && onlySwitched(last, false), onlySwitched(event, true)];
    const isRedo = off && on && String(off.ids) === String(on.ids) && sameVersion(off.before, on.after);
    if (isRedo && off.ids.every((id) => momentOf(id) >= since)) standing.pop();
    else standing.push(event);
  }
  return standing;
}

/** The edits and the write of an action that has done nothing in a path but switch some edits one way. */
export function onlySwitched(
  event: PathEvent,
  on: boolean,
): (Pick<Change, "before" | "after"> & { ids: EditId[] }) | undefined {
  if (!("action" in event)) return undefined;
  const { path: _, write, switches = {}, ...others } = event.file;
  const ids = idsIn(switches).sort();
  const isPlain = ids.every((id) => switches[id] === on) && Object.values(others).every((other) => !other);
  return write && ids.length > 0 && isPlain ? { ...write, ids } : undefined;
}

function isOrdinary({ before, after, discards, movedIn }: Change): boolean {
  return !discards && !movedIn && [before, after].every(({ kind }) => kind === "file" || kind === "absent");
}

/** Nothing if a stored reading, from which edits have their ids, is no true account of its step. */
export function editsOfTail(ledgers: Ledgers, { path, steps, from }: Tail): TailEdits | undefined {
  const { readBlob } = ledgers.sources;
  const first = joinedOf(from, readBlob);
  const edits: TailEdits = { ids: [], from: first, to: first, splices: undefined };
  for (const { step, change } of steps) {
    const [before, after] = [edits.to, joinedOf(change.after, readBlob)];
    const isRewrite = before.form === after.form;
    const splices = isRewrite ? splicesOf(ledgers, path, step) : [];
    if (!splices || (isRewrite && !turnsTextInto(textOf(before), textOf(after), splices))) return undefined;
    for (const id of editIdsOf(before, after, splices, step.seq)) edits.ids.push(id);
    edits.to = after;
    edits.splices = isRewrite && steps.length === 1 ? splices : undefined;
  }
  return edits;
}

function splicesOf(ledgers: Ledgers, path: WorkspacePath, { seq }: Step): Splice[] | undefined {
  let reading = ledgers.sources.reading(seq, path);
  if (!reading) {
    // A replay stores it. Were the tail given up instead, a second plan would find one, and differ from the first.
    ledgers.of(path);
    reading = ledgers.sources.reading(seq, path);
  }
  return reading?.switches ? undefined : reading?.splices.map((numbers) => newSplice(...numbers));
}
