// The language in which each agent's commands are read on Windows. No line is run.
import { expect, test, vi } from "vitest";
import { Tool } from "../../src/agents/acp/tool.ts";
import { adapterNamed } from "../../src/agents/adapters.ts";
import { usualInput } from "../../src/agents/cline/inputs.ts";
import { classify } from "../../src/policy/index.ts";
import { aWindowsMachine } from "../policy/machine.ts";

vi.mock(import("../../src/platform/index.ts"), async () => ({
  platform: (await import("../../src/platform/windows.ts")).windows,
}));

const command = "dir";

test.each<[agent: string, hook: string, tool: string, shell: string, more?: object]>([
  ["claude", "PreToolUse", "Bash", "bash"],
  ["claude", "PreToolUse", "PowerShell", "powershell"],
  ["codex", "PreToolUse", "Bash", "powershell"],
  ["gemini", "BeforeTool", "run_shell_command", "powershell"],
  ["copilot", "preToolUse", "powershell", "powershell"],
  ["opencode", "before", "bash", "powershell"],
  ["opencode", "before", "bash", "bash", { shell: "C:\\Program Files\\Git\\bin\\bash.exe" }],
  ["pi", "before", "bash", "bash"],
  ["qwen", "PreToolUse", "run_shell_command", "cmd"],
  ["cursor", "preToolUse", "Shell", "powershell"],
  ["vscode", "preToolUse", "run_in_terminal", "powershell"],
])("%s, at %s: the tool %s is read as %s", (agent, hook, tool, shell, more) => {
  const input = { command };
  const payload = {
    tool,
    args: input,
    tool_name: tool,
    tool_input: input,
    toolName: tool,
    toolArgs: input,
    ...more,
  };
  const intent = adapterNamed(agent).toolRequest(hook, payload)?.intent;
  expect(intent?.kind === "command" && (intent.shell ?? "bash")).toBe(shell);
});

test("a hosted agent's line is read in its shell, and a list of words as it is", () => {
  const shellOf = (given: string | string[]) => {
    const tool = new Tool("1", adapterNamed("codex").hosting?.windowsShell);
    tool.update({ toolCallId: "1", kind: "execute", rawInput: { command: given } });
    return tool.call.shell;
  };
  expect([shellOf(command), shellOf(["cmd", "/c", command])]).toEqual(["powershell", undefined]);
});

test("each of Cline's commands has a PowerShell of its own", () => {
  const input = usualInput("run_commands", {
    commands: ["cd src; echo 'it''s'", { command: "git", args: ["add", "a b"] }, "ri a.txt"],
  });
  const { erases, findings } = classify(
    (input as { command: string }).command,
    aWindowsMachine(),
    "powershell",
  );
  expect(erases).toEqual(["C:/Users/dev/shop/a.txt"]);
  expect(findings.map(({ words }) => words)).toContainEqual(["git", "add", "a b"]);
});
