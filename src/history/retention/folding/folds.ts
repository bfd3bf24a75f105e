import { Lineage } from "../../following/lineage.ts";
import { changeOf, entryOf, type History, seqOf } from "../../history.ts";
import type { Ledgers } from "../../ledgers.ts";
import type { Change } from "../../version.ts";
import { firstRemoval, type Pins, soundLedger } from "../cutoffs.ts";
import type { PathFolds, Pruner, Pruning } from "../prune.ts";
import { foldOf } from "./compose.ts";
import { neededIn } from "./needed.ts";
import { type Span, type Stretch, stretchesOf } from "./stretches.ts";

// A pending edit keeps its path from being cut. The old events after it are *folded*: each stretch of them becomes one
// change, as if the file had been captured only at the stretch's two ends.
//
//     before    P  1  2  3  4  T  5  6  7 | 8  9        P is pending, T overlaps it, and | is the horizon
//     after     P           F  T        F | 8  9
//
// Law: a folded history is one that could have been recorded, and in it every line that an edit which stays has added
// is still that edit's. So an undo is as safe as in any other, and ../rehearsal.ts sees to it that it is also the same.

/** What holds paths back, and the moment after which `pinsOf` pinned removals. */
export interface Pinning {
  pins: Pins;
  since: number;
}

/** How one path is to be folded. */
export interface Folding {
  span: Span;
  /** Each with its change, unless it comes to nothing. */
  stretches: (Stretch & { change: Change | undefined })[];
}

/** The stretches of a path that a pruning may fold. `neededIn` says what `isCautious` spares. */
export function foldingOf(
  ledgers: Ledgers,
  { cutoffs, horizon, comments, ageing }: Pruning,
  { pins, since }: Pinning,
  { path, isCautious }: { path: string; isCautious: boolean },
): Folding | undefined {
  const { history, families } = ledgers;
  const events = history.paths.get(path) ?? [];
  const [after, upTo] = [cutoffs.get(path) ?? 0, Math.min(horizon, firstRemoval(events, since) - 1)];
  const old = events.map(seqOf).filter((seq) => after < seq && seq <= upTo);
  if (old.length < 2 || !pins.has(path) || ageing?.has(path)) return undefined;
  if (!families.of(path).every((each) => soundLedger(ledgers, each))) return undefined;

  // A comment counts its lines among all that the ledger had by then.
  const commented = [...comments].reduce((last, seq) => {
    const { path: own, anchor } = history.comments.get(seq)?.entry ?? {};
    return anchor && (own === path || anchor.removedIn === path) ? Math.max(last, seq) : last;
  }, 0);
  const needed = [
    ...neededIn(ledgers, ledgers.of(path), isCautious),
    ...old.filter((seq) => seq < commented),
  ];
  const { checkpoints, lastCommit, lastForeignCommit, operation } = history;
  const stops = [...checkpoints.map(({ seq }) => seq), lastCommit, lastForeignCommit, operation?.since ?? 0];
  return foldingIn(ledgers, path, { after, upTo, needed, stops });
}

/** The moments of the events that a folding takes. */
export function goneIn({ stretches }: Folding): Set<number> {
  return new Set(stretches.flatMap(({ events }) => events.map(seqOf)));
}

/** Gives each stretch's change a moment in the journal. One that finds none is taken out of `foldings`. */
export function placed(
  ledgers: Ledgers,
  pruning: Pruning,
  foldings: Map<string, Folding>,
  prunerOf: (pruning: Pruning) => Pruner,
): Pruning {
  while (foldings.size > 0) {
    const folds = new Map(
      Array.from(foldings, ([path, folding]) => [path, { gone: goneIn(folding), changes: new Map() }]),
    ) satisfies Map<string, PathFolds>;
    const pruner = prunerOf({ ...pruning, folds });
    let isSettled = true;
    for (const [path, { span, stretches }] of foldings) {
      const unplaced = stretches.flatMap(({ change, ...stretch }) => {
        const place = change && placeOf(ledgers.history, pruner, path, stretch);
        if (place) folds.get(path)?.changes.set(place, change);
        return change && !place ? stretch.events.map(seqOf) : [];
      });
      if (unplaced.length === 0) continue;
      isSettled = false;
      const rest = foldingIn(ledgers, path, { ...span, needed: [...span.needed, ...unplaced] });
      if (rest) foldings.set(path, rest);
      else foldings.delete(path);
    }
    if (isSettled) return { ...pruning, folds };
  }
  return pruning;
}

function foldingIn(ledgers: Ledgers, path: string, span: Span): Folding | undefined {
  ledgers.thinOut();
  const ledger = ledgers.of(path);
  const lineage = new Lineage(ledgers);
  const stretches = stretchesOf(ledgers, ledger, span).map((stretch) => {
    const made = stretch.events.flatMap((event) => changeOf(event) ?? []);
    const [before, after] = [made[0]?.before, made.at(-1)?.after];
    const fold = foldOf(ledgers, lineage, ledger, stretch);
    return {
      ...stretch,
      change: before && after && fold.splices.length > 0 ? { path, before, after, fold } : undefined,
    };
  });
  return stretches.length > 0 ? { span, stretches } : undefined;
}

/** The moment of an entry that the path had a part in, and of which nothing stays. */
function placeOf(
  { paths }: History,
  pruner: Pruner,
  path: string,
  { first, until }: Stretch,
): number | undefined {
  const free = paths
    .get(path)
    ?.findLast((event) => first <= seqOf(event) && seqOf(event) <= until && pruner.frees(entryOf(event)));
  return free && seqOf(free);
}
