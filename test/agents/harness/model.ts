import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Answer, type Json, type Message, type ToolCall, wires } from "./wire.ts";

/** One answer of the model: a tool call, several at once, words, or a function that first does something else. */
export type Move = string | ToolCall | ToolCall[] | (() => Promise<ToolCall | ToolCall[] | void>);

export interface ModelRequest {
  messages: Message[];
  body: Json;
}

/** What the model says when a script has run out. */
export const LAST_WORDS = "That is all.";

/**
 * A model on loopback that plays one script per prompt. A request follows the script of the last prompt in
 * it, so subagents and several agents can share one model.
 */
export class ScriptedModel {
  /** Every request that belonged to a conversation, oldest first. */
  readonly requests: ModelRequest[] = [];
  readonly #scripts = new Map<string, Move[]>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
  });

  static async start() {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  on(prompt: string, ...moves: Move[]) {
    this.#scripts.set(prompt, moves);
  }

  /** The whole conversation as the model last received it. */
  get heard() {
    return (this.requests.at(-1)?.messages ?? []).map((message) => message.text).join("\n");
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const url = request.url ?? "";
    const wire = wires.find((wire) => wire.serves.test(url));
    if (!wire) return void response.writeHead(404).end();
    const body: Json = await json(request);
    const answer = isAside(body)
      ? { text: "Aside" }
      : await this.#answer({ messages: wire.messages(body), body });
    const events = wire.stream(answer);
    if (url.includes(":generateContent")) {
      return void response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify(events[0]));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(url.endsWith("/completions") ? "data: [DONE]\n\n" : "");
  }

  async #answer(request: ModelRequest): Promise<Answer> {
    this.requests.push(request);
    const newestFirst = [...this.#scripts].reverse();
    const script = request.messages
      .filter((message) => message.role === "user")
      .map((message) => newestFirst.find(([prompt]) => message.text.includes(prompt)))
      .findLast((found) => found !== undefined);
    const move = script?.[1].shift();
    if (typeof move === "string") return { text: move };
    const calls = typeof move === "function" ? await move() : move;
    if (!calls) return endOf(request.body);
    if (Array.isArray(calls) || !calls.first) return { calls: [calls].flat() };
    script?.[1].unshift({ ...calls, first: undefined });
    return { calls: [calls.first] };
  }
}

/** Cline, left to itself, asks again and again until the model ends the turn with a tool. */
function endOf(body: Json): Answer {
  const name = "submit_and_exit";
  return body.tools?.some((tool: Json) => tool.function?.name === name)
    ? { calls: [{ name, input: { summary: LAST_WORDS, verified: true } }] }
    : { text: LAST_WORDS };
}

/** A request for a title or the like, which must not use up a move. */
function isAside(body: Json): boolean {
  const format = body.output_config?.format ?? body.text?.format ?? body.response_format;
  const hasTools =
    body.tools?.length > 0 || body.input?.some(({ type }: Json) => type === "additional_tools");
  return !hasTools || format?.type === "json_schema";
}
