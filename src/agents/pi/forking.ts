import { createInterface } from "node:readline";
import { z } from "zod";
import { type Forking, messageAt, withAgent } from "../forking.ts";
import { type Framing, rpcOver } from "../rpc.ts";

const Answer = z.object({
  type: z.literal("response"),
  id: z.coerce.number(),
  data: z.unknown().optional(),
  error: z.string().optional(),
});

/** Pi's own protocol has what JSON-RPC has, under other names. */
const COMMANDS: Framing = {
  write(json) {
    const { id, method, params } = JSON.parse(json);
    return `${JSON.stringify({ ...params, id: String(id), type: method })}\n`;
  },
  async *read(input) {
    for await (const line of createInterface({ input })) {
      const { id, data, error } = Answer.safeParse(JSON.parse(line)).data ?? {};
      yield JSON.stringify({ id, result: data, error: error && { message: error } });
    }
  },
};

const Prompts = z.object({ messages: z.array(z.object({ entryId: z.string(), text: z.string() })) });
const Copied = z.object({ cancelled: z.literal(false) });
const State = z.object({ sessionId: z.string() });

export const forking: Forking = {
  cut(point, launch) {
    const args = ["--mode", "rpc", "--offline", "--no-extensions", "--session", point.session];
    return withAgent(launch, args, async (pi) => {
      const ask = rpcOver(pi, COMMANDS);
      if (point.turn === undefined) await ask("clone", {}, Copied);
      else {
        const { messages } = await ask("get_fork_messages", {}, Prompts);
        await ask("fork", { entryId: messageAt(point, messages).entryId }, Copied);
      }
      return { session: (await ask("get_state", {}, State)).sessionId };
    });
  },
  resume: (session) => ["--session", session],
  begin: (session) => ["--session-id", session],
};
