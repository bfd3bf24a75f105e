import type { Command } from "commander";
import { printedWord } from "../../printed-word.ts";
import { plural } from "../../text.ts";
import { Session } from "../session.ts";
import { plain } from "../style.ts";

export function checkpoint(program: Command): void {
  program
    .command("checkpoint")
    .description("name this moment, to return to it later")
    .argument("[name]")
    .action(async (name: string | undefined, _, command: Command) => {
      const session = new Session(command);
      const made = await session.call("checkpoint", { name });
      const word = plain(printedWord(made.name));
      session.answer(made, () => [
        `Checkpoint ${word} holds ${plural(made.files, "file")}. \`keepundo restore ${word}\` returns to it.`,
      ]);
    });
}
