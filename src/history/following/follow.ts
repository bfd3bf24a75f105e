import { withOthersWork } from "../../ledger/following/others.ts";
import { withEdits, withRename } from "../../ledger/following/own.ts";
import { type TracedFile, type Tracing, untraced } from "../../ledger/following/traces.ts";
import { compare } from "../../ledger/hunks.ts";
import { type Content, type Edit, render, type State } from "../../ledger/ledger.ts";
import { inverse } from "../../ledger/splices.ts";
import { isFile, NOTHING } from "../content.ts";
import type { Ledgers } from "../ledgers.ts";
import { byLedger, type MarkedLedger } from "../mark.ts";
import { FollowingCache } from "./cache.ts";
import { type Following, type Run, type Timeline, timelineOf } from "./timeline.ts";

/** Where some edits stand, in the files of one family. */
export interface Followed {
  files: Tracing;
  /** Files that held some of them, and that someone has deleted since. */
  deleted: TracedFile[];
}

const cache = new FollowingCache<Followed>();

/** Replays a family's history without some edits. Nothing if nobody else has touched it since, and they renamed nothing. */
export function follow(ledgers: Ledgers, following: Following): Followed | undefined {
  const held = new Map(byLedger(following.edits).map(({ ledger }) => [ledger.path, ledger]));
  const family = following.family.map((path) => held.get(path) ?? ledgers.of(path));
  const timeline = timelineOf(ledgers, family, following);
  const { runs } = timeline;
  const isUntouched = runs.length <= 2;
  if (isUntouched && !following.isAlways && !following.edits.some((edit) => ledgers.renamedWith(edit)))
    return undefined;

  const history = { ledgers, family, timeline };
  // A parting changes the lines of edits that earlier runs were worked out from.
  const partings = family.map(({ formerOrders }) => formerOrders.length);
  const key = String([
    following.isRevival,
    following.cancelled?.map(({ id }) => id),
    following.family,
    partings,
  ]);
  return cache.resumed(isUntouched ? undefined : family[0], key, runs, (last, run) =>
    afterRun(history, last, run),
  );
}

interface FamilyHistory {
  ledgers: Ledgers;
  family: MarkedLedger[];
  timeline: Timeline;
}

function afterRun(history: FamilyHistory, last: Followed | undefined, run: Run): Followed {
  const { ledgers, family, timeline } = history;
  ledgers.giveWay();
  const state = timeline.stateAfter(run);
  if (!last) {
    const files = family.map(
      (ledger) => [ledger.path, untraced(ledger.path, render(ledger, state))] as const,
    );
    return { files: new Map(files), deleted: [] };
  }
  if (run.isOurs) return { ...last, files: withOurRun(history, last.files, run, state) };
  const contents = new Map(byLedger(run.edits).map(({ ledger }) => [ledger.path, render(ledger, state)]));
  // If our edits deleted a.js and others then rename b.js to a.js, that is no plain rename: without our edits, a.js is taken.
  const held = (path: string): Content => {
    const { now = NOTHING, without = NOTHING } = last.files.get(path) ?? {};
    return isFile(now) || !isFile(contents.get(path) ?? NOTHING) ? now : without;
  };
  const renames = ledgers.families.renamesAmong(held, contents, run.since);
  const { tracing, deleted } = withOthersWork(last.files, contents, renames);
  return { files: tracing, deleted: [...last.deleted, ...deleted] };
}

function withOurRun(
  { ledgers, family, timeline }: FamilyHistory,
  before: Tracing,
  run: Run,
  state: State,
): Tracing {
  const files = new Map(before);
  const changes = new Map(
    byLedger(run.edits).map(({ ledger, edits }) => [
      ledger.path,
      { edits, ...changeBy(timeline, ledger, edits, state) },
    ]),
  );
  for (const [path, { edits, after }] of changes) {
    const rename = family.length > 1 ? ledgers.families.renameAt(path, run.until) : undefined;
    const [file, gone] = [before.get(rename?.from ?? ""), changes.get(rename?.from ?? "")];
    const replaced = before.get(path);
    const isFree = replaced && !isFile(replaced.now) && !isFile(replaced.without);
    if (rename?.to !== path || !file || !gone || !isFree || !isFile(file.now) || isFile(gone.after)) continue;
    files.set(path, withRename(file, path, after, new Set([...gone.edits, ...edits])));
    files.set(file.path, untraced(file.path, NOTHING));
    changes.delete(path);
    changes.delete(file.path);
  }
  for (const [path, change] of changes)
    files.set(path, withEdits(files.get(path) ?? untraced(path, NOTHING), change, timeline));
  return files;
}

function changeBy(
  timeline: Timeline,
  ledger: MarkedLedger,
  edits: Edit[],
  state: State,
): Parameters<typeof withEdits>[1] {
  if (!timeline.isRevival) return compare(ledger, edits, state);
  const { before, hunks } = compare(ledger, edits, (edit) => timeline.ours.has(edit) || state(edit));
  return { after: before, hunks: hunks.map((hunk) => ({ ...hunk, splices: hunk.splices.map(inverse) })) };
}
