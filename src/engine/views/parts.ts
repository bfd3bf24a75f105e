// An answer keeps each workspace's paths apart, in `parts`. A person is shown them all as one: a path of another
// workspace then leads there from this one, as `../api/db.ts` does, and a hunk's id says where it is, as `1f3a@../api/` does.
// A request may name them in that way too.

import type { Conflict } from "../../history/draft.ts";
import type { Outcome, Plan, PlannedFile } from "./actions.ts";
import type { Diff, FileChange, FileDiff, PartPlace } from "./changes.ts";
import type { ThreadStatus, TurnView } from "./threads.ts";

const AT = "@";

/** A hunk's own id, and the way to its workspace. */
export function splitHunkId(id: string): { id: string; prefix: string } {
  const at = id.indexOf(AT);
  return at < 0 ? { id, prefix: "" } : { id: id.slice(0, at), prefix: id.slice(at + 1) };
}

export function diffAsOne({ parts, ...own }: Diff): Diff {
  if (!parts) return own;
  const all = [own, ...parts.map(diffAt)];
  const [unseen, spaceIgnored] = [
    all.flatMap((each) => each.unseen ?? []),
    all.flatMap((each) => each.spaceIgnored ?? []),
  ];
  return {
    ...own,
    ...counted(all),
    files: all.flatMap(({ files }) => files),
    folders: all.flatMap(({ folders }) => folders),
    parked: all.flatMap(({ parked }) => parked),
    ...(unseen.length > 0 && { unseen }),
    ...(spaceIgnored.length > 0 && { spaceIgnored }),
  };
}

export function turnAsOne<Turn extends TurnView>(turn: Turn): Turn {
  if (!turn.parts) return turn;
  const all = [turn, ...turn.parts.map(turnAt)];
  const standings = new Set(all.flatMap(({ standing }) => standing ?? []));
  return {
    ...turn,
    ...counted(all),
    parts: undefined,
    standing: standings.size > 1 ? "mixed" : [...standings][0],
    files: all.flatMap(({ files }) => files),
    folders: all.flatMap(({ folders }) => folders),
    notCovered: all.flatMap(({ notCovered }) => notCovered),
    byGit: all.flatMap(({ byGit }) => byGit),
    flags: all.flatMap(({ flags }) => flags),
    gaps: [...new Set(all.flatMap(({ gaps }) => gaps))],
  };
}

export function planAsOne({ parts, ...own }: Plan): Plan {
  if (!parts) return own;
  const all = [own, ...parts.map(planAt)];
  const staged = all.flatMap((each) => each.staged ?? []);
  return {
    ...own,
    files: all.flatMap(({ files }) => files),
    folders: all.flatMap(({ folders }) => folders),
    blocked: all.flatMap(({ blocked }) => blocked),
    left: all.flatMap(({ left }) => left),
    uses: all.flatMap(({ uses }) => uses),
    notes: [...new Set(all.flatMap(({ notes }) => notes))],
    outside: all.flatMap(({ outside }) => outside),
    staged: staged.length > 0 ? staged : undefined,
  };
}

export function outcomeAsOne({ parts = [], ...own }: Outcome): Outcome {
  return {
    ...own,
    plan: planAsOne(own.plan),
    written: [...own.written, ...parts.flatMap((part) => pathsAt(part, part.written))],
    left: [...own.left, ...parts.flatMap((part) => part.left.map((left) => placed(part, left)))],
  };
}

function diffAt(part: PartPlace & Diff): Diff {
  const fileAt = (file: FileDiff): FileDiff => ({
    ...changeAt(part, file),
    hunks: file.hunks.map((hunk) => ({ ...hunk, id: hunkAt(part, hunk.id) })),
    formerPaths: file.formerPaths && pathsAt(part, file.formerPaths),
  });
  return {
    ...part,
    files: part.files.map(fileAt),
    folders: part.folders.map(fileAt),
    unseen: part.unseen?.map((id) => hunkAt(part, id)),
    parked: pathsAt(part, part.parked),
    spaceIgnored: pathsAt(part, part.spaceIgnored),
  };
}

function turnAt(part: PartPlace & TurnView): TurnView {
  return {
    ...part,
    files: part.files.map((file) => changeAt(part, file)),
    folders: part.folders.map((folder) => changeAt(part, folder)),
    notCovered: part.notCovered.map((left) => placed(part, left)),
    flags: part.flags.map((flag) => ({ ...flag, message: `In ${part.root}: ${flag.message}` })),
  };
}

function planAt(part: PartPlace & Plan): Plan {
  const conflictsAt = (conflicts: Conflict[]): Conflict[] => conflicts.map((each) => withHunkAt(part, each));
  const fileAt = ({ closeCall, ...file }: PlannedFile): PlannedFile => ({
    ...changeAt(part, file),
    closeCall: closeCall && { ...closeCall, conflicts: conflictsAt(closeCall.conflicts) },
  });
  return {
    ...part,
    files: part.files.map(fileAt),
    folders: part.folders.map(fileAt),
    blocked: part.blocked.map((each) => ({ ...placed(part, each), conflicts: conflictsAt(each.conflicts) })),
    left: part.left.map((left) => placed(part, left)),
    uses: part.uses.map((use) => withHunkAt(part, placed(part, use))),
    notes: part.notes.map((note) => `In ${part.root}: ${note}`),
    staged: pathsAt(part, part.staged),
  };
}

function changeAt<Change extends Pick<FileChange, "path" | "oldPath" | "blocks">>(
  place: PartPlace,
  change: Change,
): Change {
  return {
    ...placed(place, change),
    oldPath: change.oldPath && place.prefix + change.oldPath,
    blocks: change.blocks?.map((block) => ({
      ...block,
      lines: block.lines.map((line) => withHunkAt(place, line)),
    })),
  };
}

export function placed<Item extends { path: string }>({ prefix }: PartPlace, item: Item): Item {
  // What lies outside a workspace is named in full.
  return /^([a-z]:)?[/\\]/i.test(item.path) ? item : { ...item, path: prefix + item.path };
}

function pathsAt({ prefix }: PartPlace, paths: string[] = []): string[] {
  return paths.map((path) => prefix + path);
}

function withHunkAt<Item extends { hunk?: string }>(place: PartPlace, item: Item): Item {
  return item.hunk === undefined ? item : { ...item, hunk: hunkAt(place, item.hunk) };
}

function hunkAt({ prefix }: PartPlace, id: string): string {
  return id + AT + prefix;
}

function counted(all: { added: number; removed: number }[]): { added: number; removed: number } {
  return {
    added: all.reduce((sum, { added }) => sum + added, 0),
    removed: all.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** For a list that shows the threads of several workspaces. A guest's work is shown with its home's, if that is among them. */
export function withoutGuests<Thread extends ThreadStatus>(threads: Thread[], roots: string[]): Thread[] {
  return threads.filter(({ home }) => !home || !roots.includes(home.root));
}
