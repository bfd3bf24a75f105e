import { platform } from "../platform/index.ts";
import type { Invocation } from "../platform/platform.ts";
import { isAlive } from "../programs.ts";

/** The process that ran a hook. No payload says whether a person sits in front of it. */
export type AgentProcess = Pick<Invocation, "words" | "onTerminal">;

const SHELL = /^((ba|da|z|k|fi)?sh|cmd|powershell|pwsh)$/i;

const isPid = (pid: string | undefined): boolean => /^[1-9]\d*$/.test(pid ?? "");

/** Nothing where that cannot be told, as on Windows. */
export function agentProcess(pid: string | undefined): Invocation | undefined {
  return isPid(pid) ? platform.processes.invocation(Number(pid)) : undefined;
}

/** The agent itself, above any shell through which it ran a hook. Its death ends its calls. */
function agentPid(pid: string | undefined): number | undefined {
  const lineage = isPid(pid) ? platform.processes.lineage(Number(pid)) : [];
  return lineage.find(({ name }) => !SHELL.test(name))?.pid;
}

/** Finds the agent behind each hook. Where that takes a program, it runs once for a conversation and its process. */
export class AgentPids {
  readonly #known = new Map<string, number>();

  /** `isNew` says that the conversation has just been opened, perhaps by a second process. */
  of(conversation: string, caller: string | undefined, isNew: boolean): number | undefined {
    if (!platform.processes.isLookupSlow) return agentPid(caller);
    for (const [each, pid] of this.#known) if (!isAlive(pid)) this.#known.delete(each);
    const pid = (isNew ? undefined : this.#known.get(conversation)) ?? agentPid(caller);
    if (pid !== undefined) this.#known.set(conversation, pid);
    return pid;
  }
}

/**
 * How the agent that ran a hook was started, from the word that names `program` on. A shell may lie between the two,
 * so there can be two candidates. It holds only words that are surely arguments of their own.
 */
export function commandLinesOf(program: string, pid: string | undefined): string[][] {
  return [...new Set([pid, agentPid(pid)?.toString()])].flatMap((each) => {
    const { words = [], onTerminal, isSplitAtSpaces } = agentProcess(each) ?? {};
    // Only an interpreter and its options may come first.
    const script = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
    const isInterpreted = /(^|\/)(node(js)?|bun|(ba|da)?sh)[\d.]*$/.test(words[0] ?? "");
    const line = words.slice(isInterpreted ? script : 0);
    if (!line[0]?.includes(program)) return [];
    // A person's opening prompt may then seem to hold options.
    return [isSplitAtSpaces && onTerminal ? line.slice(0, 2) : line];
  });
}

/** A process and those above it. */
export function ancestorsOf(pid: number): number[] {
  return platform.processes.lineage(pid).map((each) => each.pid);
}

/** Gemini CLI and Copilot CLI show their prompts on a terminal, unless they were given one task to run by themselves. */
export function isInteractive(agent: AgentProcess | undefined): boolean {
  return (
    agent?.onTerminal === true &&
    !hasPromptOption(agent.words) &&
    !agent.words.some((word) => /^--(experimental-)?acp(=|$)/.test(word))
  );
}

/** The option with which those two are given one task. */
export function hasPromptOption(words: string[]): boolean {
  return words.some((word) => /^(-[a-z]*p|--prompt)(=|$)/.test(word));
}
