import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Confinement } from "../acp/preset.ts";
import { mergedConfig } from "./config.ts";

const NAME = "keepundo-critic";
const table = z.record(z.string(), z.unknown()).default({});

/** An agent's rules follow the user's, and the last match wins. It asks before it reads, even where it would not. */
const critic = {
  mode: "primary",
  permission: { "*": "deny", read: "ask", grep: "ask", glob: "ask", external_directory: "deny" },
};

export const confinement: Confinement = {
  reads: true,
  async prepare(launch, args) {
    const env = { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_PURE: "1" };
    const { mcp } = z
      .object({ mcp: table })
      .parse(await mergedConfig({ ...launch, env: { ...launch.env, ...env } }, args));
    const config = {
      ...table.parse(parse(launch.env.OPENCODE_CONFIG_CONTENT ?? "")),
      agent: { [NAME]: critic },
      default_agent: NAME,
      mcp: Object.fromEntries(Object.keys(mcp).map((name) => [name, { enabled: false }])),
      // A language server runs the project's code, and a shared conversation is public.
      lsp: false,
      formatter: false,
      share: "disabled",
      snapshot: false,
    };
    return { mode: NAME, env: { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } };
  },
};
