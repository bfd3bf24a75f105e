import { turnIn } from "../history/author.ts";
import { contentOf } from "../history/content.ts";
import type { ActionFile } from "../history/entry.ts";
import type { Action, Thread } from "../history/history.ts";
import { isFolderChange, sameVersion } from "../history/version.ts";
import { diff } from "../ledger/diff.ts";
import type { Core } from "./core.ts";
import type { Requests } from "./requests.ts";
import { retell } from "./retell.ts";
import { threadOf } from "./threads.ts";

const MAX_ACTIONS = 10;
const MAX_FILES = 20;
const MAX_PLACES = 6;
/** Claude Code passes on no more than 10,000 characters of a hook's answer. */
const RETELLING = 8000;

const TOLD_AS: Partial<Record<Action["verb"], string>> = {
  undo: "undid",
  rewind: "undid",
  restore: "restored",
  redo: "took back",
};

/** All that the agent has yet to hear. Each thing is told once. */
export function takeNotice(core: Core, request: Requests["takeNotice"]): { text?: string } {
  const thread = threadOf(core.history, request.thread);
  if (!thread) return {};
  const { fork } = thread;
  const isReplay = fork && !fork.retold && fork.binding?.way !== "native";
  const parts = [isReplay && retell(core, thread, RETELLING), takenBack(core, thread)].filter(Boolean);
  if (parts.length === 0) return {};
  core.commit({ entries: [{ kind: "told", thread: thread.id }] });
  return { text: parts.join("\n\n") };
}

/** What the user has taken back since the agent last heard, so that it does not put it back. */
function takenBack(core: Core, thread: Thread): string | undefined {
  const { history } = core;
  const news: { action: Action; files: ActionFile[] }[] = [];
  for (const action of history.actions.values()) {
    // An action that was taken back before the agent heard of it is no news, and nor is its redo.
    if (action.seq <= thread.toldUpTo || history.takenBack.has(action.seq)) continue;
    if (action.takesBack !== undefined && action.takesBack > thread.toldUpTo && !action.partial) continue;
    const files = action.files.filter((file) => concerns(core, file, action, thread));
    if (files.length > 0) news.push({ action, files });
  }
  if (news.length === 0) return undefined;

  const lines = news
    .slice(-MAX_ACTIONS)
    .flatMap(({ action: { verb, subject, why }, files }) => [
      `The user ${TOLD_AS[verb]} ${subject}.${why ? ` Their reason: ${why}` : ""}`,
      ...files.slice(0, MAX_FILES).map((file) => `- ${file.path}: ${effectOf(core, file)}`),
      ...(files.length > MAX_FILES ? [`- and ${files.length - MAX_FILES} more files`] : []),
    ]);
  const earlier =
    news.length > MAX_ACTIONS ? [`(${news.length - MAX_ACTIONS} earlier actions are not listed.)`] : [];
  const advice =
    "This was deliberate. Read these files again before you edit them, and do not put back what was undone unless the user asks.";
  return ["[keepundo] Files have changed since you last saw them.", ...earlier, ...lines, advice].join("\n");
}

/** A fork hears of the turns that it inherits, and nothing of those that it left out. */
function concerns({ ledgers }: Core, file: ActionFile, action: Action, thread: Thread): boolean {
  const { path, write, switches = {} } = file;
  if (!write || isFolderChange(write) || sameVersion(write.before, write.after)) return false;
  if (action.thread === thread.id) return true;
  if (!thread.paths.has(path)) return false;
  const ledger = ledgers.of(path);
  const edits = Object.keys(switches).flatMap((id) => ledger.edits.get(id) ?? []);
  return action.thread === undefined || edits.some((edit) => turnIn(thread, ledgers.authorOf(ledger, edit)));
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
