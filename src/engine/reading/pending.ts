import type { EditName } from "../../history/entry.ts";
import { hasKeep, type Thread } from "../../history/history.ts";
import { type ThreadName, threadNameOf } from "../../history/lookup.ts";
import { byPath } from "../../history/path.ts";
import { editsOf, familyIn, type Scope, turnsOf } from "../../history/scope.ts";
import { reachOf } from "../../history/select.ts";
import { standingOf } from "../../history/standing.ts";
import type { Core } from "../core/core.ts";
import { DAMAGED, unlessDamaged } from "../core/damage.ts";
import type { FileSigns, RiskFinder } from "../core/feature.ts";
import type { Counts } from "../views/changes.ts";
import type { ThreadStatus } from "../views/threads.ts";
import { total } from "./change.ts";
import { flagsOf, type Unjudged } from "./flags.ts";
import { PathFacts } from "./path-facts.ts";
import { fileDiff, review } from "./review.ts";

/** One path of a thread that has something to show. */
export interface Waiting {
  /** Its pending diff, without lines. Missing for the old name of a rename. */
  change?: Unjudged;
  /** Those of each of its hunks. */
  edits?: EditName[][];
  /** Missing for a folder too. */
  counts?: Counts;
  parked?: boolean;
  damaged?: true;
}

export const WAITING: PathFacts<Waiting> = new PathFacts("waiting", (core, thread, path) => {
  const author = soleAuthorIn(core, thread, path);
  return author ? WAITING.at(core, author, path) : waitingAt(core, thread, path);
});

/** How much of a thread waits for review. */
export function pendingOf(
  core: Core,
  thread: Thread,
): Pick<ThreadStatus, "pending" | "flagged" | "parked" | "damaged"> {
  const paths = [...waitingIn(core, thread)];
  const files = paths.flatMap(([, { counts }]) => counts ?? []);
  const judge = judgeIn(core, { thread });
  return {
    flagged: paths
      .flatMap(([path, { change }]) => {
        const flags = change ? flagsOf(change, judge) : [];
        return flags.length > 0 ? { path, flags } : [];
      })
      .sort(byPath),
    pending: { files: files.length, ...total(files) },
    parked: paths.filter(([, { parked }]) => parked).length,
    damaged: paths.flatMap(([path, { damaged }]) => (damaged ? { path, reason: DAMAGED } : [])),
  };
}

export function otherThreads(core: Core, own: Thread): ThreadName[] {
  const isPending = (thread: Thread): boolean => {
    for (const [path, { counts }] of waitingIn(core, thread))
      if (counts && !isShared(core, thread, own, path)) return true;
    return false;
  };
  return [...core.history.threads.values()]
    .filter((thread) => thread !== own && !own.members?.has(thread) && !thread.shelf && isPending(thread))
    .map(threadNameOf)
    .reverse();
}

/** The paths of a thread that have pending or parked hunks. */
export function waitingIn(core: Core, thread: Thread): ReadonlyMap<string, Waiting> {
  return WAITING.of(core, thread);
}

/** Judges one file among the others of its scope. Pending lines may have moved to where they are already kept. */
export function judgeIn(core: Core, scope: Scope): RiskFinder {
  const { thread, turn, kept, since } = scope;
  const of = (wanted: Scope, paths: Iterable<string>): FileSigns[] =>
    [...paths].flatMap((path) => signsAt(core, wanted, path) ?? []);
  if (turn || kept || since !== undefined)
    return core.flagger.judgeAmong(() =>
      of(
        scope,
        reachOf(
          core.ledgers,
          thread,
          (turnsOf(scope) ?? [thread]).flatMap(({ paths }) => [...paths]),
        ),
      ),
    );
  return core.flagger.judgeAmong(
    () => [...waitingIn(core, thread).values()].flatMap(({ change }) => change?.signs ?? []),
    () =>
      of(
        { thread, kept: true },
        reachOf(
          core.ledgers,
          thread,
          [...thread.paths].filter((path) => hasKeep(core.history, path)),
        ),
      ),
  );
}

function signsAt(core: Core, scope: Scope, path: string): FileSigns | undefined {
  const { thread, kept, since } = scope;
  const turns = turnsOf(scope)
    ?.map(({ number }) => number)
    .join();
  return core.memo.get(thread, `${turns} ${kept} ${since} ${path}`, () => {
    const reviewed = unlessDamaged(() => review(core, scope, path));
    const { file, partner = path } = reviewed === DAMAGED ? { file: undefined, partner: path } : reviewed;
    return { value: file && core.flagger.signsIn(file.shown), paths: [path, partner] };
  });
}

/** What a fork and its parent have in common is not other work. */
function isShared({ ledgers }: Core, thread: Thread, own: Thread, path: string): boolean {
  if (thread.turns[0] !== own.turns[0]) return false;
  const apart = new Set(thread.turns.filter((turn, index) => turn !== own.turns[index]));
  const edits = familyIn(ledgers, path, { thread }).flatMap((each) =>
    editsOf(ledgers, ledgers.of(each), thread, apart),
  );
  return !edits.some((edit) => standingOf(ledgers, edit) === "pending");
}

/** The one member of a group that has changed a path. The group's review of the path is then that member's. */
function soleAuthorIn({ ledgers }: Core, group: Thread, path: string): Thread | undefined {
  const authors = [...(group.members ?? [])].filter(({ paths }) => paths.has(path));
  const isSole = authors.length === 1 && familyIn(ledgers, path, { thread: group }).length === 1;
  return isSole ? authors[0] : undefined;
}

function waitingAt(core: Core, thread: Thread, path: string): Waiting | undefined {
  const reviewed = unlessDamaged(() => review(core, { thread }, path));
  if (reviewed === DAMAGED) return { damaged: true };
  const { file, parked, partner } = reviewed;
  const change = file && { file: fileDiff(core, file), signs: core.flagger.signsIn(file.shown) };
  const counts = change && change.file.kind !== "folder" ? total([change.file]) : undefined;
  return file || parked || partner ? { change, edits: file?.edits, counts, parked } : undefined;
}
