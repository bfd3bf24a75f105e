import { blockedReasons, givenWords } from "../api/words.ts";
import type { CommitOutcome, CommitPlan, PlannedCommit } from "../library/views.ts";
import { printedWord } from "../printed-word.ts";
import { fileRows, leftRows } from "./show-files.ts";
import { paint, plain } from "./style.ts";

const MAX_ROWS = 200;
const MIN_ROWS_OF_COMMIT = 5;

export function commitPlanRows(plan: CommitPlan): string[] {
  const { verb, subject, branch, files, series, blocked, left, notes } = plan;
  const title = verb === "stage" ? `Stage ${subject}` : `Commit ${subject}${branch ? ` to ${branch}` : ""}`;
  const reasons = blockedReasons(blocked);
  return [
    ...(files.length + blocked.length > 0 ? [paint("bold", plain(title))] : []),
    ...(series ? seriesRows(series) : fileRows(files, () => [], MAX_ROWS)),
    ...(blocked.length > 0 ? [paint("red", "Blocked:"), ...leftRows(reasons)] : []),
    ...(left.length > 0 ? [paint("yellow", "Left out:"), ...leftRows(left)] : []),
    ...notes.map((note) => paint("yellow", plain(note))),
  ];
}

function seriesRows(series: PlannedCommit[]): string[] {
  const limit = Math.max(MIN_ROWS_OF_COMMIT, Math.floor(MAX_ROWS / series.length));
  const rows = series.flatMap(({ subject, files, message }, index) => [
    "",
    `${paint("bold", `Commit ${index + 1} of ${series.length}`)}  ${paint("dim", plain(subject))}`,
    ...indented(message, "    "),
    ...fileRows(files, () => [], limit),
  ]);
  return series.length > 0 ? [...rows, ""] : [];
}

export function messageRows(message: string): string[] {
  return [paint("bold", "Message:"), ...indented(message, "  ")];
}

function indented(text: string, indent: string): string[] {
  return text.split("\n").map((line) => `${indent}${plain(line)}`.trimEnd());
}

function madeRows({ plan: { series = [] }, commits = [] }: CommitOutcome): string[] {
  return commits.map(
    (commit, index) => `  ${paint("yellow", commit.slice(0, 7))} ${subjectOf(series[index])}`,
  );
}

export function failureRows({ plan: { series = [] }, commits = [], failure }: CommitOutcome): string[] {
  if (!failure) return [];
  return [
    paint("red", `Stopped at commit ${commits.length + 1}: ${subjectOf(series[commits.length])}`),
    ...indented(failure.message, ""),
    paint("dim", "The commits before it stand. Once that is put right, the same command commits the rest."),
  ];
}

function subjectOf(commit: PlannedCommit | undefined): string {
  return plain(commit?.message.split("\n", 1)[0] ?? "");
}

export function commitOutcomeRows(outcome: CommitOutcome): string[] {
  const { result, plan, notes } = outcome;
  const { verb, refusal, others, request } = plan;
  const names = others.map(({ name }) => `-t ${plain(printedWord(name))}`).join(", ");
  const advice = request.turn ? "" : " `keepundo keep` marks lines, and --turn N takes a turn's.";
  return [
    ...notes.map((note) => paint("yellow", plain(note))),
    ...madeRows(outcome),
    plain(`${givenWords(outcome)} ${refusal ? `${refusal.message} ${refusal.hint}` : ""}`.trim()) +
      (result === "nothing" ? paint("dim", advice) : ""),
    ...(names ? [paint("dim", `Other threads have kept lines to ${verb}: ${names}, or --all-threads`)] : []),
  ];
}
