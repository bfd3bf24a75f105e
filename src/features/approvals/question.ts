import { resolve } from "node:path";
import type { Adapter } from "../../agents/adapter.ts";
import { agentProcess, commandLinesOf } from "../../agents/agent-process.ts";
import type { HookReply, Report, ToolRequest } from "../../agents/event.ts";
import type { Question, Permission } from "../../agents/intent.ts";
import { conversationRoot } from "../../engine/core/locate.ts";
import type { Places } from "../../places.ts";

export function questionOf(
  places: Places,
  adapter: Adapter,
  { session, cwd, toolRequest }: Omit<Report, "events">,
  pid: string | undefined,
): Question | undefined {
  if (!toolRequest) return undefined;
  const { tool, intent, folder = "", headless, patienceSeconds } = toolRequest;
  const prompts = (): boolean => toolRequest.prompts?.(agentProcess(pid)) ?? false;
  const isHeadless = (): boolean =>
    headless ?? commandLinesOf(adapter.name, pid).some((words) => adapter.isHeadless?.(words));
  const thread = { agent: adapter.name, session };
  let root = resolve(cwd);
  try {
    root = conversationRoot(places, cwd, thread);
  } catch {
    // The folder is gone or the disk is full. Recording reports that; the policy must hold all the same.
  }
  return {
    root,
    thread,
    agent: adapter.name,
    prompts,
    isHeadless,
    patienceSeconds,
    cwd: resolve(cwd, folder),
    tool,
    intent,
  };
}

export function replyTo({ answer, reason }: Permission, toolRequest: ToolRequest | undefined): HookReply {
  if (answer === "none" || (answer === "allow" && toolRequest?.restrained)) return {};
  return { permission: { answer: answer === "written" ? "deny" : answer, reason: `[keepundo] ${reason}` } };
}
