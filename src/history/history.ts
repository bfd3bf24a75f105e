import { countUpTo } from "../ledger/search.ts";
import {
  type ActionEntry,
  type ActionFile,
  type Binding,
  type CallEntry,
  type CommentEntry,
  type DecisionEntry,
  type EditName,
  type FeedbackEntry,
  idsIn,
  type Recorded,
  type Shelf,
  type StepEntry,
  type ThreadPlace,
  type TurnEntry,
  type WindowEnd,
} from "./entry.ts";
import type { ThreadId, WorkspacePath } from "./ids.ts";
import type { Change, Version } from "./version.ts";

export type Step = Recorded<StepEntry>;
export type Action = Recorded<ActionEntry>;

export interface Thread {
  readonly id: ThreadId;
  name: string;
  agent: string | undefined;
  session: string | undefined;
  /** A fork's first turns are its parent's own. */
  readonly turns: Turn[];
  readonly fork?: Fork;
  /** For a guest, the thread whose turns it holds a part of. */
  home?: ThreadPlace;
  readonly feedback: Recorded<FeedbackEntry>[];
  /** Every path in which the thread may have edits. */
  readonly paths: Set<WorkspacePath>;
  /** The last entry that the agent has been told about. */
  toldUpTo: number;
  shelf?: Shelf;
  /** Only in a group of threads, which `group.ts` makes for one request or a few. It is never recorded. */
  readonly members?: ReadonlySet<Thread>;
}

export interface Fork {
  readonly parent: Thread;
  /** The action that made it. */
  readonly seq: number;
  /** The number of the parent's first turn that the fork does not have. */
  readonly before: number;
  binding?: Binding;
  /** The agent has been told our record of the inherited turns. */
  retold?: true;
}

export interface Turn {
  /** The thread in which it ran. */
  readonly thread: Thread;
  /** The forks that inherit it. */
  readonly heirs: Thread[];
  /** The thread's `toldUpTo` when the turn began. */
  readonly toldUpTo: number;
  readonly number: number;
  readonly entry: Recorded<TurnEntry>;
  /** The moment of the checkpoint before it. That is its entry's, unless a later step predates it. */
  checkpoint: number;
  end: { at: number; exitCode: number | undefined; head?: string } | undefined;
  readonly windows: Window[];
  readonly steps: Step[];
  /** What git brought while one of its windows was open. */
  readonly gitSteps: Step[];
  readonly paths: Set<WorkspacePath>;
  readonly gaps: string[];
  /** The calls that were held or denied. A denied call never opens a window. */
  readonly decisions: Recorded<DecisionEntry>[];
  /** Sensitive files that are not captured, and that changed during it. */
  sensitive?: string[];
  /** What the agent was given with its prompt, or during it. */
  readonly feedback: Recorded<FeedbackEntry>[];
  /** The threads that hold its parts in other workspaces. */
  guests?: ThreadPlace[];
}

/** A stretch of time in which a thread may write: one tool call, or a whole turn. */
export interface Window {
  readonly turn: Turn;
  readonly entry: Recorded<TurnEntry | CallEntry>;
  outcome: WindowEnd | undefined;
  exitCode?: number;
  quick?: true;
  /** When its call began to run, if it waited for approval first. */
  from?: number;
  closedAt?: number;
  /** It has steps that were recorded ahead of it. */
  adopted?: true;
  /** The clock was set back while it was open, so no date tells whose a change is. */
  misdated?: true;
}

export interface Comment {
  readonly entry: Recorded<CommentEntry>;
  text: string;
  sent: boolean;
}

export interface Checkpoint {
  name: string;
  seq: number;
  at: number;
  versions?: ReadonlyMap<string, Version>;
}

/** A write that undid or redid a tidied edit, at the place where its lines had gone. The edit itself was not switched. */
export interface FollowUp {
  path: WorkspacePath;
  seq: number;
  kind: "reverts" | "revives";
}

/** One thing that happened to one path. */
export type PathEvent = { step: Step; change: Change } | { action: Action; file: ActionFile };

/** All that the journal says, indexed. Law: it is a function of the entries alone. */
export interface History {
  seq: number;
  /** For each path, the last entry by which edits that were already recorded may have got another author, or been cut. */
  readonly revisedAt: Map<string, number>;
  /** The path of every such revision, in order. */
  readonly revised: string[];
  /** The thread with the latest turn comes last. */
  readonly threads: Map<string, Thread>;
  readonly turns: Map<number, Turn>;
  readonly windows: Map<number, Window>;
  readonly open: Set<Window>;
  readonly paths: Map<string, PathEvent[]>;
  /** The path of every event, in order, for those who keep up with what has changed. */
  readonly trail: string[];
  /** Every step and action that changed a path on the disk, in order. */
  readonly changers: (Step | Action)[];
  /** For each edit that a write has followed, by `keyOf` its name: those writes. */
  readonly followUps: Map<string, FollowUp[]>;
  readonly actions: Map<number, Action>;
  /** The actions that a redo has wholly taken back. */
  readonly takenBack: Set<number>;
  readonly checkpoints: Checkpoint[];
  readonly comments: Map<number, Comment>;
  /** Gaps that belong to no turn. */
  readonly gaps: { at: number; reason: string }[];
  /** The merge, rebase or the like that is under way. */
  operation: { name: string; since: number } | undefined;
  lastCommit: number;
  /** The last that keepundo did not make, and that may so hold pending edits. */
  lastForeignCommit: number;
  /** When history last left the store, and up to which moment it has: for all paths, and for those that were forgotten. */
  pruned: { seq: number; horizon: number; forgotten: ReadonlyMap<string, number> };
}

/** The threads of a group, or the one thread. */
export function membersOf(thread: Thread): Thread[] {
  return thread.members ? [...thread.members] : [thread];
}

/** The threads that an action was aimed at. */
export function threadIdsOf({ thread, threads }: Pick<ActionEntry, "thread" | "threads">): ThreadId[] {
  return threads ?? (thread === undefined ? [] : [thread]);
}

/** The thread's latest turn, unless it is inherited: what the thread does next is no part of those. */
export function ownTurn(thread: Thread): Turn | undefined {
  const turn = thread.turns.at(-1);
  return turn?.thread === thread ? turn : undefined;
}

/** Whether a guest's turn only stands for one that has done nothing in this workspace. */
export function isElsewhere({ entry, windows }: Turn): boolean {
  return entry.elsewhere === true && windows.length === 0;
}

/** The latest turn that had begun at a moment. */
export function turnAt({ turns }: Thread, moment: number): Turn | undefined {
  return turns[countUpTo(turns.length, (at) => turns[at]?.entry.seq ?? 0, moment) - 1];
}

/** Feedback that has been submitted, and that the agent has yet to be told. */
export function waitingFeedback({ feedback, toldUpTo }: Thread): Recorded<FeedbackEntry>[] {
  return feedback.filter(({ seq }) => seq > toldUpTo);
}

/** The feedback that went with a turn's prompt, and not later in the turn. */
export function openingFeedback({ feedback, entry }: Turn): Recorded<FeedbackEntry>[] {
  return feedback.filter(({ seq }) => seq < entry.seq);
}

/** The change that an event made on the disk, if it made one. */
export function changeOf(event: PathEvent): Pick<Change, "before" | "after"> | undefined {
  return "step" in event ? event.change : event.file.write;
}

const writes = new WeakMap<Action, Change[]>();

/** All that a step or an action changed on the disk. */
export function changesIn(entry: Step | Action): readonly Change[] {
  if (entry.kind === "step") return entry.changes;
  const changes =
    writes.get(entry) ?? entry.files.flatMap(({ path, write }) => (write ? { path, ...write } : []));
  writes.set(entry, changes);
  return changes;
}

/** The edits whose lines an action took out of a file, or put back. */
export function editsMovedBy({
  path,
  switches,
  reverts = [],
  revives = [],
}: Omit<ActionFile, "write">): EditName[] {
  return [
    ...idsIn(switches).map((id): EditName => [path, id]),
    ...reverts,
    ...revives.map(({ edit }) => edit),
  ];
}

export function keyOf([path, id]: EditName): string {
  return `${id} ${path}`;
}

/** The first event after a moment that changed a path on the disk. What it found is what the path held at that moment. */
export function changeAfter({ paths }: History, path: string, moment: number): PathEvent | undefined {
  return paths.get(path)?.find((event) => seqOf(event) > moment && changeOf(event));
}

/** The first moment at which a path held these bytes: 0 if it did when its history began. */
export function firstHeldAt({ paths }: History, path: string, blob: string): number | undefined {
  const changes = paths.get(path)?.filter(changeOf) ?? [];
  const holds = (event: PathEvent | undefined, side: "before" | "after"): boolean => {
    const version = event && changeOf(event)?.[side];
    return version?.kind === "file" && version.blob === blob;
  };
  if (holds(changes[0], "before")) return 0;
  const first = changes.find((event) => holds(event, "after"));
  return first && seqOf(first);
}

/** Whether any of a path's edits has ever been kept. It reads no ledger. */
export function hasKeep({ paths }: History, path: string): boolean {
  return paths.get(path)?.some((event) => "action" in event && event.file.keep?.length) ?? false;
}

/** The journal entry that an event is part of. */
export function entryOf(event: PathEvent): Step | Action {
  return "step" in event ? event.step : event.action;
}

export function seqOf(event: PathEvent): number {
  return entryOf(event).seq;
}
