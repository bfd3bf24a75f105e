// Payloads are only given to hooks here. No command line in them is run.
import { join } from "node:path";
import { expect, test } from "vitest";
import { intentOf } from "../../src/agents/acp/intent.ts";
import { Tool } from "../../src/agents/acp/tool.ts";
import { reportOf } from "../../src/agents/adapter.ts";
import { adapterNamed } from "../../src/agents/adapters.ts";
import { decideAlone } from "../../src/features/approvals/standing-judge.ts";
import { places } from "../../src/places.ts";
import { aProject } from "../support/project.ts";
import { withClaude } from "./machine.ts";

const BLOCKED = { command: "rm -rf ~" };

const claudeLike = (tool_name: unknown, tool_input: unknown) => ({
  session_id: "s",
  tool_name,
  tool_input,
  tool_use_id: "1",
});

/** Each agent's hook before a call, its shell and edit tools, and its payload. */
const AGENTS = [
  ["claude", "PreToolUse", "Bash", "Write", claudeLike],
  ["codex", "PreToolUse", "Bash", "apply_patch", claudeLike],
  ["gemini", "BeforeTool", "run_shell_command", "replace", claudeLike],
  [
    "copilot",
    "preToolUse",
    "bash",
    "create",
    (toolName: unknown, toolArgs: unknown) => ({ sessionId: "s", toolName, toolArgs }),
  ],
  [
    "opencode",
    "before",
    "bash",
    "edit",
    (tool: unknown, args: unknown) => ({ session: "s", id: "1", tool, args }),
  ],
  ["pi", "before", "bash", "edit", (tool: unknown, args: unknown) => ({ session: "s", id: "1", tool, args })],
  ["qwen", "PreToolUse", "run_shell_command", "edit", claudeLike],
] as const;

test.each(AGENTS)(
  "%s: input in a JSON string is read, and none that cannot be read passes",
  async (agent, hook, shell, edit, payloadOf) => {
    const project = await aProject();
    await project.keepundo("config set approvals.mode run-everything");
    const adapter = adapterNamed(agent);
    const read = (tool: string, input: unknown) =>
      reportOf(adapter, hook, JSON.stringify({ cwd: project.root, ...payloadOf(tool, input) }));
    const word = (tool: string, input: unknown) =>
      decideAlone(places(project.data), adapter, read(tool, input)).reply.permission;

    expect(word(shell, JSON.stringify(BLOCKED))).toEqual(word(shell, BLOCKED));
    expect(word(shell, BLOCKED)?.answer).toBe("deny");
    expect(word(shell, '{"command": "ls"}')?.answer).toBe("allow");
    expect(read(shell, '{"command": "ls"}')?.events).toMatchObject([{ call: { command: "ls" } }]);
    for (const tool of [shell, edit, ""]) {
      for (const input of [null, 7, '{"command": "ls', "ls", [], {}, { command: ["ls"] }, { cmd: "ls" }]) {
        expect(word(tool, input), JSON.stringify([tool, input])).toEqual({
          answer: expect.stringMatching(/ask|deny/),
          reason: expect.stringContaining("cannot read this call"),
        });
      }
    }
  },
);

test("through the launcher, no agent's call passes whose payload is cut short or no object", async () => {
  const machine = await withClaude();
  const fire = async (agent: string, hook: string, payload: string) =>
    (await machine.pipe(`sh ${join(machine.data, "hooks/keepundo-hook")} ${agent} ${hook}`, payload)).stdout;
  for (const [agent, hook] of AGENTS)
    expect(await fire(agent, hook, agent.length % 2 ? "null" : '{"cwd": "/'), agent).toMatch(
      /"(ask|deny)".*cannot read this call/,
    );

  const call = { sessionId: "s", cwd: machine.root, toolName: "bash", toolArgs: JSON.stringify(BLOCKED) };
  expect(JSON.parse(await fire("copilot", "preToolUse", JSON.stringify(call)))).toMatchObject({
    permissionDecision: "deny",
  });
});

test("a hosted agent's command is read from a JSON string, and is unreadable without a command line", () => {
  const intentFor = (rawInput: unknown) => {
    const tool = new Tool("1");
    tool.update({ toolCallId: "1", kind: "execute", title: "Run", rawInput });
    return intentOf(tool, "/project").intent;
  };
  expect(intentFor('{"command": "ls"}')).toEqual({ kind: "command", command: "ls" });
  expect(intentFor({ server: "notes", tool: "save", arguments: {} })).toEqual({
    kind: "other",
    title: "Run",
  });
  expect(intentFor({ script: "ls" })).toEqual({
    kind: "other",
    title: 'Run {"script":"ls"}',
    unreadable: true,
  });
});
