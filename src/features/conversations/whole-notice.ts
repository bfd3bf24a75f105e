import { existsSync } from "node:fs";
import type { RequestOf } from "../../engine/core/call.ts";
import { linksIn, type Reach } from "../parts/span.ts";
import { takeNotice } from "./notice.ts";

/** The notices of every workspace that a thread has worked in. After a tool call, only of those that this turn has. */
export async function takeWholeNotice(
  reach: Reach,
  request: RequestOf<typeof takeNotice>,
): Promise<{ text?: string }> {
  const { text } = await reach.call(reach.root, takeNotice, request);
  const [links] = await linksIn(reach, reach.root, request.thread);
  const guests = (links?.guests ?? []).filter(
    ({ root, turns }) => (links?.isAtPrompt || turns.includes(links?.turnCount ?? 0)) && existsSync(root),
  );
  const taking = guests.map(async ({ root, thread }) => {
    const notice = await reach.call(root, takeNotice, { thread, ifFeedback: request.ifFeedback });
    return notice.text && `[keepundo] The paths below are in ${root}.\n${notice.text}`;
  });
  // A notice that cannot be taken now stays to be taken later.
  const taken = (await Promise.allSettled(taking)).map((each) => each.status === "fulfilled" && each.value);
  return { text: [text, ...taken].filter(Boolean).join("\n\n") || undefined };
}
