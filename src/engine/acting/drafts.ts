import { Fault } from "../../fault.ts";
import { describeTurn } from "../../history/author.ts";
import type { Inspector } from "../../history/batches.ts";
import { type Draft, newDraft } from "../../history/draft.ts";
import type { ActionFile } from "../../history/entry.ts";
import { fitIntoTree } from "../../history/folders.ts";
import { draftFork, forkOf } from "../../history/forks.ts";
import { namesOf, Owners } from "../../history/group.ts";
import { type Thread, threadIdsOf } from "../../history/history.ts";
import type { Ledgers } from "../../history/ledgers.ts";
import { findCheckpoint, findThread, findTurn } from "../../history/lookup.ts";
import { mindLosses } from "../../history/losses.ts";
import { draftAssign, draftKeep, personalEdits } from "../../history/marks.ts";
import { draftRedo, findAction } from "../../history/redo.ts";
import { draftRestore } from "../../history/restore.ts";
import { select, type Selection } from "../../history/select.ts";
import type { Planning } from "../../history/switching.ts";
import { draftUndo, isStanding, latestStanding, type UndoOptions } from "../../history/undo.ts";
import type { Edit } from "../../ledger/ledger.ts";
import type { Core } from "../core/core.ts";
import { recordedPath } from "../core/recorded-path.ts";
import { sparingUnsaved } from "../recording/editors/spare.ts";
import { markedFiles } from "./marked-files.ts";
import { notePersonalWork } from "./personal-work.ts";
import type { ActionRequest } from "../views/action-requests.ts";
import { hasSelector, lastDiffSelection, selectionOf } from "./selection.ts";
import { listed, subjectOf, takenOf } from "./subject.ts";
import { beginningOf } from "./undoing.ts";

type Request<Verb> = Extract<ActionRequest, { verb: Verb }>;

const BY_AGENT = ", at the agent's request";

/** Works out what a request would do to the workspace as it was last captured. An undo or a rewind takes `also` too. */
export function draftOf(core: Core, request: ActionRequest, also: Edit[] = []): Draft {
  const restored =
    request.verb === "restore" ? findCheckpoint(core.history, request.checkpoint, request.thread) : undefined;
  const inspect: Inspector = (files) => {
    notePersonalWork(core.ledgers, files, restored?.seq);
    for (const file of files) if (file.write) beginningOf(core, file);
    markedFiles(core, files);
  };
  const planning = { ledgers: core.ledgers, disk: core.tree, inspect };
  const draft = fitIntoTree(planning, sparingUnsaved(core, unfitted(core, planning, request, also)));
  mindLosses(core.history, draft, "all" in request && request.all === true && request.turn === undefined);
  if ("why" in request) draft.action.why = request.why;
  return draft;
}

/** What to call an action that has taken only these files, if that is less than its request named. */
export function narrowedSubject(core: Core, request: ActionRequest, files: ActionFile[]): string | undefined {
  if (request.verb !== "keep" && request.verb !== "undo") return undefined;
  const taken = takenOf(core.ledgers, selectionOf(core, request), files);
  const { bulk, own } = request.verb === "undo" ? request : { bulk: false, own: false };
  return taken && subjectOf(core.ledgers, taken, bulk) + (own ? BY_AGENT : "");
}

function unfitted(core: Core, planning: Planning, request: ActionRequest, also: Edit[]): Draft {
  const { history } = core;
  switch (request.verb) {
    case "keep":
      return keep(core, request, planning);
    case "undo":
      return undo(planning, selectionOf(core, request), { ...request, also });
    case "rewind":
      return rewind(planning, findThread(history, request.thread), { ...request, also });
    case "fork": {
      const thread = findThread(history, request.thread);
      return draftFork(history, thread, findTurn(thread, request.turn ?? thread.turns.length), request.name);
    }
    case "redo": {
      const thread = request.thread === undefined ? undefined : findThread(history, request.thread);
      return draftRedo(planning, findAction(history, request.action, thread), request.cascade ?? false);
    }
    case "restore": {
      const checkpoint = findCheckpoint(history, request.checkpoint, request.thread);
      return draftRestore(
        planning,
        checkpoint,
        request.paths?.map((path) => recordedPath(core, path)),
      );
    }
    case "assign":
      return assign(core, request);
  }
}

function keep(core: Core, request: Request<"keep">, { inspect }: Planning): Draft {
  const { ledgers } = core;
  const drafted = (selection: Selection): Draft =>
    withSubject(ledgers, selection, draftKeep(ledgers, selection, inspect));
  const last = request.lastDiff && !hasSelector(request) ? lastDiffSelection(core, request) : undefined;
  const shown = last && drafted(last.selection);
  if (shown && shown.files.length > 0) return { ...shown, notes: last.notes };
  return drafted({
    ...selectionOf(core, request),
    ...(request.lastDiff === "only" && { only: () => false }),
  });
}

/** An action on a group is named after the threads whose edits it takes. */
function withSubject(ledgers: Ledgers, selection: Selection, draft: Draft, bulk?: boolean): Draft {
  const subject = subjectOf(ledgers, selection, bulk, namesOfOwners(ledgers, draft.action));
  return { ...draft, action: { ...draft.action, subject: subject + (draft.action.own ? BY_AGENT : "") } };
}

function namesOfOwners({ history }: Ledgers, owners: Owners["fields"]): string | undefined {
  return namesOf(threadIdsOf(owners).flatMap((id) => history.threads.get(id) ?? [])) || undefined;
}

function undo(planning: Planning, selection: Selection, request: Request<"undo"> & UndoOptions): Draft {
  const { thread } = selection;
  const action = (subject: string): Draft["action"] => ({
    verb: "undo",
    subject,
    thread: thread.members ? undefined : thread.id,
    ...(request.own && { own: true, subject: subject + BY_AGENT }),
  });
  if (hasSelector(request))
    return withSubject(
      planning.ledgers,
      selection,
      draftUndo(planning, selection, action(""), request),
      request.bulk,
    );

  const turn = latestStanding(planning, thread);
  if (!turn) {
    const notes = [`Every turn of ${thread.name} has been undone.`];
    return { ...newDraft(action(thread.name)), wanted: { thread }, notes };
  }
  const own = thread.members ? turn.thread : thread;
  const draft = draftUndo(planning, { thread: own, turns: [turn] }, action(describeTurn(turn)), request);
  if (thread.members)
    draft.notes.push("This is the latest turn of these threads. `--all` takes every pending edit of theirs.");
  if (isStanding(planning, turn)) return draft;
  const last = own.turns.findLast((each) => each.number < turn.number && isStanding(planning, each));
  const pointer = last
    ? ` The last that did is turn ${last.number}: \`keepundo undo --turn ${last.number}\`.`
    : "";
  draft.notes.push(
    `Turn ${turn.number} of ${own.name} changed nothing${draft.left.length + draft.withGitSteps.length > 0 ? " that an undo can take back" : ""}.${pointer}`,
  );
  return draft;
}

function rewind(planning: Planning, thread: Thread, request: Request<"rewind"> & UndoOptions): Draft {
  const { what = "files", turn = thread.turns.length } = request;
  const { unprotected } = findTurn(thread, turn).entry;
  const turns = thread.turns.slice(turn - 1);
  const subject = `${turns.length > 1 ? `turns ${turn} to ${thread.turns.length}` : `turn ${turn}`} of ${thread.name}`;
  const conversation =
    what === "files"
      ? undefined
      : forkOf(planning.ledgers.history, thread, { before: turn, resends: request.resend });
  const action = { verb: request.verb, subject, thread: thread.id, conversation };
  if (what === "conversation") return newDraft(action);
  const draft = draftUndo(planning, { thread, turns }, action, request);
  if (unprotected && !conversation)
    draft.notes.push(`There is no checkpoint before turn ${turn}. Its conversation can still be rewound.`);
  return draft;
}

function assign(core: Core, request: Request<"assign">): Draft {
  const { ledgers, history } = core;
  const selection = selectionOf(core, request);
  const to: Thread | "person" = request.to === undefined ? "person" : findThread(history, request.to);
  if (!hasSelector(request) || (request.mine && (to === "person" || !selection.paths))) {
    const hint =
      "Name a path, --hunk, --turn or --all. To give your own edits to a thread: `keepundo assign PATH --mine --to THREAD`.";
    throw new Fault("usage", "Say which edits to assign, and to whom.", hint);
  }
  const picked =
    request.mine && to !== "person"
      ? personalEdits(ledgers, to, selection.paths ?? [])
      : select(ledgers, selection, "undo");
  const owners = new Owners(ledgers, selection.thread).add(picked).fields;
  const what = request.mine
    ? `your edits in ${listed(selection.paths ?? [], "files")}`
    : subjectOf(ledgers, selection, false, namesOfOwners(ledgers, owners));
  const subject = `${what} to ${to === "person" ? "you" : to.name}`;
  return draftAssign(ledgers, picked, to, { verb: "assign", subject, ...owners });
}
