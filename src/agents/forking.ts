import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import type { SessionPoint } from "../engine/views/forks.ts";
import { NOT_IN_CURRENT_FOLDER } from "../programs.ts";

/** How an agent's conversations are forked and opened. */
export interface Forking {
  /** Has the agent copy a conversation up to a point, without asking its model. Missing if it cannot. */
  cut?(point: SessionPoint & { session: string }, launch: Launch): Promise<CopiedSession>;
  /** The arguments that open a conversation in the agent's terminal. */
  resume(session: string): string[];
  /** Those that start an empty one with an id of our choice, if there are any. */
  begin?(session: string): string[];
  /** Otherwise it starts under `keepundo run`. These make its hooks see that. `folder` is its own. */
  underRun?(folder: string, env: NodeJS.ProcessEnv): string[];
}

export interface CopiedSession {
  session: string;
  /** The folder to resume it in, if the agent minds. */
  cwd?: string;
}

/** How to run an agent for the client that asked. */
export interface Launch {
  program: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The agent's own folder. */
  folder: string;
}

const PATIENCE_SECONDS = 30;

/** The arguments that lead to an agent's own. The user may start it through another program, such as npx. */
export function wordsBefore(own: string, args: string[]): string[] {
  return args.slice(0, args.includes(own) ? args.indexOf(own) : undefined);
}

/** Runs the agent for as long as `talk` takes, and fails if it does not start or hangs. */
export async function withAgent<T>(
  { program, cwd, env }: Omit<Launch, "folder">,
  args: string[],
  talk: (agent: ChildProcessWithoutNullStreams, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { default: spawn } = await import("cross-spawn");
  const agent = spawn(program, args, {
    cwd,
    env: { ...env, ...NOT_IN_CURRENT_FOLDER },
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const failure = new Promise<never>((_, reject) => {
    agent.on("error", reject);
    signal.onabort = () => reject(new Error(`it gave no answer in ${PATIENCE_SECONDS} seconds`));
  });
  // An agent that has left is known by its missing answer.
  agent.stdin.on("error", () => {});
  agent.stderr.resume();
  try {
    return await Promise.race([talk(agent, signal), failure]);
  } finally {
    agent.stdin.end();
    // It may hold a lock on the copy, which the user is about to open.
    if (agent.pid && agent.exitCode === null && agent.kill())
      await Promise.race([once(agent, "exit"), failure]);
  }
}

/**
 * The message that began the first turn to leave out, among the user's messages in order. It is found by its key if
 * the agent knows that, else by its text, counted from the end: compaction takes messages from the start.
 */
export function messageAt<Message extends { id?: string; text: string }>(
  { before, prompts }: Pick<SessionPoint, "before" | "prompts">,
  messages: Message[],
): Message {
  const [prompt = ""] = prompts;
  const alike = prompts.filter((each) => isSaid(prompt, each)).length;
  const message =
    messages.find(({ id }) => id !== undefined && id === before) ??
    messages.filter(({ text }) => isSaid(prompt, text)).at(-alike);
  if (message) return message;
  throw new Error("its record no longer has that message");
}

/** A notice may stand before or after the prompt, on lines of its own. */
function isSaid(prompt: string, text: string): boolean {
  return prompt !== "" && `\n${text.trim()}\n`.includes(`\n${prompt.trim()}\n`);
}
