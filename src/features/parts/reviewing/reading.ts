// Reads a thread's work in every workspace that holds some.

import { resolve } from "node:path";
import { holdsSingleFiles } from "../../../disk/paths.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import type { Call, RequestOf } from "../../../engine/core/call.ts";
import type { Diff, Images, PartPlace, Patch } from "../../../engine/views/changes.ts";
import type { CommitPlan } from "../../../engine/views/commits.ts";
import { splitHunkId } from "../../../engine/views/parts.ts";
import type { Log, Overview, Status, ThreadStatus, TurnView } from "../../../engine/views/threads.ts";
import { faultData } from "../../../fault.ts";
import { ALL_THREADS } from "../../../history/ids.ts";
import { printedWord } from "../../../printed-word.ts";
import { ifStillThere, placeOf, type Reach, type Span, spansOf } from "../span.ts";
import { holdsOtherWork, namesFiles, ownerAmong, type Selecting, type Share, shareOut } from "./shares.ts";

type Asking<Name extends keyof typeof ENGINE_CALLS> = RequestOf<(typeof ENGINE_CALLS)[Name]>;

export async function diffWhole(reach: Reach, request: Asking<"diff">): Promise<Diff> {
  const { own, others } = await sharesOf(reach, request);
  if (others.length === 0) return reach.call(reach.root, ENGINE_CALLS.diff, request);
  // An open view goes by the `seq` of its own workspace, so that is asked even where it has no share.
  const asked = own ?? { thread: request.thread, since: Number.MAX_SAFE_INTEGER };
  const [diff, parts] = await Promise.all([
    reach.call(reach.root, ENGINE_CALLS.diff, asked).catch(unlessCaptureIsOff),
    inOthers(reach, ENGINE_CALLS.diff, others),
  ]);
  const nothing = { seq: 0, added: 0, removed: 0, files: [], folders: [], parked: [], others: [] };
  return { ...(diff ?? { ...nothing, thread: parts[0]?.thread }), parts };
}

/** A conversation that began in a home folder has all its work elsewhere. */
function unlessCaptureIsOff(error: unknown): undefined {
  if (faultData(error).code !== "capture-off") throw error;
}

/** A patch is for one workspace. It only names the others. */
export async function patchWhole(reach: Reach, request: Asking<"patch">): Promise<Patch> {
  const { own, others } = await sharesOf(reach, request);
  if (namesFiles(request) || others.length === 0) return reach.call(reach.root, ENGINE_CALLS.patch, request);
  const lists = others.map((share) => ({
    ...share,
    request: { ...share.request, context: undefined, reader: undefined },
  }));
  const parts = (await inOthers(reach, ENGINE_CALLS.diff, lists)).filter(({ files }) => files.length > 0);
  const here = own && (await reach.call(reach.root, ENGINE_CALLS.patch, own).catch(unlessCaptureIsOff));
  const patch = here ?? { base64: "", parked: [], others: [] };
  return parts.length > 0 ? { ...patch, parts: parts.map(({ root, prefix }) => ({ root, prefix })) } : patch;
}

export async function logWhole(reach: Reach, request: Asking<"log">): Promise<Log> {
  const {
    own,
    others: [other],
  } = await sharesOf(reach, request);
  if (request.paths && !own && other) return logElsewhere(reach, other);
  const log = await reach.call(reach.root, ENGINE_CALLS.log, request);
  for (const span of request.paths ? [] : await spansOf(reach, request.thread)) {
    const { thread: id } = span.own;
    await addParts(
      reach,
      span,
      log.turns.filter(({ thread }) => thread.id === id || log.thread?.id === id),
    );
  }
  return log;
}

/** The turns that changed some files of one other workspace. */
async function logElsewhere(reach: Reach, { root, request }: Share<Asking<"log">>): Promise<Log> {
  const log = await reach.call(root, ENGINE_CALLS.log, request);
  const nothing = { added: 0, removed: 0, files: [], folders: [], notCovered: [], byGit: [], flags: [] };
  const turns = log.turns.map((turn) => ({
    ...turn,
    ...nothing,
    parts: [{ ...turn, ...placeOf(reach.root, root) }],
  }));
  return { ...log, turns, others: [] };
}

/** Gives each of a thread's turns its `parts`. */
async function addParts(reach: Reach, { others }: Span, listed: TurnView[]): Promise<void> {
  const byNumber = new Map(listed.map((turn) => [turn.number, turn]));
  const shares = others.flatMap(({ root, thread, turns }) => {
    const turn = turns.filter((number) => byNumber.has(number));
    return turn.length > 0 ? { root, request: { thread, turn } } : [];
  });
  for (const { root, prefix, turns } of await inOthers(reach, ENGINE_CALLS.log, shares))
    for (const part of turns) {
      const turn = byNumber.get(part.number);
      if (turn) turn.parts = [...(turn.parts ?? []), { ...part, root, prefix }];
    }
}

export async function overviewWhole(reach: Reach, request: Asking<"overview">): Promise<Overview> {
  const overview = await reach.call(reach.root, ENGINE_CALLS.overview, request);
  const parts = await inOthers(reach, ENGINE_CALLS.overview, (await sharesOf(reach, request)).others);
  if (parts.length === 0) return overview;
  const sum = (name: keyof Overview["tally"]): number =>
    parts.reduce((count, { tally }) => count + tally[name], overview.tally[name]);
  return {
    ...withParts(overview, parts),
    tally: { left: sum("left"), kept: sum("kept"), undone: sum("undone") },
  };
}

export async function statusWhole(reach: Reach, request: Asking<"status">): Promise<Status> {
  const status = await reach.call(reach.root, ENGINE_CALLS.status, request);
  const spans =
    status.threads.length > 0
      ? await spansOf(
          reach,
          status.threads.map(({ id }) => id),
        )
      : [];
  for (const span of spans) {
    const isOthers = await Promise.all(span.others.map((part) => holdsOtherWork(reach, part)));
    span.others = span.others.filter((_, index) => !isOthers[index]);
  }
  const roots = new Set(spans.flatMap(({ others }) => others.map(({ root }) => root)));
  const elsewhere = await inOthers(
    reach,
    ENGINE_CALLS.status,
    Array.from(roots, (root) => ({ root, request: {} })),
  );
  const partsOf = ({ others }: Span): (PartPlace & ThreadStatus)[] =>
    elsewhere.flatMap(({ root, prefix, threads }) => {
      const part = threads.find(({ id }) =>
        others.some((other) => other.root === root && other.thread === id),
      );
      return part ? { ...part, root, prefix } : [];
    });
  const threads = status.threads.map((thread) => {
    const span = spans.find(({ own }) => own.thread === thread.id);
    return span ? withParts(thread, partsOf(span)) : thread;
  });
  return { ...status, threads };
}

/** A commit is of one workspace. Its plan names the others in which the same threads have kept work. */
export async function planCommitWhole(reach: Reach, request: Asking<"planCommit">): Promise<CommitPlan> {
  const plan = await reach.call(reach.root, ENGINE_CALLS.planCommit, request);
  const { others } = await sharesOf(reach, { thread: request.thread ?? ALL_THREADS });
  const inProjects = others.filter(({ root }) => !holdsSingleFiles(root));
  const notes = (await inOthers(reach, ENGINE_CALLS.overview, inProjects))
    .filter(({ tally }) => tally.kept > 0)
    .map(
      ({ root }) =>
        `Work was kept in another workspace too: keepundo -C ${printedWord(root)} ${request.verb}`,
    );
  return { ...plan, notes: [...plan.notes, ...notes] };
}

export async function imagesWhole(reach: Reach, request: Asking<"images">): Promise<Images> {
  const { own, others } = await sharesOf(reach, { ...request, paths: [request.path] });
  const [other] = own ? [] : others;
  if (!other) return reach.call(reach.root, ENGINE_CALLS.images, request);
  return reach.call(other.root, ENGINE_CALLS.images, {
    ...other.request,
    path: resolve(reach.root, request.path),
  });
}

export async function seeWhole(reach: Reach, request: Asking<"see">): Promise<void> {
  const spans = await spansOf(reach, request.thread);
  const ownerOf = ownerAmong(reach.root, spans);
  for (const { root, request: share } of (await shareOut(reach, spans, request)).shares) {
    const files = request.files
      .filter(({ path }) => ownerOf(path) === root)
      .map(({ path, hunks }) => ({
        path: resolve(reach.root, path),
        hunks: hunks.map((id) => splitHunkId(id).id),
      }));
    // Its `seq` is not one of another workspace's. There, the hunks' ids alone say what was seen.
    if (root === reach.root || files.length > 0)
      await reach.call(root, ENGINE_CALLS.see, {
        ...share,
        files,
        seq: root === reach.root ? request.seq : 0,
      });
  }
}

/** A thread's counts are those of all its parts. */
function withParts<Own extends ThreadStatus>(own: Own, parts: (PartPlace & ThreadStatus)[]): Own {
  const sum = (countOf: (thread: ThreadStatus) => number): number =>
    parts.reduce((count, part) => count + countOf(part), countOf(own));
  return {
    ...own,
    files: sum(({ files }) => files),
    parked: sum(({ parked }) => parked),
    pending: {
      files: sum(({ pending }) => pending.files),
      added: sum(({ pending }) => pending.added),
      removed: sum(({ pending }) => pending.removed),
    },
    parts: parts.map(({ root, prefix, pending, flagged }) => ({ root, prefix, pending, flagged })),
  };
}

async function sharesOf<Request extends Selecting>(
  reach: Reach,
  request: Request,
): Promise<{ own: Request | undefined; others: Share<Request>[] }> {
  const spans = await spansOf(reach, request.thread);
  const { shares } = await shareOut(reach, spans, request);
  const others = shares.filter(({ root }) => root !== reach.root);
  return {
    own: others.length > 0 ? shares.find(({ root }) => root === reach.root)?.request : request,
    others,
  };
}

async function inOthers<Request, Answer extends object>(
  { root: asker, call }: Reach,
  asked: Call<Request, Promise<Answer>>,
  shares: Share<NoInfer<Request>>[],
): Promise<(PartPlace & Answer)[]> {
  const answers = shares.map(async ({ root, request }) => {
    const answer = (await ifStillThere(root, call(root, asked, request))) as Answer | undefined;
    return answer ? [{ ...answer, ...placeOf(asker, root) }] : [];
  });
  return (await Promise.all(answers)).flat();
}
