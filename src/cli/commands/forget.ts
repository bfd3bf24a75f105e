import { existsSync } from "node:fs";
import type { Command } from "commander";
import { Fault } from "../../fault.ts";
import type { Requests } from "../../library/calls.ts";
import type { ForgetReport } from "../../library/views.ts";
import { printedWord } from "../../printed-word.ts";
import { listOf, plural } from "../../text.ts";
import { type AskOptions, confirmed, declined, withAsking } from "../ask.ts";
import { EXIT, Session } from "../session.ts";
import { leftRows } from "../show-files.ts";
import { paint, plain } from "../style.ts";

interface Options extends AskOptions {
  thread?: string;
  checkpoint?: string;
  workspace?: boolean;
  past?: boolean;
}

const THREAD_FILES =
  "The earlier versions of its files go, your own later saves included. The files stay stored as they are now.";

export function forget(program: Command): void {
  withAsking(program.command("forget"))
    .description("erase a path, thread, checkpoint or workspace from the store for good")
    .argument("[paths...]", "files or folders")
    .option("-t, --thread <thread>", "this thread and its forks")
    .option("--checkpoint <name>", "this named checkpoint")
    .option("--workspace", "everything that is stored about this workspace")
    .option("--past", "only the earlier versions of the paths, which go on being captured")
    .action(async (paths: string[], options: Options, command: Command) => {
      const session = new Session(command);
      const request = requestOf(session.paths(paths), options);
      // A project that has been deleted can still be forgotten.
      const where = existsSync(session.folder) ? session.folder : { root: session.folder };
      const plan = await session.call("forget", { ...request, dryRun: true }, where);
      const isThread = request.what === "thread";
      session.say([...planRows(plan), ...(isThread ? [THREAD_FILES] : [])]);
      if (options.dryRun) return session.answer(plan, () => ["Dry run: nothing was erased."]);
      if (!options.yes && !session.interactive) {
        const hint = "Pass --yes, or --dry-run to see what would go.";
        throw new Fault("needs-confirmation", "Nothing was erased, since nobody could be asked.", hint);
      }
      if (!options.yes && !(await confirmed("Erase it? This cannot be undone.", false)))
        return declined(session, "erased");
      const report = await session.call("forget", request, where);
      if (report.left.length > 0) process.exitCode = EXIT.refused;
      session.answer(report, () => outcomeRows(report, isThread));
    });
}

function requestOf(
  paths: string[] | undefined,
  { thread, checkpoint, workspace, past }: Options,
): Requests["forget"] {
  const [request, ...more] = [
    paths && ({ what: "paths", paths, past } as const),
    thread !== undefined && ({ what: "thread", thread } as const),
    checkpoint !== undefined && ({ what: "checkpoint", checkpoint } as const),
    workspace && ({ what: "workspace" } as const),
  ].flatMap((each) => each || []);
  if (request && more.length === 0 && (paths || !past)) return request;
  throw new Fault(
    "usage",
    "Say one thing to forget.",
    "Give paths, or -t THREAD, --checkpoint NAME or --workspace.",
  );
}

function planRows({ subject, versions, pending, excluded, left }: ForgetReport): string[] {
  const some = (paths: string[]): string => plain(listOf(paths, 5));
  return [
    paint(
      "bold",
      `Forget ${plain(subject)}: ${plural(versions, "stored version")}. No file of yours changes.`,
    ),
    ...(pending.length > 0
      ? [paint("yellow", `Pending edits can then no longer be undone in ${some(pending)}.`)]
      : []),
    ...(excluded.length > 0
      ? [`Still on the disk, and added to capture.exclude so that it is not stored again: ${some(excluded)}.`]
      : []),
    ...(left.length > 0 ? ["Stays in the store:", ...leftRows(left)] : []),
  ];
}

function outcomeRows({ left, elsewhere }: ForgetReport, past: boolean): string[] {
  const again = [...(past ? ["--past"] : []), ...left.slice(0, 10).map(({ path }) => printedWord(path))];
  return [
    left.length > 0
      ? `Erased, but for what stays. \`keepundo forget ${plain(again.join(" "))}\` erases that too.`
      : "Erased.",
    ...elsewhere.map(
      (root) =>
        `Another worktree has a store of its own, which takes the same command with -C ${plain(printedWord(root))}.`,
    ),
  ];
}
