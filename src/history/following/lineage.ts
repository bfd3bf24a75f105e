import { alignedSize, MAX_ALIGNED } from "../../ledger/following/signs.ts";
import {
  asOf,
  bornAt,
  type Cell,
  type Content,
  type Edit,
  now,
  render,
  type State,
  visibleCells,
  visibleText,
} from "../../ledger/ledger.ts";
import { sourcesOf, type TaggedLines } from "../../ledger/tidying/sources.ts";
import { NOTHING } from "../content.ts";
import { changeOf, seqOf } from "../history.ts";
import type { Ledgers } from "../ledgers.ts";
import { type MarkedLedger, markOf } from "../mark.ts";

// To a ledger, a formatted or moved line is a new cell. Lineage links it to the cells that it was before. Blame follows those
// links back to a line's author, and a comment follows them forward to where its line stands now.

/** Characters that one `Lineage` may align. Past that, a line is its last writer's. */
const WORK_LIMIT = 2 * MAX_ALIGNED;

export class Lineage {
  readonly #ledgers: Ledgers;
  readonly #sources = new Map<string, Map<Cell, Cell[]>>();
  #work = 0;

  constructor(ledgers: Ledgers) {
    this.#ledgers = ledgers;
  }

  /** The cells that a line was before every tidying of it, or those that `isFound` stops at. */
  originsOf(cell: Cell, isFound: (cell: Cell) => boolean = isFolded): Cell[] {
    const earlier = cell.addedBy && !isFound(cell) ? this.#tidiedBy(cell.addedBy).get(cell) : undefined;
    // Where lines were pasted first and cut later, the other file may have had some from this one meanwhile.
    const isOlder = (each: Cell): boolean => each === cell || birthOf(each) < birthOf(cell);
    return earlier?.every(isOlder)
      ? earlier.flatMap((each) => (each === cell ? each : this.originsOf(each, isFound)))
      : [cell];
  }

  /** The edit that last really wrote a line. A line from before the record began has none if it was only moved, and otherwise the edit that formatted it. */
  writerOf(cell: Cell): Edit | undefined {
    const origins = this.originsOf(cell);
    const [latest] = origins.flatMap(({ addedBy }) => addedBy ?? []).sort((a, b) => bornAt(b) - bornAt(a));
    return latest ?? (origins.length === 1 && origins[0]?.text === cell.text ? undefined : cell.addedBy);
  }

  /** The sources of the lines that were written together with an edit. */
  #tidiedBy(edit: Edit): Map<Cell, Cell[]> {
    const [{ ledger }, moment] = [markOf(edit), bornAt(edit)];
    const key = `${moment} ${ledger.path}`;
    let sources = this.#sources.get(key);
    if (!sources) this.#sources.set(key, (sources = this.#align(ledger, moment)));
    return sources;
  }

  #align(ledger: MarkedLedger, moment: number): Map<Cell, Cell[]> {
    const { families, history } = this.#ledgers;
    const moves = families.arrivalsAt(ledger.path, moment);
    const removes = [...ledger.edits.values()].some(
      (edit) => bornAt(edit) === moment && edit.removed.length > 0,
    );
    if ((moves.length === 0 && !removes) || this.#work > WORK_LIMIT) return new Map();
    const size = Math.max(sizeOf(ledger, asOf(moment - 1)), sizeOf(ledger, asOf(moment)));
    if (size > MAX_ALIGNED || (this.#work += size) > WORK_LIMIT) return new Map();
    this.#ledgers.giveWay();
    const others = moves.map(({ from, seq, isRename }) => {
      const left = history.paths.get(from)?.findLast((event) => seqOf(event) <= seq && changeOf(event));
      const [source, at] = [this.#ledgers.of(from), left ? seqOf(left) : seq];
      return {
        before: tagged(source, asOf(at - 1)),
        after: tagged(isRename ? ledger : source, asOf(at)),
        isRename,
      };
    });
    const own = { before: tagged(ledger, asOf(moment - 1)), after: tagged(ledger, asOf(moment)) };
    return sourcesOf(others.some(({ isRename }) => isRename) ? others : [own, ...others]);
  }
}

/** Where lines that were in a file at a moment stand now, if all have only been tidied and are in one file. */
export function successorsOf(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  cells: readonly Cell[],
  moment: number,
): { ledger: MarkedLedger; cells: Cell[] } | undefined {
  const family = ledgers.families
    .of(ledger.path, moment)
    .map((path) => (path === ledger.path ? ledger : ledgers.of(path)));
  if (family.reduce((sum, each) => sum + sizeOf(each, now), 0) > MAX_ALIGNED) return undefined;
  const contents = (state: State): Map<string, Content> =>
    new Map(family.map((each) => [each.path, render(each, state)]));
  const [was, is] = [contents(asOf(moment)), contents(now)];
  const renames = ledgers.families.renamesAmong((path) => was.get(path) ?? NOTHING, is, moment);
  const newNames = new Set(renames.values());
  const sources = sourcesOf(
    family
      .filter(({ path }) => !newNames.has(path))
      .map((each) => ({
        before: tagged(each, asOf(moment)),
        after: tagged(family.find(({ path }) => path === renames.get(each.path)) ?? each, now),
      })),
  );
  const wanted = new Set(cells);
  const found = [...sources].filter(([, earlier]) => earlier.some((cell) => wanted.has(cell)));
  const reached = new Set(found.flatMap(([, earlier]) => earlier));
  const successors = new Set(found.map(([cell]) => cell));
  const home = family.find(
    ({ lines }) => lines.filter((cell) => successors.has(cell)).length === successors.size,
  );
  const isWhole = successors.size > 0 && cells.every((cell) => reached.has(cell) || !/\w/.test(cell.text));
  return home && isWhole ? { ledger: home, cells: [...successors] } : undefined;
}

/** Many real edits at once may look like a tidying, so a search for a line's author ends at a fold. */
function isFolded({ addedBy }: Cell): boolean {
  return addedBy !== undefined && markOf(addedBy).folded === true;
}

function sizeOf({ lines }: MarkedLedger, state: State): number {
  return alignedSize(visibleText(lines, state));
}

function birthOf({ addedBy }: Cell): number {
  return addedBy ? bornAt(addedBy) : 0;
}

function tagged({ path, lines }: MarkedLedger, state: State): TaggedLines<Cell> {
  const tags = visibleCells(lines, state);
  return { path, lines: tags.map(({ text }) => text), tags };
}
