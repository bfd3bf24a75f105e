import { join } from "node:path";
import { z } from "zod";
import {
  type Adapter,
  type InstalledHooks,
  type Obstacle,
  PATIENCE_SECONDS,
  type Translations,
} from "../adapter.ts";
import { hasPromptOption, isInteractive } from "../agent-process.ts";
import { answerOf, handlersFor, originOf, WantedTool } from "../dialect.ts";
import type { AgentEvent, ReportedCall, CallOutcome } from "../event.ts";
import { numberIn } from "../exit-code.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { hosting } from "./hosting.ts";

const tools: ToolKinds = {
  edit: { write_file: "file_path", replace: "file_path" },
  shell: ["run_shell_command"],
  windowsShell: "powershell",
  read: { read_file: "file_path" },
  search: {
    read_many_files: { places: [], globs: ["include", "paths"] },
    grep_search: { places: ["dir_path"], globs: ["include", "include_pattern"] },
  },
  plan: ["write_todos"],
  passive: `read_file read_many_files list_directory glob grep_search web_fetch google_web_search
    list_background_processes read_background_output list_mcp_resources read_mcp_resource get_internal_docs
    invoke_agent complete_task activate_skill update_topic write_todos
    ask_user enter_plan_mode exit_plan_mode`.split(/\s+/),
};

const Prompt = z.object({ prompt: z.string(), timestamp: z.string().optional() });
const ToolUse = z.object({ tool_name: z.string(), tool_input: z.unknown() });
const Result = z.object({
  tool_response: z.object({ returnDisplay: z.unknown(), error: z.unknown().optional() }),
});

function callsOf(tool: string, input: unknown): ReportedCall[] {
  const call = callOf(tools, tool, input);
  return call ? [call] : [];
}

function callsIn(payload: unknown): ReportedCall[] {
  const { tool_name, tool_input } = ToolUse.parse(payload);
  return callsOf(tool_name, tool_input);
}

function outcomeOf(payload: unknown): CallOutcome {
  const { returnDisplay: shown, error } = Result.safeParse(payload).data?.tool_response ?? {};
  if (typeof shown === "string" && shown.startsWith("Command moved to background")) return "background";
  return error ? "failed" : "done";
}

const Ran = z.object({ tool_response: z.object({ llmContent: z.string() }) });

/** The lines that follow a command's output name the exit code only if it is not 0. */
function exitCodeIn(payload: unknown): number | undefined {
  const text = Ran.safeParse(payload).data?.tool_response.llmContent ?? "";
  const end = /(\n(Exit Code|Signal|Background PIDs): .*)*\nProcess Group PGID: \d+\s*(<\/\w+>)?$/.exec(
    text.slice(-500),
  )?.[0];
  if (end === undefined || end.includes("\nSignal: ") || outcomeOf(payload) === "background")
    return undefined;
  return numberIn(end, /Exit Code: (\d+)/) ?? (outcomeOf(payload) === "done" ? 0 : undefined);
}

const Closing = z.object({ prompt_response: z.string().refine((text) => text !== "[no response text]") });

const translations: Translations = {
  SessionStart: () => [{ kind: "session-start" }],
  BeforeAgent(payload) {
    const { prompt, timestamp } = Prompt.parse(payload);
    // Without a terminal, what the user's session hooks added comes ahead of the prompt.
    return [
      {
        kind: "turn-start",
        prompt: prompt.replace(/^<hook_context>.*?<\/hook_context>\s*/s, ""),
        key: timestamp,
      },
    ];
  },
  BeforeTool: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
  AfterTool: (payload) =>
    callsIn(payload).map((call) => ({
      kind: "call-end",
      call,
      outcome: outcomeOf(payload),
      exitCode: exitCodeIn(payload),
    })),
  AfterAgent: (payload) => [{ kind: "turn-end", message: Closing.safeParse(payload).data?.prompt_response }],
  SessionEnd: () => [{ kind: "interrupt" }],
};

const Cancelled = z.object({ type: z.literal("info"), content: z.literal("Request cancelled.") });
const ToolCalls = z.object({
  toolCalls: z.array(
    z.object({ name: z.string(), args: z.unknown(), status: z.string(), result: z.unknown() }),
  ),
});

/** No hook fires when the user refuses a call, and none ends a turn that Esc cut short. */
function overhear(line: unknown): AgentEvent[] {
  if (Cancelled.safeParse(line).success) return [{ kind: "interrupt" }];
  return (ToolCalls.safeParse(line).data?.toolCalls ?? [])
    .filter(
      ({ status, result }) => status === "cancelled" && JSON.stringify([result]).includes("User denied"),
    )
    .flatMap(({ name, args }) => callsOf(name, args))
    .map((call) => ({ kind: "call-end", call, outcome: "denied" }));
}

const HOOK_NAME = "keepundo";
const Switches = z.object({
  hooksConfig: z.object({ enabled: z.boolean().optional(), disabled: z.array(z.string()).optional() }),
});

function obstacles({ settings }: InstalledHooks): Obstacle[] {
  const { enabled, disabled } = Switches.safeParse(settings).data?.hooksConfig ?? {};
  if (enabled === false) {
    return [
      { problem: "all hooks are switched off", fix: 'Set "hooksConfig.enabled" to true in its settings.' },
    ];
  }
  return disabled?.includes(HOOK_NAME)
    ? [{ problem: "keepundo's hooks are switched off", fix: `Run /hooks enable ${HOOK_NAME} in Gemini CLI.` }]
    : [];
}

export const gemini: Adapter = {
  name: "gemini",
  title: "Gemini CLI",
  sandboxVariable: "GEMINI_SANDBOX",
  commandMark: "GEMINI_CLI",
  hosting,
  folder: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini"),
  file: "settings.json",
  hooks: (launcher) =>
    handlersFor(translations, launcher, (hook) => ({
      name: HOOK_NAME,
      ...(hook === "BeforeTool" && { timeout: PATIENCE_SECONDS * 1000 }),
    })),
  obstacles,
  origin: originOf,
  translations,
  mcp: {
    files: () => ["settings.json"],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ command, args }),
  },
  rubberDuck: { file: "commands/rubber-duck.toml", words: "{{args}}" },
  plan(hook, payload) {
    const call = hook === "BeforeTool" ? WantedTool.parse(payload) : undefined;
    return call && planOf(tools, call.tool_name, call.tool_input);
  },
  toolRequest(hook, payload) {
    if (hook !== "BeforeTool") return undefined;
    const { tool_name, tool_input } = WantedTool.parse(payload);
    const toolRequest = toolRequestOf(tools, tool_name, tool_input);
    return toolRequest && { ...toolRequest, prompts: isInteractive };
  },
  isHeadless: hasPromptOption,
  overhear: () => overhear,
  forking: { resume: (session) => ["--resume", session], begin: (session) => ["--session-id", session] },
  answer(hook, reply) {
    const { permission } = reply;
    if (!permission) return answerOf(hook, reply);
    const { answer: decision, reason } = permission;
    return decision === "ask" ? { decision, systemMessage: reason } : { decision, reason };
  },
};
