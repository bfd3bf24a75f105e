import type { Splice } from "../diff.ts";
import type { Content } from "../ledger.ts";
import { countUpTo } from "../search.ts";
import { type Line, wordsOf } from "../text.ts";
import type { TracedFile } from "./traces.ts";

// Aligning tokens is slow, and most later work is far from our edits and has nothing to do with them. These cheap
// signs, from lines alone, say when it is worth it.

/** A traced file, with the path and the content that others' work has since given it. */
export interface FileUpdate {
  file: TracedFile;
  path: string;
  content: Content;
  /** Between its lines and the content's. */
  splices: Splice[];
}

/** Past this many characters in the files that one step changed, edits are followed by their lines alone. */
export const MAX_ALIGNED = 4_000_000;
/** So they are in a file with a longer line. No formatter has written that. */
const LONGEST_LINE = 100_000;

/** What it takes to align some lines, to be held against `MAX_ALIGNED`. */
export function alignedSize(lines: readonly Line[]): number {
  return lines.reduce((sum, { length }) => sum + (length > LONGEST_LINE ? Infinity : length), 0);
}

export function tooLargeToAlign(updates: readonly FileUpdate[]): boolean {
  const sizes = updates.map(({ file, content }) =>
    Math.max(alignedSize(file.now.lines), alignedSize(content.lines)),
  );
  return sizes.reduce((sum, size) => sum + size, 0) > MAX_ALIGNED;
}

/** Whether the others' work comes near a trace, or may change the style or the names of what a trace would bring back. */
export function mayTidy(update: FileUpdate): boolean {
  const { file, content, splices } = update;
  if (file.traces.length === 0) return false;
  if (splices.some((splice) => isNearTrace(file, splice))) return true;
  const restored = wordsIn(
    file.traces.flatMap(({ splice: { fromA, toA } }) => file.without.lines.slice(fromA, toA)),
  );
  return (
    restored.size > 0 &&
    splices.some(({ fromA, toA, fromB, toB }) => {
      if (fromA === toA || fromB === toB) return false;
      const [olds, news] = [file.now.lines.slice(fromA, toA), content.lines.slice(fromB, toB)];
      const [was, is] = [wordsIn(olds), wordsIn(news)];
      const dropped = [...was].filter((word) => !is.has(word));
      return dropped.length === 0 ? was.size === is.size : dropped.some((word) => restored.has(word));
    })
  );
}

/** Whether the others' work uses a word that only our edits have brought into the file, as a rename does. */
export function usesOurWords({ file, content, splices }: FileUpdate): boolean {
  const swaps = file.traces.filter(({ splice: { fromA, toA, fromB, toB } }) => fromA < toA && fromB < toB);
  const added = wordsIn(splices.flatMap(({ fromB, toB }) => content.lines.slice(fromB, toB)));
  const ours = wordsIn(swaps.flatMap(({ splice: { fromB, toB } }) => file.now.lines.slice(fromB, toB)));
  const shared = [...ours].filter((word) => added.has(word));
  const older = shared.length > 0 ? wordsIn(file.without.lines) : undefined;
  return shared.some((word) => !older?.has(word));
}

/** Whether only blank lines, or none, lie between a splice of the real file and a trace. */
export function isNearTrace({ now: { lines }, traces }: TracedFile, { fromA, toA }: Splice): boolean {
  while (lines[fromA - 1]?.trim() === "") fromA--;
  while (lines[toA]?.trim() === "") toA++;
  const next = traces[countUpTo(traces.length, (at) => traces[at]?.splice.toB ?? 0, fromA - 1)];
  return next !== undefined && next.splice.fromB <= toA;
}

function wordsIn(lines: readonly Line[]): Set<string> {
  return new Set(wordsOf(lines));
}
