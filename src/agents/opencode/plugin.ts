/** Runs inside OpenCode, and passes its events to the daemon without starting a process. */
import type { HookReply } from "../event.ts";
import { postFromPlugin } from "../plugin-post.ts";
import { HOSTED_MARK } from "../post.ts";
import type { PluginContext, Event, Plugin, ToolUse } from "./host.ts";

interface Running {
  session: string;
  /** Aborted when OpenCode no longer waits for our word on the call. */
  wait: AbortController;
  allowed?: boolean;
  /** The id of OpenCode's own prompt about it. */
  question?: string;
  denied?: true;
}

export function attach(
  { client, directory }: PluginContext,
  socket: string,
  launcher: string[],
): Partial<Plugin> {
  if (process.env[HOSTED_MARK]) return {};
  const parents = new Map<string, string | undefined>();
  /** For each session in a turn, the message that began it. A message that comes meanwhile steers that turn. */
  const turns = new Map<string, string>();
  /** Sessions whose turn is over but for its calls. After Esc a session is idle before they have ended. */
  const ending = new Set<string>();
  const running = new Map<string, Running>();
  /** OpenCode does not wait for its event handlers, so this keeps the order. */
  let last: Promise<unknown> = Promise.resolve();

  function send(
    hook: string,
    session: string,
    fields: object = {},
    signal?: AbortSignal,
  ): Promise<HookReply> {
    const reply = last
      .then(async (): Promise<HookReply> => {
        if (hook !== "start" && !parents.has(session)) {
          // Without its parent a call is recorded in a thread of its own, but it is still judged.
          const found = await client.session.get({ path: { id: session } }).catch(() => undefined);
          if (found) parents.set(session, found.data?.parentID);
        }
        const payload = { session, parent: parents.get(session), cwd: directory, ...fields };
        return postFromPlugin({ agent: "opencode", socket, launcher }, hook, payload, signal);
      })
      // OpenCode would take a throw as the denial of a call.
      .catch((error: unknown): HookReply => (show(`keepundo missed an event: ${String(error)}`), {}));
    // A call that waits for approval must not hold up the events of others.
    if (!signal) last = reply;
    return reply;
  }

  function show(message: string | undefined): void {
    if (message) void client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } });
  }

  async function endIfOver(session: string): Promise<void> {
    if ([...running.values()].some((call) => call.session === session)) return;
    if (ending.delete(session)) show((await send("idle", session)).message);
  }

  function endCall(
    { sessionID, callID: id, tool }: ToolUse,
    args: unknown,
    failed: boolean,
    exitCode?: unknown,
  ): Promise<HookReply> {
    const denied = running.get(id)?.denied;
    running.get(id)?.wait.abort();
    running.delete(id);
    const outcome = denied ? "denied" : failed ? "failed" : "done";
    const reply = send("after", sessionID, { id, tool, args, outcome, exitCode });
    void endIfOver(sessionID);
    return reply;
  }

  function onIdle(session: string): Promise<void> {
    for (const call of running.values()) if (call.session === session) call.wait.abort();
    if (turns.delete(session)) ending.add(session);
    return endIfOver(session);
  }

  async function onEvent({ type, properties }: Event): Promise<void> {
    if (type === "session.idle") await onIdle(properties.sessionID);
    if (type === "permission.asked") {
      const call = running.get(properties.tool?.callID ?? "");
      if (call) call.question = properties.id;
      // Its other prompts, such as the one about leaving the project, ask something that we did not.
      if (call?.allowed && ["bash", "edit", "read"].includes(properties.permission)) {
        const path = { id: call.session, permissionID: properties.id };
        await client.postSessionIdPermissionsPermissionId?.({ path, body: { response: "once" } });
      }
    }
    if (type === "permission.replied") {
      const [id, call] = [...running].find(([, { question }]) => question === properties.requestID) ?? [];
      if (call && properties.reply === "reject") call.denied = true;
      else if (call) await send("approved", call.session, { id, at: Date.now() });
    }
    if (type === "message.part.updated") {
      const { part } = properties;
      if (part.state?.status === "error" && running.has(part.callID))
        await endCall(part, part.state.input, true);
    }
  }

  void send("start", "none");

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      if (ending.delete(sessionID)) {
        for (const [id, { session }] of running) if (session === sessionID) running.delete(id);
      }
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const key = turns.get(sessionID) ?? message.id;
      turns.set(sessionID, key);
      if (parts.every((part) => part.synthetic)) return;
      const { context } = await send("prompt", sessionID, {
        key,
        prompt: typed.map(({ text }) => text).join("\n"),
      });
      if (!context) return;
      const id = `${parts.at(-1)?.id}k`; // Parts are sorted by id.
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
    },
    async "tool.execute.before"({ sessionID, callID: id, tool }, { args }) {
      const wait = new AbortController();
      const call: Running = { session: sessionID, wait };
      running.set(id, call);
      const { permission } = await send(
        "before",
        sessionID,
        { id, tool, args, shell: process.env.SHELL },
        wait.signal,
      );
      if (permission?.answer === "deny") throw new Error(permission.reason);
      call.allowed = permission?.answer === "allow";
    },
    async "tool.execute.after"(use, result) {
      const { context } = await endCall(use, use.args, false, result?.metadata?.exit);
      if (!context) return;
      if (result?.content) result.content.push({ type: "text", text: context });
      else if (result) result.output = `${result.output}\n\n${context}`;
    },
    event: ({ event }) => onEvent(event),
    async dispose() {
      running.clear();
      await Promise.all([...turns.keys(), ...ending].map(onIdle));
      await last;
    },
  };
}
