import { faultData } from "../../fault.ts";
import { describeAuthor } from "../../history/author.ts";
import type { Draft } from "../../history/draft.ts";
import { Lineage } from "../../history/following/lineage.ts";
import { editsMovedBy, keyOf, threadIdsOf, type Turn } from "../../history/history.ts";
import type { HunkId } from "../../history/ids.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { markOf, nameOfEdit } from "../../history/mark.ts";
import { scoped } from "../../history/scope.ts";
import { withRenames } from "../../history/select.ts";
import { holdersOf } from "../../history/standing.ts";
import { type Edit, visibleCells } from "../../ledger/ledger.ts";
import { type Lost, lostReferences } from "../../syntax/uses/lost.ts";
import type { Core } from "../core/core.ts";
import { masked } from "../reading/change.ts";
import type { ActionRequest } from "../views/action-requests.ts";
import type { Use } from "../views/actions.ts";
import { undoingOf } from "./undoing.ts";

type Request = Extract<ActionRequest, { verb: "undo" | "rewind" }>;

/** A turn's hunk, and the edits that undoing it takes. */
interface TurnHunk {
  id: HunkId;
  turn: Turn;
  edits: Edit[];
}

/** What the subject of an action gains when it takes uses too. */
const AND_USES = ", and what uses it";

const INCOMPLETE = "There is too much code to search all of it for uses of what goes.";

/**
 * Finds what still uses the things that a draft removes. With `withUses` it has `redraft` take those hunks too, and
 * looks again, until none is left that it may take.
 */
export async function mindingUses(
  core: Core,
  request: ActionRequest,
  asked: Draft,
  redraft: (also: Edit[]) => Promise<Draft>,
): Promise<{ draft: Draft; uses: Use[] }> {
  if (request.verb !== "undo" && request.verb !== "rewind") return { draft: asked, uses: [] };
  const taken = new Map<HunkId, TurnHunk>();
  for (let draft = asked; ; draft = await redraft([...taken.values()].flatMap(({ edits }) => edits))) {
    // Half of a blocked undo would seem to lose what the other half takes with it.
    const goesAhead = draft.blocked.length === 0 || request.partial;
    const found = goesAhead ? attributed(core, request, draft, await lostBy(core, draft)) : [];
    const known = taken.size;
    for (const { use, hunk } of request.withUses ? found : [])
      if (hunk && use.canTake) taken.set(hunk.id, hunk);
    if (taken.size > known) continue;
    if (known > 0) noteTaken(core, draft, [...taken.values()]);
    return { draft, uses: found.map(({ use }) => use) };
  }
}

async function lostBy(core: Core, draft: Draft): Promise<Lost[]> {
  if (!draft.files.some(({ write }) => write?.contents)) return [];
  try {
    const { lost, isComplete } = await lostReferences(undoingOf(core, draft));
    if (!isComplete) draft.notes.push(INCOMPLETE);
    return lost;
  } catch (error) {
    draft.notes.push(`Uses of what goes were not looked for: ${faultData(error).message}.`);
    return [];
  }
}

/** The first use of each thing in each hunk, or else by each author in each file. */
function attributed(
  core: Core,
  request: Request,
  draft: Draft,
  lost: Lost[],
): { use: Use; hunk?: TurnHunk }[] {
  const { ledgers, history, store } = core;
  const lineage = new Lineage(ledgers);
  const hunks = new Map<Edit, TurnHunk | undefined>();
  const found = new Map<string, { use: Use; hunk?: TurnHunk }>();
  for (const { path, line, name, file } of lost) {
    const cell = history.paths.has(path) ? visibleCells(ledgers.of(path).lines)[line - 1] : undefined;
    const edit = cell && lineage.writerOf(cell);
    const author = edit && ledgers.authorOf(edit);
    const [turn] = author?.kind === "agent" ? author.turns : [];
    if (edit && turn && !hunks.has(edit)) hunks.set(edit, hunkOf(core, turn, edit));
    const hunk = edit && hunks.get(edit);
    const use: Use = {
      name: name && masked(store.blobs.secrets, name),
      file,
      path,
      line,
      by: author && describeAuthor(author),
      thread: turn && threadNameOf(turn.thread),
      turn: turn?.number,
      hunk: hunk?.id,
      canTake: hunk !== undefined && mayTake(core, request, draft, hunk),
    };
    const key = JSON.stringify([name, file, path, use.hunk ?? use.by]);
    if (!found.has(key)) found.set(key, { use, hunk });
  }
  return [...found.values()];
}

/** A pending hunk may span turns that have nothing to do with the use, so it is the turn's own that is meant. */
function hunkOf({ ledgers }: Core, turn: Turn, edit: Edit): TurnHunk | undefined {
  const [{ thread }, { ledger }] = [turn, markOf(edit)];
  for (const hunk of scoped(ledgers, ledger, { thread, turn }).hunks) {
    const edits = hunk.edits.flatMap((each) => holdersOf(ledgers, each));
    if (edits.includes(edit))
      return { id: hunk.id, turn, edits: [...withRenames(ledgers, thread, edits, new Set([turn]))] };
  }
  return undefined;
}

/** Never what may be the person's. An agent may take only its own pending edits. */
function mayTake({ ledgers }: Core, request: Request, { action }: Draft, { turn, edits }: TurnHunk): boolean {
  const isSure = (edit: Edit): boolean => {
    const author = ledgers.authorOf(edit);
    return author.kind === "agent" && (author.certainty === "exact" || author.certainty === "observed");
  };
  const isAgentsOwn = turn.thread.id === action.thread && edits.every((edit) => !markOf(edit).kept);
  return edits.every(isSure) && (isAgentsOwn || !("own" in request && request.own));
}

/** The action becomes those threads' too, and each file says whose work it loses. */
function noteTaken({ ledgers }: Core, { action, files }: Draft, hunks: TurnHunk[]): void {
  const edits = new Map(hunks.flatMap((hunk) => hunk.edits).map((edit) => [keyOf(nameOfEdit(edit)), edit]));
  for (const file of files) {
    const { write } = file;
    const lost = editsMovedBy(file).flatMap((name) => edits.get(keyOf(name)) ?? []);
    const authors = lost.map((edit) => describeAuthor(ledgers.authorOf(edit)));
    if (write && lost.length > 0) write.loses = [...new Set([...(write.loses ?? []), ...authors])];
  }
  const threads = new Set([...threadIdsOf(action), ...hunks.map(({ turn }) => turn.thread.id)]);
  if (threads.size > 1) action.threads = [...threads];
  action.subject += AND_USES;
}
