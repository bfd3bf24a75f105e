import { constants } from "node:os";
import type { RunCommand } from "../../features/tryouts/running/process.ts";
import { type TryoutCall, Tryouts, type TryoutsOptions } from "../../features/tryouts/running/tryouts.ts";
import { Fault } from "../../fault.ts";
import { noCheckWords } from "../../features/tryouts/words.ts";
import { printedWord } from "../../printed-word.ts";
import { shellWord } from "../../shell-word.ts";
import { confirmed } from "../ask.ts";
import type { Session } from "../session.ts";
import { paint, plain } from "../style.ts";

/** What runs in the copy. */
export interface Chosen {
  command: RunCommand;
  /** As the user would type it. */
  line: string;
  isCheck: boolean;
  /** The project's time limit. */
  seconds: number;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The user's own words or, without any, the project's check. On a terminal a proposed check is offered, and saved. */
export async function chosenCommand(session: Session, words: string[]): Promise<Chosen> {
  const check = await session.call("projectCheck", {});
  const { proposal, seconds } = check;
  if (words.length > 0) {
    const line = words.map(shellWord).join(" ");
    return { command: words, line, isCheck: line === check.command, seconds };
  }
  if (check.command) return { command: check.command, line: check.command, isCheck: true, seconds };
  const question = proposal && `Make \`${proposal.command}\`, from ${proposal.from}, this project's check?`;
  if (question && session.interactive && (await confirmed(plain(question), true))) {
    await session.call("setConfig", { key: "tryouts.check", value: proposal.command, workspace: true });
    return chosenCommand(session, words);
  }
  const { message, hint } = noCheckWords(check, printedWord);
  throw new Fault("no-check", message, hint);
}

/** Lends the workspace's copy. A signal ends the command's processes and tidies the copy, and only then this process. */
export async function withTryouts<T>(
  session: Session,
  { command }: Chosen,
  options: Pick<TryoutsOptions, "output" | "seconds">,
  use: (tryouts: Tryouts) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const onSignal = (name: NodeJS.Signals): void => stop.abort(name);
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await Tryouts.with(
      {
        ...options,
        command,
        // The check is a line for the whole project, and the user's own words are meant for where they stand.
        folder: typeof command === "string" ? undefined : session.folder,
        signal: stop.signal,
        call: session.call.bind(session) as TryoutCall,
        onWait: () => session.remark([paint("dim", "Waiting for another command to finish with the copy…")]),
        onProgress: (progress) => session.showProgress(progress),
      },
      use,
    );
  } finally {
    session.endProgress();
    for (const name of SIGNALS) process.off(name, onSignal);
    const name = SIGNALS.find((each) => each === stop.signal.reason);
    if (name) process.exit(128 + constants.signals[name]);
  }
}
