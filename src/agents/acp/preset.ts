import type { Launch } from "../forking.ts";

/** How to run one agent over the Agent Client Protocol. */
export interface Preset {
  /** Its name in commands and threads. */
  name: string;
  title: string;
  command: string;
  args: string[];
  /** What to do when its program is missing or does not start, and when it is not logged in. */
  install: string;
  login: string;
  /** These three make it ask before it writes or runs anything, so that keepundo's policy decides. */
  mode?: string;
  env?(launch: Omit<Launch, "folder">, args: string[]): Promise<Record<string, string>>;
  sessionMeta?: Record<string, unknown>;
  /** It is known to report every tool call, so what changes between them is the person's. */
  reportsCalls: boolean;
}
