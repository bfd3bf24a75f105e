import { diff } from "./diff.ts";
import {
  allOff,
  type Cell,
  type Content,
  dependents,
  type Edit,
  isVisible,
  type Ledger,
  render,
  type State,
  visibleText,
} from "./ledger.ts";
import { type Line, sameLines } from "./text.ts";

/** Another version of a ledger's file, such as the committed one. */
export interface Other {
  content: Content;
  /** Equal for lines that count as the same. */
  key: (line: Line) => Line;
  /** Whether an edit is known to be newer than that version. Lines alone cannot tell when it reverses another. */
  isNewer: (edit: Edit) => boolean;
}

/** The cells between two lines that are surely in the other version, and what that has there. */
interface Stretch {
  cells: Cell[];
  lines: Line[];
}

/** Other edits that give a stretch the same lines, such as the second of two that each added a `}`. */
export interface Rival {
  cells: Cell[];
  /** The edits that are missing here and not in the answer, or the reverse. */
  swapped: Edit[];
}

/** Lines that one search may compare. Only a long file of repeated lines, with many edits, comes near it. */
const WORK_LIMIT = 20_000_000;

/** The largest stretch in which every choice of edits is tried. */
const TRIED = { edits: 10, cells: 300 };

/**
 * The edits of `state` that another version lacks, or nothing if that takes too much work to tell.
 * Law: whatever was built on a missing edit is missing too, so switching them all off is allowed.
 */
export function missingFrom(
  ledger: Ledger,
  other: Other,
  state: State,
): { missing: Set<Edit>; rivals: Rival[] } | undefined {
  const edits = [...ledger.edits.values()]
    .filter(state)
    .sort((a, b) => (b.flips[0] ?? 0) - (a.flips[0] ?? 0));
  const missing = missingForms(ledger, other, edits, state);
  if (!missing) return { missing: new Set(edits), rivals: [] };
  const has: State = (edit) => state(edit) && !missing.has(edit);
  const { stretchOf, anchors } = stretchesOf(ledger, other, has);
  let work = 0;
  /** The edit and all that was built on it, if the file is more like the other version without them. */
  const surplus = (edit: Edit): Edit[] => {
    if (edit.kind !== "lines" || !has(edit) || edit.added.some((cell) => anchors.has(cell))) return [];
    const going = new Set([edit, ...dependents(allOff([edit]), has)]);
    const cells = [...going].flatMap(({ added, removed }) => added.concat(removed));
    if (work > WORK_LIMIT || cells.some((cell) => anchors.has(cell))) return [];
    let [gain, adds] = [0, false];
    for (const { cells: own, lines } of new Set(cells.flatMap((cell) => stretchOf.get(cell) ?? []))) {
      const on = visibleText(own, has).map(other.key);
      const off = visibleText(own, (each) => has(each) && !going.has(each)).map(other.key);
      gain += shared(off, lines) - shared(on, lines);
      adds ||= diff(off, on).some(([, , start, end]) => start < end);
      work += own.length + lines.length;
    }
    // When the other version has neither side of a change, it lacks the change, unless that only deletes.
    return gain > 0 || (gain === 0 && (adds || [...going].some(other.isNewer))) ? [...going] : [];
  };
  // One edit's repeated line can stand in for another's, until that one is found to be missing too.
  for (let known = -1; known < missing.size;) {
    known = missing.size;
    for (const edit of edits) for (const each of surplus(edit)) missing.add(each);
  }
  if (work > WORK_LIMIT) return undefined;
  const rivals = [...new Set(stretchOf.values())].flatMap((stretch) =>
    settleExactly(stretch, other, { state, missing, stretchOf }),
  );
  return { missing, rivals };
}

/**
 * Among repeated lines, one edit at a time can miss a choice of edits that gives the other version's lines exactly.
 * Of several, the one with the fewest newer edits is taken. Those that are as good with other edits are its rivals.
 */
function settleExactly(
  stretch: Stretch,
  { key, isNewer }: Other,
  { state, missing, stretchOf }: { state: State; missing: Set<Edit>; stretchOf: Map<Cell, Stretch> },
): Rival[] {
  const { cells, lines } = stretch;
  if (cells.length > TRIED.cells) return [];
  const fits = (lacks: State): boolean =>
    sameLines(visibleText(cells, (edit) => state(edit) && !lacks(edit)).map(key), lines);
  const repeats = new Set(cells.map(({ text }) => key(text))).size < cells.length;
  if (!repeats && fits((edit) => missing.has(edit))) return [];
  const isLocal = (edit: Edit): boolean =>
    edit.kind === "lines" && edit.added.concat(edit.removed).every((cell) => stretchOf.get(cell) === stretch);
  const free = [
    ...new Set(cells.flatMap(({ addedBy, removedBy }) => [addedBy ?? [], removedBy].flat())),
  ].filter((edit) => state(edit) && isLocal(edit));
  const newer = free.filter(isNewer);
  const exact: { lacking: Set<Edit>; newer: number; changes: number }[] = [];
  for (let choice = 0; free.length <= TRIED.edits && choice < 2 ** free.length; choice++) {
    const lacking = new Set(free.filter((_, at) => (choice >> at) & 1));
    const lacks: State = (edit) => (free.includes(edit) ? lacking : missing).has(edit);
    const isAllowed = (edit: Edit): boolean =>
      lacks(edit)
        ? [...edit.touchedBy].every((later) => !state(later) || lacks(later))
        : ![...edit.touches.keys()].some(lacks);
    if (!free.every(isAllowed) || !fits(lacks)) continue;
    const changes = free.filter((edit) => lacks(edit) !== missing.has(edit)).length;
    exact.push({ lacking, newer: newer.filter((edit) => !lacks(edit)).length, changes });
  }
  const [best, ...rest] = exact.sort((a, b) => a.newer - b.newer || a.changes - b.changes);
  if (!best) return [];
  for (const edit of free) missing[best.lacking.has(edit) ? "add" : "delete"](edit);
  return rest.flatMap(({ lacking, newer: count }) => {
    const swapped = free.filter((edit) => lacking.has(edit) !== missing.has(edit));
    // With edits on one side only, those cancel out, as when one reverses another.
    const isSwap = new Set(swapped.map((edit) => missing.has(edit))).size > 1;
    return count === best.newer && isSwap ? { cells, swapped } : [];
  });
}

/** A folder is nothing to git, and to a comparison of files. */
export function sameForm(a: Content, b: Content): boolean {
  const plain = ({ form }: Content): string => (form === "folder" ? "absent" : form);
  return plain(a) === plain(b);
}

/** What must go for the file to have the other's form: absent, text, one binary. Nothing if it never had it. */
function missingForms(ledger: Ledger, other: Other, edits: Edit[], state: State): Set<Edit> | undefined {
  const wholes = edits.filter(({ kind }) => kind === "whole");
  const lines = other.content.lines.map(other.key);
  const going = new Set<Edit>();
  let best: { going: Set<Edit>; shared: number } | undefined;
  for (const whole of [undefined, ...wholes]) {
    if (whole) for (const each of [whole, ...dependents(allOff([whole]), state)]) going.add(each);
    const content = render(ledger, (edit) => state(edit) && !going.has(edit));
    if (!sameForm(content, other.content)) continue;
    const count = wholes.length > 1 ? shared(content.lines.map(other.key), lines) : 0;
    const passesNewer = [...going].some((edit) => !best?.going.has(edit) && other.isNewer(edit));
    if (!best || count > best.shared || (count === best.shared && passesNewer))
      best = { going: new Set(going), shared: count };
  }
  return best?.going;
}

/** An anchor is a line that the file has only ever had once, and that the other version has once, in the same place. */
function stretchesOf(
  ledger: Ledger,
  { content, key }: Other,
  state: State,
): { stretchOf: Map<Cell, Stretch>; anchors: Set<Cell> } {
  const cells = ledger.lines.filter(
    ({ addedBy, removedBy }) =>
      (!addedBy || state(addedBy)) && !removedBy.some((edit) => edit.kind === "whole" && state(edit)),
  );
  const lines = content.lines.map(key);
  const [ours, theirs] = [single(cells.map(({ text }) => key(text))), single(lines)];
  const candidates = cells.filter(
    (cell) => isVisible(cell, state) && ours.has(key(cell.text)) && theirs.has(key(cell.text)),
  );
  const anchors = new Set(candidates);
  const texts = candidates.map(({ text }) => key(text));
  const wanted = new Set(texts);
  for (const [from, to] of diff(
    texts,
    lines.filter((line) => wanted.has(line)),
  ))
    for (const moved of candidates.slice(from, to)) anchors.delete(moved);

  const stretchOf = new Map<Cell, Stretch>();
  let [stretch, start]: [Stretch, number] = [{ cells: [], lines: [] }, 0];
  for (const cell of cells) {
    const end = anchors.has(cell) ? theirs.get(key(cell.text)) : undefined;
    if (end === undefined) {
      stretch.cells.push(cell);
      stretchOf.set(cell, stretch);
      continue;
    }
    stretch.lines = lines.slice(start, end);
    [stretch, start] = [{ cells: [], lines: [] }, end + 1];
  }
  stretch.lines = lines.slice(start);
  return { stretchOf, anchors };
}

/** The lines that occur once, with their positions. */
function single(lines: Line[]): Map<Line, number> {
  const last = new Map(lines.map((line, at) => [line, at]));
  lines.forEach((line, at) => last.get(line) !== at && last.delete(line));
  return last;
}

function shared(a: Line[], b: Line[]): number {
  return diff(a, b).reduce((count, [from, to]) => count - (to - from), a.length);
}
