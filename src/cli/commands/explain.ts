import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { Fault } from "../../fault.ts";
import { places } from "../../places.ts";
import { type Shell, SHELLS } from "../../policy/shell/shells.ts";
import { Session } from "../session.ts";
import { paint, plain } from "../style.ts";

const COLOURS = { safe: "green", ask: "yellow", "destructive-git": "red", blocked: "red" } as const;
const TREATED = {
  allow: "it runs unasked",
  ask: "it asks",
  deny: "it is denied",
  none: "keepundo gives no answer",
};

export function explain(program: Command): void {
  program
    .command("explain")
    .description("say how a command line would be treated, and why; runs nothing")
    .argument("[line...]", "the line, after --; without one, standard input")
    .addOption(
      new Option("--shell <name>", "the language that the line is in").choices(SHELLS).default("bash"),
    )
    .action(async (words: string[], { shell }: { shell: Shell }, command: Command) => {
      const session = new Session(command);
      const line = words.length > 0 ? words.join(" ") : process.stdin.isTTY ? "" : await text(process.stdin);
      if (words.length === 0 && line === "")
        throw new Fault(
          "usage",
          "There is no command line to explain.",
          "Try `keepundo explain -- 'git clean -fd'`.",
        );
      const answer = (await import("../../features/approvals/standing-judge.ts")).explain(
        places(),
        session.folder,
        line,
        shell,
      );
      const { reason, decision } = answer;
      session.answer(answer, () => [
        `${paint(COLOURS[answer.class], answer.class)}: ${plain(reason)}`,
        `With your settings ${TREATED[decision.answer]}.${decision.reason === reason ? "" : ` ${plain(decision.reason)}`}`,
      ]);
    });
}
