/** Runs inside Cline, once for each conversation. It reports all but the start of a call, which is gate.ts's part. */
import { setTimeout as sleep } from "node:timers/promises";
import type { HookReply } from "../event.ts";
import { postFromPlugin } from "../plugin-post.ts";
import { HOSTED_MARK } from "../post.ts";
import { type Addition, DENIAL_FIELD, type Plugin, type Run, type ToolUse } from "./host.ts";
import { endingOf } from "./results.ts";

/** Cline waits three seconds for a plugin, and switches off one that is often late. */
const PATIENCE = 2500;

export function attach(
  { directory }: { directory: string },
  socket: string,
  launcher: string[],
): Partial<Plugin> {
  if (process.env[HOSTED_MARK]) return {};
  let [session, cwd] = ["none", directory];
  /** Notices for the model. One that comes too late for its own hook goes with the next. */
  const untold: string[] = [];

  function send(hook: string, { snapshot }: Partial<Run>, fields: object = {}): Promise<HookReply> {
    const owner = snapshot?.parentAgentId ? { session: snapshot.agentId, parent: session } : { session };
    const payload = { ...owner, cwd, ...fields };
    const reply = postFromPlugin({ agent: "cline", socket, launcher }, hook, payload).then((given) => {
      if (given.context) untold.push(given.context);
      return given;
    });
    return Promise.race([reply, sleep(PATIENCE, {}, { ref: false })]);
  }

  function notices({ snapshot }: Run): Addition {
    return snapshot.parentAgentId ? {} : { appendContext: untold.splice(0).join("\n\n") };
  }

  return {
    setup(_, context) {
      cwd = context.cwd ?? cwd;
      // Its hub loads every plugin once with no conversation, to see that it works.
      if (!context.session?.sessionId) return;
      session = context.session.sessionId;
      void Promise.allSettled([send("start", {})]);
    },
    hooks: {
      async beforeRun(run) {
        const { runId: key, parentAgentId } = run.snapshot;
        await (parentAgentId
          ? send("subagent-start", run)
          : send("prompt", run, { key, prompt: promptIn(run) }));
        return notices(run);
      },
      async beforeTool(use) {
        const reason = denialIn(use);
        if (reason !== undefined) return { skip: true, reason };
        const { permission } = await send("again", use, callIn(use));
        return permission?.answer === "allow" ? { policy: { autoApprove: true } } : {};
      },
      async afterTool(use) {
        if (denialIn(use) === undefined)
          await send("after", use, { ...callIn(use), ...endingOf(use.result) });
        return notices(use);
      },
      async afterRun(run) {
        const { status, outputText } = run.result;
        if (run.snapshot.parentAgentId) await send("subagent-end", run);
        else if (status === "aborted") await send("interrupt", run);
        else
          await send(
            "idle",
            run,
            status === "completed" ? { message: outputText || undefined } : { failed: true },
          );
      },
    },
  };
}

function promptIn({ snapshot }: Run): string {
  const { content = [] } = snapshot.messages.findLast(({ role }) => role === "user") ?? {};
  const text = content.flatMap((part) => part.text ?? []).join("\n");
  return /<user_input[^>]*>(.*)<\/user_input>/s.exec(text)?.[1] ?? text;
}

function callIn({ toolCall, input }: ToolUse): object {
  return { id: toolCall.toolCallId, tool: toolCall.toolName, args: input };
}

function denialIn({ input }: ToolUse): string | undefined {
  return input instanceof Object && DENIAL_FIELD in input ? String(input[DENIAL_FIELD]) : undefined;
}
