import { z } from "zod";
import { name, paths } from "../fields.ts";

export const RETENTION_REQUESTS = {
  gc: z.object({ dryRun: z.boolean().optional() }),
  forget: z
    .discriminatedUnion("what", [
      z.object({
        what: z.literal("paths"),
        paths: paths.min(1),
        /** Only their earlier versions. They go on being captured. */
        past: z.boolean().optional(),
      }),
      z.object({ what: z.literal("thread"), thread: name }),
      z.object({ what: z.literal("checkpoint"), checkpoint: name }),
      z.object({ what: z.literal("workspace") }),
    ])
    .and(z.object({ dryRun: z.boolean().optional() })),
};
