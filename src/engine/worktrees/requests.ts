import { z } from "zod";
import { name, nothing, thread, turn, words, writing } from "../fields.ts";

const worktree = {
  /** Its name, its folder, or one of its threads. Without it: the one that holds `from`, or the only one. */
  worktree: z.string().min(1).optional(),
  from: z.string().optional(),
};

const wayOut = z.object({
  way: z.enum(["apply", "merge", "checkout", "discard"]),
  ...worktree,
  /** For the commit that a merge or a checkout makes. Without it, the prompts. */
  message: words.optional(),
  preview: writing.preview,
  /** Apply the clear files even if others conflict. */
  partial: writing.partial,
  now: writing.now,
});

export const WORKTREE_REQUESTS = {
  worktrees: nothing,
  threadHome: z.object({
    thread: name,
    /** The caller makes the thread if it is new. */ creating: z.boolean().optional(),
    /** It makes it in a new worktree. */ apart: z.boolean().optional(),
  }),
  newWorktree: z.object({
    thread,
    /** What a thread with no name is called after. */ program: z.string().optional(),
  }),
  forkWorktree: z.object({ thread, turn: turn.optional(), name: name.optional(), now: writing.now }),
  planWorktree: wayOut,
  applyWorktree: z.object({ request: wayOut, id: name.optional() }),
  stranded: z.object(worktree),
  recoverWorktree: z.object({ /** Its name or id. Without it, the latest. */ worktree: name.optional() }),
};
