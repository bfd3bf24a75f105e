import type { Command } from "commander";
import { shellWord } from "../../shell-word.ts";
import { Session } from "../session.ts";
import { paint, plain } from "../style.ts";
import { type OpenOptions, openPage, withOpening } from "./open.ts";

export function demo(program: Command): void {
  withOpening(program.command("demo"))
    .description("make a sample project, record some turns in it and open the review page")
    .action(async (options: OpenOptions, command: Command) => {
      const session = new Session(command);
      const { recordSample } = await import("../sample/record.ts");
      const folder = await recordSample(session);
      const { url, rows } = await openPage(session, folder, options);
      session.answer({ folder, url }, () => [
        `The sample project is in ${paint("bold", plain(folder))}.`,
        "Two threads have worked in it, and a person has edited it since.",
        "",
        ...rows,
        "",
        "The same from the terminal:",
        `  cd ${plain(shellWord(folder))}`,
        "  keepundo log",
        "  keepundo undo --turn 2",
      ]);
    });
}
