import type { Command } from "commander";
import { Fault } from "../fault.ts";
import { EXIT, type Session } from "./session.ts";

export interface AskOptions {
  yes?: boolean;
  dryRun?: boolean;
}

export function withAsking(command: Command): Command {
  return command.option("-y, --yes", "do not ask").option("--dry-run", "show the plan and stop");
}

export function needsConfirmation({ json }: Session, deed = "written"): Fault {
  return new Fault(
    "needs-confirmation",
    `Nothing was ${deed}, since ${json ? "--json never asks" : "there is no terminal to ask on"}.`,
    "Pass --yes, or --dry-run to see the plan.",
  );
}

export async function confirmed(message: string, initialValue: boolean): Promise<boolean> {
  return (await yesOrNo(message, initialValue)) === true;
}

/** Nothing if the user breaks off. */
export async function yesOrNo(message: string, initialValue: boolean): Promise<boolean | undefined> {
  const { confirm } = await import("@clack/prompts");
  const answer = await confirm({ message, initialValue });
  return typeof answer === "boolean" ? answer : undefined;
}

/** Tells the user, and the exit code, that they said no. `deed` is as in "Nothing was written". */
export function declined(session: Session, deed: string): void {
  process.exitCode = EXIT.refused;
  session.say([`Nothing was ${deed}.`]);
}
