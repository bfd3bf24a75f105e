import { describe, expect, test, vi } from "vitest";
import type { Proposal } from "../../src/api/approvals.ts";
import {
  claude,
  cline,
  codex,
  copilot,
  doubtful,
  drivers,
  gemini,
  opencode,
  pi,
  qwen,
} from "./harness/drivers.ts";
import { LAST_WORDS } from "./harness/model.ts";
import { aSandbox, type Sandbox } from "./harness/sandbox.ts";

const GREETING = { "greeting.txt": "hello\nworld\n" };

/** A headless agent's calls wait for these tests, which poll as a script would. */
async function aPolledSandbox(...given: Parameters<typeof aSandbox>): Promise<Sandbox> {
  const box = await aSandbox(...given);
  await box.keepundo("config", "set", "approvals.holdUnattended", "true");
  return box;
}

function nextProposal(box: Sandbox): Promise<Proposal> {
  return vi.waitUntil(
    async () =>
      ((await box.json("approvals")).proposals as Proposal[]).find(({ state }) => state === "waiting"),
    { timeout: 60_000, interval: 200 },
  );
}

describe.for(drivers)("$program", (agent) => {
  test("a skipped write leaves the file unchanged, and the model gets the reason", async () => {
    const box = await aPolledSandbox([agent], GREETING);
    await box.keepundo("config", "set", "approvals.requireEditApproval", "true");
    const turn = box.prompt(agent, "say goodbye", agent.edit(box.path("greeting.txt"), "hello", "goodbye"));

    const { id, files } = await nextProposal(box);
    expect(files).toMatchObject([{ path: "greeting.txt", added: 1, removed: 1, hunks: ["1"] }]);
    await box.keepundo("deny", id, "-m", "we are not leaving yet");
    await turn;
    expect(box.read("greeting.txt")).toBe("hello\nworld\n");
    expect(box.model.heard).toContain("we are not leaving yet");
  });

  test("an edited proposal lands as edited, an accepted one as shown, and both are pending", async () => {
    const box = await aPolledSandbox([agent], GREETING);
    await box.keepundo("config", "set", "approvals.requireEditApproval", "true");
    const turn = box.prompt(
      agent,
      "say goodbye",
      agent.edit(box.path("greeting.txt"), "hello", "goodbye"),
      agent.write(box.path("new.txt"), "fresh\n"),
    );

    box.env.EDITOR = "sed -i s/goodbye/farewell/";
    await box.keepundo("approve", (await nextProposal(box)).id, "--edit");
    delete box.env.EDITOR;
    await box.keepundo("approve", (await nextProposal(box)).id);
    await turn;
    expect([box.read("greeting.txt"), box.read("new.txt")]).toEqual(["farewell\nworld\n", "fresh\n"]);
    expect(box.model.heard).toContain("+farewell");
    expect(await box.turns()).toEqual([
      { prompt: "say goodbye", files: { "greeting.txt": "exact", "new.txt": "exact" } },
    ]);
  });

  test("git clean is denied at once where nobody can answer, even in the agent's run-everything mode", async () => {
    const box = await aSandbox([agent], { "draft.txt": "a person's draft\n" });
    await box.unchecked(agent, "clean up", agent.shell("git clean -fd"));
    expect(box.read("draft.txt")).toBe("a person's draft\n");

    expect(box.model.heard).toContain("nobody is there to give it");
    const [, id] = /keepundo approve (\w+)/.exec(box.model.heard) ?? [];
    await box.keepundo("approve", id!);
    await box.unchecked(agent, "try again", agent.shell("git clean -fd"), async () => {
      expect(box.exists("draft.txt")).toBe(false);
      box.write({ "later.txt": "one approval is good for one call\n" });
      return agent.shell("git clean -fd");
    });
    expect([box.exists("draft.txt"), box.exists("later.txt")]).toEqual([false, true]);
  });

  test("a waiting call is denied when the daemon is killed", async () => {
    const box = await aPolledSandbox([agent], { "draft.txt": "a person's draft\n" });
    const { daemon } = await box.json("status");
    const turn = box.unchecked(agent, "clean up", agent.shell("git clean -fd"));
    await nextProposal(box);
    process.kill(daemon.pid, "SIGKILL");
    await turn;
    expect(box.exists("draft.txt")).toBe(true);
    expect(box.model.heard).toContain("so it did not run");
  });
});

test.for([claude, gemini, copilot, pi, qwen])(
  "$program: in a terminal, its own prompt asks about git clean",
  async (agent) => {
    const box = await aSandbox([agent], { "draft.txt": "a person's draft\n" });
    const terminal = await box.terminal(agent);
    box.model.on("clean up", agent.shell("git clean -fd"));
    await terminal.enter("clean up");
    await terminal.shows(agent.interactive.question);
    expect(terminal.screen).toContain("[keepundo] `git clean`");
    expect([box.exists("draft.txt"), await box.json("approvals")]).toEqual([true, { proposals: [] }]);
    await terminal.press("Enter");
    await terminal.shows(LAST_WORDS);
    expect(box.exists("draft.txt")).toBe(false);
  },
);

test.for([claude, codex, copilot, opencode, qwen, cline])(
  "$program: it does not ask again about what keepundo allows",
  async (agent) => {
    const box = await aSandbox([agent]);
    await box.keepundo("config", "set", "approvals.mode", "run-everything");
    const terminal = await box.terminal(agent, { asks: true });
    box.model.on("first job", doubtful(agent, "its.txt"));
    await terminal.enter("first job");
    await terminal.shows(LAST_WORDS);
    expect(box.exists("its.txt")).toBe(true);
  },
);

// Copilot CLI and Cline take no notice of Esc until their hook has answered.
test.for(drivers.filter((agent) => agent !== copilot && agent !== cline))(
  "$program: Esc withdraws a write that waits",
  async (agent) => {
    const box = await aSandbox([agent]);
    await box.keepundo("config", "set", "approvals.requireEditApproval", "true");
    const terminal = await box.terminal(agent);
    box.model.on("first job", agent.write(box.path("its.txt"), "x\n"));
    await terminal.enter("first job");
    await nextProposal(box);
    await terminal.press(...agent.interactive.interrupt);
    await expect
      .poll(async () => (await box.json("approvals")).proposals.length, { timeout: 15_000 })
      .toBe(0);
    expect(box.exists("its.txt")).toBe(false);
  },
);

// Gemini CLI and Cline run the tool, and the hooks of OpenCode and Pi are no processes.
test.for([claude, codex, copilot, qwen])(
  "$program: a waiting call is denied when its hook is killed",
  async (agent) => {
    const box = await aPolledSandbox([agent]);
    await box.keepundo("config", "set", "approvals.requireEditApproval", "true");
    const turn = box.unchecked(agent, "first job", agent.write(box.path("its.txt"), "x\n"));
    await nextProposal(box);
    const { stdout } = await box.run("ps", "-eo", "pid=,args=");
    const launcher = stdout
      .split("\n")
      .find((line) => line.includes(`/bin/sh ${box.env.KEEPUNDO_HOME}/hooks/`));
    process.kill(Number.parseInt(launcher!), "SIGKILL");
    await turn;
    expect(box.exists("its.txt")).toBe(false);
  },
);
