import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { readConfig } from "../../disk/config-file.ts";
import { parseArguments } from "../../policy/shell/arguments.ts";
import type { Adapter, InstalledHooks, Obstacle } from "../adapter.ts";
import type { PayloadOwner } from "../event.ts";
import { pluginOrigin, pluginTranslations, WantedCall } from "../plugin-dialect.ts";
import { pluginLoader } from "../plugin-loader.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf } from "../tools.ts";
import { gate, GATE_HOOK, GATE_PATIENCE_SECONDS } from "./gate.ts";
import { DENIAL_FIELD } from "./host.ts";
import { hosting } from "./hosting.ts";
import { tools, usualInput } from "./inputs.ts";

// What the gate sends: Cline's own payload as `event`.
const GateOwner = z.object({
  cwd: z.string().min(1),
  event: z.object({
    sessionContext: z.object({ rootSessionId: z.string().min(1) }),
    agent_id: z.string(),
    parent_agent_id: z.string().nullish(),
  }),
});
const GateCall = z
  .object({
    event: z.object({
      tool_call: z.object({ id: z.unknown(), name: z.unknown(), input: z.unknown() }).partial(),
    }),
  })
  .transform(({ event: { tool_call: call } }) => ({ id: call.id, tool: call.name, args: call.input }))
  .catch({ id: undefined, tool: undefined, args: undefined });

function origin(payload: unknown): PayloadOwner {
  if (!(payload instanceof Object && "event" in payload)) return pluginOrigin(payload);
  const { cwd, event } = GateOwner.parse(payload);
  const session = event.sessionContext.rootSessionId;
  return event.parent_agent_id ? { session, subagent: event.agent_id, cwd } : { session, cwd };
}

const {
  before,
  approved: _,
  ...fromPlugin
} = pluginTranslations((tool, args, id) => callOf(tools, tool, usualInput(tool, args), id));

const FILE = join("plugins", "keepundo.js");
const Switches = z.object({ disabledPlugins: z.array(z.string()) });

function dataIn(folder: string, env: NodeJS.ProcessEnv): string {
  return env.CLINE_DATA_DIR || join(folder, "data");
}

function settingsIn(folder: string, env: NodeJS.ProcessEnv): string {
  return join(dataIn(folder, env), "settings");
}

function obstacles({ folder }: InstalledHooks): Obstacle[] {
  const file =
    process.env.CLINE_GLOBAL_SETTINGS_PATH || join(settingsIn(folder, process.env), "global-settings.json");
  return Switches.safeParse(parse(readConfig(file) ?? "")).data?.disabledPlugins.includes(join(folder, FILE))
    ? [{ problem: "keepundo's plugin is switched off", fix: "Switch it on under Plugins in `cline config`." }]
    : [];
}

export const cline: Adapter = {
  name: "cline",
  title: "Cline",
  commandMark: "CLINE_CONNECTOR_CLI_LAUNCH",
  hosting,
  folder: (env, home) => env.CLINE_DIR || join(home, ".cline"),
  file: FILE,
  hooks: (launcher) => ({
    kind: "whole",
    text: `${pluginLoader(launcher, "cline", "cline.js")}
const plugin = await Keepundo({ directory: process.cwd() });
export default { name: "keepundo", manifest: { capabilities: ["hooks"] }, hooks: {}, ...plugin };
`,
  }),
  companion: gate,
  obstacles,
  origin,
  translations: {
    ...fromPlugin,
    [GATE_HOOK]: (payload) => before(GateCall.parse(payload)),
    again: () => [],
    "subagent-start": () => [{ kind: "subagent-start" }],
    "subagent-end": () => [{ kind: "subagent-end" }],
  },
  forking: {
    resume: (session) => ["--id", session],
    // Naming its data folder, even the usual one, is the only way to keep its terminal out of the hub.
    underRun: (folder, env) => ["--data-dir", dataIn(folder, env)],
  },
  staysStopped: true,
  mcp: {
    files: (folder, env) => [
      env.CLINE_MCP_SETTINGS_PATH || join(settingsIn(folder, env), "cline_mcp_settings.json"),
    ],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ command, args }),
  },
  rubberDuck: { file: "workflows/rubber-duck.md" },
  plan: () => undefined,
  toolRequest(hook, payload) {
    if (hook !== GATE_HOOK && hook !== "again") return undefined;
    const { tool, args } = WantedCall.parse(hook === GATE_HOOK ? GateCall.parse(payload) : payload);
    const toolRequest = toolRequestOf(tools, tool, usualInput(tool, args));
    return toolRequest && { ...toolRequest, again: hook === "again", patienceSeconds: GATE_PATIENCE_SECONDS };
  },
  isHeadless([, ...words]) {
    const valued =
      `-c --cwd -P --provider -k --key -m --model -s --system -t --timeout --id --auto-approve --thinking
      --compaction --retries --config --data-dir --hooks-dir --team-name`.replace(/\s+/g, " ");
    const { operands, options } = parseArguments(words, { valued });
    // Its hub, which runs conversations for any number of terminals, is never known to be alone.
    const isAttended = options.some((name) => /^(-i|--(tui|id|acp|cline-hub-daemon))$/.test(name));
    return !isAttended && /\s/.test(operands[0] ?? "");
  },
  answer(hook, reply) {
    if (hook !== GATE_HOOK) return reply;
    const { permission } = reply;
    return permission?.answer === "deny"
      ? { overrideInput: { [DENIAL_FIELD]: permission.reason } }
      : undefined;
  },
};
