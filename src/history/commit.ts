import type { Splice } from "../ledger/diff.ts";
import { editsIn, isInDoubt, type TracedFile } from "../ledger/following/traces.ts";
import {
  asOf,
  bornAt,
  type Content,
  type Edit,
  type EditId,
  firstBornAt,
  lastFlip,
  now,
  render,
  type State,
} from "../ledger/ledger.ts";
import { type OtherVersion, sameForm } from "../ledger/missing.ts";
import { sameLines } from "../ledger/text.ts";
import { LAYOUT, MOVE } from "../ledger/tidying/judge.ts";
import { transplant, type Unmet } from "../ledger/transplant.ts";
import { certaintyIn, describeAuthor, turnIn } from "./author.ts";
import { isFile, NOTHING } from "./content.ts";
import type { DraftBlocked, Conflict } from "./draft.ts";
import { follow } from "./following/follow.ts";
import type { Thread, Turn } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { type MarkedLedger, markOf, pathOf } from "./mark.ts";
import { editsOf, scoped } from "./scope.ts";
import { stands } from "./standing.ts";

/** Which lines go to git: the kept ones of a thread or a group, or those of some turns of one thread. */
export interface Offer {
  thread: Thread;
  /** In order. */
  turns?: Turn[];
  /** The person's uncommitted lines in the same files go too. */
  withMine?: boolean;
  /** In a series of commits: the turns whose lines go in a later one. */
  later?: ReadonlySet<Turn>;
}

/** What git has at a path, spelt as on the disk. Its mode is 644, 755 or none. */
export type Base = Omit<OtherVersion, "isNewer">;

/** One path of a commit. */
export interface Offered {
  path: WorkspacePath;
  before: Content;
  after: Content;
  /** `after`, if it is a file that the store has. */
  stored?: { blob: string; bytes: Buffer };
  /** Between the two, if they are known. */
  splices?: Splice[];
  /** The thread's edits that are in `after`, and are not yet kept. */
  unkept: Edit[];
  turns: Turn[];
  /** The other half of a rename. */
  partner?: WorkspacePath;
  remarks: string[];
  /** With `withMine`: the person's lines are in `after`, or stay out because they cannot be parted from others that do. */
  mine?: "taken" | "mixed";
}

const OLDER = "your uncommitted lines";

/** The edits of one path that an offer names. One that may be the person's goes only once they have kept it. */
export function offeredEdits(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  { thread, turns, later }: Offer,
): Edit[] {
  const due = later ? (turns ?? thread.turns).filter((turn) => !later.has(turn)) : turns;
  return editsOf(ledgers, ledger, thread, due && new Set(due)).filter(
    (edit) =>
      stands(ledgers, edit) && (markOf(edit).kept || (turns && !hasDoubtfulAuthor(ledgers, thread, edit))),
  );
}

export function turnsOfEdits(ledgers: Ledgers, { thread }: Offer, edits: Edit[]): Turn[] {
  return [...new Set(edits.flatMap((edit) => turnIn(thread, ledgers.authorOf(edit)) ?? []))];
}

/** The paths that have offered edits, with the other names of those that were renamed. */
export function offeredUnderAllNames(ledgers: Ledgers, offer: Offer, asked: string[]): Set<string> {
  const paths = new Set(asked.filter((path) => offeredEdits(ledgers, ledgers.of(path), offer).length > 0));
  for (const path of paths) {
    const ledger = ledgers.of(path);
    for (const edit of offeredEdits(ledgers, ledger, offer)) paths.add(ledgers.renamedWith(edit) ?? path);
  }
  return paths;
}

export function hasDoubtfulAuthor(ledgers: Ledgers, thread: Thread, edit: Edit): boolean {
  const certainty = certaintyIn(thread, ledgers.authorOf(edit));
  return certainty === "unsure" || certainty === "shared";
}

/** The usual case after a commit: git has a family's files as they first were with all the offered edits in them. */
export function isPlainlyInGit(
  ledgers: Ledgers,
  offer: Offer,
  family: string[],
  baseOf: (path: string) => Base | undefined,
): boolean {
  const moment = Math.max(...family.map((path) => baseOf(path)?.heldAt ?? 0));
  return (
    moment > 0 &&
    family.every((path) => {
      const [ledger, base] = [ledgers.of(path), baseOf(path)];
      const own = offeredEdits(ledgers, ledger, offer);
      const isAsThen = ({ content, heldAt }: Base): boolean => {
        const then = heldAt === moment ? content : render(ledger, asOf(moment));
        return sameForm(then, content) && sameLines(then.lines, content.lines);
      };
      return (
        base !== undefined &&
        own.every((edit) => edit.on && edit.kind !== "mode" && lastFlip(edit) <= moment) &&
        ![...ledger.edits.values()].filter(asOf(moment)).some(newerThanGit(ledgers, offer)) &&
        amendmentsTo(ledgers, ledger, own).size === 0 &&
        isAsThen(base)
      );
    })
  );
}

/** What git would have at `path` with the offered edits and no others. Nothing if it has them already. */
export function offerAt(
  ledgers: Ledgers,
  offer: Offer,
  path: string,
  baseOf: (path: string) => Base | undefined,
): Offered | (DraftBlocked & { partner?: string }) | undefined {
  const [ledger, base] = [ledgers.of(path), baseOf(path)];
  const own = offeredEdits(ledgers, ledger, offer).filter(now);
  if (!base || own.length === 0) return undefined;
  const amendments = amendmentsTo(ledgers, ledger, own);
  const isNewer = newerThanGit(ledgers, offer);
  const made = transplant(ledger, new Set([...own, ...amendments.keys()]), { ...base, isNewer }, now);
  if (made.kind === "too-repetitive") return { path, reason: { why: "too-repetitive" }, conflicts: [] };

  const partner = made.taken.map((edit) => ledgers.renamedWith(edit)).findLast(Boolean);
  const last = made.taken.findLast(({ kind }) => kind === "whole");
  // Whatever a file held, deleting it puts none of that in git.
  const deletes = last && !isFile(render(ledger, asOf(bornAt(last))));
  if (made.kind === "unmet" && !deletes) {
    const why = isFile(base.content) ? "lines-not-in-git" : "file-not-in-git";
    const older = isFile(base.content) ? OLDER : "a file that git does not have";
    const unmet = made.unmet.map(({ edit, blocker }) => ({ edit: amendments.get(edit) ?? edit, blocker }));
    return {
      path,
      reason: { why },
      partner,
      conflicts: conflictsWithGit(ledgers, ledger, offer.thread, unmet, older),
    };
  }
  for (const edit of deletes ? [] : made.taken) {
    const source = ledgers.renamedWith(edit);
    if (source === undefined || isWhollyOffered(ledgers, offer, source, bornAt(edit), baseOf)) continue;
    const by = `uncommitted lines of ${source}, from which it was renamed`;
    const conflicts = conflictsWithGit(ledgers, ledger, offer.thread, [{ edit }], by);
    return { path, reason: { why: "renamed-with-uncommitted", other: source }, partner, conflicts };
  }

  const lines = made.kind === "made" && isFile(made.content) ? made.content : NOTHING;
  const flip = lastModeEdit(ledger, new Set(own), isNewer);
  const after = { ...lines, mode: lines.mode && gitMode(flip?.added[0]?.text ?? lines.mode) };
  const before = base.content;
  const changesMode = before.mode !== after.mode;
  if (sameForm(before, after) && sameLines(before.lines, after.lines) && !changesMode) return undefined;
  const taken = [...made.taken, ...(flip && changesMode ? [flip] : [])];
  return {
    path,
    before,
    after,
    unkept: own.filter((edit) => !markOf(edit).kept),
    turns: turnsOfEdits(ledgers, offer, taken),
    partner,
    remarks: deletes ? [] : remarksOnAmendments(ledgers, made.taken, amendments),
  };
}

/** All that git knows of a mode is whether the owner may run the file. */
export function gitMode(mode: string): string {
  return Number.parseInt(mode, 8) & 0o100 ? "755" : "644";
}

/** The offered edit that decides the mode, unless an edit that git may have has changed it since. */
function lastModeEdit(
  ledger: MarkedLedger,
  own: Set<Edit>,
  isNewer: OtherVersion["isNewer"],
): Edit | undefined {
  const last = ledger.modes
    .flatMap(({ addedBy }) => (addedBy?.on ? addedBy : []))
    .findLast((edit) => own.has(edit) || !isNewer(edit));
  return last?.kind === "mode" && own.has(last) ? last : undefined;
}

/** An agent's later work that is not offered. A commit since it was made may hold it. */
export function newerThanGit(ledgers: Ledgers, { thread, turns, later }: Offer): OtherVersion["isNewer"] {
  const [offered, since] = [new Set(turns), turns?.[0]?.entry.seq];
  return (edit) => {
    const author = ledgers.authorOf(edit);
    const turn = turnIn(thread, author);
    if (turn && later?.has(turn)) return true;
    if (since !== undefined) return turn !== undefined && turn.entry.seq > since && !offered.has(turn);
    const { kept, origin } = markOf(edit);
    return author.kind === "agent" && !kept && origin.seq > ledgers.history.lastForeignCommit;
  };
}

/**
 * A hunk goes as it stood when it was kept: with what the person had by then changed or deleted in its lines.
 * Gives each such change with the offered edit that it amends.
 */
function amendmentsTo(ledgers: Ledgers, ledger: MarkedLedger, own: Edit[]): Map<Edit, Edit> {
  const keptAt = new Map<EditId, number>();
  for (const event of ledgers.history.paths.get(ledger.path) ?? [])
    if ("action" in event) for (const id of event.file.keep ?? []) keptAt.set(id, event.action.seq);
  const until = new Map(own.map((edit) => [edit, markOf(edit).kept ? (keptAt.get(edit.id) ?? 0) : 0]));
  const amendments = new Map<Edit, Edit>();
  const changed = own.filter((edit) => markOf(edit).kept && personalChangesTo(ledgers, edit).length > 0);
  const untidied = new Set(untidiedAmong(ledgers, changed));
  for (const [edit, moment] of until) {
    const changes = personalChangesTo(ledgers, edit).filter(
      (later) => later.kind === "lines" && markOf(later).origin.seq <= moment,
    );
    if (changes.length === 0 || (!untidied.has(edit) && wasMovedOrFormatted(ledgers, edit))) continue;
    for (const later of changes) {
      until.set(later, moment);
      amendments.set(later, amendments.get(edit) ?? edit);
    }
  }
  return amendments;
}

/** Neither is an amendment. Of a move, only the deletion would go along. A formatter's work would bring the lines around it. */
function wasMovedOrFormatted(ledgers: Ledgers, edit: Edit): boolean {
  const isFormatted = (file: TracedFile): boolean =>
    editsIn(file).has(edit) && !isInDoubt(file) && file.tidyings.size === 1 && file.tidyings.has(LAYOUT);
  return followed(ledgers, [edit]).some((file) => file.tidyings.has(MOVE) || isFormatted(file));
}

/** Some of the edits that were neither. Each following reads the whole file, so they are followed together, and then by halves. */
function untidiedAmong(ledgers: Ledgers, edits: Edit[]): Edit[] {
  if (edits.length < 2) return [];
  const isTidied = ({ tidyings }: TracedFile): boolean => tidyings.has(MOVE) || tidyings.has(LAYOUT);
  if (!followed(ledgers, edits).some(isTidied)) return edits;
  const half = edits.length >> 1;
  return [edits.slice(0, half), edits.slice(half)].flatMap((some) => untidiedAmong(ledgers, some));
}

/** The files in which some edits of one path may stand today. */
function followed(ledgers: Ledgers, edits: Edit[]): TracedFile[] {
  const family = edits.slice(0, 1).flatMap((edit) => ledgers.families.of(pathOf(edit), firstBornAt(edits)));
  return [...(follow(ledgers, { edits, family })?.files.values() ?? [])];
}

function personalChangesTo(ledgers: Ledgers, { added }: Edit): Edit[] {
  const removers = new Set(added.flatMap(({ removedBy }) => removedBy));
  return [...removers].filter((edit) => edit.on && edit.kind !== "mode" && ledgers.isPersonal(edit));
}

function remarksOnAmendments(ledgers: Ledgers, taken: Edit[], amendments: Map<Edit, Edit>): string[] {
  const later = taken.flatMap((edit) => personalChangesTo(ledgers, edit));
  return [
    ...(taken.some((edit) => amendments.has(edit)) ? ["as you had amended it when you kept it"] : []),
    ...(later.some((edit) => !amendments.has(edit)) ? ["without your later change to these lines"] : []),
  ];
}

/** A rename takes along all that the old file held, so git must have that, or be offered it. */
function isWhollyOffered(
  ledgers: Ledgers,
  offer: Offer,
  path: string,
  moment: number,
  baseOf: (path: string) => Base | undefined,
): boolean {
  const [ledger, base] = [ledgers.of(path), baseOf(path)];
  const then: State = asOf(moment - 1);
  if (isFile(render(ledger, asOf(moment)))) return true;
  if (!base) return false;
  const own = offeredEdits(ledgers, ledger, offer).filter(then);
  const chosen = new Set([...own, ...amendmentsTo(ledgers, ledger, own).keys()]);
  const made = transplant(ledger, chosen, { ...base, isNewer: () => false }, then);
  const held = render(ledger, then);
  if (made.kind !== "made" || !sameForm(made.content, held)) return false;
  return (
    sameLines(made.content.lines.map(base.key), held.lines.map(base.key)) &&
    made.taken.every((edit) => {
      const source = edit.kind === "whole" ? ledgers.renamedWith(edit) : undefined;
      return source === undefined || isWhollyOffered(ledgers, offer, source, bornAt(edit), baseOf);
    })
  );
}

/** A hunk is named as its turn's diff names it, since it may no longer be pending. */
function conflictsWithGit(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  thread: Thread,
  unmet: Unmet[],
  older: string,
): Conflict[] {
  const names = new Map<Edit, Pick<Conflict, "hunk" | "line">>();
  for (const turn of turnsOfEdits(
    ledgers,
    { thread },
    unmet.map(({ edit }) => edit),
  ))
    for (const { id, edits, splices } of scoped(ledgers, ledger, { thread, turn }).hunks)
      for (const edit of edits) names.set(edit, { hunk: id, line: splices[0] && splices[0].fromB + 1 });
  const conflicts = unmet.map(({ edit, blocker }): Conflict => ({
    hunk: names.get(edit)?.hunk,
    line: names.get(edit)?.line,
    by: blocker ? `uncommitted lines by ${describeAuthor(ledgers.authorOf(blocker))}` : older,
  }));
  return [...new Map(conflicts.map((conflict) => [`${conflict.hunk} ${conflict.by}`, conflict])).values()];
}
