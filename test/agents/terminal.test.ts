import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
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

const patiently = { timeout: 30_000 };

const turnHasEnded = (box: Sandbox, turns: number) =>
  expect
    .poll(async () => (await box.json("status")).threads, patiently)
    .toMatchObject([{ turns, running: false }]);

describe.for(drivers)("$program", (agent) => {
  test("the line at a turn's end is seen; after Esc a hand edit is the person's; compaction keeps the thread", async () => {
    const box = await aSandbox([agent], { "mine.txt": "one\n" });
    const terminal = await box.terminal(agent);

    box.model.on("first job", agent.write(box.path("its.txt"), "a\nb\n"));
    await terminal.enter("first job");
    // Cline gives a plugin no way to show a line.
    if (agent === cline) await turnHasEnded(box, 1);
    else await terminal.shows("keepundo: 1 file changed, +2 -0.");

    box.model.on("second job", agent.shell("echo half > half.txt; sleep 60"));
    await terminal.enter("second job");
    await expect.poll(() => box.exists("half.txt"), patiently).toBe(true);
    await terminal.press(...agent.interactive.interrupt);
    await turnHasEnded(box, 2);
    box.write({ "mine.txt": "by hand\n" });

    await terminal.enter(agent === gemini || agent === qwen ? "/compress" : "/compact");
    await terminal.shows(/Compacted|compacted|Compression|compressed|Compaction (completed|·)/);
    box.model.on("third job", agent.shell("rm its.txt"));
    await terminal.enter("third job");
    await turnHasEnded(box, 3);

    // These two tell nothing of how an interrupted command ended.
    const half = agent === codex || agent === copilot ? "unsure" : "observed";
    expect(await box.turns()).toEqual([
      { prompt: "first job", files: { "its.txt": "exact" } },
      { prompt: "second job", files: { "half.txt": half } },
      { prompt: "third job", files: { "its.txt": "observed" } },
    ]);
  });

  test("a message sent while a command runs loses nothing", async () => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent);
    box.model.on("first job", agent.shell("echo x > first.txt; until [ -e .git/go ]; do sleep 0.05; done"));
    box.model.on("and another", agent.write(box.path("second.txt"), "x\n"));
    await terminal.enter("first job");
    await expect.poll(() => box.exists("first.txt"), patiently).toBe(true);
    await terminal.enter("and another");
    await sleep(500);
    box.write({ ".git/go": "" });

    // Copilot CLI moves the command to the background.
    const [first, second] = [
      { "first.txt": agent === copilot ? "unsure" : "observed" },
      { "second.txt": "exact" },
    ];
    const turns = [gemini, qwen, cline].includes(agent) ? [first, second] : [{ ...first, ...second }];
    await expect.poll(async () => (await box.turns()).map(({ files }) => files), patiently).toEqual(turns);
  });

  test("a call that the user refuses ends at once", async () => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent, { asks: true });
    box.model.on("first job", doubtful(agent, "never.txt"));
    await terminal.enter("first job");
    await terminal.shows(agent.interactive.question);
    await terminal.press("Escape");
    await turnHasEnded(box, 1);
    box.write({ "mine.txt": "by hand\n" });
    expect(await box.turns()).toEqual([{ prompt: "first job", files: {} }]);
  });
});

test.for([claude, copilot, opencode, pi])(
  "$program: a save while it waits for approval is the person's",
  async (agent) => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent, { asks: true });
    box.model.on("first job", doubtful(agent, "its.txt"));
    await terminal.enter("first job");
    await terminal.shows(agent.interactive.question);
    box.write({ "mine.txt": "by hand\n" });
    await sleep(2000);
    await terminal.press("Enter");
    await terminal.shows(LAST_WORDS);
    await turnHasEnded(box, 1);
    expect(await box.turns()).toEqual([{ prompt: "first job", files: { "its.txt": "observed" } }]);
  },
);

test.for([claude, codex, qwen])(
  "$program: a subagent that works on after the turn's end stays in that turn",
  async (agent) => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent);
    box.model.on(
      "do a part",
      agent.shell("echo x > early.txt; until [ -e .git/go ]; do sleep 0.05; done; echo x > late.txt"),
    );
    box.model.on("first job", agent.subagent!("do a part"), async () => {
      await expect.poll(() => box.exists("early.txt"), patiently).toBe(true);
    });
    await terminal.enter("first job");
    await turnHasEnded(box, 1);
    box.write({ ".git/go": "" });
    const files = { "early.txt": "observed", "late.txt": "observed" };
    await expect.poll(() => box.turns(), patiently).toEqual([{ prompt: "first job", files }]);
  },
);

test.for([claude, codex, copilot, qwen])(
  "$program: a subagent's later calls stay in its turn, though the next has begun",
  async (agent) => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent);
    const helper = agent.subagent!("do a part");
    box.model.on("do a part", async () => {
      await expect.poll(() => box.exists("second.txt"), patiently).toBe(true);
      await turnHasEnded(box, 2);
      return agent.write(box.path("part.txt"), "part\n");
    });
    box.model.on(
      "first job",
      agent === copilot ? { ...helper, input: { ...(helper.input as object), mode: "background" } } : helper,
    );
    await terminal.enter("first job");
    await turnHasEnded(box, 1);
    box.model.on("second job", agent.write(box.path("second.txt"), "second\n"));
    await terminal.enter("second job");
    await expect
      .poll(() => box.turns(), patiently)
      .toEqual([
        { prompt: "first job", files: { "part.txt": "exact" } },
        { prompt: "second job", files: { "second.txt": "exact" } },
      ]);
  },
);

test("copilot: it runs VS Code's hooks too, and each event is still recorded once", async () => {
  const box = await aSandbox([copilot]);
  await box.keepundo("setup", "vscode", "--yes");
  await box.prompt(copilot, "first job", copilot.write(box.path("its.txt"), "a\n"));
  expect(await box.turns()).toEqual([{ prompt: "first job", files: { "its.txt": "exact" } }]);
  expect(await box.json("status")).toMatchObject({ gaps: [], threads: [{ name: "copilot-1", gaps: [] }] });
});

// Under Codex such a job seldom outlives its command, and under Qwen Code it never gets to write.
test.for(drivers.filter(({ program }) => program !== "codex" && program !== "qwen"))(
  "$program: what a job that it left with & writes after the turn is unsure",
  async (agent) => {
    const box = await aSandbox([agent]);
    const terminal = await box.terminal(agent);
    const job = "until [ -e .git/go ]; do sleep 0.05; done; echo x > late.txt";
    box.model.on("first job", agent.shell(`nohup sh -c '${job}' > /dev/null 2>&1 &`));
    await terminal.enter("first job");
    await turnHasEnded(box, 1);
    box.write({ "mine.txt": "mine\n" });
    await sleep(1000);
    box.write({ ".git/go": "" });
    await expect.poll(() => box.exists("late.txt"), { timeout: 5000 }).toBe(true);
    expect(await box.turns()).toEqual([{ prompt: "first job", files: { "late.txt": "unsure" } }]);
  },
);
