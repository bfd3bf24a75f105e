import { z } from "zod";
import type { EditName } from "../../history/entry.ts";
import { findThreads } from "../../history/group.ts";
import {
  type Fork,
  isElsewhere,
  membersOf,
  ownTurn,
  type Thread,
  threadIdsOf,
  type Turn,
} from "../../history/history.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { notCoveredIn } from "../../history/losses.ts";
import { familyIn } from "../../history/scope.ts";
import { pathsOf } from "../../history/select.ts";
import type { Standing } from "../../history/standing.ts";
import { broughtByGit } from "../../history/undo.ts";
import { always, declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { DAMAGED, unlessDamaged } from "../core/damage.ts";
import { closingMessage } from "../core/feature.ts";
import * as field from "../views/fields.ts";
import { tryCapture, QUICK } from "../recording/capture.ts";
import type { ActionView } from "../views/actions.ts";
import type { ForkView } from "../views/forks.ts";
import { leftView } from "../views/reasons.ts";
import type { Log, TurnFile, TurnReport, TurnView } from "../views/threads.ts";
import { fileChange, total } from "./change.ts";
import { flagsOf, type Unjudged } from "./flags.ts";
import { gapWords } from "./gap-words.ts";
import { otherThreads } from "./pending.ts";
import { review, weakest } from "./review.ts";
import { aimOf } from "./scope-of.ts";
import { turnHunkStanding } from "./standing.ts";

export const log = declareCall({
  request: z.object({
    thread: field.threads,
    turn: field.turns,
    /** Only the turns that changed these files or folders, and of each turn only those. */
    paths: field.paths.optional(),
    /** Only the turns whose prompt holds this text, in any case. */
    grep: field.words.optional(),
    /** Only this many of the latest turns. */ limit: field.turn.optional(),
  }),
  openTo: "programs",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Log> {
    const named = request.thread === ALL_THREADS ? undefined : request.thread;
    if (core.history.threads.size === 0 && (named ?? request.turn ?? request.paths) === undefined)
      return { turns: [], others: [] };
    // What turns did is in the past, and can be told even while capture is off.
    if (core.tree.root) await tryCapture(core, QUICK);
    const { thread, turns = thread.turns, paths } = aimOf(core, request);
    // With the names that those files have had, and the files that their lines came from.
    const wanted =
      paths &&
      new Set(
        pathsOf(core.ledgers, { thread, paths }).flatMap((path) => familyIn(core.ledgers, path, { thread })),
      );
    const text = request.grep?.toLowerCase() ?? "";
    const chosen = turns
      .filter((turn) => request.turn !== undefined || !isElsewhere(turn))
      .filter((turn) => turn.entry.prompt.toLowerCase().includes(text))
      .filter((turn) => !wanted || [...turn.paths].some((path) => wanted.has(path)))
      .slice(-(request.limit ?? 0));
    return {
      thread: threadNameOf(thread),
      fork: forkViewOf(thread),
      turns: chosen.map((turn) => ({ thread: threadNameOf(turn.thread), ...turnView(core, turn, wanted) })),
      others: otherThreads(core, thread),
    };
  },
});

export function turnView(core: Core, turn: Turn, only?: ReadonlySet<string>): TurnView {
  const found = [
    ...new Set(
      [...turn.paths].flatMap((path) => familyIn(core.ledgers, path, { thread: turn.thread, turn })),
    ),
  ]
    .filter((path) => only?.has(path) ?? true)
    .sort()
    .map((path) => ({ path, file: unlessDamaged(() => turnFile(core, turn, path)) }));
  const unjudged = found.flatMap(({ file }) => (file && file !== DAMAGED ? file : []));
  const judge = core.flagger.judgeAmong(() => unjudged.map(({ signs }) => signs));
  const all = unjudged.map((each) => ({ ...each.file, flags: flagsOf(each, judge) }));
  const damaged = found.flatMap(({ path, file }) => (file === DAMAGED ? { path, reason: DAMAGED } : []));
  const files = all.filter(({ kind }) => kind !== "folder");
  const view: TurnView = {
    number: turn.number,
    prompt: turn.entry.prompt,
    feedback: [],
    closingMessage: closingMessage(core, turn),
    startedAt: turn.entry.at,
    endedAt: turn.end?.at,
    exitCode: turn.end?.exitCode,
    standing: agreed((files.length > 0 ? files : all).map(({ standing }) => standing)),
    ...total(files),
    files,
    folders: all.filter(({ kind }) => kind === "folder"),
    notCovered: [...notCoveredIn(turn).map(leftView), ...damaged],
    byGit: broughtByGit(turn),
    flags: [],
    gaps: turn.gaps.map((reason) => gapWords(core, reason)),
  };
  return Object.assign(view, ...core.features.map((feature) => feature.aboutTurn?.(core, turn)));
}

export function turnReport(core: Core, turn: Turn): TurnReport {
  return { root: core.root, thread: threadNameOf(turn.thread), ...turnView(core, turn) };
}

/** What the user did, the oldest first. */
export const actions = declareCall({
  request: z.object({ thread: field.threads }),
  openTo: "page",
  isRepeatable: always,
  run({ history }, request): ActionView[] {
    const only =
      request.thread === undefined
        ? undefined
        : new Set(membersOf(findThreads(history, request.thread)).map(({ id }) => id));
    const chosen = [...history.actions.values()].filter(
      (action) => !only || [...threadIdsOf(action), action.conversation?.to ?? ""].some((id) => only.has(id)),
    );
    return chosen.map(({ seq, at, verb, subject, thread: id, why, files, conversation, partial }) => {
      const thread = id === undefined ? undefined : history.threads.get(id);
      const paths = files.map(({ path }) => path);
      return {
        id: seq,
        at,
        verb,
        subject,
        thread: thread && threadNameOf(thread),
        to: conversation?.to,
        why,
        paths,
        partial,
        takenBack: history.takenBack.has(seq),
      };
    });
  },
});

export function turnFile(core: Core, turn: Turn, path: string): Unjudged<TurnFile> | undefined {
  const shape = shapeOf(core, turn, path);
  if (!shape) return undefined;
  const { ledgers } = core;
  const revision = ledgers.revisionOf(path);
  if (shape.revision !== revision) {
    const standings = shape.edits.map((names) =>
      turnHunkStanding(
        core,
        turn.thread,
        names.flatMap(([holder, id]) => ledgers.of(holder).edits.get(id) ?? []),
      ),
    );
    [shape.standing, shape.revision] = [agreed(standings) ?? "undone", revision];
  }
  return { file: { ...shape.file, standing: shape.standing }, signs: shape.signs };
}

/** What a turn did to a file, and the names of each hunk's edits. Unlike their standing, no later step changes that. */
interface Shape extends Unjudged<Omit<TurnFile, "standing">> {
  edits: EditName[][];
  /** As of that revision of the path. */
  standing: TurnFile["standing"];
  revision: string;
}

/** Each turn is reported as it ends. Unless it is asked for again, that is remembered for this many turns. */
const REMEMBERED_TURNS = 50;
const shapes = new WeakMap<Turn, Map<string, { version: string; shape: Shape | undefined }>>();

function shapeOf(core: Core, turn: Turn, path: string): Shape | undefined {
  const version = `${core.ledgers.revisedAt(core.ledgers.families.of(path))} ${turn.steps.length}`;
  const files = shapes.get(turn) ?? new Map<string, { version: string; shape: Shape | undefined }>();
  const outdated = turn === turn.thread.turns.at(-1) && turn.thread.turns.at(-1 - REMEMBERED_TURNS);
  if (outdated && !shapes.has(turn)) shapes.delete(outdated);
  shapes.set(turn, files);
  const known = files.get(path);
  if (known?.version === version) return known.shape;
  const { file } = review(core, { thread: turn.thread, turn }, path, { undone: true });
  const shape: Shape | undefined = file && {
    file: {
      ...fileChange(file.shown),
      flags: file.flags,
      certainty: weakest(file.hunks.map(({ certainty }) => certainty)),
    },
    signs: core.flagger.signsIn(file.shown),
    edits: file.edits,
    standing: agreed(file.hunks.map(({ standing }) => standing)) ?? "undone",
    revision: core.ledgers.revisionOf(path),
  };
  files.set(path, { version, shape });
  return shape;
}

/** What is superseded needs no decision, so it counts only where there is nothing else. */
function agreed(standings: (Standing | "mixed")[]): Standing | "mixed" | undefined {
  const others = standings.filter((standing) => standing !== "superseded");
  return new Set(others).size > 1 ? "mixed" : (others[0] ?? standings[0]);
}

/** How a guest's conversation was forked is known only in its home. */
export function forkViewOf(thread: Thread): ForkView | undefined {
  return thread.fork && !thread.home ? forkView(thread, thread.fork) : undefined;
}

export function forkView(thread: Thread, { parent, before, binding }: Fork): ForkView {
  // The command may start a new conversation, which can be done only once.
  const resume = ownTurn(thread) ? undefined : binding?.resume;
  return { parent: threadNameOf(parent), before, way: "replay", ...binding, resume };
}
