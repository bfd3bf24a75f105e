import type { Certainty } from "../history/author.ts";
import type { ContentKind } from "../history/content.ts";
import type { Blocked, Conflict, Left } from "../history/draft.ts";
import type { Binding, DecisionEntry, Shelf, Verb } from "../history/entry.ts";
import type { Standing } from "../history/scope.ts";
import type { CloseCall } from "../ledger/resolve.ts";
import type { Part } from "./parts.ts";
import type { ActionRequest } from "./requests.ts";

// What a workspace answers. All of it is plain JSON, the same from the library, the daemon and `--json`.

export type { Blocked, Certainty, CloseCall, Conflict, Left, Shelf, Standing, Verb };

export interface Counts {
  added: number;
  removed: number;
}

export interface ThreadName {
  id: string;
  name: string;
}

/** Something about a change that deserves a look. */
export interface Flag {
  kind: "discarded-work" | "sensitive-file";
  message: string;
}

export interface DiffLine {
  sign: " " | "+" | "-";
  /** Without its terminator. */
  text: string;
  /** The terminator, unless it is a plain line feed. */
  end?: "crlf" | "none";
  /** The hunk that adds or removes the line. */
  hunk?: string;
}

/** Changes that lie close together, with their context. Lines are numbered from 1. */
export interface Block {
  oldStart: number;
  newStart: number;
  lines: DiffLine[];
}

export interface FileChange extends Counts {
  path: string;
  oldPath?: string;
  status: "added" | "deleted" | "modified" | "renamed";
  /** What the path holds, or held if it is deleted. */
  kind: Exclude<ContentKind, "absent">;
  /** What the lines do not show, in words: a mode, a link's target, a binary's size. */
  details: string[];
  /** Present when lines were asked for. */
  blocks?: Block[];
}

export interface HunkView extends Counts {
  id: string;
  /** Its first line on the new side. */
  line: number;
  turns: number[];
  /** The event that made its latest edit. */
  seq: number;
  certainty: Certainty;
  standing: Standing;
  /** Who has since changed the same lines. */
  changedSince: string[];
}

export interface FileDiff extends FileChange {
  flags: Flag[];
  hunks: HunkView[];
  /** Changes whenever the file or its marks do. */
  revision: string;
  /** How many lines the new side has. */
  length: number;
  /** A program wrote it, not an author: a lock file, a bundle, a snapshot. */
  generated: boolean;
}

export interface Diff extends Counts {
  /** Missing in a workspace that has no thread. */
  thread?: ThreadName;
  /** The latest event that this diff has seen. */
  seq: number;
  files: FileDiff[];
  /** Empty folders that were made or removed. */
  folders: FileDiff[];
  /** Files whose hunks git has taken off the disk. */
  parked: string[];
  /** Other threads with pending work. */
  others: ThreadName[];
}

export interface Patch extends Pick<Diff, "thread" | "parked" | "others"> {
  /** The patch's bytes, in base64: file content need not be UTF-8. */
  base64: string;
}

export interface TurnFile extends Omit<FileChange, "blocks"> {
  flags: Flag[];
  certainty: Certainty;
  standing: Standing | "mixed";
}

export interface TurnView extends Counts {
  number: number;
  prompt: string;
  startedAt: number;
  /** Missing while the turn runs. */
  endedAt?: number;
  exitCode?: number;
  /** Missing when the turn changed nothing. */
  standing?: Standing | "mixed";
  files: TurnFile[];
  folders: TurnFile[];
  /** Paths that the turn changed but that are not covered. */
  notCovered: Left[];
  /** What git commands changed while the turn ran. That is not the turn's work. */
  byGit: { what: string; files: number }[];
  /** What deserves a look and belongs to none of its files. */
  flags: Flag[];
  /** Why some or all of the turn is not protected. */
  gaps: string[];
}

export interface TurnReport extends TurnView {
  root: string;
  thread: ThreadName;
}

export interface Log {
  thread?: ThreadName;
  fork?: ForkView;
  turns: TurnView[];
  others: ThreadName[];
}

export interface ThreadStatus extends ThreadName {
  agent?: string;
  shelf?: Shelf;
  fork?: ForkView;
  turns: number;
  /** How many files it has changed, whatever became of them. */
  files: number;
  running: boolean;
  /** keepundo runs its agent, so a message can be sent to it. */
  hosted: boolean;
  /** Of its latest turn. */
  prompt: string;
  startedAt: number;
  gaps: string[];
  pending: Counts & { files: number };
  /** Files whose pending hunks git has taken off the disk. */
  parked: number;
  damaged: Left[];
}

/** How far the review of a thread has come, in files. One with any pending hunk is left. */
export interface Tally {
  left: number;
  kept: number;
  undone: number;
}

/** Where the user was in a thread's review. */
export interface Bookmark {
  /** The user has looked at every change up to this event. */
  seen: number;
  /** The files in which the user has looked further, and up to which event. */
  seenIn: Record<string, number>;
  /** The files that the user has collapsed or expanded. */
  collapsed: Record<string, boolean>;
}

export interface Overview extends ThreadStatus {
  tally: Tally;
  /** The start of each turn's prompt. */
  prompts: string[];
  bookmark: Bookmark;
  /** When auto-keep next takes one of its turns. */
  keepsAt?: number;
}

/** One tool call, or the command that made up a whole turn. */
export interface CallView extends Counts {
  id: number;
  tool: string;
  command?: string;
  /** The files that it changed or, if it changed none, named. */
  paths: string[];
  state: "running" | "done" | "failed" | "denied" | "background" | "lost" | "long";
}

export interface TimelineTurn extends TurnView {
  calls: CallView[];
  /** What the agent said and did, if keepundo hosted it. */
  reply?: Part[];
  /** The latest undo or rewind of its edits that still stands. */
  undoneBy?: number;
}

/** Both sides of a changed picture as `data:` addresses. A side is missing if it is absent, too large or no picture. */
export interface Images {
  before?: string;
  after?: string;
}

export interface Status {
  root: string;
  capture: {
    on: boolean;
    reason?: string;
    hint?: string;
    /** Why every capture is a full scan. */ scanning?: string;
  };
  /** The latest first. */
  threads: ThreadStatus[];
  checkpoints: { name: string; at: number }[];
  /** Recent events that were missed and belong to no turn. */
  gaps: { at: number; reason: string }[];
  /** A fault in the project's settings, which stops nothing. */
  configProblem?: string;
  store: { folder: string; bytes: number };
}

export interface BlameLine {
  text: string;
  /** Missing for a line that is older than the record. */
  author?: string;
  thread?: ThreadName;
  turn?: number;
  prompt?: string;
  certainty?: Certainty;
  standing?: Standing;
}

export interface Blame {
  path: string;
  lines: BlameLine[];
}

export interface PlannedFile extends FileChange {
  /** With `blocks`: the result that a person should look at first. */
  closeCall?: { why: CloseCall; conflicts: Conflict[] };
  /** Who loses work that was not picked. */
  loses: string[];
}

export interface CommentView {
  id: number;
  at: number;
  path: string;
  text: string;
  /** `outdated` when its lines have changed since, whether it was sent or not. */
  state: "draft" | "sent" | "outdated";
  sent: boolean;
  /** Where its lines are, or would be, in the file now. Missing for a whole file. */
  lines?: [from: number, to: number];
  quote: Pick<DiffLine, "sign" | "text">[];
  /** Its last line in the diff that was asked about, if that has any of them. */
  place?: { side: "old" | "new"; line: number };
}

export interface Comments {
  thread: ThreadName;
  comments: CommentView[];
}

export interface FeedbackPlan {
  thread: ThreadName;
  agent?: string;
  /** Missing when there is nothing to say. */
  text?: string;
  /** The ids of the comments in it, and how many undos it shows. */
  comments: number[];
  undone: number;
  /** Feedback has been sent that the agent has yet to hear. */
  waiting: boolean;
  /** Why a hosted agent did not get it at once. */
  delayed?: string;
}

export interface ForkView extends Binding {
  parent: ThreadName;
  /** The number of the parent's first turn that the fork does not have. */
  before: number;
}

/** A place in an agent's own conversation. The fields of a turn are missing at that end of it. */
export interface ForkPoint {
  /** The thread that holds the conversation: the fork's parent, or an ancestor. */
  source: ThreadName;
  agent?: string;
  session?: string;
  /** The first turn to leave out: the `seq` of its start, and its key. */
  turn?: number;
  before?: string;
  /** Its prompt, and those of all later turns. */
  prompts: string[];
  /** The last turn to keep: the `seq` of its start, and its key. */
  lastTurn?: number;
  after?: string;
}

/** How the conversation would go on in another thread. */
export interface ConversationPlan {
  from: ThreadName;
  to: ThreadName;
  /** `to` would be made. */
  forks: boolean;
  /** How many turns `to` has. */
  turns: number;
  /** The turns that only `from` has, and those that only `to` has, with the start of their prompts. */
  removed: { number: number; prompt: string }[];
  returned: { number: number; prompt: string }[];
  /** Why a redo leaves the conversation as it is. */
  ended?: string;
}

/** A command or tool whose effects may lie outside the workspace, where nothing takes them back. */
export interface OutsideEffect {
  turn: number;
  command: string;
}

/** What an action would do. Give it to `apply` as it is. */
export interface Plan {
  id: string;
  request: ActionRequest;
  verb: Verb;
  subject: string;
  thread?: ThreadName;
  /** The files that are written or, by a keep or an assign, marked. */
  files: PlannedFile[];
  /** Folders that come back or go. */
  folders: PlannedFile[];
  /** Whether the user's files are written. */
  writes: boolean;
  blocked: Blocked[];
  left: Left[];
  notes: string[];
  conversation?: ConversationPlan;
  /** In the turns that a rewind takes back. */
  outside: OutsideEffect[];
  /** Tool calls that are running, or the turn that a rewind would cut. `apply` refuses without `now`. */
  running: string[];
  /** Why `apply` would write nothing. */
  refusal?: { why: "blocked" | "close-call"; hint: string };
}

export interface Outcome {
  /** `partial` when any path that should have changed is in `left`. */
  result: "done" | "nothing" | "partial" | "refused";
  plan: Plan;
  /** The id by which `redo` takes it back. */
  action?: number;
  written: string[];
  left: Left[];
  /** With `conversation`: the result for the files alone, if they were asked for. */
  files?: Outcome["result"];
  conversation?: {
    result: "done" | "refused";
    /** The one to go on in, and its agent's own id for it. */
    thread: ThreadName;
    agent?: string;
    session?: string;
    /** The command that opens it. Only the daemon knows one. */
    resume?: string;
  };
  /** Present when that thread is a fork. */
  fork?: ForkView;
}

export interface ActionView {
  id: number;
  at: number;
  verb: Verb;
  subject: string;
  thread?: ThreadName;
  /** The id of the thread in which the conversation went on. */
  to?: string;
  why?: string;
  paths: string[];
  takenBack: boolean;
}

export interface WorkspaceEvent {
  seq: number;
  at: number;
  type:
    | "turn-started"
    | "turn-ended"
    | "call-started"
    | "call-ended"
    | "edit-added"
    | "kept"
    | "undone"
    | "redone"
    | "rewound"
    | "restored"
    | "assigned"
    | "forked"
    | "commented"
    | "feedback-sent"
    | DecisionEntry["outcome"]
    | "shelved"
    | "checkpoint"
    | "gap";
  thread?: ThreadName;
  turn?: number;
  paths?: string[];
  decision?: Pick<DecisionEntry, "by" | "proposal">;
  /** What happened, in words. It never holds a file's content. */
  summary: string;
}

export interface CheckReport {
  ok: boolean;
  entries: number;
  versions: number;
  /** Damaged copies that were stored again from the disk. */
  mended: string[];
  /** Paths with versions that cannot be restored. Every other version can. */
  lost: { path: string; versions: number; of: number }[];
  /** What SQLite finds wrong with its file. */
  faults: string[];
}
