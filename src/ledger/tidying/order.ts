import type { Line } from "../text.ts";
import type { Placed } from "./place.ts";

/** Sorts what was placed in one file. Two that want the same lines become one that is overlapped, unless those are blank. */
export function inOrder<Source>(placed: readonly Placed<Source>[], lines: readonly Line[]): Placed<Source>[] {
  const ordered: Placed<Source>[] = [];
  for (const each of placed.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    const last = ordered.at(-1);
    if (!last || last.to <= each.from) ordered.push(each);
    else if (lines.slice(each.from, last.to).every((line) => line.trim() === ""))
      ordered.push({ ...each, from: last.to, to: Math.max(last.to, each.to) });
    else
      ordered[ordered.length - 1] = {
        ...last,
        to: Math.max(last.to, each.to),
        lines: [...last.lines, ...each.lines],
        sources: [...last.sources, ...each.sources],
        isOverlapped: true,
      };
  }
  return ordered;
}
