import { Fault } from "../../fault.ts";
import { asOne, findThreads } from "../../history/group.ts";
import { membersOf, type Thread } from "../../history/history.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { linesWithin } from "../../history/line-ranges.ts";
import { nameOfEdit } from "../../history/mark.ts";
import { scoped } from "../../history/scope.ts";
import { findHunks, pathsOf, type Selection } from "../../history/select.ts";
import { listOf } from "../../text.ts";
import type { Core } from "../core/core.ts";
import { recordedPath } from "../core/recorded-path.ts";
import { lastDiff } from "../reading/last-diff.ts";
import { aimOf } from "../reading/scope-of.ts";
import type { ActionRequest } from "../views/action-requests.ts";

type Selecting = Extract<ActionRequest, { verb: "keep" | "undo" | "assign" }>;

export function hasSelector({ paths, hunks, ranges, turn, all }: Selecting): boolean {
  return (paths ?? hunks ?? ranges ?? turn) !== undefined || all === true;
}

export function selectionOf(core: Core, request: Selecting): Selection {
  const { ledgers } = core;
  const { hunks, lines, paths, ranges, since } = request;
  if (paths?.length === 0 || hunks?.length === 0 || (lines && !hunks)) {
    const hint = "Name at least one path or hunk; lines need their hunks.";
    throw new Fault("usage", "The selection is empty.", hint);
  }
  if (ranges && (hunks ?? request.turn) !== undefined) {
    const message = "A range of lines takes what is pending there, whatever its hunk or turn.";
    throw new Fault("usage", message, "Name the lines alone, or the file with the hunk or turn.");
  }
  if (lines?.revision && lines.revision !== ledgers.revisionOf(recordedPath(core, lines.path))) {
    const message = `${lines.path} has changed since its lines were picked. Nothing was written.`;
    throw new Fault("stale", message, "Pick them again.");
  }
  const named = ranges ? [...(paths ?? []), ...ranges.map(({ path }) => path)] : paths;
  const { thread, turns } = aimOf(core, { ...request, paths: named });
  const selection = {
    thread,
    turns,
    since,
    paths: paths?.map((path) => recordedPath(core, path)),
    hunks,
    lines: lines && { ...lines, path: recordedPath(core, lines.path) },
    ranges: ranges?.map((range) => ({ ...range, path: recordedPath(core, range.path) })),
  };
  return request.thread === undefined && !turns ? inAnyThread(core, selection) : selection;
}

/** A hunk's id, or a line of a file, says whose it is. So where other threads have more of what is named, all are meant. */
function inAnyThread({ history, ledgers }: Core, selection: Selection): Selection {
  const { hunks, ranges = [], paths } = selection;
  if (!(hunks ?? (ranges.length > 0 && !paths)) || history.threads.size === 1) return selection;
  const foundIn = (candidate: Selection): number => {
    try {
      if (hunks) return findHunks(ledgers, candidate, pathsOf(ledgers, candidate), hunks).length;
      return ranges.reduce((sum, range) => {
        const file = scoped(ledgers, ledgers.of(range.path), { thread: candidate.thread });
        const { added, removed } = linesWithin(file, [range]).lines;
        return sum + added.length + removed.length;
      }, 0);
    } catch (error) {
      if (error instanceof Fault && ["unknown-hunk", "unknown-path"].includes(error.code)) return 0;
      throw error;
    }
  };
  const own = foundIn(selection);
  if (own === hunks?.length) return selection;
  const inAll = { ...selection, thread: findThreads(history, ALL_THREADS) };
  return foundIn(inAll) > own ? inAll : selection;
}

/** The edits that the person's last diff showed, of the threads that a request names, and words for what has come since. */
export function lastDiffSelection(
  core: Core,
  request: Selecting,
): { selection: Selection; notes: string[] } | undefined {
  const last = lastDiff(core);
  if (!last?.threads.length) return undefined;
  const asked = findThreads(core.history, request.thread ?? ALL_THREADS);
  if (request.thread !== undefined && !last.covers(asked)) return undefined;
  const thread = request.thread === undefined ? asOne(core.history, last.threads) : asked;
  const noteOn = (member: Thread): string[] => {
    const newer = last.newerIn(member).sort();
    return newer.length > 0
      ? [`New since that diff, and still pending in ${member.name}: ${listOf(newer, 5)}.`]
      : [];
  };
  return {
    selection: { thread, only: (edit) => last.showed(nameOfEdit(edit)) },
    notes: membersOf(asked).flatMap(noteOn),
  };
}
