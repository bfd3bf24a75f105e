import { Argument, type Command } from "commander";
import { candidates, SCRIPTS } from "../completions.ts";
import { Session } from "../session.ts";

export function completions(program: Command): void {
  program
    .command("completions")
    .description("print the script that completes commands, options and names in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS, _, command: Command) =>
      new Session(command).answer({ script: SCRIPTS[shell] }, () => [SCRIPTS[shell]]),
    );
  program
    .command("complete", { hidden: true })
    .argument("[words...]")
    .action(async (words: string[], _, command: Command) => {
      const folder = words.includes("-C") ? words.slice(0, -1)[words.indexOf("-C") + 1] : undefined;
      if (folder) command.setOptionValue("C", folder);
      const session = new Session(command);
      const found = await candidates(program, session, words);
      session.answer(found, () => found);
    });
}
