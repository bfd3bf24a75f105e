import type { WorktreeName } from "../../git/worktrees.ts";
import type { Certainty } from "../../history/author.ts";
import type { DecisionEntry, Shelf, ThreadPlace } from "../../history/entry.ts";
import type { AbsolutePath, WorkspacePath } from "../../history/ids.ts";
import type { Standing } from "../../history/standing.ts";
import type { Counts, FileChange, Flag, PartPlace, ThreadName } from "./changes.ts";
import type { ForkView } from "./forks.ts";
import type { Left } from "./reasons.ts";
import type { StoreStatus } from "./store.ts";

export type { ThreadPlace, WorktreeName };

export interface TurnFile extends Omit<FileChange, "blocks"> {
  flags: Flag[];
  certainty: Certainty;
  standing: Standing | "mixed";
}

/** How a command last did on the files as a turn left them. */
export interface TryoutResult {
  command: string;
  passed: boolean;
  at: number;
}

export interface TurnView extends Counts {
  number: number;
  prompt: string;
  /** What the agent was given besides: the user's words, comments and undos. */
  feedback: string[];
  /** What the agent said last, where it tells us. */
  closingMessage?: string;
  startedAt: number;
  /** Missing while the turn runs. */
  endedAt?: number;
  exitCode?: number;
  /** Why a hosted turn ended badly. */
  failed?: string;
  tryout?: TryoutResult;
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
  /** What it did in other workspaces. */
  parts?: (PartPlace & TurnView)[];
}

export interface TurnReport extends TurnView {
  root: AbsolutePath;
  thread: ThreadName;
}

export interface Log {
  thread?: ThreadName;
  fork?: ForkView;
  /** In the order in which they began, each with the thread in which it ran. */
  turns: (TurnView & { thread: ThreadName })[];
  others: ThreadName[];
}

/** Whether a thread ran tests after its last edit. */
export interface Tests {
  ran: boolean | "unknown";
  /** Of the latest run, by its exit code. */
  outcome?: "passed" | "failed" | "running" | "unknown";
  command?: string;
  turn?: number;
  /** Why something is unknown. */
  why?: string;
}

export interface ThreadStatus extends ThreadName {
  agent?: string;
  shelf?: Shelf;
  fork?: ForkView;
  /** If it only holds this workspace's part of another thread's turns: that one. */
  home?: ThreadPlace;
  /** Its work in other workspaces. The counts below include that. */
  parts?: (PartPlace & Pick<ThreadStatus, "pending" | "flagged">)[];
  /** The linked worktree that it lives in. */
  worktree?: WorktreeName & { main?: string };
  turns: number;
  /** How many files it has changed, whatever became of them. */
  files: number;
  running: boolean;
  /** keepundo runs its agent, so a message can be sent to it. */
  hosted: boolean;
  /** Of its latest turn. */
  prompt: string;
  /** Missing in a thread that has no turn. */
  startedAt?: number;
  gaps: string[];
  pending: Counts & { files: number };
  /** When auto-keep next takes one of its turns. */
  keepsAt?: number;
  /** The pending files that have flags. */
  flagged: { path: WorkspacePath; flags: Flag[] }[];
  /** How many comments have not been sent. */
  drafts: number;
  /** Files whose pending hunks git has taken off the disk. */
  parked: number;
  damaged: Left[];
  /** Missing in a thread that has made no edit. */
  tests?: Tests;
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
  /** The same, but for a turn such as "yes" the request that it answered. */
  requests: string[];
  bookmark: Bookmark;
  /** The other threads that have pending work, the latest first. */
  others: ThreadName[];
  /** Only of several threads as one: each of them, the latest first. */
  members?: (ThreadStatus & Pick<Overview, "prompts" | "requests">)[];
}

export interface Status {
  root: AbsolutePath;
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
  /** Language servers may run here. */
  trusted: boolean;
  store: StoreStatus;
}

export interface WorkspaceEvent {
  seq: number;
  at: number;
  type:
    | "pruned"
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
    | "committed"
    | "checkpoint"
    | "gap";
  thread?: ThreadName;
  turn?: number;
  paths?: WorkspacePath[];
  decision?: Pick<DecisionEntry, "by" | "proposal">;
  /** What happened, in words. It never holds a file's content. */
  summary: string;
}
