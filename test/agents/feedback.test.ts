import { describe, expect, test } from "vitest";
import { drivers } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

describe.for(drivers)("$program", (agent) => {
  test("feedback reaches the model once, at the next hook", async () => {
    const box = await aSandbox([agent]);
    const send = async (text: string) => {
      await box.keepundo("comment", "sum.js:2", text);
      await box.keepundo("feedback", "--yes");
    };
    const times = (text: string) => box.model.heard.split(text).length - 1;

    await box.prompt(
      agent,
      "write a sum",
      agent.write(box.path("sum.js"), "let a;\nlet b = 2;\n"),
      () => send("name it better").then(() => agent.shell("touch later.txt")),
      async () => {
        expect(box.model.heard).toMatch(/sum\.js:2.{1,9}let b = 2;.{1,9}name it better/s);
        await send("make it a constant");
      },
    );
    // OpenCode and Cline cannot be sent back to work when a turn ends.
    const atTheEnd = times("make it a constant");
    expect(atTheEnd > 0).toBe(!["opencode", "cline"].includes(agent.program));
    expect(times("name it better")).toBe(1);

    await send("and export it");
    await box.resume(agent, "carry on");
    // Qwen Code does not save what sent it back to work, so a resumed conversation lacks that.
    const kept = agent.program === "qwen" ? 0 : atTheEnd || 1;
    expect([times("make it a constant"), times("and export it")]).toEqual([kept, 1]);
    expect((await box.json("status")).threads).toMatchObject([{ running: false }]);
  });
});
