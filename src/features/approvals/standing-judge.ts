import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../../agents/adapter.ts";
import { adapters } from "../../agents/adapters.ts";
import type { HookReply, Report } from "../../agents/event.ts";
import { AGENT_PID } from "../../agents/post.ts";
import { readInstallation } from "../../agents/setup/installation.ts";
import type { RequestOf } from "../../engine/core/call.ts";
import { workspaceRoot } from "../../engine/core/locate.ts";
import { withoutSecrets } from "../../engine/core/stored-text.ts";
import { ifReadable } from "../../fault.ts";
import type { Places } from "../../places.ts";
import type { CommandClass, Decision, Shell } from "../../policy/index.ts";
import type { noteDecision } from "./audit.ts";
import { Judge } from "./judge.ts";
import { decisionOn, type Note, noteOn, permissionFor } from "./outcomes.ts";
import { questionOf, replyTo } from "./question.ts";

/** A judge that counts the files with our hooks among keepundo's own: where setup put them, and where it would. */
export function judgeFor(places: Places): Judge {
  const attachments = ifReadable(() => readInstallation(places))?.attachments ?? [];
  const files = adapters.flatMap((adapter) => {
    const folders = attachments.filter(({ agent }) => agent === adapter.name).map(({ folder }) => folder);
    const names = [adapter.file, adapter.companion?.file ?? []].flat();
    return [...folders, adapter.folder({}, homedir())].flatMap((folder) =>
      names.map((name) => join(folder, name)),
    );
  });
  return new Judge(places, [...new Set(files)]);
}

/** The policy, run in the hook's own process. With no daemon to hold it, a call that would wait is denied. */
export function decideAlone(
  places: Places,
  adapter: Adapter,
  { session = "unknown", cwd = process.cwd(), toolRequest }: Partial<Report> = {},
  cause = "",
): { reply: HookReply; held?: boolean; decision?: RequestOf<typeof noteDecision> } {
  const question = !toolRequest?.again
    ? questionOf(places, adapter, { session, cwd, toolRequest }, process.env[AGENT_PID])
    : undefined;
  if (!question) return { reply: {} };
  const ruling = judgeFor(places).rule(question);
  const note: Note | undefined = ruling.holds
    ? { outcome: "denied", by: "restart", reason: cause }
    : noteOn(ruling);
  const decision = note && decisionOn(question, note);
  if (decision)
    decision.subject = withoutSecrets(decision.subject, (path) => ruling.isSecret(join(question.root, path)));
  const reason =
    `This call needs the user's approval, which keepundo cannot wait for now, so it did not run. ${ruling.reason} ` +
    `${cause} You may try it once more; if that fails too, ask the user to run \`keepundo doctor\`.`;
  return {
    reply: replyTo(ruling.holds ? { answer: "deny", reason } : permissionFor(ruling), toolRequest),
    held: ruling.holds,
    decision,
  };
}

export interface Explanation {
  class: CommandClass;
  reason: string;
  /** What an attached agent's new thread would get in this folder. */
  decision: Pick<Decision, "answer" | "cause" | "reason">;
}

/** It needs no daemon, so an agent can ask from inside its sandbox. */
export function explain(places: Places, cwd: string, command: string, shell: Shell): Explanation {
  const asker = { root: workspaceRoot(places, cwd), thread: "", agent: "", cwd, tool: "" };
  const { line, answer, cause, reason } = judgeFor(places).rule({
    ...asker,
    intent: { kind: "command", command, shell },
  });
  return { class: line?.class ?? "ask", reason: line?.reason ?? reason, decision: { answer, cause, reason } };
}
