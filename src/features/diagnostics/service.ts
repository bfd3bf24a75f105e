import { z } from "zod";
import { declareCall } from "../../engine/core/call.ts";
import * as field from "../../engine/views/fields.ts";
import type { Caller } from "../../engine/workspaces.ts";
import type { Diagnoser } from "./running/diagnoser.ts";

interface Checking extends Caller {
  diagnoser: Diagnoser;
}

/** `/diagnostics/` */
export const DIAGNOSTICS_SERVICE = {
  /** Answers at once with what is known, or after at most `wait` seconds with a finished check. */
  get: declareCall({
    request: z.object({
      /** With `"*"`, all that have pending work. */
      thread: field.thread,
      wait: z.number().min(0).max(600).optional(),
      /** False for a client that has just had the disk recorded. */
      capture: z.boolean().optional(),
    }),
    openTo: "page",
    run: ({ diagnoser, root }: Checking, request) => diagnoser.get(root, request),
  }),
  /** Every server, and the workspace's languages that have none. `restart` starts those that have run afresh. */
  tools: declareCall({
    request: z.object({ restart: z.boolean().optional() }),
    openTo: "page",
    run: ({ diagnoser, root }: Checking, { restart }) =>
      restart ? diagnoser.restart(root) : diagnoser.tools(root),
  }),
  /** Lets programs run in the workspace, or ends them and takes that back. */
  trust: declareCall({
    request: z.object({ trusted: z.boolean() }),
    openTo: "page",
    lendsEnvTo: "servers",
    choosesPrograms: ({ trusted }) => trusted,
    run: ({ diagnoser, root }: Checking, { trusted }) => diagnoser.trust(root, trusted),
  }),
};
