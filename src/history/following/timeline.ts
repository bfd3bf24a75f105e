import { allOff, bornAt, dependents, type Edit, lastFlip, now, type State } from "../../ledger/ledger.ts";
import type { Ledgers } from "../ledgers.ts";
import { type MarkedLedger, markOf, pathOf } from "../mark.ts";

/** Which edits to follow, and through what. */
export interface Following {
  /** All on, but for any that a person has erased. With `isRevival`, all switched off by one action. */
  edits: readonly Edit[];
  /** Other edits that have been reverted, and the writes that reverted them. They are followed too, and cancel out. */
  cancelled?: readonly Edit[];
  family: readonly string[];
  /** The moment to follow them to. */
  state?: State;
  /** Follow the edits' absence, in order to bring them back. */
  isRevival?: boolean;
  /** The result is to be written, which is worth more work than showing it. */
  isThorough?: boolean;
  /** Give a result even if nobody else has touched the family since. */
  isAlways?: boolean;
}

/**
 * A family's history as it counts today: the edits that are on, in the order of their making. What has been switched off
 * since was never made. Law: the first run is all that came before our first edit.
 */
export interface Timeline {
  runs: Run[];
  ours: ReadonlySet<Edit>;
  cancelled: ReadonlySet<Edit>;
  isRevival: boolean;
  stateAfter(run: Run): State;
}

/** A stretch of time in which only our edits were made, or only others'. */
export interface Run {
  isOurs: boolean;
  since: number;
  until: number;
  /** Each is switched: made, or taken out. */
  edits: Edit[];
}

/** The most cells times runs that one following may take. Beyond that, the oldest runs are merged. */
const WORK_LIMIT = { shown: 400_000, written: 4_000_000 };
const MIN_RUNS = 16;

export function timelineOf(ledgers: Ledgers, family: MarkedLedger[], following: Following): Timeline {
  const { isRevival = false, isThorough } = following;
  const cancelled = new Set(following.cancelled);
  const ours = new Set([...following.edits, ...cancelled]);
  const cells = family.reduce((sum, { lines }) => sum + lines.length, 1);
  const most = Math.max(MIN_RUNS, Math.floor(WORK_LIMIT[isThorough ? "written" : "shown"] / cells));
  const runs = shortened(runsOf(ledgers, family, following, ours), most);
  const switchedIn = new Map<Edit, number[]>();
  for (const [index, { edits }] of runs.entries())
    for (const edit of edits) switchedIn.set(edit, [...(switchedIn.get(edit) ?? []), index]);
  const stateAfter = (run: Run): State => {
    const index = runs.indexOf(run);
    return (edit) => {
      const [first = Infinity, second = Infinity] = switchedIn.get(edit) ?? [];
      return isRevival && ours.has(edit) ? index < first : first <= index && index < second;
    };
  };
  return { runs, ours, cancelled, isRevival, stateAfter };
}

function runsOf(
  ledgers: Ledgers,
  family: MarkedLedger[],
  { edits, cancelled = [], state = now, isRevival }: Following,
  ours: Set<Edit>,
): Run[] {
  // Edits of ours that a person erased count as made, and then as taken out by that person, like all that was erased then or since.
  const erased = isRevival ? [] : edits.filter((edit) => !state(edit));
  const firstErasure = erased.reduce((first, edit) => Math.min(first, lastFlip(edit)), Infinity);
  const events: { edit: Edit; isOurs: boolean; at: number }[] = [];
  for (const ledger of family)
    for (const edit of ledger.edits.values()) {
      const isOurs = ours.has(edit);
      if (isOurs && isRevival) events.push({ edit, isOurs, at: lastFlip(edit) });
      else if (state(edit)) events.push({ edit, isOurs, at: bornAt(edit) });
      else if (lastFlip(edit) >= firstErasure && markOf(edit).erased)
        events.push({ edit, isOurs, at: bornAt(edit) }, { edit, isOurs: false, at: lastFlip(edit) });
    }
  // Within one moment, the others' edits come first.
  events.sort((a, b) => a.at - b.at || Number(a.isOurs) - Number(b.isOurs));

  // A rename of ours is a run by itself, so that it can be told from the edits before and after it. So is a write that
  // reverted some, which must cancel those and no others.
  const reverters = new Set(cancelled.filter((edit) => markOf(edit).origin.kind === "action"));
  const isRename = (edit: Edit, at: number): boolean =>
    family.length > 1 && ledgers.families.renameAt(pathOf(edit), at) !== undefined;
  const apart = new Set(
    events.flatMap(({ edit, isOurs, at }) =>
      isOurs && (reverters.has(edit) || isRename(edit, at)) ? at : [],
    ),
  );
  // If others rename a.js and then make a new a.js, one run would look like a change to a.js.
  const isNameReused = (edit: Edit, at: number): boolean => {
    const rename = family.length > 1 ? ledgers.families.renameAt(pathOf(edit), at) : undefined;
    const forms = family.find(({ path }) => path === rename?.from)?.forms ?? [];
    return forms.some(({ addedBy }) => addedBy && bornAt(addedBy) > at && state(addedBy));
  };
  const lastOfRun = new Set(
    events.flatMap(({ edit, isOurs, at }) => (!isOurs && isNameReused(edit, at) ? at : [])),
  );
  let run: Run = { isOurs: false, since: 0, until: 0, edits: [] };
  const runs = [run];
  for (const { edit, isOurs, at } of events) {
    const isApart =
      run.until !== at &&
      (isOurs ? apart.has(at) || apart.has(run.until) : runs.length > 1 && lastOfRun.has(run.until));
    if (run.isOurs !== isOurs || isApart) runs.push((run = { isOurs, since: at, until: at, edits: [] }));
    run.edits.push(edit);
    run.until = at;
  }
  return runs;
}

/**
 * Merges the oldest runs into two: the others' edits that rest on none of ours, then all the rest. It merges many at a time,
 * so that the next edit leaves the runs as they are and the cache still holds.
 */
function shortened(runs: Run[], most: number): Run[] {
  if (runs.length <= most) return runs;
  const half = most >> 1;
  const count = Math.ceil((runs.length - most + 2) / half) * half;
  const old = runs.slice(0, count);
  const all = new Set(old.flatMap(({ edits }) => edits));
  const ours = old.flatMap(({ isOurs, edits }) => (isOurs ? edits : []));
  const rest = new Set([...ours, ...dependents(allOff(ours), (edit) => all.has(edit))]);
  const until = old.at(-1)?.until ?? 0;
  return [
    { isOurs: false, since: 0, until, edits: [...all].filter((edit) => !rest.has(edit)) },
    { isOurs: true, since: 0, until, edits: [...rest] },
    ...runs.slice(count),
  ];
}
