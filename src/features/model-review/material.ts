import { z } from "zod";
import { declareCall, type RequestOf } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { recordedPath } from "../../engine/core/recorded-path.ts";
import { redacted } from "../../engine/core/redact.ts";
import type { Shown } from "../../engine/core/shown.ts";
import { contentNow } from "../../engine/core/versions.ts";
import { fileChange, guarded, redactedLine } from "../../engine/reading/change.ts";
import { charsetOf } from "../../engine/reading/charset.ts";
import { review } from "../../engine/reading/review.ts";
import { capture } from "../../engine/recording/capture.ts";
import { isGenerated } from "../../engine/recording/generated.ts";
import { Fault } from "../../fault.ts";
import { describeTurn } from "../../history/author.ts";
import { kindOf } from "../../history/content.ts";
import type { Thread } from "../../history/history.ts";
import { findThread, findTurnIfAny } from "../../history/lookup.ts";
import { pathsOf } from "../../history/select.ts";
import type { Content } from "../../ledger/ledger.ts";
import { rangeWords } from "../../text.ts";
import { committedFiles } from "../pull-requests/branches/committed.ts";
import { spanOf, within } from "../pull-requests/branches/compare.ts";
import { backgroundOf } from "./background.ts";
import { printsOf } from "./exchange/follow.ts";
import type { Exhibit } from "./exchange/split.ts";
import { type CritiqueRecord, type CritiqueSource, type CritiqueTarget, target } from "./requests.ts";
import { committedSources, sendable, workspaceSources } from "./sources.ts";

/** All that a critic may see. Law: none of it comes from a sealed or an ignored file. */
export interface Material extends Pick<CritiqueRecord, "subject" | "thread" | "branch" | "left"> {
  /** The agent that wrote the change, if that is known. */
  author?: string;
  background: string[];
  /** `text` is the file as the change left it, which for an earlier turn is not how it is now. */
  files: (Exhibit & { prints: string[]; text?: string })[];
  /** The files of the copy, to be fetched a few at a time. */
  sources: CritiqueSource[];
}

type Changes = Pick<Material, "files" | "left">;

const CONTEXT = 12;
/** Characters of change in one review: about 100 prompts. */
const MAX_CHANGE = 6_000_000;

/** What a critic may see. */
export const material = declareCall({
  request: target.extend({
    /** It is for a second opinion, which needs no change. */ opinion: z.boolean().optional(),
  }),
  openTo: "features",
  async run(core, given): Promise<Material> {
    const { selection, branch, turn } = given;
    if ([selection, branch, turn].filter((each) => each !== undefined).length > 1)
      throw new Fault(
        "usage",
        "A review is of one thing: lines, a turn, a branch or a pull request.",
        "Name one.",
      );
    const request = { ...given, paths: given.paths?.map((path) => recordedPath(core, path)) };
    const found = await (branch
      ? ofBranch(core, request)
      : selection
        ? ofLines(core, request, selection)
        : ofThread(core, request));
    if (found.files.length > 0 || request.opinion) return found;
    const [first] = found.left;
    const why = first ? ` ${first.path} is left out: ${first.reason}.` : "";
    const hint = "`keepundo diff` shows what is pending. Name a turn, lines or a branch for anything else.";
    throw new Fault("usage", `There is nothing to review in ${found.subject}.${why}`, hint);
  },
});

async function ofThread(core: Core, request: RequestOf<typeof material>): Promise<Material> {
  const thread = findThread(core.history, request.thread);
  const turn = findTurnIfAny(thread, request.turn);
  await capture(core);
  const allowed = await sendable(core, thread.paths);
  const { add, ...changes } = gathering(core, request);
  const paths = new Set(pathsOf(core.ledgers, { thread, turns: turn && [turn], paths: request.paths }));
  for (const path of paths) {
    const { file, partner } = review(core, { thread, turn, kept: request.kept, since: request.since }, path);
    if (file) add(file.shown, allowed.has(path) && allowed.has(file.shown.oldPath ?? path));
    else if (partner) paths.add(partner);
  }
  return {
    ...changes,
    subject: narrowed(turn ? describeTurn(turn) : changesOf(thread, request), request),
    thread: thread.id,
    author: thread.agent,
    background: backgroundOf(core, turn ? [turn] : thread.turns, request.opinion === true),
    sources: await workspaceSources(core, changes.files),
  };
}

async function ofBranch(core: Core, request: CritiqueTarget): Promise<Material> {
  const { head, base, commits, changes: all } = await spanOf(core, request.branch ?? {});
  // The capture is how the project's secrets are known in a committed file.
  await capture(core);
  const { add, ...changes } = gathering(core, request);
  for await (const { shown } of committedFiles(core, within(core, all, request.paths), {})) add(shown, true);
  return {
    ...changes,
    subject: narrowed(`${head.name} against ${base.name}`, request),
    branch: { head: head.name, base: base.name },
    author: [...core.history.threads.values()].at(-1)?.agent,
    background: commits.map(({ subject }) => `Commit: ${redacted(core, subject)}`),
    sources: await committedSources(core, head.commit, changes.files),
  };
}

async function ofLines(
  core: Core,
  request: CritiqueTarget,
  selection: NonNullable<CritiqueTarget["selection"]>,
): Promise<Material> {
  const [path, [from, to]] = [recordedPath(core, selection.path), selection.lines];
  const thread =
    request.thread === undefined
      ? [...core.history.threads.values()].findLast(({ paths }) => paths.has(path))
      : findThread(core.history, request.thread);
  await capture(core);
  const subject = `${rangeWords(selection.lines)} of ${path}`;
  const about = { subject, thread: thread?.id, author: thread?.agent, background: [] };
  const after = contentNow(core, path);
  const shown = guarded(core, { path, before: after, after, splices: [] });
  const reason =
    reasonToLeave(core, shown, (await sendable(core, [path])).has(path)) ??
    (kindOf(after) !== "text" && "it is no text file that keepundo captures");
  if (reason) return { ...about, files: [], left: [{ path, reason }], sources: [] };
  if (from > to || to > after.lines.length)
    throw new Fault(
      "usage",
      `${path} has no lines ${from} to ${to}; it has ${after.lines.length}.`,
      "Name lines that it has.",
    );
  const newStart = Math.max(1, from - CONTEXT);
  const lines = textOf(core, path, after)
    .slice(newStart - 1, to + CONTEXT)
    .map((text, index) => ({ sign: newStart + index >= from && newStart + index <= to ? ">" : " ", text }));
  const files = [
    {
      path,
      about: "review the lines marked >",
      blocks: [{ newStart, lines }],
      prints: printsOf(after.lines),
    },
  ];
  return { ...about, files, left: [], sources: await workspaceSources(core, files) };
}

/** `add` takes a changed file in, or lists why it is left out. */
function gathering(
  core: Core,
  { kinds, paths }: CritiqueTarget,
): Changes & { add: (shown: Shown, allowed: boolean) => void } {
  const { files, left }: Changes = { files: [], left: [] };
  let size = 0;
  const add = (shown: Shown, allowed: boolean): void => {
    const { path, oldPath, status, kind, details, blocks = [] } = fileChange(shown, CONTEXT);
    if (kind === "folder" || (kinds && !kinds.includes(status))) return;
    const reason =
      reasonToLeave(core, shown, allowed) ??
      (isGenerated(shown) && !paths?.includes(path) && "generated; name it to have it reviewed");
    if (reason) return void left.push({ path, reason });
    for (const line of blocks.flatMap(({ lines }) => lines)) {
      line.text = redacted(core, line.text);
      size += line.text.length + 8;
    }
    if (size > MAX_CHANGE)
      throw new Fault(
        "usage",
        "The change is over the limit of 6 MB for one review.",
        "Name some of its paths.",
      );
    const about = [oldPath ? `renamed from ${JSON.stringify(oldPath)}` : status, ...details].join(", ");
    const text =
      kind === "text" && status !== "deleted"
        ? `${textOf(core, shown.path, shown.after).join("\n")}\n`
        : undefined;
    files.push({ path, about, blocks, prints: printsOf(shown.after.lines), text });
  };
  return { files, left, add };
}

function reasonToLeave(
  { coverage }: Core,
  { path, oldPath = path, hidden }: Shown,
  allowed: boolean,
): string | undefined {
  if (hidden) return "sealed";
  if ([path, oldPath].some((each) => coverage.isExcluded(each, false))) return "matches capture.exclude";
  return allowed ? undefined : "ignored by git";
}

function textOf(core: Core, path: string, content: Content): string[] {
  const charset = charsetOf(core, path);
  return content.lines.map((line) => redactedLine(core, line, content, charset));
}

function changesOf({ name }: Thread, { kept, since }: CritiqueTarget): string {
  return `the ${since !== undefined ? "latest " : kept ? "" : "pending "}changes of ${name}`;
}

function narrowed(subject: string, { kinds = [], paths = [] }: CritiqueTarget): string {
  const filters = [...kinds, ...paths.filter(Boolean)];
  return filters.length > 0
    ? `${subject} (${filters.slice(0, 5).join(", ")}${filters.length > 5 ? ", …" : ""})`
    : subject;
}
