import { platform } from "./platform/index.ts";

/** A word of a command that is shown to the user, quoted so that they can paste it into their shell. */
export function printedWord(word: string): string {
  return platform.programs.printedWord(word);
}
