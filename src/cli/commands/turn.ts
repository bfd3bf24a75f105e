import type { Command } from "commander";
import { threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";
import { turnEndRows, unprotectedRows } from "../show-files.ts";
import { plain } from "../style.ts";

export function turn(program: Command): void {
  const parent = program.command("turn").description("mark where a turn starts and ends, from any tool");
  parent
    .command("start")
    .description("record the workspace, and credit what follows to a thread")
    .addOption(threadOption("the thread, which is made if the name is new (default: the latest)"))
    .option("-m, --message <prompt>", "what the turn is for")
    .action(async ({ thread, message }: ThreadOption & { message?: string }, command: Command) => {
      const session = new Session(command);
      const owner = thread ?? (await session.call("log", { limit: 1 })).thread?.id;
      const begun = await session.call("beginTurn", { thread: owner, prompt: message });
      session.answer(begun, () => [
        `keepundo: turn ${begun.number} of ${plain(begun.thread.name)} started.`,
        ...unprotectedRows(begun),
      ]);
    });
  parent
    .command("end")
    .description("record the workspace, and end the turn")
    .addOption(threadOption("the thread (default: the latest whose turn is open)"))
    .option("-m, --message <prompt>", "what the turn was for, if that was not said at its start")
    .action(async ({ thread, message }: ThreadOption & { message?: string }, command: Command) => {
      const session = new Session(command);
      const ended = await session.call("endTurn", { thread, prompt: message });
      session.answer(ended, () => [...turnEndRows(ended), ...unprotectedRows(ended)]);
    });
}
