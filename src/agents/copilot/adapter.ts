import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ifReadable } from "../../fault.ts";
import type { Adapter, Translations } from "../adapter.ts";
import { hasPromptOption, isInteractive } from "../agent-process.ts";
import { permissionKeys } from "../dialect.ts";
import type { AgentEvent, ReportedCall, PayloadOwner } from "../event.ts";
import { numberIn } from "../exit-code.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";
import { COPILOT_FILE, hooksFile, isFromCopilot, sameNames, VSCODE_FILE } from "./hooks-folder.ts";
import { hosting } from "./hosting.ts";

const SEARCH = { places: ["path", "paths"], globs: ["glob"] };

const tools: ToolKinds = {
  edit: { create: "path", edit: "path" },
  patch: ["apply_patch"],
  shell: ["bash", "powershell"],
  read: { view: "path" },
  search: { grep: SEARCH, rg: SEARCH },
  plan: ["exit_plan_mode", "update_todo"],
  passive: `view grep rg glob lsp web_fetch web_search fetch_copilot_cli_documentation sql session_store_sql
    read_bash list_bash read_powershell list_powershell task read_agent list_agents write_agent skill
    report_intent update_todo store_memory task_complete ask_user exit_plan_mode`.split(/\s+/),
};

const Envelope = z.object({
  sessionId: z.string().min(1),
  cwd: z.string().min(1),
  parentAgentId: z.string().nullish(),
});
const Prompt = z.object({ prompt: z.string(), timestamp: z.number().optional() });
const ToolUse = z.object({ toolName: z.string(), toolArgs: z.unknown() });
const Wanted = z.object({ toolName: z.string().catch(""), toolArgs: z.unknown().optional() });
const Result = z.object({ toolResult: z.object({ textResultForLlm: z.string() }) });
const ShellDone = z.object({ notification_type: z.literal("shell_completed"), message: z.string() });

function callsIn(payload: unknown): ReportedCall[] {
  const { toolName, toolArgs } = ToolUse.parse(payload);
  const call = callOf(tools, toolName, toolArgs);
  return call ? [call] : [];
}

function shellIn(text: string | undefined, pattern: RegExp): string | undefined {
  return pattern.exec(text ?? "")?.[1];
}

const translations: Translations = {
  sessionStart: () => [{ kind: "session-start" }],
  userPromptSubmitted(payload) {
    const { prompt, timestamp } = Prompt.parse(payload);
    // Not the user: Copilot is telling the model about work in the background.
    if (prompt.startsWith("<system_notification>")) return [];
    return [{ kind: "turn-start", prompt, key: timestamp?.toString() }];
  },
  preToolUse: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
  postToolUse(payload) {
    const result = Result.safeParse(payload).data?.toolResult.textResultForLlm;
    const handle = shellIn(result, /^<command (?:started in \w* ?background )?with shellId: ([^\s>]+)/m);
    return callsIn(payload).map((call) => ({
      kind: "call-end",
      call,
      outcome: handle ? "background" : "done",
      handle,
      exitCode: numberIn(result, /with exit code (\d+)>\s*$/),
    }));
  },
  postToolUseFailure: (payload) =>
    callsIn(payload).map((call) => ({ kind: "call-end", call, outcome: "failed" })),
  notification(payload) {
    const id = shellIn(ShellDone.safeParse(payload).data?.message, /\(shellId: (\S+)\)/);
    return id ? [{ kind: "call-end", call: { id }, outcome: "lost" }] : [];
  },
  agentStop: () => [{ kind: "turn-end" }],
  sessionEnd: () => [{ kind: "interrupt" }],
};

function origin(payload: unknown): PayloadOwner {
  const { sessionId, cwd, parentAgentId } = Envelope.parse(payload);
  if (parentAgentId) return { session: parentAgentId, subagent: sessionId, cwd };
  return { session: sessionId, cwd, transcript: join("session-state", sessionId, "events.jsonl") };
}

const Line = z.discriminatedUnion("type", [
  z.object({ type: z.literal("abort") }),
  z.object({
    type: z.literal("tool.execution_start"),
    data: z.object({ toolCallId: z.string(), toolName: z.string(), arguments: z.unknown() }),
  }),
  z.object({
    type: z.literal("permission.completed"),
    timestamp: z.coerce.date(),
    data: z.object({ toolCallId: z.string(), result: z.object({ kind: z.string() }) }),
  }),
]);

/** No hook fires when the user answers a question or presses Esc. */
function overhear(): (line: unknown) => AgentEvent[] {
  // The transcript gives calls ids, which the hooks do not.
  const calls = new Map<string, ReportedCall | undefined>();
  return (text) => {
    const line = Line.safeParse(text).data;
    if (!line) return [];
    if (line.type === "abort") return [{ kind: "interrupt" }];
    if (line.type === "tool.execution_start") {
      calls.set(line.data.toolCallId, callOf(tools, line.data.toolName, line.data.arguments));
      return [];
    }
    const call = calls.get(line.data.toolCallId);
    if (!call) return [];
    return line.data.result.kind.startsWith("approved")
      ? [{ kind: "call-run", call, at: line.timestamp.getTime() }]
      : [{ kind: "call-end", call, outcome: "denied" }];
  };
}

/** Setting up VS Code makes the folder too. */
function isUsed(folder: string): boolean {
  const names = ifReadable(() => readdirSync(folder));
  const isVsCodes = names?.length === 1 && existsSync(join(folder, VSCODE_FILE));
  return names !== undefined && (!isVsCodes || existsSync(join(folder, COPILOT_FILE)));
}

export const copilot: Adapter = {
  name: "copilot",
  title: "Copilot CLI",
  commandMark: "COPILOT_CLI",
  hosting,
  folder: (env, home) => env.COPILOT_HOME || join(home, ".copilot"),
  isUsed: (env, home) => isUsed(copilot.folder(env, home)),
  file: COPILOT_FILE,
  hooks: (launcher) => hooksFile(Object.keys(translations), launcher),
  borrows: [{ from: "vscode", isSender: isFromCopilot, hooks: sameNames(Object.keys(translations)) }],
  origin,
  translations,
  forking,
  mcp: {
    files: () => ["mcp-config.json"],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ type: "local", command, args, tools: ["*"] }),
  },
  plan(hook, payload) {
    const call = hook === "preToolUse" ? Wanted.parse(payload) : undefined;
    return call && planOf(tools, call.toolName, call.toolArgs);
  },
  toolRequest(hook, payload) {
    if (hook !== "preToolUse") return undefined;
    const { toolName, toolArgs } = Wanted.parse(payload);
    const toolRequest = toolRequestOf(tools, toolName, toolArgs);
    return toolRequest && { ...toolRequest, prompts: isInteractive };
  },
  isHeadless: hasPromptOption,
  overhear,
  answer(_, { context, message, permission, goOn }) {
    if (goOn) return { decision: "block", reason: goOn };
    if (permission) return permissionKeys(permission);
    if (context) return { additionalContext: context };
    return message ? { type: "progress", message } : undefined;
  },
};
