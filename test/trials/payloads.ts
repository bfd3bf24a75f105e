import { adapters } from "../../src/agents/adapters.ts";
import type { Dice } from "./run.ts";

export const PATCH = `*** Begin Patch
*** Add File: new.txt
+hello
*** Update File: a.txt
*** Move to: b.txt
@@ line 1
 line 2
-line 3
+three
*** End of File
*** Delete File: c.txt
*** End Patch`;

const TOOLS: Record<string, string[]> = {
  claude: ["Bash", "Write", "Edit", "MultiEdit", "Read", "Grep"],
  codex: ["Bash", "apply_patch"],
  gemini: ["run_shell_command", "write_file", "replace", "read_many_files"],
  copilot: ["bash", "create", "edit", "apply_patch", "rg"],
  opencode: ["bash", "write", "edit", "patch", "grep"],
  pi: ["bash", "write", "edit", "read", "grep"],
  qwen: ["run_shell_command", "write_file", "edit", "grep_search"],
  cline: ["run_commands", "editor", "apply_patch", "read_files"],
  cursor: ["Shell", "Write", "Delete", "Read", "Grep", "MCP:undo"],
  vscode: ["run_in_terminal", "create_file", "replace_string_in_file", "apply_patch", "read_file"],
};

/** A hook of any agent, with a payload that has the fields of all of them but the folder. */
export function aHook(random: Dice) {
  const adapter = random.pick(adapters);
  const [hook, tool] = [random.pick(Object.keys(adapter.translations)), random.pick(TOOLS[adapter.name]!)];
  const [id, session, edit] = [
    `call-${random.below(9)}`,
    `s${random.below(2)}`,
    { old_string: "line 2", new_string: "two" },
  ];
  const input = {
    command: tool.endsWith("patch") ? PATCH : "grep -r word src | head -3",
    [{ opencode: "filePath", vscode: "filePath", copilot: "path", pi: "path", cline: "path" }[adapter.name] ??
    "file_path"]: "a.txt",
    ...random.pick([
      edit,
      { edits: [edit] },
      { content: "new\n" },
      { glob: "*.{ts,js}", include: ["*.txt"] },
    ]),
  };
  const plugin = { session, id, tool, args: input, key: id, at: 1, outcome: "done" };
  const gate = {
    sessionContext: { rootSessionId: session },
    agent_id: "a",
    tool_call: { id, name: tool, input },
  };
  const payloads: Record<string, object> = {
    copilot: { sessionId: session, toolName: tool, toolArgs: input, toolResult: { textResultForLlm: "ok" } },
    opencode: plugin,
    pi: plugin,
    cline: hook === "PreToolUse" ? { event: gate } : plugin,
  };
  const usual = {
    session_id: session,
    ...(adapter.name === "cursor" && { conversation_id: session, workspace_roots: [] }),
    ...(adapter.name === "vscode" && { timestamp: "2026-02-09T10:30:00.000Z" }),
    tool_name: tool,
    tool_input: input,
    tool_use_id: id,
    tool_response: {},
    ...(hook === "PostToolBatch" && { tool_calls: [] }),
  };
  return { adapter, hook, payload: { ...(payloads[adapter.name] ?? usual), prompt: "go on" } };
}
