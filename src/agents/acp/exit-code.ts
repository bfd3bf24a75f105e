import { z } from "zod";
import { CLAUDE_EXIT, numberIn } from "../exit-code.ts";
import type { ToolUpdate } from "./updates.ts";

const code = z.int();

/** The protocol has no field for it, so each agent has a place of its own. Gemini CLI has none. */
const told = z.union([
  // Codex, and Cline once its report is completed
  z
    .object({ _meta: z.object({ terminal_exit: z.object({ exit_code: code }) }) })
    .transform(({ _meta }) => _meta.terminal_exit.exit_code),
  // OpenCode
  z
    .object({ rawOutput: z.object({ metadata: z.object({ exit: code }) }) })
    .transform(({ rawOutput }) => rawOutput.metadata.exit),
  // Qwen Code
  z.object({ rawOutput: z.object({ exitCode: code }) }).transform(({ rawOutput }) => rawOutput.exitCode),
  // Copilot CLI
  z
    .object({ rawOutput: z.object({ contents: z.array(z.object({ exitCode: code.optional() })) }) })
    .transform(
      ({ rawOutput }) => rawOutput.contents.findLast(({ exitCode }) => exitCode !== undefined)?.exitCode,
    ),
  // Claude Code fails the call when its command fails.
  z
    .object({
      _meta: z.object({ claudeCode: z.object({ toolName: z.literal("Bash") }) }),
      status: z.string(),
      rawOutput: z.string(),
    })
    .transform(({ status, rawOutput }) => {
      const isOver = status === "completed" && !/^Command .{0,80}background/.test(rawOutput);
      return isOver ? 0 : status === "failed" ? numberIn(rawOutput, CLAUDE_EXIT) : undefined;
    }),
]);

export function exitCodeIn(update: ToolUpdate): number | undefined {
  return told.safeParse(update).data;
}
