import { advance, emptyHistory } from "../advance.ts";
import type { Recorded } from "../entry.ts";
import type { Moves } from "../following/moves.ts";
import { seqOf } from "../history.ts";
import { Ledgers } from "../ledgers.ts";
import type { Reading } from "../replay.ts";
import type { Planning } from "../switching.ts";
import { isReviewed, soundLedger } from "./cutoffs.ts";
import { type Folding, foldingOf, type Pinning, placed } from "./folding/folds.ts";
import { outlookOf } from "./outlook.ts";
import { Pruner, type Pruning } from "./prune.ts";

// Following an edit, and doubting an undo, rest on what each step looked like, and no rule foresees all that a lost step
// changes about them. So a pruning is first tried in memory, and is made smaller where it would change what is pending.

/** A history, with the disk and the journal that it is true of. */
export interface Recording extends Planning {
  entriesAfter(seq: number): Iterable<Recorded>;
}

/** What is done to a path, from the most to the least. Each failure moves it on by one. */
const WAYS = { fold: 0, foldCautiously: 1, onlyCut: 2, leave: 3 };

interface Family {
  paths: string[];
  outlook: string;
}

/** The pruning with its folds. Law: each family of paths has the outlook that it had, or loses nothing. */
export function rehearsed(recording: Recording, wanted: Pruning, pinning: Pinning): Pruning {
  const { ledgers, disk } = recording;
  const prunerOf = (pruning: Pruning): Pruner =>
    new Pruner(ledgers.history, pruning, recording.entriesAfter(wanted.horizon));
  const cutoffs = new Map(wanted.cutoffs);
  const foldings = new Map<string, Folding>();
  const ways = new Map<string, number>();
  const goOnTo = (path: string, way: number): void => {
    const isCautious = way === WAYS.foldCautiously;
    const folding = way < WAYS.onlyCut && foldingOf(ledgers, wanted, pinning, { path, isCautious });
    if (folding) foldings.set(path, folding);
    else foldings.delete(path);
    if (way >= WAYS.leave) cutoffs.delete(path);
    ways.set(path, way);
  };
  for (const path of pinning.pins.keys()) goOnTo(path, WAYS.fold);
  const families = familiesAtStake(recording, wanted, foldings.keys());
  const checked = new Set(families.flatMap(({ paths }) => paths));
  for (const path of foldings.keys()) if (!checked.has(path)) foldings.delete(path);

  for (let doubted = families; ;) {
    const pruning = placed(ledgers, { ...wanted, cutoffs }, foldings, prunerOf);
    const loses = (path: string): boolean => cutoffs.has(path) || foldings.has(path);
    const tried = doubted.filter(({ paths }) => paths.some(loses));
    const after = tried.length > 0 && ledgersAfter(recording, prunerOf(pruning));
    const failed = tried.filter((family) => after && !isUnchanged({ ledgers: after, disk }, family));
    if (failed.length === 0 && doubted === families) return pruning;
    for (const path of new Set(failed.flatMap(({ paths }) => paths)))
      goOnTo(path, (ways.get(path) ?? WAYS.fold) + 1);
    doubted = failed.length > 0 ? failed : families;
  }
}

/** Those that are folded, or cut under edits that stay. What is damaged or meant to go has no outlook to keep. */
function familiesAtStake(
  recording: Recording,
  { cutoffs, ageing }: Pruning,
  folded: Iterable<string>,
): Family[] {
  const { history, families } = recording.ledgers;
  const isReviewedStill = (path: string): boolean =>
    isReviewed(history.paths.get(path)?.filter((event) => seqOf(event) > (cutoffs.get(path) ?? 0)) ?? []);
  const staying = [...history.paths.keys()].filter(isReviewedStill);
  const losing = new Set([...cutoffs.keys(), ...folded]);
  const all = staying.map((path) => families.of(path).filter((each) => !ageing?.has(each)));
  return [...new Map(all.map((paths) => [JSON.stringify(paths), paths])).values()].flatMap((paths) => {
    const outlook = paths.some((path) => losing.has(path)) && outlookOf(recording, paths);
    return outlook ? { paths, outlook } : [];
  });
}

/** A reading that no longer fits is worked out afresh, which may give its edits other ids. */
function isUnchanged(after: Planning, { paths, outlook }: Family): boolean {
  return (
    paths.every((path) => soundLedger(after.ledgers, path)?.reread === 0) &&
    outlookOf(after, paths) === outlook
  );
}

/** The ledgers that a pruning would leave. They store nothing. */
function ledgersAfter(recording: Recording, pruner: Pruner): Ledgers {
  const { sources, giveWay } = recording.ledgers;
  const history = emptyHistory();
  for (const entry of recording.entriesAfter(0)) {
    const kept = pruner.prune(entry);
    if (kept) advance(history, { ...kept, seq: entry.seq, at: entry.at });
  }
  const [readings, moves] = [new Map<string, Reading>(), new Map<number, Moves>()];
  return new Ledgers(
    history,
    {
      readBlob: sources.readBlob,
      reading: (seq, path) =>
        readings.get(`${seq} ${path}`) ??
        (pruner.keepsReading(seq, path) ? sources.reading(seq, path) : undefined),
      saveReading: (seq, path, reading) => void readings.set(`${seq} ${path}`, reading),
      moves: (seq) => moves.get(seq) ?? (pruner.keepsReading(seq) ? sources.moves(seq) : undefined),
      saveMoves: (seq, found) => void moves.set(seq, found),
    },
    giveWay,
  );
}
