import { z } from "zod";
import { name, paths, thread, threads, turn, turns, why, writing } from "./fields.ts";

const lineNumbers = z.array(z.int().positive());

const selection = {
  thread: threads,
  /** Files or folders: absolute, or from the workspace's root. */
  paths: paths.optional(),
  hunks: z.array(name).optional(),
  /** Only these lines of `hunks`, by their numbers in the pending diff. */
  lines: z
    .object({
      path: z.string(),
      removed: lineNumbers,
      added: lineNumbers,
      /** Of the file in that diff. With any other, the numbers may mean other lines and are refused. */
      revision: name.optional(),
    })
    .optional(),
  /** The `since` of the diff that showed `hunks`. */
  since: z.int().optional(),
  /** Pending lines, by their numbers in the files as they are now. They add to `paths`. */
  ranges: z
    .array(
      z
        .object({ path: z.string(), from: z.int().positive(), to: z.int().positive() })
        .refine(({ from, to }) => from <= to, "a range of lines ends before it begins"),
    )
    .min(1)
    .optional(),
  /** These turns' edits, kept ones too. */
  turn: turns,
  /** Every pending edit of the thread. */
  all: z.boolean().optional(),
};

/** Takes unsure edits too: all, or those in these files, as a plan's `left` names them. */
const unsure = z.union([z.boolean(), paths]).optional();

/** Takes the hunks that use what goes too, from any thread, and those that use theirs. */
const withUses = z.boolean().optional();

/** `hunks` are all that was shown, not a pick, so unsure and shared edits among them are left. */
const bulk = z.boolean().optional();

/** The thread's agent asks, not the user. Only edits that are surely its own and not kept are taken. */
const own = z.boolean().optional();

export const action = z.discriminatedUnion("verb", [
  z.object({
    verb: z.literal("keep"),
    ...selection,
    why,
    /**
     * With no selector: only what the last diff with `reader: "person"` showed, if any of that is still pending.
     * With `"only"`, nothing otherwise.
     */
    lastDiff: z.union([z.boolean(), z.literal("only")]).optional(),
  }),
  z.object({ verb: z.literal("undo"), ...selection, ...writing, unsure, withUses, bulk, own }),
  z.object({
    verb: z.literal("rewind"),
    thread,
    /** The first turn to take back. Without it, the latest. */
    turn: turn.optional(),
    /** Without it, the files. */
    what: z.enum(["files", "conversation", "both"]).optional(),
    /** That turn's request is to be sent again, so the feedback that went with it goes again too. */
    resend: z.boolean().optional(),
    ...writing,
    unsure,
    withUses,
  }),
  z.object({
    verb: z.literal("fork"),
    thread,
    /** The last turn that the fork inherits. Without it, all. */
    turn: turn.optional(),
    name: name.optional(),
    now: writing.now,
    preview: writing.preview,
  }),
  z.object({ verb: z.literal("redo"), thread, action: z.int().optional(), ...writing }),
  z.object({ verb: z.literal("restore"), thread, checkpoint: name, paths: paths.optional(), ...writing }),
  z.object({
    verb: z.literal("assign"),
    ...selection,
    /** A thread. Without one, the person. */
    to: name.optional(),
    /** Pick the person's edits in `paths`, not a thread's. */
    mine: z.boolean().optional(),
  }),
]);

export type ActionRequest = z.output<typeof action>;

export function forksConversation(request: ActionRequest): boolean {
  return request.verb === "fork" || (request.verb === "rewind" && (request.what ?? "files") !== "files");
}
