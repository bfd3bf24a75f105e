import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Confinement } from "../acp/preset.ts";
import { withAgent, wordsBefore } from "../forking.ts";

const Servers = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) });

const LIMITS = ["--available-tools=view,grep,rg,glob", "--disable-builtin-mcps", "--disallow-temp-dir"];

export const confinement: Confinement = {
  reads: true,
  asides: /^(Info|Warning|Error): ./,
  async prepare(launch, args) {
    const words = [...wordsBefore("--acp", args), "mcp", "list", "--json"];
    const { mcpServers } = Servers.parse(await withAgent(launch, words, ({ stdout }) => json(stdout)));
    return {
      args: [...LIMITS, ...Object.keys(mcpServers).map((name) => `--disable-mcp-server=${name}`)],
      env: { COPILOT_ALLOW_ALL: "false" },
    };
  },
};
