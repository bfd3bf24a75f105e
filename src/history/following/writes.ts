import {
  editsIn,
  holdsOthersLines,
  isOverlapped,
  type TracedFile,
  union,
} from "../../ledger/following/traces.ts";
import {
  allOff,
  bornAt,
  type Content,
  type Edit,
  firstBornAt,
  overlaps,
  render,
  sameContent,
  switched,
  type Switches,
} from "../../ledger/ledger.ts";
import { resolve } from "../../ledger/resolve.ts";
import { LAYOUT } from "../../ledger/tidying/judge.ts";
import { listOf } from "../../text.ts";
import { describeAuthor } from "../author.ts";
import { isFile, NOTHING } from "../content.ts";
import {
  type DraftBlocked,
  type Draft,
  type DraftFile,
  type DraftWrite,
  notCovered,
  rewriting,
} from "../draft.ts";
import type { Revival } from "../entry.ts";
import type { Thread } from "../history.ts";
import type { Ledgers } from "../ledgers.ts";
import { byLedger, markOf, nameOfEdit } from "../mark.ts";
import type { Picked } from "../pick-lines.ts";
import { checkedRendering } from "../replay.ts";
import { KEPT, type Planning } from "../switching.ts";
import type { Followed } from "./follow.ts";
import { cascadedIn, conflictsIn, overlapsIn } from "./overlaps.ts";
import { followTidied } from "./tidied.ts";

// An edit that has been tidied since cannot just be switched: the lines that it holds are no longer in the file. It is
// taken back, or brought back, by a write of its own, which says which edits it stands for.

/** Edits that are all to go, or all to come back. */
export interface FollowedRequest {
  edits: Edit[];
  isRevival: boolean;
  cascade: boolean;
  /** Whose hunks to name when something is in the way. */
  thread: Thread | undefined;
}

/** What each path is to hold, and for which traced file. */
type ContentsToWrite = Map<string, { content: Content; file: TracedFile }>;

/** Adds to a draft the writes for those of the edits that had to be followed. It returns the rest, for which switches will do. */
export function draftFollowed(planning: Planning, draft: Draft, request: FollowedRequest): Picked[] {
  const since = firstBornAt(request.edits);
  const waiting = new Map(byLedger(request.edits).map((picked) => [picked.ledger.path, picked]));
  const rest: Picked[] = [];
  for (const path of waiting.keys()) {
    const family = planning.ledgers.families.of(path, since);
    const picks = family.flatMap((each) => waiting.get(each) ?? []);
    for (const each of family) waiting.delete(each);
    if (!draftFamily(planning, draft, { ...request, edits: picks.flatMap(({ edits }) => edits) }, family))
      rest.push(...picks);
  }
  return rest;
}

/** Ties together the writes to two paths between which the edits moved lines. */
export function tieMoves({ families }: Ledgers, draft: Draft, edits: Edit[]): void {
  const moments = new Set(edits.map(bornAt));
  for (const { path, write } of draft.files) {
    const moves = families.movesOf(path).filter(({ seq, isRename }) => !isRename && moments.has(seq));
    if (write && moves.length > 0)
      write.tied = [...(write.tied ?? []), ...moves.map(({ from, to }) => (from === path ? to : from))];
  }
}

/** False if the edits need no following. */
function draftFamily(planning: Planning, draft: Draft, request: FollowedRequest, family: string[]): boolean {
  const { ledgers } = planning;
  const followed = followTidied(ledgers, { ...request, family, isThorough: true });
  if (!followed || isPlain(followed, request) || (request.cascade && followed.deleted.length > 0))
    return false;
  const results = resultsOf(followed);
  const files = [...followed.files.values()].filter((file) => editsIn(file).size > 0);
  const blocks = new Map(files.map((file) => [file, blockOf(ledgers, file, results, request)]));
  const blocked = [
    ...[...blocks.values()].flatMap((block) => block ?? []),
    ...followed.deleted.flatMap(deletionOf),
  ];
  if (blocked.length > 0 && mayMerge(followed, request)) return false;
  draft.blocked.push(...blocked);
  draft.stuck.push(...byLedger(union(files.filter((file) => blocks.get(file)).map(editsIn))));

  // Edits that cancel one another out show nowhere, and go with the rest.
  const shown = union(files.map(editsIn));
  const unseen = blocked.length > 0 ? [] : request.edits.filter((edit) => !shown.has(edit));
  for (const [path, { file, content }] of results) {
    if (blocks.get(file)) continue;
    const own = editsIn(file);
    const tied = files.filter((other) => other !== file && [...editsIn(other)].some((edit) => own.has(edit)));
    const write = writeOf(planning, draft, path, content);
    if (!write) continue;
    const partner = path === file.path ? file.formerPath : file.path;
    const remarks = remarksOn(ledgers, file, request, isFile(content) || partner === undefined);
    draft.files.push({
      path,
      switches: {},
      ...editsBehind(ledgers, file, request, unseen),
      write: { ...write, ...remarks, partner, tied: tied.map((other) => other.path) },
    });
  }
  return true;
}

/** Nothing if the path is not covered. */
function writeOf(
  { ledgers, disk }: Planning,
  draft: Draft,
  path: string,
  after: Content,
): DraftWrite | undefined {
  const [before, ledger] = [disk.versionAt(path), ledgers.of(path)];
  if (before.kind === "uncovered")
    return void draft.left.push({ path, reason: notCovered(path, before.why).reason });
  return { before, ...rewriting(checkedRendering(ledger, before, ledgers.sources.readBlob), after) };
}

/** Whether plain switches are allowed and give the same files, as when the tidying was elsewhere. */
function isPlain(followed: Followed, { edits, isRevival }: FollowedRequest): boolean {
  const results = resultsOf(followed);
  const ledgers = byLedger(edits);
  const isSwitchable = ({ ledger, edits: own }: (typeof ledgers)[number]): boolean => {
    const switches: Switches = new Map(own.map((edit) => [edit, isRevival]));
    const content = results.get(ledger.path)?.content ?? followed.files.get(ledger.path)?.now;
    return (
      own.every(({ on }) => on !== isRevival) &&
      overlaps(switches).length === 0 &&
      content !== undefined &&
      sameContent(render(ledger, switched(switches)), content)
    );
  };
  const isSwitched = (path: string): boolean => ledgers.some(({ ledger }) => ledger.path === path);
  return (
    followed.deleted.length === 0 && ledgers.every(isSwitchable) && [...results.keys()].every(isSwitched)
  );
}

/** Where only layout was seen through, the ledger's merge of whole files may still find room for a close call. */
function mayMerge({ files, deleted }: Followed, { edits, isRevival, cascade }: FollowedRequest): boolean {
  const isInPlace = [...files.values()].every(
    ({ tidyings, formerPath }) => formerPath === undefined && [...tidyings].every((each) => each === LAYOUT),
  );
  if (cascade || isRevival || !isInPlace || deleted.length > 0 || edits.some(({ on }) => !on)) return false;
  return byLedger(edits).every(({ ledger, edits: own }) => {
    const resolution = resolve(ledger, allOff(own), { cascade });
    return resolution.kind === "possible" && resolution.closeCall !== undefined;
  });
}

function resultsOf({ files }: Followed): ContentsToWrite {
  const results: ContentsToWrite = new Map();
  const shown = [...files.values()].filter((file) => editsIn(file).size > 0);
  for (const file of shown)
    results.set(file.path, {
      file,
      content: file.formerPath !== undefined || holdsOthersLines(file) ? NOTHING : file.without,
    });
  for (const file of shown) {
    const { formerPath, without } = file;
    const there =
      formerPath === undefined ? undefined : (results.get(formerPath)?.content ?? files.get(formerPath)?.now);
    if (formerPath !== undefined && !(there && isFile(there)))
      results.set(formerPath, { file, content: without });
  }
  return results;
}

function blockOf(
  ledgers: Ledgers,
  file: TracedFile,
  results: ContentsToWrite,
  request: FollowedRequest,
): DraftBlocked | undefined {
  const { path, formerPath } = file;
  if (formerPath !== undefined && results.get(formerPath)?.file !== file)
    return { path, reason: { why: "old-name-taken", oldPath: formerPath }, conflicts: [] };
  if (!isOverlapped(file)) return undefined;
  const later = overlapsIn(ledgers, file).flatMap((hunk) => hunk.later);
  const byGit = later.some((edit) => ledgers.authorOf(edit).kind === "git");
  if (request.cascade && !byGit) return undefined;
  return request.cascade
    ? { path, reason: { why: "overlap-by-git" }, conflicts: [] }
    : { path, reason: { why: "overlap" }, conflicts: conflictsIn(ledgers, file, request.thread), later };
}

function deletionOf({ path, formerPath, traces }: TracedFile): DraftBlocked[] {
  const reason = { why: "deleted-since" } as const;
  return formerPath !== undefined || traces.length > 0 ? [{ path, reason, conflicts: [] }] : [];
}

/** Which edits a write stands for. */
function editsBehind(
  ledgers: Ledgers,
  file: TracedFile,
  request: FollowedRequest,
  unseen: Edit[],
): Pick<DraftFile, "reverts" | "revives"> {
  if (!request.isRevival)
    return { reverts: [...editsIn(file), ...unseen, ...cascadedIn(ledgers, file)].map(nameOfEdit) };
  const revival = (edit: Edit): Revival => {
    const { origin, kept, assignee } = markOf(edit);
    const line = file.traces.find(({ edits }) => edits.has(edit))?.splice.fromA ?? 0;
    return { edit: nameOfEdit(edit), line, origin: origin.seq, kept: kept || undefined, assignee };
  };
  return { revives: [...editsIn(file)].map(revival) };
}

/** What the user must know of a write. Of a rename's two writes, the one that keeps the lines says it. */
function remarksOn(
  ledgers: Ledgers,
  file: TracedFile,
  { cascade, thread, isRevival }: FollowedRequest,
  isTold: boolean,
): Pick<DraftWrite, "closeCall" | "loses" | "remarks"> {
  const why = file.traces.find(({ doubt }) => doubt)?.doubt;
  const lost = cascade && isOverlapped(file) ? overlapsIn(ledgers, file).flatMap(({ later }) => later) : [];
  const isKept = !isRevival && [...editsIn(file)].some((edit) => markOf(edit).kept);
  return {
    closeCall: why && { why, conflicts: conflictsIn(ledgers, file, thread) },
    loses: [...new Set(lost.map((edit) => describeAuthor(ledgers.authorOf(edit))))],
    remarks: isTold
      ? [
          ...(isKept ? [KEPT] : []),
          ...(file.tidyings.size > 0 ? [`followed through ${listOf([...file.tidyings], 4)}`] : []),
        ]
      : [],
  };
}
