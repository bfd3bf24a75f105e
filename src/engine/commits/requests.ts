import { z } from "zod";
import { name, paths, thread, turn, writing } from "../fields.ts";

const forGit = z.object({
  verb: z.enum(["stage", "commit"]),
  thread,
  /** This turn's lines, kept or not. Without it, the thread's kept lines. */
  turn: turn.optional(),
  paths: paths.optional(),
  partial: writing.partial,
  preview: writing.preview,
});

export const COMMIT_REQUESTS = {
  uncommitted: z.object({ thread }),
  planCommit: forGit,
  applyCommit: z.object({
    request: forGit,
    /** The id of the plan that was shown. Any other plan is refused as stale. */
    id: name.optional(),
    /** Without it, the plan's draft. */
    message: z.string().trim().min(1, "it is empty").max(100_000).optional(),
  }),
};
