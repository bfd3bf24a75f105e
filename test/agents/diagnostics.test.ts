import { describe, expect, test } from "vitest";
import { installServers, TYPESCRIPT } from "../support/language-servers.ts";
import { drivers, hostable } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

describe.for(drivers)("$program", (agent) => {
  test("a new error reaches the model once, and a test run is seen, attached and hosted", async () => {
    const box = await aSandbox([agent], { ...TYPESCRIPT, "test.sh": "exit $1\n" });
    installServers(box.project);
    await box.keepundo("trust");
    await box.keepundo("config", "set", "diagnostics.waitSeconds", "15");
    await box.keepundo("config", "set", "approvals.allow", '["sh"]');
    const times = (text: string) => box.model.heard.split(text).length - 1;
    const tests = async () => (await box.json("status")).threads[0].tests;

    await box.prompt(
      agent,
      "write one",
      agent.write(box.path("one.ts"), "first();\n"),
      agent.shell("sh test.sh 3"),
    );
    expect(times("one.ts:1: Cannot find name 'first'.")).toBe(1);
    expect(await tests()).toMatchObject({ ran: true, outcome: "failed" });
    await box.resume(agent, "test again", agent.shell("sh test.sh 0"));
    expect(times("Cannot find name 'first'")).toBe(1);
    expect(await tests()).toMatchObject({ outcome: "passed" });

    if (!hostable.includes(agent)) return;
    const chat = (prompt: string) => box.json("chat", "--agent", agent.program, "-t", "hosted", "-m", prompt);
    // Hosted, Gemini CLI tells no exit code.
    const told = (outcome: string) => ({
      ran: true,
      outcome: agent.program === "gemini" ? "unknown" : outcome,
    });
    box.model.on("write two", agent.write(box.path("two.ts"), "second();\n"), agent.shell("sh test.sh 3"));
    await chat("write two");
    expect(await tests()).toMatchObject(told("failed"));
    box.model.on("test once more", agent.shell("sh test.sh 0"));
    await chat("test once more");
    expect([times("two.ts:1: Cannot find name 'second'."), times("'first'")]).toEqual([1, 0]);
    expect(await tests()).toMatchObject(told("passed"));
  });
});
