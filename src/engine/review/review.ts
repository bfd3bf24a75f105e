import { CERTAINTIES, type Certainty, describeAuthor, turnIn } from "../../history/author.ts";
import { isFile } from "../../history/content.ts";
import { revisionOf, type Thread } from "../../history/history.ts";
import { markOf } from "../../history/mark.ts";
import { type NamedHunk, type Scope, scoped, type ScopedFile, hunkStanding } from "../../history/scope.ts";
import { sensitiveFlags } from "../approvals/sensitive.ts";
import { countsOf, fileChange, guarded, type Shown, wholeDiff } from "./change.ts";
import type { Core } from "../core.ts";
import { isGenerated } from "./generated.ts";
import type { FileDiff, Flag, HunkView } from "../views.ts";

export interface ReviewOptions {
  /** In a turn's scope: hunks that are undone or parked too. */
  undone?: boolean;
  reveal?: boolean;
}

/** One path in one scope. */
export interface Reviewed {
  /** Missing when there is nothing to show, or the path is shown as the old name of a rename. */
  file?: { shown: Shown; hunks: HunkView[]; flags: Flag[]; edits: string[][] };
  parked: boolean;
  /** The other name, if the file was renamed. */
  partner?: string;
}

export function review(core: Core, scope: Scope, path: string, options: ReviewOptions = {}): Reviewed {
  const own = inScope(core, scope, path, options);
  const parked = own.parked > 0;
  if (own.hunks.length === 0) return { parked };
  const rename = renameOf(core, scope, own, options);
  if (rename?.from === own) return { parked, partner: rename.to.ledger.path };

  const sides = rename ? [rename.from, own] : [own];
  const flags = sides.some((side) => side.hunks.some((hunk) => discardsWork(hunk)))
    ? [
        {
          kind: "discarded-work" as const,
          message: "A git command threw away uncommitted work here. Undo brings it back.",
        },
      ]
    : [];
  const [before, after, firstId] = [rename?.from.before ?? own.before, own.after, own.hunks[0]?.id];
  const splices = rename
    ? wholeDiff(before, after, firstId)
    : own.hunks.flatMap(({ id, splices: each }) => each.map((splice) => ({ splice, hunk: id })));
  splices.sort((a, b) => a.splice[0] - b.splice[0] || a.splice[2] - b.splice[2]);
  const shown = guarded(
    core,
    { path, oldPath: rename?.from.ledger.path, before, after, splices },
    options.reveal,
    firstId,
  );
  const byHunk = new Map(own.hunks.map(({ id }) => [id, [] as Shown["splices"]]));
  for (const each of shown.splices) byHunk.get(each.hunk ?? "")?.push(each);
  const hunks = own.hunks.map((hunk) => hunkView(core, scope.thread, hunk, byHunk.get(hunk.id) ?? []));
  const edits = own.hunks.map((hunk) => hunk.edits.map(({ id }) => id));
  return {
    file: { shown, hunks, flags: [...flags, ...sensitiveFlags(core, shown, hunks)], edits },
    parked,
    partner: rename?.from.ledger.path,
  };
}

export function fileDiff(
  { history }: Core,
  { shown, hunks, flags }: NonNullable<Reviewed["file"]>,
  context?: number,
): FileDiff {
  return {
    ...fileChange(shown, context),
    flags,
    hunks,
    revision: revisionOf(history, shown.path),
    length: shown.hidden ? 0 : shown.after.lines.length,
    generated: isGenerated(shown),
  };
}

export function weakest(certainties: Certainty[]): Certainty {
  return CERTAINTIES.findLast((certainty) => certainties.includes(certainty)) ?? "exact";
}

function inScope({ ledgers }: Core, scope: Scope, path: string, { undone }: ReviewOptions): ScopedFile {
  return scoped(ledgers, ledgers.of(path), { ...scope, undone });
}

/** A rename is shown as one while both of its halves are in the scope. */
function renameOf(
  core: Core,
  scope: Scope,
  own: ScopedFile,
  options: ReviewOptions,
): { from: ScopedFile; to: ScopedFile } | undefined {
  const partnerOf = (file: ScopedFile): string | undefined =>
    isFile(file.before) === isFile(file.after) || file.hunks.length !== 1
      ? undefined
      : file.hunks[0]?.edits.map((edit) => core.ledgers.renamedWith(edit)).find(Boolean);
  const partner = partnerOf(own);
  const other = partner === undefined ? undefined : inScope(core, scope, partner, options);
  if (!other || partnerOf(other) !== own.ledger.path || isFile(own.after) === isFile(other.after))
    return undefined;
  return isFile(own.after) ? { from: other, to: own } : { from: own, to: other };
}

function hunkView({ ledgers }: Core, thread: Thread, hunk: NamedHunk, splices: Shown["splices"]): HunkView {
  const authors = hunk.edits.map((edit) => ledgers.authorOf(edit));
  return {
    id: hunk.id,
    line: (splices[0]?.splice[2] ?? 0) + 1,
    ...countsOf(splices.map(({ splice }) => splice)),
    turns: [...new Set(authors.flatMap((author) => turnIn(thread, author)?.number ?? []))].sort(
      (a, b) => a - b,
    ),
    seq: hunk.edits.reduce((last, edit) => Math.max(last, markOf(edit).origin.seq), 0),
    certainty: weakest(authors.flatMap((author) => (author.kind === "agent" ? author.certainty : []))),
    standing: hunkStanding(hunk.edits),
    changedSince: [...new Set(hunk.later.map((edit) => describeAuthor(ledgers.authorOf(edit))))],
    flags: [],
  };
}

function discardsWork({ edits }: NamedHunk): boolean {
  return edits.some((edit) => markOf(edit).discards);
}
