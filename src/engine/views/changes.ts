import type { Certainty } from "../../history/author.ts";
import type { ContentKind } from "../../history/content.ts";
import type { AbsolutePath, HunkId, WorkspacePath } from "../../history/ids.ts";
import type { ThreadName } from "../../history/lookup.ts";
import type { Standing } from "../../history/standing.ts";

export type { ThreadName } from "../../history/lookup.ts";

export interface Counts {
  added: number;
  removed: number;
}

/** Something about a change that deserves a look. */
export interface Flag {
  kind: "discarded-work" | "sensitive-file" | RiskKind;
  message: string;
  /** The first line that it is about, on the new side. Missing when it is about the whole file. */
  line?: number;
}

export interface DiffLine {
  sign: " " | "+" | "-";
  /** Without its terminator. */
  text: string;
  /** The terminator, unless it is a plain line feed. */
  end?: "crlf" | "none";
  /** The hunk that adds or removes the line. */
  hunk?: HunkId;
}

/** Changes that lie close together, with their context. Lines are numbered from 1. */
export interface Block {
  oldStart: number;
  newStart: number;
  lines: DiffLine[];
}

export interface FileChange extends Counts {
  path: WorkspacePath;
  oldPath?: WorkspacePath;
  status: "added" | "deleted" | "modified" | "renamed";
  /** What the path holds, or held if it is deleted. */
  kind: Exclude<ContentKind, "absent">;
  /** What the lines do not show, in words: a mode, a link's target, a binary's size. */
  details: string[];
  /** Present when lines were asked for. */
  blocks?: Block[];
}

export interface HunkView extends Counts {
  id: HunkId;
  /** Its first line on the new side. */
  line: number;
  /** In a diff of several threads they are of several threads: see `by`. */
  turns: number[];
  /** The same turns, each with the thread in which it ran. */
  by: { thread: ThreadName; turn: number }[];
  /** The event that made its latest edit. */
  seq: number;
  certainty: Certainty;
  /** It holds the file's rename. */
  renames?: true;
  standing: Standing;
  /** Who has since changed the same lines. */
  changedSince: string[];
  /** Those of the file's flags that are about its lines. */
  flags: Flag[];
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
  /** The names that it has had before, the latest first. Unlike `oldPath`, a file that the diff adds can have some. */
  formerPaths?: WorkspacePath[];
}

export interface Diff extends Counts {
  /** Missing in a workspace that has no thread. For several threads it is a name for them all. */
  thread?: ThreadName;
  /** Only in a diff of several threads: those that its hunks are by, the latest first. */
  threads?: ThreadName[];
  /** The latest event that this diff has seen. */
  seq: number;
  /** The flagged ones first. */
  files: FileDiff[];
  /** Empty folders that were made or removed. */
  folders: FileDiff[];
  /** The ids of the pending hunks that came during a review and have not been in view in any client. Missing if none did. */
  unseen?: HunkId[];
  /** Files whose hunks git has taken off the disk. */
  parked: WorkspacePath[];
  /** With `ignoreSpace`: the files in which it has left lines out. */
  spaceIgnored?: WorkspacePath[];
  /** Other threads with pending work. */
  others: ThreadName[];
  /** The same work in other workspaces. */
  parts?: (PartPlace & Diff)[];
}

/** The workspace of a part. The paths that come with it are its own. */
export interface PartPlace {
  root: AbsolutePath;
  /** Put before one of its paths, this leads there from the workspace that was asked: `../api/`. */
  prefix: string;
}

export interface Patch extends Pick<Diff, "thread" | "parked" | "spaceIgnored" | "others"> {
  /** The other workspaces that have some of the same work. A patch holds none of that. */
  parts?: PartPlace[];
  /** The patch's bytes, in base64: file content need not be UTF-8. */
  base64: string;
}

/** Both sides of a changed picture as `data:` addresses. A side is missing if it is absent, too large or no picture. */
export interface Images {
  before?: string;
  after?: string;
}

export interface BlameLine {
  text: string;
  /** Missing for a line that is older than the record. */
  author?: string;
  thread?: ThreadName;
  turn?: number;
  /** For a turn such as "yes", the request that it answered. */
  prompt?: string;
  certainty?: Certainty;
  standing?: Standing;
}

export interface Blame {
  path: WorkspacePath;
  lines: BlameLine[];
}

export type RiskKind =
  | "credential"
  | "test-skipped"
  | "test-deleted"
  | "fewer-assertions"
  | "ci-cannot-fail"
  | "check-silenced"
  | "install-script"
  | "new-dependency"
  | "mass-deletion";
