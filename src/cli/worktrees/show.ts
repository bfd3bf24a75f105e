import { worktreeOutcomeWords, placeWords, WAYS_OUT, WENT } from "../../features/worktrees/words.ts";
import type {
  Block,
  ForkedWorktree,
  Left,
  WorktreeConflict,
  WorktreeOutcome,
  WorktreePlan,
  Worktrees,
} from "../../library/views.ts";
import { printedWord } from "../../printed-word.ts";
import { ago, plural } from "../../text.ts";
import { blockRows } from "../show-diff.ts";
import { fileRows, leftRows, someRows } from "../show-files.ts";
import { brief, paint, plain } from "../style.ts";

const MAX_ROWS = 200;
const MAX_COMMITS = 10;
/** The conflicts whose lines are shown. */
const MAX_SHOWN = 10;

export function worktreeRows({ worktrees, saved }: Worktrees): string[] {
  const live = worktrees.flatMap(({ name, root, branch, threads }) => [
    `${paint("cyan", plain(name))}  ${plain(branch ? `branch ${branch}` : "detached")}  ${paint("dim", plain(root))}`,
    ...(threads.length > 0 ? [`  threads: ${plain(threads.map((thread) => thread.name).join(", "))}`] : []),
  ]);
  return [
    ...(live.length > 0 ? live : ["No worktrees. `keepundo chat --worktree` starts a thread in one."]),
    ...(saved.length > 0 ? [paint("bold", "Removed; `keepundo worktree recover NAME` puts one back:")] : []),
    ...saved.map(({ id, name, way, at }) => `  ${plain(name)}  ${WENT[way]} ${ago(at)}  ${paint("dim", id)}`),
  ];
}

export function worktreePlanRows(plan: WorktreePlan): string[] {
  const { request, worktree, commits, files, message, conflicts, left, notes } = plan;
  const earlier = commits.length - MAX_COMMITS;
  return [
    paint("bold", `${WAYS_OUT[request.way].do} worktree ${plain(worktree.name)}`),
    ...placeWords(plan).map(([label, text]) => `  ${paint("dim", label.padEnd(11))}  ${plain(text)}`),
    ...(commits.length > 0 ? [`${plural(commits.length, "commit")} since the base:`] : []),
    ...(earlier > 0 ? [paint("dim", `  ${earlier} earlier`)] : []),
    ...commits
      .slice(-MAX_COMMITS)
      .map(({ commit, subject }) => `  ${paint("dim", commit.slice(0, 8))} ${brief(subject, 72)}`),
    ...(files.length > 0 ? [`${plural(files.length, "file")}:`, ...fileRows(files, () => [], MAX_ROWS)] : []),
    ...(message === undefined
      ? []
      : [`What is uncommitted is committed first, as: ${brief(message.split("\n", 1)[0] ?? "", 72)}`]),
    ...(conflicts.length > 0 ? [paint("red", "Conflicts:")] : []),
    ...conflicts.slice(0, MAX_SHOWN).flatMap(conflictRows),
    ...leftRows(conflicts.slice(MAX_SHOWN)),
    ...leftSection("Left in the worktree:", left),
    ...(plan.refusal ? [] : notes.map(plain)),
  ];
}

/** What follows the plan once it has been applied. */
export function worktreeOutcomeRows(outcome: WorktreeOutcome): string[] {
  const { plan, left, notes, turn, saved } = outcome;
  const next = turn
    ? `Review with \`keepundo diff -t ${printedWord(turn.thread.name)}\`; \`keepundo undo\` takes it back. The worktree stays until you discard it.`
    : saved
      ? `\`keepundo worktree recover ${printedWord(saved.name)}\` brings the worktree back.`
      : plan.refusal?.hint;
  return [
    ...leftSection("Not done:", left.slice(plan.conflicts.length + plan.left.length)),
    ...notes.map(plain),
    plain(worktreeOutcomeWords(outcome)),
    ...(next ? [paint("dim", plain(next))] : []),
  ];
}

export function forkRows({ thread, root, branch, commit, left, resume }: ForkedWorktree): string[] {
  return [
    plain(`Forked as ${thread} on branch ${branch}, from ${commit.slice(0, 8)}, in ${root}`),
    ...leftSection("Not copied:", left),
    "Go on in it with:",
    `  ${paint("cyan", plain(resume))}`,
  ];
}

function leftSection(title: string, left: Left[]): string[] {
  return left.length > 0 ? [paint("yellow", title), ...someRows(leftRows(left), MAX_ROWS)] : [];
}

function conflictRows(conflict: WorktreeConflict): string[] {
  const side = (title: string, blocks: Block[] = []): string[] =>
    blocks.length > 0
      ? [paint("dim", title), ...blocks.flatMap((block) => blockRows(block))].map((row) => `    ${row}`)
      : [];
  return [
    ...leftRows([conflict]),
    ...side("in the main workspace", conflict.ours),
    ...side("in the worktree", conflict.theirs),
  ];
}
