import { describe, expect, test } from "vitest";
import { claude, type Driver, drivers, forkingWay } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";
import type { Terminal } from "./harness/terminal.ts";

async function twoTurns(agent: Driver) {
  const box = await aSandbox([agent]);
  await box.prompt(agent, "plant apples", agent.write(box.path("apples.txt"), "red\n"));
  await box.resume(agent, "plant bananas", agent.write(box.path("bananas.txt"), "yellow\n"));
  return box;
}

const prompts = (turns: { prompt: string }[]) => turns.map(({ prompt }) => prompt);

describe.for(drivers)("$program", (agent) => {
  const [original, way] = [`${agent.program}-1`, forkingWay(agent)];

  test("after a rewind to before turn 2, the model receives turn 1 and not turn 2", async () => {
    const box = await twoTurns(agent);
    const asked = box.model.requests.length;

    const { files, conversation, fork } = await box.json("rewind", "2", "--both", "--yes");
    expect([files, conversation.result]).toEqual(["done", "done"]);
    expect(fork, fork.why).toMatchObject({ way, before: 2, parent: { name: original } });
    expect([box.exists("apples.txt"), box.exists("bananas.txt")]).toEqual([true, false]);
    expect(box.model.requests).toHaveLength(asked);

    const write = agent.write(box.path("cherries.txt"), "dark\n");
    // A replay comes after the prompt and quotes earlier ones, so the model takes its cue from it.
    box.model.on("End of the record", write);
    await box.resumeBy(agent, fork.resume, "plant cherries", write);
    expect(box.model.heard).toContain("plant apples");
    expect(box.model.heard).not.toContain("bananas");
    expect(box.model.heard.includes("replayed here")).toBe(way === "replay");
    expect(await box.turns(conversation.thread.name)).toEqual([
      { prompt: "plant apples", files: { "apples.txt": "exact" } },
      { prompt: "plant cherries", files: { "cherries.txt": "exact" } },
    ]);
    expect(prompts(await box.turns(original))).toEqual(["plant apples", "plant bananas"]);

    await box.resume(agent, "water them");
    expect(box.model.heard).toMatch(/plant apples.*water them/s);

    // A fork can be forked, here at its end.
    const second = await box.json("fork");
    expect(second.fork, second.fork.why).toMatchObject({ way, before: 4 });
    await box.resumeBy(agent, second.fork.resume, "plant dates");
    expect(box.model.heard).toMatch(/plant apples.*plant cherries/s);
    expect(box.model.heard).not.toContain("bananas");
    expect(prompts(await box.turns())).toEqual([
      "plant apples",
      "plant cherries",
      "water them",
      "plant dates",
    ]);
  });

  test("a conversation that is open in its terminal is forked, and the printed command opens the fork", async () => {
    const box = await aSandbox([agent]);
    const say = async (terminal: Terminal, prompt: string, turns: number) => {
      await terminal.enter(prompt);
      await expect
        .poll(async () => (await box.json("status")).threads[0], { timeout: 40_000 })
        .toMatchObject({ turns, prompt, running: false });
    };
    const first = await box.terminal(agent);
    await say(first, "plant apples", 1);
    await say(first, "plant bananas", 2);

    const { fork } = await box.json("rewind", "--both", "--yes");
    expect(fork, fork.why).toMatchObject({ way, before: 2 });
    const ready = way === "native" ? /plant apples/ : agent.interactive.ready;
    const resumed = { ...agent, interactive: { ...agent.interactive, ready } };
    await say(await box.terminal(resumed, { command: fork.resume }), "plant cherries", 2);
    expect(box.model.heard).toContain("plant apples");
    expect(box.model.heard).not.toContain("bananas");
    expect(prompts(await box.turns(`${original}.2`))).toEqual(["plant apples", "plant cherries"]);
  });

  test("when the agent cannot be asked to fork, a replay is labelled and reaches the model", async () => {
    const box = await twoTurns(agent);
    const path = box.env.PATH;
    box.env.PATH = "/nowhere";
    const { fork, conversation } = await box.json("rewind", "2", "--conversation", "--yes");
    box.env.PATH = path!;
    expect(fork).toMatchObject({ way: "replay", why: expect.stringMatching(/not on PATH|cannot fork/) });
    expect(box.exists("bananas.txt")).toBe(true);

    await box.resumeBy(agent, fork.resume, "plant cherries");
    expect(box.model.heard).toContain("Turn 1. The user said: plant apples");
    expect(box.model.heard).not.toContain("plant bananas");
    expect(prompts(await box.turns(conversation.thread.name))).toEqual(["plant apples", "plant cherries"]);
  });
});

test("claude: a rewind to before a compaction has the earlier turns again", async () => {
  const box = await twoTurns(claude);
  await box.resume(claude, "/compact");
  await box.resume(claude, "plant dates");
  expect(box.model.heard).not.toContain("plant apples");

  const { fork } = await box.json("rewind", "2", "--both", "--yes");
  expect(fork.way).toBe("native");
  await box.resumeBy(claude, fork.resume, "plant cherries");
  expect(box.model.heard).toContain("plant apples");
  expect(box.model.heard).not.toMatch(/bananas|plant dates/);
});
