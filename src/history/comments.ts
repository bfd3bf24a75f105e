import { diff } from "../ledger/diff.ts";
import { asOf, type Cell, isVisible, type Ledger, visibleText } from "../ledger/ledger.ts";
import { isLeftOut } from "./author.ts";
import type { Anchor, CommentEntry, FeedbackEntry, Recorded } from "./entry.ts";
import type { Comment, Thread } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import type { MarkedLedger } from "./replay.ts";
import { markOf } from "./mark.ts";

/** The cells that a comment is about: lines that were in the file, and lines that the diff showed as removed. */
export interface Marked {
  ledger: MarkedLedger;
  lines: Cell[];
  removed: Cell[];
}

/** Law: cells keep their order, so a position among those that exist at one moment names the same cell for good. */
export function anchorOf({ ledger, lines, removed }: Marked): Anchor {
  const positions = (cells: Cell[]): number[] => {
    const wanted = new Set(cells);
    return ledger.lines.flatMap((cell, position) => (wanted.has(cell) ? position : []));
  };
  return { lines: positions(lines), removed: positions(removed) };
}

export function markedBy(ledgers: Ledgers, entry: Recorded<CommentEntry>): Marked {
  return afterRenames(ledgers, anchored(ledgers, entry));
}

function anchored(ledgers: Ledgers, { path, anchor, seq }: Recorded<CommentEntry>): Marked {
  const ledger = ledgers.of(path);
  const then = anchor ? ledger.lines.filter(({ addedBy }) => (addedBy?.flips[0] ?? 0) < seq) : [];
  const cells = (positions: number[] = []): Cell[] => positions.flatMap((position) => then[position] ?? []);
  return { ledger, lines: cells(anchor?.lines), removed: cells(anchor?.removed) };
}

/** The same lines under their file's new name, if all of them went with it. */
function afterRenames(ledgers: Ledgers, marked: Marked): Marked {
  const { ledger, lines } = marked;
  const gone = lines[0]?.removedBy.find(({ on, kind }) => on && kind === "whole");
  const path = gone && ledgers.renamedWith(gone);
  if (!gone || path === undefined) return marked;
  const next = ledgers.of(path);
  const [before, after] = [asOf(markOf(gone).origin.seq - 1), asOf(markOf(gone).origin.seq)];
  const old = ledger.lines.filter((cell) => isVisible(cell, before));
  const now = next.lines.filter((cell) => isVisible(cell, after));
  const splices = diff(visibleText(old, before), visibleText(now, after));
  const moved = lines.flatMap((cell) => {
    const index = old.indexOf(cell);
    const [, to = 0, , end = 0] = splices.findLast(([from]) => from <= index) ?? [];
    return index < to ? [] : (now[index - to + end] ?? []);
  });
  return moved.length < lines.length
    ? marked
    : afterRenames(ledgers, { ledger: next, lines: moved, removed: [] });
}

/** One of its lines has been changed or undone, or one that was removed is back. */
export function isOutdated({ lines, removed }: Marked): boolean {
  return lines.some((cell) => !isVisible(cell)) || removed.some((cell) => isVisible(cell));
}

/** Where cells are among the `shown` ones, by line numbers. If none is, both ends name the line that follows them. */
export function rangeOf(ledger: Ledger, cells: Cell[], shown: ReadonlySet<Cell>): [from: number, to: number] {
  const wanted = new Set(cells);
  const found: number[] = [];
  let [line, place] = [0, 0];
  for (const cell of ledger.lines) {
    if (wanted.has(cell)) place ||= line + 1;
    if (shown.has(cell)) line++;
    if (shown.has(cell) && wanted.has(cell)) found.push(line);
  }
  return [found[0] ?? place, found.at(-1) ?? place];
}

/** A thread's own comments. A fork also has those that its parent had yet to hear, on the turns that it inherits. */
export function commentsOf(ledgers: Ledgers, thread: Thread): Comment[] {
  const own = [...ledgers.history.comments.values()].filter(({ entry }) => entry.thread === thread.id);
  const { fork } = thread;
  if (!fork) return own;
  const turns = thread.turns.slice(0, fork.before - 1);
  const isInherited = ({ entry, sent }: Comment): boolean =>
    entry.seq < fork.seq &&
    (!sent || thread.feedback.some(({ comments }) => comments.includes(entry.seq))) &&
    turns.some(({ paths }) => paths.has(entry.path)) &&
    !isOnLeftOut(ledgers, thread, entry);
  return [...commentsOf(ledgers, fork.parent).filter(isInherited), ...own];
}

/** The comments in some feedback, without those that a fork did not inherit with it. */
export function commentsIn(ledgers: Ledgers, thread: Thread, feedback: FeedbackEntry[]): Comment[] {
  const ids = new Set(feedback.flatMap(({ comments }) => comments));
  return ids.size > 0 ? commentsOf(ledgers, thread).filter(({ entry }) => ids.has(entry.seq)) : [];
}

/** A turn that the thread left out wrote one of the comment's lines, or made the removal that it is about. */
function isOnLeftOut(ledgers: Ledgers, thread: Thread, entry: Recorded<CommentEntry>): boolean {
  const { lines, removed } = anchored(ledgers, entry);
  return [
    ...[...lines, ...removed].flatMap(({ addedBy }) => addedBy ?? []),
    ...removed.flatMap(({ removedBy }) => removedBy.filter(asOf(entry.seq))),
  ].some((edit) => isLeftOut(thread, ledgers.authorOf(edit)));
}
