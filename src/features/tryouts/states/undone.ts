import { planned } from "../../../engine/acting/plan.ts";
import { selectionOf } from "../../../engine/acting/selection.ts";
import { subjectOf } from "../../../engine/acting/subject.ts";
import type { Core } from "../../../engine/core/core.ts";
import { aimOf } from "../../../engine/reading/scope-of.ts";
import type { ActionRequest } from "../../../engine/views/action-requests.ts";
import { asLeft, blockedView, leftView } from "../../../engine/views/reasons.ts";
import { targetOf } from "../../../history/content.ts";
import { type Draft, linesOfBoth } from "../../../history/draft.ts";
import { fitIntoTree } from "../../../history/folders.ts";
import { ALL_THREADS } from "../../../history/ids.ts";
import { scoped } from "../../../history/scope.ts";
import { pathsOf, type Selection } from "../../../history/select.ts";
import { mergeContents } from "../../../history/three-way.ts";
import { draftUndo } from "../../../history/undo.ts";
import { listOf } from "../../../text.ts";
import type { HistoryCut, TriedState } from "../requests.ts";
import { type Built, refused } from "./built.ts";
import { versionsIn } from "./past.ts";
import { contentIn } from "./pieces.ts";

type Without = Extract<TriedState, { of: "without" }>;

/** Unlike an undo it spares no file that is open in an editor, and takes close calls: nothing of the user's is written. */
export function without(core: Core, state: Without): Built {
  const { ledgers, tree } = core;
  const planning = { ledgers, disk: tree };
  const selection = selected(core, state);
  const action = { verb: "undo" as const, subject: subjectOf(ledgers, selection) };
  const draft = fitIntoTree(planning, draftUndo(planning, selection, action, { cascade: state.cascade }));
  const subject = `without ${action.subject}`;
  if (draft.blocked.length > 0) {
    const reasons = draft.blocked
      .map(blockedView)
      .map(asLeft)
      .map(({ path, reason }) => `${path} (${reason})`);
    const isOverlap = draft.blocked.some(({ conflicts }) => conflicts.length > 0);
    const hint = isOverlap
      ? "Pass --cascade to leave out the later edits too."
      : "`keepundo undo --dry-run` says more.";
    return refused(subject, `There is no state ${subject}: ${listOf(reasons, 3)}.`, hint);
  }
  const closeCalls = draft.files.filter(({ write }) => write?.closeCall).map(({ path }) => path);
  const notes = [
    ...(draft.files.some(({ write }) => write) ? [] : ["That changes no file."]),
    ...(closeCalls.length > 0 ? [`The undo is a close call in ${listOf(closeCalls, 3)}.`] : []),
    ...draft.left
      .filter(({ expected }) => !expected)
      .map(leftView)
      .map(({ path, reason }) => `${path ? `${path} is as it is today` : "Not all is taken out"}: ${reason}`),
  ];
  const built = { subject, targets: targetsOf(draft), notes };
  return state.asOf ? withoutLaterWork(core, state.asOf, draft, built) : built;
}

/** Where the undo and the later work are too close to part, a file is as the undo would leave it now. */
function withoutLaterWork(core: Core, cut: HistoryCut, { files }: Draft, built: Built): Built {
  const then = versionsIn(core, cut);
  if (then.size === 0) return built;
  const targets = new Map([...then, ...built.targets]);
  for (const { path, write } of files) {
    if (!write?.contents || !then.has(path)) continue;
    const { before: base, after: theirs } = linesOfBoth(write.contents);
    const merged = mergeContents({ base, ours: contentIn(core, cut, path), theirs });
    if (typeof merged !== "string") targets.set(path, targetOf(merged));
  }
  const note = "Files changed during the search. The answer is for them as they were when it began.";
  return { ...built, targets, notes: [...built.notes, note] };
}

export async function afterAction(core: Core, request: ActionRequest): Promise<Built> {
  const { draft, plan } = await planned(core, request);
  return { subject: `after the ${plan.verb} of ${plan.subject}`, targets: targetsOf(draft), notes: [] };
}

/** A request's turns narrow its hunks. Here they add to them. */
function selected(core: Core, { thread, turns, hunks }: Without): Selection {
  if (!turns || !hunks) return selectionOf(core, { verb: "undo", thread, turn: turns, hunks });
  const { ledgers } = core;
  const aim = aimOf(core, { thread, turn: turns });
  const ofTurns = (aim.turns ?? []).flatMap((turn) =>
    pathsOf(ledgers, { thread: aim.thread, turns: [turn] }).flatMap(
      (path) => scoped(ledgers, ledgers.of(path), { thread: aim.thread, turn }).hunks,
    ),
  );
  const all = new Set([...hunks, ...ofTurns.map(({ id }) => id)]);
  return selectionOf(core, { verb: "undo", thread: ALL_THREADS, hunks: [...all] });
}

function targetsOf({ files }: Draft): Built["targets"] {
  return new Map(files.flatMap(({ path, write }) => (write ? [[path, write.target]] : [])));
}
