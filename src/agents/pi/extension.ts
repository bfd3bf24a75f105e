/** Runs inside Pi, and passes its events to the daemon without starting a process. */
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import type { HookReply } from "../event.ts";
import { postFromPlugin } from "../plugin-post.ts";
import { HOSTED_MARK } from "../post.ts";
import type { Context, Part, Pi, ToolUse } from "./host.ts";

interface Call {
  id: string;
  tool: string;
  args: object;
}

const DECLINED = "[keepundo] The user denied this call, so it did not run. Do not try it another way.";

export function attach({ pi }: { pi: Pi }, socket: string, launcher: string[]): void {
  if (process.env[HOSTED_MARK]) return;
  const route = { agent: "pi", socket, launcher };
  const running = new Map<string, Call>();
  const untold: string[] = [];
  let isInTurn = false;
  let lastWords: string | undefined;

  function send(hook: string, context: Context, fields = {}, signal?: AbortSignal): Promise<HookReply> {
    const payload = { session: context.sessionManager.getSessionId(), cwd: context.cwd, ...fields };
    // Pi would take a throw as the denial of a call.
    return postFromPlugin(route, hook, payload, signal).catch((error: unknown) => {
      show(context, `keepundo missed an event: ${String(error)}`);
      return {};
    });
  }

  async function interrupt(_: object, context: Context): Promise<void> {
    if (!isInTurn) return;
    isInTurn = false;
    await send("interrupt", context);
  }

  pi.on("session_start", (_, context) => void send("start", context));

  pi.on("before_agent_start", async ({ prompt }, context) => {
    isInTurn = true;
    if (prompt === undefined) return undefined;
    const reply = await send("prompt", context, { prompt, key: randomUUID() });
    return reply.context ? { message: forModel(reply.context) } : undefined;
  });

  pi.on("tool_call", async (use, context) => {
    const [call, { mode, signal }] = [callIn(use), context];
    const { permission } = await send("before", context, { ...call, mode }, signal);
    if (permission?.answer === "deny") return { block: true, reason: permission.reason };
    running.set(call.id, call);
    if (permission?.answer !== "ask") return undefined;
    if (!(await context.ui.confirm(`Allow this call of ${call.tool}?`, permission.reason, { signal })))
      return { block: true, reason: DECLINED };
    await send("approved", context, { id: call.id, at: Date.now() });
    return undefined;
  });

  pi.on("tool_result", async (result, context) => {
    const { toolCallId, content, structuredContent, isError } = result;
    running.delete(toolCallId);
    const ending = { outcome: isError ? "failed" : "done", exitCode: structuredContent?.exit_code };
    const reply = await send("after", context, { ...callIn(result), ...ending });
    if (reply.context) untold.push(reply.context);
    // What a script's own calls return goes to the script, so their notices wait for its result.
    if (result.parentToolCallId !== undefined || untold.length === 0) return undefined;
    const notices = untold.splice(0).map((text) => ({ type: "text", text }));
    return { content: [...content, ...notices], structuredContent };
  });

  pi.on("tool_execution_end", async ({ toolCallId }, context) => {
    const call = running.get(toolCallId);
    if (running.delete(toolCallId)) await send("after", context, { ...call, outcome: "denied" });
  });

  pi.on("agent_end", ({ messages }) => {
    lastWords = textOf(messages.findLast(({ role }) => role === "assistant")?.content);
    return undefined;
  });

  pi.on("agent_before_settle", async ({ entries, outcome, continue: goesOn }, context) => {
    if (goesOn) return undefined;
    const ending = outcome === "completed" ? { message: lastWords } : { failed: true };
    const { goOn, message } = await send("idle", context, ending);
    if (goOn) return { entries: [...entries, { type: "custom_message", ...forModel(goOn) }], continue: true };
    isInTurn = false;
    if (message) show(context, message);
    return undefined;
  });

  pi.on("agent_settled", interrupt);
  pi.on("session_shutdown", interrupt);
}

function show({ hasUI, ui }: Context, message: string): void {
  if (hasUI) ui.notify(message, "info");
  else console.error(message);
}

function forModel(content: string): object {
  return { customType: "keepundo", content, display: false };
}

function callIn({ toolCallId: id, toolName: tool, input }: ToolUse): Call {
  return {
    id,
    tool,
    args: typeof input.path === "string" ? { ...input, path: plainPath(input.path) } : input,
  };
}

/** Pi's tools also take a path from `~`, or as a URL. */
function plainPath(path: string): string {
  return path.startsWith("file://") ? fileURLToPath(path) : path.replace(/^~(?=$|[/\\])/, () => homedir());
}

function textOf(content: string | Part[] = []): string | undefined {
  return (
    (typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n")) ||
    undefined
  );
}
