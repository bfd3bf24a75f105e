import { z } from "zod";
import { declareCall } from "../../engine/core/call.ts";
import * as field from "../../engine/views/fields.ts";
import type { Caller } from "../../engine/workspaces.ts";
import { Fault } from "../../fault.ts";
import { projectCheck } from "./check.ts";
import { ownLaunch } from "./searching/own-launch.ts";
import type { Searcher } from "./searching/searcher.ts";

interface Searching extends Caller {
  searcher: Searcher;
}

/**
 * `/tryouts/`. The page can start no process, so the daemon runs its searches.
 * Law: no call takes a command to run, and none is on the socket, which an agent can reach from its sandbox.
 * Nor can it get the page's token there, or change the check: see api/proof.ts.
 */
export const TRYOUTS_SERVICE = {
  /** Answers once it has begun. `shown` is the check's line as the user saw it, and is only compared. */
  start: declareCall({
    request: z.strictObject({ shown: z.string() }),
    openTo: "only-page",
    async run({ workspaces, searcher, root }: Searching, { shown }): Promise<void> {
      const env = workspaces.envOf(root);
      if (!env)
        throw new Fault(
          "failed",
          "The check needs your terminal's PATH and variables. keepundo holds those only in memory, and has none for this workspace.",
          `Run \`keepundo\` in ${root}, then try again.`,
        );
      const check = await workspaces.call(root, projectCheck, {}, { env });
      searcher.start(root, { check, shown, launch: ownLaunch(env, workspaces.places.data) });
    },
  }),
  latest: declareCall({
    request: field.nothing,
    openTo: "only-page",
    run: ({ searcher, root }: Searching) => searcher.latest(root),
  }),
  stop: declareCall({
    request: field.nothing,
    openTo: "only-page",
    run: ({ searcher, root }: Searching) => searcher.stop(root),
  }),
  forget: declareCall({
    request: field.nothing,
    openTo: "only-page",
    run: ({ searcher, root }: Searching) => searcher.forget(root),
  }),
};
