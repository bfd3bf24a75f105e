import { z } from "zod";
import type { EditName } from "../../history/entry.ts";
import { findThreads } from "../../history/group.ts";
import type { Thread } from "../../history/history.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { type ThreadName, threadNameOf } from "../../history/lookup.ts";
import type { Scope } from "../../history/scope.ts";
import { pathsOf } from "../../history/select.ts";
import { always, declareCall, type RequestOf } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { capture, QUICK } from "../recording/capture.ts";
import type { Diff, FileDiff, Patch } from "../views/changes.ts";
import { total } from "./change.ts";
import { flagged } from "./flags.ts";
import { isAgentAsking, saveLastDiff } from "./last-diff.ts";
import { patchOf } from "./patch.ts";
import { judgeIn, otherThreads, type Waiting, waitingIn } from "./pending.ts";
import { fileDiff, review, type Reviewed } from "./review.ts";
import { aimOf, scopeOf } from "./scope-of.ts";
import { noteSeen, unseenAmong } from "./seen.ts";
import { ignoringSpace } from "./whitespace.ts";

type Render<T> = (file: NonNullable<Reviewed["file"]>, scope: Scope) => T;

const showing = {
  ...field.review,
  /** Leave out the lines that differ only in white space. */
  ignoreSpace: z.boolean().optional(),
  /**
   * The whole answer goes before the person's eyes, so a keep with `lastDiff` takes no more than it holds. It does not
   * count while it is an agent's command that asks.
   */
  reader: z.literal("person").optional(),
};

/** The pending changes of a thread, or of several as one. */
export const diff = declareCall({
  request: z.object({
    ...showing,
    /** Lines around each change. Without it, no lines at all. */ context: z.int().min(0).optional(),
    /** For a view that stays open: the `seq` of the first diff that it showed. What has come since is `unseen`. */
    openedAt: z.int().min(0).optional(),
  }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Diff> {
    const isSummary =
      request.context === undefined && request.since === undefined && !request.reveal && !request.ignoreSpace;
    const {
      rendered: unjudged,
      scope,
      ...about
    } = await reviewAll(
      core,
      request,
      (file) => ({
        file: fileDiff(core, file, request.context),
        signs: core.flagger.signsIn(file.shown),
        edits: file.edits,
      }),
      isSummary ? ({ change, edits = [] }) => change && { ...change, edits } : undefined,
    );
    const listed = unjudged.map(({ file: { hunks }, edits }) => ({ hunks, edits }));
    const rendered = scope ? flagged(unjudged, judgeIn(core, scope)) : [];
    const unseen = scope ? unseenAmong(core, scope.thread, listed, request.openedAt) : [];
    const shown = listed.flatMap(({ edits }) => edits.flat());
    if (scope && request.reader) await noteRead(core, scope, shown, request.context !== undefined);
    const [files, folders] = [
      rendered.filter(({ kind }) => kind !== "folder"),
      rendered.filter(({ kind }) => kind === "folder"),
    ];
    return {
      ...about,
      ...(scope?.thread.members && { threads: threadsBehind(scope.thread, rendered) }),
      seq: core.history.seq,
      ...total(files),
      files,
      folders,
      ...(unseen.length > 0 && { unseen }),
    };
  },
});

/** A diff as a patch that `git apply` takes. */
export const patch = declareCall({
  request: z.object({ ...showing, context: z.int().min(0).optional() }),
  openTo: "programs",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Patch> {
    const { rendered, scope, ...about } = await reviewAll(
      core,
      request,
      ({ shown, hunks, edits }, { thread }) => {
        const options = { context: request.context, namesTurns: thread.members !== undefined };
        return { text: patchOf(shown, hunks, core.ledgers.sources.readBlob, options), edits };
      },
    );
    if (scope && request.reader)
      await noteRead(
        core,
        scope,
        rendered.flatMap(({ edits }) => edits.flat()),
        true,
      );
    return { ...about, base64: Buffer.concat(rendered.map(({ text }) => text)).toString("base64") };
  },
});

/** A list of files says what a keep may take, but nobody has seen its hunks. */
async function noteRead(core: Core, scope: Scope, edits: EditName[], hasLines: boolean): Promise<void> {
  if (isAgentAsking(core)) return;
  await core.rightOfWay.writing(() => {
    saveLastDiff(core, scope.thread, edits);
    if (hasLines) noteSeen(core, scope, edits, core.history.seq);
  });
}

function threadsBehind(group: Thread, files: FileDiff[]): ThreadName[] {
  const ids = new Set(
    files.flatMap(({ hunks }) => hunks.flatMap(({ by }) => by.map(({ thread }) => thread.id))),
  );
  const latestFirst = [...new Set(group.turns.toReversed().map(({ thread }) => thread))];
  return latestFirst.filter(({ id }) => ids.has(id)).map(threadNameOf);
}

/** Each file is rendered as soon as it is reviewed, so that only one is in memory at a time. `recall` spares that work for a pending file. */
async function reviewAll<T>(
  core: Core,
  request: RequestOf<typeof patch>,
  render: Render<T>,
  recall?: (waiting: Waiting) => T | undefined,
): Promise<Omit<Patch, "base64" | "parts"> & { rendered: T[]; scope?: Scope }> {
  const named = request.thread === ALL_THREADS ? undefined : request.thread;
  const asked = named ?? request.turn ?? request.paths?.[0];
  if (core.history.threads.size === 0 && asked === undefined) return { rendered: [], parked: [], others: [] };
  // A wrong name is refused before the first capture, which can be long.
  findThreads(core.history, request.thread);
  await capture(core, QUICK);

  const aim = aimOf(core, request);
  const [{ thread }, scope] = [aim, scopeOf(aim, request)];
  const paths = new Set(pathsOf(core.ledgers, aim));
  const waiting = scope.turn || request.kept ? undefined : waitingIn(core, thread);
  const rendered: T[] = [];
  const [parked, spaceIgnored]: [string[], string[]] = [[], []];
  for (const path of paths) {
    const known = waiting?.get(path);
    if (waiting && !known) continue;
    const recalled = known && !known.parked ? recall?.(known) : undefined;
    if (recalled) {
      rendered.push(recalled);
      continue;
    }
    const { shown, partner, hasSpaceIgnored, isParked } = resuming(core, path, () => {
      const { file, partner: other, parked: hasParked } = review(core, scope, path, request);
      const visible = file && request.ignoreSpace ? ignoringSpace(file) : file;
      return {
        shown: visible && render(visible, scope),
        partner: file ? undefined : other,
        hasSpaceIgnored: changedLines(visible) < changedLines(file),
        isParked: hasParked,
      };
    });
    if (shown) rendered.push(shown);
    if (partner) paths.add(partner);
    if (hasSpaceIgnored) spaceIgnored.push(path);
    if (isParked) parked.push(path);
  }
  return {
    thread: threadNameOf(thread),
    scope,
    rendered,
    parked,
    ...(spaceIgnored.length > 0 && { spaceIgnored }),
    others: otherThreads(core, thread),
  };
}

/** A call that keeps giving way to hooks would never end if it rendered each file anew. */
function resuming<T>({ rightOfWay: { resumed }, memo, store }: Core, path: string, work: () => T): T {
  const key = `${store.blobs.secrets.versions.size} ${path}`;
  return resumed ? memo.get(resumed, key, () => ({ value: work(), paths: [path] })) : work();
}

function changedLines(file: Reviewed["file"]): number {
  const { added, removed } = total(file?.hunks ?? []);
  return added + removed;
}
