import { type Command, Option } from "commander";
import { threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";

export function mcp(program: Command): void {
  program
    .command("mcp")
    .description("serve an agent its own changes, feedback and second opinions, over MCP on stdin and stdout")
    .addOption(threadOption("the thread that it serves (default: that of the agent that calls)"))
    .addOption(new Option("--agent <name>", "the agent that has started it").hideHelp())
    .action(async (options: ThreadOption & { agent?: string }, command: Command) => {
      const { serve } = await import("../mcp/server.ts");
      const session = new Session(command);
      if (process.stdin.isTTY)
        session.remark(["This is for an agent to start. `keepundo setup` registers it; Ctrl+D leaves."]);
      serve(session, options);
    });
}
