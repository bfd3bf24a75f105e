// What one workspace is asked, so that a request can be shared out among several.

import { z } from "zod";
import { declareCall } from "../../../engine/core/call.ts";
import type { Core } from "../../../engine/core/core.ts";
import { tryCapture } from "../../../engine/recording/capture.ts";
import * as field from "../../../engine/views/fields.ts";
import { findThreads } from "../../../history/group.ts";
import { isElsewhere, threadIdsOf, type Turn } from "../../../history/history.ts";
import type { ThreadId } from "../../../history/ids.ts";
import { findThread, findTurn } from "../../../history/lookup.ts";
import { findAction } from "../../../history/redo.ts";
import { hasChanged, isStanding } from "../../../history/undo.ts";

/** Whether an undo of a turn has work to do in one workspace, has done it, or never had any. */
export type TurnState = "standing" | "undone" | "empty";

/** The turn before the one that began at `before`, or the latest. */
export const previousTurn = declareCall({
  request: z.object({ thread: field.threads, before: z.int().optional() }),
  openTo: "features",
  run(
    { history },
    { thread, before = Infinity },
  ): { thread: ThreadId; number: number; seq: number } | undefined {
    const found = findThreads(history, thread);
    const turn = found.turns.findLast((each) => each.entry.seq < before && !isElsewhere(each));
    return (
      turn && { thread: (found.members ? turn.thread : found).id, number: turn.number, seq: turn.entry.seq }
    );
  },
});

export const turnState = declareCall({
  request: z.object({
    thread: field.name,
    turn: field.turn,
    /** Of an undo that may be under way. What it has taken counts as standing, so that it is finished and not carried further. */
    key: field.name.optional(),
  }),
  openTo: "features",
  async run(core, { thread, turn, key }): Promise<TurnState> {
    await tryCapture(core);
    const state = stateOf(core, findTurn(findThread(core.history, thread), turn));
    return state === "undone" && key !== undefined && actionUnder(core, key) ? "standing" : state;
  },
});

export const hasWorkAfter = declareCall({
  request: z.object({ thread: field.threads, turn: z.int().min(0) }),
  openTo: "features",
  run: (core, { thread, turn }): boolean =>
    findThreads(core.history, thread)
      .turns.slice(turn)
      .some((each) => stateOf(core, each) === "standing"),
});

/** An action has the same key in every workspace that it reached. This finds it by that, or else as `redo` does. */
export const standingAction = declareCall({
  request: z.union([
    z.object({ key: field.name }),
    z.object({ thread: field.thread, action: z.int().optional() }),
  ]),
  openTo: "features",
  run(core, request): { id: number; key?: string; threads: ThreadId[] } | undefined {
    const { history } = core;
    const action =
      "key" in request
        ? actionUnder(core, request.key)
        : findAction(
            history,
            request.action,
            request.thread === undefined ? undefined : findThread(history, request.thread),
          );
    if (!action || history.takenBack.has(action.seq)) return undefined;
    return { id: action.seq, key: action.key, threads: threadIdsOf(action) };
  },
});

/** Records an action that changed nothing here, so that `redo` from here finds what it did elsewhere. Gives its id. */
export const noteAction = declareCall({
  request: z.object({
    verb: z.enum(["keep", "undo", "redo", "rewind", "restore", "assign", "fork"]),
    subject: z.string(),
    thread: field.name,
    key: field.name,
    takesBack: z.int().optional(),
    partial: z.literal(true).optional(),
  }),
  openTo: "features",
  run: (core, action): number | undefined =>
    core.commit({ entries: [{ kind: "action", ...action, files: [] }] })[0]?.seq,
});

function stateOf({ ledgers, tree }: Core, turn: Turn): TurnState {
  const planning = { ledgers, disk: tree };
  return isStanding(planning, turn) ? "standing" : hasChanged(planning, turn) ? "undone" : "empty";
}

function actionUnder({ history }: Core, key: string): ReturnType<typeof findAction> | undefined {
  return [...history.actions.values()].findLast((action) => action.key === key);
}
