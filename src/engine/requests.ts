import { z } from "zod";
import { Fault } from "../fault.ts";
import { cursors, placedPart } from "./conversation/parts.ts";
import { CRITIQUE_REQUESTS } from "./critique/requests.ts";
import { gitName, PULL_METHODS } from "./pulls/requests.ts";

const name = z.string().min(1, "it is empty").max(200, "it is over 200 characters");
const paths = z.array(z.string().refine((path) => !path.includes("\0"), "a path cannot hold a NUL"));
const turn = z.int().positive();
const lineNumbers = z.array(z.int().positive());

/** A thread's name or id. Without one: the thread with the latest turn. */
const thread = name.optional();

/** A thread by name or id, or by an agent's own id for the conversation. It is created if it is new. */
const owner = z.union([name, z.object({ agent: name, session: name })]);

const selection = {
  thread,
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
  /** This turn's edits, kept ones too. */
  turn: turn.optional(),
  /** Every pending edit of the thread. */
  all: z.boolean().optional(),
};

/** The user's reason, which the agent is told. */
const why = z.string().max(10_000).optional();

const writing = {
  /** Put the lines that would change in the plan, as far as they are few. */
  preview: z.boolean().optional(),
  /** Write the clear files even if others are blocked. */
  partial: z.boolean().optional(),
  /** Take back the edits that are in the way, too. */
  cascade: z.boolean().optional(),
  /** The user has seen the close calls, or takes them unseen. */
  closeCalls: z.boolean().optional(),
  /** Go ahead while a tool call runs. */
  now: z.boolean().optional(),
  why,
};

const unsure = z.boolean().optional();

/** `hunks` are all that was shown, not a pick, so unsure and shared edits among them are left. */
const bulk = z.boolean().optional();

/** The thread's agent asks, not the user. Only edits that are surely its own and not kept are taken. */
const own = z.boolean().optional();

const action = z.discriminatedUnion("verb", [
  z.object({ verb: z.literal("keep"), ...selection, why }),
  z.object({ verb: z.literal("undo"), ...selection, ...writing, unsure, bulk, own }),
  z.object({
    verb: z.literal("rewind"),
    thread,
    /** The first turn to take back. Without it, the latest. */
    turn: turn.optional(),
    /** Without it, the files. */
    what: z.enum(["files", "conversation", "both"]).optional(),
    ...writing,
    unsure,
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

const review = {
  thread,
  paths: paths.optional(),
  /** What this turn did, kept or not. */
  turn: turn.optional(),
  /** Kept hunks too. */
  kept: z.boolean().optional(),
  /** With `turn`: hunks that are undone or parked too. */
  undone: z.boolean().optional(),
  /** Only edits made after the event with this `seq`. */
  since: z.int().optional(),
  /** Show the content of sealed files. */
  reveal: z.boolean().optional(),
};

/** The ids of calls that run on past the edge of a turn, as a subagent's may. Other open calls are lost. */
const running = z.array(name).optional();

const diffScope = { thread, turn: review.turn, kept: review.kept, since: review.since };
const range = z.tuple([z.int().positive(), z.int().positive()]);
const words = z.string().trim().min(1).max(10_000);

const feedback = {
  thread,
  /** Words to go ahead of the comments. */
  message: z.string().max(10_000).optional(),
  /** An undo that later edits block. The agent is asked to do it by hand, and no comment goes with it. */
  blocked: action.optional(),
  /** What a critic has said, in words. It goes by itself, and not as the user's word. */
  critique: z.string().max(20_000).optional(),
  /** Comments from a pull request, as `forwarding` words them. They too go by themselves. */
  forwarded: z.string().max(20_000).optional(),
};

const ends = {
  /** A branch, or any name of a commit. Without it, what is checked out. */
  head: gitName.optional(),
  /** Without it, the branch that `head` is meant for. */
  base: gitName.optional(),
  /** Against `base` as it is, not as it was when `head` left it. */
  direct: z.boolean().optional(),
};
const compared = { ...ends, paths: review.paths, reveal: review.reveal };

const forGit = z.object({
  verb: z.enum(["stage", "commit"]),
  thread,
  /** This turn's lines, kept or not. Without it, the thread's kept lines. */
  turn: turn.optional(),
  paths: paths.optional(),
  partial: writing.partial,
  preview: writing.preview,
});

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

const nothing = z.object({});

/** What each method of a workspace takes. Every caller's input is parsed with these, once. */
export const REQUESTS = {
  beginTurn: z.object({
    thread: owner.optional(),
    prompt: z.string().optional(),
    /** The agent's own id for the prompt. A repeated one is ignored. */
    key: name.optional(),
    /** Tool calls will be reported, so the time between them is the person's. The default for an agent's conversation. */
    calls: z.boolean().optional(),
    /** The command that makes up the whole turn, and the process that waits for it. */
    run: z.object({ command: z.string(), pid: z.int().positive(), terminal: z.boolean() }).optional(),
    /** The thread of the `run` under which this agent was started. The conversation takes it over. */
    under: name.optional(),
    /** The process that hosts the agent. The turn does not outlive it. */
    host: z.int().positive().optional(),
    running,
  }),
  endTurn: z.object({
    thread: owner.optional(),
    exitCode: z.int().optional(),
    /** The command of a `run` that is not on a terminal. If an agent's hooks ended the turn, it owns what followed. */
    script: z.string().optional(),
    running,
    /** For a turn that was begun without one. */
    prompt: z.string().optional(),
  }),
  beginCall: z.object({
    thread: owner,
    id: name,
    tool: name,
    /** The files that an edit tool names. Without them the call may write anywhere. */
    paths: paths.optional(),
    command: z.string().optional(),
    /** The process that makes the call. If it dies, the call is lost. */
    pid: z.int().positive().optional(),
    /** Where a command runs, and what it plainly writes. Those that are not covered are named on the turn. */
    reaches: paths.optional(),
    /** For a call that was not held: when it began. What has changed since may be its work already. */
    since: z.number().optional(),
    /** When such a call was reported. What may have changed before that is unsure. */
    heardAt: z.number().optional(),
  }),
  runCall: z.object({ thread: owner, id: name, at: z.number() }),
  endCall: z.object({
    thread: owner,
    id: name,
    outcome: z.enum(["done", "failed", "denied", "background", "lost"]).optional(),
    /** Of its command. It may also follow a call's end. */
    exitCode: z.int().optional(),
    /** For a call whose start may have been missed. If it was, what has changed since the last capture is unsure. */
    tool: name.optional(),
  }),
  beginSave: z.object({
    path: z.string(),
    /** What is about to be written. Left out if the buffer has no changes of its own. */
    text: z.string().optional(),
  }),
  endSave: z.object({ path: z.string(), /** What was written. */ text: z.string() }),
  takeNotice: z.object({
    thread: owner,
    /** The agent has lost the turns before the latest. */
    replay: z.boolean().optional(),
    /** Only if the user has sent feedback. */ ifFeedback: z.boolean().optional(),
  }),
  comment: z.object({
    ...diffScope,
    path: z.string(),
    text: words,
    /** Lines on each side of that diff. With neither, the comment is about the whole file. */
    old: range.optional(),
    new: range.optional(),
    /** Of the file in that diff. With any other, the numbers are refused. */
    revision: name.optional(),
  }),
  editComment: z.object({
    comment: z.int(),
    /** Without it, the comment is removed. */ text: words.optional(),
  }),
  comments: z.object(diffScope),
  feedback: z.object(feedback),
  sendFeedback: z.object({
    ...feedback,
    /** Those of the plan that was shown. Any others are refused as stale. */
    comments: z.array(z.int()).optional(),
  }),
  ...CRITIQUE_REQUESTS,
  caller: z.object({
    tool: name,
    agent: name.optional(),
    /** The processes above the one that asks. */ ancestors: z.array(z.int()),
  }),
  hosting: z.object({ thread: name }),
  host: z.object({ id: name, name: name.optional(), agent: name, session: name }),
  putReply: z.object({
    thread: name,
    turn,
    parts: z.array(placedPart),
    /** The index of a part whose text goes on. */
    growing: z.int().optional(),
    /** They come with the last parts. */
    cursors: cursors.optional(),
  }),
  sources: z.object({
    thread: owner.optional(),
    /** How the paths of interest end. */
    endings: z.array(name),
    since: z.int().optional(),
    capture: z.boolean().optional(),
  }),
  sourceTexts: z.object({ files: z.array(z.object({ path: z.string(), seq: z.int() })) }),
  sourcesNear: z.object({ paths, endings: z.array(name) }),
  redact: z.object({ texts: z.array(z.string()) }),
  noteErrors: z.object({
    thread: name,
    server: name,
    /** They hold as of this event, until a path with one of `endings` changes. */
    seq: z.int(),
    endings: z.array(name),
    errors: z.array(z.object({ path: z.string(), line: z.int(), message: z.string(), step: z.int() })),
  }),
  cursorAt: z.object({ turn: turn.optional(), lastTurn: turn.optional() }),
  forkPoint: z.object({ thread: name }),
  bindFork: z.object({
    thread: name,
    way: z.enum(["native", "replay"]),
    session: name.optional(),
    resume: z.string().optional(),
    why: z.string().optional(),
  }),
  noteGap: z.object({
    thread: owner.optional(),
    /** Without a thread, the gap is on every running turn of this agent. */
    agent: name.optional(),
    reason: z.string().min(1),
  }),
  noteDecision: z.object({
    thread: owner,
    outcome: z.enum(["proposed", "asked", "approved", "denied"]),
    by: z.enum(["policy", "user", "retry", "timeout", "interrupt", "restart"]),
    proposal: name.optional(),
    subject: z.string(),
    paths: z.array(z.string()).optional(),
    reason: z.string().optional(),
  }),
  capture: nothing,
  checkpoint: z.object({ name: name.optional() }),
  status: z.object({ /** Deleted threads too. */ deleted: z.boolean().optional() }),
  log: z.object({
    thread,
    turn: turn.optional(),
    /** Only this many of the latest turns. */ limit: turn.optional(),
  }),
  actions: z.object({ thread }),
  diff: z.object({
    ...review,
    /** Lines around each change. Without it, no lines at all. */ context: z.int().min(0).optional(),
  }),
  patch: z.object(review),
  images: z.object({ ...review, path: z.string() }),
  branches: z.object({ head: ends.head }),
  compare: z.object({ ...compared, context: z.int().min(0).optional() }),
  comparePatch: z.object(compared),
  compareImages: z.object({ ...ends, path: z.string() }),
  ...PULL_METHODS,
  overview: z.object({ thread }),
  timeline: z.object({ thread, /** Leave out the turns up to this one. */ after: z.int().min(0).optional() }),
  shelve: z.object({ thread: name, shelf: z.enum(["archived", "deleted"]).optional() }),
  bookmark: z.object({
    thread: name,
    seen: z.int().optional(),
    seenIn: z.record(z.string(), z.int()).optional(),
    collapsed: z.record(z.string(), z.boolean()).optional(),
  }),
  autoKeep: nothing,
  stopAutoKeep: z.object({ thread: name }),
  blame: z.object({ path: z.string(), reveal: z.boolean().optional() }),
  plan: action,
  apply: z.object({
    request: action,
    /** The id of the plan that was shown. Any other plan is refused as stale. */ id: name.optional(),
  }),
  uncommitted: z.object({ thread }),
  planCommit: forGit,
  applyCommit: z.object({
    request: forGit,
    /** The id of the plan that was shown. Any other plan is refused as stale. */
    id: name.optional(),
    /** Without it, the plan's draft. */
    message: z.string().trim().min(1, "it is empty").max(100_000).optional(),
  }),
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
  events: z.object({ after: z.int().optional(), limit: turn.optional() }),
  config: nothing,
  setConfig: z.object({ key: name, value: z.unknown().optional(), workspace: z.boolean().optional() }),
  check: nothing,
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

export type Requests = { [Method in keyof typeof REQUESTS]: z.output<(typeof REQUESTS)[Method]> };
export type ActionRequest = Requests["plan"];
export type ThreadOwner = z.output<typeof owner>;

export function isMethod(name: string): name is keyof Requests {
  return Object.hasOwn(REQUESTS, name);
}

export function parsedRequest<T>(schema: z.ZodType<T>, input: unknown): T {
  const request = schema.safeParse(input ?? {});
  if (request.success) return request.data;
  const problems = request.error.issues
    .map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`)
    .join("; ");
  throw new Fault("usage", `Bad input: ${problems}.`, "Correct it and try again.");
}
