import { grouped } from "../../../grouped.ts";
import { bornAt, type Edit } from "../../../ledger/ledger.ts";
import { countUpTo } from "../../../ledger/search.ts";
import { idsIn } from "../../entry.ts";
import { changeOf, type PathEvent, seqOf } from "../../history.ts";
import type { Ledgers } from "../../ledgers.ts";
import { type MarkedLedger, markOf } from "../../mark.ts";
import { momentOf } from "../../replay.ts";
import { idsNeededBy, isOpen } from "../cutoffs.ts";
import { changesOnlyLines } from "./compose.ts";

/** Events of one path that can become one change. */
export interface Stretch {
  /** Those that changed the file, and those that only parted its hunks. */
  events: PathEvent[];
  first: number;
  last: number;
  /** The change may take any moment from `first` up to this one. */
  until: number;
}

/** Where a path's events may be folded. */
export interface Span {
  /** The last moment that is cut, and the last that may be folded. */
  after: number;
  upTo: number;
  /** The moments of the events that must stay. */
  needed: number[];
  /** The moments at which the file's version must still be known. */
  stops: number[];
}

/**
 * Law: no event that stays names an edit of a stretch, and a stretch leaves each edit that stays as it found it. So every
 * event that stays can be replayed as before.
 */
export function stretchesOf(ledgers: Ledgers, ledger: MarkedLedger, span: Span): Stretch[] {
  const events = (ledgers.history.paths.get(ledger.path) ?? []).filter(
    (event) => seqOf(event) > span.after && (changeOf(event) ?? idsNeededBy(event).length > 0),
  );
  const ties = tiesAmong(ledgers, ledger, events);
  const switched = [...ledger.edits.values()].filter(({ flips }) => flips.length > 1);
  const staying = new Set<number>();
  let more = new Set([...span.needed, ...events.map(seqOf).filter((seq) => seq > span.upTo)]);
  for (;;) {
    for (const seq of more) {
      if (seq <= span.after || staying.has(seq)) continue;
      staying.add(seq);
      for (const { to } of ties.get(seq) ?? []) more.add(to);
    }
    const stretches = between(events, staying, span);
    const stretchAt = new Map(stretches.flatMap((each) => each.events.map((event) => [seqOf(event), each])));
    const lasting = switched.flatMap((edit) =>
      staying.has(bornAt(edit)) ? lastingFlips(edit, stretchAt) : [],
    );
    const isFutile = ({ events: own, first, last }: Stretch): boolean =>
      own.filter(changeOf).length < 2 || !changesOnlyLines(ledger, first, last);
    more = new Set(
      lasting.length > 0 ? lasting : stretches.filter(isFutile).flatMap((each) => each.events.map(seqOf)),
    );
    if (more.size === 0) return stretches;
  }
}

/** By moment: the events that must stay if that one does. */
function tiesAmong(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  events: PathEvent[],
): Map<number, { to: number }[]> {
  const ties: { from: number; to: number }[] = [];
  const tie = (from: number, to: number): unknown => ties.push({ from, to });
  const tieBoth = (one: number, other: number): unknown =>
    ties.push({ from: one, to: other }, { from: other, to: one });
  for (const edit of ledger.edits.values()) {
    const born = bornAt(edit);
    for (const flip of edit.flips.slice(1)) tie(flip, born);
    tie(born, markOf(edit).origin.seq);
    // Two edits that cancel out go together, or the one that stays would show as pending.
    for (const later of isOpen(ledgers, edit) ? edit.touchedBy : [])
      if (isOpen(ledgers, later)) tieBoth(born, bornAt(later));
  }
  for (const event of events) {
    const { keep = [], unkeep = [], assign } = "action" in event ? event.file : {};
    for (const id of idsNeededBy(event)) tieBoth(momentOf(id), seqOf(event));
    for (const id of [...keep, ...unkeep, ...idsIn(assign)]) tie(momentOf(id), seqOf(event));
  }
  return grouped(ties, ({ from }) => from);
}

/** The runs of events between those that stay and the stops. */
function between(events: PathEvent[], staying: ReadonlySet<number>, { stops, upTo }: Span): Stretch[] {
  const bounds = [...staying, ...stops].sort((a, b) => a - b);
  const runs = grouped(
    events.filter((event) => !staying.has(seqOf(event))),
    (event) => countUpTo(bounds.length, (at) => bounds[at] ?? 0, seqOf(event)),
  );
  return Array.from(runs, ([next, own]) => {
    const moments = own.map(seqOf);
    const until = Math.min(upTo, (bounds[next] ?? Infinity) - 1);
    return { events: own, first: moments[0] ?? 0, last: moments.at(-1) ?? 0, until };
  });
}

/** A stretch may switch an edit off and on again, as a stash and its pop do. These are its other switches. */
function lastingFlips({ flips }: Edit, stretchAt: ReadonlyMap<number, Stretch>): number[] {
  return flips.filter((moment, index) => {
    const partner = flips[index % 2 === 1 ? index + 1 : index - 1];
    return stretchAt.has(moment) && stretchAt.get(moment) !== stretchAt.get(partner ?? 0);
  });
}
