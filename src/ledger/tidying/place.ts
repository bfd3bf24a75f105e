import { diff, type Splice } from "../diff.ts";
import { mergeOverDeletions, mergeWords } from "../merge.ts";
import type { CloseCall } from "../resolve.ts";
import { shifted } from "../splices.ts";
import { type Line, readable, sameLines } from "../text.ts";
import { align } from "./align.ts";
import { type Changes, fitted, type Replacement, restyled } from "./fit.ts";
import { lex } from "./lex.ts";
import { regionOf, type Spot, spotsOf } from "./locate.ts";
import { Renaming } from "./names.ts";
import {
  coreOf,
  isIntact,
  neighbourOf,
  rowsOf,
  type Side,
  type Stretch,
  stretchesOf,
  tokensIn,
} from "./stretches.ts";
import { endOf, Restyling, shiftOf } from "./style.ts";
import { isWord, type Lexed, type Row, type Token, tokensOf } from "./tokens.ts";

/**
 * Three versions of one file. `changes` turn `base` into `changed`, and someone else has turned `base` into `target`.
 *
 *     base     total = sub*2        target   if (taxed) {
 *     changed  total = sub*3                   total = net * 2;
 *                                            }
 *
 * Placing the change gives `total = net * 3;` in the block.
 */
export interface Versions<Source> {
  path: string;
  base: readonly Line[];
  changed: readonly Line[];
  changes: readonly Source[];
  target: { path: string; lines: readonly Line[] };
}

/** Where some changes go in the target, and what they come to there. */
export interface Placed<Source> extends Replacement {
  sources: Source[];
  path: string;
  /** The target has a real edit in these lines, or lacks them altogether. Writing `lines` would lose that edit. */
  isOverlapped?: true;
  doubt?: CloseCall;
  /** Its tokens gave it no sure place, but a diff of the lines leaves it untouched. */
  isByLines?: true;
  /** What was seen through, in words. */
  tidyings: string[];
}

export const [LAYOUT, MOVE] = ["a change of layout", "a move"];

/** A move of fewer characters, to another file or far within one, may be two edits that happen to be alike. */
const SURE_MOVE = { characters: 16, rows: 10 };

/**
 * Makes each change in the target, through any formatting, renaming and moving, within and among the files.
 * Law: a line of the target is replaced without doubt only if all its tokens come from the change's own lines.
 */
export function place<Source extends { splice: Splice }>(
  files: readonly Versions<Source>[],
): Placed<Source>[] {
  const pairs = files.map((file) => ({
    file,
    before: lex(file.path, file.base),
    after: lex(file.target.path, file.target.lines),
  }));
  const names = new Renaming(
    align(pairs),
    pairs.map(({ before }) => before),
  );
  return pairs.flatMap(({ file, before, after }) => {
    if (file.changes.length === 0) return [];
    const stretches = stretchesOf(before, lex(file.path, file.changed), file.changes);
    let learnt: Restyling | undefined;
    const style = (): Restyling =>
      (learnt ??= new Restyling(before, new Set(stretches.flatMap(({ base }) => rowsOf(base)))));
    let plain: Splice[] | undefined;
    const untouched = ({ from, to }: Side): Side | undefined => {
      const at = shifted(from, to, (plain ??= diff(file.base, file.target.lines)));
      return at === undefined ? undefined : { file: after, from: at, to: at + to - from };
    };
    return stretches.flatMap((stretch) => placed(stretch, after, untouched, { style, names }));
  });
}

function placed<Source>(
  stretch: Stretch<Source>,
  after: Lexed,
  untouched: (side: Side) => Side | undefined,
  changes: Changes,
): Placed<Source>[] {
  const { sources, base, changed } = stretch;
  const spots = spotsOf(stretch);
  // Lines that nobody has touched need no tokens to be found, as when only the line beside a deletion has changed.
  const isMoved = tokensIn(base).some(({ moved }) => moved);
  const there = (spots?.every(({ isParted }) => !isParted) ?? false) || isMoved ? undefined : untouched(base);
  if (there)
    return [
      { sources, ...asUntouched({ base, changed, there, meets: { above: true, below: true } }, changes) },
    ];
  if (!spots) return [{ sources, ...merged(stretch, after, changes) }];
  return spots.map((spot) => ({
    sources,
    path: spot.there.file.path,
    ...fitted(spot, changes),
    doubt: doubtOf(spot, changes),
    tidyings: tidyingsOf(spot, changes),
  }));
}

function asUntouched(spot: Spot, changes: Changes): Omit<Placed<never>, "sources"> {
  const { base, changed, there } = spot;
  const lines = restyled(rowsOf(changed), spot, changes);
  const renames = renamesIn(changed, base, changes);
  const isSame = sameLines(
    lines,
    rowsOf(changed).map(({ text }) => text),
  );
  const doubt = hasDoubtfulName(spot, changes) ? "changed-name" : undefined;
  return {
    path: there.file.path,
    from: there.from,
    to: there.to,
    lines,
    isByLines: true,
    doubt,
    tidyings: isSame || renames.length > 0 ? renames : [LAYOUT],
  };
}

/** A real edit in the same lines may still leave room for the change, word by word. */
function merged(
  { base, changed }: Stretch<unknown>,
  after: Lexed,
  changes: Changes,
): Omit<Placed<never>, "sources"> {
  const there = regionOf(base) ?? { file: after, from: 0, to: after.rows.length };
  const spot = { base, changed, there, meets: { above: false, below: false } };
  const texts = (side: Side): Line[] => restyled(rowsOf(coreOf(side)), spot, changes);
  const sides = { base: texts(base), theirs: texts(changed), ours: rowsOf(there).map(({ text }) => text) };
  const found = {
    path: there.file.path,
    from: there.from,
    to: there.to,
    tidyings: tidyingsOf(spot, changes),
  };
  const keys = (tokens: Token[]): string[] => tokens.map(({ text }) => text.replaceAll("'", '"'));
  const wanted = lex(there.file.path, sides.theirs).tokens;
  if (sameLines(keys(tokensOf(rowsOf(there))), keys(wanted)) && tokensIn(base).some(({ twin }) => !twin))
    return { ...found, lines: sides.ours };
  const byWord = mergeWords(sides);
  // With all its tokens still there, the edit is in how they nest. With its neighbours gone too, it has no place.
  const isRearranged = sides.theirs.length === 0 && tokensIn(base).every(({ twin }) => twin);
  const isAdrift =
    sides.ours.length === 0 &&
    ([-1, 1] as const).some((direction) => {
      const next = neighbourOf(base, direction);
      return next && !isIntact(next.row);
    });
  const lines = isRearranged || isAdrift ? undefined : (byWord ?? mergeOverDeletions(sides));
  return lines
    ? { ...found, lines, doubt: byWord ? "same-lines" : "deleted-lines" }
    : { ...found, lines: sides.theirs, isOverlapped: true };
}

function doubtOf(spot: Spot, changes: Changes): CloseCall | undefined {
  if (hasDoubtfulName(spot, changes)) return "changed-name";
  return spot.isParted || isChanceMove(spot) ? "moved-apart" : undefined;
}

/**
 * Whether a changed name in a spot may be no rename. Text that comes back takes a new name for sure only if that is declared
 * or imported here: one library function may have been put for another, which is still there to be used.
 */
function hasDoubtfulName({ base, changed }: Spot, { names }: Changes): boolean {
  const own = new Set(tokensIn(base));
  const coming = tokensIn(changed);
  const renamed = [...own].filter(({ text, twin }) => twin && names.isRenamed(text, twin.text));
  const restored = coming.filter((token) => names.nameOf(token, base) !== token.text);
  const isTaken = (from: string): boolean =>
    coming.some(({ text, kind }) => kind === "code" && names.isRenamed(from, text));
  const olds = new Set([...renamed, ...restored].map(({ text }) => text));
  const isGuess = ({ text }: Token): boolean =>
    !names.declarationOf(text) && !renamed.some((token) => token.text === text);
  return [...olds].some((from) => !names.isSure(from, own) || isTaken(from)) || restored.some(isGuess);
}

function isChanceMove({ base, there, meets }: Spot): boolean {
  const tokens = tokensIn(base);
  const isNear = base.file.path === there.file.path && Math.abs(base.from - there.from) <= SURE_MOVE.rows;
  const length = tokens.reduce((sum, { text }) => sum + text.length, 0);
  return (
    tokens[0]?.moved === true && !meets.above && !meets.below && !isNear && length < SURE_MOVE.characters
  );
}

function tidyingsOf(spot: Spot, changes: Changes): string[] {
  const { base, changed } = spot;
  const renames = renamesIn(changed, base, changes);
  const old = rowsOf(coreOf(changed));
  const isRestyled =
    tokensIn(changed).every((token) => !changes.names.hasChanged(token.text)) &&
    !sameLines(
      restyled(old, spot, changes),
      old.map(({ text }) => text),
    );
  const isLayout = isRestyled || rowsOf(base).some((row) => isRelaid(row, changes));
  return [...(isLayout ? [LAYOUT] : []), ...renames, ...(hasMoved(spot) ? [MOVE] : [])];
}

/** Whether a row has another indentation or line end, or has all its tokens and no others and is still spelt differently. */
function isRelaid(row: Row, { names }: Changes): boolean {
  const [now, shift] = [row.tokens[0]?.twin?.row, shiftOf(row)];
  if (!now || now.text === row.text) return false;
  if (shift?.from !== shift?.to || endOf(now.text) !== endOf(row.text)) return true;
  return (
    isIntact(row) &&
    isIntact(now) &&
    !row.tokens.some(({ text, twin }) => twin && names.isRenamed(text, twin.text))
  );
}

/** An alignment cannot tell a long block that moved down from a short one that moved up, so either counts. */
function hasMoved({ base, meets }: Spot): boolean {
  const [above, below] = [neighbourOf(base, -1), neighbourOf(base, 1)];
  const own = tokensIn(base);
  if (own.length === 0) return (meets.above ? above : (below ?? above))?.moved === true;
  const isLeftBehind =
    own.every(({ twin }) => twin) &&
    !meets.above &&
    !meets.below &&
    [above, below].some((token) => token?.moved);
  const telling = own.some(isWord) ? own.filter(isWord) : own;
  return 2 * telling.filter(({ moved }) => moved).length > telling.length || isLeftBehind;
}

/** A doubtful rename within the change's own lines is left out. It is a real edit as far as anyone knows. */
function renamesIn(changed: Side, base: Side, { names }: Changes): string[] {
  const own = new Set(tokensIn(base));
  const inOwn = new Map(
    [...own].flatMap(({ text, twin }) =>
      twin && names.isRenamed(text, twin.text) ? [[text, twin.text] as const] : [],
    ),
  );
  const renames = new Map(inOwn);
  for (const token of tokensIn(changed))
    if (names.nameOf(token, base) !== token.text) renames.set(token.text, names.nameOf(token, base));
  return [...renames].flatMap(([from, to]) =>
    inOwn.has(from) && !names.isSure(from, own) ? [] : readable(`the rename of ${from} to ${to}`, "bytes"),
  );
}
