import { join } from "node:path";
import { z } from "zod";
import { parseArguments } from "../../policy/shell/arguments.ts";
import {
  type Adapter,
  type InstalledHooks,
  type Obstacle,
  PATIENCE_SECONDS,
  type Translations,
} from "../adapter.ts";
import { type AgentProcess, isInteractive } from "../agent-process.ts";
import { answerOnRequest, handlersFor, originOf, WantedTool } from "../dialect.ts";
import type { AgentEvent, CallOutcome, ReportedCall } from "../event.ts";
import { numberIn } from "../exit-code.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { hosting } from "./hosting.ts";

const tools: ToolKinds = {
  edit: { write_file: "file_path", edit: "file_path", notebook_edit: "notebook_path" },
  shell: ["run_shell_command", "monitor"],
  windowsShell: "cmd",
  read: { read_file: "file_path" },
  search: { grep_search: { places: ["path"], globs: ["glob"] } },
  plan: ["todo_write", "exit_plan_mode"],
  // Each call that an `exec` script or `tool_call` makes is reported by itself.
  passive: `read_file zoom_image display_image list_directory glob grep_search lsp web_fetch web_search
    read_mcp_resource tool_search tool_call exec search_memory get_context_remaining prune_tool_result
    agent workflow skill advisor list_agents send_message list_sub_sessions wait_sub_sessions loop_wakeup
    todo_write task_create task_update task_list get_goal update_goal propose_goal report_findings structured_output
    ask_user_question ask_user_question_async wait_for_user_input enter_plan_mode exit_plan_mode`.split(
    /\s+/,
  ),
};

const Prompt = z.object({ prompt: z.string(), prompt_id: z.string().optional() });
const ToolUse = z.object({
  tool_name: z.string(),
  tool_input: z.unknown(),
  tool_use_id: z.string(),
  tool_call_id: z.string().optional(),
});
const Wanted = WantedTool.extend({ permission_mode: z.string().optional().catch(undefined) });
const Ran = z.object({ tool_response: z.object({ llmContent: z.string() }) });
const Failed = z.object({ error: z.string().catch("") });
const Batch = z.object({ tool_calls: z.array(z.looseObject({ status: z.string() })) });
const Idle = z.object({ notification_type: z.literal("idle_prompt"), timestamp: z.coerce.date() });
const Closing = z.object({ last_assistant_message: z.string() });

/** The last such lines are Qwen Code's own. A note for the model may follow them. */
const EXIT_CODE = /^.*\nExit Code: (\d+)\nSignal: \(none\)\nProcess Group PGID: /s;
const IN_BACKGROUND = /^(Background shell|Monitor) started/;

/** Of a call's two ids, only the model's own is the same in every hook. */
function callsIn(payload: unknown): ReportedCall[] {
  const { tool_name, tool_input, tool_use_id, tool_call_id } = ToolUse.parse(payload);
  const call = callOf(tools, tool_name, tool_input, tool_call_id ?? tool_use_id);
  return call ? [call] : [];
}

function callEnds(payload: unknown, outcome: CallOutcome, result: string): AgentEvent[] {
  return callsIn(payload).map((call) => ({
    kind: "call-end",
    call,
    outcome,
    exitCode: numberIn(result.slice(-2000), EXIT_CODE),
  }));
}

const translations: Translations = {
  SessionStart: () => [{ kind: "session-start" }],
  UserPromptSubmit(payload) {
    const { prompt, prompt_id } = Prompt.parse(payload);
    return [{ kind: "turn-start", prompt, key: prompt_id }];
  },
  PreToolUse: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
  PermissionRequest: () => [],
  PostToolUse(payload) {
    const result = Ran.safeParse(payload).data?.tool_response.llmContent ?? "";
    return callEnds(payload, IN_BACKGROUND.test(result) ? "background" : "done", result);
  },
  PostToolUseFailure: (payload) => callEnds(payload, "failed", Failed.parse(payload).error),
  // The only word of a call that never ran. One that did has ended by now, and is not found again.
  PostToolBatch: (payload) =>
    Batch.parse(payload)
      .tool_calls.filter(({ status }) => status !== "success")
      .flatMap(callsIn)
      .map(({ id }) => ({ kind: "call-end", call: { id }, outcome: "denied" })),
  Stop: (payload) => [{ kind: "turn-end", message: Closing.safeParse(payload).data?.last_assistant_message }],
  StopFailure: () => [{ kind: "turn-end", failed: true }],
  // No other hook follows Esc, or a call that the user has refused.
  Notification(payload) {
    const idle = Idle.safeParse(payload).data;
    return idle ? [{ kind: "idle", at: idle.timestamp.getTime() }] : [];
  },
  SubagentStart: () => [{ kind: "subagent-start" }],
  SubagentStop: () => [{ kind: "subagent-end" }],
  SessionEnd: () => [{ kind: "interrupt" }],
};

const HOOK_NAME = "keepundo";
const AllOff = z.object({ disableAllHooks: z.literal(true) });
const Disabled = z.object({ hooks: z.object({ disabled: z.array(z.string()) }) });

function obstacles({ settings }: InstalledHooks): Obstacle[] {
  if (AllOff.safeParse(settings).success)
    return [{ problem: "all hooks are switched off", fix: 'Remove "disableAllHooks" from its settings.' }];
  const fix = `Remove "${HOOK_NAME}" from "hooks.disabled" in its settings.`;
  return Disabled.safeParse(settings).data?.hooks.disabled.includes(HOOK_NAME)
    ? [{ problem: "keepundo's hooks are switched off", fix }]
    : [];
}

/** A prompt as the first word is one task too. Further on, it cannot be told from the value of an option. */
function isHeadless([, ...words]: string[]): boolean {
  const { options } = parseArguments(words, {});
  const has = (names: string): boolean => names.split(" ").some((name) => options.includes(name));
  if (has("-i --prompt-interactive --acp --experimental-acp --input-format")) return false;
  return has("-p --prompt") || /^[^-].*\s/.test(words[0] ?? "");
}

function prompts(agent: AgentProcess | undefined): boolean {
  const words = agent?.words ?? [];
  return isInteractive(agent) && !isHeadless(words.slice(words.findIndex((word) => word.includes("qwen"))));
}

export const qwen: Adapter = {
  name: "qwen",
  title: "Qwen Code",
  sandboxVariable: "QWEN_SANDBOX",
  commandMark: "QWEN_CODE",
  hosting,
  folder: (env, home) => env.QWEN_HOME?.replace(/^~(?=$|\/)/, () => home) || join(home, ".qwen"),
  file: "settings.json",
  hooks: (launcher) =>
    handlersFor(translations, launcher, (hook) => ({
      name: HOOK_NAME,
      ...(hook === "PreToolUse" && { timeout: PATIENCE_SECONDS, onFailure: "block" }),
    })),
  obstacles,
  origin: originOf,
  translations,
  forking: { resume: (session) => ["--resume", session], begin: (session) => ["--session-id", session] },
  mcp: {
    files: () => ["settings.json"],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ command, args }),
  },
  rubberDuck: { file: "commands/rubber-duck.md", words: "{{args}}" },
  plan(hook, payload) {
    const call = hook === "PreToolUse" ? WantedTool.parse(payload) : undefined;
    return call && planOf(tools, call.tool_name, call.tool_input);
  },
  toolRequest(hook, payload) {
    if (hook !== "PreToolUse" && hook !== "PermissionRequest") return undefined;
    const { tool_name, tool_input, permission_mode } = Wanted.parse(payload);
    const toolRequest = toolRequestOf(tools, tool_name, tool_input);
    const [again, restrained] = [hook === "PermissionRequest", permission_mode === "plan"];
    return toolRequest && { ...toolRequest, prompts, again, restrained };
  },
  isHeadless,
  answer: answerOnRequest,
};
