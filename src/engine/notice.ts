import { contentOf } from "../history/content.ts";
import type { ActionFile } from "../history/entry.ts";
import type { Action, Thread } from "../history/history.ts";
import { isFolderChange, sameVersion } from "../history/version.ts";
import { diff } from "../ledger/diff.ts";
import type { Core } from "./core.ts";
import type { Requests } from "./requests.ts";
import { threadOf } from "./threads.ts";

const MAX_ACTIONS = 10;
const MAX_FILES = 20;
const MAX_PLACES = 6;

const TOLD_AS: Partial<Record<Action["verb"], string>> = {
  undo: "undid",
  rewind: "undid",
  restore: "restored",
  redo: "took back",
};

/** What the user has taken back since the agent last heard, so that it does not put it back. Each thing is told once. */
export function takeNotice(core: Core, request: Requests["takeNotice"]): { text?: string } {
  const { history } = core;
  const thread = threadOf(history, request.thread);
  if (!thread) return {};
  const news: { action: Action; files: ActionFile[] }[] = [];
  for (const action of history.actions.values()) {
    // An action that was taken back before the agent heard of it is no news, and nor is its redo.
    if (action.seq <= thread.toldUpTo || history.takenBack.has(action.seq)) continue;
    if (action.takesBack !== undefined && action.takesBack > thread.toldUpTo && !action.partial) continue;
    const files = action.files.filter((file) => concerns(file, action, thread));
    if (files.length > 0) news.push({ action, files });
  }
  if (news.length === 0) return {};

  const lines = news
    .slice(-MAX_ACTIONS)
    .flatMap(({ action: { verb, subject, why }, files }) => [
      `The user ${TOLD_AS[verb]} ${subject}.${why ? ` Their reason: ${why}` : ""}`,
      ...files.slice(0, MAX_FILES).map((file) => `- ${file.path}: ${effectOf(core, file)}`),
      ...(files.length > MAX_FILES ? [`- and ${files.length - MAX_FILES} more files`] : []),
    ]);
  const earlier =
    news.length > MAX_ACTIONS ? [`(${news.length - MAX_ACTIONS} earlier actions are not listed.)`] : [];
  core.commit({ entries: [{ kind: "told", thread: thread.id }] });
  const advice =
    "This was deliberate. Read these files again before you edit them, and do not put back what was undone unless the user asks.";
  return {
    text: ["[keepundo] Files have changed since you last saw them.", ...earlier, ...lines, advice].join("\n"),
  };
}

function concerns({ path, write }: ActionFile, action: Action, thread: Thread): boolean {
  if (!write || isFolderChange(write) || sameVersion(write.before, write.after)) return false;
  return action.thread === undefined ? thread.paths.has(path) : action.thread === thread.id;
}

/** Line numbers only: a notice goes into a prompt, and never holds content. */
function effectOf({ ledgers }: Core, { write }: ActionFile): string {
  if (write?.after.kind === "absent") return "removed";
  if (!write || write.before.kind === "absent") return "brought back";
  const lines = [write.before, write.after].map(
    (version) => contentOf(version, ledgers.sources.readBlob).lines,
  );
  const places = diff(lines[0] ?? [], lines[1] ?? []).map(([, , start, end]) =>
    end > start + 1 ? `${start + 1}-${end}` : `${start + 1}`,
  );
  return places.length === 0 || places.length > MAX_PLACES
    ? "changed"
    : `changed at line ${places.join(", ")}`;
}
