import type { FaultData } from "../../fault.ts";
import type { ActionRequest } from "../../engine/views/action-requests.ts";
import type { FileChange, ThreadName } from "../../engine/views/changes.ts";
import type { Certainty } from "../../history/author.ts";
import type { AbsolutePath, HunkId, WorkspacePath } from "../../history/ids.ts";
import type { Version } from "../../history/version.ts";
import type { HistoryCut, Piece } from "./requests.ts";

/** All that it takes to make the copy of a workspace, besides the files on its disk. */
export interface CopySetup {
  root: AbsolutePath;
  /** Holds the copy, and what is known of it. */
  folder: AbsolutePath;
  /** The latest event. */
  seq: number;
  /** The outermost paths that the store does not cover, or covers only in part. */
  ignored: WorkspacePath[];
  /** The files that are sealed, or repeat a secret of one that is. */
  secret: WorkspacePath[];
  /** Whether the store has any sealed version, be it of a file that is gone. */
  hasSecrets: boolean;
  /** What is no part of the project: its worktrees, and keepundo's own files. */
  foreign: WorkspacePath[];
  patterns: { exclude: string[]; secrets: string[]; leaveOut: string[] };
  megabytes: number;
}

/** A path at which a state may differ from the disk. */
export interface StateFile {
  path: WorkspacePath;
  version: Exclude<Version, { kind: "uncovered" }>;
  /** The file's bytes, if the store has none like them. */
  base64?: string;
}

export interface StateView {
  /** In words: "before turn 2 of claude-1". */
  subject: string;
  files: StateFile[];
  notes: string[];
  /** Why there is no such state. */
  refusal?: { message: string; hint: string };
  /** The `seq` of the turn that it is the result of. */
  afterTurn?: number;
}

/** The project's check. */
export interface Check {
  /** A line for the shell. Missing until there is one that may run. */
  command?: string;
  /** What could be the check, and where that was found. */
  proposal?: { command: string; from: string; needsTrust: boolean };
  /** What is wrong with the project's settings file, if that is why there is neither. */
  problem?: FaultData;
  seconds: number;
}

/** Whose work a change is. Only a turn has more than `by`. */
export interface Maker {
  /** In words: "turn 2 of claude-1", "you or another program". */
  by: string;
  thread?: ThreadName;
  turn?: number;
  prompt?: string;
}

/** A stretch of history that bisecting treats as one. Work that is interleaved in one file is one, with several makers. */
export interface Candidate {
  makers: (Maker & { seq?: number })[];
  /** The workspace once it is done. */
  after: HistoryCut;
}

export interface Candidates {
  start: HistoryCut;
  candidates: Candidate[];
}

export interface CandidatePieces {
  /** Those of the candidates' turns. */
  hunks: Extract<Piece, { hunk: string }>[];
  files: Piece[];
}

/** Some of one maker's work, without which a command passes. */
export interface Culprit extends Maker {
  /** None unless it is a turn's. */
  hunks: { id: HunkId; path: WorkspacePath; certainty: Certainty }[];
  /** Only those hunks, as they were made. Here and in `hunks`, a file has the name that it has today. */
  files: FileChange[];
}

export interface Culprits {
  culprits: Culprit[];
  /** The later moments at which their hunks were changed or switched. */
  changedAt: number[];
}

/** What `keepundo bisect` found. `thread` and `turn` are those of the first culprit. */
export interface Bisection extends Pick<Maker, "thread" | "turn"> {
  /** `untestable` when the states that would decide it were all skipped. */
  result: "found" | "passes" | "fails-everywhere" | "flaky" | "untestable";
  command: string;
  /** Those of all culprits. */
  hunks: { id: HunkId; path: WorkspacePath }[];
  runs: number;
  /** More than one if taking out any one is not enough. */
  culprits: Culprit[];
  /** How the command does today without the culprits. `blocked` when later edits are in the way. */
  without?: "passes" | "fails" | "blocked";
  /** The undo that takes their hunks. */
  undo?: ActionRequest;
  /** Earlier work without which the culprit does no harm. */
  together?: Maker[];
  /** With `untestable`: it is one of these. */
  among?: Maker[];
  /** The end of what the command prints today. */
  output: string;
  notes: string[];
}
