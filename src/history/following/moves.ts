import { apart } from "../../ledger/diff.ts";
import { fragmentsOf, type Line } from "../../ledger/text.ts";
import { contentOf, type ReadBlob } from "../content.ts";
import { type Action, changesIn, type Step } from "../history.ts";
import type { WorkspacePath } from "../ids.ts";
import { type Change, contentKey } from "../version.ts";
import { renamesIn } from "./renames.ts";

/** Where lines went from one path to another in a step or an action. It is stored when first worked out, like a reading. */
export interface Moves {
  /** Files that went whole. */
  renames?: [from: string, to: string][];
  /** Files that lost lines which another gained, one of the two in this entry and the other in it or just before. */
  lines?: [from: string, to: string][];
}

/** How many entries may lie between the two halves of a move, as when an editor saves after a cut and again after the paste. */
export const MOVE_REACH = 6;
/** In an entry with more changed files, or in a larger file, no moved lines are looked for. */
const LIMITS = { files: 500, bytes: 1_000_000 };
/** The characters that one file's loss and another's gain must share: many, or a few that are half of either. */
const SHARED = { many: 100, few: 10 };

/** The files that one entry renamed, and the fragments that each other file lost and gained. */
export interface Churn {
  renames: Map<string, string>;
  files: { path: WorkspacePath; oldPath: WorkspacePath; lost: Set<string>; gained: Set<string> }[];
}

/** `earlier` are the entries within reach before it. */
export function movesIn(
  entry: Step | Action,
  earlier: (Step | Action)[],
  churnOf: (entry: Step | Action) => Churn,
): Moves {
  const { renames, files: own } = churnOf(entry);
  const before = own.length > 0 ? earlier.flatMap((each) => churnOf(each).files) : [];
  const lines = new Map(
    [...traded([...own, ...before], own), ...traded(own, before)].map((pair) => [String(pair), pair]),
  );
  return {
    ...(renames.size > 0 && { renames: [...renames] }),
    ...(lines.size > 0 && { lines: [...lines.values()] }),
  };
}

/** What git brings is a whole other version of each file, so only its renames count. */
export function churnIn(entry: Step | Action, read: ReadBlob): Churn {
  // The changes of a folded step were not made together.
  if (entry.kind === "step" && entry.cause.kind === "folded") return { renames: new Map(), files: [] };
  const renames = renamesIn(changesIn(entry), read);
  const befores = new Map(changesIn(entry).map(({ path, before }) => [path, before]));
  const oldNames = new Map(Array.from(renames, ([from, to]) => [to, from]));
  const changes = changesIn(entry)
    .map((change) => ({ ...change, before: befores.get(oldNames.get(change.path) ?? "") ?? change.before }))
    .filter(({ path, before, after }) => !renames.has(path) && contentKey(before) !== contentKey(after));
  if (changes.length > LIMITS.files || (entry.kind === "step" && entry.cause.kind === "git"))
    return { renames, files: [] };
  const linesOf = (version: Change["before"]): Line[] =>
    version.kind === "file" && version.size <= LIMITS.bytes ? contentOf(version, read).lines : [];
  const countsOf = (lines: Line[]): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const fragment of fragmentsOf(lines)) counts.set(fragment, (counts.get(fragment) ?? 0) + 1);
    return counts;
  };
  const surplus = (a: Map<string, number>, b: Map<string, number>): Set<string> =>
    new Set([...a.keys()].filter((fragment) => (a.get(fragment) ?? 0) > (b.get(fragment) ?? 0)));
  const files = changes.map(({ path, before, after }) => {
    // Lines that both sides have add as much to either count.
    const [olds, news] = apart(linesOf(before), linesOf(after));
    const [was, is] = [countsOf(olds), countsOf(news)];
    return { path, oldPath: oldNames.get(path) ?? path, lost: surplus(was, is), gained: surplus(is, was) };
  });
  return { renames, files };
}

function traded(losers: Churn["files"], gainers: Churn["files"]): [from: string, to: string][] {
  const lengthOf = (fragments: Set<string>): number =>
    [...fragments].reduce((sum, { length }) => sum + length, 0);
  const gainedBy = new Map<string, { path: string; length: number }[]>();
  for (const { path, gained } of gainers) {
    const gainer = { path, length: lengthOf(gained) };
    for (const fragment of gained) {
      const others = gainedBy.get(fragment) ?? [];
      gainedBy.set(fragment, others);
      others.push(gainer);
    }
  }
  return losers.flatMap(({ path, oldPath, lost }) => {
    const shared = new Map<{ path: string; length: number }, number>();
    for (const fragment of lost) {
      const others = gainedBy.get(fragment) ?? [];
      // What many files gained, such as an import, says nothing of where this one's went.
      for (const other of others.length > 5 ? [] : others)
        shared.set(other, (shared.get(other) ?? 0) + fragment.length);
    }
    const length = lengthOf(lost);
    const isMove = (count: number, other: number): boolean =>
      count >= SHARED.many || (count >= SHARED.few && 2 * count >= Math.min(length, other));
    return [...shared].flatMap(([other, count]): [string, string][] =>
      other.path !== path && isMove(count, other.length) ? [[oldPath, other.path]] : [],
    );
  });
}
