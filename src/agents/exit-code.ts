/** How Claude Code begins the result of a command that failed. */
export const CLAUDE_EXIT: RegExp = /^Exit code (\d+)/;

/** The exit code that an agent has put into its words for the model. */
export function numberIn(text: string | undefined, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text ?? "")?.[1];
  return digits === undefined || digits.length > 10 ? undefined : Number(digits);
}
