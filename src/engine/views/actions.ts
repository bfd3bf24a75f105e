import type { Conflict } from "../../history/draft.ts";
import type { Verb } from "../../history/entry.ts";
import type { AbsolutePath, HunkId, WorkspacePath } from "../../history/ids.ts";
import type { CloseCall } from "../../ledger/resolve.ts";
import type { ActionRequest } from "./action-requests.ts";
import type { FileChange, PartPlace, ThreadName } from "./changes.ts";
import type { ConversationPlan, ForkView, OutsideEffect } from "./forks.ts";
import type { Blocked, Left } from "./reasons.ts";

export interface PlannedFile extends FileChange {
  /** With `blocks`: the result that a person should look at first. */
  closeCall?: { why: CloseCall; conflicts: Conflict[] };
  /** Who loses work that was not picked. */
  loses: string[];
}

/** A line that an undo leaves, and that needs something which it removes. One stands for all such lines of a hunk. */
export interface Use {
  /** What it needs: a name, or else a file or a folder that it imports. */
  name?: string;
  file?: WorkspacePath;
  /** Where the line is now. */
  path: WorkspacePath;
  line: number;
  /** Whose work the line is, in words. Missing if it is older than the record. */
  by?: string;
  thread?: ThreadName;
  turn?: number;
  /** As that turn's diff names it. */
  hunk?: HunkId;
  /** Whether `withUses` takes that hunk. It takes none that may be the person's own. */
  canTake: boolean;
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
  /** What still uses the things that an undo or a rewind removes. It refuses nothing. */
  uses: Use[];
  notes: string[];
  /** The files of which git's index holds lines that go. It keeps them unless the request has `unstage`. */
  staged?: WorkspacePath[];
  conversation?: ConversationPlan;
  /** In the turns that a rewind takes back. */
  outside: OutsideEffect[];
  /** Tool calls that are running, or the turn that a rewind would cut. `apply` refuses without `now`. */
  running: string[];
  /** The hosted turn that `now` stops first. */
  stops?: string;
  /** Why `apply` would write nothing. */
  refusal?: { why: "blocked" | "close-call"; hint: string };
  /** What it does in other workspaces. `id`, `writes`, `running` and `refusal` above speak for them too. */
  parts?: (PartPlace & Plan)[];
}

export interface Outcome {
  /** `partial` when any path that should have changed is in `left`. */
  result: "done" | "nothing" | "partial" | "refused";
  plan: Plan;
  /** The id by which `redo` takes it back. */
  action?: number;
  /** What was taken, in words, where that is less than the plan's `subject` names. History has this. */
  narrowed?: string;
  written: WorkspacePath[];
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
    /** The thread's workspace, if it is not the one that was asked. */
    root?: AbsolutePath;
  };
  /** Present when that thread is a fork. */
  fork?: ForkView;
  /** What was done in other workspaces. `result` above speaks for them too. */
  parts?: (PartPlace & Pick<Outcome, "result" | "action" | "written" | "left">)[];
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
  paths: WorkspacePath[];
  /** It left some of what it was asked to take. */
  partial?: true;
  takenBack: boolean;
}
