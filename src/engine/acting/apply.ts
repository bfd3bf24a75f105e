import { randomBytes } from "node:crypto";
import { z } from "zod";
import { statAt } from "../../disk/read.ts";
import type { TreeNode } from "../../disk/tree.ts";
import { carryOut, firstStale, type Write } from "../../disk/write.ts";
import type { Fault } from "../../fault.ts";
import { stalePlan } from "../../fault.ts";
import type { Draft } from "../../history/draft.ts";
import type { ActionEntry, ActionFile, Entry } from "../../history/entry.ts";
import type { Thread, Turn } from "../../history/history.ts";
import { findThread, findTurn } from "../../history/lookup.ts";
import { parentOf } from "../../history/path.ts";
import { isFolderChange, sameVersion, type Version } from "../../history/version.ts";
import { unstage } from "../committing/unstage.ts";
import { declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { versionOf } from "../core/versions.ts";
import { openIn, settle, stillRunning } from "../core/windows.ts";
import { headSeen } from "../recording/git-watch.ts";
import type { Outcome } from "../views/actions.ts";
import { asLeft, type Left } from "../views/reasons.ts";
import { narrowedSubject } from "./drafts.ts";
import { resendLaterFeedback, withConversation } from "./forks.ts";
import { type Planned, planned } from "./plan.ts";
import { repeatedOutcome } from "./repeated.ts";
import { action, type ActionRequest, forksConversation } from "../views/action-requests.ts";

/** An action that has begun. It is stored before the first write and removed with the outcome, so a crash leaves it behind. */
interface Intent {
  action: Omit<ActionEntry, "files">;
  files: (ActionFile & { partner?: string })[];
  /** Names the temporary files. */
  token: string;
  /** The thread whose latest turn the writes are. They are then recorded as its step, and not as an action. */
  turnOf?: string;
}

/** Carries out a plan, unless the files have changed since it was made. */
export const apply = declareCall({
  request: z.object({
    request: action,
    /** The id of the plan that was shown. Any other plan is refused as stale. */ id: field.name.optional(),
    /** Any unique text. If an action was made under it, that one's outcome is given and nothing more is done. */
    key: field.name.optional(),
  }),
  openTo: "page",
  givesName: true,
  // A fork also starts work in the agent, which may have been cut short anywhere.
  isRepeatable: ({ request, key }) => key !== undefined && !forksConversation(request),
  async run(core, { request, id, key }): Promise<Outcome> {
    const done = key && [...core.history.actions.values()].findLast((action) => action.key === key);
    if (done) return repeatedOutcome(core, done, request, id);
    const { plan, draft, unstaging } = await planned(core, request);
    draft.action.key = key;
    if (id !== undefined && id !== plan.id)
      throw stale(
        `The files ${plan.conversation ? "or the thread " : ""}have changed since this was planned.`,
      );
    const outcome = await carriedOut(core, { plan, draft, unstaging });
    if (plan.verb === "rewind" && outcome.action !== undefined) {
      const thread = findThread(core.history, draft.action.thread);
      for (const feature of core.features) feature.rewound?.(core, thread);
      resendLaterFeedback(core, draft);
    }
    return withConversation(core, outcome);
  },
});

async function carriedOut(core: Core, { plan, draft, unstaging }: Planned): Promise<Outcome> {
  const { request } = plan;
  const left = [...plan.blocked.map(asLeft), ...plan.left];
  const missed = (all: Left[]): boolean => all.some(({ expected }) => !expected);
  if (plan.refusal || (draft.files.length === 0 && !draft.action.conversation && !unstaging)) {
    return { result: plan.refusal || missed(left) ? "refused" : "nothing", plan, written: [], left };
  }
  if (plan.running.length > 0 && !("now" in request && request.now)) {
    throw stillRunning(plan.running);
  }

  // First, so that after a crash the lines are still in the files, and the same command does the rest.
  if (unstaging) await unstage(core, unstaging);
  const intent = intentOf(core, draft, missed(left));
  if (freshWrites(core, intent).length > 0) core.commit({ notes: { intent }, durable: true });
  const finished = await finish(core, intent, draft, request);
  left.push(...finished.left);
  return { result: missed(left) ? "partial" : "done", plan, ...finished, left };
}

/**
 * Carries out a draft as a whole turn of a thread, so that it is reviewed and undone as an agent's work is. The notes
 * for that turn's `seq` are stored with it, so that no crash parts them.
 */
export async function writeAsTurn(
  core: Core,
  draft: Draft,
  prompt: string,
  threadFor: () => Thread,
  notesFor: (turn: number) => Record<string, unknown>,
): Promise<{ turn: Turn } & Pick<Outcome, "written" | "left">> {
  const stored = intentOf(core, draft, false);
  const paths = freshWrites(core, stored).map(({ path }) => path);
  const thread = threadFor();
  const intent = { ...stored, turnOf: thread.id };
  const entries: Entry[] = [
    { kind: "turn", thread: thread.id, prompt, head: headSeen(core) },
    { kind: "call", thread: thread.id, id: intent.token, tool: "apply", paths },
  ];
  core.commit({ entries, notes: { ...notesFor(core.history.seq + 1), intent }, durable: true });
  const { written, left } = await finish(core, intent, draft);
  return { turn: findTurn(thread, thread.turns.length), written, left };
}

function freshWrites(core: Core, intent: Intent): Write[] {
  const writes = writesOf(intent);
  const changed = firstStale({ root: core.root, blobs: core.store.blobs }, writes);
  if (changed === undefined) return writes;
  core.scanner.doubt();
  throw stale(`${changed} has changed since this was planned.`);
}

/** Finishes an action that a crash cut short. Paths that have changed since are left, and the gap says so. */
export async function recover(core: Core): Promise<void> {
  const intent = core.store.note<Intent>("intent");
  // The folder's disk may only be unplugged.
  if (!intent || !statAt(core.root, "")?.isDirectory()) return;
  const { left } = await finish(core, intent);
  const { verb, subject } = intent.action;
  const what = left
    .map(({ path, reason }) => `${path} (${reason})`)
    .slice(0, 10)
    .join(", ");
  if (left.length > 0)
    core.commit({
      entries: [
        {
          kind: "gap",
          thread: intent.turnOf,
          reason: `The ${intent.turnOf ? "apply" : verb} of ${subject} was cut short. Left as they are: ${what}`,
        },
      ],
    });
}

/** Stores every version that is about to be written, and proves that the store can give each back. */
function intentOf(core: Core, draft: Draft, partial: boolean): Intent {
  const { blobs } = core.store;
  const files = core.store.transaction(() =>
    draft.files.map(({ write, ...file }) => {
      if (!write) return file;
      const { before, target, partner } = write;
      const after = versionOf(core, target);
      if (after.kind === "file") {
        if (target.kind === "new-file") blobs.mend(after, target.bytes);
        else if (!blobs.isWhole(after)) blobs.mend(after, blobs.read(after));
      }
      return { ...file, write: { before, after }, partner };
    }),
  );
  return {
    action: { kind: "action", ...draft.action, ...(partial && { partial }) },
    files,
    token: randomBytes(4).toString("hex"),
  };
}

function writesOf({ files }: Intent, draft?: Draft): Write[] {
  return files.flatMap(({ path, write, partner }, index) => {
    if (!write || sameVersion(write.before, write.after)) return [];
    const target = draft?.files[index]?.write?.target;
    return { path, ...write, partner, bytes: target?.kind === "new-file" ? target.bytes : undefined };
  });
}

/** Without its draft, the intent is one that a crash has left. */
async function finish(
  core: Core,
  intent: Intent,
  draft?: Draft,
  request?: ActionRequest,
): Promise<Pick<Outcome, "action" | "written" | "left" | "narrowed">> {
  const results = await carryOut({ root: core.root, blobs: core.store.blobs }, writesOf(intent, draft), {
    token: intent.token,
    isResumed: !draft,
  });
  const files: ActionFile[] = [];
  const nodes = new Map<string, TreeNode | undefined>();
  const [written, left]: [string[], Left[]] = [[], []];
  for (const { partner: _, ...file } of intent.files) {
    const { path, write } = file;
    const result = results.get(path);
    if (!write || !result) files.push(file);
    else if ("reason" in result) {
      // A folder that holds something that we do not know of, such as a `.git`, should stay.
      if (!isFolderChange(write) || result.code !== "ENOTEMPTY") left.push({ path, reason: result.reason });
    } else {
      files.push({ ...file, write: { before: write.before, after: result.version } });
      nodes.set(path, nodeOf(core, path, result.version));
      if (!isFolderChange(write)) written.push(path);
    }
  }
  const entry: ActionEntry = { ...intent.action, ...(left.length > 0 && { partial: true }), files };
  // Named hunks are all taken unless something is left, and finding them again has a cost.
  const isWhole = !request || (!entry.partial && "hunks" in request && request.hunks);
  const narrowed = isWhole ? undefined : narrowedSubject(core, request, files);
  entry.subject = narrowed ?? entry.subject;
  const asAction = files.length > 0 || entry.conversation ? [entry] : [];
  const [action] = core.commit({
    entries: intent.turnOf === undefined ? asAction : restOfTurn(core, intent.turnOf, files),
    nodes,
    notes: { intent: undefined },
  });
  return { action: action?.seq, written, left, ...(narrowed && { narrowed }) };
}

function restOfTurn({ history }: Core, thread: string, files: ActionFile[]): Entry[] {
  const windows = openIn(history, findThread(history, thread));
  const changes = files.flatMap(({ path, write }) => (write ? { path, ...write } : []));
  return [
    { kind: "step", cause: { kind: "windows", windows: windows.map(({ entry }) => entry.seq) }, changes },
    ...windows.map((window) => settle(window, "done")),
    { kind: "turn-end", thread },
  ];
}

/** Without a stamp, so that the next capture reads what is really there. */
function nodeOf({ tree }: Core, path: string, version: Version): TreeNode | undefined {
  if (version.kind === "absent") return tree.get(parentOf(path))?.partial ? { version } : undefined;
  return version.kind === "folder" ? { ...tree.get(path), version, stamp: undefined } : { version };
}

function stale(message: string): Fault {
  return stalePlan(`${message} Nothing was written.`);
}
