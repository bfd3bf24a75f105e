import { z } from "zod";
import { gitName, review } from "../fields.ts";

const ends = {
  /** A branch, or any name of a commit. Without it, what is checked out. */
  head: gitName.optional(),
  /** Without it, the branch that `head` is meant for. */
  base: gitName.optional(),
  /** Against `base` as it is, not as it was when `head` left it. */
  direct: z.boolean().optional(),
};

const compared = { ...ends, paths: review.paths, reveal: review.reveal };

export const BRANCH_REQUESTS = {
  branches: z.object({ head: ends.head }),
  compare: z.object({ ...compared, context: z.int().min(0).optional() }),
  comparePatch: z.object(compared),
  compareImages: z.object({ ...ends, path: z.string() }),
};
