import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json" with { type: "json" };
import { adapterNamed } from "../../agents/adapters.ts";
import { ancestorsOf } from "../../agents/agent-process.ts";
import { OWN_TOOLS, type OwnTool, recordedName, SERVER_NAME } from "../../agents/own-tools.ts";
import { CRITIC_MARK, HOSTED_MARK } from "../../agents/post.ts";
import { Fault, faultData } from "../../fault.ts";
import type { Session } from "../session.ts";
import { TOOLS } from "./tools.ts";

// The only file that loads the MCP SDK.

interface ServerOptions {
  thread?: string;
  agent?: string;
}

const INSTRUCTIONS =
  "keepundo records your edits for the user to review. When the user asks for a second opinion, a rubber duck or a critique of your work, call second_opinion. Only the user can keep or approve changes.";

/** Serves until the client closes its input. The daemon is not contacted before the first call. */
export function serve(session: Session, started: ServerOptions): void {
  serveStdio(() => {
    const server = new McpServer({ name: SERVER_NAME, version }, { instructions: INSTRUCTIONS });
    // A critic of the user's own making may start every server that its settings name.
    if (process.env[HOSTED_MARK] !== CRITIC_MARK)
      for (const name of OWN_TOOLS) register(server, session, started, name);
    return server;
  });
  // A call that still waits for the daemon has nobody left to answer.
  process.stdin.on("end", () => setTimeout(() => process.exit(), 2000).unref());
}

function register(server: McpServer, session: Session, started: ServerOptions, name: OwnTool): void {
  const { description, input, annotations, run } = TOOLS[name];
  server.registerTool(name, { description, inputSchema: input, annotations }, async (request: unknown) => {
    try {
      const text = await run(await callerOf(session, started, name), request);
      return { content: [{ type: "text", text }] };
    } catch (error) {
      const { message, hint } = faultData(error);
      return { content: [{ type: "text", text: `${message} ${hint}` }], isError: true };
    }
  });
}

/** An editor starts one server for all its folders, and not in any of them. So its call is looked for wherever it has been heard. */
async function callerOf(
  session: Session,
  started: ServerOptions,
  tool: OwnTool,
): Promise<{ session: Session; thread: string }> {
  const { agent, thread } = started;
  if (thread || !agent || !adapterNamed(agent).isEditor)
    return { session, thread: await threadOf(session, started, tool) };
  const roots = await session.client.post<string[]>(`/daemon/heard/${agent}`, {});
  const answers = await Promise.allSettled(
    (roots.length > 0 ? roots : [session.folder]).map(async (root) => ({
      session: session.in(root),
      thread: (await session.call("caller", { tool: recordedName(tool), agent }, root)).id,
    })),
  );
  const [found, second] = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  if (second)
    throw new Fault("busy", "Two conversations are calling this tool at once.", "Try again in a moment.");
  if (!found) throw answers.find((answer) => answer.status === "rejected")?.reason;
  return found;
}

/** It is looked for at every call: one server outlives a conversation. No argument of a tool can name it. */
async function threadOf(session: Session, { thread, agent }: ServerOptions, tool: OwnTool): Promise<string> {
  const { [HOSTED_MARK]: hosted, KEEPUNDO_RUN: run } = process.env;
  const known = thread ?? hosted;
  if (known) return known;
  try {
    return (
      await session.call("caller", { tool: recordedName(tool), agent, ancestors: ancestorsOf(process.ppid) })
    ).id;
  } catch (error) {
    if (run && error instanceof Fault && error.code === "unknown-thread") return run;
    throw error;
  }
}
