import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claude, codex, type Driver, forkingWay, hostable, opencode } from "./harness/drivers.ts";
import { LAST_WORDS, type Move } from "./harness/model.ts";
import { aSandbox, type Sandbox, writeFiles } from "./harness/sandbox.ts";
import { CLI } from "../support/project.ts";

/** Hosted, Codex is in a read-only sandbox, and its model asks to leave it. */
function shell(agent: Driver, command: string) {
  const call = agent.shell(command);
  const escalation = { sandbox_permissions: "require_escalated", justification: "It writes" };
  return agent.program === "codex" ? { ...call, input: { cmd: command, ...escalation } } : call;
}

function chat(box: Sandbox, agent: Driver, thread: string, prompt: string, ...moves: Move[]) {
  box.model.on(prompt, ...moves);
  return box.json("chat", "--agent", agent.program, "-t", thread, "-m", prompt);
}

async function nextProposal(box: Sandbox) {
  const waiting = async () => (await box.json("approvals")).proposals;
  await expect.poll(waiting, { timeout: 40_000, interval: 300 }).not.toEqual([]);
  return (await waiting())[0];
}

describe.for(hostable)("$program, hosted", (agent) => {
  test("after a rewind to before turn 2 the model gets turn 1 and not turn 2, and redo brings both back", async () => {
    const box = await aSandbox([agent], { "greeting.txt": "hello\nworld\n", "draft.txt": "a draft\n" });
    await box.keepundo("config", "set", "approvals.allow", '["rm"]');
    const first = await chat(
      box,
      agent,
      "work",
      "plant apples",
      agent.write(box.path("apples.txt"), "apples\n"),
    );
    expect(first.reply.at(-1)).toEqual({ kind: "text", text: LAST_WORDS });
    await chat(
      box,
      agent,
      "work",
      "plant bananas",
      agent.edit(box.path("greeting.txt"), "hello", "bananas"),
      async () => {
        box.write({ "mine.txt": "saved while the model was thinking\n" });
        return shell(agent, "rm draft.txt");
      },
    );

    // The hooks are set up too, and add no thread and no turn.
    expect((await box.json("status")).threads).toMatchObject([{ name: "work", hosted: true }]);
    expect(await box.turns("work")).toEqual([
      { prompt: "plant apples", files: { "apples.txt": "exact" } },
      { prompt: "plant bananas", files: { "greeting.txt": "exact", "draft.txt": "observed" } },
    ]);

    const { fork } = await box.json("rewind", "2", "--both", "--yes");
    expect(fork, fork.why).toMatchObject({
      way: forkingWay(agent),
      resume: "keepundo chat -t work.2",
    });
    expect([box.read("greeting.txt"), box.exists("draft.txt"), box.exists("mine.txt")]).toEqual([
      "hello\nworld\n",
      true,
      true,
    ]);
    await box.keepundo("redo", "--yes");
    await chat(box, agent, "work", "plant cherries");
    expect(box.read("greeting.txt")).toBe("bananas\nworld\n");
    expect(box.model.heard).toContain("plant bananas");

    const again = await box.json("rewind", "2", "--both", "--yes");
    const { reply } = await chat(box, agent, again.conversation.thread.name, "plant dates");
    expect([again.fork.way, reply]).toEqual([fork.way, [{ kind: "text", text: LAST_WORDS }]]);
    const heard = JSON.stringify(box.model.requests.at(-1)?.body);
    expect(heard).toContain("plant apples");
    expect(heard).toContain("plant dates");
    expect(heard).not.toMatch(/bananas|cherries|rm draft/);
    expect(heard.includes("keepundo's record")).toBe(forkingWay(agent) === "replay");
  });

  test("a thread resumes after a restart, and can still be forked", async () => {
    const box = await aSandbox([agent]);
    await chat(box, agent, "work", "plant apples", agent.write(box.path("apples.txt"), "apples\n"));
    await box.keepundo("undo", "--yes", "-m", "too sour");
    await box.keepundo("stop");

    const { reply } = await chat(box, agent, "work", "plant bananas");
    expect(reply).toEqual([{ kind: "text", text: LAST_WORDS }]);
    expect(box.model.heard).toMatch(/plant apples.*too sour.*plant bananas/s);
    await chat(box, agent, "work", "plant cherries");
    await box.keepundo("stop");

    const { fork } = await box.json("fork", "2", "--name", "other");
    expect(fork.way, fork.why).toBe(forkingWay(agent));
    await chat(box, agent, "other", "plant dates");
    expect(box.model.heard).toMatch(/plant apples.*plant bananas.*plant dates/s);
    expect(box.model.heard).not.toContain("cherries");
  });

  test("a command is asked about once, a denial's reason reaches the model, and a rewind stops a running turn", async () => {
    const box = await aSandbox([agent], { "draft.txt": "a draft\n" });
    const denied = chat(box, agent, "work", "tidy up", shell(agent, "rm draft.txt"));
    const proposal = await nextProposal(box);
    expect(proposal).toMatchObject({ kind: "command", title: expect.stringContaining("rm draft.txt") });
    await box.keepundo("deny", proposal.id, "-m", "it is still needed");
    await denied;
    expect(box.exists("draft.txt")).toBe(true);
    expect(box.model.heard).toContain("it is still needed");

    box.model.on("take long", shell(agent, "rm draft.txt && sleep 100"));
    const running = box.run(process.execPath, CLI, "chat", "-t", "work", "-m", "take long");
    await box.keepundo("approve", (await nextProposal(box)).id);
    await expect.poll(() => box.exists("draft.txt"), { timeout: 20_000 }).toBe(false);
    await box.keepundo("rewind", "2", "--files", "--now", "--yes");
    expect(await running).toMatchObject({ code: 3, stdout: expect.stringContaining("Stopped.") });
    expect(box.read("draft.txt")).toBe("a draft\n");
    expect((await chat(box, agent, "work", "go on")).reply.at(-1).text).toBe(LAST_WORDS);
  });

  test("an edit is held with its diff, and the user's own version lands as the thread's", async () => {
    const box = await aSandbox([agent], { "greeting.txt": "hello\nworld\n" });
    await box.keepundo("config", "set", "approvals.requireEditApproval", "true");
    writeFiles(box.home, { "mine.txt": "howdy\nworld\n" });
    const turn = chat(box, agent, "work", "greet", agent.edit(box.path("greeting.txt"), "hello", "goodbye"));
    const proposal = await nextProposal(box);
    expect(proposal.files).toMatchObject([{ path: "greeting.txt", added: 1, removed: 1 }]);
    expect(proposal.files[0].unsure).toBeUndefined();
    await box.keepundo("approve", proposal.id, "--from", join(box.home, "mine.txt"));
    expect((await turn).files).toMatchObject([{ path: "greeting.txt", certainty: "exact" }]);
    expect(box.read("greeting.txt")).toBe("howdy\nworld\n");
    expect(box.model.heard).toContain("About your call");
  });
});

test.for([
  [claude, { ".claude/settings.json": { permissions: { allow: ["Bash(rm:*)"], deny: ["Bash(cat:*)"] } } }],
  [opencode, { "opencode.json": { permission: { bash: { "rm *": "allow", "cat *": "deny" } } } }],
] as const)(
  "what the agent's own settings deny stays denied, and what they allow still asks: %#",
  async ([agent, settings]) => {
    const box = await aSandbox([agent], { "draft.txt": "kept from the model\n" });
    writeFiles(box.project, settings);
    const turn = chat(
      box,
      agent,
      "work",
      "tidy up",
      agent.shell("cat draft.txt"),
      agent.shell("rm draft.txt"),
    );
    const proposal = await nextProposal(box);
    expect(proposal.title).toBe("rm draft.txt");
    await box.keepundo("approve", proposal.id);
    await turn;
    expect(JSON.stringify(box.model.requests)).not.toContain("kept from the model");
  },
);

test("codex: a rewind leaves what the person did just before a command that it ran unasked", async () => {
  const box = await aSandbox([codex], { "draft.txt": "a draft\n" });
  await chat(box, codex, "work", "count", async () => {
    box.write({ "mine.txt": "saved while the model was thinking\n" });
    rmSync(box.path("draft.txt"));
    return codex.shell("node -p 1");
  });
  await box.run(process.execPath, CLI, "rewind", "1", "--files", "--yes");
  expect([box.exists("mine.txt"), box.exists("draft.txt")]).toEqual([true, false]);
});

test.for(hostable.filter(({ program }) => program !== "opencode"))(
  "$program without a login says how to log in",
  async (agent) => {
    const box = await aSandbox([agent]);
    for (const name of Object.keys(agent.env("")).filter((each) => /KEY|PROVIDER|OFFLINE/.test(each)))
      delete box.env[name];
    for (const file of [
      ".codex/config.toml",
      ".claude.json",
      ".qwen/settings.json",
      ".cline/data/settings/providers.json",
    ])
      rmSync(join(box.home, file), { force: true });
    const { code, stderr } = await box.run(
      process.execPath,
      CLI,
      "chat",
      "--agent",
      agent.program,
      "-m",
      "hello",
    );
    expect([code, stderr]).toEqual([1, expect.stringMatching(/is not logged in\.\nRun `/)]);
  },
);
