import type { Core } from "../../engine/core/core.ts";
import { newThreadId } from "../../engine/recording/threads.ts";
import { authorOf, turnIn } from "../../history/author.ts";
import type { Cause, Entry } from "../../history/entry.ts";
import { forkOf } from "../../history/forks.ts";
import {
  type Action,
  changeOf,
  entryOf,
  type Step,
  type Thread,
  type Turn,
  type Window,
} from "../../history/history.ts";
import { findThread } from "../../history/lookup.ts";
import { draftKeep } from "../../history/marks.ts";
import { editsOf } from "../../history/scope.ts";
import { standingOf } from "../../history/standing.ts";
import type { Change } from "../../history/version.ts";
import { copyBlob } from "./visit.ts";
import { nestedTop } from "./work.ts";

export interface Inheritance {
  parent: Thread;
  /** The last turn that the fork has, and the last entry that belongs to it. */
  turn: Turn;
  moment: number;
  name: string;
  resume: string;
}

/** An agent's own copy of the conversation would name the old folder's files, and it would go on editing those. */
const WHY_REPLAYED = "it goes on in another folder";

/**
 * Makes the fork in the worktree's workspace. Its parent there is a hidden copy of the inherited turns and of all
 * that happened to their files, so those turns can be reviewed and undone in the worktree, and only there.
 */
export function inherit(
  core: Core,
  worktree: Core,
  { parent, turn: last, moment, name, resume }: Inheritance,
): Thread {
  const turns = parent.turns.slice(0, last.number);
  const thread = newThreadId();
  const record = (...entries: Entry[]): number => worktree.commit({ entries })[0]?.seq ?? 0;
  record({ kind: "thread", id: thread, name: parent.name, agent: parent.agent });

  const windows = new Map<Window, number>();
  const close = (window: Window, seq: number): void => {
    windows.set(window, seq);
    record({ kind: "window", window: seq, outcome: window.outcome ?? "done" });
  };
  const causeOf = (origin: Step | Action): Cause => {
    const author = authorOf(core.history, origin);
    if (author.kind === "git") return { kind: "git", what: author.what };
    const isOwn = author.kind === "agent" && author.certainty !== "shared" && turnIn(parent, author);
    const window = isOwn && author.window && windows.get(author.window);
    if (!window) return { kind: "outside" };
    return {
      kind: "windows",
      windows: [window],
      ...(author.certainty === "unsure" && { doubted: [window] }),
    };
  };

  const steps = stepsOf(core, turns, moment);
  for (const [index, turn] of turns.entries()) {
    const { prompt, host, window: whole, head, unprotected } = turn.entry;
    const seq = record({
      kind: "turn",
      thread,
      prompt,
      host,
      head,
      unprotected,
      window: whole && { command: whole.command },
    });
    for (const feature of core.features) worktree.commit({ notes: feature.notesOfCopy?.(core, turn, seq) });
    for (const window of turn.windows) {
      const { entry } = window;
      if (entry.kind === "turn") close(window, seq);
      else
        close(
          window,
          record({
            kind: "call",
            thread,
            id: entry.id,
            tool: entry.tool,
            paths: entry.paths,
            command: entry.command,
            shell: entry.shell,
          }),
        );
    }
    const next = turns[index + 1]?.entry.seq ?? Infinity;
    for (const [origin, changes] of steps) {
      if (origin.seq < turn.entry.seq || origin.seq > next) continue;
      worktree.store.transaction(() => {
        for (const { before, after } of changes)
          for (const version of [before, after]) copyBlob(core, worktree, version);
      });
      record({ kind: "step", cause: causeOf(origin), changes });
    }
    record({ kind: "turn-end", thread, exitCode: turn.end?.exitCode, head: turn.end?.head });
  }

  const copy = findThread(worktree.history, thread);
  const kept = [...copy.paths].filter((path) => isKept(core, parent, turns, path));
  const files = kept.length > 0 ? draftKeep(worktree.ledgers, { thread: copy, paths: kept }).files : [];
  const conversation = forkOf(worktree.history, copy, { before: turns.length + 1, name });
  record(
    {
      kind: "action",
      verb: "fork",
      subject: `${parent.name} after turn ${last.number}`,
      thread,
      conversation,
      files: files.map(({ path, keep }) => ({ path, keep })),
    },
    { kind: "bound", thread: conversation.to, way: "replay", resume, why: WHY_REPLAYED },
    { kind: "shelved", thread, shelf: "deleted" },
  );
  return findThread(worktree.history, conversation.to);
}

/** All that happened to the turns' paths from the first of them until `moment`, in order. */
function stepsOf(core: Core, turns: Turn[], moment: number): [Step | Action, Change[]][] {
  const steps = new Map<Step | Action, Change[]>();
  for (const path of new Set(turns.flatMap(({ paths }) => [...paths]))) {
    for (const event of nestedTop(core, path) === undefined ? (core.history.paths.get(path) ?? []) : []) {
      const [origin, change] = [entryOf(event), changeOf(event)];
      if (!change || origin.seq > moment) continue;
      const changes = steps.get(origin) ?? [];
      changes.push({ ...change, path });
      steps.set(origin, changes);
    }
  }
  return [...steps].sort(([a], [b]) => a.seq - b.seq);
}

function isKept({ ledgers }: Core, parent: Thread, turns: Turn[], path: string): boolean {
  const ledger = ledgers.of(path);
  const edits = editsOf(ledgers, ledger, parent, new Set(turns));
  return edits.length > 0 && edits.every((edit) => standingOf(ledgers, edit) === "kept");
}
