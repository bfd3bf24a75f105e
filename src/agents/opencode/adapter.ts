import { join } from "node:path";
import { z } from "zod";
import { parseArguments } from "../../policy/shell/arguments.ts";
import { programName } from "../../policy/words.ts";
import type { Adapter } from "../adapter.ts";
import { pluginOrigin, pluginTranslations, WantedCall } from "../plugin-dialect.ts";
import { pluginLoader } from "../plugin-loader.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";
import { hosting } from "./hosting.ts";

const tools: ToolKinds = {
  edit: { write: "filePath", edit: "filePath", multiedit: "filePath" },
  patch: ["apply_patch", "patch"],
  shell: ["bash"],
  windowsShell: "powershell",
  read: { read: "filePath" },
  search: { grep: { places: ["path"], globs: ["include"] } },
  plan: ["todowrite"],
  passive: `read glob grep list lsp webfetch websearch codesearch task skill batch todowrite todoread
    question plan_enter plan_exit invalid`.split(/\s+/),
};

const NamedShell = z.object({ shell: z.string() });

/** OpenCode takes the shell that `SHELL` names, as it does under Git Bash. */
function toolsFor(payload: unknown): ToolKinds {
  const program = programName(NamedShell.safeParse(payload).data?.shell ?? "");
  if (/^(ba|z|da)?sh$/.test(program)) return { ...tools, windowsShell: "bash" };
  return program === "cmd" ? { ...tools, windowsShell: "cmd" } : tools;
}

export const opencode: Adapter = {
  name: "opencode",
  title: "OpenCode",
  commandMark: "OPENCODE",
  hosting,
  folder: (env, home) =>
    env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
  file: join("plugins", "keepundo.js"),
  hooks: (launcher) => ({ kind: "whole", text: pluginLoader(launcher, "opencode") }),
  origin: pluginOrigin,
  translations: pluginTranslations((tool, args, id, payload) => callOf(toolsFor(payload), tool, args, id)),
  forking,
  staysStopped: true,
  mcp: {
    files: () => ["opencode.jsonc", "opencode.json"],
    key: "mcp",
    entry: (command) => ({ type: "local", command }),
  },
  rubberDuck: { file: "commands/rubber-duck.md", words: "$ARGUMENTS" },
  plan(hook, payload) {
    const call = hook === "before" ? WantedCall.parse(payload) : undefined;
    return call && planOf(tools, call.tool, call.args);
  },
  toolRequest(hook, payload) {
    if (hook !== "before") return undefined;
    const { tool, args } = WantedCall.parse(payload);
    return toolRequestOf(toolsFor(payload), tool, args);
  },
  isHeadless([, ...words]) {
    const args = parseArguments(words, { valued: "--log-level -m --model --agent --prompt -s --session" });
    return args.operands[0] === "run" && !args.has("-i --interactive");
  },
  answer: (_, reply) => reply,
};
