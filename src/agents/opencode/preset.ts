import type { Preset } from "../acp/preset.ts";

export const opencode: Preset = {
  name: "opencode",
  title: "OpenCode",
  command: "opencode",
  args: ["acp"],
  install: "Run `npm install -g opencode-ai`.",
  login: "Run `opencode auth login`.",
  env: { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask" }) },
  reportsCalls: true,
};
