import type { Command } from "commander";
import { act, withSwitching, type WriteOptions, writingOf } from "../act.ts";
import { positive, threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";

export function rewind(program: Command): void {
  withSwitching(program.command("rewind"))
    .description("return a thread to just before a turn; everyone else's work stays")
    .argument("<n>", "the first turn to take back", positive)
    .addOption(threadOption())
    .requiredOption("--files", "undo the files of that turn and all later ones")
    .option("--unsure", "take edits that may be your own, too")
    .action((turn: number, options: ThreadOption & WriteOptions & { unsure?: boolean }, command: Command) => {
      const { thread, unsure } = options;
      return act(
        new Session(command),
        { verb: "rewind", thread, turn, unsure, ...writingOf(options) },
        options,
      );
    });
}
