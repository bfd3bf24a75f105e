import type { Hosting } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";

export const hosting: Hosting = {
  command: "codex-acp",
  args: [],
  install: "Run `npm install -g @openai/codex @agentclientprotocol/codex-acp`, with Node 22 or later.",
  login: "Run `codex login`.",
  // In any other mode it changes the workspace unasked.
  mode: "read-only",
  reportsCalls: true,
  windowsShell: "powershell",
  confinement,
};
