/** Cursor's editor and its command line, from their hook reference. Neither can be run against a scripted model. */
import { hash } from "node:crypto";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { type Adapter, type Hooks, type Launcher, PATIENCE_SECONDS, type Translations } from "../adapter.ts";
import { WantedTool } from "../dialect.ts";
import type { AgentEvent, CallOutcome, PayloadOwner, ReportedCall } from "../event.ts";
import { SERVER_NAME } from "../own-tools.ts";
import { toolRequestOf } from "../tool-use.ts";
import { callOf, decoded, planOf, type ToolKinds } from "../tools.ts";
import { subagents } from "./subagents.ts";

const tools: ToolKinds = {
  edit: { Write: "file_path", Delete: "file_path" },
  shell: ["Shell"],
  windowsShell: "powershell",
  read: { Read: "file_path" },
  search: { Grep: { places: ["path", "file_path"], globs: ["glob"] } },
  plan: ["TodoWrite", "CreatePlan"],
  passive: `Read Grep Glob List SemanticSearch ReadLints WebFetch WebSearch Fetch ListMcpResources
    Task Await TodoWrite CreatePlan AskQuestion SwitchMode`.split(/\s+/),
};

const Envelope = z.object({
  conversation_id: z.string().min(1),
  workspace_roots: z.array(z.string()),
  cwd: z.string().nullish(),
});
const Prompt = z.object({ prompt: z.string(), generation_id: z.string().optional() });
const ToolUse = z.object({
  tool_name: z.string(),
  tool_input: z.unknown(),
  tool_use_id: z.string().optional(),
});
const Timed = z.object({ duration: z.number().nonnegative() });
const Output = z.object({ tool_output: z.preprocess(decoded, z.object({ exitCode: z.int() })) });
const Refused = z.object({ failure_type: z.literal("permission_denied") });
const Stop = z.object({ status: z.string().catch("completed") });
const Elsewhere = z.object({
  tool_input: z.object({ working_directory: z.string().optional(), cwd: z.string().optional() }),
});

/** A window with several folders names them all. One with none runs its hooks for the home folder. */
function origin(payload: unknown): PayloadOwner {
  const { conversation_id, workspace_roots, cwd } = Envelope.parse(payload);
  // On Windows a root is the path of a URI, such as /c:/project.
  return { session: conversation_id, cwd: cwd || workspace_roots[0]?.replace(/^\/(?=\w:)/, "") || homedir() };
}

function callIn(payload: unknown): ReportedCall | undefined {
  const { tool_name, tool_input, tool_use_id } = ToolUse.parse(payload);
  // An MCP tool is named without its server, so one of our tools' names is taken to be ours.
  const asOurs = callOf(tools, tool_name.replace(/^MCP:/, `${SERVER_NAME}/`), tool_input);
  const call = asOurs?.paths ? asOurs : callOf(tools, tool_name, tool_input);
  // One call of the model can be several of Cursor's, which share its id.
  const id = tool_use_id && hash("sha256", JSON.stringify([tool_use_id, call?.paths])).slice(0, 16);
  return call && { ...call, id: id || undefined };
}

function callEnd(payload: unknown, outcome: CallOutcome): AgentEvent[] {
  const call = callIn(payload);
  if (!call) return outcome === "done" ? [{ kind: "listening" }] : [];
  const exitCode = Output.safeParse(payload).data?.tool_output.exitCode;
  const end: AgentEvent = { kind: "call-end", call, outcome, exitCode };
  // A command's duration leaves out the time that it waited for the user's yes.
  const duration = call.command === undefined ? undefined : Timed.safeParse(payload).data?.duration;
  return duration ? [{ kind: "call-run", call, at: Date.now() - duration }, end] : [end];
}

const translations: Translations = {
  sessionStart: () => [{ kind: "session-start" }],
  beforeSubmitPrompt(payload) {
    const { prompt, generation_id } = Prompt.parse(payload);
    return [{ kind: "turn-start", prompt, key: generation_id || undefined, takesNoReply: true }];
  },
  preToolUse(payload) {
    const call = callIn(payload);
    if (call) return [{ kind: "call-start", call }];
    return ToolUse.parse(payload).tool_name === "Task" ? [{ kind: "subagent-start" }] : [];
  },
  postToolUse: (payload) => callEnd(payload, "done"),
  postToolUseFailure: (payload) => callEnd(payload, Refused.safeParse(payload).success ? "denied" : "failed"),
  stop(payload) {
    const { status } = Stop.parse(payload);
    if (status === "aborted") return [{ kind: "interrupt" }];
    return [{ kind: "turn-end", ...(status === "error" && { failed: true }) }];
  },
  sessionEnd: () => [{ kind: "interrupt" }],
};

function hooks(launcher: Launcher): Hooks {
  const handlers = Object.keys(translations).map((hook) => [
    hook,
    {
      command: launcher.command(hook),
      timeout: hook === "preToolUse" ? PATIENCE_SECONDS : 60,
      // Otherwise it drops the feedback that would send it back to work for the sixth time.
      ...(hook === "stop" && { loop_limit: null }),
    },
  ]);
  return { kind: "merged", handlers: Object.fromEntries(handlers), isFlat: true, required: { version: 1 } };
}

const FromCursor = z.object({ cursor_version: z.string() });

export const cursor: Adapter = {
  name: "cursor",
  title: "Cursor",
  commandMark: "CURSOR_AGENT",
  isEditor: true,
  folder: (_, home) => join(home, ".cursor"),
  file: "hooks.json",
  hooks,
  borrows: [
    {
      from: "claude",
      isSender: (payload) => FromCursor.safeParse(payload).success,
      hooks: {
        SessionStart: "sessionStart",
        UserPromptSubmit: "beforeSubmitPrompt",
        PreToolUse: "preToolUse",
        PostToolUse: "postToolUse",
        PostToolUseFailure: "postToolUseFailure",
        Stop: "stop",
        SessionEnd: "sessionEnd",
      },
    },
  ],
  origin,
  translations,
  relate: subagents,
  mcp: {
    files: () => ["mcp.json"],
    key: "mcpServers",
    entry: ([command, ...args]) => ({ type: "stdio", command, args }),
  },
  plan(hook, payload) {
    const call = hook === "preToolUse" ? WantedTool.parse(payload) : undefined;
    return call && planOf(tools, call.tool_name, call.tool_input);
  },
  // It ignores "ask" before a tool call, so its own prompt is never relied on.
  toolRequest(hook, payload) {
    if (hook !== "preToolUse") return undefined;
    const { tool_name, tool_input } = WantedTool.parse(payload);
    const toolRequest = toolRequestOf(tools, tool_name, tool_input);
    if (toolRequest?.intent.kind !== "command") return toolRequest;
    const { working_directory, cwd } = Elsewhere.safeParse(payload).data?.tool_input ?? {};
    return { ...toolRequest, folder: working_directory || cwd || undefined };
  },
  isHeadless: (words) => words.some((word) => /^(-f?pf?|--print)$/.test(word)),
  // It counts no output as a hook's failure. Nothing that a hook prints is shown at a turn's end.
  answer(_, { context, permission, goOn }) {
    if (goOn) return { followup_message: goOn };
    if (!permission) return { additional_context: context };
    const { answer, reason } = permission;
    return answer === "allow"
      ? { permission: answer }
      : { permission: "deny", user_message: reason, agent_message: reason };
  },
};
