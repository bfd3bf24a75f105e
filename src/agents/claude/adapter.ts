import { join } from "node:path";
import { z } from "zod";
import { type Adapter, PATIENCE_SECONDS, type Translations } from "../adapter.ts";
import { answerOf, handlersFor, originOf, WantedTool } from "../dialect.ts";
import type { AgentEvent, CallOutcome, ToolRequest } from "../event.ts";
import { CLAUDE_EXIT, numberIn } from "../exit-code.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";
import { hosting } from "./hosting.ts";
import { obstacles } from "./obstacles.ts";

const tools: ToolKinds = {
  edit: { Write: "file_path", Edit: "file_path", MultiEdit: "file_path", NotebookEdit: "notebook_path" },
  shell: ["Bash", "PowerShell", "Monitor"],
  read: { Read: "file_path" },
  search: { Grep: { places: ["path"], globs: ["glob"] } },
  plan: ["ExitPlanMode", "TodoWrite", "TaskCreate"],
  passive: `Read Glob Grep LS LSP WebFetch WebSearch ToolSearch ListMcpResourcesTool ReadMcpResourceTool
    Agent Task Workflow Skill ListAgents SendMessage TaskOutput BashOutput Sleep ScheduleWakeup
    TodoWrite TaskCreate TaskGet TaskList TaskUpdate ReportFindings
    AskUserQuestion EnterPlanMode ExitPlanMode`.split(/\s+/),
};

const Prompt = z.object({ prompt: z.string(), prompt_id: z.string().optional() });

const ToolUse = z.object({
  tool_name: z.string(),
  tool_input: z.unknown(),
  tool_use_id: z.string(),
});

const Wanted = WantedTool.extend({ permission_mode: z.string().optional().catch("dontAsk") });

const Backgrounded = z.object({
  tool_response: z.union([z.object({ backgroundTaskId: z.string() }), z.object({ taskId: z.string() })]),
});

function promptEvents(payload: unknown): AgentEvent[] {
  const { prompt, prompt_id } = Prompt.parse(payload);
  if (!prompt.startsWith("<task-notification>")) return [{ kind: "turn-start", prompt, key: prompt_id }];
  // Not the user: Claude Code is telling the model about work in the background.
  const id = /<tool-use-id>(.+?)</.exec(prompt)?.[1];
  return id && prompt.includes("<status>") ? [{ kind: "call-end", call: { id }, outcome: "lost" }] : [];
}

function toolEvents(payload: unknown, outcome?: CallOutcome): AgentEvent[] {
  const { tool_name, tool_input, tool_use_id } = ToolUse.parse(payload);
  const call = callOf(tools, tool_name, tool_input, tool_use_id);
  if (!call) return [];
  const exitCode = exitCodeIn(payload, outcome);
  return [outcome ? { kind: "call-end", call, outcome, exitCode } : { kind: "call-start", call }];
}

const Succeeded = z.object({
  tool_response: z.object({ interrupted: z.literal(false), returnCodeInterpretation: z.never().optional() }),
});
const Failed = z.object({ error: z.string() });

/** A command that fails has a hook of its own, unless Claude Code has a kinder reading of its exit code. */
function exitCodeIn(payload: unknown, outcome: CallOutcome | undefined): number | undefined {
  if (outcome === "done") return Succeeded.safeParse(payload).success ? 0 : undefined;
  return numberIn(Failed.safeParse(payload).data?.error, CLAUDE_EXIT);
}

const Closing = z.object({ last_assistant_message: z.string() });

const translations: Translations = {
  SessionStart: () => [{ kind: "session-start" }],
  UserPromptSubmit: promptEvents,
  PreToolUse: (payload) => toolEvents(payload),
  PostToolUse: (payload) =>
    toolEvents(payload, Backgrounded.safeParse(payload).success ? "background" : "done"),
  PostToolUseFailure: (payload) => toolEvents(payload, "failed"),
  Stop: (payload) => [{ kind: "turn-end", message: Closing.safeParse(payload).data?.last_assistant_message }],
  SubagentStart: () => [{ kind: "subagent-start" }],
  SubagentStop: () => [{ kind: "subagent-end" }],
  StopFailure: () => [{ kind: "turn-end", failed: true }],
  Interrupt: () => [{ kind: "interrupt", aheadOfCalls: true }],
  SessionEnd: () => [{ kind: "interrupt" }],
};

const UserLine = z.object({
  type: z.literal("user"),
  toolDenialBeforeRun: z.boolean().optional(),
  toolCallEnded: z.string().optional(),
  message: z.object({
    content: z.array(
      z.object({
        tool_use_id: z.string().optional(),
        is_error: z.boolean().optional(),
        text: z.string().optional(),
      }),
    ),
  }),
});

const CallStarted = z.object({ type: z.literal("call-started"), toolUseId: z.string() });

/** No hook fires when the user approves a call or refuses it, nor says how one that Esc stopped had fared. Only newer versions have one for Esc. */
function overhear(line: unknown): AgentEvent[] {
  const started = CallStarted.safeParse(line).data;
  if (started) return [{ kind: "call-run", call: { id: started.toolUseId }, at: Date.now() }];
  const { data } = UserLine.safeParse(line);
  if (!data) return [];
  const stopped = data.toolCallEnded === "stopped_during_run";
  const outcome = data.toolDenialBeforeRun ? "denied" : stopped ? "failed" : "lost";
  return data.message.content.flatMap(({ tool_use_id: id, is_error, text }): AgentEvent[] => {
    if (id && is_error) return [{ kind: "call-end", call: { id }, outcome }];
    return text?.startsWith("[Request interrupted by user") ? [{ kind: "interrupt" }] : [];
  });
}

/** Copilot CLI runs the hooks in a project's Claude Code settings, with fields of its own. */
const Borrowed = z.object({ timestamp: z.string(), prompt_id: z.never().optional() });

/** Without a terminal it may still have a user: editors and apps run it with a tool that asks for them. */
function isHeadless(words: string[]): boolean {
  const has = (option: RegExp): boolean => words.some((word) => option.test(word));
  const isClaude = words.slice(0, 2).some((word) => word.includes("claude"));
  return isClaude && has(/^(-c?pc?|--print)$/) && !has(/^--permission-prompt-tool/);
}

export const claude: Adapter = {
  name: "claude",
  title: "Claude Code",
  commandMark: "CLAUDECODE",
  hosting,
  folder: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  file: "settings.json",
  hooks: (launcher) =>
    handlersFor(translations, launcher, (hook) =>
      hook === "PreToolUse" ? { timeout: PATIENCE_SECONDS, onFailure: "block" } : {},
    ),
  obstacles,
  origin: originOf,
  translations,
  forking,
  mcp: {
    // The variable moves this file even when it names the usual folder.
    files: (folder, env, home) => [
      join(!env.CLAUDE_CONFIG_DIR && folder === join(home, ".claude") ? home : folder, ".claude.json"),
    ],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ type: "stdio", command, args }),
  },
  rubberDuck: { file: "commands/rubber-duck.md", words: "$ARGUMENTS" },
  plan(hook, payload) {
    const call = hook === "PreToolUse" ? WantedTool.parse(payload) : undefined;
    const plan = call && planOf(tools, call.tool_name, call.tool_input);
    // It sets out one step, however many lines that has.
    return call?.tool_name === "TaskCreate" ? plan?.replaceAll("\n", ". ") : plan;
  },
  toolRequest(hook, payload) {
    if (hook !== "PreToolUse") return undefined;
    const { tool_name, tool_input, permission_mode } = Wanted.parse(payload);
    const toolRequest = toolRequestOf(tools, tool_name, tool_input);
    const prompts: ToolRequest["prompts"] = (agent) =>
      permission_mode !== "dontAsk" && !isHeadless(agent?.words ?? []);
    return toolRequest && { ...toolRequest, prompts, restrained: permission_mode === "plan" };
  },
  isHeadless,
  disowns: (payload) => Borrowed.safeParse(payload).success,
  overhear: () => overhear,
  answer: answerOf,
};
