import type { Binding } from "../../history/entry.ts";
import type { ThreadName, DiffLine } from "./changes.ts";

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
  /** A hosted turn is running, and takes it when the agent has finished its reply. */
  queued?: true;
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
