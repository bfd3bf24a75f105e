import { ZodError } from "zod";
import type { Hosting } from "./acp/preset.ts";
import type { AgentEvent, PayloadOwner, HookReply, Report, ToolRequest } from "./event.ts";
import type { Forking } from "./forking.ts";

/** All that keepundo knows of one agent. docs/contributing/agents.md says how to write one. */
export interface Adapter {
  /** Its name in commands and threads, and that of its program. */
  name: string;
  title: string;
  /** A variable that it sets for the commands that it runs. */
  commandMark: string;
  /** It lives in an editor: its edits reach the disk as that editor's saves, and one MCP server serves all of its folders. */
  isEditor?: true;
  /** The agent's own folder, which exists once it has been used. */
  folder(env: NodeJS.ProcessEnv, home: string): string;
  /** Whether it has been used, if its folder does not tell. */
  isUsed?(env: NodeJS.ProcessEnv, home: string): boolean;
  /** The file in that folder that holds our hooks. */
  file: string;
  hooks(launcher: Launcher): Hooks;
  /** The other agents' hooks that it runs too, the most complete first. */
  borrows?: Loan[];
  /** A second file in that folder, which is ours alone, for what the first cannot do. */
  companion?: { file: string; text(launcher: Launcher): string };
  /** What the user must do, once the hooks are written, before the agent runs them. */
  trustStep?: string;
  /** Why the agent would not run hooks that are in place. */
  obstacles?(installed: InstalledHooks): Promise<Obstacle[]> | Obstacle[];
  /** The variable that, like `tools.sandbox` in its settings, has it run in a sandbox with the folders of `SANDBOX_MOUNTS`. */
  sandboxVariable?: string;
  /** Where its MCP servers are listed. */
  mcp: {
    /** Absolute, or from its folder. The first that exists is used, or else the last is made. */
    files(folder: string, env: NodeJS.ProcessEnv, home: string): string[];
    key: string;
    entry: (argv: [program: string, ...args: string[]]) => Record<string, unknown>;
  };
  /** Where a `/rubber-duck` command goes, if the agent takes commands from files and has none of that name. */
  rubberDuck?: CustomCommand;

  /** Like a translation, this throws when the payload is malformed. */
  origin(payload: unknown): PayloadOwner;
  translations: Translations;
  /** What the call wants to do, if this is the hook that can stop it. */
  toolRequest(hook: string, payload: unknown): ToolRequest | undefined;
  /** Whether this command line, which starts at the agent's program, surely runs one task with no person in front of it. */
  isHeadless?(words: string[]): boolean;
  /** The plan that the agent sets out in this hook's call, if it does. */
  plan(hook: string, payload: unknown): string | undefined;
  /** Whether a payload comes from another program that has borrowed this agent's hooks. */
  disowns?(payload: unknown): boolean;
  /** For an agent whose payloads do not tell all by themselves. The daemon makes one, and passes each report through it. */
  relate?(): Relate;
  /** Makes a translator for the lines of one transcript, which tell what no hook does. */
  overhear?(): (line: unknown) => AgentEvent[];
  /** What the hook must print, as one JSON value, to say `reply`. */
  answer(hook: string, reply: HookReply): object | undefined;
  /** An answer at a turn's end cannot send it back to work. */
  staysStopped?: true;
  /** Missing if no command opens one of its conversations. */
  forking?: Forking;
  /** Missing if it does not speak the Agent Client Protocol. */
  hosting?: Hosting;
}

export interface Loan {
  /** The name of the agent that the hooks were written for. */
  from: string;
  /** Whether a payload that one of them was given is the borrower's. */
  isSender: (payload: unknown) => boolean;
  /** For each of those hooks, the borrower's own that it stands for. */
  hooks: Record<string, string>;
}

/** Completes a report from those that came before it. `pid` is the agent's process, where that is known. */
export type Relate = (report: Report, pid: number | undefined) => Report | Promise<Report>;

/** For each hook that we use, by its name, the events that a payload stands for. */
export type Translations = Record<string, (payload: unknown) => AgentEvent[]>;

/**
 * Nothing for another program's payload. For a malformed one, throws an error that says what is wrong and
 * never quotes it: it may hold a secret.
 */
export function reportOf(adapter: Adapter, hook: string, text: string): Report | undefined {
  const translate = Object.hasOwn(adapter.translations, hook) ? adapter.translations[hook] : undefined;
  if (!translate) throw new Error(`keepundo knows no hook called ${hook}.`);
  try {
    const payload = parsedPayload(text);
    if (adapter.disowns?.(payload)) return undefined;
    return {
      ...adapter.origin(payload),
      events: translate(payload),
      toolRequest: adapter.toolRequest(hook, payload),
      plan: adapter.plan(hook, payload),
    };
  } catch (error) {
    const fields =
      error instanceof ZodError ? error.issues.map(({ path }) => path.join(".") || "object") : [];
    throw new Error(
      `The payload of ${hook} ${fields.length > 0 ? `has no valid ${[...new Set(fields)].join(", ")}` : "is not JSON"}.`,
    );
  }
}

/** On Windows, Cursor puts a byte order mark first. */
export function parsedPayload(text: string): unknown {
  return JSON.parse(text.replace(/^\uFEFF/, ""));
}

/** The ways to reach keepundo's hook launcher. They stay the same through upgrades. */
export interface Launcher {
  /** A shell command line that passes a hook's payload on and prints the answer. */
  command(hook: string): string;
  /** The same, for an agent that denies a call whose hook fails: on Windows too it succeeds once keepundo or Node is gone. */
  guardedCommand(hook: string): string;
  /** The launcher as a program and its first arguments. */
  argv: string[];
  /** The file that says where keepundo is installed at present. */
  installation: string;
}

export type Hooks =
  /** One handler for each hook, to go under `hooks` in a JSON file that the user also writes. */
  | MergedHooks
  /** A file that is ours alone. */
  | { kind: "whole"; text: string };

export interface MergedHooks {
  kind: "merged";
  handlers: Record<string, Handler>;
  /** A hook lists its handlers, and not groups of them. */
  isFlat?: true;
  /** What the file must hold beside `hooks`. */
  required?: Record<string, unknown>;
}

export interface Handler {
  type?: "command";
  command: string;
  name?: string;
  timeout?: number;
  onFailure?: "block";
  loop_limit?: null;
}

export interface CustomCommand {
  /** From the agent's folder. It is TOML if it ends so, and otherwise Markdown with YAML ahead of it. */
  file: string;
  /** What stands in its prompt for the words that follow the command. Missing if the model gets those anyway. */
  words?: string;
}

export interface InstalledHooks {
  folder: string;
  /** The agent's program, if it is on PATH. */
  program: string | undefined;
  /** The parsed file that holds merged hooks. */
  settings: unknown;
}

export interface Obstacle {
  problem: string;
  fix: string;
}

/**
 * How long an agent is told to wait for the hook before a tool call. Most run the tool when that hook times
 * out, so the limit that counts must be the launcher's own.
 */
export const PATIENCE_SECONDS = 86_400;

/** The launcher's file name, by which a hook is known as ours. */
export const LAUNCHER_NAME = "keepundo-hook";
/** And that of the launcher of the MCP server. */
export const SERVER_LAUNCHER_NAME = "keepundo-mcp";
