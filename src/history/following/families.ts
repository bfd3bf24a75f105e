import { Fault } from "../../fault.ts";
import type { Content } from "../../ledger/ledger.ts";
import { countUpTo } from "../../ledger/search.ts";
import { isFile, kindOf, NOTHING } from "../content.ts";
import { type Action, changesIn, type History, seqOf, type Step } from "../history.ts";
import type { Sources } from "../replay.ts";
import { type Churn, churnIn, MOVE_REACH, movesIn } from "./moves.ts";

/** Lines, or a whole file, went from one path to another at a moment. */
export interface Move {
  from: string;
  to: string;
  seq: number;
  isRename: boolean;
}

/** Edits are followed among at most this many paths. Those of the latest moves come first. */
const MAX_FAMILY = 40;
/** Most entries have none, and an empty map for each would add up. */
const NO_MOVES = new Map<string, Move[]>();

/** Between which paths lines have moved. Such paths are a family, and an edit in one may now stand in another. */
export class Families {
  readonly #history: History;
  readonly #sources: Sources;
  readonly #byEntry = new WeakMap<Step | Action, Map<string, Move[]>>();
  readonly #byPath = new Map<string, { moves: Move[]; entries: number }>();
  readonly #churns = new Map<Step | Action, Churn>();

  constructor(history: History, sources: Sources) {
    this.#history = history;
    this.#sources = sources;
  }

  /** A path, and all that it has traded lines with between two moments, directly or not. In order. */
  of(path: string, since = 0, until = Infinity): string[] {
    const family = new Set([path]);
    for (const member of family)
      for (const { from, to, seq } of this.movesOf(member).toReversed())
        if (since <= seq && seq <= until && family.size < MAX_FAMILY) family.add(from).add(to);
    return [...family].sort();
  }

  /** A path, and every other that it has ever traded lines with, directly or not. */
  linkedTo(path: string): Set<string> {
    const linked = new Set([path]);
    for (const member of linked) for (const { from, to } of this.movesOf(member)) linked.add(from).add(to);
    return linked;
  }

  /** The moves to and from a path, in order. */
  movesOf(path: string): Move[] {
    const { changers, paths } = this.#history;
    const known = this.#byPath.get(path) ?? { moves: [], entries: 0 };
    if (known.entries === changers.length) return known.moves;
    let next = known.entries;
    const since = changers[Math.max(0, next - MOVE_REACH)]?.seq ?? 0;
    const events = paths.get(path) ?? [];
    const moves = [...known.moves];
    for (const event of events.slice(events.findLastIndex((each) => seqOf(each) < since) + 1)) {
      const index = this.#indexAt(seqOf(event));
      for (next = Math.max(next, index); next <= index + MOVE_REACH && next < changers.length; next++)
        moves.push(...(this.#movesAt(next).get(path) ?? []));
    }
    this.#byPath.set(path, { moves, entries: changers.length });
    return moves;
  }

  /** The rename that a path was one half of at a moment. */
  renameAt(path: string, seq: number): Move | undefined {
    const index = this.#indexAt(seq);
    const entry = this.#history.changers[index];
    if (entry?.seq !== seq || changesIn(entry).length < 2) return undefined;
    return this.#movesAt(index)
      .get(path)
      ?.find(({ isRename }) => isRename);
  }

  /** Whether two moments are close enough to be the two halves of one move. */
  areWithinReach(seq: number, other: number): boolean {
    return Math.abs(this.#indexAt(seq) - this.#indexAt(other)) <= MOVE_REACH;
  }

  /** The moves that may have brought what was written to a path at a moment. */
  arrivalsAt(path: string, seq: number): Move[] {
    return this.movesOf(path).filter(
      (move) =>
        move.to === path &&
        (move.isRename ? move.seq === seq : move.seq >= seq && this.areWithinReach(seq, move.seq)),
    );
  }

  /** Each file that has gone since a moment, and the new file in which it goes on. `contents` has the paths that have changed. */
  renamesAmong(
    contentThen: (path: string) => Content,
    contents: ReadonlyMap<string, Content>,
    since: number,
  ): Map<string, string> {
    const renames = new Map<string, string>();
    const free = new Set(
      [...contents].flatMap(([path, content]) => (isFile(content) && !isFile(contentThen(path)) ? path : [])),
    );
    for (const [path, content] of contents) {
      if (isFile(content) || !isFile(contentThen(path))) continue;
      const names = new Set([path]);
      for (const name of names) {
        const moves = this.movesOf(name).filter(({ from, seq }) => from === name && since <= seq);
        for (const { to } of moves.sort((a, b) => Number(b.isRename) - Number(a.isRename))) names.add(to);
      }
      const next = [...names].find(
        (name) => free.has(name) && kindOf(contents.get(name) ?? NOTHING) === kindOf(contentThen(path)),
      );
      if (next !== undefined && free.delete(next)) renames.set(path, next);
    }
    return renames;
  }

  /** The place of the first step or action at or after a moment. */
  #indexAt(seq: number): number {
    const { changers } = this.#history;
    return countUpTo(changers.length, (at) => changers[at]?.seq ?? 0, seq - 1);
  }

  #movesAt(index: number): Map<string, Move[]> {
    const { changers } = this.#history;
    const entry = changers[index];
    let byPath = entry && this.#byEntry.get(entry);
    if (byPath || !entry) return byPath ?? new Map();
    const { seq } = entry;
    const earlier = changers.slice(Math.max(0, index - MOVE_REACH), index);
    const [only] = changesIn(entry);
    const isAlone = [entry, ...earlier].every((each) =>
      changesIn(each).every(({ path }) => path === only?.path),
    );
    let moves = isAlone ? {} : this.#sources.moves(seq);
    if (!moves) {
      moves = movesIn(entry, earlier, (each) => this.#churnOf(each));
      this.#sources.saveMoves(seq, moves);
    }
    byPath = new Map<string, Move[]>();
    for (const [pairs = [], isRename] of [
      [moves.renames, true],
      [moves.lines, false],
    ] as const)
      for (const [from, to] of pairs)
        for (const path of [from, to])
          byPath.set(path, [...(byPath.get(path) ?? []), { from, to, seq, isRename }]);
    this.#byEntry.set(entry, byPath.size > 0 ? byPath : NO_MOVES);
    return byPath;
  }

  #churnOf(entry: Step | Action): Churn {
    const churn = this.#churns.get(entry) ?? churnIn(entry, this.#read);
    this.#churns.set(entry, churn);
    for (const oldest of this.#churns.keys())
      if (this.#churns.size > 2 * MOVE_REACH) this.#churns.delete(oldest);
    return churn;
  }

  /** One file's damaged copy must not stop work on those that changed with it. Its own ledger reports the damage. */
  readonly #read: Sources["readBlob"] = (version) => {
    try {
      return this.#sources.readBlob(version);
    } catch (error) {
      if (error instanceof Fault && error.code === "damaged-store") return Buffer.alloc(0);
      throw error;
    }
  };
}
