import type {
  FileChange,
  Left,
  ThreadName,
  ThreadStatus,
  TurnFile,
  TurnReport,
  TurnView,
} from "../library/views.ts";
import { byFlags } from "../engine/views/flag-order.ts";
import { turnAsOne } from "../engine/views/parts.ts";
import { printedWord } from "../printed-word.ts";
import { firstOf, plural, someOf } from "../text.ts";
import { counts, paint, plain } from "./style.ts";

const LETTERS = { added: "A", deleted: "D", modified: "M", renamed: "R" } as const;
const FLAGGED_ROWS = 5;

export function fileName({ path, oldPath, kind }: FileChange): string {
  return plain((oldPath ? `${oldPath} → ` : "") + path + (kind === "folder" ? "/" : ""));
}

/** One row a file, in columns. Past `limit` the rest are counted. */
export function fileRows<File extends FileChange>(
  files: File[],
  remarks: (file: File) => string[],
  limit = Infinity,
): string[] {
  const shown = files.slice(0, limit);
  const width = shown.reduce((widest, file) => Math.max(widest, Math.min(60, fileName(file).length)), 0);
  const rows = shown.map((file) => {
    const details =
      file.kind === "folder" && file.status !== "modified"
        ? []
        : file.details.map((detail) => paint("dim", plain(detail)));
    const facts = [...(file.added + file.removed > 0 ? [counts(file)] : []), ...details, ...remarks(file)];
    return `  ${LETTERS[file.status]} ${fileName(file).padEnd(width)}  ${facts.join("  ")}`.trimEnd();
  });
  return files.length > limit
    ? [...rows, paint("dim", `  and ${plural(files.length - limit, "more file")}`)]
    : rows;
}

/** What about a thread's change calls for care. */
export function cautions({ flags, certainty }: Pick<TurnFile, "flags" | "certainty">): string[] {
  const doubt = certainty === "unsure" || certainty === "shared" ? [paint("yellow", certainty)] : [];
  return [...doubt, ...flags.map(({ message }) => paint("yellow", `! ${plain(message)}`))];
}

/** The first few flagged files, one row each. */
export function flaggedRows(files: ThreadStatus["flagged"]): string[] {
  const rows = files
    .slice(0, FLAGGED_ROWS)
    .map(({ path, flags }) =>
      paint("yellow", plain(`! ${path}: ${flags.map(({ message }) => message).join(" ")}`)),
    );
  const rest = files.length - rows.length;
  return rest > 0 ? [...rows, paint("dim", `and ${plural(rest, "more flagged file")}`)] : rows;
}

/** The first of many rows. */
export function someRows(rows: string[], most = 20): string[] {
  return firstOf(rows, most, (more) => paint("dim", `  ${more}`));
}

export function leftRows(left: Left[]): string[] {
  return left.map(
    ({ path, reason, advice }) =>
      `  ${plain(`${path && `${path}: `}${reason}${advice ? `; ${advice}` : ""}`)}`,
  );
}

export function otherThreadsRemark(others: ThreadName[]): string[] {
  const names = others.map(({ name }) => `-t ${plain(printedWord(name))}`);
  return names.length > 0
    ? [paint("dim", `Other threads have pending work: ${someOf(names, 8)}. --all-threads takes them in.`)]
    : [];
}

export function unprotectedRows({ gaps }: Pick<TurnReport, "gaps">): string[] {
  return gaps.map((gap) => paint("yellow", `keepundo: this turn is not protected. ${plain(gap)}`));
}

export function gitRows({ byGit, number }: TurnView): string[] {
  const row = ({ what, files }: TurnView["byGit"][number]): string =>
    `Meanwhile, git ${plain(what)} changed ${plural(files, "file")}. \`keepundo restore ${number}\` returns to before the turn.`;
  return byGit.map(row);
}

/** What a turn did, as it ends. */
export function turnEndRows(
  report: TurnReport,
  advice = "Review with `keepundo diff`, then `keepundo keep` or `keepundo undo`.",
): string[] {
  const turn = turnAsOne(report);
  const { number, thread, files, folders, notCovered, gaps } = turn;
  const head = `keepundo: turn ${number} of ${plain(thread.name)}`;
  const uncovered = [
    ...(notCovered.length > 0
      ? [paint("yellow", "Changed, but cannot be undone:"), ...leftRows(notCovered)]
      : []),
    ...gitRows(turn).map((row) => paint("yellow", row)),
    ...cautions({ flags: turn.flags, certainty: "exact" }),
  ];
  if (files.length + folders.length === 0)
    return [
      ...(gaps.length > 0
        ? []
        : [
            `${head} changed ${notCovered.length > 0 ? "no covered file" : uncovered.length > 0 ? "nothing itself" : "nothing"}.`,
          ]),
      ...uncovered,
    ];
  return [
    `${head} changed ${files.length > 0 ? `${plural(files.length, "file")}, ${counts(turn)}` : plural(folders.length, "folder")}`,
    ...fileRows([...files.toSorted(byFlags), ...folders], cautions, 10),
    ...uncovered,
    paint("dim", advice),
  ];
}
