import diffSequences from "@jest/diff-sequences";
import { countUpTo } from "./search.ts";

/** Items `fromA` up to `toA` of the old sequence become items `fromB` up to `toB` of the new one. */
export interface Splice {
  fromA: number;
  toA: number;
  fromB: number;
  toB: number;
}

export function newSplice(fromA: number, toA: number, fromB: number, toB: number): Splice {
  return { fromA, toA, fromB, toB };
}

/** The same splice, further down in the old sequence and in the new one. */
export function offset({ fromA, toA, fromB, toB }: Splice, inA: number, inB: number = inA): Splice {
  return newSplice(fromA + inA, toA + inA, fromB + inB, toB + inB);
}

/** Lines, words or the keys of tokens. */
export type Sequence = readonly string[];

/** Comparisons that one diff may spend. A limit on work, unlike a timer, gives the same answer everywhere. */
const WORK_LIMIT = 20_000_000;

/** The work that is left, which several searches can share. */
export interface Budget {
  left: number;
}

/** The splices that turn `a` into `b`: in order, with at least one common item between any two. */
export function diff(a: Sequence, b: Sequence, budget: Budget = { left: WORK_LIMIT }): Splice[] {
  const whole = trim(a, b, newSplice(0, a.length, 0, b.length));
  const splices = betweenMatches(a, b, whole).flatMap((gap) => myers(a, b, trim(a, b, gap), budget));
  return settle(a, b, splices);
}

/** How far an insertion or a deletion could slide up and down and still describe the same change. */
export function slideRoom(a: Sequence, b: Sequence, splice: Splice): [up: number, down: number] {
  const { fromA, toA, fromB, toB } = splice;
  if (fromA < toA && fromB < toB) return [0, 0];
  const [items, first, last] = fromA < toA ? [a, fromA, toA] : [b, fromB, toB];
  let up = 0;
  let down = 0;
  while (first - up > 0 && items[first - up - 1] === items[last - up - 1]) up++;
  while (last + down < items.length && items[first + down] === items[last + down]) down++;
  return [up, down];
}

/** The items that each side has more often than the other, wherever they stand. */
export function apart(a: Sequence, b: Sequence): [string[], string[]] {
  const { fromA, toA, fromB, toB } = trim(a, b, newSplice(0, a.length, 0, b.length));
  const unpaired = new Map<string, number>();
  for (const item of a.slice(fromA, toA)) unpaired.set(item, (unpaired.get(item) ?? 0) + 1);
  const takes = (item: string): boolean => {
    const count = unpaired.get(item) ?? 0;
    if (count > 0) unpaired.set(item, count - 1);
    return count > 0;
  };
  const news = b.slice(fromB, toB).filter((item) => !takes(item));
  return [a.slice(fromA, toA).filter(takes), news];
}

function trim(a: Sequence, b: Sequence, { fromA, toA, fromB, toB }: Splice): Splice {
  for (; fromA < toA && fromB < toB && a[fromA] === b[fromB]; fromB++) fromA++;
  for (; fromA < toA && fromB < toB && a[toA - 1] === b[toB - 1]; toB--) toA--;
  return newSplice(fromA, toA, fromB, toB);
}

/** Cuts a region at the longest rising run of items that occur once on each side. */
function betweenMatches(a: Sequence, b: Sequence, region: Splice): Splice[] {
  const { fromA, toA, fromB, toB } = region;
  if (fromA === toA || fromB === toB) return [region];
  const inB = uniquePositions(b, fromB, toB);
  const pairs: Match[] = [];
  for (const [item, i] of uniquePositions(a, fromA, toA)) {
    const j = inB.get(item) ?? -1;
    if (i >= 0 && j >= 0) pairs.push({ i, j });
  }
  const gaps: Splice[] = [];
  let next: Match = { i: toA, j: toB };
  for (let match = longestRising(pairs); match; match = match.previous) {
    if (match.i + 1 < next.i || match.j + 1 < next.j)
      gaps.push(newSplice(match.i + 1, next.i, match.j + 1, next.j));
    next = match;
  }
  gaps.push(newSplice(fromA, next.i, fromB, next.j));
  return gaps.reverse();
}

interface Match {
  i: number;
  j: number;
  previous?: Match;
}

/** Each item's position, or -1 if it occurs more than once. */
function uniquePositions(items: Sequence, from: number, to: number): Map<string, number> {
  const positions = new Map<string, number>();
  items
    .slice(from, to)
    .forEach((item, index) => positions.set(item, positions.has(item) ? -1 : from + index));
  return positions;
}

/** Patience sorting: the last link of the longest chain whose `j` rises. */
function longestRising(pairs: Match[]): Match | undefined {
  const piles: Match[] = [];
  for (const pair of pairs) {
    const low = countUpTo(piles.length, (at) => piles[at]?.j ?? 0, pair.j);
    pair.previous = piles[low - 1];
    piles[low] = pair;
  }
  return piles.at(-1);
}

/** Once the budget is spent nothing more is common, so the rest of the region is one splice. */
function myers(a: Sequence, b: Sequence, region: Splice, budget: Budget): Splice[] {
  const { fromA, toA, fromB, toB } = region;
  if (fromA === toA || fromB === toB) return fromA === toA && fromB === toB ? [] : [region];
  const olds = sharedWith(a, fromA, toA, new Set(b.slice(fromB, toB)));
  const news = sharedWith(b, fromB, toB, new Set(a.slice(fromA, toA)));
  const splices: Splice[] = [];
  let [i, j] = [fromA, fromB];
  const common = (x: number, y: number): void => {
    if (i < x || j < y) splices.push(newSplice(i, x, j, y));
    [i, j] = [x + 1, y + 1];
  };
  const isCommon = (x: number, y: number): boolean => {
    if (--budget.left < 0) throw new OutOfWork();
    return olds.items[x] === news.items[y];
  };
  try {
    diffSequences(olds.items.length, news.items.length, isCommon, (count, x, y) => {
      for (let n = 0; n < count; n++) common(olds.positions[x + n] ?? toA, news.positions[y + n] ?? toB);
    });
  } catch (error) {
    if (!(error instanceof OutOfWork)) throw error;
  }
  common(toA, toB);
  return splices;
}

class OutOfWork extends Error {}

/** Items that the other side lacks cannot be common. Leaving them out makes a rewrite cheap. */
function sharedWith(
  all: Sequence,
  from: number,
  to: number,
  other: Set<string>,
): { items: string[]; positions: number[] } {
  const shared = { items: [] as string[], positions: [] as number[] };
  all.slice(from, to).forEach((item, index) => {
    if (!other.has(item)) return;
    shared.items.push(item);
    shared.positions.push(from + index);
  });
  return shared;
}

/** Slides each loose splice into a neighbour if it can reach one, else to where a person would draw it. */
function settle(a: Sequence, b: Sequence, splices: Splice[]): Splice[] {
  const settled: Splice[] = [];
  splices.forEach((splice, index) => {
    const previous = settled.at(-1);
    const next = splices[index + 1];
    const [up, down] = slideRoom(a, b, splice);
    const above = previous ? splice.fromA - previous.toA : Infinity;
    const below = next ? next.fromA - splice.toA : Infinity;
    if (previous && above <= up) {
      [previous.toA, previous.toB] = [splice.toA - above, splice.toB - above];
    } else if (next && below <= down) {
      [next.fromA, next.fromB] = [splice.fromA + below, splice.fromB + below];
    } else {
      const shift = neatestShift(a, b, splice, up, down);
      settled.push(offset(splice, shift));
    }
  });
  return settled;
}

function neatestShift(a: Sequence, b: Sequence, splice: Splice, up: number, down: number): number {
  const { fromA, toA, fromB, toB } = splice;
  const [items, first, last] = fromA < toA ? [a, fromA, toA] : [b, fromB, toB];
  let best = { shift: down, cost: Infinity };
  for (let shift = down; shift >= Math.max(-up, down - 100) && up + down > 0; shift--) {
    const cost = cutCost(items, first + shift) + cutCost(items, last + shift);
    if (cost < best.cost) best = { shift, cost };
  }
  return best.shift;
}

/** Cuts are cheapest beside a blank line or at an end of the file, and cost more the deeper the indent. */
function cutCost(items: Sequence, at: number): number {
  const [above = "", below = ""] = [items[at - 1], items[at]];
  const indent = Math.max(0, below.search(/\S/));
  return indent + (above.trim() === "" ? 0 : below.trim() === "" ? 1 : 8);
}
