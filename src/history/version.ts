import type { WorkspacePath } from "./ids.ts";

/** Why a path is not captured. Its content is then unknown, which is never the same as absent. */
export type Uncovered =
  | "ignored"
  | "excluded"
  | "dependencies"
  | "worktree"
  | "repository"
  | "no-key"
  | "special"
  | "too-large"
  | "unreadable"
  | "outside";

export interface FileVersion {
  kind: "file";
  /** The id of the bytes in the store. */
  blob: string;
  size: number;
  mode: number;
  sealed?: true;
}

/** What one path holds at one moment. */
export type Version =
  | FileVersion
  | { kind: "folder"; mode: number }
  | { kind: "link"; target: string }
  | { kind: "absent" }
  | { kind: "uncovered"; why: Uncovered };

/** Paths are relative to the workspace and use `/`. A byte that is not UTF-8 is the lone surrogate U+DC00 + byte. */
export interface Change {
  path: WorkspacePath;
  before: Version;
  after: Version;
  /** The command threw away uncommitted work in this file. */
  discards?: true;
  /** The file is new here but older than the turn: it came from outside, or from an ignored folder. */
  movedIn?: true;
  /** It stands for a stretch of changes that have left the store. */
  fold?: Fold;
}

/** What a stretch of changes came to. A line that is in none of its splices stayed in the file all along, or came back. */
export interface Fold {
  splices: [fromA: number, toA: number, fromB: number, toB: number][];
  /** The places, among the splices, of those that were the person's work alone. */
  personal: number[];
}

export const ABSENT: Version = { kind: "absent" };

/** Equal for equal content, whatever the mode. */
export function contentKey(version: Version): string {
  if (version.kind === "file") return version.blob;
  if (version.kind === "link") return `link:${version.target}`;
  return version.kind === "uncovered" ? `uncovered:${version.why}` : version.kind;
}

export function modeOf(version: Version): number | undefined {
  return "mode" in version ? version.mode : undefined;
}

export function sameVersion(a: Version, b: Version): boolean {
  return contentKey(a) === contentKey(b) && modeOf(a) === modeOf(b);
}

export function isCovered({ before, after }: Change): boolean {
  return before.kind !== "uncovered" && after.kind !== "uncovered";
}

/** Whether a change is about a folder and no file or link. */
export function isFolderChange({ before, after }: { before: Version; after: Version }): boolean {
  const kinds = [before.kind, after.kind];
  return kinds.includes("folder") && kinds.every((kind) => kind === "folder" || kind === "absent");
}
