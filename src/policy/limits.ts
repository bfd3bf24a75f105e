export const MAX_LINE_BYTES: number = 1024 * 1024;

/** Substitutions, blocks, wrappers and inner scripts all count as a level. */
export const MAX_DEPTH = 64;

/** Substitutions and heredocs, times characters: for each of them, the parser may scan all that follows. */
export const MAX_RESCAN = 50_000_000;

/** Loops, braces and variables multiply a line, so what it expands to has limits of its own. */
export const MAX_WORDS = 100_000;
export const MAX_CHARACTERS: number = 8 * MAX_LINE_BYTES;
export const MAX_VARIABLES = 256;

/** Names that the wildcards of one line are tried on. Past it, they stand for unknown files. */
export const MAX_LISTED_NAMES = 5000;

/** Names that one line's searches are checked against, the nearest first. */
export const MAX_WALKED_NAMES = 5000;

/** Past this many, the reasons for asking are only counted. */
export const MAX_REASONS = 30;

/** Matching a glob backtracks, in time to the power of its choices. Its parser never ends a run of backslashes. */
export function isTame(glob: string): boolean {
  return (glob.match(/\*+|[({]|\]\+/g)?.length ?? 0) <= 6 && !/[*+]\(|[)}]\+|\\{3}/.test(glob);
}

/** Ends the reading of a line. The message finishes the sentence "The line …". */
export class OverLimit extends Error {}

export const EXPANDS_TOO_FAR = "expands to more than can be checked";

export function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw new OverLimit(`is nested more than ${MAX_DEPTH} levels deep`);
  return depth + 1;
}
