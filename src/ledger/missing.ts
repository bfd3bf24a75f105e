import { editsSinceMatch, exactChoices, type LineMatching } from "./choices.ts";
import { type Budget, diff } from "./diff.ts";
import {
  allOff,
  bornAt,
  type Cell,
  type Content,
  dependents,
  type Edit,
  isVisible,
  lastFlip,
  type Ledger,
  now,
  render,
  type State,
  visibleText,
} from "./ledger.ts";
import { type Line, sameLines } from "./text.ts";

/** Another version of a ledger's file, such as the committed one. */
export interface OtherVersion {
  content: Content;
  /** Equal for lines that count as the same. */
  key: (line: Line) => Line;
  /** Whether an edit is known to be newer than that version. After `a` became `b` and then `a`, a version with `a` has both edits or neither. */
  isNewer: (edit: Edit) => boolean;
  /** The first moment at which the file itself held just these lines, if it is known to have. */
  heldAt?: number;
}

/** The key for a version whose line ends git may have converted. */
export function withLf(line: Line): Line {
  return line.endsWith("\r\n") ? `${line.slice(0, -2)}\n` : line;
}

/** The cells between two anchors, and the lines that the other version has between the same two. */
interface Segment {
  cells: Cell[];
  lines: Line[];
}

/** Other edits that give a segment the same lines, such as the second of two that each added a `}`. */
export interface Alternative {
  cells: Cell[];
  /** The edits that are missing here and not in the answer, or the reverse. */
  swapped: Edit[];
}

/** Comparisons that one search may spend, in all of its diffs and walks. Only a long file of repeated lines comes near it. */
const WORK_LIMIT = 20_000_000;

/** What it costs to list, key and index one line for a diff, in comparisons. */
const LINE_COST = 10;

/** The largest segment in which every choice of edits is tried. */
const TRIED = { edits: 10, cells: 300 };

/** The steps for each of its cells that a segment gets to find one exact choice. */
const STEPS_PER_CELL = 50;

/** One search for the missing edits, as far as it has come. */
interface Search extends OtherVersion {
  state: State;
  missing: Set<Edit>;
  segmentOf: Map<Cell, Segment>;
  budget: Budget;
}

/**
 * The edits of `state` that another version lacks, or nothing if that takes too much work to tell.
 * Among edits that are all `isWanted` it does not matter which are missing, so no alternatives are sought there.
 * Law: whatever was built on a missing edit is missing too, so switching them all off is allowed.
 */
export function missingFrom(
  ledger: Ledger,
  other: OtherVersion,
  state: State,
  isWanted: State = () => false,
): { missing: Set<Edit>; alternatives: Alternative[] } | undefined {
  const edits = [...ledger.edits.values()].filter(state).sort((a, b) => bornAt(b) - bornAt(a));
  const since = wantedSinceHeld(ledger, other, edits, isWanted);
  if (since) return { missing: since, alternatives: [] };
  const budget = { left: WORK_LIMIT };
  const missing = missingForms(ledger, other, edits, state, budget);
  if (budget.left < 0) return undefined;
  if (!missing) return { missing: new Set(edits), alternatives: [] };
  const { segmentOf, anchors } = segmentsOf(ledger, other, (edit) => state(edit) && !missing.has(edit));
  const search = { ...other, state, missing, segmentOf, budget };
  const matchings = [...new Set(segmentOf.values())].map((segment) => matchingOf(segment, search));
  const solved = new Set(
    matchings.filter(
      (matching) =>
        (!isSmall(matching) || [...matching.free].every(isWanted)) && takeFirstChoice(matching, search),
    ),
  );
  const settled = new Set([...solved].flatMap(({ free }) => [...free]));
  const open = edits.filter((edit) => edit.kind === "lines" && !settled.has(edit));
  // One edit's repeated line can stand in for another's, until that one is found to be missing too.
  for (let known = -1; known < missing.size && budget.left >= 0;) {
    known = missing.size;
    for (const edit of open) for (const each of missingWith(edit, anchors, search)) missing.add(each);
  }
  const alternatives = matchings.flatMap((matching) =>
    isSmall(matching) && !solved.has(matching) ? takeBestChoice(matching, search) : [],
  );
  return budget.left < 0 ? undefined : { missing, alternatives };
}

/** The usual case, which needs no search: the file once was the other version, and only wanted edits have changed it since. */
function wantedSinceHeld(
  ledger: Ledger,
  { content, isNewer, heldAt }: OtherVersion,
  edits: Edit[],
  isWanted: State,
): Set<Edit> | undefined {
  if (heldAt === undefined) return undefined;
  const had = new Set(edits.filter((edit) => lastFlip(edit) <= heldAt));
  const since = edits.filter((edit) => !had.has(edit));
  if (since.length === 0 || !since.every(isWanted) || [...had].some(isNewer)) return undefined;
  const without = render(ledger, (edit) => had.has(edit));
  return without.form === content.form && sameLines(without.lines, content.lines)
    ? new Set(since)
    : undefined;
}

/** Whether another version lacks an edit that is on. If that is too much work to tell, the answer is yes. */
export function lackedBy(
  ledger: Ledger,
  other: Omit<OtherVersion, "isNewer"> & Partial<OtherVersion>,
): State {
  const missing = missingFrom(ledger, { isNewer: () => false, ...other }, now)?.missing;
  return (edit) => missing?.has(edit) ?? true;
}

/** The edit and all that was built on it, if the file is more like the other version without them. */
function missingWith(edit: Edit, anchors: Set<Cell>, search: Search): Edit[] {
  const { key, isNewer, state, missing, segmentOf, budget } = search;
  const has: State = (each) => state(each) && !missing.has(each);
  if (budget.left < 0 || !has(edit) || edit.added.some((cell) => anchors.has(cell))) return [];
  const going = new Set([edit, ...dependents(allOff([edit]), has)]);
  const cells = [...going].flatMap(({ added, removed }) => added.concat(removed));
  budget.left -= cells.length * LINE_COST;
  if (cells.some((cell) => anchors.has(cell))) return [];
  let [gain, adds] = [0, false];
  for (const { cells: own, lines } of new Set(cells.flatMap((cell) => segmentOf.get(cell) ?? []))) {
    const on = visibleText(own, has).map(key);
    const off = visibleText(own, (each) => has(each) && !going.has(each)).map(key);
    gain += shared(off, lines, budget) - shared(on, lines, budget);
    adds ||= diff(off, on, budget).some(({ fromB, toB }) => fromB < toB);
    budget.left -= own.length * LINE_COST;
  }
  // In a tie, the other version has neither side's lines. If the edit changed `a` to `b` and that version has `c`, it lacks
  // the edit. If the edit only deleted `a`, it has the edit.
  return gain > 0 || (gain === 0 && (adds || [...going].some(isNewer))) ? [...going] : [];
}

/** Which of the edits that lie wholly in a segment does the other version lack? */
function matchingOf(segment: Segment, { key, isNewer, state, missing, segmentOf }: Search): LineMatching {
  const isWithin = (cell: Cell): boolean => segmentOf.get(cell) === segment;
  const isLocal = (edit: Edit): boolean =>
    edit.kind === "lines" && edit.added.every(isWithin) && edit.removed.every(isWithin);
  const edits = new Set(
    segment.cells.flatMap(({ addedBy, removedBy }) => (addedBy ? [addedBy, ...removedBy] : removedBy)),
  );
  const free = new Set([...edits].filter((edit) => state(edit) && isLocal(edit)));
  return { ...segment, key, isNewer, state, free, lacks: (edit) => missing.has(edit) };
}

function isSmall({ cells, free }: LineMatching): boolean {
  return cells.length <= TRIED.cells && free.size <= TRIED.edits;
}

/**
 * A diff for each edit would take too long in a large segment. Mostly the other version is an earlier one, or has just
 * some of the edits, and reading the cells in order shows that. Says whether it did.
 */
function takeFirstChoice(matching: LineMatching, search: Search): boolean {
  const steps = (): Budget => ({ left: STEPS_PER_CELL * matching.cells.length });
  const lacking = editsSinceMatch(matching, steps()) ?? exactChoices(matching, steps()).next().value;
  if (!lacking) return false;
  const going = allOff(lacking);
  for (const edit of [...going.keys(), ...dependents(going, search.state)]) search.missing.add(edit);
  return true;
}

/**
 * Among repeated lines, one edit at a time can miss a choice of edits that gives the other version's lines exactly.
 * Of several, the one with the fewest newer edits is taken. Those that are as good with other edits are its alternatives.
 */
function takeBestChoice(matching: LineMatching, search: Search): Alternative[] {
  const { key, isNewer, state, missing, budget } = search;
  const { cells, lines } = matching;
  const repeats = new Set(cells.map(({ text }) => key(text))).size < cells.length;
  const shown = visibleText(cells, (edit) => state(edit) && !missing.has(edit));
  if (!repeats && sameLines(shown.map(key), lines)) return [];
  const free = [...matching.free];
  const exact = Array.from(exactChoices(matching, budget), (lacking) => ({
    lacking,
    newer: free.filter((edit) => isNewer(edit) && !lacking.has(edit)).length,
    changes: free.filter((edit) => lacking.has(edit) !== missing.has(edit)).length,
  }));
  budget.left -= exact.length * free.length * LINE_COST;
  const [best, ...rest] = exact.sort((a, b) => a.newer - b.newer || a.changes - b.changes);
  if (!best) return [];
  for (const edit of free) missing[best.lacking.has(edit) ? "add" : "delete"](edit);
  return rest.flatMap(({ lacking, newer }) => {
    const swapped = free.filter((edit) => lacking.has(edit) !== missing.has(edit));
    // With edits on one side only, those cancel out, as when one reverses another.
    const isSwap = new Set(swapped.map((edit) => missing.has(edit))).size > 1;
    return newer === best.newer && isSwap ? { cells, swapped } : [];
  });
}

/** A folder counts as absent, as it does in git. */
export function sameForm(a: Content, b: Content): boolean {
  const plain = ({ form }: Content): string => (form === "folder" ? "absent" : form);
  return plain(a) === plain(b);
}

/** The edits that must be off for the file to have the other version's form, such as absent or text. Nothing if it never had that form. */
function missingForms(
  ledger: Ledger,
  other: OtherVersion,
  edits: Edit[],
  state: State,
  budget: Budget,
): Set<Edit> | undefined {
  const wholes = edits.filter(({ kind }) => kind === "whole");
  const lines = other.content.lines.map(other.key);
  const going = new Set<Edit>();
  let best: { going: Set<Edit>; shared: number } | undefined;
  for (const whole of [undefined, ...wholes]) {
    if (budget.left < 0) break;
    budget.left -= ledger.lines.length;
    if (whole) for (const each of [whole, ...dependents(allOff([whole]), state)]) going.add(each);
    const content = render(ledger, (edit) => state(edit) && !going.has(edit));
    if (!sameForm(content, other.content)) continue;
    const count = wholes.length > 1 ? shared(content.lines.map(other.key), lines, budget) : 0;
    const passesNewer = [...going].some((edit) => !best?.going.has(edit) && other.isNewer(edit));
    if (!best || count > best.shared || (count === best.shared && passesNewer))
      best = { going: new Set(going), shared: count };
  }
  return best?.going;
}

/** An anchor is a line that the file has only ever had once, and that the other version has once, in the same place. */
function segmentsOf(
  ledger: Ledger,
  { content, key }: OtherVersion,
  state: State,
): { segmentOf: Map<Cell, Segment>; anchors: Set<Cell> } {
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
  const inOther = lines.filter((line) => wanted.has(line));
  for (const { fromA, toA } of diff(texts, inOther))
    for (const moved of candidates.slice(fromA, toA)) anchors.delete(moved);

  const segmentOf = new Map<Cell, Segment>();
  let [segment, start]: [Segment, number] = [{ cells: [], lines: [] }, 0];
  for (const cell of cells) {
    const end = anchors.has(cell) ? theirs.get(key(cell.text)) : undefined;
    if (end === undefined) {
      segment.cells.push(cell);
      segmentOf.set(cell, segment);
      continue;
    }
    segment.lines = lines.slice(start, end);
    [segment, start] = [{ cells: [], lines: [] }, end + 1];
  }
  segment.lines = lines.slice(start);
  return { segmentOf, anchors };
}

/** The lines that occur once, with their positions. */
function single(lines: Line[]): Map<Line, number> {
  const last = new Map(lines.map((line, at) => [line, at]));
  lines.forEach((line, at) => last.get(line) !== at && last.delete(line));
  return last;
}

function shared(a: Line[], b: Line[], budget: Budget): number {
  budget.left -= (a.length + b.length) * LINE_COST;
  return diff(a, b, budget).reduce((count, { fromA, toA }) => count - (toA - fromA), a.length);
}
