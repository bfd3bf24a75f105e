import { Fault } from "../fault.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude/adapter.ts";
import { cline } from "./cline/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { copilot } from "./copilot/adapter.ts";
import { cursor } from "./cursor/adapter.ts";
import { gemini } from "./gemini/adapter.ts";
import { opencode } from "./opencode/adapter.ts";
import { pi } from "./pi/adapter.ts";
import { qwen } from "./qwen/adapter.ts";
import { vscode } from "./vscode/adapter.ts";

/** The one list of agents. Attaching, hosting, forking and the help all go by it. */
export const adapters: Adapter[] = [
  claude,
  codex,
  gemini,
  copilot,
  opencode,
  pi,
  qwen,
  cline,
  cursor,
  vscode,
];

export function adapterNamed(name: string): Adapter {
  const adapter = adapters.find((adapter) => adapter.name === name);
  if (adapter) return adapter;
  const known = adapters.map(({ name }) => name).join(", ");
  throw new Fault(
    "usage",
    `keepundo has no hooks for an agent called ${JSON.stringify(name)}.`,
    `Name one of ${known}. \`keepundo run -- COMMAND\` records any other.`,
  );
}
