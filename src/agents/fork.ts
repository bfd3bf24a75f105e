import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import type { SessionPoint } from "../engine/views/forks.ts";
import { faultData } from "../fault.ts";
import type { Binding } from "../history/entry.ts";
import type { ThreadName } from "../history/lookup.ts";
import { findProgram } from "../programs.ts";
import { printedWord } from "../printed-word.ts";
import { adapters } from "./adapters.ts";
import type { CopiedSession } from "./forking.ts";

export interface ForkAsker {
  root: string;
  env: NodeJS.ProcessEnv;
}

/** An agent's own copy of a conversation up to a point, or why there is none. */
export type Forked = CopiedSession | { why: string };

/** Forks through the agent's own program. Gives nothing for an agent that has no adapter. */
export async function forkNatively(point: SessionPoint, asker: ForkAsker): Promise<Forked | undefined> {
  const adapter = adapters.find(({ name }) => name === point.agent);
  return adapter && forkWith(adapter, point, asker);
}

async function forkWith(
  adapter: (typeof adapters)[number],
  point: SessionPoint,
  { root, env }: ForkAsker,
): Promise<Forked> {
  const { session } = point;
  const { name, title, forking } = adapter;
  if (!forking?.cut) return { why: `${title} cannot fork a conversation at a message` };
  if (session === undefined) return { why: `${point.source.name} has no conversation in ${title}` };
  const program = findProgram(name, env, root);
  if (!program) return { why: `\`${name}\` is not on PATH` };
  try {
    const folder = adapter.folder(env, env.HOME ?? homedir());
    return await forking.cut({ ...point, session }, { program, cwd: root, env, folder });
  } catch (error) {
    return { why: `${title} did not fork it: ${faultData(error).message}` };
  }
}

/** How a fork goes on in its agent's own terminal, where the hooks will find it by its session. */
export async function attachedFork(
  fork: ThreadName,
  point: SessionPoint,
  asker: ForkAsker,
): Promise<Binding> {
  const adapter = adapters.find(({ name }) => name === point.agent);
  if (!adapter?.forking) return { way: "replay" };
  const { name, forking } = adapter;

  const copy = point.lastTurn === undefined ? { why: undefined } : await forkWith(adapter, point, asker);
  if ("session" in copy) {
    const elsewhere = copy.cwd && copy.cwd !== asker.root ? `${line("cd", copy.cwd)} && ` : "";
    const resume = elsewhere + line(name, ...forking.resume(copy.session));
    return { way: "native", session: copy.session, resume };
  }
  // An agent that picks its own ids is known by the `run` under which it starts.
  if (!forking.begin) {
    const { env } = asker;
    const args = forking.underRun?.(adapter.folder(env, env.HOME ?? homedir()), env) ?? [];
    return { way: "replay", ...copy, resume: line("keepundo", "run", "-t", fork.name, "--", name, ...args) };
  }
  const session = randomUUID();
  return { way: "replay", ...copy, session, resume: line(name, ...forking.begin(session)) };
}

/** The command that opens a conversation in its agent's own terminal. */
export function resumeCommand({ agent, session }: { agent?: string; session?: string }): string | undefined {
  const adapter = adapters.find(({ name }) => name === agent);
  return adapter?.forking && session ? line(adapter.name, ...adapter.forking.resume(session)) : undefined;
}

function line(...words: string[]): string {
  return words.map(printedWord).join(" ");
}
