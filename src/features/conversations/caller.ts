import { z } from "zod";
import { adapters } from "../../agents/adapters.ts";
import { HOSTED_MARK } from "../../agents/post.ts";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import * as field from "../../engine/views/fields.ts";
import { Fault } from "../../fault.ts";
import { type ThreadName, threadNameOf } from "../../history/lookup.ts";

/**
 * For the MCP server: the attached thread that has a call of this tool open.
 * Law: it is never a guess, such as the latest thread.
 */
export const caller = declareCall({
  request: z.object({
    tool: field.name,
    agent: field.name.optional(),
    /** The processes above the one that asks. An editor may run its servers and its hooks from different ones. */
    ancestors: z.array(z.int()).optional(),
  }),
  openTo: "programs",
  run({ history }, { tool, agent, ancestors }): ThreadName {
    const threads = new Set(
      [...history.open].flatMap(({ entry, turn: { thread } }) => {
        if (entry.kind !== "call" || entry.tool !== tool || (agent ?? thread.agent) !== thread.agent)
          return [];
        return entry.pid === undefined || (ancestors?.includes(entry.pid) ?? true) ? thread : [];
      }),
    );
    const [thread] = threads;
    if (thread && threads.size === 1) return threadNameOf(thread);
    if (thread)
      throw new Fault("busy", "Two conversations are calling this tool at once.", "Try again in a moment.");
    throw new Fault(
      "unknown-thread",
      "keepundo cannot tell which conversation this is: no hook has reported the call.",
      "The user can check the hooks with `keepundo doctor`, or start the server with `keepundo mcp -t THREAD`.",
    );
  },
});

/** An editor's terminal can hold an agent's variable too, so that counts only while one of its turns runs. */
export function isAgentAsking({ env, history }: Core): boolean {
  if (env.KEEPUNDO_RUN || env[HOSTED_MARK]) return true;
  const agents = new Set(adapters.flatMap(({ name, commandMark }) => (env[commandMark] ? name : [])));
  return [...history.threads.values()].some(
    (thread) => agents.has(thread.agent ?? "") && thread.turns.at(-1)?.end === undefined,
  );
}
