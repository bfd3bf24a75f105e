// The three steps by which a turn gets a part in another workspace: its home describes it, the guest joins it, and the
// home notes that. Each can be made again, so a crash between them leaves nothing to mend.

import { z } from "zod";
import { declareCall } from "../../../engine/core/call.ts";
import type { Core } from "../../../engine/core/core.ts";
import { capture } from "../../../engine/recording/capture.ts";
import { warning } from "../../../engine/recording/ignored.ts";
import { freeName, newThreadId, threadOf } from "../../../engine/recording/threads.ts";
import { beginTurn } from "../../../engine/recording/turns.ts";
import * as field from "../../../engine/views/fields.ts";
import type { Entry, ThreadPlace } from "../../../history/entry.ts";
import { forkOf } from "../../../history/forks.ts";
import type { Thread, Turn } from "../../../history/history.ts";
import { findThread, findTurn, threadNamed } from "../../../history/lookup.ts";
import { guestsOf, markAsLinked, threadPlace } from "../links.ts";

const IN_ANOTHER_WORKSPACE = "(in another workspace)";

const ofTurn = { thread: field.owner, /** Without it, the latest. */ turn: field.turn.optional() };

const joining = z.object({
  home: threadPlace,
  name: field.name,
  agent: z.string().optional(),
  turn: field.turn,
  prompt: z.string(),
  /** For a fork: the guest that holds its inherited turns here, and the last of those. */
  inherits: z.object({ thread: field.name, turn: field.turn }).optional(),
});

export const describeForGuest = declareCall({
  request: z.object({ ...ofTurn, root: z.string() }),
  openTo: "features",
  atToolCall: true,
  run(core, request): z.output<typeof joining> {
    const { thread, number, entry } = turnOf(core, request);
    const inherited = guestsOf(thread).find(({ root, isInherited }) => isInherited && root === request.root);
    return {
      home: { root: core.root, thread: thread.id },
      name: thread.name,
      agent: thread.agent,
      turn: number,
      prompt: entry.prompt,
      inherits: inherited && { thread: inherited.thread, turn: Math.max(...inherited.turns) },
    };
  },
});

/** Begins the turn here, unless it has begun. A workspace that cannot be captured refuses, and stores nothing of it. */
export const joinTurn = declareCall({
  request: joining,
  openTo: "features",
  atToolCall: true,
  async run(core, request): Promise<ThreadPlace> {
    const { home, turn, prompt } = request;
    const known = [...core.history.threads.values()].find((each) => each.home?.thread === home.thread);
    if (known && known.turns.length >= turn) return { root: core.root, thread: known.id };
    await capture(core, { named: [] });
    const guest = known ?? newGuest(core, request);
    const missed = Array.from({ length: turn - 1 - guest.turns.length }, (): Entry[] => [
      { kind: "turn", thread: guest.id, prompt: IN_ANOTHER_WORKSPACE, elsewhere: true },
      { kind: "turn-end", thread: guest.id },
    ]);
    if (missed.length > 0) core.commit({ entries: missed.flat() });
    await beginTurn(core, { thread: guest.id, prompt, calls: true });
    return { root: core.root, thread: guest.id };
  },
});

export const noteGuest = declareCall({
  request: z.object({ ...ofTurn, guest: threadPlace }),
  openTo: "features",
  atToolCall: true,
  run(core, { guest, ...request }): void {
    const { thread, entry, guests = [] } = turnOf(core, request);
    if (guests.some(({ root }) => root === guest.root)) return;
    markAsLinked(core);
    core.commit({ entries: [{ kind: "part", thread: thread.id, turn: entry.seq, guest }] });
  },
});

/** Has the turn say that a call may write in these places, and that no workspace covers them. If they are `lost`, it has removed them. */
export const noteUncovered = declareCall({
  request: z.object({ ...ofTurn, id: field.name, paths: field.paths, lost: z.literal("removed").optional() }),
  openTo: "features",
  atToolCall: true,
  run(core, { id, paths, lost, ...request }): void {
    const call = turnOf(core, request).windows.findLast(
      ({ entry }) => entry.kind === "call" && entry.id === id,
    );
    const skipped = paths.map((path) => ({ path, why: "outside" as const, lost }));
    if (call) core.commit({ entries: [warning([call.entry.seq], skipped)] });
  },
});

function turnOf({ history }: Core, request: z.output<z.ZodObject<typeof ofTurn>>): Turn {
  const thread = findThread(history, threadOf(history, request.thread)?.id ?? "");
  return findTurn(thread, request.turn ?? thread.turns.length);
}

function newGuest(core: Core, { home, name: wanted, agent, inherits }: z.output<typeof joining>): Thread {
  const { history } = core;
  const name = threadNamed(history, wanted) ? freeName(history, agent ?? wanted) : wanted;
  const parent = inherits && history.threads.get(inherits.thread);
  const conversation = parent && forkOf(history, parent, { name, before: inherits.turn + 1 });
  const id = conversation?.to ?? newThreadId();
  const forking: Entry[] = conversation
    ? [{ kind: "action", verb: "fork", subject: parent.name, thread: parent.id, conversation, files: [] }]
    : [];
  markAsLinked(core);
  core.commit({ entries: [...forking, { kind: "thread", id, name, agent, home }] });
  return findThread(history, id);
}
