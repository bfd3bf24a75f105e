import type { Command } from "commander";
import { printedWord } from "../../printed-word.ts";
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
        "Two threads have worked in it. In turn 2, one of them changed shipping() in src/cart.js.",
        "A person has since moved that function and reformatted the file.",
        "Try undoing turn 2: its change goes, and the move and the new style stay.",
        "",
        "`npm test` fails there, and one hunk of one turn is to blame. Press “Find what broke it”.",
        "",
        ...rows,
        "",
        "The same from the terminal:",
        `  cd ${plain(printedWord(folder))}`,
        "  keepundo log",
        "  keepundo diff src/cart.js",
        "  keepundo undo --turn 2",
        "  keepundo bisect -- npm test",
      ]);
    });
}
