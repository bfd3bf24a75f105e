import type { Core } from "../../../engine/core/core.ts";
import { Fault, HINTS } from "../../../fault.ts";
import { describeTurn } from "../../../history/author.ts";
import { isFile, NOTHING, targetOf } from "../../../history/content.ts";
import type { WorkspacePath } from "../../../history/ids.ts";
import { findCheckpoint, findThread, findTurn } from "../../../history/lookup.ts";
import { mergeContents } from "../../../history/three-way.ts";
import type { Content } from "../../../ledger/ledger.ts";
import type { HistoryCut, TriedState } from "../requests.ts";
import { type Built, refused } from "./built.ts";
import { nameIn, pathsChangedPast, versionIn } from "./cuts.ts";
import { contentIn, type PieceSides, sidesOf } from "./pieces.ts";

/** One path's part in taking pieces out or putting them in. */
interface Shift {
  path: WorkspacePath;
  from: Content;
  to: Content;
  moment: number;
}

export function beforeTurn(core: Core, thread: string | undefined, number: number): Built {
  const { name, seq } = findCheckpoint(core.history, String(number), thread);
  return { subject: name, targets: versionsIn(core, { moment: seq }), notes: [] };
}

export function afterTurn(core: Core, thread: string | undefined, number: number): Built {
  const turn = findTurn(findThread(core.history, thread), number);
  const { entry, steps, gitSteps } = turn;
  const moment = Math.max(turn.checkpoint, steps.at(-1)?.seq ?? 0, gitSteps.at(-1)?.seq ?? 0);
  const subject = `after ${describeTurn(turn)}`;
  if (moment < core.history.pruned.horizon)
    throw new Fault(
      "unknown-checkpoint",
      `The files ${subject} are past the store's age or size limit.`,
      HINTS.otherTurn,
    );
  const notes = turn.gaps.map((gap) => `Some of that turn was not recorded: ${gap}`);
  return { subject, targets: versionsIn(core, { moment }), notes, afterTurn: entry.seq };
}

/** Pieces are merged by their lines, since the ledger switches edits only in the files as they are today. */
export function atCut(core: Core, { cut, less = [], plus = [] }: Extract<TriedState, { of: "cut" }>): Built {
  const subject = "a past state";
  const takingOut = sidesOf(core, less).flatMap(shiftsOf).reverse();
  const shifts = [
    ...takingOut.map((shift) => ({ ...shift, from: shift.to, to: shift.from })),
    ...sidesOf(core, plus).flatMap(shiftsOf),
  ];
  const mixed = new Map<WorkspacePath, Content>();
  for (const { path: then, from, to, moment } of shifts) {
    // A later rename may itself have been taken out.
    const isBack = isFile(mixed.get(then) ?? NOTHING);
    const path = isFile(from) && !isBack ? nameIn(core, cut, then, moment) : then;
    const merged = mergeContents({
      base: from,
      ours: mixed.get(path) ?? contentIn(core, cut, path),
      theirs: to,
    });
    if (typeof merged === "string") return refused(subject, `Other edits overlap those in ${path}.`, "");
    mixed.set(path, merged);
  }
  const hiding = [...mixed.keys()].find((path) => hidesFiles(core, cut, mixed, path));
  if (hiding !== undefined) return refused(subject, `${hiding} would be both a file and a folder.`, "");
  const targets = versionsIn(core, cut);
  for (const [path, content] of mixed) targets.set(path, targetOf(content));
  return { subject, targets, notes: [] };
}

/** Whether a mix puts a file in the place of a folder that still holds some. */
function hidesFiles(
  core: Core,
  cut: HistoryCut,
  mixed: Map<WorkspacePath, Content>,
  path: WorkspacePath,
): boolean {
  const hasFile = (each: WorkspacePath): boolean => isFile(mixed.get(each) ?? contentIn(core, cut, each));
  if (versionIn(core, cut, path).kind !== "folder" || !hasFile(path)) return false;
  return [...core.history.paths.keys()].some((each) => each.startsWith(`${path}/`) && hasFile(each));
}

function shiftsOf({ path, oldPath, before, after, moment }: PieceSides): Shift[] {
  if (oldPath === undefined) return [{ path, from: before, to: after, moment }];
  return [
    { path: oldPath, from: before, to: NOTHING, moment },
    { path, from: NOTHING, to: after, moment },
  ];
}

export function versionsIn(core: Core, cut: HistoryCut): Built["targets"] {
  return new Map(
    Array.from(pathsChangedPast(core.history, cut), (path) => [path, versionIn(core, cut, path)]),
  );
}
