import { compare } from "../ledger/hunks.ts";
import { type Cell, type Edit, isVisible, type Overlap, type Switches } from "../ledger/ledger.ts";
import { resolve } from "../ledger/resolve.ts";
import { describeAuthor } from "./author.ts";
import type { Inspector } from "./batches.ts";
import { isFile } from "./content.ts";
import { type Conflict, type DiskView, type Draft, type DraftFile, notCovered, rewriting } from "./draft.ts";
import type { Thread, Turn } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { type MarkedLedger, markOf } from "./mark.ts";
import { checkedRendering, switchIds } from "./replay.ts";
import { type Scope, scoped } from "./scope.ts";

export const KEPT = "includes edits that you kept";

export interface Planning {
  ledgers: Ledgers;
  disk: DiskView;
  inspect?: Inspector;
}

export interface SwitchRequest {
  ledger: MarkedLedger;
  switches: Switches;
  cascade: boolean;
  /** Whose hunks to name when something is in the way. */
  thread: Thread | undefined;
  turn?: Turn;
}

/** Adds to a draft what one path's switches come to: a write, a block, or nothing. Returns the write. */
export function draftSwitches(
  { ledgers, disk }: Planning,
  draft: Draft,
  request: SwitchRequest,
): DraftFile | undefined {
  const { ledger, switches, cascade } = request;
  const { path } = ledger;
  const before = disk.versionAt(path);
  if (switches.size === 0) return undefined;
  if (before.kind === "uncovered") {
    draft.left.push({ path, reason: notCovered(path, before.why).reason });
    return undefined;
  }
  const current = checkedRendering(ledger, before, ledgers.sources.readBlob);
  const authors = (edits: Edit[]): string[] => [
    ...new Set(edits.map((edit) => describeAuthor(ledgers.authorOf(edit)))),
  ];
  const resolution = resolve(ledger, switches, { cascade });
  if (resolution.kind === "reversed") return undefined;
  if (resolution.kind === "blocked") {
    const isAboutFiles = ledger.forms.some(({ text }) => text !== "folder" && text !== "absent");
    const conflicts = conflictsOf(ledgers, request, resolution.overlaps);
    if (!isAboutFiles) return undefined;
    draft.blocked.push({
      path,
      reason: { why: "overlap" },
      conflicts,
      later: resolution.overlaps.map(({ blocker }) => blocker),
    });
    draft.stuck.push({ ledger, edits: [...switches.keys()] });
    return undefined;
  }

  const { content, closeCall, carried, cascaded } = resolution;
  const { target, contents } = rewriting(current, content);
  const kept = [...switches].some(([edit, on]) => !on && markOf(edit).kept);
  const partner = [...switches.keys()].map((edit) => ledgers.renamedWith(edit)).find(Boolean);
  const onlyCopy =
    !partner && !isFile(content) && [...switches].some(([edit, on]) => !on && markOf(edit).movedIn);
  const file: DraftFile = {
    path,
    switches: switchIds(resolution.switches),
    ...(carried.length > 0 && { carried: carried.map(({ id }) => id) }),
    write: {
      before,
      target,
      contents: before.kind === "file" || before.kind === "link" || isFile(content) ? contents : undefined,
      partner,
      closeCall: closeCall
        ? { why: closeCall.why, conflicts: conflictsOf(ledgers, request, closeCall.overlaps) }
        : onlyCopy
          ? { why: "moved-in", conflicts: [] }
          : undefined,
      loses: authors(cascaded),
      remarks: kept ? [KEPT] : [],
    },
  };
  draft.files.push(file);
  return file;
}

function conflictsOf(
  ledgers: Ledgers,
  { ledger, thread, turn }: SwitchRequest,
  overlaps: Overlap[],
): Conflict[] {
  if (overlaps.length === 0) return [];
  const hunkIds = new Map<Edit, string>();
  const name = (scope: Scope): void => {
    for (const { id, edits } of scoped(ledgers, ledger, scope).hunks)
      for (const edit of edits) hunkIds.set(edit, id);
  };
  if (thread) [{ thread, kept: true }, { thread }].forEach(name);
  // A hunk that later turns have grown is another hunk than the one that was asked for.
  const isGrown = (edit: Edit): boolean =>
    overlaps.some(({ blocker }) => hunkIds.has(edit) && hunkIds.get(blocker) === hunkIds.get(edit));
  if (thread && turn && overlaps.slice(0, 100).some(({ edit }) => isGrown(edit))) name({ thread, turn });
  const lines = lineNumbers(ledger);
  const conflicts = overlaps.map(({ edit, blocker }): Conflict => {
    const cell =
      edit.kind === "lines"
        ? (edit.added[0] ?? edit.removed[0])
        : blocker.added.find((each) => lines.has(each));
    const by = describeAuthor(ledgers.authorOf(blocker)) + (blocker.on ? "" : ", which is undone");
    return { hunk: hunkIds.get(edit), line: cell && lines.get(cell), by };
  });
  const distinct = new Map(
    conflicts.map((conflict) => [`${conflict.hunk ?? conflict.line} ${conflict.by}`, conflict]),
  );
  return [...distinct.values()];
}

/** For each cell, its line in the file, or the line that stands where it is hidden. */
function lineNumbers(ledger: MarkedLedger): Map<Cell, number> {
  let line = 1;
  return new Map(ledger.lines.map((cell) => [cell, isVisible(cell) ? line++ : line]));
}

/** Whether taking these edits back would change the file at all. */
export function changesFile(ledger: MarkedLedger, edits: Edit[]): boolean {
  return compare(ledger, edits).hunks.length > 0;
}
