/** How a plugin, which runs inside its agent, reaches the daemon without starting a process. */
import { execFile } from "node:child_process";
import { findProgram } from "../programs.ts";
import type { HookReply } from "./event.ts";
import { Broken, BROKEN_EXIT, postHook, Silence, SILENT_EXIT } from "./post.ts";

export interface Route {
  agent: string;
  socket: string;
  launcher: string[];
}

const CUT_SHORT = JSON.stringify({
  permission: { answer: "deny", reason: "[keepundo] The call was interrupted while it waited." },
} satisfies HookReply);

/** For an adapter whose `answer` is the reply itself. Abort `signal` when the agent no longer waits. */
export async function postFromPlugin(
  route: Route,
  hook: string,
  payload: { cwd: string },
  signal?: AbortSignal,
): Promise<HookReply> {
  return JSON.parse((await deliver(route, hook, payload, signal)).trim() || "{}");
}

async function deliver(
  { agent, socket, launcher }: Route,
  hook: string,
  payload: { cwd: string },
  signal: AbortSignal | undefined,
): Promise<string> {
  const [{ cwd }, text] = [payload, JSON.stringify(payload)];
  try {
    return await postHook(socket, agent, hook, text, signal);
  } catch (error) {
    if (signal?.aborted) return CUT_SHORT;
    // The launcher starts the daemon, or records the gap.
    const [name, ...args] = [...launcher, agent, hook];
    const program = findProgram(name, process.env, cwd);
    if (!program) return "";
    if (error instanceof Silence) args.push(String(SILENT_EXIT));
    if (error instanceof Broken) args.push(String(BROKEN_EXIT));
    return new Promise((resolve) => {
      const child = execFile(program, args, { cwd, windowsHide: true, signal }, (failure, stdout) =>
        resolve(signal?.aborted || failure?.signal ? CUT_SHORT : stdout),
      );
      child.stdin?.on("error", () => resolve("")).end(text);
    });
  }
}
