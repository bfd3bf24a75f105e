/** Why something failed, in a word that programs can match. docs/commands.md lists the exit codes. */
export type FaultCode =
  | "usage"
  | "unknown-thread"
  | "unknown-turn"
  | "unknown-hunk"
  | "unknown-path"
  | "unknown-checkpoint"
  | "unknown-action"
  | "unknown-comment"
  | "unknown-critique"
  | "unknown-proposal"
  | "bad-config"
  | "capture-off"
  | "needs-confirmation"
  | "confined"
  | "stale"
  | "busy"
  | "not-covered"
  | "damaged-store"
  | "newer-store"
  | "no-branch"
  | "no-base"
  | "no-remote"
  | "no-token"
  | "unknown-pull"
  | "outside-diff"
  | "rate-limit"
  | "github-refused"
  | "github-failed"
  | "no-check"
  | "check-failed"
  | "no-state"
  | "too-large"
  | "no-daemon"
  | "no-worktree"
  | "no-agent"
  | "agent-failed"
  | "no-git"
  | "git-failed"
  | "failed";

/** A fault as it crosses a process, and as `--json` prints it. */
export interface FaultData {
  code: FaultCode;
  message: string;
  hint: string;
}

/** Something went wrong. The message says what; the hint says what to do next. */
export class Fault extends Error {
  override readonly name = "Fault";
  readonly code: FaultCode;
  readonly hint: string;

  constructor(code: FaultCode, message: string, hint: string) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** What to try when something was not found. The pure parts, which know of no command, pick one of these. */
export const HINTS = {
  threads: "`keepundo status` lists the threads.",
  noThreads:
    "Outside git, go to the folder in which the agent was started. `keepundo setup` attaches agents, and `keepundo run -- COMMAND` records any command.",
  otherThread: (name: string): string => `Thread ${name} did: name it with -t.`,
  otherThreads: (names: string): string => `Threads ${names} did: name one with -t, or pass --all-threads.`,
  oneThread: "Name that thread alone, with -t.",
  turns: "`keepundo log` lists the turns.",
  otherTurn: "Pick another turn from `keepundo log`.",
  files: "`keepundo log` lists the files of each turn.",
  hunks: "`keepundo diff` shows the hunks as they are now.",
  checkpoints: "`keepundo status` lists the named ones; a turn's number means the moment before that turn.",
  actions: "`keepundo log --actions` lists what you did.",
  damagedHistory: "`keepundo restore` can still bring back any checkpoint's bytes.",
};

export function faultData(error: unknown): FaultData {
  if (error instanceof Fault) return { code: error.code, message: error.message, hint: error.hint };
  const message = error instanceof Error ? error.message : String(error);
  return { code: "failed", message, hint: "Fix the cause and try again; `keepundo check` tests the store." };
}

export function faultFrom({ code, message, hint }: FaultData): Fault {
  return new Fault(code, message, hint);
}

/** The code of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** What a plan was made from has changed since. */
export function stalePlan(message: string): Fault {
  return new Fault("stale", message, "Run the command again to see the new plan.");
}

/** An agent can name any path. What we cannot read of one, its command cannot either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
