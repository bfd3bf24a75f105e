/** The part of Cline's plugin interface that plugin.ts uses. */

/**
 * A script can only stop the whole turn, and the model is not told why. So ours denies a call by replacing its input
 * with this one field, which holds the reason. No tool takes that input, and the plugin skips the call.
 */
export const DENIAL_FIELD = "denied_by_keepundo";

export interface Plugin {
  setup(api: unknown, context: { session?: { sessionId?: string }; cwd?: string }): void;
  hooks: {
    beforeRun(run: Run): Promise<Addition>;
    beforeTool(use: ToolUse): Promise<{ skip?: true; reason?: string; policy?: { autoApprove: true } }>;
    afterTool(use: ToolUse & { result: ToolResult }): Promise<Addition>;
    afterRun(run: Run & { result: { status: string; outputText?: string } }): Promise<void>;
  };
}

export interface Run {
  snapshot: {
    agentId: string;
    parentAgentId?: string | null;
    runId?: string;
    messages: { role: string; content: { text?: string }[] }[];
  };
}

export interface ToolUse extends Run {
  toolCall: { toolCallId: string; toolName: string };
  input: unknown;
}

/** A built-in tool reports a failure in its output, for each part of its work. */
export interface ToolResult {
  output: unknown;
  isError?: boolean;
}

export interface Addition {
  appendContext?: string;
}
