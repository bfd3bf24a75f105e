import type { Shell } from "../../policy/shell/shells.ts";
import type { Launch } from "../forking.ts";
import type { ToolUpdate } from "./updates.ts";

/** An agent that can be hosted: one of ours, or one from the user's settings. */
export interface Preset extends Hosting {
  /** Its name in commands and threads. */
  name: string;
  title: string;
}

/** How to run one agent over the Agent Client Protocol. */
export interface Hosting {
  command: string;
  args: string[];
  /** What to do when its program is missing or does not start, and when it is not logged in. */
  install: string;
  login: string;
  /** These three make it ask before it writes or runs anything, so that keepundo's policy decides. */
  mode?: string;
  env?(launch: Omit<Launch, "folder">, args: string[]): Promise<Record<string, string>>;
  sessionMeta?: Record<string, unknown>;
  /** For an agent that ignores the MCP servers of a conversation: the arguments that give it one. */
  serverArgs?(server: Server): string[];
  /** For an agent that leaves out what the protocol has fields for, such as a call's files: fills those in. */
  complete?(call: ToolUpdate): ToolUpdate;
  /** It is known to report every tool call, so what changes between them is the person's. */
  reportsCalls: boolean;
  /** What it runs commands in on Windows, if not Git Bash. */
  windowsShell?: Shell;
  /** Without one, a critic is held back only by the denial of all that it asks for. */
  confinement?: Confinement;
}

/** How an agent is started as a critic: with no tool that writes, runs or reaches out, and none of the user's MCP servers. */
export interface Confinement {
  /** It keeps tools with which to read its copy. */
  reads: boolean;
  /** The agent's own notices, which it sends as if its model had said them. */
  asides?: RegExp;
  /** A command to the agent, ahead of any prompt. */
  opening?: string;
  /** `cwd` is the copy, and `folder` is for files of our own. Both go when the critic has. */
  prepare(launch: Launch, args: string[]): Promise<Restrictions>;
}

/** Arguments and variables add to the agent's own. The rest takes the place of the preset's. */
export interface Restrictions extends Pick<Hosting, "mode" | "sessionMeta"> {
  args?: string[];
  env?: Record<string, string>;
}

export interface Server {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}
