import { z } from "zod";
import type { ChatAnswers, ChatCall, ChatRequests } from "../../api/chat.ts";
import { MAX_PROMPT } from "../../engine/recording/stored-text.ts";
import { Fault } from "../../fault.ts";
import type { Hosts, Sending } from "./hosts.ts";

export interface Caller extends Sending {
  hosts: Hosts;
  root: string;
}

const name = z.string().min(1).max(200);
const message = z.object({
  thread: name.optional(),
  agent: name.optional(),
  text: z
    .string()
    .max(MAX_PROMPT, `a message holds at most ${MAX_PROMPT} characters`)
    .regex(/\S/, "it is empty"),
});
const thread = z.object({ thread: name });

const CALLS: {
  [C in ChatCall]: [
    z.ZodType<ChatRequests[C]>,
    (caller: Caller, request: ChatRequests[C]) => ChatAnswers[C] | Promise<ChatAnswers[C]>,
  ];
} = {
  send: [message, async ({ hosts, root, env }, request) => (await hosts.send(root, request, { env })).begun],
  converse: [
    message,
    async ({ hosts, root, ...sending }, request) => (await hosts.send(root, request, sending)).ended,
  ],
  stop: [thread, ({ hosts, root }, request) => hosts.stop(root, request.thread)],
  agents: [z.object({}), ({ hosts, root, env }) => hosts.links.choices(hosts.asker(root, env))],
  agent: [
    z.object({ agent: name.optional() }),
    ({ hosts, root, env }, { agent }) => hosts.links.titleOf(hosts.asker(root, env), agent),
  ],
  processes: [thread, ({ hosts, root }, request) => hosts.processes(root, request.thread)],
  endProcess: [
    thread.extend({ pid: z.int().positive() }),
    ({ hosts, root }, request) => hosts.endProcess(root, request.thread, request.pid),
  ],
};

export function chatCall(caller: Caller, call: string, request: unknown): Promise<unknown> {
  if (isCall(call)) return answer(caller, call, request);
  throw new Fault("usage", `There is no call /chat/${call}.`, "docs/conversations.md lists them.");
}

function isCall(call: string): call is ChatCall {
  return Object.hasOwn(CALLS, call);
}

async function answer<C extends ChatCall>(
  caller: Caller,
  call: C,
  request: unknown,
): Promise<ChatAnswers[C]> {
  const [schema, run] = CALLS[call];
  const { data, error } = schema.safeParse(request ?? {});
  if (!error) return run(caller, data);
  const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
  throw new Fault("usage", `Nothing was done. ${problems}.`, "Correct it and try again.");
}
