import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Thread, Turn } from "../../history/history.ts";
import { findThread } from "../../history/lookup.ts";
import { countdownsFile } from "../../store/registry.ts";
import { apply } from "./apply.ts";
import { capture } from "../recording/capture.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import { evidenceIn, flagsOf } from "../review/flags.ts";
import { aroundIn } from "../review/pending.ts";
import { review } from "../review/review.ts";

/** A turn that is to be kept. Only turns that end while auto-keep is on get one, and each is used once. */
interface Countdown {
  /** The `seq` of the turn's entry. */
  turn: number;
  at: number;
}

export function startCountdown(core: Core, turn: Turn): void {
  const delay = core.settings.review.autoKeep;
  if (delay === false || turn.paths.size === 0) return;
  const others = countdowns(core).filter((each) => each.turn !== turn.entry.seq);
  save(core, [...others, { turn: turn.entry.seq, at: Date.now() + delay * 1000 }]);
}

export function keepsAt(core: Core, thread: Thread): number | undefined {
  const own = countdowns(core).find((each) => core.history.turns.get(each.turn)?.thread === thread);
  return own && core.settings.review.autoKeep !== false ? own.at : undefined;
}

export function stopAutoKeep(core: Core, request: Requests["stopAutoKeep"]): void {
  const thread = findThread(core.history, request.thread);
  save(
    core,
    countdowns(core).filter((each) => core.history.turns.get(each.turn)?.thread !== thread),
  );
}

export async function autoKeep(core: Core): Promise<{ next?: number }> {
  const now = Date.now();
  const all = core.settings.review.autoKeep === false ? [] : countdowns(core);
  const [due, waiting] = [all.filter(({ at }) => at <= now), all.filter(({ at }) => at > now)];
  // Saved first: after a crash a turn is left pending, which is the safe side.
  save(core, waiting);
  for (const turn of due.flatMap((each) => core.history.turns.get(each.turn) ?? [])) await keep(core, turn);
  return waiting.length > 0 ? { next: Math.min(...waiting.map(({ at }) => at)) } : {};
}

/** What is flagged, or may be somebody else's, still waits for a person. */
async function keep(core: Core, turn: Turn): Promise<void> {
  await capture(core);
  const { thread } = turn;
  const others = aroundIn(core, { thread, turn });
  const paths = [...turn.paths].filter((path) => {
    const { file } = review(core, { thread, turn }, path);
    return (
      file !== undefined &&
      flagsOf({ file, evidence: evidenceIn(file.shown) }, others).length === 0 &&
      file.hunks.every(({ certainty }) => certainty === "exact" || certainty === "observed")
    );
  });
  if (paths.length === 0 || !turn.end) return;
  await apply(core, {
    request: { verb: "keep", thread: thread.id, turn: turn.number, paths, why: "auto-keep" },
  });
}

function countdowns({ store }: Core): Countdown[] {
  const file = countdownsFile(store.folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
}

function save({ store }: Core, all: Countdown[]): void {
  const [file, draft] = [countdownsFile(store.folder), join(store.folder, "countdowns.new")];
  if (all.length === 0) return rmSync(file, { force: true });
  writeFileSync(draft, JSON.stringify(all), { flush: true });
  renameSync(draft, file);
}
