import { Fault } from "../fault.ts";
import { diff, type Splice } from "../ledger/diff.ts";
import {
  type Content,
  type Edit,
  flip,
  type Ledger,
  newLedger,
  render,
  switched,
  type Switches,
} from "../ledger/ledger.ts";
import { recognize } from "../ledger/recognize.ts";
import { record } from "../ledger/record.ts";
import { type Cut, split } from "../ledger/split.ts";
import { contentOf, NOTHING, type ReadBlob } from "./content.ts";
import type { ActionFile, Assignee } from "./entry.ts";
import { type Action, changeOf, type PathEvent, type Step } from "./history.ts";
import { contentKey, type Version } from "./version.ts";

/** What history knows of an edit, beyond its lines. */
export interface Mark {
  /** Where the edit was made. An edit that carries merged work has the origin of that work. */
  origin: Step | Action;
  kept: boolean;
  /** The edit threw away uncommitted work. */
  discards?: true;
  movedIn?: true;
  assignee?: Assignee;
  /** The assignee that each `assign` action replaced. */
  earlier?: ReadonlyMap<number, Assignee | undefined>;
  /** While the edit is off: git took it off the disk, and may bring it back. */
  parked?: boolean;
  /** While the edit is off: the edits in which its work lives on. */
  heirs?: Edit[];
}

/** One path's ledger, and a mark for each of its edits. */
export interface MarkedLedger extends Ledger {
  readonly path: string;
  readonly marks: Map<Edit, Mark>;
  /** The last moment at which each content was on the disk. */
  readonly seen: Map<string, number>;
  /** How many of the path's events have been replayed. */
  replayed: number;
}

/** How one change was understood. It is stored when first worked out, so that edit ids never change. */
export interface Reading {
  switches?: Record<string, boolean>;
  splices: Splice[];
}

/** What a replay needs from the store. */
export interface Sources {
  readBlob: ReadBlob;
  reading(seq: number, path: string): Reading | undefined;
  saveReading(seq: number, path: string, reading: Reading): void;
}

/** A ledger that starts at the first version of the path that was ever covered. */
export function startLedger(path: string, events: readonly PathEvent[], sources: Sources): MarkedLedger {
  const first = events
    .flatMap((event) => [changeOf(event)?.before ?? [], changeOf(event)?.after ?? []].flat())
    .find(({ kind }) => kind !== "uncovered");
  const ledger = newLedger(first ? contentOf(first, sources.readBlob) : NOTHING);
  return {
    ...ledger,
    path,
    marks: new Map(),
    seen: new Map(first ? [[contentKey(first), 0]] : []),
    replayed: 0,
  };
}

export function replay(ledger: MarkedLedger, events: readonly PathEvent[], sources: Sources): void {
  for (const event of events.slice(ledger.replayed)) {
    if ("action" in event) replayAction(ledger, event.action, event.file, sources);
    else {
      const { step, change } = event;
      // Whatever happened while the path was not covered is nobody's that we know of.
      const origin: Step =
        change.before.kind === "uncovered" ? { ...step, cause: { kind: "outside" } } : step;
      const made =
        change.after.kind === "uncovered"
          ? []
          : replayChange(ledger, origin, change.after, undefined, sources);
      for (const edit of made)
        Object.assign(markOf(ledger, edit), { discards: change.discards, movedIn: change.movedIn });
    }
    ledger.replayed++;
  }
}

export function markOf(ledger: MarkedLedger, edit: Edit): Mark {
  return ledger.marks.get(edit) ?? missing(ledger, edit.id);
}

/** Splits edits, and returns the new parts. */
export function cut(ledger: MarkedLedger, cuts: readonly Cut[]): Edit[] {
  return cuts.map((each) => {
    const edit = editOf(ledger, each.edit);
    let number = 1;
    while (ledger.edits.has(`${edit.id}/${number}`)) number++;
    const part = split(ledger, edit, each, `${edit.id}/${number}`);
    ledger.marks.set(part, { ...markOf(ledger, edit) });
    return part;
  });
}

/** The moment at which the edit with this id was made. */
export function momentOf(id: string): number {
  return Number.parseInt(id);
}

export function switchIds(switches: Switches): Record<string, boolean> {
  return Object.fromEntries(Array.from(switches, ([edit, on]) => [edit.id, on]));
}

function replayAction(ledger: MarkedLedger, action: Action, file: ActionFile, sources: Sources): void {
  const mark = (id: string): Mark => markOf(ledger, editOf(ledger, id));
  cut(ledger, file.cuts ?? []);
  for (const id of file.keep ?? []) mark(id).kept = true;
  for (const id of file.unkeep ?? []) mark(id).kept = false;
  for (const [id, assignee] of Object.entries(file.assign ?? {})) {
    mark(id).earlier = new Map(mark(id).earlier).set(action.seq, mark(id).assignee);
    mark(id).assignee = assignee ?? undefined;
  }
  if (!file.write) return;
  const made = replayChange(ledger, action, file.write.after, file.switches, sources);

  // Merged work keeps its author. Work of several authors, merged, is the user's: no thread's undo may take it.
  const carried = (file.carried ?? []).map(mark);
  const [first] = carried;
  for (const each of carried) each.heirs = made;
  if (
    !first ||
    carried.some(({ origin, assignee }) => origin !== first.origin || assignee !== first.assignee)
  )
    return;
  const inherited = {
    origin: first.origin,
    assignee: first.assignee,
    kept: carried.every(({ kept }) => kept),
  };
  for (const edit of made) ledger.marks.set(edit, { ...inherited });
}

function replayChange(
  ledger: MarkedLedger,
  origin: Step | Action,
  version: Version,
  given: Record<string, boolean> | undefined,
  sources: Sources,
): Edit[] {
  const after = contentOf(version, sources.readBlob);
  let reading = sources.reading(origin.seq, ledger.path);
  if (!reading) {
    const switches = given ? switchesOf(ledger, given) : recognized(ledger, origin, version, after);
    const before = render(ledger, switched(switches));
    const splices = before.form === after.form ? diff(before.lines, after.lines) : [];
    reading = { ...(switches.size > 0 && { switches: switchIds(switches) }), splices };
    sources.saveReading(origin.seq, ledger.path, reading);
  }
  const switches = switchesOf(ledger, reading.switches ?? {});
  flip(switches, origin.seq);
  const parked = origin.kind === "step" && origin.cause.kind === "git";
  for (const [edit, on] of switches)
    Object.assign(markOf(ledger, edit), { parked: parked && !on, heirs: undefined });
  const made = record(ledger, after, reading.splices, origin.seq);
  for (const edit of made) ledger.marks.set(edit, { origin, kept: false });
  ledger.seen.set(contentKey(version), origin.seq);
  return made;
}

/**
 * An agent's changes are always new edits, so that each can be undone. A person who types an undone edit again
 * owns those lines, so only git and a restore bring edits back.
 */
function recognized(ledger: MarkedLedger, origin: Step | Action, version: Version, after: Content): Switches {
  if (origin.kind === "step" && origin.cause.kind === "windows") return new Map();
  const mayReturn = (edit: Edit): boolean => origin.kind === "action" || markOf(ledger, edit).parked === true;
  return recognize(ledger, after, { seenAt: ledger.seen.get(contentKey(version)), mayReturn });
}

function switchesOf(ledger: MarkedLedger, ids: Record<string, boolean>): Switches {
  return new Map(Object.entries(ids).map(([id, on]) => [editOf(ledger, id), on]));
}

function editOf(ledger: MarkedLedger, id: string): Edit {
  return ledger.edits.get(id) ?? missing(ledger, id);
}

function missing(ledger: MarkedLedger, id: string): never {
  const message = `The history of ${ledger.path} names an edit (${id}) that it does not hold.`;
  throw new Fault(
    "damaged-store",
    message,
    "`keepundo restore` can still bring back any checkpoint's bytes.",
  );
}
