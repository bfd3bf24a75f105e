import { z } from "zod";
import { always, declareCall, type RequestOf } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { charsetOf } from "../../engine/reading/charset.ts";
import * as field from "../../engine/views/fields.ts";
import { recordedPath } from "../../engine/core/recorded-path.ts";
import { redacted } from "../../engine/core/redact.ts";
import { secretTest } from "../../engine/core/stored-text.ts";
import { redactedLine } from "../../engine/reading/change.ts";
import { waitingIn } from "../../engine/reading/pending.ts";
import { capture, tryCapture, QUICK } from "../../engine/recording/capture.ts";
import { Fault } from "../../fault.ts";
import {
  anchorOf,
  commentsOf,
  isOutdated,
  type CommentedCells,
  markedBy,
  numbered,
} from "../../history/comments.ts";
import { kindOf } from "../../history/content.ts";
import type { Comment, Thread } from "../../history/history.ts";
import { findThreads, latestFirst, requireSingle } from "../../history/group.ts";
import { findTurn, threadNameOf } from "../../history/lookup.ts";
import { type Scope, scoped, type ScopedFile } from "../../history/scope.ts";
import { notChanged, reaches } from "../../history/select.ts";
import { asOf, type Cell, isVisible, render } from "../../ledger/ledger.ts";
import { addresseeIn } from "./addressee.ts";
import type { Comments, CommentView } from "./views.ts";

const MAX_LINES = 2000;

const diffScope = {
  thread: field.threads,
  turn: field.turn.optional(),
  kept: field.review.kept,
  since: field.review.since,
};

/**
 * A draft comment on lines of a thread's diff. It follows them through later edits.
 * In the diff of several threads, it goes to the one whose change it is on.
 */
export const comment = declareCall({
  request: z.object({
    ...diffScope,
    path: z.string(),
    text: field.words,
    /** Lines on each side of that diff. With neither, the comment is about the whole file. */
    old: field.range.optional(),
    new: field.range.optional(),
    /** Of the file in that diff. With any other, the numbers are refused. */
    revision: field.name.optional(),
  }),
  openTo: "page",
  async run(core, request): Promise<CommentView> {
    const { history, ledgers } = core;
    const thread = findThreads(history, request.thread);
    await capture(core, QUICK);
    // A diff shows a renamed file under its new name. A turn's diff has the name that the file had then.
    const [named, scope] = [recordedPath(core, request.path), scopeOf(thread, request)];
    const path = scoped(ledgers, ledgers.of(named), scope).newPath ?? named;
    if (!reaches(ledgers, thread, path)) throw notChanged(history, thread, path);
    if (request.revision && request.revision !== ledgers.revisionOf(path))
      throw new Fault("stale", `${path} has changed since its lines were picked.`, "Pick them again.");

    const file = scoped(ledgers, ledgers.of(path), scope);
    const sealed =
      secretTest(core)(path) || [file.before, file.after].some((side) => kindOf(side) === "sealed");
    const cells = sealed || !(request.new ?? request.old) ? undefined : picked(file, request);
    const anchor = cells && anchorOf(ledgers, cells);
    const { id } = thread.members ? addresseeIn(ledgers, thread, file, cells) : thread;
    const [entry] = core.commit({
      entries: [{ kind: "comment", thread: id, path, anchor, text: redacted(core, request.text) }],
    });
    return commentView(core, findComment(core, entry?.seq ?? 0));
  },
});

export const editComment = declareCall({
  request: z.object({
    comment: z.int(),
    /** Without it, the comment is removed. */ text: field.words.optional(),
  }),
  openTo: "page",
  run(core, { comment: id, text }): void {
    if (findComment(core, id).sent && text !== undefined)
      throw new Fault("usage", `Comment ${id} has been sent.`, "Write a new one.");
    core.commit({ entries: [{ kind: "reworded", comment: id, text: text && redacted(core, text) }] });
  },
});

export const comments = declareCall({
  request: z.object(diffScope),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Comments> {
    const thread = findThreads(core.history, request.thread);
    const all = listedIn(core, thread);
    if (all.length > 0) await tryCapture(core, QUICK);
    const scope = scopeOf(thread, request);
    const files = new Map<string, ScopedFile>();
    const views = all.map(({ comment: each, to }) => {
      const marked = markedBy(core.ledgers, each.entry);
      const { path } = marked.ledger;
      const file = files.get(path) ?? scoped(core.ledgers, core.ledgers.of(path), scope);
      files.set(path, file);
      return { ...commentView(core, each), place: placeIn(file, marked), thread: to && threadNameOf(to) };
    });
    return { thread: threadNameOf(thread), comments: views };
  },
});

export function commentView(core: Core, { entry, text, sent }: Comment): CommentView {
  const marked = markedBy(core.ledgers, entry);
  const [{ seq: id, at }, { ledger }] = [entry, marked];
  const { path } = ledger;
  const cells = numbered(marked);
  const state = isOutdated(marked) ? "outdated" : sent ? "sent" : "draft";
  const shown = cells.filter(({ cell }) => isVisible(cell));
  const [first, last] = [shown[0] ?? cells[0], shown.at(-1) ?? cells[0]];
  if (!first || !last) return { id, at, path, text, state, sent, quote: [] };

  const removed = new Set(marked.removed);
  const content = render(ledger, asOf(Math.max(id, marked.lines[0]?.addedBy?.flips[0] ?? 0)));
  // A file can become a secret after it was commented on.
  const quoted = [path, entry.path].some(secretTest(core)) ? [] : cells;
  const charset = charsetOf(core, path);
  const quote = quoted.map(({ cell }) => ({
    sign: removed.has(cell) ? ("-" as const) : (" " as const),
    text: redactedLine(core, cell.text, content, charset),
  }));
  return { id, at, path, text, state, sent, lines: [first.line, last.line], quote };
}

/** Of several threads: every draft, and what was sent to those that still have pending work. */
function listedIn(core: Core, thread: Thread): { comment: Comment; to?: Thread }[] {
  if (!thread.members) return commentsOf(core.ledgers, thread).map((each) => ({ comment: each }));
  // What a fork has inherited is listed once, as the fork's.
  const addressees = new Map<Comment, Thread>();
  for (const member of latestFirst(core.history, thread).reverse())
    for (const each of commentsOf(core.ledgers, member))
      if (!each.sent || waitingIn(core, member).size > 0) addressees.set(each, member);
  return Array.from(addressees, ([each, to]) => ({ comment: each, to })).sort(
    (a, b) => a.comment.entry.seq - b.comment.entry.seq,
  );
}

function scopeOf(thread: Thread, { turn, kept, since }: RequestOf<typeof comments>): Scope {
  const shown = turn === undefined ? undefined : findTurn(requireSingle(thread, "A turn's number"), turn);
  return { thread, turn: shown, undone: true, kept, since };
}

function picked({ cells, ledger }: ScopedFile, request: RequestOf<typeof comment>): CommentedCells {
  const within = (side: Cell[], name: string, range: [number, number] | undefined): Cell[] => {
    if (!range) return [];
    const [from, to] = range;
    if (to - from >= MAX_LINES)
      throw new Fault(
        "usage",
        `A comment holds at most ${MAX_LINES} lines.`,
        "Comment on the whole file instead.",
      );
    if (from <= to && to <= side.length) return side.slice(from - 1, to);
    const message = `The ${name} side of ${ledger.path} has no lines ${from} to ${to}; it has ${side.length}.`;
    throw new Fault("usage", message, "Name lines that it has, or none for the whole file.");
  };
  const old = within(cells.before, "old", request.old);
  const stays = new Set(cells.after);
  return {
    ledger,
    lines: [...within(cells.after, "new", request.new), ...old.filter((cell) => stays.has(cell))],
    removed: old.filter((cell) => !stays.has(cell)),
  };
}

/** The last of a comment's lines that a diff has. */
function placeIn({ cells }: ScopedFile, { lines, removed }: CommentedCells): CommentView["place"] {
  const marked = new Set([...lines, ...removed]);
  const last = (side: Cell[]): number => side.findLastIndex((cell) => marked.has(cell)) + 1;
  const [now, old] = [last(cells.after), last(cells.before)];
  return now > 0 ? { side: "new", line: now } : old > 0 ? { side: "old", line: old } : undefined;
}

function findComment({ history }: Core, id: number): Comment {
  const found = history.comments.get(id);
  if (found) return found;
  throw new Fault("unknown-comment", `There is no comment ${id}.`, "`keepundo comment` lists them.");
}
