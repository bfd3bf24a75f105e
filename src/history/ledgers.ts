import { bornAt, type Edit } from "../ledger/ledger.ts";
import { type Author, authorOf } from "./author.ts";
import { Families } from "./following/families.ts";
import type { History, PathEvent, Step } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import { type MarkedLedger, markOf, pathOf } from "./mark.ts";
import { ancestorsOf } from "./path.ts";
import { replay, type Sources, startLedger } from "./replay.ts";
import { isFolderChange } from "./version.ts";

/** Cells kept in memory, for a plan, while reading and at rest. A ledger that is dropped is replayed when it is next needed. */
const MAX_CELLS = 1_500_000;
const PASSING_CELLS = 150_000;
const RESTING_CELLS = 50_000;
/** A ledger with this many events is slow to replay, so more cells of such ledgers stay at rest. */
const LONG = { events: 20, cells: 400_000 };
/** How many events are replayed between two chances to give way. */
const EVENTS_AT_ONCE = 20;

/** The ledgers of a history's paths, built on demand. They are a cache: the journal and the blobs are the truth. */
export class Ledgers {
  readonly history: History;
  readonly sources: Sources;
  readonly families: Families;
  readonly giveWay: () => void;
  readonly #cache = new Map<string, MarkedLedger>();
  readonly #implied = new WeakMap<Step, Set<string>>();
  /** Those that have been made since the cache was last thinned out. */
  readonly #fresh = new Set<MarkedLedger>();
  #cells = 0;
  /** The newest in the cache. Work on one file asks for its ledger many times in a row. */
  #latest: MarkedLedger | undefined;

  /** `giveWay` is called often, and may throw. No replayed event is lost by that. */
  constructor(history: History, store: Omit<Sources, "entryAt" | "isRenamedAway">, giveWay = (): void => {}) {
    this.giveWay = giveWay;
    this.history = history;
    this.sources = {
      ...store,
      entryAt: (seq) => history.changers.findLast((entry) => entry.seq === seq),
      isRenamedAway: (path, seq) => this.families.renameAt(path, seq)?.from === path,
    };
    this.families = new Families(history, this.sources);
  }

  of(path: WorkspacePath): MarkedLedger {
    const events = this.#events(path);
    if (this.#latest?.path === path && this.#latest.replayed === events.length) return this.#latest;
    let ledger = this.#cache.get(path);
    do {
      this.giveWay();
      const isFresh = !ledger || this.#fresh.has(ledger);
      if (ledger) this.#drop(ledger);
      // A ledger with no edits may have begun before the path was first covered.
      if (!ledger || ledger.seen.size === 0) ledger = startLedger(path, events, this.sources);
      replay(ledger, events.slice(0, ledger.replayed + EVENTS_AT_ONCE), this.sources);
      if (this.#cells > MAX_CELLS) this.#dropDownTo(MAX_CELLS * 0.9);
      this.#cache.set(path, ledger);
      if (isFresh) this.#fresh.add(ledger);
      this.#cells += weight(ledger);
    } while (ledger.replayed < events.length && ledger.seen.size > 0);
    return (this.#latest = ledger);
  }

  /**
   * For work that goes through many paths once, and so has no use for the ledgers that it has passed. Once the cache is
   * full it is the newest that go: the same work will again begin with the oldest, and what dies young is cheap to collect.
   */
  thinOut(): void {
    for (const ledger of this.#cells > PASSING_CELLS ? this.#fresh : [])
      if (ledger.replayed < LONG.events) this.#drop(ledger);
    this.#fresh.clear();
  }

  rest(): void {
    this.#dropDownTo(RESTING_CELLS, ({ replayed }) => replayed >= LONG.events);
    this.#dropDownTo(LONG.cells);
  }

  /** A private copy, in which a plan can part hunks. */
  scratch(path: WorkspacePath): MarkedLedger {
    const ledger = startLedger(path, this.#events(path), this.sources);
    replay(ledger, this.#events(path), this.sources);
    return ledger;
  }

  authorOf(edit: Edit): Author {
    const { origin, assignee } = markOf(edit);
    return authorOf(this.history, origin, assignee);
  }

  /** Whether an edit was made by the person, or by a program of theirs such as a formatter. */
  isPersonal(edit: Edit): boolean {
    return this.authorOf(edit).kind === "outside";
  }

  /** The other name of the file, if this edit is one half of a rename. */
  renamedWith(edit: Edit): string | undefined {
    const path = pathOf(edit);
    const rename = edit.kind === "mode" ? undefined : this.families.renameAt(path, bornAt(edit));
    return rename?.from === path ? rename.to : rename?.from;
  }

  /** Changes whenever anything happens that could change how a path is shown. */
  revisionOf(path: WorkspacePath): string {
    const family = this.families.of(path);
    const events = family.reduce((sum, each) => sum + this.#events(each).length, 0);
    return `${this.revisedAt(family)}.${events}`;
  }

  /** The last entry by which the edits that some paths already had may have changed. */
  revisedAt(paths: WorkspacePath[]): number {
    const { pruned, revisedAt } = this.history;
    return paths.reduce((last, path) => Math.max(last, revisedAt.get(path) ?? 0), pruned.seq);
  }

  /** A folder that came or went with the files in it follows those files, and is not reviewed by itself. */
  isImplied(edit: Edit): boolean {
    const { origin, ledger } = markOf(edit);
    if (edit.kind !== "whole" || origin.kind !== "step") return false;
    const implied = this.#implied.get(origin) ?? impliedFolders(origin);
    this.#implied.set(origin, implied);
    return implied.has(ledger.path);
  }

  #events(path: WorkspacePath): PathEvent[] {
    return this.history.paths.get(path) ?? [];
  }

  #dropDownTo(cells: number, isSpared?: (ledger: MarkedLedger) => boolean): void {
    for (const oldest of this.#cache.values()) {
      if (this.#cells <= cells) return;
      if (!isSpared?.(oldest)) this.#drop(oldest);
    }
  }

  #drop(ledger: MarkedLedger): void {
    if (ledger === this.#latest) this.#latest = undefined;
    this.#cache.delete(ledger.path);
    this.#fresh.delete(ledger);
    this.#cells -= weight(ledger);
  }
}

/** The memory that a ledger takes, in cells. An edit, with its mark and its overlaps, takes that of about twelve. */
function weight({ lines, edits }: MarkedLedger): number {
  return 18 + lines.length + 12 * edits.size;
}

function impliedFolders({ changes }: Step): Set<string> {
  const parents = new Set(changes.flatMap(({ path }) => ancestorsOf(path)));
  return new Set(
    changes.filter((change) => isFolderChange(change) && parents.has(change.path)).map(({ path }) => path),
  );
}
