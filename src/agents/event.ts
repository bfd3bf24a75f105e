/** What every adapter translates to and from. Nothing outside an adapter's folder knows an agent's own format. */

import type { Shell } from "../policy/shell/shells.ts";
import type { Intent } from "./intent.ts";
import type { AgentProcess } from "./agent-process.ts";

export interface ReportedCall {
  /** The agent's own id for the call, where it gives one. */
  id?: string;
  tool: string;
  /** The files that an edit tool names. Without them the call may write anywhere. */
  paths?: string[];
  command?: string;
  /** The language of the command, if that is not Bash. */
  shell?: Shell;
  /** For any other tool, the texts in its input that could be paths. */
  names?: string[];
}

/** `denied` never ran, `background` still runs, and of `lost` nothing is known but that it is over. */
export type CallOutcome = "done" | "failed" | "denied" | "background" | "lost";

export type AgentEvent =
  | { kind: "session-start" }
  /** A prompt with the `key` of the running turn steers that turn. With `takesNoReply`, here and below, a notice must wait for a later event. */
  | { kind: "turn-start"; prompt: string; key?: string; takesNoReply?: true }
  /** What a subagent does between these two is the work of the turn in which it started. */
  | { kind: "subagent-start"; /** What it is asked. */ prompt?: string }
  | { kind: "subagent-end" }
  /** Nothing has happened that is recorded, but the agent can be given a notice. */
  | { kind: "listening" }
  | { kind: "call-start"; call: ReportedCall }
  /** The call began to run only `at` this time: until then the agent was asking its user. */
  | { kind: "call-run"; call: Partial<ReportedCall>; at: number }
  /** `handle` is the id by which the agent will report the end of a call that went to the background. */
  | {
      kind: "call-end";
      call: Partial<ReportedCall>;
      outcome: CallOutcome;
      handle?: string;
      exitCode?: number;
      takesNoReply?: true;
    }
  /** `message` is what the agent said last. After a turn that `failed`, as on an API error, it takes no notice of a reply. */
  | { kind: "turn-end"; message?: string; failed?: true }
  /** The user cut the turn short, or the agent has left. Nothing of it runs on. With `aheadOfCalls`, word of how its calls ended may yet come. */
  | { kind: "interrupt"; aheadOfCalls?: true }
  /** The agent has waited for its user since `at`. A turn that began before then, and has had no end, was cut short. */
  | { kind: "idle"; at: number };

/** Whose a hook payload is. */
export interface PayloadOwner {
  /** The agent's own id for the conversation; for a subagent, that of its parent. */
  session: string;
  subagent?: string;
  cwd: string;
  /** The agent's own log of the conversation, one JSON value a line. Absolute, or from the agent's folder. */
  transcript?: string;
}

/** One hook payload, translated. */
export interface Report extends PayloadOwner {
  events: AgentEvent[];
  /** Present when the agent waits for the hook's word on a call. */
  toolRequest?: ToolRequest;
  /** What the agent says that it is going to do. */
  plan?: string;
}

export interface ToolRequest {
  tool: string;
  intent: Intent;
  /** Where a command runs, if not in the payload's `cwd`. */
  folder?: string;
  /** Whether answering "ask" would put the call to a person. */
  prompts?: (agent: AgentProcess | undefined) => boolean;
  /** The agent itself says that it runs one task with no person in front of it. */
  headless?: boolean;
  /** The agent would run the call if it were held for longer than this. */
  patienceSeconds?: number;
  /** The user has told the agent to change nothing for now, which no answer of ours may lift. */
  restrained?: boolean;
  /** The call has been decided already, and now the agent is about to ask its user too. */
  again?: boolean;
}

/** What a hook tells the agent. Each part is optional, and an empty reply leaves the agent to itself. */
export interface HookReply {
  /** For the model, with a prompt or a tool's result. */
  context?: string;
  /** For the user, at a turn's end. */
  message?: string;
  /** For the model, at a turn's end: it goes back to work. */
  goOn?: string;
  /** Before a tool call. The reason for a denial goes to the model. */
  permission?: { answer: "allow" | "ask" | "deny"; reason: string };
}
