import type { Command } from "commander";
import { act, type WriteOptions } from "../act.ts";
import { positive, threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";

export function fork(program: Command): void {
  program
    .command("fork")
    .description("copy a conversation up to a turn into a new thread; no file changes")
    .argument("[n]", "the last turn that the fork has (default: the latest)", positive)
    .addOption(threadOption())
    .option("--name <name>", "the fork's name")
    .option("--now", "go ahead while that turn runs")
    .option("--dry-run", "show the plan and stop")
    .action(
      async (
        turn: number | undefined,
        options: ThreadOption & WriteOptions & { name?: string },
        command: Command,
      ) => {
        const { thread, name, now } = options;
        await act(new Session(command), { verb: "fork", thread, turn, name, now }, { ...options, yes: true });
      },
    );
}
