import { turnIn } from "./author.ts";
import type { ActionFile } from "./entry.ts";
import type { Action, Thread } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { isFolderChange, sameVersion } from "./version.ts";

/** An action of the user's, and those of its files that matter to one thread. */
export interface News {
  action: Action;
  files: ActionFile[];
}

/** What the user has done to a thread's files after a moment. */
export function newsSince(ledgers: Ledgers, thread: Thread, since: number): News[] {
  const { actions, takenBack } = ledgers.history;
  const news: News[] = [];
  for (const action of actions.values()) {
    // An action that was taken back before the agent heard of it is no news, and nor is its redo.
    if (action.seq <= since || takenBack.has(action.seq)) continue;
    if (action.takesBack !== undefined && action.takesBack > since && !action.partial) continue;
    const files = action.files.filter((file) => concerns(ledgers, file, action, thread));
    if (files.length > 0) news.push({ action, files });
  }
  return news;
}

/** A fork hears of the turns that it inherits, and nothing of those that it left out. */
function concerns(ledgers: Ledgers, file: ActionFile, action: Action, thread: Thread): boolean {
  const { path, write, switches = {} } = file;
  if (!write || isFolderChange(write) || sameVersion(write.before, write.after)) return false;
  if (action.thread === thread.id) return true;
  if (!thread.paths.has(path)) return false;
  if (action.thread === undefined) return true;
  const ledger = ledgers.of(path);
  const edits = Object.keys(switches).flatMap((id) => ledger.edits.get(id) ?? []);
  return edits.some((edit) => turnIn(thread, ledgers.authorOf(ledger, edit)));
}
