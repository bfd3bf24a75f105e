import { hash } from "node:crypto";
import { Fault } from "../../fault.ts";
import { inLines, type Joined } from "../../history/content.ts";
import type { Draft, DraftFile, DraftLeft, DraftWrite } from "../../history/draft.ts";
import { withoutFiles } from "../../history/folders.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { sameVersion } from "../../history/version.ts";
import { type StillStaged, stillStaged } from "../committing/unstage.ts";
import { always, declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { versionOf } from "../core/versions.ts";
import { runningCalls } from "../core/windows.ts";
import { previewer, type Previewer } from "../reading/preview.ts";
import { capture, QUICK, tryCapture } from "../recording/capture.ts";
import type { Plan, PlannedFile } from "../views/actions.ts";
import { gapWords } from "../reading/gap-words.ts";
import { leftView } from "../views/reasons.ts";
import { draftOf } from "./drafts.ts";
import { conversationPlan, feedbackNotes, rewoundBy, runningTurn, stoppedTurn } from "./forks.ts";
import { withLinesInTheWay } from "./in-the-way.ts";
import { markedFiles } from "./marked-files.ts";
import { sparingOpenFiles } from "./open-files.ts";
import { outsideEffects } from "./outside.ts";
import { personalNotes } from "./personal-work.ts";
import { planNotes, stagedNotes } from "./plan-notes.ts";
import { type RefusalFacts, refusalOf } from "./refusal.ts";
import { action, type ActionRequest } from "../views/action-requests.ts";
import { withSyntaxChecked } from "./syntax.ts";
import { mindingUses } from "./uses.ts";

/** A plan, and the draft behind it that `apply` carries out. */
export interface Planned {
  plan: Plan;
  draft: Draft;
  /** What is to be taken out of git's index, if the request asks for that. */
  unstaging?: StillStaged;
}

/** What an action would do. It writes nothing. */
export const planAction = declareCall({
  request: action,
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  givesName: true,
  run: async (core, request): Promise<Plan> => (await planned(core, request)).plan,
});

/** Preview, dry run and action all come through here. */
export async function planned(core: Core, request: ActionRequest): Promise<Planned> {
  const options =
    "partial" in request || "closeCalls" in request ? request : { partial: false, closeCalls: false };
  const checked = async (drafted: Draft): Promise<Draft> => {
    const whole = await withSyntaxChecked(core, await sparingOpenFiles(core, drafted));
    return options.partial && !options.closeCalls ? withoutCloseCalls(core, whole) : whole;
  };
  const asked = await checked(await capturedDraft(core, request));
  const { draft, uses } = await mindingUses(core, request, asked, (also) =>
    checked(draftOf(core, request, also)),
  );
  const { verb, subject, thread: threadId } = draft.action;
  const thread = threadId === undefined ? undefined : core.history.threads.get(threadId);
  const views = plannedFiles(core, draft.files, previewer(core, "preview" in request && request.preview));
  const writes = draft.files.some(({ write }) => write);
  const calls = writes ? runningCalls(core.history, draft.action.own && thread) : [];
  const staged = await stillStaged(core, draft);
  const unstaging = "unstage" in request && request.unstage ? staged : undefined;
  const plan: Plan = {
    id: idOf(core, draft),
    request,
    verb,
    subject,
    thread: thread && threadNameOf(thread),
    files: views.filter(({ kind }) => kind !== "folder"),
    folders: views.filter(({ kind }) => kind === "folder"),
    writes,
    blocked: withLinesInTheWay(core, draft.blocked),
    left: draft.left.map(({ reason, ...left }) =>
      leftView({
        ...left,
        reason: reason.why === "gap" ? { ...reason, gap: gapWords(core, reason.gap) } : reason,
      }),
    ),
    uses,
    notes: [
      ...personalNotes(draft),
      ...draft.notes,
      ...(await planNotes(core, draft)),
      ...stagedNotes(staged, unstaging !== undefined, writes),
      ...feedbackNotes(core.history, draft),
    ],
    staged: staged && [...staged.without.keys()],
    conversation: conversationPlan(core.history, draft),
    outside: outsideEffects(core.root, rewoundBy(core.history, request)),
    running: calls.length > 0 ? calls : runningTurn(core.history, request),
    stops: stoppedTurn(core.history, request),
    refusal: refusalOf(factsOf(draft), options),
  };
  return { plan, draft, unstaging };
}

/** Whatever is about to be overwritten is stored first. A conversation can go back even when the files cannot. */
async function capturedDraft(core: Core, request: ActionRequest): Promise<Draft> {
  if (request.verb !== "fork" && request.verb !== "rewind") {
    await capture(core, request.verb === "keep" ? QUICK : {});
    return draftOf(core, request);
  }
  const fault = await tryCapture(core);
  if (!fault || request.verb === "fork" || request.what === "conversation") return draftOf(core, request);
  if (request.what !== "both")
    throw new Fault(
      fault.code,
      fault.message,
      `${fault.hint} The conversation can be rewound without the files.`,
    );
  const draft = draftOf(core, { ...request, what: "conversation" });
  const message = `there is no usable checkpoint: ${fault.message} ${fault.hint}`;
  draft.left.push({ path: "", reason: { why: "refused", message } });
  return draft;
}

function factsOf({ blocked, files, action }: Draft): RefusalFacts {
  return {
    blocked,
    hasFiles: files.length > 0,
    hasClearFiles: files.some(({ write }) => write?.contents),
    hasCloseCall: files.some(({ write }) => write?.closeCall),
    forks: action.conversation?.fork !== undefined,
  };
}

function withoutCloseCalls(core: Core, draft: Draft): Draft {
  const close = draft.files.filter(({ write }) => write?.closeCall);
  if (close.length === 0 || close.length === draft.files.length) return draft;
  const left = close.map(({ path }): DraftLeft => ({ path, reason: { why: "close-call" } }));
  return withoutFiles(
    { ledgers: core.ledgers, disk: core.tree },
    { ...draft, left: [...draft.left, ...left] },
    new Set(close),
  );
}

/** Two plans with one id change the same paths from the same bytes to the same bytes, and mark the same edits. */
function idOf(core: Core, { files, action }: Draft): string {
  const facts = files.map(({ write, ...marks }) => [
    marks,
    write?.before,
    write && versionOf(core, write.target),
  ]);
  return hash(
    "sha256",
    JSON.stringify([facts, action.conversation && [action.conversation, action.subject]]),
  ).slice(0, 16);
}

function plannedFiles(core: Core, files: DraftFile[], show: Previewer): PlannedFile[] {
  const writes = new Map(files.map(({ path, write }) => [path, write]));
  const marked = markedFiles(core, files);
  return files.flatMap(({ path, write }) => {
    if (!write) return marked.get(path) ?? [];
    if (!write.closeCall && sameVersion(write.before, versionOf(core, write.target))) return [];
    const partner = write.partner === undefined ? undefined : writes.get(write.partner);
    const [isOld, isNew] = [isMove(write, partner), isMove(partner, write)];
    return isOld
      ? []
      : writtenFile(
          path,
          write,
          isNew && write.partner !== undefined && partner ? [write.partner, partner] : undefined,
          show,
        );
  });
}

function isMove(from: DraftWrite | undefined, to: DraftWrite | undefined): boolean {
  return from?.target.kind === "absent" && to?.before.kind === "absent" && to.target.kind !== "absent";
}

function writtenFile(
  path: string,
  write: DraftWrite,
  old: [string, DraftWrite] | undefined,
  show: Previewer,
): PlannedFile {
  const { contents, closeCall, loses = [], remarks } = write;
  const folder = ({ kind }: { kind: string }): Joined => ({ form: kind, mode: "", bytes: undefined });
  const before = inLines(old?.[1].contents?.before ?? contents?.before ?? folder(write.before));
  const after = inLines(contents?.after ?? folder(write.target));
  const splices = old ? undefined : contents?.splices;
  const change = show({ path, oldPath: old?.[0], before, after, remarks, splices }, Boolean(closeCall));
  return { ...change, closeCall, loses: [...new Set([...loses, ...(old?.[1].loses ?? [])])] };
}
