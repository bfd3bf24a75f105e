import { z } from "zod";
import { changeOf, type History, seqOf } from "../../history/history.ts";
import {
  cutoffsOf,
  livingComments,
  momentBefore,
  type Pins,
  pinsOf,
  withComments,
} from "../../history/retention/cutoffs.ts";
import { foldingOf, goneIn } from "../../history/retention/folding/folds.ts";
import type { Pruning } from "../../history/retention/prune.ts";
import { rehearsed } from "../../history/retention/rehearsal.ts";
import { sweep } from "../../store/sweep.ts";
import { declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { cachesOf, clearCaches } from "../core/feature.ts";
import { Unlocked } from "../core/unlocked.ts";
import { isRunning } from "../core/windows.ts";
import { tryCapture } from "../recording/capture.ts";
import { ageingCopies } from "../recording/ignored-copies.ts";
import { DAY } from "../settings/settings.ts";
import type { GcReport, StoreStatus } from "../views/store.ts";
import { longCommitted } from "./committed.ts";
import { type Dropped, droppedBy, prune } from "./prune.ts";
import { removeGone } from "./stores.ts";

/** When the limits were last applied, and how large that left the store. */
interface LastRun {
  at: number;
  bytes: number;
  /** The size limit, if the store was still over it. */
  over?: number;
}

/** A store that is over its limit is taken down to this share of it, so that it is not over it again at once. */
const HEADROOM = 0.9;
/** About what a change takes in the journal. */
const CHANGE_BYTES = 300;

/** Applies the age and size limits now, and gives the space back. */
export const gc = declareCall({
  request: z.object({ dryRun: z.boolean().optional() }),
  openTo: "programs",
  async run(core, { dryRun }): Promise<Unlocked<GcReport>> {
    const { store, places } = core;
    const before = store.size();
    const dropped = await applyLimits(core, Date.now(), { dryRun });
    if (!dryRun && core.tree.root) {
      store.facts.dropAll();
      sweep(store, places.key);
      store.shrink();
      store.rebuild();
    }
    const gone = await removeGone(core, Date.now(), { dryRun });
    const cleared = cachesOf(core.extensions).reduce((sum, cache) => sum + cache.size(places, core.root), 0);
    const report = {
      ...dropped,
      before,
      store: storeStatus(core),
      limits: core.settings.retention,
      gone,
      cleared,
    };
    return new Unlocked(async () => {
      if (!dryRun) await clearCaches(core);
      return report;
    });
  },
});

/**
 * The same by itself, for an idle workspace: daily, and whenever the store outgrows its limit. Age is counted from the
 * last time, so that a clock that is wrong for a while takes nothing.
 */
export async function gcIfDue(core: Core): Promise<void> {
  const { store, history, tree } = core;
  if (!tree.root) return;
  const [now, last] = [Date.now(), store.note<LastRun>("gc")];
  const limit = sizeLimit(core);
  // What could not be dropped last time cannot be now, until the store has grown or the limit has changed.
  const isOver = last?.over
    ? last.over !== limit || store.size() > last.bytes + limit / 10
    : store.size() > limit;
  const interval = Math.min(DAY, (core.settings.retention.days * DAY) / 30);
  if (!last || last.at > now) store.putNote("gc", { bytes: 0, ...last, at: now } satisfies LastRun);
  const isQuiet = [...history.open].every(({ outcome }) => outcome !== undefined);
  if (isOver || (last && now - last.at > interval && isQuiet))
    await applyLimits(core, Math.min(now, last?.at ?? now), { givesWay: true });
}

/** Whether the store may hold what can be worked out again. History must never leave for the sake of that. */
export function hasRoom(core: Core): boolean {
  return core.store.size() < sizeLimit(core) * HEADROOM;
}

export function storeStatus({ store }: Core): StoreStatus {
  return { folder: store.folder, bytes: store.size(), overLimit: store.note<LastRun>("gc")?.over };
}

async function applyLimits(
  core: Core,
  now: number,
  { dryRun = false, givesWay = false },
): Promise<Dropped & { kept: number }> {
  const { store } = core;
  const total = { entries: 0, turns: 0, threads: 0, kept: 0 };
  if (!core.tree.root) return total;
  await tryCapture(core);
  const time = now - core.settings.retention.days * DAY;
  const aged = momentBefore(store.journal.dates(), time, Date.now());
  const keeps = aged > 0 ? await longCommitted(core, aged, time) : [];
  total.kept = keeps.reduce((sum, { files }) => sum + files.length, 0);
  if (!dryRun) core.commit({ entries: keeps });
  const ageing = await ageingCopies(core, dryRun);
  if (!dryRun && !hasRoom(core)) store.facts.dropAll();
  while (store.blobs.pack());
  store.shrink();

  // What a pruning frees is known only roughly, since a delta that loses its base grows.
  for (let horizon = -1; ;) {
    const excess = store.size() > sizeLimit(core) ? store.size() - sizeLimit(core) * HEADROOM : 0;
    if (excess === 0 && (aged === 0 || horizon >= 0)) break;
    const pins = pinsOf(core.ledgers, core.history.threads.values(), aged, ageing);
    const next = Math.max(aged, horizonFreeing(core, pins, excess, horizon, aged));
    if (next <= horizon) break;
    horizon = next;
    const rehearse = (): Pruning =>
      rehearsed(
        { ledgers: core.ledgers, disk: core.tree, entriesAfter: (seq) => store.journal.after(seq) },
        { ...pruningTo(core, pins, horizon, aged), ageing },
        { pins, since: aged },
      );
    const pruning = givesWay ? await core.rightOfWay.reading(rehearse) : rehearse();
    // A hook went first. The limits are still due when the workspace is next idle.
    if (typeof pruning === "symbol") return total;
    const dropped = droppedBy(core, pruning);
    for (const key of ["entries", "turns", "threads"] as const) total[key] += dropped[key];
    if (dryRun) return total;
    if (dropped.entries > 0 || pruning.cutoffs.size > 0 || pruning.folds?.size) prune(core, pruning);
  }
  const [bytes, limit] = [store.size(), sizeLimit(core)];
  if (!dryRun)
    store.putNote("gc", { at: Date.now(), bytes, ...(bytes > limit && { over: limit }) } satisfies LastRun);
  return total;
}

function pruningTo({ history, ledgers }: Core, pins: Pins, horizon: number, aged: number): Pruning {
  const comments = livingComments(history, pins, horizon, aged);
  return {
    horizon,
    cutoffs: cutoffsOf(ledgers, withComments(pins, comments), () => horizon),
    comments: new Set(comments.map(({ entry }) => entry.seq)),
  };
}

/** The first moment after `tried` by which the changes that may go replaced about `bytes` of versions. */
function horizonFreeing(core: Core, pins: Pins, bytes: number, tried: number, aged: number): number {
  if (bytes === 0) return 0;
  const { history, ledgers, store } = core;
  const sizes = store.blobs.sizes();
  const settled = lastSettled(history, aged);
  const most = pruningTo(core, pins, settled, aged);
  const gains = [...history.paths].flatMap(([path, events]) => {
    const folding = foldingOf(ledgers, most, { pins, since: aged }, { path, isCautious: false });
    const folded = folding && goneIn(folding);
    return events.flatMap((event) => {
      const [seq, before] = [seqOf(event), changeOf(event)?.before];
      const size = before?.kind === "file" ? (sizes.get(before.blob) ?? 0) : 0;
      const mayGo = seq < (pins.get(path) ?? Infinity) || folded?.has(seq);
      return seq > tried && mayGo ? { seq, size: size + CHANGE_BYTES } : [];
    });
  });
  let freed = 0;
  const enough = gains.sort((a, b) => a.seq - b.seq).find(({ size }) => (freed += size) >= bytes);
  // Where what must stay is over the limit by itself, all recent history would go for next to no room.
  const [staying, limit] = [[...sizes.values()].reduce((sum, size) => sum + size, -freed), sizeLimit(core)];
  if (!enough && staying > limit && freed < limit * (1 - HEADROOM)) return 0;
  return Math.min(enough?.seq ?? Infinity, settled);
}

/** The size limit never reaches into a turn that is under way. */
function lastSettled({ threads, seq }: History, aged: number): number {
  const running = [...threads.values()].flatMap(({ turns }) => turns.slice(-1).filter(isRunning));
  return Math.min(seq, ...running.flatMap(({ entry }) => (entry.seq > aged ? entry.seq - 1 : [])));
}

function sizeLimit({ settings }: Core): number {
  return settings.retention.megabytes * 1e6;
}
