import type { ThreadOwner } from "../engine/views/fields.ts";
import type { Shell } from "../policy/shell/shells.ts";

/** What a tool call is about to do, whichever agent makes it. Paths are absolute, or from the question's `cwd`. */
export type Intent =
  | { kind: "command"; command: string; shell?: Shell }
  | { kind: "write"; edits: FileEdit[] }
  | { kind: "read"; paths: string[]; globs?: string[] }
  /** Anything else that a hosted agent asks leave for, such as an MCP tool, and any call whose input is `unreadable`. */
  | { kind: "other"; title: string; unreadable?: true };

export type FileEdit = { path: string } & (
  | { kind: "content"; content: string }
  | { kind: "replace"; old: string; new: string; all?: boolean }
  | { kind: "patch"; chunks: Chunk[]; moveTo?: string }
  | { kind: "delete" }
  /** The tool's input does not tell what the file will hold. */
  | { kind: "unknown" }
);

/** One part of a patch: lines without their terminators, found by their text and not by a number. */
export interface Chunk {
  /** Lines that lie somewhere above it, such as a function's first. */
  below: string[];
  lines: { sign: " " | "+" | "-"; text: string }[];
  atEnd?: true;
}

/** One call that wants to go ahead. */
export interface Question {
  root: string;
  thread: ThreadOwner;
  /** The agent's name, such as `codex`. */
  agent: string;
  /** A hosted agent has no prompts of its own, and waits for as long as it takes. */
  hosted?: boolean;
  /** Whether the agent's own prompt can put a plain yes or no to its user. */
  prompts?: () => boolean;
  /** Whether it is known to run one task by itself, with no person in front of it. */
  isHeadless?: () => boolean;
  /** The longest that it can be held, if its agent sets a limit. */
  patienceSeconds?: number;
  cwd: string;
  tool: string;
  intent: Intent;
}

export interface Permission {
  /**
   * `none` leaves the call to the agent, and `ask` to its prompt. After `written` the call must not run either:
   * the user's version of it is on the disk already.
   */
  answer: "allow" | "deny" | "written" | "ask" | "none";
  /** For the model, unless the answer is `ask`. */
  reason: string;
  /** The reason holds more than a no: the user's own words, or what they wrote instead. */
  explains?: boolean;
  /** The call surely changes no file. */
  readsOnly?: boolean;
  /** Absolute paths that a command plainly writes or deletes. */
  writes?: string[];
}

export function pathsIn(edits: readonly FileEdit[]): string[] {
  return edits.flatMap((edit) =>
    edit.kind === "patch" && edit.moveTo ? [edit.path, edit.moveTo] : edit.path,
  );
}
