import { createHash } from "node:crypto";
import { type Comparison, compare, groups, type Hunk } from "../ledger/hunks.ts";
import {
  allOff,
  asOf,
  dependents,
  type Edit,
  isVisible,
  lastFlip,
  now,
  type State,
} from "../ledger/ledger.ts";
import { reformatsOf } from "../ledger/reformats.ts";
import { turnIn } from "./author.ts";
import type { Thread, Turn } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import type { MarkedLedger } from "./replay.ts";
import { markOf } from "./mark.ts";

/** Which of a thread's edits to look at. Without options: the pending ones. */
export interface Scope {
  thread: Thread;
  /** What this turn did, kept or not, against the file as it was then. */
  turn?: Turn;
  /** With `turn`: edits that are now undone or parked too. */
  undone?: boolean;
  /** Kept edits too. */
  kept?: boolean;
  /** Only edits made after this moment. */
  since?: number;
}

export type Standing = "pending" | "kept" | "undone" | "parked";

export interface NamedHunk extends Hunk {
  /** Tied to the hunk's edits and lines: when either changes, so does the id. */
  id: string;
  /** Later edits by others that overlap the hunk. */
  later: Edit[];
}

/** One path's part of a scope. */
export interface ScopedFile extends Comparison {
  ledger: MarkedLedger;
  hunks: NamedHunk[];
  /** How many of the scope's hunks git has taken off the disk. */
  parked: number;
}

/** Every edit of one path that is, or may be, a thread's: on or off, kept or not. */
export function editsOf(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  thread: Thread,
  turns?: ReadonlySet<Turn>,
): Edit[] {
  // One turn among thousands has few edits, and its steps tell them faster than asking each edit for its author.
  const [only] = turns?.size === 1 ? turns : [];
  const steps = only && new Set(only.steps.map(({ seq }) => seq));
  const edits: Edit[] = [];
  ledger.edits.forEach((edit) => {
    const { origin, assignee } = markOf(edit);
    if (steps && assignee === undefined && !steps.has(origin.seq)) return;
    const turn = turnIn(thread, ledgers.authorOf(edit));
    if (turn && (turns?.has(turn) ?? true) && !ledgers.isImplied(edit)) edits.push(edit);
  });
  return edits;
}

export function scoped(ledgers: Ledgers, ledger: MarkedLedger, scope: Scope): ScopedFile {
  const all = editsOf(ledgers, ledger, scope.thread, scope.turn && new Set([scope.turn]));
  if (scope.turn) {
    const then = asOf(all.reduce((last, edit) => Math.max(last, markOf(edit).origin.seq), 0));
    const made = all.filter(then);
    const standing = made.filter((edit) => scope.undone || living(edit).length > 0);
    const parked = made.some((edit) => standingOf(edit) === "parked");
    return named(ledger, compare(ledger, standing, then), then, Number(parked));
  }
  const wanted = all.filter((edit) => {
    const { kept, origin } = markOf(edit);
    return (scope.kept || !kept) && origin.seq > (scope.since ?? 0);
  });
  let parked = groups(wanted.filter((edit) => standingOf(edit) === "parked")).length;
  const own = new Set(wanted.filter(now));
  const shown = groups(own).flatMap((group) => {
    const edits = shownFor(ledgers, ledger, group, own);
    if (edits === "parked") parked++;
    return edits === "parked" ? [] : edits;
  });
  const comparison = compare(ledger, shown);
  for (const hunk of comparison.hunks) hunk.edits = hunk.edits.filter((edit) => own.has(edit));
  return named(ledger, comparison, now, parked);
}

/** The edits by which a group is shown, once others may have built on it. None if nothing of it is left to decide. */
function shownFor(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  group: Edit[],
  own: ReadonlySet<Edit>,
): Edit[] | "parked" {
  const later = [...dependents(allOff(group))].filter((edit) => !own.has(edit));
  if (later.length === 0) return group;
  const replaced = later.some((edit) => edit.kind === "whole");
  const onTop = dependents(allOff(later));
  if ([...onTop].some((edit) => own.has(edit))) {
    // A formatter's run between two edits does not part them.
    const sandwich = allOff([...group, ...[...onTop].filter((edit) => own.has(edit))]);
    const reformats = new Set(reformatsOf(ledger, sandwich, (edit) => ledgers.isPersonal(edit)));
    if (later.every((edit) => reformats.has(edit))) return [...group, ...later];
    const replacedAt = Math.max(0, ...later.filter(({ kind }) => kind === "whole").map(lastFlip));
    return group.filter((edit) => lastFlip(edit) > replacedAt);
  }
  const overwritten = !group.some((edit) => edit.added.some((cell) => isVisible(cell)));
  if ((replaced || overwritten) && later.some((edit) => ledgers.authorOf(edit).kind === "git"))
    return "parked";
  const isDiscard = (edit: Edit): boolean => markOf(edit).discards === true && ledgers.isPersonal(edit);
  if (replaced || (overwritten && later.some(isDiscard))) return [];
  // A hunk with no line left is shown by what stands in its place, and a new file as it now is.
  return overwritten || group.some((edit) => edit.kind === "whole") ? [...group, ...later] : group;
}

/** A hunk stands as the least settled of its edits. */
export function hunkStanding(edits: Edit[]): Standing {
  const standings = new Set(edits.map((edit) => standingOf(edit)));
  return (["pending", "kept", "parked"] as const).find((standing) => standings.has(standing)) ?? "undone";
}

export function standingOf(edit: Edit): Standing {
  const { kept, parked, heirs } = markOf(edit);
  if (edit.on) return kept ? "kept" : "pending";
  const [heir] = heirs?.flatMap((each) => living(each)) ?? [];
  return heir ? standingOf(heir) : parked ? "parked" : "undone";
}

/** The edits that hold an edit's work today: itself, or those that a merge carried it into. */
export function living(edit: Edit): Edit[] {
  const { heirs = [], origin } = markOf(edit);
  if (edit.on) return [edit];
  return heirs.filter((heir) => markOf(heir).origin === origin).flatMap((heir) => living(heir));
}

function named(ledger: MarkedLedger, comparison: Comparison, state: State, parked: number): ScopedFile {
  const { before, after } = comparison;
  const hunks = comparison.hunks.map((hunk) => {
    const lines = hunk.splices.map(([from, to, start, end]) => [
      before.lines.slice(from, to),
      after.lines.slice(start, end),
    ]);
    const ids = hunk.edits.map(({ id }) => id).sort();
    const id = createHash("sha256")
      .update(JSON.stringify([ledger.path, ids, lines]))
      .digest("hex")
      .slice(0, 10);
    return {
      ...hunk,
      id,
      later: [...dependents(allOff(hunk.edits.filter((edit) => edit.on && state(edit))))],
    };
  });
  return { ...comparison, ledger, hunks, parked };
}
