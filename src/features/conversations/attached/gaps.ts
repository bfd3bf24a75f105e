/** Events that could not be recorded wait here, as files, until the daemon can note them on their turns. */
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Adapter } from "../../../agents/adapter.ts";
import type { HookReply, Report } from "../../../agents/event.ts";
import { hooksFolder } from "../../../agents/setup/installation.ts";
import { storedPrompt } from "../../../engine/core/stored-text.ts";
import { ifReadable } from "../../../fault.ts";
import type { Places } from "../../../places.ts";
import { platform } from "../../../platform/index.ts";
import { Seal } from "../../../store/seal.ts";
import { noteDecision } from "../../approvals/audit.ts";
import { unprotectedLine } from "./turn-line.ts";

const Gap = z.object({
  at: z.number(),
  agent: z.string(),
  cwd: z.string(),
  /** Missing when the payload could not be read. */
  session: z.string().optional(),
  /** The turn whose start was missed, so that the gap is not put on the one before. */
  turn: z.object({ prompt: z.string(), key: z.string() }).optional(),
  /** The end of a turn was missed. */
  ends: z.boolean(),
  reason: z.string(),
  /** What the hook decided by itself, for the audit stream. */
  decision: noteDecision.request.optional(),
});

export type Gap = z.infer<typeof Gap>;

/** Nothing of a turn is lost with these. */
const HARMLESS_TO_MISS = new Set([
  "session-start",
  "idle",
  "interrupt",
  "subagent-start",
  "subagent-end",
  "listening",
]);

/** What it means that a report, or what could be read of it, went unrecorded: a gap, and a word to the user. */
export function gapOf(
  adapter: Adapter,
  { session, subagent, cwd, events }: Omit<Report, "session"> & { session?: string },
  cause: string,
): { gap?: Gap; reply: HookReply } {
  if (events.length > 0 && events.every(({ kind }) => HARMLESS_TO_MISS.has(kind))) return { reply: {} };
  const at = Date.now();
  const own = subagent ? [] : events;
  const start = own.find((event) => event.kind === "turn-start");
  const turn = start && { prompt: storedPrompt(start.prompt), key: start.key ?? `missed at ${at}` };
  return {
    gap: {
      at,
      agent: adapter.name,
      cwd,
      session,
      turn,
      ends: own.some(({ kind }) => kind === "turn-end"),
      reason: `Events of ${adapter.title} were missed. ${cause}`,
    },
    reply: own.some(({ kind }) => kind === "turn-end") ? { message: unprotectedLine(cause) } : {},
  };
}

function folderOf(places: Places): string {
  return join(hooksFolder(places), "gaps");
}

/** A fault that repeats with every call leaves one gap. Decisions and the edges of turns each leave their own. */
export function gapId({ at, agent, cwd, session, turn, ends, reason, decision }: Gap): string {
  const identity = JSON.stringify([agent, cwd, session, reason, (turn || ends || decision) && at]);
  return `${hash("sha256", identity).slice(0, 32)}.json`;
}

export function leaveGap(places: Places, gap: Gap): void {
  const file = join(folderOf(places), gapId(gap));
  mkdirSync(folderOf(places), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  const json = Buffer.from(JSON.stringify(gap));
  try {
    // Only the store can tell which words of a prompt or a command are secrets.
    writeFileSync(draft, gap.turn || gap.decision ? new Seal(places.key).close(json) : json, {
      mode: 0o600,
      flush: true,
    });
    platform.files.rename(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function waitingGaps(places: Places): Gap[] {
  const folder = folderOf(places);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  // One that has been damaged names no turn any more, and must not hide the others.
  return names.flatMap((name) => {
    const bytes = readFileSync(join(folder, name));
    const gapIn = (json: Buffer | undefined): Gap | undefined =>
      Gap.safeParse(parse(json?.toString() ?? "")).data;
    return gapIn(bytes) ?? gapIn(ifReadable(() => new Seal(places.key).open(bytes))) ?? [];
  });
}

export function clearGap(places: Places, gap: Gap): void {
  rmSync(join(folderOf(places), gapId(gap)), { force: true });
}
