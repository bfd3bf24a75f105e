import { expect, test } from "vitest";
import { claude } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

test("Claude Code's own worktree, and a hosted fork in one of ours, are found and brought home", async () => {
  const box = await aSandbox([claude], { "a.txt": "one\n" });
  await box.run(
    "sh",
    "-c",
    "git config user.name Test; git config user.email test@example.com; git add -A; git commit -qm first",
  );
  box.model.on("work apart", claude.shell("echo its > its.txt"));
  await box.run("claude", ...claude.headless("work apart", false), "--worktree", "own");
  expect(await box.turns("claude-1")).toEqual([{ prompt: "work apart", files: { "its.txt": "observed" } }]);
  expect(box.exists("its.txt")).toBe(false);
  await box.keepundo("worktree", "merge", "own", "--yes");
  expect(box.read("its.txt")).toBe("its\n");

  box.model.on("plant apples", claude.write(box.path("apples.txt"), "apples\n"));
  await box.keepundo("chat", "--agent", "claude", "-t", "work", "-m", "plant apples");
  const { root } = await box.json("fork", "-t", "work", "--worktree", "--name", "apart");
  box.model.on("make it pears", claude.write(`${root}/pears.txt`, "pears\n"));
  await box.keepundo("chat", "-t", "apart", "-m", "make it pears");
  expect([box.model.heard.includes("plant apples"), box.exists("pears.txt")]).toEqual([true, false]);
  await box.keepundo("worktree", "apply", "apart", "--yes");
  expect(await box.turns("applied-apart")).toEqual([
    { prompt: "Apply worktree apart", files: { "pears.txt": "exact" } },
  ]);
});
