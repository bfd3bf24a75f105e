import { Fault, HINTS } from "../fault.ts";
import { diff, newSplice, type Splice } from "../ledger/diff.ts";
import {
  type Content,
  type Edit,
  type EditId,
  flip,
  newLedger,
  overlaps,
  render,
  sameContent,
  switched,
  type Switches,
} from "../ledger/ledger.ts";
import { part } from "../ledger/parting/part.ts";
import type { Parting } from "../ledger/parting/sections.ts";
import { split } from "../ledger/parting/split.ts";
import { recognize } from "../ledger/recognize.ts";
import { record } from "../ledger/record.ts";
import { turnsInto } from "../ledger/splices.ts";
import { contentOf, type Joined, joined, NOTHING, type ReadBlob, targetOf } from "./content.ts";
import { type ActionFile, idsIn, type Revival } from "./entry.ts";
import type { Moves } from "./following/moves.ts";
import { type Action, changeOf, type PathEvent, type Step } from "./history.ts";
import { type Mark, type MarkedLedger, markOf, setMark } from "./mark.ts";
import { type Change, contentKey, type Fold, sameVersion, type Version } from "./version.ts";

/** How one change was understood. It is stored when first worked out, so that edit ids never change. */
export interface Reading {
  switches?: Record<EditId, boolean>;
  splices: [fromA: number, toA: number, fromB: number, toB: number][];
}

/** What a replay needs from the store. */
export interface Sources {
  readBlob: ReadBlob;
  reading(seq: number, path: string): Reading | undefined;
  saveReading(seq: number, path: string, reading: Reading): void;
  moves(seq: number): Moves | undefined;
  saveMoves(seq: number, moves: Moves): void;
  /** The step or action at a moment, unless it has left the store. */
  entryAt(seq: number): Step | Action | undefined;
  isRenamedAway(path: string, seq: number): boolean;
}

/** A version, and what it holds. */
interface Stored {
  version: Version;
  content: Content;
}

/** A ledger that starts at the first version of the path that was ever covered. */
export function startLedger(path: string, events: readonly PathEvent[], sources: Sources): MarkedLedger {
  const first = firstCovered(events);
  const ledger = newLedger(first ? contentOf(first, sources.readBlob) : NOTHING);
  // Field by field: a spread would give each of many thousand ledgers a slow layout of its own.
  return {
    forms: ledger.forms,
    modes: ledger.modes,
    lines: ledger.lines,
    edits: ledger.edits,
    formerOrders: ledger.formerOrders,
    path,
    seen: new Map(first ? [[contentKey(first), 0]] : []),
    replayed: 0,
    reread: 0,
  };
}

function firstCovered(events: readonly PathEvent[]): Version | undefined {
  for (const event of events) {
    const change = changeOf(event);
    const covered = change && [change.before, change.after].find(({ kind }) => kind !== "uncovered");
    if (covered) return covered;
  }
  return undefined;
}

/** Takes in the events that the ledger has not seen. Law: it then renders to the last version that they stored. */
export function replay(ledger: MarkedLedger, events: readonly PathEvent[], sources: Sources): void {
  let last: Stored | undefined;
  for (const event of events.slice(ledger.replayed)) {
    const version = changeOf(event)?.after;
    const after =
      version && version.kind !== "uncovered"
        ? { version, content: contentOf(version, sources.readBlob) }
        : undefined;
    if ("action" in event) replayAction(ledger, event.action, event.file, after, sources);
    else if (after) replayStep(ledger, event.step, event.change, after, sources);
    last = after ?? last;
    ledger.replayed++;
  }
  if (last && !sameContent(render(ledger), last.content)) throw falseHistory(ledger);
}

function replayStep(ledger: MarkedLedger, step: Step, change: Change, after: Stored, sources: Sources): void {
  // Only a mended journal can lack the version that a fold starts from. The change is then read like any other.
  if (change.fold && leadsTo(ledger, change.fold, after.content))
    return replayFold(ledger, step, change.fold, after);
  // A change made while the path was not covered has no known author, so it counts as the person's.
  const origin: Step = change.before.kind === "uncovered" ? { ...step, cause: { kind: "outside" } } : step;
  for (const edit of replayChange(ledger, origin, after, undefined, sources))
    Object.assign(markOf(edit), { discards: change.discards, movedIn: change.movedIn });
}

/** A fold holds its own reading, and switches nothing. */
function replayFold(ledger: MarkedLedger, step: Step, fold: Fold, { version, content }: Stored): void {
  const personal = new Set(fold.personal);
  const byPerson: Step = { ...step, cause: { kind: "outside" } };
  const byOthers: Step = { ...step, cause: { kind: "folded" } };
  for (const [index, edit] of record(ledger, content, splicesOf(fold), step.seq).entries())
    setMark(edit, { ledger, origin: personal.has(index) ? byPerson : byOthers, kept: false, folded: true });
  ledger.seen.set(contentKey(version), step.seq);
}

/** Parts a hunk. Gives the edits of each of its sections. */
export function partHunk(ledger: MarkedLedger, parting: Parting, moment: number): Edit[][] {
  for (const cut of parting.flat()) editOf(ledger, cut.edit);
  const sections = parting.map((): Edit[] => []);
  for (const [edit, pieces] of part(ledger, parting, moment)) {
    for (const [number, piece] of pieces) {
      if (piece !== edit) setMark(piece, { ...markOf(edit) });
      sections[number]?.push(piece);
    }
  }
  return sections;
}

/** The moment at which the edit with this id was made. */
export function momentOf(id: EditId): number {
  return Number.parseInt(id);
}

export function switchIds(switches: Switches): Record<EditId, boolean> {
  return Object.fromEntries(Array.from(switches, ([edit, on]) => [edit.id, on]));
}

function replayAction(
  ledger: MarkedLedger,
  action: Action,
  file: ActionFile,
  after: Stored | undefined,
  sources: Sources,
): void {
  const mark = (id: EditId): Mark => markOf(editOf(ledger, id));
  for (const cut of file.cuts ?? [])
    setMark(split(ledger, editOf(ledger, cut.edit), cut), { ...mark(cut.edit) });
  for (const parting of file.partings ?? []) partHunk(ledger, parting, action.seq);
  for (const id of file.keep ?? []) mark(id).kept = true;
  for (const id of file.unkeep ?? []) mark(id).kept = false;
  for (const id of idsIn(file.assign)) {
    mark(id).earlier = new Map(mark(id).earlier).set(action.seq, mark(id).assignee);
    mark(id).assignee = file.assign?.[id] ?? undefined;
  }
  if (!after) return;
  const made = replayChange(ledger, action, after, file.switches, sources);
  if (file.revives)
    giveToRevived(made, splicesOf(sources.reading(action.seq, ledger.path)), file.revives, sources);

  // Merged work keeps its author. Work of several authors, merged, is the user's: no thread's undo may take it.
  const carried = (file.carried ?? []).map(mark);
  const [first] = carried;
  for (const each of carried) each.carriedInto = made;
  if (
    !first ||
    carried.some(({ origin, assignee }) => origin !== first.origin || assignee !== first.assignee)
  )
    return;
  const inherited = {
    ledger,
    origin: first.origin,
    assignee: first.assignee,
    kept: carried.every(({ kept }) => kept),
  };
  for (const edit of made) setMark(edit, { ...inherited });
}

/** Each edit of the write belongs to the revived edit whose lines begin nearest to its own. */
function giveToRevived(made: Edit[], splices: Splice[], revivals: Revival[], sources: Sources): void {
  for (const [index, edit] of made.entries()) {
    const distance = ({ line }: Revival): number => Math.abs(line - (splices[index]?.fromB ?? 0));
    const {
      origin: seq,
      kept = false,
      assignee,
    } = revivals.reduce((best, each) => (distance(each) <= distance(best) ? each : best));
    const origin = sources.entryAt(seq);
    if (origin) Object.assign(markOf(edit), { origin, kept, assignee });
  }
}

function replayChange(
  ledger: MarkedLedger,
  origin: Step | Action,
  { version, content: after }: Stored,
  given: Record<EditId, boolean> | undefined,
  sources: Sources,
): Edit[] {
  let reading = sources.reading(origin.seq, ledger.path);
  if (!reading || !leadsTo(ledger, reading, after)) {
    const switches = given ? switchesOf(ledger, given) : recognized(ledger, origin, version, after, sources);
    const before = render(ledger, switched(switches));
    const found = before.form === after.form ? diff(before.lines, after.lines) : [];
    const splices: Reading["splices"] = found.map(({ fromA, toA, fromB, toB }) => [fromA, toA, fromB, toB]);
    const fresh = { ...(switches.size > 0 && { switches: switchIds(switches) }), splices };
    if (reading) ledger.reread++;
    sources.saveReading(origin.seq, ledger.path, (reading = fresh));
  }
  const switches = switchesOf(ledger, reading.switches ?? {});
  flip(switches, origin.seq);
  const cause = origin.kind === "step" ? origin.cause.kind : undefined;
  for (const [edit, on] of switches)
    Object.assign(markOf(edit), {
      parked: cause === "git" && !on,
      erased: cause !== undefined && cause !== "git" && !on,
      carriedInto: undefined,
    });
  const made = record(ledger, after, splicesOf(reading), origin.seq);
  for (const edit of made) setMark(edit, { ledger, origin, kept: false });
  ledger.seen.set(contentKey(version), origin.seq);
  return made;
}

function splicesOf(reading: Reading | undefined): Splice[] {
  return reading?.splices.map((numbers) => newSplice(...numbers)) ?? [];
}

/** Whether a stored reading is still a true account of the change from the ledger's content to `after`. */
function leadsTo(ledger: MarkedLedger, reading: Reading, after: Content): boolean {
  if (!idsIn(reading.switches).every((id) => ledger.edits.has(id))) return false;
  const switches = switchesOf(ledger, reading.switches ?? {});
  if (overlaps(switches).length > 0) return false;
  const before = render(ledger, switched(switches));
  return before.form !== after.form || turnsInto(before.lines, after.lines, splicesOf(reading));
}

/** What a ledger renders to. One that does not render to `version` is refused: whatever was worked out from it would be wrong. */
export function checkedRendering(ledger: MarkedLedger, version: Version, read: ReadBlob): Joined {
  const content = render(ledger);
  const target = targetOf(content);
  const isSame =
    target.kind === "new-file"
      ? version.kind === "file" && version.mode === target.mode && read(version).equals(target.bytes)
      : sameVersion(target, version);
  if (!isSame) throw falseHistory(ledger);
  return joined(content, target);
}

function falseHistory({ path }: MarkedLedger): Fault {
  return damaged(`The history of ${path} does not add up to its stored version.`);
}

/**
 * An agent's changes are always new edits, so that each can be undone. A person who types an undone edit again
 * owns those lines, so only git and a restore bring edits back.
 */
function recognized(
  ledger: MarkedLedger,
  origin: Step | Action,
  version: Version,
  after: Content,
  sources: Sources,
): Switches {
  const cause = origin.kind === "step" ? origin.cause.kind : undefined;
  if (cause === "windows") return new Map();
  // A new file that is renamed is absent again, as it was at first. The edits in it have not been reversed for that.
  const isEdited = (): boolean => [...ledger.edits.values()].some(({ kind }) => kind === "lines");
  const mayBeRenamed = cause !== undefined && cause !== "git" && version.kind === "absent";
  if (mayBeRenamed && isEdited() && sources.isRenamedAway(ledger.path, origin.seq)) return new Map();
  const mayReturn = (edit: Edit): boolean => origin.kind === "action" || markOf(edit).parked === true;
  return recognize(ledger, after, { seenAt: ledger.seen.get(contentKey(version)), mayReturn });
}

function switchesOf(ledger: MarkedLedger, ids: Record<EditId, boolean>): Switches {
  return new Map(idsIn(ids).map((id) => [editOf(ledger, id), ids[id] === true]));
}

function editOf(ledger: MarkedLedger, id: EditId): Edit {
  const edit = ledger.edits.get(id);
  if (!edit) throw damaged(`The history of ${ledger.path} names an edit (${id}) that it does not hold.`);
  return edit;
}

function damaged(message: string): Fault {
  return new Fault("damaged-store", message, HINTS.damagedHistory);
}
