import { z } from "zod";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import * as field from "../../engine/views/fields.ts";
import { threadOf } from "../../engine/recording/threads.ts";
import { kindOf } from "../../history/content.ts";
import { isHosted } from "../../history/forks.ts";
import { type Action, type Thread, waitingFeedback } from "../../history/history.ts";
import { type News, newsSince, sidesOf } from "../../history/news.ts";
import { diff } from "../../ledger/diff.ts";
import type { Content } from "../../ledger/ledger.ts";
import { untoldErrors } from "../diagnostics/errors.ts";
import { feedbackText } from "./feedback-text.ts";
import { retell } from "./retell.ts";

const MAX_ACTIONS = 10;
const MAX_FILES = 20;
const MAX_PLACES = 6;
/** Claude Code passes on no more than 10,000 characters of a hook's answer. */
const RETELLING = 8000;
const HOSTED_RETELLING = 100_000;

const TOLD_AS: Partial<Record<Action["verb"], string>> = {
  undo: "undid",
  rewind: "undid",
  restore: "restored",
  redo: "took back",
};

/** What to tell the agent about the user's undos and feedback. Each thing is told once. */
export const takeNotice = declareCall({
  request: z.object({
    thread: field.owner,
    /** The agent has lost the turns before the latest. */
    replay: z.boolean().optional(),
    /** Only if the user has sent feedback. */ ifFeedback: z.boolean().optional(),
  }),
  openTo: "programs",
  atToolCall: true,
  run(core, request): { text?: string } {
    const thread = threadOf(core.history, request.thread);
    if (!thread) return {};
    const { fork } = thread;
    const isReplay = fork && !thread.home && !fork.retold && fork.binding?.way !== "native";
    const lost = thread.turns.slice(0, request.replay ? -1 : isReplay ? fork.before - 1 : 0);
    const room = isHosted(thread) ? HOSTED_RETELLING : RETELLING;
    const feedback = waitingFeedback(thread);
    if (request.ifFeedback && feedback.length === 0) return {};
    const inFeedback = new Set(feedback.flatMap(({ undone }) => undone));
    const news = newsSince(core.ledgers, thread, thread.toldUpTo).filter(
      ({ action }) => !inFeedback.has(action.seq),
    );
    const errors = untoldErrors(core, thread);
    const parts = [
      retell(core, lost, room),
      takenBack(core, thread, news),
      feedbackText(core, thread, feedback),
      errors.text,
    ].filter(Boolean);
    if (parts.length + feedback.length === 0) return {};
    core.commit({ entries: [{ kind: "told", thread: thread.id }], notes: errors.notes });
    return { text: parts.join("\n\n") || undefined };
  },
});

/** What the user has taken back since the agent last heard, so that it does not put it back. */
function takenBack({ ledgers }: Core, thread: Thread, news: News[]): string | undefined {
  if (news.length === 0) return undefined;

  const lines = news
    .slice(-MAX_ACTIONS)
    .flatMap(({ action, subject, why, files }) => [
      `The user ${TOLD_AS[action.verb]} ${subject}.${why ? ` Their reason: ${why}` : ""}`,
      ...files
        .slice(0, MAX_FILES)
        .map((file) => `- ${file.path}: ${effectOf(sidesOf(ledgers, thread, action, file))}`),
      ...(files.length > MAX_FILES ? [`- and ${files.length - MAX_FILES} more files`] : []),
    ]);
  const earlier =
    news.length > MAX_ACTIONS ? [`(${news.length - MAX_ACTIONS} earlier actions are not listed.)`] : [];
  const advice =
    "This was deliberate. Read these files again before you edit them, and do not put back what was undone unless the user asks.";
  return ["[keepundo] Files have changed since you last saw them.", ...earlier, ...lines, advice].join("\n");
}

/** Line numbers only: a notice goes into a prompt, and never holds content. */
function effectOf({ before, after }: { before: Content; after: Content }): string {
  if (kindOf(after) === "absent") return "removed";
  if (kindOf(before) === "absent") return "brought back";
  const places = diff(before.lines, after.lines).map(({ fromB, toB }) =>
    toB > fromB + 1 ? `${fromB + 1}-${toB}` : `${fromB + 1}`,
  );
  return places.length === 0 || places.length > MAX_PLACES
    ? "changed"
    : `changed at line ${places.join(", ")}`;
}
