import { diff, type Splice } from "./diff.ts";
import { type Line, sameLines, splitLines, terminated } from "./text.ts";

type Sequence = readonly string[];

/** The three versions of a merge: `ours` and `theirs` both grew from `base`. */
export interface Sides {
  base: Sequence;
  ours: Sequence;
  theirs: Sequence;
}

interface Change {
  side: "ours" | "theirs";
  from: number;
  to: number;
  items: Sequence;
}

interface Rules {
  /** Whether two changes that meet end to end can both be made. */
  mayMeet(first: Change, second: Change, base: Sequence): boolean;
  /** A last resort for a region that both sides changed. */
  resolve(region: Sides): Sequence | undefined;
}

/** A plain three-way merge, as strict as git's: changes that meet conflict. */
export function mergeLines(sides: Sides): Line[] | undefined {
  return merge(sides, { mayMeet: () => false, resolve: () => undefined });
}

/** A merge that goes on word by word where lines conflict. Its result is a suggestion for a person to confirm. */
export function mergeWords({ base, ours, theirs }: Sides): Line[] | undefined {
  // Whether the last line has a terminator is merged apart, so that it does not clash with lines added after it.
  const sides = { base: terminated(base), ours: terminated(ours), theirs: terminated(theirs) };
  const merged = merge(sides, { mayMeet: notTwoInsertions, resolve: byWord });
  const open =
    endsOpen(base) === endsOpen(theirs) ? endsOpen(ours) : endsOpen(theirs) && ours.at(-1) === base.at(-1);
  return merged && splitLines(open ? merged.join("").replace(/\r?\n$/, "") : merged.join(""));
}

/** Words, runs of blanks, line ends and single marks. Joined, they give the text back. */
export function words(text: string): string[] {
  return text.match(/[\w\x80-\uffff]+|[ \t]+|\r?\n|[^]/g) ?? [];
}

function byWord({ base, ours, theirs }: Sides): Sequence | undefined {
  const sides = { base: words(base.join("")), ours: words(ours.join("")), theirs: words(theirs.join("")) };
  return merge(sides, { mayMeet: withinLine, resolve: () => undefined });
}

function notTwoInsertions(first: Change, second: Change): boolean {
  return first.from < first.to || second.from < second.to;
}

/** Words put beside a line that comes or goes may belong to either line, so only changes within a line may meet. */
function withinLine(first: Change, second: Change, base: Sequence): boolean {
  const crosses = ({ from, to, items }: Change): boolean =>
    [...base.slice(from, to), ...items].some((word) => word.endsWith("\n"));
  return notTwoInsertions(first, second) && !crosses(first) && !crosses(second);
}

function endsOpen(lines: Sequence): boolean {
  return lines.at(-1)?.endsWith("\n") === false;
}

function merge(sides: Sides, rules: Rules): string[] | undefined {
  const { base } = sides;
  const changes = [...changesBy("ours", sides), ...changesBy("theirs", sides)];
  changes.sort((a, b) => a.from - b.from || a.to - b.to);
  const merged: Change[] = [];
  for (const { from, to, members } of regions(changes, base, rules)) {
    const version = (side: Change["side"]): Sequence =>
      patched(
        base,
        from,
        to,
        members.filter((change) => change.side === side),
      );
    const items = settled(
      { base: base.slice(from, to), ours: version("ours"), theirs: version("theirs") },
      rules,
    );
    if (!items) return undefined;
    merged.push({ side: "ours", from, to, items });
  }
  return patched(base, 0, base.length, merged);
}

function settled(region: Sides, rules: Rules): Sequence | undefined {
  if (sameLines(region.base, region.ours)) return region.theirs;
  if (sameLines(region.base, region.theirs) || sameLines(region.ours, region.theirs)) return region.ours;
  return rules.resolve(region);
}

function changesBy(side: Change["side"], sides: Sides): Change[] {
  const change = ([from, to, start, end]: Splice): Change => ({
    side,
    from,
    to,
    items: sides[side].slice(start, end),
  });
  return diff(sides.base, sides[side]).map(change);
}

function regions(
  changes: Change[],
  base: Sequence,
  rules: Rules,
): { from: number; to: number; members: Change[] }[] {
  const found: { from: number; to: number; members: Change[]; last: Change }[] = [];
  for (const change of changes) {
    const region = found.at(-1);
    if (
      !region ||
      change.from > region.to ||
      (change.from === region.to && rules.mayMeet(region.last, change, base))
    ) {
      found.push({ from: change.from, to: change.to, members: [change], last: change });
      continue;
    }
    region.members.push(change);
    if (change.to >= region.to) [region.to, region.last] = [change.to, change];
  }
  return found;
}

function patched(base: Sequence, from: number, to: number, changes: Change[]): string[] {
  const parts: Sequence[] = [];
  for (const change of changes) {
    parts.push(base.slice(from, change.from), change.items);
    from = change.to;
  }
  return [...parts, base.slice(from, to)].flat();
}
