import { turnAsOne } from "../../../engine/views/parts.ts";
import type { TurnReport } from "../../../engine/views/threads.ts";
import { listOf } from "../../../text.ts";
import { MANY_FILES } from "../../flags/signs.ts";

const PATHS_NAMED = 3;
/** Flags that have a sentence of their own. */
const TOLD_APART = new Set(["discarded-work", "sensitive-file", "mass-deletion"]);

/** The one line that the user sees at a turn's end. A turn that changed nothing and missed nothing has none. */
export function turnLine(report: TurnReport): string | undefined {
  const {
    thread,
    number,
    files,
    added,
    removed,
    notCovered,
    byGit,
    flags: turnFlags,
    gaps,
  } = turnAsOne(report);
  const deleted = files.filter(({ status }) => status === "deleted");
  const unsure = files.filter(({ certainty }) => certainty === "unsure" || certainty === "shared");
  const discarded = files.filter(({ flags }) => flags.some(({ kind }) => kind === "discarded-work"));
  const sensitive = files.filter(
    ({ flags, certainty }) => certainty !== "exact" && flags.some(({ kind }) => kind === "sensitive-file"),
  );
  const risky = files.filter(({ flags }) => flags.some(({ kind }) => !TOLD_APART.has(kind)));
  const goneProjects = notCovered.filter((path) => path.removed);
  const uncovered = notCovered.filter((path) => !path.removed);
  const sentences = [
    files.length > 0 && `${count(files)} changed, +${added} -${removed}.`,
    deleted.length >= MANY_FILES && `Warning: ${count(deleted)} deleted.`,
    discarded.length > 0 && `Warning: uncommitted work discarded in ${names(discarded)}.`,
    sensitive.length > 0 && `Warning: a command changed ${names(sensitive)}.`,
    risky.length > 0 && `Flagged: ${names(risky)}.`,
    turnFlags[0] !== undefined && `Warning: ${turnFlags[0].message}`,
    unsure.length > 0 && `Not sure who changed ${names(unsure)}.`,
    ...byGit.map(({ what, files: length }) => `git ${what} changed ${count({ length })}.`),
    goneProjects.length > 0 &&
      `Warning: it removed the project ${names(goneProjects)}. \`keepundo log\` says how to get the files back.`,
    uncovered.length > 0 && `Not covered, so no undo: ${names(uncovered)}.`,
    gaps.length > 0 && `Not protected: ${gaps[0]}`,
    files.length > 0 && `Review: keepundo diff -t ${thread.name} --turn ${number}`,
  ].filter((sentence) => sentence !== false);
  return sentences.length > 0 ? line(sentences.join(" ")) : undefined;
}

export function unprotectedLine(reason: string): string {
  return line(`Not protected: ${reason.replace(/\.?$/, ".")} Run \`keepundo doctor\`.`);
}

/** A file's name must not be able to move the cursor or break the line. */
function line(text: string): string {
  return `keepundo: ${text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "?")}`;
}

function count({ length }: { length: number }): string {
  return length === 1 ? "1 file" : `${length} files`;
}

function names(files: { path: string }[]): string {
  return listOf(
    files.map(({ path }) => path),
    PATHS_NAMED,
  );
}
