/** The part of Pi's extension interface that extension.ts uses. */

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (
      event: Events[Name],
      context: Context,
    ) => object | undefined | Promise<object | undefined | void>,
  ): void;
}

export interface Context {
  cwd: string;
  mode: "tui" | "rpc" | "json" | "print";
  hasUI: boolean;
  /** Aborted by Esc. */
  signal: AbortSignal | undefined;
  sessionManager: { getSessionId(): string };
  ui: {
    confirm(title: string, message: string, options: { signal: AbortSignal | undefined }): Promise<boolean>;
    notify(message: string, type: "info"): void;
  };
}

export interface Part {
  type: string;
  text?: string;
}

export interface ToolUse {
  toolCallId: string;
  toolName: string;
  /** The call of the script that has made this one. */
  parentToolCallId?: string;
  input: Record<string, unknown>;
}

interface Events {
  session_start: object;
  session_shutdown: object;
  /** It has no prompt when an extension has woken the agent. */
  before_agent_start: { prompt?: string };
  tool_call: ToolUse;
  tool_result: ToolUse & { content: Part[]; structuredContent?: { exit_code?: unknown }; isError: boolean };
  /** Also for a call that was blocked, which has no result. */
  tool_execution_end: { toolCallId: string };
  agent_end: { messages: { role: string; content?: string | Part[] }[] };
  /** Skipped after Esc. */
  agent_before_settle: { entries: object[]; continue: boolean; outcome: string };
  agent_settled: object;
}
