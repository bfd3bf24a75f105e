import type { PageMethod } from "../../api/page.ts";

// A workspace answers one call at a time. These run git for a button or a badge, and would hold up the lines that the user came for.
const CAN_WAIT = new Set<PageMethod>(["uncommitted", "nextStep", "tryoutResults"]);

let diffs: Promise<unknown> = Promise.resolve();

/** Sends a call, after the diffs that were asked for in the same moment if it can wait for those. */
export async function diffFirst<Answer>(method: PageMethod, send: () => Promise<Answer>): Promise<Answer> {
  if (CAN_WAIT.has(method)) {
    // The second round is for the lines of the list that came in the first.
    for (let round = 0; round < 2; round++)
      await new Promise((resolve) => setTimeout(resolve)).then(() => diffs);
    return send();
  }
  const answer = send();
  if (method === "diff") diffs = Promise.allSettled([answer]);
  return answer;
}
