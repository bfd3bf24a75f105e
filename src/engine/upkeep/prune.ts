import { rmSync } from "node:fs";
import type { Entry, PrunedEntry } from "../../history/entry.ts";
import { changeOf, type History, seqOf } from "../../history/history.ts";
import { Pruner, type Pruning, stays } from "../../history/retention/prune.ts";
import { writeThreads } from "../../store/registry.ts";
import { MOVES } from "../../store/store.ts";
import { sweep } from "../../store/sweep.ts";
import type { Core } from "../core/core.ts";
import { conversationFile } from "../core/locate.ts";
import { noteNamed } from "../core/notes.ts";
import { dropSeen } from "../reading/seen.ts";

/** What `forget` adds to a pruning. */
export interface Erasing {
  /** The paths whose history goes by the user's wish, and from which moment on they have one again. */
  forgotten: Map<string, number>;
  /** Takes what must go out of an entry that stays. */
  scrub?: (entry: Entry, seq: number) => Entry;
  /** Says which further notes go. */
  dropsNote?: (name: string) => boolean;
  /** More to do in the same transaction. */
  also?: () => void;
}

/** How much a pruning takes. */
export interface Dropped {
  entries: number;
  turns: number;
  threads: number;
}

export function droppedBy({ history, store }: Core, pruning: Pruning): Dropped {
  const pruner = new Pruner(history, pruning, store.journal.after(pruning.horizon));
  let entries = 0;
  for (const entry of store.journal.after(0)) if (!pruner.prune(entry) && entry.kind !== "pruned") entries++;
  const turns = [...history.turns.values()].filter(
    ({ thread, steps }) =>
      !pruner.threads.has(thread) ||
      steps.some(({ seq, changes }) => changes.some(({ path }) => !stays(pruning, path, seq))),
  );
  return { entries, turns: turns.length, threads: history.threads.size - pruner.threads.size };
}

/** Rewrites the journal in one transaction, then frees what it no longer names. */
export function prune(core: Core, pruning: Pruning, erasing?: Erasing): void {
  const { history, store, places } = core;
  const pruner = new Pruner(history, pruning, store.journal.after(pruning.horizon));
  const gone = [...history.threads.values()].filter((thread) => !pruner.threads.has(thread));
  for (const thread of gone) {
    const { agent, session } = thread;
    for (const feature of core.features) feature.threadGoes?.(core, thread);
    if (agent && session) rmSync(conversationFile(places, { agent, session }), { force: true });
  }

  const isOwnerGone = (name: string): boolean => {
    const { owner, ownerId, outlivesDetails } = noteNamed(core.extensions, name);
    const turn = owner === "turn" ? history.turns.get(Number(ownerId)) : undefined;
    const thread = owner === "thread" ? history.threads.get(ownerId) : turn?.thread;
    if (thread && !pruner.threads.has(thread)) return true;
    return turn !== undefined && !pruner.turns.has(turn) && !outlivesDetails;
  };
  const staying = new Set<number>();
  core.rewrite(() => {
    store.journal.rewrite(
      (entry) => {
        const kept = pruner.prune(entry);
        if (kept) staying.add(entry.seq);
        return kept && (erasing?.scrub?.(kept, entry.seq) ?? kept);
      },
      prunedEntry(history, pruning, erasing),
    );
    store.dropReadings((seq, path) =>
      path === MOVES ? !staying.has(seq) || !pruner.keepsReading(seq) : !pruner.keepsReading(seq, path),
    );
    for (const name of store.noteNames())
      if (isOwnerGone(name) || erasing?.dropsNote?.(name)) store.putNote(name, undefined);
    for (const path of new Set([...pruning.cutoffs.keys(), ...(pruning.folds?.keys() ?? [])]))
      dropSeen(store, path, (seq) => stays(pruning, path, seq));
    erasing?.also?.();
    store.dropGoneNodes();
    store.putNote("sweep", erasing ? "erase" : "free");
  });
  writeThreads(store.folder, core.history.threads.keys());
  finishSweep(core);
}

/** Frees what the last rewrite left unnamed. After a crash, whoever next takes the lock calls it. */
export function finishSweep({ store, places }: Core): void {
  const owed = store.note<"erase" | "free">("sweep");
  if (!owed) return;
  sweep(store, places.key);
  store.shrink();
  if (owed === "erase") store.rebuild();
  store.putNote("sweep", undefined);
}

function prunedEntry(
  history: History,
  { cutoffs, folds }: Pruning,
  erasing: Erasing | undefined,
): PrunedEntry {
  let { horizon } = history.pruned;
  for (const [path, cutoff] of erasing ? [] : cutoffs) {
    const last = history.paths.get(path)?.findLast((event) => seqOf(event) <= cutoff && changeOf(event));
    horizon = Math.max(horizon, last ? seqOf(last) : 0);
  }
  for (const { gone, changes } of folds?.values() ?? [])
    for (const seq of [...gone, ...changes.keys()]) horizon = Math.max(horizon, seq);
  const oldest = Math.min(horizon, history.checkpoints[0]?.seq ?? Infinity);
  const forgotten = new Map([...history.pruned.forgotten, ...(erasing?.forgotten ?? [])]);
  return { kind: "pruned", horizon, forgotten: [...forgotten].filter(([, moment]) => moment > oldest) };
}
