import { z } from "zod";
import { name, nothing, owner, paths } from "../fields.ts";

/** The ids of calls that run on past the edge of a turn, as a subagent's may. Other open calls are lost. */
const running = z.array(name).optional();

export const RECORDING_REQUESTS = {
  beginTurn: z.object({
    thread: owner.optional(),
    prompt: z.string().optional(),
    /** The agent's own id for the prompt. A repeated one is ignored. */
    key: name.optional(),
    /** Tool calls will be reported, so the time between them is the person's. The default for an agent's conversation. */
    calls: z.boolean().optional(),
    /** The command that makes up the whole turn, the folder that it runs in, and the process that waits for it. */
    run: z
      .object({
        command: z.string(),
        cwd: z.string().optional(),
        pid: z.int().positive(),
        terminal: z.boolean(),
      })
      .optional(),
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
    /** A person may be working meanwhile, so a call without `paths` owns only what evidence gives it. */
    attended: z
      .object({
        /** Where its command runs. Without it, in the workspace itself. */
        cwd: z.string().optional(),
        /** The texts in the input of a tool that runs no command. Any of them may name a file. */
        names: z.array(z.string()).optional(),
      })
      .optional(),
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
  shelve: z.object({ thread: name, shelf: z.enum(["archived", "deleted"]).optional() }),
};
