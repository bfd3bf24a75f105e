import { type Command, Option } from "commander";
import { diffAsOne } from "../../engine/views/parts.ts";
import type { Diff, FileDiff, Patch } from "../../library/views.ts";
import { printedWord } from "../../printed-word.ts";
import { plural, someOf } from "../../text.ts";
import { worktreeThreadRows } from "../worktrees/in-worktree.ts";
import { wholeNumber, withWork, workOf, type WorkOptions } from "../options.ts";
import { Session } from "../session.ts";
import { CONTEXT, fileDiffRows } from "../show-diff.ts";
import { cautions, fileRows, otherThreadsRemark } from "../show-files.ts";
import { counts, paint, plain, useColourOn } from "../style.ts";

interface Options extends WorkOptions {
  reveal?: boolean;
  stat?: boolean;
  nameOnly?: boolean;
  ignoreAllSpace?: boolean;
  unified?: number;
}

export function diff(program: Command): void {
  withWork(program.command("diff"), "what these turns did, kept hunks too")
    .description("show pending changes; in a pipe, as a patch that `git apply` takes")
    .argument("[path...]", "only these files or folders")
    .option("--stat", "only each file's counts")
    .addOption(new Option("--name-only", "only the files' paths").conflicts("stat"))
    .option("-w, --ignore-all-space", "leave out lines that differ only in white space")
    .option("-U, --unified <n>", `lines around each change (default: ${CONTEXT})`, wholeNumber)
    .option("--reveal", "show the content of sealed files")
    .action(async (paths: string[], options: Options, command: Command) => {
      const session = new Session(command);
      const isList = options.stat ?? options.nameOnly;
      const request = {
        ...workOf(options),
        reveal: options.reveal,
        paths: session.paths(paths),
        ignoreSpace: options.ignoreAllSpace,
        context: isList ? undefined : (options.unified ?? CONTEXT),
        reader: "person" as const,
      };
      const awayRows = async ({ thread }: Pick<Diff, "thread">): Promise<string[]> =>
        thread && !options.allThreads ? [] : worktreeThreadRows(session);
      if (!isList && !session.json && !process.stdout.isTTY) {
        const patch = await session.call("patch", request);
        process.stdout.write(Buffer.from(patch.base64, "base64"));
        useColourOn(process.stderr);
        return session.remark([...elsewhereRows(patch), ...(await awayRows(patch))]);
      }
      const answer = await session.call("diff", request);
      const away = await awayRows(answer);
      if (!options.nameOnly) return session.page(answer, () => [...diffRows(answer, options.stat), ...away]);
      // As in a patch, a script gets no path of another workspace.
      const listed = process.stdout.isTTY ? diffAsOne(answer) : answer;
      session.answer(answer, () => listed.files.map(({ path }) => plain(path)).sort());
      if (!session.json)
        session.remark([
          ...elsewhereRows({ ...listed, parts: listed.parts?.filter(({ files }) => files.length > 0) }),
          ...away,
        ]);
    });
}

export function diffRows(inParts: Diff, onlyCounts = false): string[] {
  const answer = diffAsOne(inParts);
  const { thread, threads, files, folders } = answer;
  const all = [...files, ...folders];
  const names = threads?.length
    ? someOf(
        threads.map(({ name }) => name),
        5,
      )
    : thread?.name;
  const where = names === undefined ? "" : ` in ${plain(names)}`;
  const advice = paint("dim", "`keepundo keep` and `keepundo undo` take a path, FILE:LINE or --hunk ID.");
  const remarks = (file: FileDiff): string[] => [
    ...(threads ? [paint("dim", plain(threadsOf(file).join(", ")))] : []),
    ...cautions({ flags: file.flags, certainty: "exact" }),
  ];
  return [
    ...(onlyCounts
      ? fileRows(all, remarks)
      : all.flatMap((file) => fileDiffRows(file, threads !== undefined))),
    all.length > 0
      ? `${plural(files.length, "file")}${where}, ${counts(answer)}.${onlyCounts ? "" : ` ${advice}`}`
      : `Nothing ${answer.spaceIgnored ? "else " : ""}is pending${where}.`,
    ...elsewhereRows(answer),
  ];
}

function threadsOf({ hunks }: FileDiff): string[] {
  return [...new Set(hunks.flatMap(({ by }) => by.map(({ thread }) => thread.name)))];
}

function elsewhereRows({ parked, spaceIgnored, others, parts = [] }: Omit<Patch, "base64">): string[] {
  const names = plain(someOf(parked, 5));
  return [
    ...(parked.length > 0 ? [paint("dim", `Parked by a git stash or branch switch: ${names}`)] : []),
    ...(spaceIgnored
      ? [paint("yellow", `Changes of white space are not shown in ${plain(someOf(spaceIgnored, 5))}.`)]
      : []),
    ...parts.map(({ root }) =>
      paint(
        "yellow",
        plain(`More of this work is in another workspace: keepundo -C ${printedWord(root)} diff`),
      ),
    ),
    ...otherThreadsRemark(others),
  ];
}
