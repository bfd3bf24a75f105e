import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Thread, Turn } from "../../history/history.ts";
import { platform } from "../../platform/index.ts";
import { countdownsFile } from "../../store/registry.ts";
import type { Core } from "../core/core.ts";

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
  saveCountdowns(core, [...others, { turn: turn.entry.seq, at: Date.now() + delay * 1000 }]);
}

export function keepsAt(core: Core, thread: Thread): number | undefined {
  const own = countdowns(core).find((each) => core.history.turns.get(each.turn)?.thread === thread);
  return own && core.settings.review.autoKeep !== false ? own.at : undefined;
}

export function countdowns({ store }: Core): Countdown[] {
  const file = countdownsFile(store.folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
}

export function saveCountdowns({ store }: Core, all: Countdown[]): void {
  const [file, draft] = [countdownsFile(store.folder), join(store.folder, "countdowns.new")];
  if (all.length === 0) return rmSync(file, { force: true });
  writeFileSync(draft, JSON.stringify(all), { flush: true });
  platform.files.rename(draft, file);
}
