import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CLI } from "../support/project.ts";
import { claude, cline, codex, copilot, drivers, gemini, pi, qwen } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

/** A command that ends once the test, or another command, has made this file. */
const until = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;
const patiently = { timeout: 30_000 };

describe.for(drivers)("$program", (agent) => {
  test("subagents, MCP tools, and parallel, repeated and failed calls are all the turn's", async () => {
    const box = await aSandbox([agent], { "a.txt": "one\n" });
    box.model.on("do a part", agent.write(box.path("part.txt"), "part\n"));
    await box.prompt(
      agent,
      "do it all",
      agent.mcp(box.path("note.txt"), "note\n"),
      [agent.shell("sleep 0.2; echo 1 > slow.txt"), agent.shell("echo 2 > quick.txt")],
      agent.shell("echo x >> twice.txt"),
      agent.shell("echo x >> twice.txt"),
      agent.shell("echo x > failed.txt; exit 3"),
      agent.edit(box.path("a.txt"), "not there", "two"),
      async () => {
        await sleep(500);
        box.write({ "a.txt": "a person mends it\n" });
        return agent.subagent?.("do a part") ?? agent.write(box.path("part.txt"), "part\n");
      },
      async () => {
        await expect.poll(async () => (await box.turns())[0]?.files, patiently).toHaveProperty(["part.txt"]);
      },
    );
    const observed = ["note.txt", "slow.txt", "quick.txt", "twice.txt", "failed.txt"].map((path) => [
      path,
      "observed",
    ]);
    const files = { ...Object.fromEntries(observed), "part.txt": "exact" };
    expect(await box.turns()).toEqual([{ prompt: "do it all", files }]);
    expect((await box.json("status")).threads).toMatchObject([{ running: false, pending: { added: 7 } }]);
  });

  test("an undo in the middle of a turn is told with the next tool result", async () => {
    const box = await aSandbox([agent]);
    await box.prompt(agent, "write two", agent.write(box.path("wrong.txt"), "wrong\n"), async () => {
      await box.keepundo("undo", "wrong.txt", "--yes", "-m", "not that file");
      return agent.write(box.path("right.txt"), "right\n");
    });
    expect(box.model.heard.match(/not that file/g)).toHaveLength(1);
  });

  test("under `run`, its hooks replace the one wide window", async () => {
    const box = await aSandbox([agent]);
    box.model.on("write one", async () => {
      box.write({ "mine.txt": "mine\n" });
      return agent.write(box.path("its.txt"), "its\n");
    });
    await box.keepundo("run", "-t", "job", "--", agent.program, ...agent.headless("write one", false));
    expect((await box.json("status")).threads).toHaveLength(1);
    expect(await box.turns("job")).toEqual([{ prompt: "write one", files: { "its.txt": "exact" } }]);
  });

  test("it works on when the daemon cannot start, and the turn says so", async () => {
    const box = await aSandbox([agent]);
    const mend = box.breakDaemon();
    await box.prompt(agent, "write one", agent.write(box.path("its.txt"), "its\n"));
    expect(box.read("its.txt")).toBe("its\n");
    mend();
    expect(await box.turns()).toMatchObject([{ prompt: "write one", gaps: expect.any(Array) }]);
  });
});

test.for([claude, codex, gemini, copilot, qwen])(
  "$program: what a command writes in the background is unsure",
  async (agent) => {
    const box = await aSandbox([agent]);
    await box.prompt(
      agent,
      "start it",
      agent.background(`${until(".git/go")}; echo x > late.txt`),
      async () => {
        box.write({ ".git/go": "" });
        await expect.poll(() => box.exists("late.txt"), patiently).toBe(true);
      },
    );
    expect(await box.turns()).toEqual([{ prompt: "start it", files: { "late.txt": "unsure" } }]);
  },
);

test("two agents in one folder: each has its own edits, and what their commands may both have done is shared", async () => {
  const box = await aSandbox([claude, gemini], { "both.txt": "top\n\n\n\nbottom\n" });
  await Promise.all([
    box.prompt(
      claude,
      "first job",
      claude.edit(box.path("both.txt"), "top", "TOP"),
      claude.shell(`touch waiting.txt; ${until("whose.txt")}; touch whose.txt`),
    ),
    box.prompt(
      gemini,
      "second job",
      async () => {
        await expect.poll(() => box.exists("waiting.txt"), patiently).toBe(true);
        return gemini.edit(box.path("both.txt"), "bottom", "BOTTOM");
      },
      gemini.shell("touch whose.txt"),
    ),
  ]);
  const files = { "both.txt": "exact", "whose.txt": "shared" };
  expect(await box.turns("claude-1")).toEqual([
    { prompt: "first job", files: { ...files, "waiting.txt": "observed" } },
  ]);
  expect(await box.turns("gemini-1")).toEqual([{ prompt: "second job", files }]);

  await box.run(process.execPath, CLI, "undo", "-t", "claude-1", "--yes");
  expect(box.read("both.txt")).toBe("top\n\n\n\nBOTTOM\n");
  expect(box.exists("whose.txt")).toBe(true);
});

test("Copilot CLI is recorded once when it also runs Claude Code's hooks from a project's settings", async () => {
  const box = await aSandbox([claude, copilot]);
  box.write({ ".claude/settings.json": readFileSync(join(box.home, ".claude/settings.json"), "utf8") });
  await box.prompt(copilot, "write one", copilot.shell("echo x > its.txt"));
  expect(await box.json("status")).toMatchObject({ threads: [{ name: "copilot-1" }], gaps: [] });
  expect(await box.turns()).toEqual([{ prompt: "write one", files: { "its.txt": "observed" } }]);
});

test("codex: a long command that the model waits for is observed", async () => {
  const box = await aSandbox([codex]);
  await box.prompt(
    codex,
    "start it",
    codex.background(`${until(".git/go")}; echo x > late.txt`),
    async () => {
      box.write({ ".git/go": "" });
      const session_id = Number(/session ID (\d+)/.exec(box.model.heard)?.[1]);
      return { name: "write_stdin", input: { session_id, chars: "", yield_time_ms: 30_000 } };
    },
  );
  expect(await box.turns()).toEqual([{ prompt: "start it", files: { "late.txt": "observed" } }]);
});

test("codex: a newer model calls its tools from a script, and its waits open no window", async () => {
  const box = await aSandbox([codex]);
  const config = join(box.home, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace('model = "gpt-5.5"', 'model = "gpt-6.2-sol"'));
  const script = `await tools.exec_command({ cmd: "echo x > ran.txt" });
    await tools.apply_patch(${JSON.stringify(codex.write("patched.txt", "x\n").input)});`;
  const wait = { namespace: "clock", name: "sleep", input: { duration_ms: 10 } };
  await box.prompt(codex, "do both", wait, { name: "exec", input: script });
  expect(await box.turns()).toEqual([
    { prompt: "do both", files: { "ran.txt": "observed", "patched.txt": "exact" } },
  ]);
  expect((await box.keepundo("events")).match(/call-started/g)).toHaveLength(2);
});

test("pi: a script's calls are each recorded and judged, and a notice waits for the script's result", async () => {
  const box = await aSandbox([pi], { "draft.txt": "a person's draft\n" });
  const code = `await tools.write({ path: "~/../project/written.txt", content: "x" });
    await tools.bash({ command: "git clean -fd" }).catch(() => {});`;
  box.model.on("do both", pi.write(box.path("wrong.txt"), "x\n"), async () => {
    await box.keepundo("undo", "--yes", "-m", "not that file");
    return { name: "codemode", input: { code } };
  });
  await box.run("pi", "--tools", "+codemode", ...pi.headless("do both", false));
  expect(await box.turns()).toMatchObject([{ files: { "written.txt": "exact" } }]);
  expect(box.exists("draft.txt")).toBe(true);
  expect(box.model.heard.match(/not that file/g)).toHaveLength(1);
});

test("qwen: a tool that is called through `tool_call` is recorded as itself", async () => {
  const box = await aSandbox([qwen]);
  const { name, input } = qwen.mcp(box.path("note.txt"), "note\n");
  await box.prompt(
    qwen,
    "save one",
    { name: "tool_search", input: { query: `select:${name}` } },
    { name: "tool_call", input: { name, arguments: input } },
  );
  expect(await box.turns()).toEqual([{ prompt: "save one", files: { "note.txt": "observed" } }]);
  expect(await box.keepundo("events")).toContain(name);
});

test("cline: a patch is exact, and a conversation in its hub is recorded too", async () => {
  const box = await aSandbox([cline]);
  await box.run("cline", "hub", "start");
  const input = { input: codex.write(box.path("patched.txt"), "x\n").input };
  box.model.on(
    "do both",
    { name: "apply_patch", input },
    cline.shell("ps -o args= -p $PPID > parent.txt; true"),
  );
  await box.run("cline", "--model", "gpt-4o", ...cline.headless("do both", false));
  expect(box.read("parent.txt")).toContain("--cline-hub-daemon");
  expect(await box.turns()).toEqual([
    { prompt: "do both", files: { "patched.txt": "exact", "parent.txt": "observed" } },
  ]);
});

test("doctor names Codex's trust step until it has been taken in Codex", async () => {
  const box = await aSandbox([codex]);
  const doctor = () => box.run(process.execPath, CLI, "doctor");
  expect(await doctor()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/8 of 8 hooks are not trusted\n.*\/hooks/),
  });

  const untrusting = { ...codex, interactive: { ...codex.interactive, args: [], ready: /Trust all/ } };
  const terminal = await box.terminal(untrusting);
  await terminal.press("Down", "Enter");
  await terminal.shows(codex.interactive.ready);
  expect(await doctor()).toMatchObject({ code: 0 });

  box.model.on("write one", codex.write(box.path("its.txt"), "its\n"));
  await box.run("codex", "exec", "-s", "workspace-write", "write one");
  expect(await box.turns()).toEqual([{ prompt: "write one", files: { "its.txt": "exact" } }]);
});
