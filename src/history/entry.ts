import type { EditId } from "../ledger/ledger.ts";
import type { Cut, Parting } from "../ledger/parting/sections.ts";
import type { AbsolutePath, ThreadId, WorkspacePath } from "./ids.ts";
import type { Change, Uncovered, Version } from "./version.ts";

/** One fact in the journal. Entries are appended, and changed only by retention; docs/contributing/format.md describes them. */
export type Entry =
  | ThreadEntry
  | TurnEntry
  | { kind: "turn-end"; thread: ThreadId; exitCode?: number; prompt?: string; head?: string }
  /** The turn that entry `turn` began has a part in another workspace, where `guest` holds it. */
  | { kind: "part"; thread: ThreadId; turn: number; guest: ThreadPlace }
  | CallEntry
  | WindowEntry
  /** The call that entry `window` began did not run before this time. */
  | { kind: "waited"; window: number; until: number }
  | StepEntry
  | ActionEntry
  | DecisionEntry
  | CheckpointEntry
  | PrunedEntry
  /** Something went unrecorded: in a thread's latest turn, or in the workspace. */
  | { kind: "gap"; thread?: ThreadId; reason: string }
  /** A git merge, rebase or the like began or, without a name, ended. */
  | { kind: "operation"; name?: string }
  /** Sensitive files that are not captured, such as git's hooks, changed during a thread's latest turn. */
  | { kind: "sensitive"; thread: ThreadId; paths: WorkspacePath[] }
  /** A git commit was made. It is `own` if keepundo made it, and so left the pending edits out. */
  | { kind: "commit"; own?: true }
  /** The agent has heard of every action so far. */
  | { kind: "told"; thread: ThreadId }
  | CommentEntry
  /** The comment that entry `comment` made has a new text or, without one, is removed. */
  | { kind: "reworded"; comment: number; text?: string }
  | FeedbackEntry
  | ({ kind: "bound"; thread: ThreadId } & Binding)
  /** The user put a thread away or, without a shelf, brought it back. */
  | { kind: "shelved"; thread: ThreadId; shelf?: Shelf };

/** Where a thread goes that the user is done with. Its edits stay in the files, and its next turn brings it back. */
export type Shelf = "archived" | "deleted";

/** An entry with its place in the journal, which is also its moment in every ledger, and its time. */
export type Recorded<T extends Entry = Entry> = T & { seq: number; at: number };

/** Creates a thread, or updates the one with this id. */
export interface ThreadEntry {
  kind: "thread";
  id: ThreadId;
  name: string;
  agent?: string;
  /** The agent's own id for the conversation. */
  session?: string;
  /** The thread is a guest: it holds this workspace's part of the turns of another, under the same numbers. */
  home?: ThreadPlace;
}

/** A thread of any workspace. */
export interface ThreadPlace {
  root: AbsolutePath;
  thread: ThreadId;
}

export interface TurnEntry {
  kind: "turn";
  thread: ThreadId;
  prompt: string;
  /** The agent's own id for the prompt. */
  key?: string;
  /** Present when no tool calls will be reported, so that the whole turn is one window. */
  window?: { command?: string; pid?: number; terminal?: true };
  /** The process that hosts the agent, if keepundo does. */
  host?: number;
  /** The commit that git had checked out. The end of a turn has its own. */
  head?: string;
  /** Why there is no checkpoint before this turn. */
  unprotected?: string;
  /** This turn takes the place of the thread's latest, in which nothing happened. */
  replaces?: true;
  /** In a guest: the turn had no part here when this was recorded, which only keeps its number taken. */
  elsewhere?: true;
  /** Some of its changes have left the store. */
  pruned?: true;
}

export interface CheckpointEntry {
  kind: "checkpoint";
  name: string;
  /** What paths held at this moment, where the changes that would tell have left the store. */
  versions?: [path: WorkspacePath, version: Version][];
}

/** History has left the store. The latest such entry says all. */
export interface PrunedEntry {
  kind: "pruned";
  /** The last moment at which any path has lost a change to age or size. */
  horizon: number;
  /** The same for single paths, where the user had them forgotten. */
  forgotten: [path: WorkspacePath, moment: number][];
  /** All that left this time is secrets, from the texts that held them. */
  secrets?: true;
}

export interface CallEntry {
  kind: "call";
  thread: ThreadId;
  /** The `turn` entry of an earlier turn that it belongs to, as a subagent's may. Without it, it is the latest's. */
  turn?: number;
  id: string;
  tool: string;
  /** The files that an edit tool names. Without them the call is a command, and may write anywhere. */
  paths?: WorkspacePath[];
  command?: string;
  /** The language of its command, if that is not Bash. */
  shell?: "powershell" | "cmd";
  /** A person works beside this call, so it owns only what evidence gives it. */
  needsEvidence?: true;
  /** Such a call is only given a path in this workspace, so that it was quick is no evidence. */
  isMerelyNamed?: true;
  /** The folder that such a call runs in, if not the workspace itself. */
  cwd?: string;
  /** An editor's own agent makes this edit, through a buffer. If that had `unsaved` changes, the person's reach the disk with it. */
  buffer?: "clean" | "unsaved";
  /** The process that made the call. */
  pid?: number;
  /** For a call that was heard of late: the earliest that it can have begun. A capture since then may have met its writes already. */
  since?: number;
}

/** `long` is a window that has been open for so long that a person has probably worked in it. */
export type WindowEnd = "done" | "failed" | "denied" | "background" | "lost" | "long";

/** How the window that entry `window` opened turned out. The latest word counts. */
export interface WindowEntry {
  kind: "window";
  window: number;
  outcome: WindowEnd;
  stillOpen?: true;
  /** A call that needs evidence was over too soon for a person's save to be likely in it. */
  quick?: true;
  /** Of its command, where the agent tells it. */
  exitCode?: number;
}

/** What was known of a step's author when it was captured. */
export type Cause =
  /** `also` names a thread of a neighbouring workspace that was running too. */
  | {
      kind: "windows";
      windows: number[];
      /** Those of them that the change may be older than, or that no evidence points at. */
      doubted?: number[];
      /** Those of them that were still running, and are in doubt unless they end `quick`. */
      ifQuick?: number[];
      also?: string;
    }
  | { kind: "outside" }
  /** `during` lists the windows that were open. */
  | { kind: "git"; what: string; during?: number[] }
  /** An author in a workspace that holds this one or lies in it. */
  | { kind: "neighbour"; name: string }
  /** Retention put this step in the place of several. Each of its changes has a `fold`. */
  | { kind: "folded" };

export interface StepEntry {
  kind: "step";
  cause: Cause;
  changes: Change[];
  /** Paths that were seen to change but are not covered. */
  skipped?: Skipped[];
  /** The turns, by `seq`, that had begun before it was found, though it was made earlier. Their checkpoints hold it. */
  predates?: number[];
}

export interface Skipped {
  path: WorkspacePath;
  why: Uncovered;
  /** What it held is gone, and cannot be made again. This says why the store has no copy. */
  lost?: Loss;
}

export type Loss = "not-stored" | "over-limit" | "aged" | "removed";

export type Verb = "keep" | "undo" | "redo" | "rewind" | "restore" | "assign" | "fork";

/** The user's conversation goes on in another thread. */
export interface ThreadChange {
  from: ThreadId;
  to: ThreadId;
  /** `to` is new, and inherits the turns of `from` before turn `before`. With `resends`, it is given that turn's opening feedback again. */
  fork?: { name: string; before: number; resends?: boolean };
}

/** How a fork goes on in its agent. */
export interface Binding {
  /** The agent cut its own conversation, or starts a new one and is told our record. */
  way: "native" | "replay";
  /** The agent's own id for that conversation. */
  session?: string;
  /** The command that opens it in the agent's own terminal. */
  resume?: string;
  /** Why it is a replay. */
  why?: string;
}

export interface ActionEntry {
  kind: "action";
  verb: Verb;
  /** What the action was aimed at, in words: "turn 2 of claude-1". */
  subject: string;
  thread?: ThreadId;
  /** Where it took the edits of several. `thread` is then missing, unless the others only used its work. */
  threads?: ThreadId[];
  /** The user's reason, for the agent. */
  why?: string;
  /** The thread's agent undid its own edits. */
  own?: true;
  /** The client's name for the request, by which it is known if it comes again. */
  key?: string;
  /** The user did it through git: staging or a commit keeps edits only for as long as git holds them. */
  byGit?: true;
  /** For a redo, the action that it takes back. */
  takesBack?: number;
  /** Some paths were left as they are. */
  partial?: true;
  /** Some of its writes have left the store. */
  pruned?: true;
  conversation?: ThreadChange;
  files: ActionFile[];
}

/** A person, or the `turn` entry of a turn. */
export type Assignee = "person" | number;

export type EditName = [path: WorkspacePath, id: EditId];

export interface Revival {
  edit: EditName;
  /** Where its lines begin in what was written, from 0. */
  line: number;
  /** The step or action in which it was made. */
  origin: number;
  kept?: true;
  assignee?: Assignee;
}

/** What an action did to one path, in the order of the fields. Edits are named by their ids. */
export interface ActionFile {
  path: WorkspacePath;
  /** Only in actions of format 1, in place of `partings`. */
  cuts?: Cut[];
  partings?: Parting[];
  keep?: EditId[];
  unkeep?: EditId[];
  /** `null` gives an edit back to the author that was observed. */
  assign?: Record<EditId, Assignee | null>;
  switches?: Record<EditId, boolean>;
  /** Edits among the switches whose work lives on, merged, in what was written. */
  carried?: EditId[];
  /** Edits that had been tidied since, and whose lines the write takes out where they had come to stand. They stay on. */
  reverts?: EditName[];
  /** The same for edits that it brings back. They stay off, and what it writes for them is their author's. */
  revives?: Revival[];
  write?: { before: Version; after: Version };
}

/** What became of a call that the policy had a say in. It never holds a file's content. */
export interface DecisionEntry {
  kind: "decision";
  thread: ThreadId;
  /** `proposed` waits for the user in keepundo, and `asked` in the agent's own prompt. */
  outcome: "proposed" | "asked" | "approved" | "denied";
  by: "policy" | "user" | "retry" | "timeout" | "unattended" | "interrupt" | "restart";
  proposal?: string;
  /** The command line, or what is done to `paths`. */
  subject: string;
  paths?: WorkspacePath[];
  reason?: string;
}

/** Lines of a path, as positions among the cells that its ledger had at that moment. */
export interface Anchor {
  lines: number[];
  removed: number[];
  /** The path whose ledger has the removed lines, if they were followed here from another. */
  removedIn?: string;
}

/** It quotes no code. Without an anchor it is about the whole file. */
export interface CommentEntry {
  kind: "comment";
  thread: ThreadId;
  path: WorkspacePath;
  anchor?: Anchor;
  text: string;
}

/** One message for the agent, which hears it with its next notice. */
export interface FeedbackEntry {
  kind: "feedback";
  thread: ThreadId;
  message?: string;
  /** The entries of the comments in it, and of the undos. */
  comments: number[];
  undone: number[];
  /** An undo that was blocked, in words. */
  handed?: string;
  /** What a critic said, in words. Such an entry holds nothing of the user's. */
  critique?: string;
  /** Comments from a pull request, in words. */
  forwarded?: string;
}

/** The ids in a stored record. `Object.keys` would give them as mere strings. */
export function idsIn(record: Record<EditId, unknown> = {}): EditId[] {
  return Object.keys(record) as EditId[];
}
