import { bisect } from "../../features/tryouts/running/bisect.ts";
import type { RunNews } from "../../features/tryouts/running/tester.ts";
import { type AnswerOffers, offersAfter } from "../../features/tryouts/searching/offers.ts";
import type { Bisection, Culprit } from "../../features/tryouts/views.ts";
import { bisectionWords } from "../../features/tryouts/words.ts";
import { printedWord } from "../../printed-word.ts";
import { plural } from "../../text.ts";
import { act } from "../act.ts";
import { submit } from "../commands/feedback.ts";
import { EXIT, type Session } from "../session.ts";
import { blockRows } from "../show-diff.ts";
import { cautions, fileName } from "../show-files.ts";
import { brief, jsonLine, paint, plain, plainLines } from "../style.ts";
import { chosenCommand, withTryouts } from "./run.ts";

export interface BisectOptions {
  thread?: string;
  from?: number;
  timeout?: number;
  send?: boolean;
  progress?: boolean;
}

const OUTPUT_LINES = 15;

export async function bisectCommand(
  session: Session,
  words: string[],
  options: BisectOptions,
): Promise<void> {
  const chosen = await chosenCommand(session, words);
  const history = await session.call("bisectCandidates", { thread: options.thread, from: options.from });
  const tell = (news: RunNews): void => {
    session.endProgress();
    process.stderr.write(options.progress ? jsonLine(news) : newsText(news));
  };
  if (!options.progress)
    session.remark([
      `Searching ${plural(history.candidates.length, "change")} with \`${plain(chosen.line)}\`, in a copy.`,
    ]);
  const found = await withTryouts(
    session,
    chosen,
    { output: "kept", seconds: options.timeout ?? chosen.seconds },
    (tryouts) => bisect(tryouts, history, chosen.line, tell),
  );
  if (found.result !== "found") process.exitCode = EXIT.refused;
  const offers = offersAfter(found);
  const feedback = offers.send && { thread: offers.send.thread.id, message: offers.send.message };
  if (feedback && options.send && session.json) await session.call("sendFeedback", feedback);
  session.answer({ ...found, thread: found.thread ?? null, turn: found.turn ?? null }, () =>
    bisectionRows(found),
  );
  if (session.json || !feedback) return;
  const choice = options.send ? "send" : session.interactive ? await chosenAmong(offers) : undefined;
  if (choice === "send") await submit(session, feedback, { yes: options.send });
  else if (choice === "undo" && offers.undo) await act(session, offers.undo.request, {});
  else session.say(adviceRows(found));
}

/** On a terminal a run's line is there while it runs, and gets its outcome at the end. */
function newsText({ run, subject, outcome, isOverTime }: RunNews): string {
  const line = `${String(run).padStart(3)}. ${plain(subject)}`;
  if (!outcome) return process.stderr.isTTY ? `${line}: ` : "";
  return `${process.stderr.isTTY ? "" : `${line}: `}${isOverTime ? "fails, by its time limit" : outcome}\n`;
}

function bisectionRows(found: Bisection): string[] {
  const output = plainLines(found.output.trimEnd()).slice(-OUTPUT_LINES);
  const showsOutput = found.result !== "passes" && found.output.trim() !== "";
  return [
    "",
    ...(showsOutput ? ["Today it ends with:", ...output.map((line) => paint("dim", `  | ${line}`)), ""] : []),
    ...found.culprits.flatMap(culpritRows),
    `${paint("bold", plain(bisectionWords(found)))} ${paint("dim", `(${plural(found.runs, "run")})`)}`,
    ...found.notes.map((note) => paint("yellow", plain(note))),
  ];
}

function culpritRows({ by, turn, prompt, hunks, files }: Culprit): string[] {
  return [
    paint("bold", plain(turn === undefined ? `A change by ${by}` : `T${by.slice(1)}`)),
    ...(prompt ? [`  ${paint("yellow", ">")} ${brief(prompt, 300)}`] : []),
    ...files.flatMap((file) => [
      [
        paint("bold", fileName(file)),
        paint("dim", [file.status, ...file.details.map(plain)].join(", ")),
        ...hunks
          .filter(({ path }) => path === file.path)
          .flatMap(({ id, certainty }) => [
            paint("cyan", `hunk ${id}`),
            ...cautions({ flags: [], certainty }),
          ]),
      ].join("  "),
      ...(file.blocks ?? []).flatMap((block) => blockRows(block)),
    ]),
    "",
  ];
}

async function chosenAmong({ undo, send, first }: AnswerOffers): Promise<unknown> {
  const { select } = await import("@clack/prompts");
  return select<string>({
    message: "What now?",
    initialValue: first,
    options: [
      ...(undo ? [{ value: "undo", label: undo.label }] : []),
      ...(send ? [{ value: "send", label: send.label, hint: plain(send.thread.name) }] : []),
      { value: "leave", label: "Leave it" },
    ],
  });
}

function adviceRows({ undo, hunks, culprits, without }: Bisection): string[] {
  const threads = new Set(culprits.flatMap(({ thread }) => (thread ? `-t ${printedWord(thread.name)}` : [])));
  const line = ["keepundo undo", ...threads, ...hunks.map(({ id }) => `--hunk ${id}`)].join(" ");
  if (!undo) return [];
  return [
    paint(
      "dim",
      plain(without === "blocked" ? `\`${line} --hand-over\` asks the agent to.` : `To undo: ${line}`),
    ),
  ];
}
