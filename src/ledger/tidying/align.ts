import { findRenames, type Rename, spellAlike } from "./names.ts";
import { seedPhrases, seedRows } from "./seeds.ts";
import {
  beside,
  type Direction,
  endsParagraph,
  endsRow,
  indentOf,
  type LexedFile,
  type Row,
  type Token,
} from "./tokens.ts";
import { common, join, joinRows, keysOf, type FilePair, rowKey } from "./twins.ts";

/** A row with fewer tokens, such as `});`, is matched only by what is around it. */
const TELLING_TOKENS = 4;
/** A row with more, as in a minified file, is matched in parts. Each attempt at all of it would read it anew. */
const LONG_ROW = 1000;

/**
 * Gives each token that both versions have its twin, through any change of layout, of names and of order.
 * Returns the names that were changed.
 */
export function align(pairs: readonly FilePair[]): Rename[] {
  match(pairs);
  const renames = findRenames(pairs);
  if (renames.length === 0) return [];
  const tokens = pairs.flatMap(({ before, after }) => before.tokens.concat(after.tokens));
  for (const token of tokens) [token.twin, token.moved] = [undefined, false];
  spellAlike(tokens, renames);
  match(pairs);
  return renames;
}

/** From the surest evidence to the least sure. No stage takes back what an earlier one matched. */
function match(pairs: readonly FilePair[]): void {
  for (const { before, after } of pairs) {
    grow(before.tokens[0], after.tokens[0], 1, undefined);
    grow(before.tokens.at(-1), after.tokens.at(-1), -1, undefined);
  }
  const bothWays = (stage: (file: LexedFile, direction: Direction) => void): void => {
    for (const direction of [1, -1] as const) for (const { before } of pairs) stage(before, direction);
  };
  seedRows(pairs);
  bothWays(growRuns);
  seedPhrases(pairs);
  bothWays(growRuns);
  bothWays(fillBesideMoves);
  pairs.forEach(fillInPlace);
}

function growRuns({ tokens }: LexedFile, direction: Direction): void {
  for (const token of direction === 1 ? tokens : tokens.toReversed()) {
    const next = token.twin && beside(token, direction);
    if (token.twin && next && !next.twin) grow(next, beside(token.twin, direction), direction, token);
  }
}

/**
 * Matches equal tokens from these two on, in whole rows. Once it has crossed a blank line it takes only whole blocks: the
 * next function may begin or end like one that was moved away. `from` is the matched token before them, if any.
 */
function grow(
  first: Token | undefined,
  other: Token | undefined,
  direction: Direction,
  from: Token | undefined,
): void {
  const depthOf = (token: Token | undefined): number => (token ? indentOf(token.row).length : 0);
  let waiting: [Token, Token][] = [];
  /** The depth of the blocks that it takes, once it has crossed a blank line. */
  let depth = from && !endsParagraph(from, direction) ? undefined : depthOf(direction === 1 ? first : from);
  for (
    let [a, b] = [first, other];
    a && b && a.key === b.key;
    [a, b] = [beside(a, direction), beside(b, direction)]
  ) {
    const isMet = a.twin === b;
    if (!isMet && (a.twin || b.twin)) return;
    waiting.push([a, b]);
    const next = beside(a, direction);
    const isParagraph = next?.row !== a.row && endsParagraph(a, direction);
    const isWhole = depth === undefined || (isParagraph && depthOf(direction === 1 ? next : a) <= depth);
    const isPart = next?.row === a.row && a.row.tokens.length > LONG_ROW;
    if (isMet || isPart || (next?.row !== a.row && endsRow(b, direction) && isWhole)) {
      for (const [token, twin] of waiting) join(token, twin, from?.moved ?? false);
      waiting = [];
      if (isParagraph) depth = depthOf(direction === 1 ? next : a);
    }
    if (isMet && !a.partner) return;
  }
}

/** What differs within a moved paragraph, or at its edge, is compared with what stands there now. */
function fillBesideMoves({ tokens }: LexedFile, direction: Direction): void {
  const freeBeside = (token: Token): Token[] => {
    const free: Token[] = [];
    for (let at = token, next; (next = beside(at, direction)) && !next.twin; at = next) free.push(next);
    return free;
  };
  const inParagraph = (from: Token, free: Token[]): Token[] =>
    free.slice(
      0,
      [from, ...free].findIndex((token, at) => at === free.length || endsParagraph(token, direction)),
    );
  const inOrder = (free: Token[]): Token[] => (direction === 1 ? free : free.toReversed());
  for (const token of tokens.filter(({ moved }) => moved)) {
    if (!token.twin || beside(token, direction)?.twin) continue;
    const [olds, news] = [freeBeside(token), freeBeside(token.twin)];
    const end = beside(olds.at(-1) ?? token, direction)?.twin;
    const [a, b] = [inParagraph(token, olds), inParagraph(token.twin, news)].map(inOrder);
    if (end && end === beside(news.at(-1) ?? token.twin, direction)) fill(inOrder(olds), inOrder(news), true);
    else if (a && b && 4 * common(keysOf(a), keysOf(b)).length >= a.length + b.length) fill(a, b, true);
  }
}

/** Compares what is left between each two tokens that have stayed in place. */
function fillInPlace({ before, after }: FilePair): void {
  const free = (file: LexedFile, from: number, to: number): Token[] =>
    file.tokens.slice(from, to).filter(({ twin }) => !twin);
  let [from, start] = [0, 0];
  for (const token of before.tokens.filter(({ twin, moved, partner }) => twin && !moved && !partner)) {
    const end = token.twin?.index ?? 0;
    if (end < start) continue;
    if (token.index > from && end > start)
      fill(free(before, from, token.index), free(after, start, end), false);
    [from, start] = [token.index + 1, end + 1];
  }
  fill(free(before, from, Infinity), free(after, start, Infinity), false);
}

/** Matches two stretches by their telling rows, then token by token between those. */
function fill(olds: Token[], news: Token[], moved: boolean): void {
  if (olds.length === 0 || news.length === 0) return;
  const byToken = (a: Token[], b: Token[]): void => {
    for (const [i, j] of common(keysOf(a), keysOf(b))) join(a[i], b[j], moved, true);
  };
  if (olds.length === news.length && olds.every(({ key }, at) => key === news[at]?.key))
    return byToken(olds, news);
  const starts = (tokens: Token[]): { row: Row; at: number }[] =>
    tokens.flatMap(({ row }, at) => {
      const isWhole =
        row.tokens[0] === tokens[at] && row.tokens.at(-1) === tokens[at + row.tokens.length - 1];
      return isWhole && row.tokens.length >= TELLING_TOKENS ? { row, at } : [];
    });
  const [rows, others] = [starts(olds), starts(news)];
  const equal = common(
    rows.map(({ row }) => rowKey(row)),
    others.map(({ row }) => rowKey(row)),
  );
  for (const [i, j] of equal) joinRows(rows[i]?.row, others[j]?.row, moved);
  const free = (tokens: Token[]): Token[] => tokens.filter(({ twin }) => !twin);
  let [from, start] = [0, 0];
  for (const [i, j] of [...equal, [-1, -1] as const]) {
    const [to, end] = [rows[i]?.at ?? olds.length, others[j]?.at ?? news.length];
    byToken(free(olds.slice(from, to)), free(news.slice(start, end)));
    [from, start] = [to, end];
  }
}
