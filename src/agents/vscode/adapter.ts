/** The agent that is built into VS Code, from its hook reference and its source. It cannot be run against a scripted model. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Adapter, Translations } from "../adapter.ts";
import { hooksFile, isFromVsCode, sameNames, VSCODE_FILE } from "../copilot/hooks-folder.ts";
import { answerOf, WantedTool } from "../dialect.ts";
import type { AgentEvent, PayloadOwner, ReportedCall } from "../event.ts";
import { planOf } from "../tools.ts";
import { relate } from "./relate.ts";
import { obstacles, userFolders } from "./settings.ts";
import { callFor, requestFor, tools } from "./tools.ts";

const Place = z.object({ cwd: z.string().nullish(), transcript_path: z.string().nullish() });
const Session = z.object({ session_id: z.string().min(1) });
/** How its reference spelt that at first. */
const EarlySession = z.object({ sessionId: z.string().min(1) });
const Prompt = z.object({ prompt: z.string(), timestamp: z.string() });
const ToolUse = z.object({ tool_name: z.string(), tool_input: z.unknown(), tool_use_id: z.string() });
const Delegation = z.object({
  tool_name: z.literal("runSubagent"),
  tool_input: z.object({ prompt: z.string() }),
});
const Backgrounded = z.object({
  tool_input: z.union([z.object({ isBackground: z.literal(true) }), z.object({ mode: z.literal("async") })]),
});
const Failure = z.object({
  type: z.literal("tool.execution_complete"),
  data: z.object({ toolCallId: z.string(), success: z.literal(false) }),
});

/** With no folder open, a hook runs in the home folder. */
function origin(payload: unknown): PayloadOwner {
  const { cwd, transcript_path } = Place.parse(payload);
  const session = EarlySession.safeParse(payload).data?.sessionId ?? Session.parse(payload).session_id;
  return { session, cwd: cwd || homedir(), transcript: transcript_path ?? undefined };
}

/** VS Code adds an ending of its own to the model's id, though not everywhere. */
function idOf(given: string): string {
  return given.replace(/__vscode-\d+$/, "");
}

function callIn(payload: unknown): ReportedCall | undefined {
  const { tool_name, tool_input, tool_use_id } = ToolUse.parse(payload);
  return callFor(tool_name, tool_input, idOf(tool_use_id));
}

/** The hooks go by Copilot CLI's names, which VS Code knows too. Under its own, Copilot CLI would send payloads just like its. */
const EVENT_NAMES: Record<string, string> = {
  sessionStart: "SessionStart",
  userPromptSubmitted: "UserPromptSubmit",
  preToolUse: "PreToolUse",
  postToolUse: "PostToolUse",
  agentStop: "Stop",
};

const translations: Translations = {
  sessionStart: () => [{ kind: "session-start" }],
  userPromptSubmitted(payload) {
    const { prompt, timestamp } = Prompt.parse(payload);
    return [{ kind: "turn-start", prompt, key: timestamp }];
  },
  preToolUse(payload) {
    const prompt = Delegation.safeParse(payload).data?.tool_input.prompt;
    if (prompt !== undefined) return [{ kind: "subagent-start", prompt }];
    const call = callIn(payload);
    return call ? [{ kind: "call-start", call }] : [];
  },
  postToolUse(payload) {
    if (Delegation.safeParse(payload).success) return [{ kind: "subagent-end" }];
    const call = callIn(payload);
    const outcome = call?.command && Backgrounded.safeParse(payload).success ? "background" : "done";
    return call ? [{ kind: "call-end", call, outcome }] : [];
  },
  agentStop: () => [{ kind: "turn-end" }],
};

/** No hook follows a call that fails or is cancelled. */
function overhear(line: unknown): AgentEvent[] {
  const id = Failure.safeParse(line).data?.data.toolCallId;
  return id ? [{ kind: "call-end", call: { id: idOf(id) }, outcome: "lost" }] : [];
}

/** Copilot CLI runs a project's Claude Code hooks too, with much the same payload but another transcript. */
const WithOwnTranscript = z.object({ transcript_path: z.string().regex(/copilot-chat/i) });

export const vscode: Adapter = {
  name: "vscode",
  title: "VS Code",
  commandMark: "COPILOT_AGENT",
  isEditor: true,
  folder: (_, home) => join(home, ".copilot"),
  file: VSCODE_FILE,
  isUsed: (env, home) => userFolders(env, home).some((folder) => existsSync(folder)),
  hooks: (launcher) => hooksFile(Object.keys(translations), launcher),
  borrows: [
    { from: "copilot", isSender: isFromVsCode, hooks: sameNames(Object.keys(translations)) },
    {
      from: "claude",
      isSender: (payload) => isFromVsCode(payload) && WithOwnTranscript.safeParse(payload).success,
      hooks: Object.fromEntries(Object.entries(EVENT_NAMES).map(([own, theirs]) => [theirs, own])),
    },
  ],
  obstacles: () => obstacles(process.env, homedir()),
  origin,
  translations,
  relate,
  mcp: {
    files(_, env, home) {
      const all = userFolders(env, home);
      return [join(all.find((folder) => existsSync(folder)) ?? all[0], "mcp.json")];
    },
    key: "servers",
    entry: ([command, ...args]) => ({ type: "stdio", command, args }),
  },
  plan(hook, payload) {
    const call = hook === "preToolUse" ? WantedTool.parse(payload) : undefined;
    return call && planOf(tools, call.tool_name, call.tool_input);
  },
  toolRequest(hook, payload) {
    if (hook !== "preToolUse") return undefined;
    const { tool_name, tool_input } = WantedTool.parse(payload);
    const toolRequest = requestFor(tool_name, tool_input);
    return toolRequest && { ...toolRequest, prompts: () => true };
  },
  overhear: () => overhear,
  answer(hook, reply) {
    const hookEventName = EVENT_NAMES[hook] ?? hook;
    return reply.goOn
      ? { hookSpecificOutput: { hookEventName, decision: "block", reason: reply.goOn } }
      : answerOf(hookEventName, reply);
  },
};
