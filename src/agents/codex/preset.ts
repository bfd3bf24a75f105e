import type { Preset } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";

export const codex: Preset = {
  name: "codex",
  title: "Codex",
  command: "codex-acp",
  args: [],
  install: "Run `npm install -g @openai/codex @agentclientprotocol/codex-acp`, with Node 22 or later.",
  login: "Run `codex login`.",
  // In any other mode it changes the workspace unasked.
  mode: "read-only",
  reportsCalls: true,
  confinement,
};
