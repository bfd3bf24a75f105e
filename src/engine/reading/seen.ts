import { z } from "zod";
import type { EditName } from "../../history/entry.ts";
import { membersOf, type Thread } from "../../history/history.ts";
import { nameOfEdit } from "../../history/mark.ts";
import { momentOf } from "../../history/replay.ts";
import { type Scope, scoped } from "../../history/scope.ts";
import type { EditId } from "../../ledger/ledger.ts";
import { cutFrom } from "../../ledger/parting/part.ts";
import type { Store } from "../../store/store.ts";
import { always, declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { userPath } from "../core/locate.ts";
import type { HunkView } from "../views/changes.ts";
import type { Bookmark } from "../views/threads.ts";
import { waitingIn } from "./pending.ts";
import { aimOf, scopeOf } from "./scope-of.ts";

// What the person has had in view, in any client. It is kept by edit and not by hunk, since a hunk's id differs from one
// scope to the next and changes when its neighbours do.

/**
 * A review begins when the person looks at a thread's changes, and lasts while anything that it has listed is pending.
 * What was there at its start is what the person came to decide. What comes later is new until it has been in view.
 */
interface Review {
  began: number;
  /** It has listed every edit up to this event. */
  listed: number;
}

/** A file's hunks, and the edits of each. */
export interface ListedHunks {
  hunks: HunkView[];
  edits: EditName[][];
}

/**
 * Records that the person has had these hunks in view, so that no client's diff names them as `unseen`.
 * A hunk that has changed since it was shown has another id, and so stays unseen.
 */
export const see = declareCall({
  request: z.object({
    thread: field.threads.unwrap(),
    /** The `seq` of the diff that showed the hunks, and its scope. */
    seq: z.int().min(0),
    ...z.object(field.review).pick({ turn: true, kept: true, undone: true, since: true }).shape,
    files: z.array(z.object({ path: z.string(), hunks: z.array(field.name) })),
  }),
  openTo: "page",
  isRepeatable: always,
  run(core, request): void {
    const { ledgers, root } = core;
    const scope = { ...scopeOf(aimOf(core, request), request), undone: request.undone };
    const edits = request.files.flatMap(({ path, hunks }) =>
      scoped(ledgers, ledgers.of(userPath(root, path)), scope).hunks.flatMap((hunk) =>
        hunks.includes(hunk.id) ? hunk.edits.map(nameOfEdit) : [],
      ),
    );
    noteSeen(core, scope, edits, request.seq);
  },
});

/** These edits were in view, in a diff of the workspace as it was at the event `seq`. */
export function noteSeen(core: Core, scope: Scope, edits: EditName[], seq: number): void {
  const { history, store } = core;
  const seen = new Map<string, Set<EditId>>();
  for (const [holder, id] of edits) seen.set(holder, (seen.get(holder) ?? seenIn(store, holder)).add(id));
  const notes = Array.from(seen, ([path, ids]): [string, unknown] => [noteOf(path), [...ids]]);
  // One turn's diff says nothing of what the others did.
  const lookedAt = scope.turn ? 0 : Math.min(seq, history.seq);
  const threads = underReview(core, scope.thread);
  for (const thread of threads)
    if (lookedAt > lastLook(store, thread)) notes.push([`looked ${thread.id}`, lookedAt]);
  core.commit({ notes: Object.fromEntries(notes) });
  for (const thread of threads) saveReview(core, thread, joined(core, reviewUnderWay(core, thread), seq));
}

/** Each thread has a review of its own, so that a hunk is new, or is not, in every view. */
function underReview(core: Core, thread: Thread): Thread[] {
  return thread.members ? membersOf(thread).filter((member) => waitingIn(core, member).size > 0) : [thread];
}

/** The ids of the pending hunks that are new. The review has then listed them, so it lasts until they are decided. */
export function unseenAmong(core: Core, thread: Thread, files: ListedHunks[], openedAt?: number): string[] {
  const isBy =
    (member: Thread) =>
    ({ by }: HunkView) =>
      member === thread || by.some((each) => each.thread.id === member.id);
  return [
    ...new Set(
      underReview(core, thread).flatMap((member) => unseenIn(core, member, files, isBy(member), openedAt)),
    ),
  ];
}

function unseenIn(
  core: Core,
  thread: Thread,
  files: ListedHunks[],
  isOwn: (hunk: HunkView) => boolean,
  openedAt?: number,
): string[] {
  const underWay = reviewUnderWay(core, thread);
  const review = openedAt === undefined ? underWay : joined(core, underWay, openedAt);
  if (!review) return [];
  const wasSeen = seenTest(core.store);
  const isNew = (edit: EditName): boolean => momentOf(edit[1]) > review.began && !wasSeen(edit);
  const unseen = files.flatMap(({ hunks, edits }) =>
    hunks.filter(
      (hunk, index) =>
        hunk.standing === "pending" && hunk.seq > review.began && isOwn(hunk) && edits[index]?.some(isNew),
    ),
  );
  const listed = unseen.reduce((latest, { seq }) => Math.max(latest, seq), review.listed);
  saveReview(core, thread, { ...review, listed });
  return unseen.map(({ id }) => id);
}

/** An edit is behind the person once it has been in view, or if it came before their last look and is decided. */
export function howFarSeen(core: Core, thread: Thread): Pick<Bookmark, "seen" | "seenIn"> {
  const { store } = core;
  const lookedAt = membersOf(thread).reduce((last, member) => Math.max(last, lastLook(store, member)), 0);
  if (lookedAt === 0) return { seen: 0, seenIn: {} };
  const wasSeen = seenTest(store);
  const upTo = new Map(Array.from(thread.paths, (path) => [path, lookedAt]));
  for (const [path, { edits = [] }] of waitingIn(core, thread)) {
    const missed = edits.flat().filter((edit) => !wasSeen(edit));
    upTo.set(
      path,
      missed.reduce((least, [, id]) => Math.min(least, momentOf(id) - 1), lookedAt),
    );
  }
  const seen = [...upTo.values()].reduce((least, seq) => Math.min(least, seq), lookedAt);
  return { seen, seenIn: Object.fromEntries([...upTo].filter(([, seq]) => seq > seen)) };
}

/** For a pruning: forgets the edits that leave the store, and with the last of them the path's name. */
export function dropSeen(store: Store, path: string, stays: (moment: number) => boolean): void {
  const left = [...seenIn(store, path)].filter((id) => stays(momentOf(id)));
  store.putNote(noteOf(path), left.length > 0 ? left : undefined);
}

/** A fork goes on with its parent's review, as it does with its parent's pending hunks. */
function storedReview(store: Store, { id, fork }: Thread): Review | undefined {
  return store.note<Review>(`review ${id}`) ?? (fork && storedReview(store, fork.parent));
}

/** The `seq` of the latest diff of which any hunk was in view. */
function lastLook(store: Store, { id, fork }: Thread): number {
  return store.note<number>(`looked ${id}`) ?? (fork ? Math.min(fork.seq, lastLook(store, fork.parent)) : 0);
}

function reviewUnderWay(core: Core, thread: Thread): Review | undefined {
  const review = storedReview(core.store, thread);
  if (!review) return undefined;
  const isListed = ([, id]: EditName): boolean => momentOf(id) <= review.listed;
  const waiting = [...waitingIn(core, thread).values()];
  return waiting.some(({ edits }) => edits?.some((hunk) => hunk.some(isListed))) ? review : undefined;
}

/** The review once a client has shown the thread as it was at some event. If none is under way, that begins one. */
function joined({ history }: Core, review: Review | undefined, shownAt: number): Review {
  const seq = Math.min(shownAt, history.seq);
  return { began: Math.min(review?.began ?? seq, seq), listed: Math.max(review?.listed ?? seq, seq) };
}

function saveReview(core: Core, thread: Thread, review: Review): void {
  const old = storedReview(core.store, thread);
  if (old?.began !== review.began || old.listed !== review.listed)
    core.commit({ notes: { [`review ${thread.id}`]: review } });
}

function noteOf(path: string): string {
  return `seen ${JSON.stringify(path)}`;
}

function seenIn(store: Store, path: string): Set<EditId> {
  return new Set(store.note<EditId[]>(noteOf(path)));
}

/** Reads each path's note once. */
function seenTest(store: Store): (edit: EditName) => boolean {
  const read = new Map<string, Set<EditId>>();
  return ([path, id]) => {
    const seen = read.get(path) ?? seenIn(store, path);
    read.set(path, seen);
    return isAmong(seen, id);
  };
}

/** A part that was cut from an edit, such as `12.0/1`, was seen if the whole was. */
export function isAmong(seen: Set<EditId>, id: EditId | undefined): boolean {
  return id !== undefined && (seen.has(id) || isAmong(seen, cutFrom(id)));
}
