import { join } from "node:path";
import { z } from "zod";
import { parseArguments } from "../../policy/shell/arguments.ts";
import { type Adapter, PATIENCE_SECONDS, type Translations } from "../adapter.ts";
import { answerOnRequest, handlersFor, originOf, WantedTool } from "../dialect.ts";
import type { AgentEvent, ReportedCall } from "../event.ts";
import { numberIn } from "../exit-code.ts";
import { HOSTED_MARK } from "../post.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, planOf, type ToolKinds } from "../tools.ts";
import { forking } from "./forking.ts";
import { TRUST_STEP, untrusted } from "./trust.ts";
import { hosting } from "./hosting.ts";

const tools: ToolKinds = {
  edit: {},
  patch: ["apply_patch"],
  shell: ["Bash"],
  windowsShell: "powershell",
  plan: ["update_plan"],
  passive: `view_image web_search tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource
    spawn_agent list_agent_models update_plan wait request_permissions
    request_user_input request_user_input_async send_message_to_user_async`.split(/\s+/),
};

/** Tools that steer subagents or wait. A hook gets a tool's namespace and name run together. */
const PASSIVE_NAMESPACES = /^(multi_agent_v\d+|collaboration|clock)/;

const Prompt = z.object({ prompt: z.string(), turn_id: z.string().optional() });
const ToolUse = z.object({ tool_name: z.string(), tool_input: z.unknown(), tool_use_id: z.string() });

function callsIn(payload: unknown): ReportedCall[] {
  const { tool_name, tool_input, tool_use_id } = ToolUse.parse(payload);
  const call = callOf(tools, tool_name, tool_input, tool_use_id);
  return call && !PASSIVE_NAMESPACES.test(tool_name) ? [call] : [];
}

const Closing = z.object({ last_assistant_message: z.string() });

const translations: Translations = {
  SessionStart: () => [{ kind: "session-start" }],
  UserPromptSubmit(payload) {
    const { prompt, turn_id } = Prompt.parse(payload);
    return [{ kind: "turn-start", prompt, key: turn_id }];
  },
  PreToolUse: (payload) => callsIn(payload).map((call) => ({ kind: "call-start", call })),
  PermissionRequest: () => [],
  PostToolUse: (payload) => callsIn(payload).map((call) => ({ kind: "call-end", call, outcome: "done" })),
  Stop: (payload) => [{ kind: "turn-end", message: Closing.safeParse(payload).data?.last_assistant_message }],
  // An interrupted command lives on as a background terminal.
  Interrupt: () => [{ kind: "interrupt" }],
  SessionEnd: () => [{ kind: "interrupt" }],
};

const OutputLine = z.object({ payload: z.object({ call_id: z.string(), output: z.string() }) });

/**
 * No hook follows a patch that did not apply or a call that was refused. A command that outlasts its wait
 * stays open: its hook comes once the model has waited for it.
 */
function overhear(line: unknown): AgentEvent[] {
  const { data } = OutputLine.safeParse(line);
  if (!data || /^Process running with session ID/m.test(data.payload.output)) return [];
  const outcome = data.payload.output.startsWith("apply_patch verification failed") ? "denied" : "lost";
  // The hook does not tell the exit code.
  const exitCode = numberIn(data.payload.output.split("\nOutput:")[0], /^Process exited with code (\d+)/m);
  return [{ kind: "call-end", call: { id: data.payload.call_id }, outcome, exitCode }];
}

export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  commandMark: "CODEX_THREAD_ID",
  hosting,
  folder: (env, home) => env.CODEX_HOME || join(home, ".codex"),
  file: "hooks.json",
  // Codex trusts a hook by its hash: any change here makes every user trust it again.
  hooks: (launcher) =>
    handlersFor(translations, launcher, (hook) =>
      hook === "PreToolUse" ? { timeout: PATIENCE_SECONDS, onFailure: "block" } : {},
    ),
  trustStep: TRUST_STEP,
  obstacles: untrusted,
  origin: originOf,
  translations,
  forking,
  mcp: {
    files: () => ["config.toml"],
    key: "mcp_servers",
    // It passes a server only the variables that are named.
    entry: ([command, ...args]) => ({ command, args, env_vars: [HOSTED_MARK, "KEEPUNDO_RUN"] }),
  },
  // It has skills in the place of custom commands, so this one is `$rubber-duck`.
  rubberDuck: { file: "skills/rubber-duck/SKILL.md" },
  plan(hook, payload) {
    const call = hook === "PreToolUse" ? WantedTool.parse(payload) : undefined;
    return call && planOf(tools, call.tool_name, call.tool_input);
  },
  toolRequest(hook, payload) {
    if (hook !== "PreToolUse" && hook !== "PermissionRequest") return undefined;
    const { tool_name, tool_input } = WantedTool.parse(payload);
    const toolRequest = toolRequestOf(tools, tool_name, tool_input);
    return toolRequest && { ...toolRequest, again: hook === "PermissionRequest" };
  },
  isHeadless([, ...words]) {
    const valued =
      "-c --config -m --model -p --profile -s --sandbox -a --ask-for-approval -C --cd -i --image --enable --disable --add-dir";
    return /^(exec|e|review)$/.test(parseArguments(words, { valued, stops: true }).operands[0] ?? "");
  },
  overhear: () => overhear,
  answer: answerOnRequest,
};
