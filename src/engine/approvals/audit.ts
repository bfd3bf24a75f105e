import type { DecisionEntry } from "../../history/entry.ts";
import type { Core } from "../core.ts";
import { threadNameOf } from "../review/pending.ts";
import type { Requests } from "../requests.ts";
import { storedCommand } from "../recording/stored-text.ts";
import { ensureThread } from "../recording/threads.ts";
import type { ThreadName, WorkspaceEvent } from "../views.ts";

export function noteDecision(
  core: Core,
  { thread: owner, subject, ...rest }: Requests["noteDecision"],
): ThreadName {
  const thread = ensureThread(core, owner, "");
  core.commit({
    entries: [{ kind: "decision", thread: thread.id, subject: storedCommand(core, subject), ...rest }],
  });
  return threadNameOf(thread);
}

export function decisionEvent(entry: DecisionEntry): Pick<WorkspaceEvent, "summary" | "decision"> {
  const { by, proposal, subject, reason } = entry;
  const summary = `${proposal ? `${proposal} ` : ""}by ${by}: ${subject}${reason ? ` (${reason})` : ""}`;
  return { summary, decision: { by, proposal } };
}
