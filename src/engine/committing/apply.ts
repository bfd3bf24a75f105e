import { z } from "zod";
import { Fault, faultData, type FaultData, stalePlan } from "../../fault.ts";
import {
  commitContents,
  type CommitOptions,
  type Committed,
  type Contents,
  stageContents,
} from "../../git/commit.ts";
import { repositoryAt } from "../../git/head.ts";
import { Objects } from "../../git/objects.ts";
import type { Offered } from "../../history/commit.ts";
import { keepsOf } from "../../history/marks.ts";
import { reaches } from "../../history/select.ts";
import { listOf, plural } from "../../text.ts";
import { declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { type Locked, Unlocked } from "../core/unlocked.ts";
import { tryCapture } from "../recording/capture.ts";
import { keptByGit, newlyHeld } from "../recording/git-keeps.ts";
import type { CommitOutcome, CommitPlan } from "../views/commits.ts";
import { fileContent } from "./bases.ts";
import { closeIntent, commitLock, hasCommitIntent, intentWriter, type Keeps } from "./intent.ts";
import { asStaging, plannedCommit } from "./plan.ts";
import type { Destination } from "./survey.ts";
import { forGit } from "../views/commit-requests.ts";

/** What one commit, or a staging, gives to git. */
interface Parcel {
  contents: Contents;
  keeps: Keeps;
  message: string;
}

const messageText = z.string().trim().min(1, "it is empty").max(100_000);

/** Stages or commits what `planCommit` gave. The workspace is free while git's hooks run. */
export const applyCommit = declareCall({
  request: z.object({
    request: forGit,
    /** The id of the plan that was shown. Any other plan is refused as stale. */
    id: field.name.optional(),
    /** Without it, the plan's draft. */
    message: messageText.optional(),
    /** The same for a series: one for each of its commits. */
    messages: z.array(messageText).optional(),
    /** Puts the plan's lines in the index, and makes no commit. */
    stageOnly: z.boolean().optional(),
  }),
  openTo: "page",
  async run(
    core,
    { request, id, message, messages, stageOnly },
  ): Promise<CommitOutcome | Unlocked<CommitOutcome>> {
    const asked = await plannedCommit(core, request);
    if (id !== undefined && id !== asked.plan.id)
      throw stalePlan(
        `The lines or ${request.verb === "stage" ? "the index" : "the branch"} have changed since this was planned. Git was given nothing.`,
      );
    const { plan, to, gathered, series } = stageOnly ? await asStaging(core, asked) : asked;
    const chosen = messagesFor(plan, message, messages);
    const missed = plan.blocked.length > 0 || plan.left.some(({ expected }) => !expected);
    if (plan.refusal || gathered.files.length === 0)
      return { result: plan.refusal || missed ? "refused" : "nothing", plan, notes: [] };

    const whole = { files: gathered.files, unkept: gathered.files.flatMap(({ unkept }) => unkept) };
    const parcels = (series ?? [whole]).map(({ files, unkept }, index) => ({
      contents: contentsOf(core, files),
      // Only the lines of named turns can be unkept, and those are one real thread's, never a group's.
      keeps: { thread: plan.thread.id, files: keepsOf(unkept) },
      message: chosen[index] ?? plan.message,
    }));
    const { entries, conversions } = gathered.survey;
    const lock = hasCommitIntent(core) ? undefined : commitLock(core);
    if (!lock) throw new Fault("busy", "Another commit is under way.", "Wait for its hooks to end.");
    return new Unlocked<CommitOutcome>(async (locked) => {
      try {
        if (to.verb === "stage") {
          for (const { contents, keeps } of parcels) {
            await stageContents(to.place, contents, entries);
            await locked(() => keepStaged(core, keeps));
          }
          return { result: missed ? "partial" : "done", plan, notes: [] };
        }
        const { commits, notes, failure } = await commitEach(
          core,
          locked,
          to,
          { entries, conversions },
          parcels,
        );
        const result = missed || failure ? "partial" : "done";
        const outcome = { result, plan, commit: commits.at(-1), notes } as const;
        if (!plan.series) return outcome;
        const worded = plan.series.map((each, index) => ({
          ...each,
          message: chosen[index] ?? each.message,
        }));
        return { ...outcome, plan: { ...plan, series: worded }, commits, failure };
      } finally {
        lock.close();
      }
    });
  },
});

function contentsOf(core: Core, files: Offered[]): Contents {
  return new Map(
    files.map(({ path, after, stored, mine }) => {
      const content = fileContent(core, after, stored?.bytes);
      return [path, content && { ...content, supersedesStaged: mine === "taken" }];
    }),
  );
}

function messagesFor(
  { series, message: draft }: CommitPlan,
  message?: string,
  messages?: string[],
): string[] {
  const drafts = series?.map((commit) => commit.message) ?? [draft];
  const given = messages ?? (message === undefined ? drafts : [message]);
  if (given.length === drafts.length) return given;
  throw new Fault(
    "usage",
    `The plan has ${plural(drafts.length, "commit")}, and each needs a message of its own.`,
    "Give one for each in `messages`, or none for the drafts.",
  );
}

/** Each commit is whole before the next begins, so after a failure the same request finds only the rest to commit. */
async function commitEach(
  core: Core,
  locked: Locked,
  { place, head }: Destination,
  known: CommitOptions,
  parcels: Parcel[],
): Promise<{ commits: string[]; notes: string[]; failure?: FaultData }> {
  const [commits, notes] = [[] as string[], new Set<string>()];
  for (const { contents, keeps, message } of parcels) {
    const parent = { ...head, commit: commits.at(-1) ?? head.commit };
    try {
      const making = commitContents(place, parent, contents, message, {
        watcher: intentWriter(core, locked, keeps),
        ...(commits.length === 0 && known),
      });
      const made = await concluded(core, locked, making);
      commits.push(made.commit);
      for (const note of made.notes) notes.add(note);
    } catch (error) {
      if (commits.length === 0) throw error;
      return { commits, notes: [...notes], failure: faultData(error) };
    }
  }
  return { commits, notes: [...notes] };
}

async function concluded(
  core: Core,
  locked: Locked,
  making: Promise<Committed>,
): Promise<Pick<Committed, "commit" | "notes">> {
  const made = await making.catch(async (error: unknown) => {
    // An index that is in use could not be put back. Then the intent stays, and a later command does that.
    if (faultData(error).code !== "busy") await locked(() => closeIntent(core, undefined));
    throw error;
  });
  return locked(async () => {
    await closeIntent(core, made);
    return { commit: made.commit, notes: [...made.notes, ...(await unreviewedNotes(core, made))] };
  });
}

/** A hook that runs `git add` on the commit's files takes their pending hunks along. */
async function unreviewedNotes(core: Core, { byHook }: Committed): Promise<string[]> {
  const threads = [...core.history.threads.values()];
  const touched = [...byHook].filter(([path]) =>
    threads.some((thread) => reaches(core.ledgers, thread, path)),
  );
  const objects = new Objects(core.ownEnv, repositoryAt({ env: core.ownEnv, cwd: core.root }));
  const blobs = await objects.read(touched.flatMap(([, { from, to }]) => [from, to]));
  const paths = touched.flatMap(([path, pair]) => {
    const [from, to] = [blobs.get(pair.from ?? ""), blobs.get(pair.to ?? "")];
    return threads.some((thread) => newlyHeld(core, thread, { path, from, to }).length > 0) ? path : [];
  });
  return paths.length > 0
    ? [`The commit holds hunks of ${listOf(paths, 5)} that nobody has reviewed. They stay pending.`]
    : [];
}

/** It is the person's own staging, so it keeps its hunks, even while an agent's command runs. */
async function keepStaged(core: Core, { thread, files }: Keeps): Promise<void> {
  if (files.length > 0) core.commit({ entries: [keptByGit("staged", thread, files)] });
  // Git's work is done whatever comes of this, and the next capture reports a fault.
  await tryCapture(core);
}
