import type { Splice } from "../ledger/diff.ts";
import type { Content, Edit } from "../ledger/ledger.ts";
import type { CloseCall } from "../ledger/resolve.ts";
import { inLines, joined, type Joined, type Target, targetOf } from "./content.ts";
import type { ActionEntry, ActionFile, ThreadChange } from "./entry.ts";
import type { Step, Turn } from "./history.ts";
import type { HunkId, WorkspacePath } from "./ids.ts";
import type { MarkedLedger } from "./mark.ts";
import type { Reason } from "./reason.ts";
import type { Selection } from "./select.ts";
import type { Uncovered, Version } from "./version.ts";

/** What a plan needs to know of the disk, as it was last captured. */
export interface DiskView {
  versionAt(path: WorkspacePath): Version;
  /** The paths directly in a folder, covered or not. */
  childrenOf(path: WorkspacePath): string[];
}

/** An action worked out in full, with nothing written yet. */
export interface Draft {
  action: Omit<ActionEntry, "kind" | "files" | "partial">;
  files: DraftFile[];
  blocked: DraftBlocked[];
  /** The edits that later ones keep from being switched. */
  stuck: { ledger: MarkedLedger; edits: Edit[] }[];
  /** A selection of which some may have been undone before, and may still be staged. */
  wanted?: Pick<Selection, "thread" | "turns" | "paths">;
  left: DraftLeft[];
  notes: string[];
  /** The turns during which git changed files too. An undo leaves that. */
  withGitSteps: Turn[];
  /** The move that a redo can no longer make, and why. */
  ended?: ThreadChange & { reason: string };
}

export interface DraftFile extends Omit<ActionFile, "write"> {
  write?: DraftWrite;
}

export interface DraftWrite {
  before: Version;
  target: Target;
  /** Both sides, for the preview. Nothing for a folder that follows its files. */
  contents?: { before: Joined; after: Joined; /** If they are known. */ splices?: Splice[] };
  /** For a return: the agent's steps whose edits it switches. No ledger has been read for it. */
  returned?: Step[];
  /** The other half of a rename. */
  partner?: WorkspacePath;
  /** Paths that lines were moved to or from. It is written only if they are, lest those lines be in neither. */
  tied?: WorkspacePath[];
  closeCall?: { why: CloseCall; conflicts: Conflict[] };
  /** Who loses work that the user did not pick. */
  loses?: string[];
  /** What else the user should know about this file. */
  remarks?: string[];
}

/** A hunk, and the later work that is in its way. */
export interface Conflict {
  hunk: HunkId | undefined;
  /** In the file as it is now. */
  line: number | undefined;
  by: string;
}

/** A path that cannot be written without guessing. */
export interface DraftBlocked {
  path: WorkspacePath;
  reason: Reason;
  conflicts: Conflict[];
  /** The edits that are in the way. */
  later?: Edit[];
}

/** A path that stays as it is while the rest goes ahead. */
export interface DraftLeft {
  /** Empty when it is not known which paths are affected. */
  path: WorkspacePath;
  reason: Reason;
  /** It was never meant to be covered, like build output, so the action still counts as done. */
  expected?: true;
}

/** Ignored files and the like are meant to be left. A file that is too large or unreadable is not. */
export function notCovered(
  path: WorkspacePath,
  uncovered: Uncovered,
  where?: "checkpoint" | "base",
): DraftLeft {
  const isExpected = !["too-large", "unreadable", "outside", "no-key"].includes(uncovered);
  return { path, reason: { why: "not-covered", uncovered, where }, ...(isExpected && { expected: true }) };
}

/** What a write has, in order to turn one content into another. */
export function rewriting(before: Joined, after: Content): Pick<DraftWrite, "target" | "contents"> {
  const target = targetOf(after);
  return { target, contents: { before, after: joined(after, target) } };
}

export function linesOfBoth({ before, after }: NonNullable<DraftWrite["contents"]>): {
  before: Content;
  after: Content;
} {
  return { before: inLines(before), after: inLines(after) };
}

export function newDraft(action: Draft["action"]): Draft {
  return { action, files: [], blocked: [], stuck: [], left: [], notes: [], withGitSteps: [] };
}
