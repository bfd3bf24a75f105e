import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Confinement } from "../acp/preset.ts";
import { WITHOUT_HUB } from "./hub.ts";

/** It keeps its tools, but asks before each call of any, whatever the user's settings say. */
export const confinement: Confinement = {
  reads: true,
  async prepare({ folder }) {
    const servers = join(folder, "mcp.json");
    await writeFile(servers, JSON.stringify({ mcpServers: {} }));
    return { env: { ...WITHOUT_HUB, CLINE_MCP_SETTINGS_PATH: servers } };
  },
};
