import { describeTurn } from "../../history/author.ts";
import type { Conflict, DraftBlocked, DraftLeft } from "../../history/draft.ts";
import type { Loss } from "../../history/entry.ts";
import type { WorkspacePath } from "../../history/ids.ts";
import type { Reason } from "../../history/reason.ts";
import type { Uncovered } from "../../history/version.ts";

interface Words {
  reason: string;
  /** What to type in a terminal to get past it. A client with buttons leaves it out. */
  advice?: string;
}

/** A path that cannot be written without guessing. */
export interface Blocked extends Words {
  path: WorkspacePath;
  conflicts: Conflict[];
  /** What the later work added, by its lines in the file as it is now, or took out. `more` lines are not listed. */
  inTheWay?: { lines: { sign: "+" | "-"; line?: number; text: string }[]; more: number };
  /** All that is in the way is an editor's unsaved buffer. */
  unsaved?: true;
}

/** A path that stays as it is while the rest goes ahead. */
export interface Left extends Words {
  /** Empty when it is not known which paths are affected. */
  path: WorkspacePath;
  /** It was never meant to be covered, like build output, so the action still counts as done. */
  expected?: true;
  /** It is the folder of another project, which the turn removed. */
  removed?: true;
  /** Its edits were left because their author is in doubt. */
  doubt?: "unsure" | "shared";
}

export function blockedView({ path, reason, conflicts }: DraftBlocked): Blocked {
  return { path, ...wordsFor(reason), conflicts, ...(reason.why === "unsaved" && { unsaved: true }) };
}

export function leftView({ path, reason, expected }: DraftLeft): Left {
  const doubt = reason.why === "unsure" || reason.why === "shared" ? reason.why : undefined;
  const removed = reason.why === "no-copy" && reason.loss === "removed";
  return {
    path,
    ...wordsFor(reason),
    ...(expected && { expected }),
    ...(removed && { removed }),
    ...(doubt && { doubt }),
  };
}

/** A blocked path, as an outcome lists it. */
export function asLeft({ path, reason, advice }: Left): Left {
  return { path, reason, ...(advice && { advice }) };
}

export const UNCOVERED_WORDS: Record<Uncovered, string> = {
  ignored: "ignored by git",
  excluded: "matches capture.exclude",
  dependencies: "installed dependencies",
  worktree: "another worktree",
  repository: "git's own data",
  "no-key": "a secret, and seal.key is missing or is not the key of this store",
  special: "not a regular file",
  "too-large": "over the 100 MB limit",
  unreadable: "could not be read",
  outside: "outside the workspace",
};

const WHERE = { checkpoint: " at the checkpoint", base: " at the base", main: " in the main workspace" };

const LOSSES: Record<Loss, string> = {
  "not-stored": "it was not covered, so there is no copy to bring back",
  "over-limit":
    "ignored, and past the 100 MB or 5,000 files that are stored before a command, so there is no copy",
  aged: "ignored, and its copy has left the store",
  removed:
    "the turn removed this project. To get back its files, though not its .git, make the folder again and undo the turn",
};

const ADVICE: Partial<Record<Reason["why"], string>> = {
  "overlap-by-git": "--cascade does not take back what git brought",
  "deleted-since": "--cascade brings it back as it was before these edits",
  "close-call": "look at it, or pass --close-calls",
  unsure: "pick its hunks, or pass --unsure",
  shared: "pick its hunks, or settle it with `keepundo assign`",
};

function wordsFor(reason: Reason): Words {
  const advice = ADVICE[reason.why];
  return { reason: clauseFor(reason), ...(advice && { advice }) };
}

function clauseFor(reason: Reason): string {
  switch (reason.why) {
    case "overlap":
      return "later edits overlap";
    case "overlap-by-git":
      return "git has changed these lines since";
    case "deleted-since":
      return "it has been deleted since";
    case "close-call":
      return "a close call";
    case "old-name-taken":
      return `another file now has its old name, ${reason.oldPath}`;
    case "syntax-error":
      return `the result would have a syntax error near line ${reason.line}`;
    case "unsure":
      return "this may be your own work";
    case "shared":
      return "another thread was running too";
    case "kept":
      return "the user has kept edits in it";
    case "parked":
      return "parked: git took these edits off the disk. If a branch or stash holds them, bring it back first";
    case "unsaved":
      return "it has unsaved changes in an editor; save or revert it there first";
    case "git-under-way":
      return `a git ${reason.operation} is under way, and these edits are older. Finish or abort it first`;
    case "not-covered":
      return `not covered${reason.where ? WHERE[reason.where] : ""}: ${UNCOVERED_WORDS[reason.uncovered]}`;
    case "no-copy":
      return LOSSES[reason.loss];
    case "forgotten":
      return "you had its history forgotten";
    case "gap":
      return `${describeTurn(reason.turn)} is not fully protected: ${reason.gap}`;
    case "turn-pruned":
      return `changes of ${describeTurn(reason.turn)} have left the store`;
    case "action-pruned":
      return `some files of ${reason.subject} have left the store`;
    case "half-a-rename":
      return `it is one rename with ${reason.other}`;
    case "lines-moved":
      return `lines were moved between it and ${reason.other}`;
    case "not-a-folder":
      return `${reason.other} is no longer a folder`;
    case "needs-deletion":
      return `it depends on the deletion of ${reason.other}`;
    case "filled-folder":
      return "it is now a folder that holds other files";
    case "too-repetitive":
      return "too many of its lines are alike to tell which git has; use `git add -p`";
    case "lines-not-in-git":
      return "it depends on lines that git does not have";
    case "file-not-in-git":
      return "git does not have the file";
    case "moved-and-changed":
      return "its lines have been moved here and changed since, so they cannot go alone; use `git add`";
    case "unmerged":
      return "it has a conflict; resolve it and use `git add`";
    case "submodule":
      return "a submodule";
    case "not-kept-in-doubt":
      return "some of its changes may be another's; keep them to take them along";
    case "renamed-with-uncommitted":
      return `it holds uncommitted lines of ${reason.other}, from which it was renamed`;
    case "refused":
      return reason.message;
  }
}
