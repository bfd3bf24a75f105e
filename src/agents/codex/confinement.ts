import { z } from "zod";
import type { Confinement } from "../acp/preset.ts";
import { withServer } from "./server.ts";

const FEATURES = `shell_tool unified_exec view_image multi_agent hooks plugins apps browser_use computer_use
  image_generation memories goals`.split(/\s+/);

const Config = z.object({ config: z.object({ mcp_servers: z.record(z.string(), z.unknown()).nullish() }) });

/** Codex reads by commands, which its sandbox lets read the whole disk unasked. So it has none, and cannot read. */
export const confinement: Confinement = {
  reads: false,
  // For a conversation without a name, its adapter puts the first prompt to a second Codex, which has none of these limits.
  opening: "/rename keepundo review",
  async prepare(launch, args) {
    // Its adapter passes what follows `cli` on to the Codex that it runs.
    const { config } = await withServer(launch, (ask) => ask("config/read", {}, Config), [...args, "cli"]);
    const own = z.record(z.string(), z.unknown()).parse(JSON.parse(launch.env.CODEX_CONFIG ?? "{}"));
    const limits = {
      ...own,
      features: Object.fromEntries(FEATURES.map((name) => [name, false])),
      mcp_servers: Object.fromEntries(
        Object.keys(config.mcp_servers ?? {}).map((name) => [name, { enabled: false }]),
      ),
      web_search: "disabled",
      notify: [],
    };
    return { env: { CODEX_CONFIG: JSON.stringify(limits) } };
  },
};
