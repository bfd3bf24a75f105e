import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import type { Message } from "../api/protocol.ts";
import { Fault, faultData } from "../fault.ts";

const MAX_BODY_BYTES: number = 64 * 1024 * 1024;

export function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else reject(new Fault("usage", "The request is over the 64 MB limit.", "Send less at a time."));
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}

export function parsed<T>(schema: z.ZodType<T>, body: string): T {
  try {
    return schema.parse(JSON.parse(body));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : "it is not JSON";
    throw new Fault("usage", `Bad request: ${problem}.`, "docs/library.md describes the daemon's API.");
  }
}

/** Answers in JSON lines: whatever `work` sends on the way, then its answer or its fault. */
export async function reply(
  response: ServerResponse,
  work: (send: (message: Message) => void) => unknown,
): Promise<void> {
  const line = (message: Message): string => `${JSON.stringify(message)}\n`;
  response.setHeader("content-type", "application/x-ndjson");
  try {
    response.end(line({ answer: await work((message) => response.write(line(message))), done: true }));
  } catch (error) {
    response.end(line({ error: faultData(error) }));
  }
}

/** Given when the client goes away before its answer. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const hungUp = new AbortController();
  response.on("close", () => response.writableEnded || hungUp.abort());
  return hungUp.signal;
}
