import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { pathIn, resolved } from "../../disk/paths.ts";
import { needsEvidence } from "../../history/author.ts";
import type { Entry, Skipped } from "../../history/entry.ts";
import { ownTurn, type Thread, type Window } from "../../history/history.ts";
import { platform } from "../../platform/index.ts";
import { declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { storedCommand } from "../core/stored-text.ts";
import { CLOCK_SLACK, expectIn, isQuickSoFar, openIn, settle } from "../core/windows.ts";
import { SHELLS } from "../../policy/shell/shells.ts";
import { tryCapture } from "./capture.ts";
import { buffersOf } from "./editors/unsaved.ts";
import { forgetInput, rememberInput } from "./evidence/footprints.ts";
import { noteCommandBegins } from "./evidence/left-running.ts";
import { ending, gaps } from "./gaps.ts";
import { NO_PRECAUTIONS, storeEndangered, warning } from "./ignored.ts";
import { hasRemoved, recordRemoval } from "./removal.ts";
import { ensureThread, threadOf } from "./threads.ts";
import { beginTurn } from "./turns.ts";

const MAX_REACHES = 20;

/** Call it before each tool call that may write. */
export const beginCall = declareCall({
  request: z.object({
    thread: field.owner,
    id: field.name,
    tool: field.name,
    /** The turn whose work it is, if a later one may have begun: a subagent can outlive its turn. */
    turn: field.turn.optional(),
    /** The files that an edit tool names. Without them the call may write anywhere. */
    paths: field.paths.optional(),
    command: z.string().optional(),
    /** The language of its command. Without it, Bash. */
    shell: z.enum(SHELLS).optional(),
    /** A person may be working meanwhile, so a call without `paths` owns only what evidence gives it. */
    attended: z
      .object({
        /** Where its command runs. Without it, in the workspace itself. */
        cwd: z.string().optional(),
        /** The texts in the input of a tool that runs no command. Any of them may name a file. */
        names: z.array(z.string()).optional(),
        /** It runs elsewhere, and is only given a path in this workspace. */
        isMerelyNamed: z.boolean().optional(),
      })
      .optional(),
    /** It edits `paths` in an editor's buffers, so the save that follows is not the person's. */
    inEditor: z.boolean().optional(),
    /** The process that makes the call. If it dies, the call is lost. */
    pid: z.int().positive().optional(),
    /** Where a command runs, and what it plainly writes. Those that are not covered are named on the turn. */
    reaches: field.paths.optional(),
    /** For a call that was not held: when it began. What has changed since may be its work already. */
    since: z.number().optional(),
    /** When such a call was reported. What may have changed before that is unsure. */
    heardAt: z.number().optional(),
  }),
  openTo: "programs",
  atToolCall: true,
  async run(core, request): Promise<void> {
    const { thread: owner, id, tool, command, shell, attended, heardAt = Infinity } = request;
    const cwd = resolve(core.root, attended?.cwd ?? ".");
    const since = request.since === undefined ? undefined : request.since - CLOCK_SLACK;
    const known = threadOf(core.history, owner);
    if (!known || !ownTurn(known)) await beginTurn(core, { thread: owner, calls: true });
    const thread = ensureThread(core, owner, "");
    if (openCall(core, thread, id)) return;

    // An edit tool writes through links, so the file that counts is the one at their end.
    const named = request.paths?.map((path) => resolved(resolve(core.root, path)));
    const paths = named
      ?.flatMap((path) => pathIn(core.root, path) || [])
      .filter((path) => !path.split("/").includes(".git"));
    const whole = openIn(core.history, thread).filter(({ entry }) => entry.kind === "turn");
    const basis = request.paths?.length === 0 ? "watcher" : "audit";
    // A capture ahead of a call that has begun would give its first writes to the person.
    const isLate = since !== undefined;
    const fault = isLate ? undefined : await tryCapture(core, { named: paths, basis });
    if (fault) return void core.commit({ entries: gaps(thread, fault) });
    const { unstored, successors } = isLate
      ? NO_PRECAUTIONS
      : await storeEndangered(core, cwd, { command, shell, names: attended?.names });

    const turn = thread.turns[(request.turn ?? 0) - 1];
    const call: Entry = {
      kind: "call",
      thread: thread.id,
      ...(turn?.thread === thread && turn !== ownTurn(thread) && { turn: turn.entry.seq }),
      id,
      tool,
      paths,
      command: command && storedCommand(core, command),
      ...(shell !== "bash" && { shell }),
      ...(attended &&
        !paths && { needsEvidence: true, cwd: (pathIn(core.root, resolved(cwd)) ?? cwd) || undefined }),
      buffer: request.inEditor ? buffersOf(core.places, named) : undefined,
      ...(attended?.isMerelyNamed && { isMerelyNamed: true }),
      pid: request.pid,
      since,
    };
    const handOver = whole.map((each) => settle(each, each.outcome ?? "done"));
    const recorded = core.commit({ entries: isLate ? [call] : [...handOver, call] });
    const windows = recorded.slice(-1).map(({ seq }) => seq);
    const [window] = windows;
    const opened = openCall(core, thread, id);
    if (opened) expectIn(opened, successors);
    if (opened && attended) rememberInput(opened, { command, names: attended.names });
    if (opened && attended) noteCommandBegins(opened);
    if (isLate && window !== undefined) {
      core.commit({ entries: [{ kind: "waited", window, until: since }] });
      const missed = await tryCapture(core, { named: paths, basis, late: { window, heardAt } });
      const lost: Entry[] = missed ? [{ kind: "window", window, outcome: "lost", stillOpen: true }] : [];
      const entries = [...handOver, ...lost, ...gaps(thread, missed)];
      if (entries.length > 0) core.commit({ entries });
    }
    const outside = (named ?? []).filter((path) => pathIn(core.root, path) === undefined);
    const skipped = [
      ...outside.map((path) => ({ path, why: "outside" as const })),
      ...beyondReach(core, request.reaches ?? []),
      ...unstored,
    ];
    if (skipped.length > 0) core.commit({ entries: [warning(windows, skipped)] });
  },
});

/** For a call that waited for approval: when it began to run. What changed earlier is not its work. */
export const runCall = declareCall({
  request: z.object({ thread: field.owner, id: field.name, at: z.number() }),
  openTo: "programs",
  atToolCall: true,
  run(core, { thread: owner, id, at }): void {
    const thread = threadOf(core.history, owner);
    const window = thread && openCall(core, thread, id);
    const from = at - CLOCK_SLACK;
    if (!window || window.from || from <= window.entry.at) return;
    core.commit({ entries: [{ kind: "waited", window: window.entry.seq, until: from }] });
  },
});

export const endCall = declareCall({
  request: z.object({
    thread: field.owner,
    id: field.name,
    outcome: z.enum(["done", "failed", "denied", "background", "lost"]).optional(),
    /** Of its command. It may also follow a call's end. */
    exitCode: z.int().optional(),
    /** For a call whose start may have been missed. If it was, what has changed since the last capture is unsure. */
    tool: field.name.optional(),
  }),
  openTo: "programs",
  atToolCall: true,
  async run(core, { thread: owner, id, outcome = "done", tool, exitCode }): Promise<void> {
    const thread = threadOf(core.history, owner);
    if (!thread) return;
    const turn = ownTurn(thread);
    const seen = turn?.windows.findLast(({ entry }) => entry.kind === "call" && entry.id === id);
    const missedStart =
      tool !== undefined && turn && !turn.end && !seen && !openCall(core, thread, id) && outcome !== "denied";
    if (missedStart) core.commit({ entries: [{ kind: "call", thread: thread.id, id, tool }] });
    const window = openCall(core, thread, id);
    if (!window && seen?.outcome === "done" && exitCode !== undefined && seen.exitCode === undefined)
      core.commit({ entries: [{ ...settle(seen, "done"), exitCode }] });
    if (!window) return;
    if (window.entry.kind === "call" && hasRemoved(core.root, window.entry))
      return recordRemoval(core, window);
    const quick = needsEvidence(window) && isQuickSoFar(window);
    const fault = await tryCapture(core, { basis: "watcher", ending: { window, quick } });
    const end = {
      ...ending(window, missedStart ? "lost" : outcome, fault),
      exitCode,
      ...(quick && { quick }),
    };
    core.commit({ entries: [end, ...gaps(thread, fault)] });
    if (!end.stillOpen) forgetInput(window);
  },
});

/** No capture sees into an ignored folder or out of the workspace, so a command is taken at its word. Scratch files do not count. */
function beyondReach({ root, tree }: Core, places: string[]): Skipped[] {
  const isScratch = (path: string): boolean =>
    /^\/(dev|proc)\//.test(path) ||
    [tmpdir(), ...platform.files.sharedTemporaryFolders].some((folder) => dirname(path) === resolved(folder));
  return places.slice(0, MAX_REACHES).flatMap((place): Skipped | [] => {
    const path = pathIn(root, resolved(place));
    if (path === undefined)
      return isScratch(resolved(place)) || place.includes("…") ? [] : { path: place, why: "outside" };
    const version = tree.versionAt(path);
    const isUnseen =
      version.kind === "uncovered" && (version.why === "worktree" || (!tree.get(path) && existsSync(place)));
    return isUnseen ? { path, why: version.why } : [];
  });
}

function openCall(core: Core, thread: Thread, id: string): Window | undefined {
  return openIn(core.history, thread).find(
    ({ entry, outcome }) => entry.kind === "call" && entry.id === id && outcome !== "lost",
  );
}
