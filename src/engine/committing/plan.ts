import { hash } from "node:crypto";
import { z } from "zod";
import { Fault } from "../../fault.ts";
import { committedEntries, type GitEntries } from "../../git/entries.ts";
import { hasIdentity, headOf } from "../../git/head.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { grouped } from "../../grouped.ts";
import { describeTurns } from "../../history/author.ts";
import type { Offered } from "../../history/commit.ts";
import { isFile } from "../../history/content.ts";
import { findThreads } from "../../history/group.ts";
import { membersOf, type Thread } from "../../history/history.ts";
import { type ThreadName, threadNameOf } from "../../history/lookup.ts";
import { pathsOf } from "../../history/select.ts";
import { capitalised, listOf } from "../../text.ts";
import { always, declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { previewer } from "../reading/preview.ts";
import { aimOf } from "../reading/scope-of.ts";
import { capture } from "../recording/capture.ts";
import type { FileChange } from "../views/changes.ts";
import { type CommitRequest, forGit } from "../views/commit-requests.ts";
import type { CommitPlan, PlannedCommit, Uncommitted } from "../views/commits.ts";
import * as field from "../views/fields.ts";
import { blockedView, leftView } from "../views/reasons.ts";
import { gather, type Gathered, offeredPaths } from "./gather.ts";
import { draftMessage } from "./message.ts";
import { type Instalment, seriesOf } from "./series.ts";
import { type Destination, familiesOf, pathsIn } from "./survey.ts";

type Request = CommitRequest;

/** How many other threads are searched for kept lines, the latest first. */
const OTHER_THREADS = 5;

const MINE_WORDS = {
  taken: "with your lines",
  mixed: "without your lines, which cannot be parted from hunks that stay out",
};

/** The page asks after every event, and the answer changes only with HEAD or a kept file. */
const counted = new WeakMap<Thread, { stamp: string; files: number }>();

/** What git would be given: the kept lines, or some turns'. It writes nothing. */
export const planCommit = declareCall({
  request: forGit,
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  run: async (core, request): Promise<CommitPlan> => (await plannedCommit(core, request)).plan,
});

interface Planned {
  plan: CommitPlan;
  to: Destination;
  gathered: Gathered;
  series?: Instalment[];
}

/** Preview, dry run and the real thing all come through here. */
export async function plannedCommit(core: Core, request: Request): Promise<Planned> {
  const place = { env: core.env, cwd: core.root };
  const to = { verb: request.verb, place, head: await headOf(place) };
  await capture(core);
  return planned(core, to, request);
}

/** The same lines of the same files, for the index. It does not look at the disk again. */
export function asStaging(core: Core, { plan, to, gathered }: Planned): Promise<Planned> {
  const request = { ...plan.request, verb: "stage", eachTurn: false } as const;
  return planned(
    core,
    { ...to, verb: "stage" },
    request,
    gathered.files.map(({ path }) => path),
  );
}

async function planned(core: Core, to: Destination, request: Request, only?: string[]): Promise<Planned> {
  const { thread, turns, paths: given } = aimOf(core, request);
  const offer = { thread, turns, withMine: request.withMine };
  const paths = only ?? pathsOf(core.ledgers, { thread, turns, paths: given });
  const [gathered, isKnown] = await Promise.all([
    gather(core, to, offer, offeredPaths(core, offer, paths), { isThorough: request.eachTurn }),
    to.verb !== "commit" || hasIdentity(to.place),
  ]);
  const { files, blocked, left } = gathered;
  const series = request.eachTurn ? seriesOf(core, gathered) : undefined;
  const needsMine = offer.withMine ? [] : await clearedByMine(core, to, gathered);
  const plan: CommitPlan = {
    id: idOf(to, gathered, series),
    request,
    verb: to.verb,
    subject: turns ? describeTurns(turns, thread) : `the kept lines of ${thread.name}`,
    thread: threadNameOf(thread),
    branch: to.head.branch,
    files: changesOf(core, files, request.preview),
    message: messageOf(core, { files, turns: files.flatMap((file) => file.turns) }),
    series: series?.map((commit) => plannedView(core, commit)),
    mine: files.filter(({ mine }) => mine === "taken").map(({ path }) => path),
    needsMine,
    blocked: blocked.map(blockedView),
    left: left.map(leftView),
    notes: files.length > 0 ? notesOn(to) : [],
    others: turns || (given && files.length > 0) ? [] : await othersWithKept(core, to, thread, gathered),
    refusal: refusalOf(to, gathered, request, { needsMine, isKnown }),
  };
  return { plan, to, gathered, series };
}

async function clearedByMine(core: Core, to: Destination, { blocked, survey }: Gathered): Promise<string[]> {
  const paths = blocked.map(({ path }) => path);
  if (paths.length === 0) return [];
  const still = await gather(core, to, { ...survey.offer, withMine: true }, paths);
  const stopped = new Set([...still.blocked, ...still.left].map(({ path }) => path));
  return paths.filter((path) => !stopped.has(path));
}

function messageOf(core: Core, { files, turns }: Pick<Instalment, "files" | "turns">): string {
  return draftMessage(
    core,
    turns,
    withoutOldNames(files).map(({ file }) => file.path),
  );
}

function plannedView(core: Core, commit: Instalment): PlannedCommit {
  const byThread = grouped(commit.turns, ({ thread }) => thread);
  return {
    subject: Array.from(byThread, ([thread, turns]) => describeTurns(turns, thread)).join(" and "),
    turns: commit.turns.map(({ thread, number }) => ({ thread: threadNameOf(thread), turn: number })),
    files: changesOf(core, commit.files, false),
    message: messageOf(core, commit),
  };
}

/** How many of a thread's or a group's files have kept lines that HEAD lacks. Outside git, none. */
export const uncommitted = declareCall({
  request: z.object({ thread: field.threads }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Uncommitted> {
    if (!gitFoldersAt(core.root) || (core.history.threads.size === 0 && !request.thread)) return { files: 0 };
    const thread = findThreads(core.history, request.thread);
    const place = { env: core.env, cwd: core.root };
    try {
      const head = await headOf(place);
      const paths = offeredPaths(core, { thread }, thread.paths);
      return {
        files: await countUncommitted(core, { verb: "commit", place, head }, thread, paths),
        branch: head.branch,
      };
    } catch (error) {
      if (error instanceof Fault && error.code === "no-git") return { files: 0 };
      throw error;
    }
  },
});

async function countUncommitted(
  core: Core,
  to: Destination,
  thread: Thread,
  paths: string[],
  entries?: GitEntries,
): Promise<number> {
  if (paths.length === 0) return 0;
  const revisions = paths.map((path) => `${path} ${core.ledgers.revisionOf(path)}`);
  const stamp = hash("sha256", [to.head.commit, ...revisions].join());
  const known = counted.get(thread);
  if (known?.stamp === stamp) return known.files;
  const { files, blocked } = await gather(core, to, { thread }, paths, { entries });
  const count = withoutOldNames(files).length + blocked.length;
  counted.set(thread, { stamp, files: count });
  return count;
}

/** A fork has its parent's kept lines, which are not other work. */
async function othersWithKept(
  core: Core,
  to: Destination,
  own: Thread,
  { tailPaths }: Gathered,
): Promise<ThreadName[]> {
  const firstTurns = new Set(membersOf(own).map(({ turns }) => turns[0]));
  const threads = [...core.history.threads.values()].filter(
    ({ shelf, turns }) => !shelf && !firstTurns.has(turns[0]),
  );
  const latest = to.verb === "commit" ? threads.slice(-OTHER_THREADS).reverse() : [];
  const asked = latest.map((thread) => {
    const paths = offeredPaths(core, { thread }, thread.paths).filter((path) => !tailPaths.has(path));
    return { thread, paths };
  });
  const families = asked.flatMap(({ thread, paths }) => familiesOf(core, { thread }, paths));
  const entries = await committedEntries(to.place, to.head.commit, pathsIn(families));
  const found: ThreadName[] = [];
  for (const { thread, paths } of asked)
    if ((await countUncommitted(core, to, thread, paths, entries)) > 0) found.push(threadNameOf(thread));
  return found;
}

function notesOn({ verb, head }: Destination): string[] {
  if (verb === "stage") return [];
  if (!head.commit) return [`This is the first commit of ${head.branch}.`];
  return head.branch
    ? []
    : ["HEAD is detached, so the commit is on no branch. `git switch -c NAME` gives it one."];
}

/** `isKnown` if git knows who the user is. */
function refusalOf(
  { verb, head }: Destination,
  { files, blocked }: Gathered,
  { partial, withMine }: Request,
  { needsMine, isKnown }: { needsMine: string[]; isKnown: boolean },
): CommitPlan["refusal"] {
  if (files.length + blocked.length === 0) return undefined;
  if (verb === "commit" && head.operation)
    return {
      why: "operation",
      message: `A git ${head.operation} is under way, and a commit now would be part of it.`,
      hint: "Finish or abort it first. `keepundo stage` puts the lines in it.",
    };
  if (!isKnown)
    return {
      why: "no-identity",
      message: "Git does not know who you are.",
      hint: "Tell it with `git config --global user.name NAME` and `git config --global user.email ADDRESS`.",
    };
  if (blocked.length === 0 || (partial && files.length > 0)) return undefined;
  const ways = [
    ...(needsMine.length > 0
      ? [`pass --with-mine to ${verb} your own lines in ${listOf(needsMine, 3)} too`]
      : []),
    ...(needsMine.length < blocked.length ? [wayPast(verb, withMine, needsMine.length > 0)] : []),
  ];
  const orPartial = files.length > 0 ? ", or pass --partial to go ahead with the clear files" : "";
  return {
    why: "blocked",
    message: `Some of these lines depend on others that are not ${verb === "stage" ? "staged" : "committed"}.`,
    hint: `${capitalised(ways.join(", and "))}${orPartial}.`,
  };
}

/** For the files that the person's lines do not clear. */
function wayPast(verb: Destination["verb"], withMine: boolean | undefined, isRest: boolean): string {
  return withMine
    ? "--with-mine takes no sealed line and no hunk that is pending or another thread's. Keep and name those, or use `git add`"
    : `keep or ${verb} ${isRest ? "the others" : "those"} first`;
}

/** Two plans with one id put the same bytes on top of the same ones, on the same branch. */
function idOf({ verb, head }: Destination, { files, survey }: Gathered, series?: Instalment[]): string {
  const facts = (series ?? [{ files }]).map((commit) =>
    commit.files.map(({ path, after, stored }) => [
      path,
      survey.entries.get(path),
      after.form,
      after.mode,
      stored?.blob ?? hash("sha256", after.lines.join("")),
    ]),
  );
  return hash("sha256", JSON.stringify([verb, head.commit, head.branch, facts])).slice(0, 16);
}

function changesOf(core: Core, files: Offered[], preview: boolean | undefined): FileChange[] {
  const show = previewer(core, preview);
  return withoutOldNames(files).map(({ file: { path, before, after, splices, remarks, mine }, old }) =>
    show({
      path,
      oldPath: old?.path,
      before: old?.before ?? before,
      after,
      splices,
      remarks: mine ? [MINE_WORDS[mine], ...remarks] : remarks,
    }),
  );
}

/** A rename is one file, under its new name. */
function withoutOldNames(files: Offered[]): { file: Offered; old?: Offered }[] {
  const byName = new Map(files.map((file) => [file.path, file]));
  const rows = files.map((file) => {
    const old = byName.get(file.partner ?? "");
    return { file, old: old && !isFile(old.after) && !isFile(file.before) ? old : undefined };
  });
  const olds = new Set(rows.map(({ old }) => old));
  return rows.filter(({ file }) => !olds.has(file));
}
