import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Driver, drivers, hostable } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

/** A tool of keepundo's server, named as the agent names those of any other. */
function own(agent: Driver, tool: string, input = {}) {
  const { name, namespace } = agent.mcp("", "");
  return {
    name: name.replace("notes", "keepundo").replace("save", tool),
    namespace: namespace?.replace("notes", "keepundo"),
    input,
  };
}

describe.for(drivers)("$program and keepundo's MCP server", (agent) => {
  test("attached, it undoes its own edit and not another thread's, and removal leaves no trace", async () => {
    const box = await aSandbox([agent], { "a.txt": "one\n" });
    await box.unchecked(
      agent,
      "try and retract",
      agent.write(box.path("b.txt"), "mine\n"),
      async () => {
        await box.keepundo("run", "-t", "other", "--", "sh", "-c", "echo two > a.txt");
        return own(agent, "changes");
      },
      own(agent, "undo", { all: true }),
    );
    expect(box.model.heard).toMatch(/b\.txt\\*": added.*Undid your edits/s);
    expect([box.exists("b.txt"), box.read("a.txt")]).toEqual([false, "two\n"]);

    const { agents } = await box.json("setup", "--remove", "--yes", agent.program);
    expect(agents[0].mcp.change).toBe("edit");
    expect(readFileSync(agents[0].mcp.file, "utf8")).toContain("notes");
    expect(readFileSync(agents[0].mcp.file, "utf8")).not.toContain("keepundo-mcp");
    expect(readdirSync(join(box.env.KEEPUNDO_HOME, "hooks"))).not.toContain("keepundo-mcp");
  });

  const asking = {
    claude: ["-p", "/rubber-duck is five right"],
    codex: agent.headless("$rubber-duck is five right", false),
    gemini: agent.headless("/rubber-duck is five right", false),
    opencode: ["run", "--command", "rubber-duck", "is five right"],
    pi: agent.headless("/rubber-duck is five right", false),
    qwen: agent.headless("/rubber-duck is five right", false),
    cline: agent.headless("/rubber-duck is five right", false),
    copilot: undefined,
  }[agent.program];
  if (asking)
    test("attached, its rubber-duck command tells the model to ask for a second opinion", async () => {
      const box = await aSandbox([agent]);
      box.model.on("is five right");
      await box.run(agent.program, ...asking);
      expect(box.model.heard).toContain("Call the second_opinion tool of the keepundo MCP server");
      expect(box.model.heard).toContain("is five right");
    });

  // Cline takes no server from whoever hosts it.
  const ways = agent.program === "cline" ? ["registered"] : ["registered", "not registered"];
  test.for(hostable.includes(agent) ? ways : [])(
    "hosted and %s, it asks for a second opinion and undoes its edit",
    async (how) => {
      const box = await aSandbox([agent], { "a.txt": "one\n" });
      if (how !== "registered") await box.keepundo("setup", "--remove", "--yes");
      await box.keepundo("config", "set", "critic.agent", agent.program);
      await box.keepundo("config", "set", "approvals.mode", "run-everything");
      box.model.on(
        "ask the duck",
        agent.write(box.path("b.txt"), "mine\n"),
        own(agent, "second_opinion", { question: "Well?" }),
        own(agent, "undo", { paths: ["b.txt"] }),
      );
      box.model.on("You are giving a second opinion", "## Blocking issues\n- b.txt:1 is needless");
      await box.json("chat", "--agent", agent.program, "-m", "ask the duck");
      expect(box.model.heard).toMatch(/Blocking, b\.txt:1.*Undid your edits/s);
      expect(box.exists("b.txt")).toBe(false);
      expect((await box.json("status")).threads).toHaveLength(1);
    },
  );
});
