/** The hook format that Claude Code began, and that Codex and Gemini CLI follow. */
import { z } from "zod";
import type { Handler, Hooks, Launcher, Translations } from "./adapter.ts";
import type { PayloadOwner, HookReply } from "./event.ts";

const Envelope = z.object({
  session_id: z.string().min(1),
  cwd: z.string().min(1),
  transcript_path: z.string().nullish(),
  agent_id: z.string().nullish(),
});

/** All that the policy needs of a call. It is judged even if the rest of its payload is malformed. */
export const WantedTool = z.object({ tool_name: z.string().catch(""), tool_input: z.unknown().optional() });

export function originOf(payload: unknown): PayloadOwner {
  const { session_id, cwd, transcript_path, agent_id } = Envelope.parse(payload);
  return {
    session: session_id,
    subagent: agent_id ?? undefined,
    cwd,
    transcript: transcript_path ?? undefined,
  };
}

export function answerOf(
  hook: string,
  { context, message, permission, goOn }: HookReply,
): object | undefined {
  if (goOn) return { decision: "block", reason: goOn };
  if (permission) return { hookSpecificOutput: { hookEventName: hook, ...permissionKeys(permission) } };
  if (context) return { hookSpecificOutput: { hookEventName: hook, additionalContext: context } };
  return message ? { systemMessage: message } : undefined;
}

/** For an agent that takes a yes only when it is about to ask its user, in the hook `PermissionRequest`. */
export function answerOnRequest(hook: string, reply: HookReply): object | undefined {
  if (reply.permission?.answer !== "allow") return answerOf(hook, reply);
  return hook === "PermissionRequest"
    ? { hookSpecificOutput: { hookEventName: hook, decision: { behavior: "allow" } } }
    : undefined;
}

export function permissionKeys({ answer, reason }: NonNullable<HookReply["permission"]>): object {
  return { permissionDecision: answer, permissionDecisionReason: reason };
}

export function handlersFor(
  translations: Translations,
  launcher: Launcher,
  options: (hook: string) => Partial<Handler>,
): Hooks {
  const isStrict = Object.keys(translations).some((hook) => options(hook).onFailure === "block");
  const handlers = Object.keys(translations).map((hook): [string, Handler] => [
    hook,
    {
      type: "command",
      command: isStrict ? launcher.guardedCommand(hook) : launcher.command(hook),
      ...options(hook),
    },
  ]);
  return { kind: "merged", handlers: Object.fromEntries(handlers) };
}
