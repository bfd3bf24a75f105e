import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { readConfig } from "../../disk/config-file.ts";
import type { Adapter, InstalledHooks, Obstacle } from "../adapter.ts";
import { pluginOrigin, pluginTranslations, WantedCall } from "../plugin-dialect.ts";
import { pluginLoader } from "../plugin-loader.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";

const tools: ToolKinds = {
  edit: { write: "path", edit: "path" },
  shell: ["bash", "powershell"],
  read: { read: "path" },
  search: { grep: { places: ["path"], globs: ["glob"] } },
  plan: [],
  // Each call that a `codemode` script makes is reported by itself.
  passive: `read grep find ls codemode tool_search
    list_mcp_resources list_mcp_resource_templates read_mcp_resource`.split(/\s+/),
};

const Wanted = WantedCall.extend({ mode: z.string().catch("") });
const Resources = z.object({ extensions: z.array(z.string()) });

/** `pi config` switches an extension off with an entry that starts with a sign. */
function obstacles({ folder }: InstalledHooks): Obstacle[] {
  const settings: unknown = parse(readConfig(join(folder, "settings.json")) ?? "");
  return Resources.safeParse(settings).data?.extensions.some((entry) => /^[-!].*keepundo\.js$/.test(entry))
    ? [{ problem: "keepundo's extension is switched off", fix: "Switch it on in `pi config`." }]
    : [];
}

export const pi: Adapter = {
  name: "pi",
  title: "Pi",
  commandMark: "PI_CODING_AGENT",
  folder: (env, home) =>
    env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|\/)/, () => home) || join(home, ".pi", "agent"),
  file: join("extensions", "keepundo.js"),
  hooks: (launcher) => ({
    kind: "whole",
    text: `${pluginLoader(launcher, "pi", "pi.js")}
export default (pi) => Keepundo({ pi, directory: process.cwd() });
`,
  }),
  obstacles,
  origin: pluginOrigin,
  translations: pluginTranslations((tool, args, id) => callOf(tools, tool, args, id)),
  forking,
  mcp: {
    files: () => ["mcp.json"],
    key: "mcpServers",
    // Otherwise its model could reach the tools only from a script.
    entry: ([command, ...args]) => ({ command, args, exposure: "direct" }),
  },
  rubberDuck: { file: "prompts/rubber-duck.md", words: "$ARGUMENTS" },
  plan: () => undefined,
  toolRequest(hook, payload) {
    if (hook !== "before") return undefined;
    const { tool, args, mode } = Wanted.parse(payload);
    const toolRequest = toolRequestOf(tools, tool, args);
    // Pi writes its name over its command line, so only the extension can tell how it was started.
    const headless = mode === "print" || mode === "json";
    return toolRequest && { ...toolRequest, prompts: () => mode === "tui", headless };
  },
  answer: (_, reply) => reply,
};
