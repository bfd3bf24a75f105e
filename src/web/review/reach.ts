import type { Block, FileDiff, HunkView } from "../../engine/views.ts";
import { capitalised, plural } from "../words.ts";

const counted = new WeakMap<Block[], Map<string, number>>();

/** What a hunk covers, where that is not just the lines under its bar. */
export function reachOf(file: FileDiff, hunk: HunkView): string | undefined {
  const { status, kind, details, hunks, blocks } = file;
  const places = (blocks && placesIn(blocks).get(hunk.id)) ?? 0;
  if (status === "renamed")
    return `The rename and the whole file${places > 1 ? `: ${plural(places, "change")}` : ""}`;
  if (places > 1) return `${plural(places, "change")} that go together`;
  if (hunk.added + hunk.removed > 0 || kind === "sealed") return undefined;
  const mode = details.find((detail) => detail.startsWith("mode"));
  if (mode && kind === "text") return capitalised(mode);
  return hunks.length > 1 && kind === "text" ? capitalised(details.join(", ")) || undefined : undefined;
}

/** For each hunk, how many separate runs of lines it changes. */
function placesIn(blocks: Block[]): Map<string, number> {
  const known = counted.get(blocks);
  if (known) return known;
  const places = new Map<string, number>();
  for (const { lines } of blocks)
    for (const [index, { hunk }] of lines.entries())
      if (hunk && hunk !== lines[index - 1]?.hunk) places.set(hunk, (places.get(hunk) ?? 0) + 1);
  counted.set(blocks, places);
  return places;
}
