import type { Command } from "commander";
import type { Proposal } from "../../api/approvals.ts";
import type { Diagnostics } from "../../features/diagnostics/views.ts";
import { forkWords, HOW_TO_RECORD, overLimitWords } from "../../api/words.ts";
import type { Status, ThreadStatus } from "../../library/views.ts";
import { placed, withoutGuests } from "../../engine/views/parts.ts";
import { linkedWorktrees, mainOf } from "../../git/worktrees.ts";
import { printedWord } from "../../printed-word.ts";
import { ago, plural } from "../../text.ts";
import { approvalsOf } from "../approvals/approve.ts";
import { seconds } from "../options.ts";
import { Session } from "../session.ts";
import { flaggedRows, leftRows } from "../show-files.ts";
import { brief, counts, paint, plain } from "../style.ts";
import { outageRows, problemRows, testsRow } from "../diagnostics/show.ts";

type StatusWithDiagnostics = Omit<Status, "threads"> & {
  threads: (ThreadStatus & { diagnostics?: Diagnostics })[];
};

const WAIT_SECONDS = 3;
const MAX_DIAGNOSED = 10;

export function status(program: Command): void {
  program
    .command("status")
    .description("say whether capture is on, and what each thread has pending")
    .option(
      "--wait <seconds>",
      "how long to wait for a language server that is at work",
      seconds,
      WAIT_SECONDS,
    )
    .action(async ({ wait }: { wait: number }, command: Command) => {
      const session = new Session(command);
      const own = await diagnosedStatus(session, wait);
      const answer = { ...own, threads: [...own.threads, ...(await worktreeThreads(session, own, wait))] };
      const roots = new Set([own.root, ...answer.threads.flatMap(({ worktree }) => worktree?.root ?? [])]);
      const daemon = session.json ? { pid: (await session.client.about()).pid } : undefined;
      const proposals = await approvalsOf(session.client)("list", {});
      const held = proposals.filter(({ root, state }) => roots.has(root) && state === "waiting");
      const waiting = held.length;
      const remark = `Waiting for approval: ${plural(waiting, "call")}. See \`keepundo approvals\`.`;
      const rows = session.json ? [] : await statusRows(session, answer, held);
      session.answer({ ...answer, daemon, waiting }, () => [
        ...rows,
        ...(waiting > 0 ? [paint("yellow", remark)] : []),
      ]);
    });
}

/** The status, with diagnostics for the latest thread and, where servers may run, for those that have something pending. */
export async function diagnosedStatus(
  session: Session,
  wait: number = WAIT_SECONDS,
  root?: string,
): Promise<StatusWithDiagnostics> {
  const answer = await session.call("status", {}, root === undefined ? undefined : { root });
  const live = answer.threads.filter(
    ({ pending, files }, index) => files > 0 && (index === 0 || pending.files > 0),
  );
  const found = await Promise.all(
    (answer.capture.on ? live.slice(0, answer.trusted ? MAX_DIAGNOSED : 1) : []).map(({ id }) =>
      session.client.diagnostics(root ?? session.folder, "get", { thread: id, wait, capture: false }),
    ),
  );
  const threads = answer.threads.map((each) => ({
    ...each,
    diagnostics: found.find(({ thread }) => thread?.id === each.id),
  }));
  return { ...answer, threads };
}

/** A main workspace lists the threads of its worktrees too. */
async function worktreeThreads(
  session: Session,
  { root, threads: own }: Status,
  wait: number,
): Promise<StatusWithDiagnostics["threads"]> {
  if (mainOf(root) || linkedWorktrees(root).length === 0) return [];
  const { worktrees } = await session.call("worktrees", {});
  const asked = worktrees
    .filter(({ threads }) => threads.length > 0)
    .map((each) => diagnosedStatus(session, wait, each.root));
  return (await Promise.all(asked)).flatMap(({ threads }) =>
    withoutGuests(threads, [root]).filter(({ id }) => !own.some(({ home }) => home?.thread === id)),
  );
}

export async function statusRows(
  session: Session,
  { root, capture, threads, checkpoints, gaps, configProblem, store }: StatusWithDiagnostics,
  held: Proposal[] = [],
): Promise<string[]> {
  const width = threads.reduce((widest, { name }) => Math.max(widest, plain(name).length), 0);
  // Trust that is given here would not reach a worktree.
  const here = threads.filter(
    ({ worktree, diagnostics }) => (worktree?.root ?? root) === root || diagnostics?.trusted,
  );
  const waiting = threads.filter(({ pending }) => pending.files > 0);
  const which = waiting.every(({ worktree }) => worktree && worktree.root !== root) ? " -t THREAD" : "";
  const next =
    waiting.length > 0
      ? `Review with \`keepundo diff${which}\`, then \`keepundo keep${which}\` or \`keepundo undo${which}\`.`
      : threads.length > 0
        ? ""
        : HOW_TO_RECORD;
  return [
    `${paint("bold", plain(root))}  ${capture.on ? paint("green", "capture is on") : paint("red", "capture is off")}`,
    ...(capture.on ? [] : [`${plain(capture.reason ?? "")} ${plain(capture.hint ?? "")}`]),
    ...(configProblem ? [paint("yellow", plain(configProblem))] : []),
    ...(store.overLimit ? [paint("yellow", overLimitWords(store))] : []),
    ...gaps.map(({ at, reason }) => paint("yellow", `Not recorded (${ago(at)}): ${plain(reason)}`)),
    ...(threads.length > 0
      ? threads.flatMap((thread) =>
          threadRows(
            thread,
            width,
            held.some((each) => each.thread?.id === thread.id),
          ),
        )
      : ["No threads yet."]),
    ...(await outageRows(
      session,
      here.flatMap(({ diagnostics }) => diagnostics ?? []),
    )),
    ...(checkpoints.length > 0
      ? [`Checkpoints: ${checkpoints.map(({ name, at }) => `${plain(name)} (${ago(at)})`).join(", ")}`]
      : []),
    ...(capture.on && next ? [paint("dim", next)] : []),
  ];
}

function threadRows(
  {
    name,
    turns,
    running,
    prompt,
    startedAt,
    pending,
    flagged,
    parked,
    damaged,
    gaps,
    shelf,
    fork,
    worktree,
    parts = [],
    diagnostics,
    tests,
  }: StatusWithDiagnostics["threads"][number],
  width: number,
  isHeld: boolean,
): string[] {
  const facts = [
    plural(turns, "turn"),
    pending.files > 0 ? `${plural(pending.files, "file")} pending ${counts(pending)}` : "nothing pending",
    ...(parked > 0 ? [`${plural(parked, "file")} parked by git`] : []),
  ];
  const when = isHeld ? "waits for approval" : running ? "running" : startedAt && ago(startedAt);
  const latest = [when, brief(prompt, 40)].filter(Boolean).join(": ");
  return [
    `  ${paint("cyan", plain(name).padEnd(width))}  ${facts.join(", ")}${latest && `  ${paint("dim", latest)}`}`,
    ...(worktree
      ? [
          paint(
            "dim",
            plain(
              `    in worktree ${worktree.name}: -t ${printedWord(worktree.name === name ? name : `${worktree.name}/${name}`)}`,
            ),
          ),
        ]
      : []),
    ...parts
      .filter((part) => part.pending.files > 0)
      .map((part) =>
        paint("dim", `    ${plural(part.pending.files, "file")} of those in ${plain(part.root)}`),
      ),
    ...(fork ? [paint("dim", `    ${plain(forkWords(fork))}${shelf ? `; ${shelf}` : ""}`)] : []),
    ...(fork?.resume && !shelf ? [`    Go on in it with: ${plain(fork.resume)}`] : []),
    ...(tests && (diagnostics || pending.files > 0) ? [`    ${testsRow(tests)}`] : []),
    ...flaggedRows([
      ...flagged,
      ...parts.flatMap((part) => part.flagged.map((file) => placed(part, file))),
    ]).map((row) => `    ${row}`),
    ...(diagnostics ? problemRows(diagnostics) : []).map((row) => `    ${row}`),
    ...leftRows(damaged).map((row) => paint("red", `  ${row}`)),
    ...gaps.map((gap) => paint("yellow", `    Turn ${turns} is not protected. ${plain(gap)}`)),
  ];
}
