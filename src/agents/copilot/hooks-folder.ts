/** Copilot CLI and VS Code each run every file in `~/.copilot/hooks`, with payloads of their own. */
import { join } from "node:path";
import { z } from "zod";
import { platform } from "../../platform/index.ts";
import { type Hooks, type Launcher, PATIENCE_SECONDS } from "../adapter.ts";

export const COPILOT_FILE: string = join("hooks", "keepundo.json");
export const VSCODE_FILE: string = join("hooks", "keepundo-vscode.json");

const FromVsCode = z
  .object({ timestamp: z.string(), prompt_id: z.never().optional() })
  .and(z.union([z.object({ hook_event_name: z.string() }), z.object({ hookEventName: z.string() })]));
const FromCopilot = z.object({ sessionId: z.string(), timestamp: z.number() });

export function isFromVsCode(payload: unknown): boolean {
  return FromVsCode.safeParse(payload).success;
}

export function isFromCopilot(payload: unknown): boolean {
  return FromCopilot.safeParse(payload).success;
}

export function sameNames(hooks: string[]): Record<string, string> {
  return Object.fromEntries(hooks.map((hook) => [hook, hook]));
}

export function hooksFile(hooks: string[], launcher: Launcher): Hooks {
  const handlers = hooks.map((hook) => {
    const command = launcher.command(hook);
    const timeoutSec = hook === "preToolUse" ? PATIENCE_SECONDS : 60;
    // Copilot denies a call whose hook fails, as it would on Windows once the launcher is gone.
    const line = platform.programs.hasPosixShell ? { bash: command } : { powershell: `${command}; exit 0` };
    return [hook, [{ type: "command", ...line, timeoutSec }]];
  });
  return {
    kind: "whole",
    text: `${JSON.stringify({ version: 1, hooks: Object.fromEntries(handlers) }, null, 2)}\n`,
  };
}
