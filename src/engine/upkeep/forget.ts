import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { holdsSingleFiles } from "../../disk/paths.ts";
import { statAt } from "../../disk/read.ts";
import { Fault } from "../../fault.ts";
import { linkedRoots, mainOrSelf } from "../../git/worktrees.ts";
import {
  changeOf,
  type History,
  type PathEvent,
  seqOf,
  type Thread,
  threadIdsOf,
} from "../../history/history.ts";
import { findThread } from "../../history/lookup.ts";
import { isWithin } from "../../history/path.ts";
import { cutoffsOf, isReviewed, pinsOf, withComments } from "../../history/retention/cutoffs.ts";
import type { Pruning } from "../../history/retention/prune.ts";
import type { Version } from "../../history/version.ts";
import { registration } from "../../store/registry.ts";
import { declareCall, type RequestOf } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { DAMAGED, unlessDamaged } from "../core/damage.ts";
import { clearCaches, savedFoldersOf } from "../core/feature.ts";
import { Unlocked } from "../core/unlocked.ts";
import * as field from "../views/fields.ts";
import { recordedPath } from "../core/recorded-path.ts";
import { runningCalls, stillRunning } from "../core/windows.ts";
import { waitingIn } from "../reading/pending.ts";
import { tryCapture } from "../recording/capture.ts";
import { dropAnnouncedIn } from "../recording/editors/announced.ts";
import { excludeFromCapture } from "../settings/config.ts";
import type { ForgetReport } from "../views/store.ts";
import { mentionsOf } from "./mentions.ts";
import { prune } from "./prune.ts";
import { changesUpTo, versionsByPath } from "./versions.ts";

/** What one request erases, and the way to do it. */
type Forgetting = Omit<ForgetReport, "done"> & { erase: () => void };

/**
 * Erases paths, a thread, a checkpoint or everything from the store, for good.
 * No file of the user's changes.
 */
export const forget = declareCall({
  request: z
    .discriminatedUnion("what", [
      z.object({
        what: z.literal("paths"),
        paths: field.paths.min(1),
        /** Only their earlier versions. They go on being captured. */
        past: z.boolean().optional(),
        /** They are not added to `capture.exclude`. */
        mayReturn: z.boolean().optional(),
      }),
      z.object({ what: z.literal("thread"), thread: field.name }),
      z.object({ what: z.literal("checkpoint"), checkpoint: field.name }),
      z.object({ what: z.literal("workspace") }),
    ])
    .and(z.object({ dryRun: z.boolean().optional() })),
  openTo: "programs",
  async run(core, request): Promise<ForgetReport | Unlocked<ForgetReport>> {
    if (core.tree.root) await tryCapture(core, { basis: "disk" });
    const { erase, ...report } = forgetting(core, request);
    if (request.dryRun) return { ...report, done: false };
    const running = runningCalls(core.history);
    if (running.length > 0) throw stillRunning(running, "Wait for it to end.");
    erase();
    dropAnnouncedIn(core.places, core.root);
    for (const saved of request.what === "workspace" ? savedFoldersOf(core.extensions, core.places) : [])
      if (saved.root === core.root) await saved.drop(core.env);
    return new Unlocked(async () => {
      await clearCaches(core);
      return { ...report, done: true };
    });
  },
});

function forgetting(core: Core, request: RequestOf<typeof forget>): Forgetting {
  switch (request.what) {
    case "paths":
      return paths(
        core,
        request.paths.map((path) => recordedPath(core, path)),
        request,
      );
    case "thread":
      return thread(core, findThread(core.history, request.thread));
    case "checkpoint":
      return checkpoint(core, request.checkpoint);
    case "workspace":
      return workspace(core);
  }
}

function paths(core: Core, named: string[], { past = false, mayReturn = false }): Forgetting {
  const { history, tree, store, root, places } = core;
  if (named.includes(""))
    throw new Fault("usage", "That is the whole workspace.", "Use `keepundo forget --workspace`.");
  const isErased = (path: string): boolean => named.some((folder) => isWithin(path, folder));
  const stored = versionsByPath(core);
  const erased = [...stored.keys()].filter(isErased);
  for (const path of named) {
    if (erased.some((each) => isWithin(each, path))) continue;
    throw new Fault("unknown-path", `The store holds nothing of ${path}.`, "Check the spelling of the path.");
  }
  const blobs = blobsIn(erased.flatMap((path) => stored.get(path) ?? []));
  const present = past ? blobsIn(erased.map((path) => tree.versionAt(path))) : new Set<string>();
  for (const blob of present) blobs.delete(blob);
  const copies = [...stored].filter(
    ([path, versions]) => !isErased(path) && [...blobsIn(versions)].some((blob) => blobs.has(blob)),
  );
  const left = new Map([
    ...otherNames(core, erased).flatMap((path) =>
      isErased(path) ? [] : [[path, "is the same file under another name"] as const],
    ),
    ...copies.map(([path]) => [path, "holds or held the same bytes"] as const),
  ]);
  const excluded = past || mayReturn ? [] : named.filter((path) => statAt(root, path));
  const comments = [...history.comments.values()].filter(({ entry }) => !isErased(entry.path));
  const pruning: Pruning = {
    horizon: 0,
    cutoffs: new Map(erased.map((path) => [path, history.seq])),
    comments: new Set(comments.map(({ entry }) => entry.seq)),
    isErased,
  };
  const nodes = past ? [] : [...tree.paths()].filter(isErased);
  const erase = (): void => {
    excludeFromCapture(places, root, excluded);
    for (const feature of core.features) feature.pathsGo?.(core);
    for (const saved of past ? [] : savedFoldersOf(core.extensions, places))
      if (saved.root === root) saved.erase(named);
    prune(core, pruning, {
      forgotten: new Map(erased.map((path) => [path, history.seq + 1])),
      ...mentionsOf(core, named, erased),
      also() {
        for (const path of nodes) store.putNode(path, undefined);
        for (const path of excluded) store.putNode(path, { version: { kind: "uncovered", why: "excluded" } });
      },
    });
  };
  return {
    subject: `${past ? "the earlier versions of " : ""}${named.join(", ")}`,
    versions: blobs.size,
    pending: pendingAmong(core, history.threads.values(), isErased),
    excluded,
    left: Array.from(left, ([path, reason]) => ({ path, reason })),
    elsewhere: otherWorktrees(core),
    erase,
  };
}

/** What the files were renamed from or to. One that was edited in the same step has other bytes. */
function otherNames({ ledgers }: Core, files: string[]): string[] {
  return files.flatMap((path) => {
    const names = unlessDamaged(() => {
      const ledger = ledgers.of(path);
      return [...ledger.edits.values()].flatMap((edit) => ledgers.renamedWith(edit) ?? []);
    });
    // Forgetting is also the way out of a damaged history.
    return names === DAMAGED ? [] : names;
  });
}

/** A fork holds its parent's turns, so it goes with it. */
function thread(core: Core, first: Thread): Forgetting {
  const { history, ledgers } = core;
  const threads = new Set([first]);
  for (const each of threads)
    for (const other of history.threads.values()) if (other.fork?.parent === each) threads.add(other);
  const ids = new Set(Array.from(threads, ({ id }) => id));
  const turns = [...history.turns.values()].filter((turn) => threads.has(turn.thread));
  const own = new Set(turns.flatMap(({ steps }) => steps.map(({ seq }) => seq)));
  for (const action of history.actions.values())
    if (threadIdsOf(action).some((id) => ids.has(id))) own.add(action.seq);
  const isOwn = (event: PathEvent): boolean => own.has(seqOf(event));
  // What it wrote lives on in the versions that follow, so the user's own later saves go too.
  const reach = (path: string): number => {
    const events = history.paths.get(path) ?? [];
    const last = events.findLastIndex(isOwn);
    if (last < 0) return 0;
    const next = events.slice(last + 1).find((event) => changeOf(event) && isReviewed([event]));
    return next ? seqOf(next) - 1 : history.seq;
  };

  const others = [...history.threads.values()].filter((each) => !threads.has(each));
  const comments = [...history.comments.values()].filter(({ entry }) => !ids.has(entry.thread));
  const pins = withComments(pinsOf(ledgers, others, history.seq), comments);
  const cutoffs = cutoffsOf(ledgers, pins, reach);
  const touched = [...new Set(turns.flatMap((turn) => [...turn.paths]))];
  const left = touched.flatMap((path) => {
    const reason = whyPastStays(history, path, isOwn, cutoffs.get(path) ?? 0);
    return reason ? { path, reason } : [];
  });
  const pruning = { horizon: 0, cutoffs, threads, comments: new Set(comments.map(({ entry }) => entry.seq)) };
  const replaced = [...cutoffs].flatMap(([path, cutoff]) => changesUpTo(history, path, cutoff));
  return {
    subject: `${threads.size > 1 ? "threads" : "thread"} ${Array.from(threads, ({ name }) => name).join(", ")}`,
    versions: blobsIn(replaced.map(({ before }) => before)).size,
    pending: pendingAmong(core, threads, () => true),
    excluded: [],
    left,
    elsewhere: [],
    erase() {
      prune(core, pruning, { forgotten: cutoffs });
      // A single file is covered only for the sake of the threads that named it.
      const isOrphan = (path: string): boolean =>
        core.tree.versionAt(path).kind === "file" && !others.some((each) => each.paths.has(path));
      const orphans = holdsSingleFiles(core.root) ? touched.filter(isOrphan) : [];
      if (orphans.length > 0) paths(core, orphans, { mayReturn: true }).erase();
    },
  };
}

/** What keeps an earlier version of a file, from a thread's first change on, once its history is cut. */
function whyPastStays(
  { paths: events, checkpoints }: History,
  path: string,
  isOwn: (event: PathEvent) => boolean,
  cutoff: number,
): string | undefined {
  const changes = (events.get(path) ?? []).filter(changeOf);
  const first = changes.find(isOwn);
  if (!first) return undefined;
  const replacing = changes.filter(
    (event) => seqOf(event) >= seqOf(first) && changeOf(event)?.before.kind === "file",
  );
  const last = replacing.at(-1);
  const until = last ? seqOf(last) : 0;
  if (until > cutoff) return "other work that can still be undone needs its versions";
  const holder = checkpoints.find(({ seq }) => seq > seqOf(first) && seq < until);
  return holder && `checkpoint "${holder.name}" holds a version of it`;
}

function checkpoint(core: Core, name: string): Forgetting {
  const found = core.history.checkpoints.find((each) => each.name === name);
  if (!found)
    throw new Fault(
      "unknown-checkpoint",
      `There is no checkpoint "${name}".`,
      "`keepundo status` lists them.",
    );
  const pruning = { horizon: 0, cutoffs: new Map(), comments: new Set(core.history.comments.keys()) };
  return {
    ...NOTHING_ELSE,
    subject: `checkpoint "${name}"`,
    versions: blobsIn([...(found.versions?.values() ?? [])]).size,
    erase: () => prune(core, { ...pruning, checkpoint: found.seq }, { forgotten: new Map() }),
  };
}

/** The store is emptied where it lies, since other processes may have it open. */
function workspace(core: Core): Forgetting {
  const { history, store, tree, root } = core;
  const pruning: Pruning = {
    horizon: history.seq,
    cutoffs: new Map(Array.from(history.paths.keys(), (path) => [path, history.seq])),
    comments: new Set(),
    threads: new Set(history.threads.values()),
  };
  const erase = (): void => {
    prune(core, pruning, {
      forgotten: new Map(),
      dropsNote: (name) => name !== "rewritten",
      also() {
        store.journal.rewrite(() => undefined, { kind: "pruned", horizon: 0, forgotten: [] });
        for (const path of ["", ...tree.paths()]) store.putNode(path, undefined);
      },
    });
    for (const name of readdirSync(store.folder))
      if (!/^(store\.db|lock\.db|markers)/.test(name)) rmSync(join(store.folder, name), { recursive: true });
  };
  return {
    ...NOTHING_ELSE,
    subject: `all history of ${root}`,
    versions: blobsIn([...versionsByPath(core).values()].flat()).size,
    pending: pendingAmong(core, history.threads.values(), () => true),
    elsewhere: otherWorktrees(core),
    erase,
  };
}

const NOTHING_ELSE = { pending: [], excluded: [], left: [], elsewhere: [] };

/** Empty files are all alike, and hold no secret. */
function blobsIn(versions: Version[]): Set<string> {
  return new Set(
    versions.flatMap((version) => (version.kind === "file" && version.size > 0 ? version.blob : [])),
  );
}

function pendingAmong(core: Core, threads: Iterable<Thread>, counts: (path: string) => boolean): string[] {
  const waiting = [...threads].flatMap((each) => [...waitingIn(core, each)]);
  return [
    ...new Set(waiting.flatMap(([path, file]) => ((file.counts ?? file.parked) && counts(path) ? path : []))),
  ];
}

function otherWorktrees({ root, places, extensions }: Core): string[] {
  const main = mainOrSelf(root);
  const removed = savedFoldersOf(extensions, places).flatMap((saved) =>
    saved.main === main ? saved.root : [],
  );
  const family = new Set([main, ...linkedRoots(root), ...removed]);
  return [...family].filter((other) => other !== root && registration(places.data, other));
}
