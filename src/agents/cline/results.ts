import type { CallOutcome } from "../event.ts";
import { numberIn } from "../exit-code.ts";
import type { ToolResult } from "./host.ts";

/** How Cline ends the error of a call that its user has refused. */
const REFUSED = "NOT a tool or system failure";

/** A call of several commands has the exit code of the first that failed. */
export function endingOf({ output, isError }: ToolResult): { outcome: CallOutcome; exitCode?: number } {
  const failure = partsOf(output).find((part) => isError || part.get("success") === false);
  if (!failure) return { outcome: "done", exitCode: Array.isArray(output) ? 0 : undefined };
  const error = String(failure.get("error"));
  if (isError && error.includes(REFUSED)) return { outcome: "denied" };
  return { outcome: "failed", exitCode: numberIn(error, /^Command exited with code (\d+)/) };
}

/** What a built-in tool has printed. */
export function textOf(output: unknown): string {
  const texts = partsOf(output).map((part) => part.get("result") || part.get("error"));
  return texts.filter((text) => typeof text === "string").join("\n");
}

function partsOf(output: unknown): Map<string, unknown>[] {
  return [output].flat().map((part) => new Map(Object.entries(part instanceof Object ? part : {})));
}
