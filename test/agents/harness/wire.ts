/** The four wire formats that the agents speak, as far as a scripted model needs them. */

export interface ToolCall {
  name: string;
  /** A string for a free-form tool, such as Codex's `apply_patch`. */
  input: Record<string, unknown> | string;
  namespace?: string;
  /** A call that the agent demands before this one, in an answer of its own. */
  first?: ToolCall;
}

export type Answer = { text: string } | { calls: ToolCall[] };

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

export interface Wire {
  serves: RegExp;
  messages(body: Json): Message[];
  /** The answer as server-sent events. */
  stream(answer: Answer): Json[];
}

// oxlint-disable-next-line typescript/no-explicit-any -- Four outside formats, of which tests read a few fields.
export type Json = any;

let serial = 0;
const anId = (prefix: string) => `${prefix}_${++serial}`;

/** All the text in a message's content, however the format nests it. */
function textOf(content: Json): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  if (content === null || content === undefined) return "";
  return content.text ?? textOf(content.content ?? JSON.stringify(content));
}

const anthropic: Wire = {
  serves: /\/v1\/messages(\?|$)/,
  messages: (body) =>
    body.messages.flatMap(({ role, content }: Json) =>
      [content]
        .flat()
        .map((part) => ({ role: part.type === "tool_result" ? "tool" : role, text: textOf(part) })),
    ),
  stream(answer) {
    const blocks =
      "text" in answer
        ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: answer.text } }]
        : answer.calls.map(({ name, input }) => ({
            start: { type: "tool_use", id: anId("toolu"), name, input: {} },
            delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
          }));
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: anId("msg"),
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [],
      usage,
    };
    return [
      { type: "message_start", message },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: "text" in answer ? "end_turn" : "tool_use" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses: Wire = {
  serves: /\/v1\/responses$/,
  messages: (body) =>
    body.input.map((item: Json) => ({
      role:
        item.role === "developer"
          ? "system"
          : (item.role ?? (item.type.endsWith("output") ? "tool" : "assistant")),
      text: textOf(item.output ?? item),
    })),
  stream(answer) {
    const items =
      "text" in answer
        ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: answer.text }] }]
        : answer.calls.map(({ input, ...tool }) => ({
            ...tool,
            call_id: anId("call"),
            ...(typeof input === "string"
              ? { type: "custom_tool_call", input }
              : { type: "function_call", arguments: JSON.stringify(input) }),
          }));
    const response = { id: anId("resp"), usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    return [
      { type: "response.created", response },
      ...items.map((item) => ({ type: "response.output_item.done", item: { id: anId("item"), ...item } })),
      { type: "response.completed", response },
    ];
  },
};

const gemini: Wire = {
  serves: /:(streamG|g)enerateContent/,
  messages: (body) =>
    body.contents.flatMap(({ role, parts }: Json) =>
      parts.map((part: Json) => ({
        role: part.functionResponse ? "tool" : role === "model" ? "assistant" : role,
        text: textOf(part),
      })),
    ),
  stream(answer) {
    const parts =
      "text" in answer
        ? [answer]
        : answer.calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    return [
      {
        candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
        usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
      },
    ];
  },
};

const chat: Wire = {
  serves: /\/chat\/completions$/,
  messages: (body) =>
    body.messages.map(({ role, content, tool_calls }: Json) => ({
      role,
      text: textOf([content, tool_calls]),
    })),
  stream(answer) {
    const delta =
      "text" in answer
        ? { content: answer.text }
        : {
            tool_calls: answer.calls.map(({ name, input }, index) => ({
              index,
              id: anId("call"),
              type: "function",
              function: { name, arguments: JSON.stringify(input) },
            })),
          };
    const chunk = { id: anId("chat"), object: "chat.completion.chunk", created: 1, model: "scripted" };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: "text" in answer ? "stop" : "tool_calls" }],
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
    ];
  },
};

export const wires = [anthropic, responses, gemini, chat];
