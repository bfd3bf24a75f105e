import { z } from "zod";

// The parts of an agent's messages that keepundo uses. Fields and kinds that it does not know are let through unread.

const block = z.object({ type: z.string(), text: z.string().optional() });

export const toolUpdate = z.object({
  toolCallId: z.string().min(1),
  name: z.string().nullish(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  locations: z.array(z.object({ path: z.string() })).nullish(),
  content: z
    .array(
      z.object({
        type: z.string(),
        content: block.optional(),
        path: z.string().optional(),
        oldText: z.string().nullish(),
        newText: z.string().optional(),
        _meta: z.object({ kind: z.unknown() }).partial().nullish(),
      }),
    )
    .nullish(),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
  /** Where Codex puts a command's output. */
  _meta: z.looseObject({ terminal_output_delta: z.object({ data: z.string() }).optional() }).nullish(),
});

const update = z.discriminatedUnion("sessionUpdate", [
  z.object({
    sessionUpdate: z.enum(["agent_message_chunk", "agent_thought_chunk"]),
    content: block,
    messageId: z.string().nullish(),
  }),
  toolUpdate.extend({ sessionUpdate: z.enum(["tool_call", "tool_call_update"]) }),
  z.object({
    sessionUpdate: z.literal("plan"),
    entries: z.array(
      z.object({
        content: z.string(),
        status: z.enum(["pending", "in_progress", "completed"]).catch("pending"),
      }),
    ),
  }),
  z.object({
    sessionUpdate: z.literal("cursor_update"),
    cursorId: z.string(),
    capabilities: z.object({ fork: z.object({}).nullish() }).nullish(),
    anchor: z.object({ type: z.string(), position: z.string().optional() }).nullish(),
  }),
]);

const kinds = z.union(update.options.map(({ shape }) => shape.sessionUpdate));

const notification = z.object({
  sessionId: z.string(),
  update: z.looseObject({ sessionUpdate: z.string() }),
});

export type Update = z.output<typeof update>;
export type ToolUpdate = z.output<typeof toolUpdate>;

/** The parameters of `session/update`. Throws if they are malformed. */
export function updateIn(params: unknown): { session: string; update?: Update } {
  const { sessionId, update: raw } = notification.parse(params);
  return {
    session: sessionId,
    update: kinds.safeParse(raw.sessionUpdate).success ? update.parse(raw) : undefined,
  };
}
