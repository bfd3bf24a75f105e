// Stand-ins for Cursor and VS Code. Each reads the hook files that its reference names, and runs every hook that it finds there.
import { existsSync, readdirSync } from "node:fs";
import { parse } from "jsonc-parser";
import type { aMachine } from "./machine.ts";

export type Machine = Awaited<ReturnType<typeof aMachine>>;
type Listed = { command?: string; bash?: string; hooks?: Listed[] };

function commandsIn(machine: Machine, file: string, ...hooks: (string | undefined)[]): string[] {
  if (!existsSync(machine.inHome(file))) return [];
  const all: Record<string, Listed[]> = parse(machine.readHome(file)).hooks;
  return hooks
    .flatMap((hook) => all[hook ?? ""] ?? [])
    .flatMap((each) => each.hooks ?? each)
    .map(({ command, bash }) => command ?? bash!);
}

function sharedFiles(machine: Machine): string[] {
  const folder = machine.inHome(".copilot/hooks");
  return existsSync(folder) ? readdirSync(folder).map((name) => `.copilot/hooks/${name}`) : [];
}

/** Gives the answers that say something. */
async function runAll(machine: Machine, commands: string[], payload: string): Promise<object[]> {
  const answers: object[] = [];
  for (const command of commands) {
    const { stdout } = await machine.pipe(command, payload);
    if (stdout && stdout !== "{}") answers.push(JSON.parse(stdout));
  }
  return answers;
}

const CURSOR_AS_CLAUDE: Record<string, string> = {
  beforeSubmitPrompt: "UserPromptSubmit",
  preToolUse: "PreToolUse",
  postToolUse: "PostToolUse",
  stop: "Stop",
};
const VSCODE_AS_COPILOT: Record<string, string> = {
  UserPromptSubmit: "userPromptSubmitted",
  PreToolUse: "preToolUse",
  PostToolUse: "postToolUse",
  Stop: "agentStop",
};

let serial = 0;

function withTools(fire: (hook: string, fields?: object) => Promise<object[]>, [before, after]: string[]) {
  return {
    fire,
    /** A tool call, which does `work`. Gives the answers to its end. */
    async tool(tool_name: string, tool_input: object, work?: () => unknown, fields: object = {}) {
      const call = { tool_name, tool_input, tool_use_id: `call-${++serial}\nfc_0`, ...fields };
      await fire(before!, call);
      await work?.();
      return fire(after!, call);
    },
  };
}

export function aCursor(machine: Machine, conversation_id = "c", workspace_roots = [machine.root]) {
  const fire = (hook: string, fields: object = {}) => {
    const commands = [
      ...commandsIn(machine, ".cursor/hooks.json", hook),
      ...commandsIn(machine, ".claude/settings.json", CURSOR_AS_CLAUDE[hook]),
    ];
    const common = { conversation_id, session_id: conversation_id, generation_id: `g${++serial}` };
    const about = {
      hook_event_name: hook,
      cursor_version: "3.18.25",
      workspace_roots,
      transcript_path: null,
    };
    return runAll(machine, commands, `\uFEFF${JSON.stringify({ ...common, ...about, ...fields })}`);
  };
  const editor = withTools(fire, ["preToolUse", "postToolUse"]);
  return {
    ...editor,
    prompt: (prompt: string) => fire("beforeSubmitPrompt", { prompt, attachments: [] }),
    stop: (status = "completed") => fire("stop", { status, loop_count: 0 }),
    create: (name: string) =>
      editor.tool("Write", { file_path: `${machine.root}/${name}`, content: "new\n" }, () =>
        machine.write(name, "new\n"),
      ),
    shell: (command: string) =>
      editor.tool("Shell", { command, cwd: "" }, () => machine.person(command), { cwd: "" }),
  };
}

export function aVsCode(machine: Machine, session_id = "v") {
  const fire = (hook: string, fields: object = {}) => {
    const commands = [
      ...sharedFiles(machine).flatMap((file) => commandsIn(machine, file, hook, VSCODE_AS_COPILOT[hook])),
      ...commandsIn(machine, ".claude/settings.json", hook),
    ];
    const transcript_path = machine.inHome(`GitHub.copilot-chat/transcripts/${session_id}.jsonl`);
    const common = {
      timestamp: new Date().toISOString(),
      hook_event_name: hook,
      session_id,
      transcript_path,
    };
    return runAll(machine, commands, JSON.stringify({ ...common, cwd: machine.root, ...fields }));
  };
  const editor = withTools(fire, ["PreToolUse", "PostToolUse"]);
  return {
    ...editor,
    prompt: (prompt: string) => fire("UserPromptSubmit", { prompt }),
    stop: () => fire("Stop", { stop_hook_active: false }),
    create: (name: string) =>
      editor.tool("create_file", { filePath: `${machine.root}/${name}`, content: "new\n" }, () =>
        machine.write(name, "new\n"),
      ),
    shell: (command: string) => editor.tool("run_in_terminal", { command }, () => machine.person(command)),
  };
}

/** Copilot CLI runs the files that are there for VS Code too. */
export function fireAsCopilot(machine: Machine, hook: string, fields: object): Promise<object[]> {
  const commands = sharedFiles(machine).flatMap((file) => commandsIn(machine, file, hook));
  const common = { sessionId: "p", timestamp: ++serial, cwd: machine.root };
  return runAll(machine, commands, JSON.stringify({ ...common, ...fields }));
}
