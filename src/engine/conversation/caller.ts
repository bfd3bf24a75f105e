import { Fault } from "../../fault.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import { threadNameOf } from "../review/pending.ts";
import type { ThreadName } from "../views.ts";

/** The attached thread that has a call of this tool open. Law: it is never a guess, such as the latest thread. */
export function caller({ history }: Core, { tool, agent, ancestors }: Requests["caller"]): ThreadName {
  const threads = new Set(
    [...history.open].flatMap(({ entry, turn: { thread } }) => {
      if (entry.kind !== "call" || entry.tool !== tool || (agent ?? thread.agent) !== thread.agent) return [];
      return entry.pid === undefined || ancestors.includes(entry.pid) ? thread : [];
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
}
