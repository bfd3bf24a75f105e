import { newSplice, type Splice } from "./diff.ts";
import { countUpTo } from "./search.ts";
import type { Line } from "./text.ts";

// Arithmetic on splices, once a diff has found them.

export function byPosition(a: Splice, b: Splice): number {
  return a.fromA - b.fromA || a.fromB - b.fromB;
}

export function inverse({ fromA, toA, fromB, toB }: Splice): Splice {
  return newSplice(fromB, toB, fromA, toA);
}

/** Whether the splices are in order, each changes something, and all that lies between them is the same in `a` and `b`. */
export function turnsInto(a: readonly Line[], b: readonly Line[], splices: readonly Splice[]): boolean {
  let [i, j] = [0, 0];
  const isCommonUpTo = (from: number, start: number): boolean => {
    if (from < i || from - i !== start - j) return false;
    for (; i < from; i++, j++) if (a[i] !== b[j]) return false;
    return true;
  };
  for (const { fromA, toA, fromB, toB } of splices) {
    const isSound = fromA <= toA && fromB <= toB && (fromA < toA || fromB < toB);
    if (!isSound || !isCommonUpTo(fromA, fromB)) return false;
    [i, j] = [toA, toB];
  }
  return isCommonUpTo(a.length, b.length);
}

/** The same of two texts, which need not be split into lines for it. */
export function turnsTextInto(a: string, b: string, splices: readonly Splice[]): boolean {
  let [i, j, inA, inB] = [0, 0, 0, 0];
  for (const { fromA, toA, fromB, toB } of splices) {
    const isSound = fromA <= toA && fromB <= toB && (fromA < toA || fromB < toB);
    if (!isSound || fromA < i || fromA - i !== fromB - j) return false;
    const [startA, startB] = [afterLines(a, inA, fromA - i), afterLines(b, inB, fromB - j)];
    if (a.slice(inA, startA) !== b.slice(inB, startB)) return false;
    [i, j, inA, inB] = [toA, toB, afterLines(a, startA, toA - fromA), afterLines(b, startB, toB - fromB)];
  }
  return inA <= a.length && inB <= b.length && a.slice(inA) === b.slice(inB);
}

/** The offset that is so many lines on. Infinity if there are fewer. */
function afterLines(text: string, offset: number, count: number): number {
  for (; count > 0; count--) {
    if (offset >= text.length) return Infinity;
    offset = text.indexOf("\n", offset) + 1 || text.length;
  }
  return offset;
}

/** Whether two ranges of one sequence share an item, or one is empty and lies inside the other, or both are the same gap. */
export function clash(from: number, to: number, otherFrom: number, otherTo: number): boolean {
  return (from < otherTo && otherFrom < to) || (from === to && otherFrom === from && otherTo === to);
}

/** Where items `from` up to `to` begin once the splices are made. Nothing if a splice clashes with them. */
export function shifted(from: number, to: number, splices: readonly Splice[]): number | undefined {
  const passed = countUpTo(splices.length, (at) => splices[at]?.toA ?? 0, from);
  const near = splices.slice(Math.max(0, passed - 1), passed + 1);
  if (near.some(({ fromA, toA }) => clash(from, to, fromA, toA))) return undefined;
  const { toA = 0, toB = 0 } = splices[passed - 1] ?? {};
  return from + toB - toA;
}

/** Puts other lines in the place of some. The replacements are in order, and each comes back with the splice that it made. */
export function replaced<T extends { from: number; to: number; lines: readonly Line[] }>(
  lines: readonly Line[],
  replacements: readonly T[],
): { lines: Line[]; made: { replacement: T; splice: Splice }[] } {
  const result: Line[] = [];
  let copied = 0;
  const made = replacements.map((replacement) => {
    const { from, to } = replacement;
    const start = result.length + from - copied;
    for (const line of lines.slice(copied, from)) result.push(line);
    for (const line of replacement.lines) result.push(line);
    copied = to;
    return { replacement, splice: newSplice(from, to, start, start + replacement.lines.length) };
  });
  return { lines: result.concat(lines.slice(copied)), made };
}
