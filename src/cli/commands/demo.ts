import type { Command } from "commander";
import { Session } from "../session.ts";
import { paint, plain, shellWord } from "../style.ts";
import { logRows } from "./log.ts";

export function demo(program: Command): void {
  program
    .command("demo")
    .description("make a sample project and record some turns in it")
    .action(async (_, command: Command) => {
      const session = new Session(command);
      const { recordSample } = await import("../sample/record.ts");
      const { folder, thread } = await recordSample(session);
      const log = await session.call("log", { thread }, folder);
      session.answer({ folder }, () => [
        ...logRows(log, Infinity),
        "",
        `The sample project is in ${paint("bold", plain(folder))}. A person has edited it since. Try:`,
        `  cd ${plain(shellWord(folder))}`,
        "  keepundo diff",
        "  keepundo undo --turn 2",
      ]);
    });
}
