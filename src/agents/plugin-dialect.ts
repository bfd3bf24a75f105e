/** The payloads that our own plugins send, in whichever agent they run. */
import { z } from "zod";
import type { AgentEvent, PayloadOwner, ReportedCall } from "./event.ts";

type PluginHook = "start" | "prompt" | "before" | "approved" | "after" | "idle" | "interrupt";

const Envelope = z.object({
  session: z.string().min(1),
  parent: z.string().optional(),
  cwd: z.string().min(1),
});
const Prompt = z.object({ prompt: z.string(), key: z.string() });
const ToolUse = z.object({ id: z.string(), tool: z.string(), args: z.unknown() });
const Approval = z.object({ id: z.string(), at: z.number() });
const CallEnding = z.object({
  outcome: z.enum(["done", "failed", "denied"]),
  exitCode: z.int().optional().catch(undefined),
});
const TurnEnding = z.object({ message: z.string().optional(), failed: z.literal(true).optional() });

/** All that the policy needs of a call. It is judged even if the rest of its payload is malformed. */
export const WantedCall = z.object({ tool: z.string().catch(""), args: z.unknown().optional() });

export function pluginOrigin(payload: unknown): PayloadOwner {
  const { session, parent, cwd } = Envelope.parse(payload);
  return parent ? { session: parent, subagent: session, cwd } : { session, cwd };
}

export function pluginTranslations(
  callOf: (tool: string, args: unknown, id: string, payload: unknown) => ReportedCall | undefined,
): Record<PluginHook, (payload: unknown) => AgentEvent[]> {
  function callsIn(payload: unknown): ReportedCall[] {
    const { id, tool, args } = ToolUse.parse(payload);
    const call = callOf(tool, args, id, payload);
    return call ? [call] : [];
  }
  return {
    start: () => [{ kind: "session-start" }],
    prompt: (payload) => [{ kind: "turn-start", ...Prompt.parse(payload) }],
    before: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
    approved(payload) {
      const { id, at } = Approval.parse(payload);
      return [{ kind: "call-run", call: { id }, at }];
    },
    after: (payload) =>
      callsIn(payload).map((call) => ({ kind: "call-end", call, ...CallEnding.parse(payload) })),
    idle: (payload) => [{ kind: "turn-end", ...TurnEnding.parse(payload) }],
    interrupt: () => [{ kind: "interrupt" }],
  };
}
