import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { reportOf } from "../../src/agents/adapter.ts";
import { cursor } from "../../src/agents/cursor/adapter.ts";
import { vscode } from "../../src/agents/vscode/adapter.ts";
import { announceSave, announceSaved } from "../../src/engine/recording/editors/announce.ts";
import { declareUnsaved } from "../../src/engine/recording/editors/unsaved.ts";
import { places } from "../../src/places.ts";
import { platform } from "../../src/platform/index.ts";
import { aCursor, aVsCode, fireAsCopilot, type Machine } from "./editors.ts";
import { aMachine } from "./machine.ts";

const VSCODE_SETTINGS = `${platform.programs.userSettings({}, ".")}/Code/User`;

async function setUp(agents: string, files: Record<string, string> = {}) {
  const machine = await aMachine(files);
  await machine.keepundo(`setup ${agents} --yes`);
  return machine;
}

/** Each turn as its thread, its prompt, and its files with how surely they are its own. */
async function story(machine: Machine): Promise<string[]> {
  const { threads, gaps } = await machine.json("status");
  expect([gaps, threads.flatMap((thread: { gaps: string[] }) => thread.gaps)]).toEqual([[], []]);
  const names: string[] = threads.map(({ name }: { name: string }) => name).sort();
  const logs = await Promise.all(names.map((name) => machine.json(`log -t ${name}`)));
  return logs.flatMap(({ turns }, index) =>
    turns.map(
      ({ prompt, files }: { prompt: string; files: { path: string; certainty: string }[] }) =>
        `${names[index]} ${prompt}: ${files.map(({ path, certainty }) => `${path} ${certainty}`).join(", ")}`,
    ),
  );
}

test.each([
  ["claude copilot cursor vscode", ["copilot", "cursor", "vscode"]],
  ["claude copilot", ["copilot", "cursor", "vscode"]],
  ["claude", ["cursor", "vscode"]],
  ["vscode", ["copilot", "vscode"]],
])(
  "with %s set up, each event of every agent that runs those hooks is recorded once",
  async (agents, heard) => {
    const machine = await setUp(agents);
    for (const [name, editor] of Object.entries({ cursor: aCursor(machine), vscode: aVsCode(machine) })) {
      await editor.prompt("go");
      await editor.create(`${name}.txt`);
      await editor.stop();
    }
    const call = { toolName: "create", toolArgs: { path: "copilot.txt" } };
    await fireAsCopilot(machine, "userPromptSubmitted", { prompt: "go" });
    await fireAsCopilot(machine, "preToolUse", call);
    machine.write("copilot.txt", "new\n");
    await fireAsCopilot(machine, "postToolUse", call);
    expect(await fireAsCopilot(machine, "agentStop", {})).toHaveLength(heard.includes("copilot") ? 1 : 0);
    expect(await story(machine)).toEqual(heard.map((name) => `${name}-1 go: ${name}.txt exact`));
  },
);

test("Cursor is told of an undo after its next read, is sent back with feedback, and is denied or held", async () => {
  const machine = await setUp("cursor claude");
  const editor = aCursor(machine);
  await editor.prompt("go");
  await editor.shell("echo a > a.txt");
  await editor.stop("aborted");
  await machine.keepundo("undo --yes -m needless");
  expect(await editor.prompt("again")).toEqual([]);
  expect(await editor.tool("Read", { file_path: "b.txt" })).toEqual([
    { additional_context: expect.stringContaining("needless") },
  ]);
  await machine.keepundo(["config", "set", "approvals.deny", '["rm"]']);
  const reason = expect.stringContaining("not allowed");
  expect(await editor.fire("preToolUse", { tool_name: "Shell", tool_input: { command: "rm x" } })).toEqual([
    { permission: "deny", user_message: reason, agent_message: reason },
  ]);
  const held = editor.fire("preToolUse", {
    tool_name: "Write",
    tool_input: { file_path: ".mcp.json", content: "{}" },
  });
  const waiting = async () => (await machine.json("approvals")).proposals;
  await expect.poll(waiting, { timeout: 30_000 }).toHaveLength(1);
  await machine.keepundo(["approve", (await waiting())[0].id]);
  expect(await held).toEqual([{ permission: "allow" }]);
  await machine.keepundo("feedback --yes -m shorter");
  expect(await editor.stop()).toEqual([{ followup_message: expect.stringContaining("shorter") }]);
});

test("a subagent of Cursor's, which has a conversation of its own, works for the turn that started it", async () => {
  const machine = await setUp("cursor");
  const [parent, child, other] = [aCursor(machine), aCursor(machine, "child"), aCursor(machine, "other")];
  await parent.prompt("one");
  await parent.tool("Task", { prompt: "help" });
  await other.prompt("apart");
  await child.create("early.txt");
  await other.create("other.txt");
  await parent.stop();
  await parent.prompt("two");
  await child.create("late.txt");
  expect(await story(machine)).toEqual([
    "cursor-1 one: early.txt exact, late.txt exact",
    "cursor-1 two: ",
    "cursor-2 apart: other.txt exact",
  ]);
});

test("VS Code asks in its own prompt, hears of an undo, and its subagent's prompt starts no turn", async () => {
  const machine = await setUp("vscode copilot");
  const editor = aVsCode(machine);
  await editor.prompt("go");
  await editor.tool("runSubagent", { prompt: "help" }, async () => {
    await editor.prompt("help");
    await editor.shell("echo a > a.txt");
  });
  const discard = {
    tool_name: "run_in_terminal",
    tool_input: { command: "git reset --hard" },
    tool_use_id: "1",
  };
  expect(await editor.fire("PreToolUse", discard)).toMatchObject([
    { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } },
  ]);
  expect(await editor.stop()).toEqual([{ systemMessage: expect.stringContaining("1 file changed") }]);
  expect(await story(machine)).toEqual(["vscode-1 go: a.txt observed"]);
  await machine.keepundo("undo --yes -m needless");
  expect(await editor.prompt("again")).toEqual([
    {
      hookSpecificOutput: {
        hookEventName: "UserPromptSubmit",
        additionalContext: expect.stringContaining("needless"),
      },
    },
  ]);
  await machine.keepundo("feedback --yes -m shorter");
  expect(await editor.stop()).toEqual([
    {
      hookSpecificOutput: {
        hookEventName: "Stop",
        decision: "block",
        reason: expect.stringContaining("shorter"),
      },
    },
  ]);
});

test("VS Code's edit is the agent's though the editor saves it late and says so, and unsure where the person had a hand", async () => {
  const machine = await setUp("vscode", { "late.txt": "old\n", "dirty.txt": "old\n", "saved.txt": "old\n" });
  const [editor, where] = [aVsCode(machine), places(machine.data)];
  const edit = (name: string, isWarnedOf = false) => {
    const filePath = `${machine.root}/${name}`;
    const save = async () => {
      await sleep(100);
      const begun = isWarnedOf ? announceSave(where, filePath, "new\n") : undefined;
      machine.write(name, "new\n");
      announceSaved(where, filePath, "new\n", begun);
    };
    return editor.tool(
      "replace_string_in_file",
      { filePath, oldString: "old", newString: "new" },
      () => void save(),
    );
  };
  await editor.prompt("go");
  declareUnsaved(where, [`${machine.root}/dirty.txt`]);
  await edit("late.txt");
  await edit("dirty.txt");
  await edit("saved.txt", true);
  await editor.stop();
  expect(await story(machine)).toEqual(["vscode-1 go: dirty.txt unsure, late.txt exact, saved.txt unsure"]);
});

test.each(["cursor", "vscode"])(
  "in a window of %s with two folders, one undo takes back a turn in both",
  async (agent) => {
    const machine = await setUp(agent);
    await machine.person("git init -q ../second");
    const second = join(machine.base, "second");
    const editor = agent === "cursor" ? aCursor(machine, "c", [machine.root, second]) : aVsCode(machine);
    await editor.prompt("go");
    await editor.create("here.txt");
    await editor.create("../second/there.txt");
    await editor.stop();
    await machine.keepundo("undo --yes");
    expect(["here.txt", "../second/there.txt"].map(machine.exists)).toEqual([false, false]);
  },
);

test.each([
  ["cursor", ".cursor/mcp.json", "mcpServers", "MCP:changes"],
  ["vscode", `${VSCODE_SETTINGS}/mcp.json`, "servers", "mcp_keepundo_changes"],
])("%s's MCP server finds its thread from the home folder", async (agent, file, key, tool) => {
  const machine = await setUp(agent);
  const editor = agent === "cursor" ? aCursor(machine) : aVsCode(machine);
  const { command, args } = JSON.parse(machine.readHome(file))[key].keepundo;
  const server = spawn(command, args, { cwd: machine.env.HOME, env: machine.env });
  onTestFinished(() => void server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const ask = async (method: string, params: object): Promise<string> => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    return (await lines.next()).value;
  };
  await ask("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: agent, version: "1" },
  });
  await editor.prompt("go");
  await editor.create("mine.txt");
  const changes = () => ask("tools/call", { name: "changes", arguments: {} });
  expect(await changes()).toContain("no hook has reported the call");
  await editor.tool(tool, {}, async () => expect(await changes()).toContain("mine.txt"));
});

test("setup leaves the user's own hooks, doctor proves ours, and removal leaves the home folder as it was", async () => {
  const machine = await aMachine();
  const theirs = '{\r\n\t"version": 1,\r\n\t"hooks": { "stop": [{ "command": "say done" }] }\r\n}\r\n';
  machine.writeHome(".cursor/hooks.json", theirs);
  machine.writeHome(`${VSCODE_SETTINGS}/settings.json`, '{ "chat.useHooks": false, } // off');
  const listing = () =>
    machine.person("cd && find . -type d | sort && find . -type f -exec cksum {} + | sort");
  const before = await listing();
  await machine.keepundo("setup --yes");
  expect(JSON.parse(machine.readHome(".cursor/hooks.json")).hooks.stop).toEqual([
    { command: "say done" },
    { command: expect.stringContaining("cursor stop"), timeout: 60, loop_limit: null },
  ]);
  const { findings } = await machine.json("doctor");
  expect(findings.slice(0, 3)).toMatchObject([
    { subject: "Cursor", state: "ok" },
    { subject: "VS Code", state: "fault", fix: expect.stringContaining("chat.useHooks") },
    { subject: "daemon" },
  ]);
  await machine.keepundo("setup copilot --yes");
  await machine.keepundo("setup --remove --yes");
  expect(await listing()).toEqual(before);
});

test("what each tool names is read from its payload", () => {
  const common = {
    session_id: "s",
    conversation_id: "s",
    workspace_roots: ["/c:/one", "/c:/two"],
    tool_use_id: "1",
  };
  const read = (adapter: typeof cursor, tool_name: string, tool_input: object) =>
    reportOf(adapter, "preToolUse", JSON.stringify({ ...common, tool_name, tool_input }));
  const replacements = ["a", "b", "a"].map((filePath) => ({ filePath, oldString: "x", newString: "y" }));
  expect(read(vscode, "multi_replace_string_in_file", { replacements })).toMatchObject({
    events: [{ call: { paths: ["a", "b"] } }],
    toolRequest: {
      intent: { edits: replacements.map(({ filePath }) => ({ kind: "replace", path: filePath })) },
    },
  });
  expect(read(vscode, "multi_replace_string_in_file", { replacements: [replacements[0], {}] })).toMatchObject(
    {
      toolRequest: { intent: { unreadable: true } },
    },
  );
  expect(read(vscode, "editFiles", { files: ["a"] })?.events).toMatchObject([{ call: { paths: ["a"] } }]);
  expect(read(cursor, "Shell", { command: "ls", working_directory: "c:/two" })).toMatchObject({
    cwd: "c:/one",
    toolRequest: { folder: "c:/two" },
  });
  expect(read(cursor, "MCP:save", { to: "a" })?.events).toMatchObject([
    { call: { tool: "MCP:save", names: ["a"] } },
  ]);
});
