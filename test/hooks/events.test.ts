import { utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { codex } from "../../src/agents/codex/adapter.ts";
import { QUIET, withClaude } from "./machine.ts";

const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "1" };

async function inATurn(files: Record<string, string> = {}) {
  const machine = await withClaude(files);
  await machine.fire("UserPromptSubmit", { prompt: "go", prompt_id: "p" });
  return {
    ...machine,
    line: async (): Promise<string> => JSON.parse((await machine.fire("Stop")).stdout).systemMessage,
    certainties: async () =>
      (await machine.turns()).map(({ files }) =>
        Object.fromEntries(files.map((file) => [file.path, file.certainty])),
      ),
  };
}

test("the first capture is made when the agent starts, and makes no thread", async () => {
  const machine = await withClaude({ "a.txt": "one\n" });
  for (const hook of ["SessionStart", "SessionEnd"]) expect(await machine.fire(hook)).toEqual(QUIET);
  await expect.poll(async () => (await machine.json("check")).versions).toBe(1);
  expect((await machine.json("status")).threads).toEqual([]);
});

test("events that come twice count once, and the line is shown once", async () => {
  const machine = await inATurn();
  await machine.fire("UserPromptSubmit", { prompt: "go", prompt_id: "p" });
  await Promise.all([machine.fire("PreToolUse", call), machine.fire("PreToolUse", call)]);
  machine.write("a.txt", "one\n");
  await Promise.all([machine.fire("PostToolUse", call), machine.fire("PostToolUse", call)]);
  machine.write("mine.txt", "mine\n");
  expect(await machine.line()).toBe(
    "keepundo: 1 file changed, +1 -0. Review: keepundo diff -t claude-1 --turn 1",
  );
  expect(await machine.fire("Stop")).toEqual(QUIET);
  expect(await machine.certainties()).toEqual([{ "a.txt": "observed" }]);
});

test("when a call's end never comes, its changes are unsure and a plain undo leaves them", async () => {
  const machine = await inATurn();
  await machine.fire("PreToolUse", call);
  machine.write("whose.txt", "perhaps a person's\n");
  await machine.fire("UserPromptSubmit", { prompt: "next", prompt_id: "q" });
  expect(await machine.certainties()).toEqual([{ "whose.txt": "unsure" }, {}]);
  await machine.attempt("undo --turn 1 --yes");
  expect(machine.exists("whose.txt")).toBe(true);
});

test("a subagent that outlives its turn is no part of the next, unless it is started again there", async () => {
  const machine = await inATurn();
  const its = { agent_id: "helper" };
  const writes = async (name: string) => {
    const write = { ...its, tool_name: "Write", tool_input: { file_path: name }, tool_use_id: name };
    await machine.fire("PreToolUse", write);
    machine.write(name, "new\n");
    await machine.fire("PostToolUse", write);
  };
  await machine.fire("SubagentStart", its);
  await machine.fire("Stop");
  await machine.fire("UserPromptSubmit", { prompt: "next", prompt_id: "q" });
  await writes("late.txt");
  await machine.fire("SubagentStop", its);
  await writes("resumed.txt");
  await machine.fire("Stop");
  expect((await machine.turns()).map(({ endedAt }) => endedAt !== undefined)).toEqual([true, true]);
  await machine.keepundo("undo --turn 2 --yes");
  expect(["late.txt", "resumed.txt"].map(machine.exists)).toEqual([true, false]);
  await machine.keepundo("undo --turn 1 --yes");
  expect(machine.exists("late.txt")).toBe(false);
  expect((await machine.json("check")).ok).toBe(true);
});

test("where no hook tells of a subagent's start, its first word does, and its own subagent shares its turn", async () => {
  const machine = await inATurn();
  const fire = (hook: string, fields: object) =>
    machine.pipe(
      machine.commandOf("Stop").replace(/claude Stop$/, `opencode ${hook}`),
      JSON.stringify({ cwd: machine.root, ...fields }),
    );
  const write = {
    session: "inner",
    parent: "helper",
    id: "1",
    tool: "write",
    args: { filePath: "late.txt" },
  };
  await fire("prompt", { session: "o", prompt: "one", key: "1" });
  await fire("prompt", { session: "helper", parent: "o", prompt: "help", key: "2" });
  await fire("prompt", { session: "o", prompt: "two", key: "3" });
  await fire("before", write);
  machine.write("late.txt", "new\n");
  await fire("after", { ...write, outcome: "done" });
  expect((await machine.json("log -t opencode-1")).turns).toMatchObject([
    { files: [{ path: "late.txt" }] },
    { files: [] },
  ]);
});

test("a turn that fails on an API error ends, and feedback waits for the next prompt", async () => {
  const machine = await inATurn();
  await machine.bash("touch a.txt");
  await machine.keepundo("feedback --yes -m shorter");
  await machine.fire("StopFailure", { error: "server_error" });
  expect((await machine.json("status")).threads).toMatchObject([{ running: false }]);
  expect((await machine.fire("UserPromptSubmit", { prompt: "again" })).stdout).toContain("shorter");
});

test("an interrupt ends the turn with no transcript, but not the turn that follows it at once", async () => {
  const machine = await inATurn();
  const isRunning = async () => (await machine.json("status")).threads[0].running;
  await machine.fire("Interrupt");
  await expect.poll(isRunning, { timeout: 10_000 }).toBe(false);
  await machine.fire("UserPromptSubmit", { prompt: "second", prompt_id: "q" });
  await machine.fire("Interrupt");
  await machine.fire("UserPromptSubmit", { prompt: "third", prompt_id: "r" });
  await sleep(1000);
  expect(await isRunning()).toBe(true);
});

test("a save during a tool that only reads or waits is the person's", async () => {
  const machine = await inATurn();
  await machine.fire("PreToolUse", { ...call, tool_name: "AskUserQuestion" });
  machine.write("mine.txt", "mine\n");
  await machine.fire("PostToolUse", { ...call, tool_name: "AskUserQuestion" });
  expect(await machine.fire("Stop")).toEqual(QUIET);
});

test("of a call that waited for approval, only what changed since is its work, however old the files look", async () => {
  const machine = await inATurn({ "old/moved.txt": "moved\n", "src/mine.txt": "one\n" });
  const transcript_path = machine.inHome("transcript.jsonl");
  await machine.fire("PreToolUse", { ...call, transcript_path });
  machine.write("seen.txt", "captured during the wait\n");
  await machine.keepundo("status");
  machine.write("src/mine.txt", "two\n");
  await sleep(1700);
  machine.writeHome("transcript.jsonl", 'not JSON\n{"type":"call-started","toolUseId":"1"}\n');
  await sleep(300);
  await machine.person("mv old new; echo x > src/its.txt");
  utimesSync(machine.path("src/its.txt"), 1, 1);
  await machine.fire("PostToolUse", call);
  expect(await machine.certainties()).toEqual([{ "new/moved.txt": "observed", "src/its.txt": "observed" }]);
});

test("identical calls without ids pair up, and so does one whose input was changed", async () => {
  const machine = await withClaude();
  await machine.keepundo("setup gemini --yes");
  const fire = (hook: string, command = "make") =>
    machine.pipe(
      machine.commandOf("Stop").replace(/claude Stop$/, `gemini ${hook}`),
      JSON.stringify({
        session_id: "s",
        cwd: machine.root,
        prompt: "go",
        tool_name: "run_shell_command",
        tool_input: { command },
      }),
    );
  for (const hook of ["BeforeAgent", "BeforeTool", "BeforeTool", "AfterTool"]) await fire(hook);
  machine.write("its.txt", "its\n");
  await fire("AfterTool", "make --quiet");
  machine.write("mine.txt", "mine\n");
  await fire("AfterAgent");
  expect(await machine.turns()).toMatchObject([{ files: [{ path: "its.txt", certainty: "observed" }] }]);
});

test("a conversation keeps its workspace when the agent goes elsewhere", async () => {
  const machine = await inATurn();
  const write = {
    ...call,
    tool_name: "Write",
    tool_input: { file_path: "project/a.txt" },
    cwd: machine.base,
  };
  await machine.keepundo("stop");
  await machine.fire("PreToolUse", write);
  machine.write("a.txt", "one\n");
  await machine.fire("PostToolUse", write);
  expect(await machine.certainties()).toEqual([{ "a.txt": "exact" }]);
});

test("a notice is kept from subagents and from failed calls, for the agent itself", async () => {
  const machine = await inATurn();
  await machine.bash("echo x > a.txt");
  await machine.keepundo(["undo", "--yes", "-m", "not so"]);
  expect(await machine.fire("PostToolUse", { ...call, agent_id: "helper" })).toEqual(QUIET);
  expect(await machine.fire("PostToolUseFailure", call)).toEqual(QUIET);
  expect((await machine.fire("PostToolUse", call)).stdout).toContain("not so");
  expect(await machine.fire("UserPromptSubmit", { prompt: "next" })).toEqual(QUIET);
});

test("the line warns of mass deletion and of what is not covered, and stays one line of text", async () => {
  const machine = await inATurn(
    Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`src/${index}.txt`, "x\n"])),
  );
  await machine.bash("rm -r src");
  const outside = { ...call, tool_name: "Bash", tool_input: { command: "touch '/elsewhere/a\n\x1b[2Jb'" } };
  for (const hook of ["PreToolUse", "PostToolUse"]) await machine.fire(hook, outside);
  expect(await machine.line()).toBe(
    "keepundo: 12 files changed, +0 -12. Warning: 12 files deleted. Not covered, so no undo: /elsewhere/a??[2Jb. " +
      "Review: keepundo diff -t claude-1 --turn 1",
  );
});

test("a patch names every file that it adds, changes, moves or deletes", () => {
  const command = [
    "*** Begin Patch",
    "*** Add File: a b.txt",
    "+*** Delete File: quoted",
    "*** Update File: old",
    "*** Move to: new",
    "*** Delete File: gone",
    "*** End Patch",
  ].join("\r\n");
  expect(
    codex.translations.PreToolUse?.({ tool_name: "apply_patch", tool_input: { command }, tool_use_id: "1" }),
  ).toEqual([
    { kind: "call-start", call: { id: "1", tool: "apply_patch", paths: ["a b.txt", "old", "new", "gone"] } },
  ]);
});

test("a conversation goes on in a project that was renamed under it", async () => {
  const machine = await inATurn({ "a.txt": "one\n" });
  await machine.bash("echo two > a.txt");
  await machine.line();
  await machine.person("mv ../project ../renamed");
  const cwd = `${machine.base}/renamed`;
  await machine.fire("UserPromptSubmit", { prompt: "more", prompt_id: "q", cwd });
  await machine.fire("Stop", { cwd });
  expect((await machine.json(["log", "-C", cwd])).turns).toMatchObject([
    { added: 1 },
    { prompt: "more", gaps: [] },
  ]);
});
