import { type Command, Option } from "commander";
import { tryoutWords } from "../../features/tryouts/words.ts";
import { LEFT_SOME, forkWords, HOW_TO_RECORD, STANDINGS, VERBS } from "../../api/words.ts";
import { turnAsOne } from "../../engine/views/parts.ts";
import { Fault } from "../../fault.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import type { ActionView, Log, TurnFile, TurnView } from "../../library/views.ts";
import { ago, plural } from "../../text.ts";
import { positive, withWork, workOf, type WorkOptions } from "../options.ts";
import { Session } from "../session.ts";
import { cautions, fileRows, gitRows, leftRows, otherThreadsRemark } from "../show-files.ts";
import { brief, counts, paint, plain } from "../style.ts";

interface Options extends WorkOptions {
  grep?: string;
  limit?: number;
  actions?: boolean;
}

export function log(program: Command): void {
  withWork(program.command("log"), "only these turns, with all of their files")
    .description("list a thread's turns, with their prompts, files and counts")
    .argument("[path...]", "only the turns that changed these files or folders")
    .option("--grep <text>", "only the turns whose prompt holds this text, in any case")
    .option("-n, --limit <n>", "only the latest turns", positive)
    .addOption(
      new Option(
        "--actions",
        "list what you did instead: each keep, undo, redo, rewind, restore and assign",
      ).conflicts(["turn", "grep"]),
    )
    .action(async (given: string[], options: Options, command: Command) => {
      const [{ thread, turn }, { limit, actions, grep }] = [workOf(options), options];
      const session = new Session(command);
      if (actions && given.length > 0)
        throw new Fault("usage", "--actions takes no path.", "Leave out one or the other.");
      if (actions) {
        const done = (await session.call("actions", { thread })).slice(-(limit ?? 0));
        return session.page({ actions: done }, () =>
          done.length > 0 ? done.map(actionRow) : ["No actions yet."],
        );
      }
      const answer = await session.call("log", { thread, turn, limit, grep, paths: session.paths(given) });
      await session.page(answer, () =>
        logRows(answer, turn ? Infinity : 50, Array.isArray(thread) || thread === ALL_THREADS),
      );
    });
}

function logRows({ thread, fork, turns, others }: Log, fileLimit: number, isSeveral: boolean): string[] {
  if (!thread) return [`No turns yet. ${HOW_TO_RECORD}`];
  return [
    isSeveral
      ? `The turns of ${paint("cyan", plain(thread.name))}`
      : `Thread ${paint("cyan", plain(thread.name))}${fork ? `, ${plain(forkWords(fork))}` : ""}`,
    ...turns.flatMap((turn) =>
      turnRows(turnAsOne(turn), fileLimit, isSeveral ? turn.thread.name : undefined),
    ),
    ...(turns.length === 0 ? ["No turn matches."] : []),
    ...otherThreadsRemark(others),
  ];
}

function turnRows(turn: TurnView, fileLimit: number, thread: string | undefined): string[] {
  const { number, prompt, startedAt, endedAt, exitCode, standing, files, folders, notCovered, gaps } = turn;
  const facts = [
    ago(startedAt),
    ...(endedAt === undefined && !turn.failed ? ["not ended"] : []),
    ...(exitCode ? [`exit code ${exitCode}`] : []),
    ...(standing && standing !== "mixed" ? [standing] : []),
  ];
  const remarks = (file: TurnFile): string[] => [
    ...(standing === "mixed"
      ? [paint("dim", file.standing === "mixed" ? STANDINGS.mixed.toLowerCase() : file.standing)]
      : []),
    ...cautions(file),
  ];
  const size = files.length > 0 ? `${plural(files.length, "file")} ${counts(turn)}` : "no files";
  return [
    "",
    `${paint("bold", `Turn ${number}${thread === undefined ? "" : ` of ${plain(thread)}`}`)}  ${size}  ${paint("dim", facts.join(", "))}`,
    ...(prompt ? [`  ${paint("yellow", ">")} ${brief(prompt, 300)}`] : []),
    ...turn.feedback.map((item) => `  ${paint("yellow", "Feedback:")} ${brief(item, 300)}`),
    ...(turn.failed ? [paint("red", `  Failed. ${brief(turn.failed, 500)}`)] : []),
    ...(turn.tryout
      ? [`  ${paint(turn.tryout.passed ? "green" : "red", plain(tryoutWords(turn.tryout)))}`]
      : []),
    ...fileRows([...files, ...folders], remarks, fileLimit),
    ...(fileLimit === Infinity ? closingRows(turn) : []),
    ...gitRows(turn).map((row) => paint("dim", `  ${row}`)),
    ...leftRows(notCovered).map((row) => paint("dim", row)),
    ...cautions({ flags: turn.flags, certainty: "exact" }).map((row) => `  ${row}`),
    ...gaps.map((gap) => paint("yellow", `  Not protected. ${plain(gap)}`)),
  ];
}

/** Each line is set in, so that none can pass for ours. */
function closingRows({ closingMessage }: TurnView): string[] {
  return closingMessage?.split(/\r?\n/).map((line) => `  ${paint("cyan", "<")} ${plain(line)}`) ?? [];
}

function actionRow({ id, at, verb, subject, why, partial, takenBack }: ActionView): string {
  const facts = [
    ago(at),
    ...(partial ? [LEFT_SOME] : []),
    ...(takenBack ? ["taken back"] : []),
    ...(why ? [brief(why, 60)] : []),
  ];
  return `${paint("cyan", String(id).padStart(5))}  ${VERBS[verb].did} ${plain(subject)}  ${paint("dim", facts.join(", "))}`;
}
