import type { ReplyPart, PlacedPart } from "../../agents/acp/parts.ts";
import type { RunningProcess } from "../../platform/platform.ts";
import type { Counts, DiffLine } from "../../engine/views/changes.ts";
import type { TurnView } from "../../engine/views/threads.ts";
import type { DecisionEntry } from "../../history/entry.ts";
import type { ThreadName } from "../../history/lookup.ts";
import type { TurnEnd } from "./hosted/turn.ts";

export type { RunningProcess, TurnEnd };

export interface TurnName {
  thread: ThreadName;
  turn: number;
}

/** News of a hosted turn: that it has begun or, with `placed`, a part of its reply. */
export interface Said extends TurnName {
  placed?: PlacedPart;
}

export interface AgentChoice {
  name: string;
  title: string;
  installed: boolean;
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
  /** Whom it is for, if that diff is of several threads. */
  thread?: ThreadName;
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
  /** A hosted turn is running, and takes it when the agent has finished its reply. */
  queued?: true;
}

/** One tool call, or the command that made up a whole turn. */
export interface CallView extends Counts {
  id: number;
  /** The agent's own id for it, which is the same in every workspace that it wrote in. */
  key?: string;
  tool: string;
  command?: string;
  /** The files that it changed or, if it changed none, named. */
  paths: string[];
  state: "running" | "done" | "failed" | "denied" | "background" | "lost" | "long";
  /** Who or what kept it from running, if keepundo did. */
  refusal?: Pick<DecisionEntry, "by" | "reason">;
}

export interface TimelineTurn extends TurnView {
  calls: CallView[];
  /** What the agent said and did, if keepundo hosted it. */
  reply?: ReplyPart[];
  /** The latest undo or rewind of its edits that still stands. */
  undoneBy?: number;
}
