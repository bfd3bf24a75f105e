import { CERTAINTIES, type Certainty, certaintyIn, describeAuthor, turnsIn } from "../../history/author.ts";
import type { EditName } from "../../history/entry.ts";
import type { WorkspacePath } from "../../history/ids.ts";
import type { Ledgers } from "../../history/ledgers.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { markOf, nameOfEdit } from "../../history/mark.ts";
import { type NamedHunk, type Scope, scoped } from "../../history/scope.ts";
import { hunkStanding } from "../../history/standing.ts";
import { byPosition } from "../../ledger/splices.ts";
import type { Core } from "../core/core.ts";
import type { Shown } from "../core/shown.ts";
import { isGenerated } from "../recording/generated.ts";
import type { FileDiff, Flag, HunkView } from "../views/changes.ts";
import { countsOf, fileChange, guarded } from "./change.ts";
import { turnHunkStanding } from "./standing.ts";

export interface ReviewOptions {
  /** In a turn's scope: hunks that are undone or parked too. */
  undone?: boolean;
  reveal?: boolean;
}

/** One path in one scope. */
export interface Reviewed {
  /** Missing when there is nothing to show, or the path is shown as the old name of a rename. */
  file?: { shown: Shown; hunks: HunkView[]; flags: Flag[]; edits: EditName[][] };
  parked: boolean;
  /** The other name, if the file was renamed. */
  partner?: WorkspacePath;
}

export function review(core: Core, scope: Scope, path: string, options: ReviewOptions = {}): Reviewed {
  core.ledgers.thinOut();
  const own = scoped(core.ledgers, core.ledgers.of(path), { ...scope, undone: options.undone });
  const { before, after, formerPath, newPath } = own;
  const parked = own.parked > 0;
  if (own.hunks.length === 0) return { parked, partner: newPath };

  const flags = own.hunks.some(discardsWork)
    ? [
        {
          kind: "discarded-work" as const,
          message: "A git command threw away uncommitted work here. Undo brings it back.",
        },
      ]
    : [];
  const splices = own.hunks.flatMap(({ id, splices: each }) => each.map((splice) => ({ splice, hunk: id })));
  splices.sort((a, b) => byPosition(a.splice, b.splice));
  const shown = guarded(
    core,
    { path, oldPath: formerPath, before, after, splices },
    options.reveal,
    own.hunks[0]?.id,
  );
  const byHunk = new Map(own.hunks.map(({ id }) => [id, [] as Shown["splices"]]));
  for (const each of shown.splices) byHunk.get(each.hunk ?? "")?.push(each);
  const hunks = own.hunks.map((hunk) => hunkView(core, scope, hunk, byHunk.get(hunk.id) ?? []));
  const edits = own.hunks.map((hunk) => hunk.edits.map(nameOfEdit));
  return {
    file: { shown, hunks, flags: [...flags, ...core.flagger.flagsOfPath(core, shown, hunks)], edits },
    parked,
    partner: formerPath,
  };
}

export function fileDiff(
  { ledgers }: Core,
  { shown, hunks, flags }: NonNullable<Reviewed["file"]>,
  context?: number,
): FileDiff {
  const formerPaths = namesBefore(ledgers, shown.path);
  return {
    ...fileChange(shown, context),
    flags,
    hunks,
    revision: ledgers.revisionOf(shown.path),
    length: shown.hidden ? 0 : shown.after.lines.length,
    generated: isGenerated(shown),
    ...(formerPaths.length > 0 && { formerPaths }),
  };
}

function namesBefore(ledgers: Ledgers, path: string, moment = Infinity): string[] {
  const rename = ledgers.families
    .movesOf(path)
    .findLast(({ to, seq, isRename }) => isRename && to === path && seq < moment);
  return rename ? [rename.from, ...namesBefore(ledgers, rename.from, rename.seq)] : [];
}

export function weakest(certainties: Certainty[]): Certainty {
  return CERTAINTIES.findLast((certainty) => certainties.includes(certainty)) ?? "exact";
}

function hunkView(core: Core, { thread, turn }: Scope, hunk: NamedHunk, splices: Shown["splices"]): HunkView {
  const { ledgers } = core;
  const authors = hunk.edits.map((edit) => ledgers.authorOf(edit));
  const turns = [...new Set(authors.flatMap((author) => turnsIn(thread, author)))].sort(
    (a, b) => a.entry.seq - b.entry.seq,
  );
  return {
    id: hunk.id,
    line: (splices[0]?.splice.fromB ?? 0) + 1,
    ...countsOf(splices.map(({ splice }) => splice)),
    turns: turns.map(({ number }) => number),
    by: turns.map((turn) => ({ thread: threadNameOf(turn.thread), turn: turn.number })),
    seq: hunk.edits.reduce((last, edit) => Math.max(last, markOf(edit).origin.seq), 0),
    certainty: weakest(authors.map((author) => certaintyIn(thread, author))),
    renames: hunk.edits.some((edit) => ledgers.renamedWith(edit)) || undefined,
    standing: turn ? turnHunkStanding(core, thread, hunk.edits) : hunkStanding(ledgers, hunk.edits),
    changedSince: [...new Set(hunk.later.map((edit) => describeAuthor(ledgers.authorOf(edit))))],
    flags: [],
  };
}

function discardsWork({ edits }: NamedHunk): boolean {
  return edits.some((edit) => markOf(edit).discards);
}
