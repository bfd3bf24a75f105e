import type { Hosting } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";

export const hosting: Hosting = {
  command: "copilot",
  args: ["--acp"],
  install: "Run `npm install -g @github/copilot`.",
  login: "Run `copilot login`.",
  serverArgs: ({ name, ...server }) => [
    `--additional-mcp-config=${JSON.stringify({ mcpServers: { [name]: { type: "local", tools: ["*"], ...server } } })}`,
  ],
  reportsCalls: true,
  windowsShell: "powershell",
  confinement,
};
