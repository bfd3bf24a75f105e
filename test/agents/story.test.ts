import { expect, test } from "vitest";
import { adapterNamed } from "../../src/agents/adapters.ts";
import { drivers } from "./harness/drivers.ts";
import { LAST_WORDS } from "./harness/model.ts";
import { aSandbox } from "./harness/sandbox.ts";

test.for(drivers)(
  "$program: a write, an edit and a deletion are undone, and the agent is told once",
  async (agent) => {
    const box = await aSandbox([agent], {
      "greeting.txt": "hello\nworld\n",
      "draft.txt": "a person's draft\n",
    });

    await box.prompt(
      agent,
      "tidy the project",
      agent.write(box.path("new.txt"), "fresh\n"),
      agent.edit(box.path("greeting.txt"), "hello", "goodbye"),
      async () => {
        box.write({ "mine.txt": "saved while the model was thinking\n" });
        return agent.shell("rm draft.txt");
      },
    );
    const files = { "new.txt": "exact", "greeting.txt": "exact", "draft.txt": "observed" };
    expect(await box.turns()).toEqual([{ prompt: "tidy the project", files }]);
    if (!["copilot", "opencode"].includes(agent.program))
      expect(await box.keepundo("log", "--turn", "1")).toContain(`< ${LAST_WORDS}`);

    await box.keepundo("undo", "--yes", "-m", "the draft is still needed");
    expect(box.read("greeting.txt")).toBe("hello\nworld\n");
    expect(box.read("draft.txt")).toBe("a person's draft\n");
    expect([box.exists("new.txt"), box.exists("mine.txt")]).toEqual([false, true]);

    const before = box.model.requests.length;
    await box.resume(
      agent,
      "carry on",
      agent.shell(`echo "\$${adapterNamed(agent.program).commandMark}" > later.txt`),
    );
    expect(box.read("later.txt").trim(), "the variable by which its own diff is known").not.toBe("");
    expect(JSON.stringify(box.model.requests[before]?.messages)).toContain("the draft is still needed");
    expect(box.model.heard.match(/draft\.txt: brought back/g)).toHaveLength(1);
    expect(await box.turns()).toEqual([
      { prompt: "tidy the project", files },
      { prompt: "carry on", files: { "later.txt": "observed" } },
    ]);
  },
);
