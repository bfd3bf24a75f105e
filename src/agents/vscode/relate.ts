/** What VS Code's payloads leave out: that a prompt is a subagent's, and that an edit has reached the disk. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifReadable } from "../../fault.ts";
import type { Relate } from "../adapter.ts";
import type { Report } from "../event.ts";

/** An edit that changes nothing is never saved, so the wait has a limit. */
const SAVED_WITHIN = 2000;
const LOOK_EVERY = 20;

interface TurnState {
  /** What subagents are about to be asked. */
  delegated: string[];
  /** How many are at work. */
  subagents: number;
  /** By each open edit's id, its files' stamps as it began. */
  edits: Map<string | undefined, Map<string, string>>;
  saving: Promise<unknown>;
}

export function relate(): Relate {
  const turns = new Map<string, TurnState>();
  return async (report): Promise<Report> => {
    const { session, cwd } = report;
    const [event] = report.events;
    const turn = turns.get(session) ?? newTurn();
    turns.set(session, turn);
    switch (event?.kind) {
      case "subagent-start":
        turn.delegated.push(event.prompt?.trim() ?? "");
        turn.subagents++;
        return { ...report, events: [] };
      case "subagent-end":
        turn.subagents = Math.max(0, turn.subagents - 1);
        return { ...report, events: [] };
      case "turn-start": {
        const index = turn.delegated.indexOf(event.prompt.trim());
        if (index < 0) turns.set(session, newTurn());
        else turn.delegated.splice(index, 1);
        return index < 0 ? report : { ...report, events: [] };
      }
      case "call-start": {
        const files = event.call.paths?.map((path) => resolve(cwd, path)) ?? [];
        turn.edits.set(event.call.id, new Map(files.map((file) => [file, stampOf(file)])));
        await turn.saving;
        return report;
      }
      case "call-end": {
        const saved = untilSaved(turn.edits.get(event.call.id) ?? new Map());
        turn.edits.delete(event.call.id);
        turn.saving = Promise.all([turn.saving, saved]).then(() => undefined);
        await saved;
        // The call may be a subagent's, which must not be given the agent's notices.
        return turn.subagents > 0 ? { ...report, events: [{ ...event, takesNoReply: true }] } : report;
      }
      case "turn-end":
        turns.delete(session);
        await turn.saving;
        return report;
      default:
        return report;
    }
  };
}

function newTurn(): TurnState {
  return { delegated: [], subagents: 0, edits: new Map(), saving: Promise.resolve() };
}

/** VS Code edits a buffer, reports the call's end, and only then saves. This waits until each file has changed and is at rest. */
async function untilSaved(before: Map<string, string>): Promise<void> {
  const files = [...before.keys()];
  let last = files.map(stampOf);
  for (const deadline = performance.now() + SAVED_WITHIN; files.length > 0 && performance.now() < deadline;) {
    await sleep(LOOK_EVERY);
    const now = files.map(stampOf);
    const isSaved = (file: string, index: number): boolean =>
      now[index] === last[index] && now[index] !== before.get(file) && now[index] !== EMPTY;
    if (files.every(isSaved)) return;
    last = now;
  }
}

/** A new file is made empty, and filled by the save. */
const EMPTY = "empty";

function stampOf(file: string): string {
  const stats = ifReadable(() => statSync(file));
  return !stats ? "absent" : stats.size === 0 ? EMPTY : `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
