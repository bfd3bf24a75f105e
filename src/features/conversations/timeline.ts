import { z } from "zod";
import { always, declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { DAMAGED, unlessDamaged } from "../../engine/core/damage.ts";
import * as field from "../../engine/views/fields.ts";
import { fileChange, guarded, total, wholeDiff } from "../../engine/reading/change.ts";
import { turnView } from "../../engine/reading/log.ts";
import { tryCapture, QUICK } from "../../engine/recording/capture.ts";
import type { FileChange } from "../../engine/views/changes.ts";
import { authorOf, commandOf, namedPaths, turnIn } from "../../history/author.ts";
import { contentOf } from "../../history/content.ts";
import { editsMovedBy, type Step, type Thread, type Turn, type Window } from "../../history/history.ts";
import { findThread } from "../../history/lookup.ts";
import { stands } from "../../history/standing.ts";
import { isCovered, isFolderChange } from "../../history/version.ts";
import { type Edit, lastFlip } from "../../ledger/ledger.ts";
import { refusedIn } from "./refused.ts";
import { replyOf } from "./replies.ts";
import type { CallView, TimelineTurn } from "./views.ts";

/** A step never changes, so neither does what it did. */
const stepChanges = new WeakMap<Step, Map<string, FileChange>>();

/** A thread's turns with their tool calls. */
export const timeline = declareCall({
  request: z.object({
    thread: field.thread,
    /** Leave out the turns up to this one. */ after: z.int().min(0).optional(),
  }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<TimelineTurn[]> {
    const thread = findThread(core.history, request.thread);
    if (core.tree.root) await tryCapture(core, QUICK);
    const undoers = undoersIn(core, thread);
    return thread.turns.slice(request.after).map((turn) => ({
      ...turnView(core, turn),
      calls: [...callsOf(core, turn), ...refusedIn(turn)].sort((a, b) => a.id - b.id),
      reply: turn.entry.host === undefined ? undefined : replyOf(core, turn),
      undoneBy: undoers.get(turn),
    }));
  },
});

function callsOf(core: Core, turn: Turn): CallView[] {
  const changes = new Map<Window | undefined, FileChange[]>();
  for (const step of turn.steps) {
    const author = authorOf(core.history, step);
    if (author.kind !== "agent") continue;
    const candidates = step.cause.kind === "windows" ? step.cause.windows : [];
    const window =
      author.window?.turn === turn
        ? author.window
        : turn.windows.findLast(({ entry }) => candidates.includes(entry.seq));
    changes.set(window, [...(changes.get(window) ?? []), ...changesOf(core, step)]);
  }
  return turn.windows.flatMap((window) => {
    const { entry, outcome = "running" } = window;
    const [command, files = []] = [commandOf(window), changes.get(window)];
    if (entry.kind === "turn" && command === undefined) return [];
    const paths = files.length > 0 ? [...new Set(files.map(({ path }) => path))] : (namedPaths(window) ?? []);
    return {
      id: entry.seq,
      key: entry.kind === "call" ? entry.id : undefined,
      tool: entry.kind === "call" ? entry.tool : "Run",
      command,
      paths,
      state: outcome,
      ...total(files),
    };
  });
}

function changesOf(core: Core, step: Step): FileChange[] {
  const known = stepChanges.get(step) ?? new Map<string, FileChange>();
  stepChanges.set(step, known);
  const { readBlob } = core.ledgers.sources;
  const befores = new Map(step.changes.map(({ path, before }) => [path, before]));
  return step.changes.flatMap((change) => {
    const { path } = change;
    const file = known.get(path);
    if (file) return file;
    core.rightOfWay.giveWay();
    const oldPath = core.ledgers.families.renameAt(path, step.seq)?.from;
    if (!isCovered(change) || isFolderChange(change) || (oldPath && change.after.kind === "absent"))
      return [];
    const before = contentOf(befores.get(oldPath ?? path) ?? change.before, readBlob);
    const after = contentOf(change.after, readBlob);
    const changed = fileChange(
      guarded(core, { path, oldPath, before, after, splices: wholeDiff(before, after) }),
    );
    known.set(path, changed);
    return changed;
  });
}

/** For each turn, the latest action still standing that took its edits out. */
function undoersIn({ history, ledgers }: Core, thread: Thread): Map<Turn | undefined, number> {
  const undoers = new Map<Turn | undefined, number>();
  // A restore is the way out of a damaged history, which must not then hide the turns.
  const editsAt = (path: string): ReadonlyMap<string, Edit> | undefined => {
    const ledger = thread.paths.has(path) ? unlessDamaged(() => ledgers.of(path)) : undefined;
    return ledger === DAMAGED ? undefined : ledger?.edits;
  };
  for (const { seq, verb, files } of history.actions.values()) {
    if (!["undo", "rewind", "restore"].includes(verb) || history.takenBack.has(seq)) continue;
    // A restore writes stored bytes, so only the ledger knows which edits that switched.
    const moved =
      verb === "restore"
        ? files.flatMap(({ path }) =>
            [...(editsAt(path)?.values() ?? [])].filter((edit) => lastFlip(edit) === seq),
          )
        : files.flatMap(editsMovedBy).flatMap(([path, id]) => editsAt(path)?.get(id) ?? []);
    for (const edit of moved)
      if (!stands(ledgers, edit)) undoers.set(turnIn(thread, ledgers.authorOf(edit)), seq);
  }
  return undoers;
}
