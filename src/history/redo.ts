import { Fault, HINTS } from "../fault.ts";
import { asOf, type Edit, lastFlip } from "../ledger/ledger.ts";
import { batchesOf, draftInBatches } from "./batches.ts";
import { type Draft, type DraftFile, newDraft } from "./draft.ts";
import { type ActionFile, type Assignee, idsIn } from "./entry.ts";
import { draftFollowed, type FollowedRequest, tieMoves } from "./following/writes.ts";
import { redoThreadChange } from "./forks.ts";
import { type Action, type History, type Thread, threadIdsOf } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { byLedger, type MarkedLedger, markOf } from "./mark.ts";
import { redoByReturn } from "./returning.ts";
import { holdersOf, stands } from "./standing.ts";
import { draftSwitches, type Planning } from "./switching.ts";

/** The action with this id; without one, the latest undo, rewind or restore that still stands. */
export function findAction(history: History, id: number | undefined, thread: Thread | undefined): Action {
  const stands = ({ seq }: Action): boolean => !history.takenBack.has(seq);
  const wrote = ({ verb }: Action): boolean => verb === "undo" || verb === "rewind" || verb === "restore";
  const action =
    id === undefined
      ? [...history.actions.values()].findLast(
          (each) =>
            stands(each) &&
            wrote(each) &&
            (!thread || threadIdsOf(each).includes(thread.id) || each.conversation?.to === thread.id),
        )
      : history.actions.get(id);
  if (action && stands(action)) return action;
  const message = action
    ? `Action ${id} has already been taken back.`
    : id === undefined
      ? "There is no undo, rewind or restore to take back."
      : `There is no action ${id}.`;
  throw new Fault("unknown-action", message, HINTS.actions);
}

/** Takes an action back: the opposite switches and marks, under the same rules as an undo. */
export function draftRedo(planning: Planning, action: Action, cascade: boolean): Draft {
  const { ledgers } = planning;
  const subject = `the ${action.verb} of ${action.subject}`;
  const draft = newDraft({
    verb: "redo",
    subject,
    thread: action.thread,
    threads: action.threads,
    takesBack: action.seq,
  });
  const thread = action.thread ? ledgers.history.threads.get(action.thread) : undefined;
  if (action.pruned) draft.left.push({ path: "", reason: { why: "action-pruned", subject } });
  const files = new Map(action.files.map((file) => [file.path, file]));
  draftInBatches(draft, batchesOf(ledgers, [...files.keys()]), planning.inspect, (part, paths) => {
    const [only] = paths.length === 1 ? paths : [];
    const returned = only === undefined ? undefined : redoByReturn(planning, action, only);
    if (returned) return void part.files.push(returned);
    const batch = paths.flatMap((path) => files.get(path) ?? []);
    takeBack(planning, part, action, batch, { cascade, thread });
  });
  return redoThreadChange(ledgers.history, action, draft);
}

function takeBack(
  planning: Planning,
  draft: Draft,
  action: Action,
  files: ActionFile[],
  { cascade, thread }: Pick<FollowedRequest, "cascade" | "thread">,
): void {
  const { ledgers } = planning;
  const [before, after] = [asOf(action.seq - 1), asOf(action.seq)];
  const flipped = files.flatMap((file) => {
    const ledger = ledgers.of(file.path);
    if (!file.write) draft.files.push(oppositeMarks(ledger, action, file));
    return file.write ? [...ledger.edits.values()].filter((edit) => before(edit) !== after(edit)) : [];
  });
  const isBack = (edit: Edit): boolean =>
    edit.on || (!markOf(edit).carriedInto && holdersOf(ledgers, edit).length > 0);
  const edits = flipped.flatMap((edit) =>
    after(edit) ? holdersOf(ledgers, edit) : isBack(edit) ? [] : edit,
  );
  // An action that merged lines switched edits both ways. Only the ledger can take that back.
  const all = new Set(edits);
  const isRevival = edits.every(
    (edit) =>
      !stands(ledgers, edit) && lastFlip(edit) === action.seq && restsOnWhatStands(ledgers, edit, all),
  );
  const isOneWay = isRevival || edits.every((edit) => stands(ledgers, edit));
  const rest = isOneWay
    ? draftFollowed(planning, draft, { edits, isRevival, cascade, thread })
    : byLedger(edits);
  for (const { ledger, edits: own } of rest)
    draftSwitches(planning, draft, {
      ledger,
      switches: new Map(own.map((edit) => [edit, !edit.on])),
      cascade,
      thread,
    });
  tieMoves(ledgers, draft, edits);
}

function restsOnWhatStands(ledgers: Ledgers, { touches }: Edit, returning: Set<Edit>): boolean {
  return [...touches].every(([earlier, on]) => !on || stands(ledgers, earlier) || returning.has(earlier));
}

function oppositeMarks(
  ledger: MarkedLedger,
  action: Action,
  { path, keep, unkeep, assign }: ActionFile,
): DraftFile {
  const earlier = (edit: Edit): [string, Assignee | null] => [
    edit.id,
    markOf(edit).earlier?.get(action.seq) ?? null,
  ];
  const assigned = idsIn(assign).flatMap((id) => ledger.edits.get(id) ?? []);
  return { path, keep: unkeep, unkeep: keep, assign: assign && Object.fromEntries(assigned.map(earlier)) };
}
