import { dirname, join } from "node:path";
import { z } from "zod";
import { platform } from "../../platform/index.ts";
import { parseArguments } from "../../policy/shell/arguments.ts";
import type { Adapter, Hooks, Launcher, Translations } from "../adapter.ts";
import type { ReportedCall } from "../event.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";
import { hosting } from "./hosting.ts";

const tools: ToolKinds = {
  edit: { write: "filePath", edit: "filePath", multiedit: "filePath" },
  patch: ["apply_patch", "patch"],
  shell: ["bash"],
  read: { read: "filePath" },
  search: { grep: { places: ["path"], globs: ["include"] } },
  plan: ["todowrite"],
  passive: `read glob grep list lsp webfetch websearch codesearch task skill batch todowrite todoread
    question plan_enter plan_exit invalid`.split(/\s+/),
};

// These payloads are made by plugin.ts.
const Envelope = z.object({
  session: z.string().min(1),
  parent: z.string().optional(),
  cwd: z.string().min(1),
});
const Prompt = z.object({ prompt: z.string(), key: z.string() });
const ToolUse = z.object({ id: z.string(), tool: z.string(), args: z.unknown() });
const Wanted = z.object({ tool: z.string().catch(""), args: z.unknown().optional() });
const Approval = z.object({ id: z.string(), at: z.number() });
const Ending = z.object({
  outcome: z.enum(["done", "failed", "denied"]),
  exitCode: z.int().optional().catch(undefined),
});

function callsIn(payload: unknown): ReportedCall[] {
  const { id, tool, args } = ToolUse.parse(payload);
  const call = callOf(tools, tool, args, id);
  return call ? [call] : [];
}

const translations: Translations = {
  start: () => [{ kind: "session-start" }],
  prompt: (payload) => [{ kind: "turn-start", ...Prompt.parse(payload) }],
  before: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
  approved(payload) {
    const { id, at } = Approval.parse(payload);
    return [{ kind: "call-run", call: { id }, at }];
  },
  after: (payload) => callsIn(payload).map((call) => ({ kind: "call-end", call, ...Ending.parse(payload) })),
  idle: () => [{ kind: "turn-end" }],
};

/** A loader that never changes. The plugin itself comes from the installed package, and is upgraded with it. */
function hooks({ argv, installation }: Launcher): Hooks {
  // Windows would look for the launcher's `node` in the project first.
  const elsewhere = platform.programs.searchesCurrentFolder
    ? `cwd: ${JSON.stringify(dirname(installation))}, `
    : "";
  const text = `// Written by \`keepundo setup\`; \`keepundo setup --remove\` takes it out.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const launcher = ${JSON.stringify(argv)};
const file = ${JSON.stringify(installation)};
const installation = () => JSON.parse(readFileSync(file, "utf8"));

export const Keepundo = async (context) => {
  if (!existsSync(file)) return {};
  if (!existsSync(installation().plugin)) {
    // The launcher finds a keepundo that has moved.
    const input = JSON.stringify({ session: "none", cwd: context.directory });
    spawnSync(launcher[0], [...launcher.slice(1), "opencode", "start"], { ${elsewhere}input });
  }
  const { plugin, socket } = installation();
  return existsSync(plugin) ? (await import(pathToFileURL(plugin).href)).attach(context, socket, launcher) : {};
};
`;
  return { kind: "whole", text };
}

export const opencode: Adapter = {
  name: "opencode",
  title: "OpenCode",
  commandMark: "OPENCODE",
  hosting,
  folder: (env, home) =>
    env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
  file: join("plugins", "keepundo.js"),
  hooks,
  origin(payload) {
    const { session, parent, cwd } = Envelope.parse(payload);
    return parent ? { session: parent, subagent: session, cwd } : { session, cwd };
  },
  translations,
  forking,
  staysStopped: true,
  mcp: {
    files: () => ["opencode.jsonc", "opencode.json"],
    key: "mcp",
    entry: (command) => ({ type: "local", command }),
  },
  rubberDuck: { file: "commands/rubber-duck.md", words: "$ARGUMENTS" },
  plan(hook, payload) {
    const call = hook === "before" ? ToolUse.parse(payload) : undefined;
    return call && planOf(tools, call.tool, call.args);
  },
  toolRequest(hook, payload) {
    if (hook !== "before") return undefined;
    const { tool, args } = Wanted.parse(payload);
    return toolRequestOf(tools, tool, args);
  },
  isHeadless([, ...words]) {
    const args = parseArguments(words, { valued: "--log-level -m --model --agent --prompt -s --session" });
    return args.operands[0] === "run" && !args.has("-i --interactive");
  },
  answer: (_, reply) => reply,
};
