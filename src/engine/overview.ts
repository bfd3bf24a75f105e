import { z } from "zod";
import { findThreads, latestFirst } from "../history/group.ts";
import type { Thread } from "../history/history.ts";
import { requestOf } from "../history/prompts.ts";
import { always, declareCall } from "./core/call.ts";
import * as field from "./views/fields.ts";
import { bookmarkOf } from "./reading/bookmark.ts";
import { otherThreads } from "./reading/pending.ts";
import { tallyOf } from "./reading/tally.ts";
import { tryCapture, QUICK } from "./recording/capture.ts";
import { threadStatus } from "./status.ts";
import type { Overview } from "./views/threads.ts";

const PROMPT_START = 120;

/** One thread or several as one, and how far its review has come. */
export const overview = declareCall({
  request: z.object({ thread: field.threads }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Overview> {
    const thread = findThreads(core.history, request.thread);
    if (core.tree.root) await tryCapture(core, QUICK);
    return {
      ...threadStatus(core, thread),
      tally: tallyOf(core, thread),
      ...promptsOf(thread),
      bookmark: bookmarkOf(core, thread),
      others: otherThreads(core, thread),
      members:
        thread.members &&
        latestFirst(core.history, thread).map((member) => ({
          ...threadStatus(core, member),
          ...promptsOf(member),
        })),
    };
  },
});

function promptsOf({ turns }: Thread): Pick<Overview, "prompts" | "requests"> {
  return {
    prompts: turns.map(({ entry }) => entry.prompt.slice(0, PROMPT_START)),
    requests: turns.map((turn) => requestOf(turn).slice(0, PROMPT_START)),
  };
}
