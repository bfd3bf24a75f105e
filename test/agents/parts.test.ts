import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { claude, codex } from "./harness/drivers.ts";
import { aSandbox } from "./harness/sandbox.ts";

const COMMIT = "git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm first";

async function aCommittedProject(driver = claude) {
  const box = await aSandbox([driver], { "a.txt": "one\n" });
  await box.run("sh", "-ec", COMMIT);
  return box;
}

test("Claude Code enters a worktree, and its later turns there are undone from where it began", async () => {
  const box = await aCommittedProject();
  const inTree = (name: string) => box.path(`.claude/worktrees/apart/${name}`);
  box.model.on(
    "work apart",
    { name: "EnterWorktree", input: { name: "apart" } },
    claude.write(inTree("first.txt"), "first\n"),
  );
  await box.run("claude", ...claude.headless("work apart", false));
  const [{ id }] = (await box.json("status")).threads;
  box.model.on(
    "go on there",
    claude.write(inTree("second.txt"), "second\n"),
    claude.shell("echo two >> a.txt"),
  );
  await box.run(
    "sh",
    "-c",
    'cd .claude/worktrees/apart && exec claude "$@"',
    "sh",
    ...claude.headless("go on there", true),
  );
  expect(readFileSync(inTree("a.txt"), "utf8")).toBe("one\ntwo\n");
  expect((await box.json("status")).threads).toMatchObject([{ id, turns: 2, pending: { files: 3 } }]);

  await box.keepundo("undo", "--yes");
  expect([existsSync(inTree("second.txt")), readFileSync(inTree("a.txt"), "utf8")]).toEqual([false, "one\n"]);
  expect(existsSync(inTree("first.txt"))).toBe(true);
  await box.keepundo("undo", "--yes");
  expect(existsSync(inTree("first.txt"))).toBe(false);
  await box.keepundo("redo", "--yes");
  expect(existsSync(inTree("first.txt"))).toBe(true);
});

test("what a subagent of Claude Code writes in a worktree of its own is undone with the turn", async () => {
  const box = await aCommittedProject();
  const subagent = claude.subagent("write it apart");
  box.model.on("delegate it", {
    ...subagent,
    input: { ...(subagent.input as object), isolation: "worktree" },
  });
  box.model.on("write it apart", claude.shell("echo its > its.txt"));
  await box.run("claude", ...claude.headless("delegate it", false));
  const { parts } = await box.json("diff");
  expect(parts).toMatchObject([{ root: expect.stringContaining("worktrees"), files: [{ path: "its.txt" }] }]);
  await box.keepundo("undo", "--turn", "1", "--yes");
  expect(existsSync(`${parts[0].root}/its.txt`)).toBe(false);
});

test.for([claude, codex])(
  "$program edits a second repository, and the whole turn is undone",
  async (driver) => {
    const box = await aCommittedProject(driver);
    await box.run("sh", "-ec", `git init -q ../api && cd ../api && echo b > b.txt && ${COMMIT}`);
    const inApi = (name: string) => box.path(`../api/${name}`);
    box.model.on(
      "change both",
      driver.write(box.path("new.txt"), "new\n"),
      driver.write(inApi("made.txt"), "made\n"),
      driver.shell(`cd ${inApi("")} && echo more >> b.txt`),
    );
    await box.run(driver.program, ...driver.headless("change both", false), "--add-dir", inApi(""));
    const state = () => [
      box.exists("new.txt"),
      existsSync(inApi("made.txt")),
      readFileSync(inApi("b.txt"), "utf8"),
    ];
    expect(state()).toEqual([true, true, "b\nmore\n"]);
    await box.keepundo("undo", "--yes");
    expect(state()).toEqual([false, false, "b\n"]);
    await box.keepundo("-C", inApi(""), "redo", "--yes");
    expect(state()).toEqual([true, true, "b\nmore\n"]);
  },
);

test("a hosted agent's work in a second repository is undone too", async () => {
  const box = await aCommittedProject();
  await box.run("sh", "-ec", `git init -q ../api && cd ../api && echo b > b.txt && ${COMMIT}`);
  await box.keepundo("config", "set", "approvals.mode", "run-everything");
  box.model.on("change it", claude.shell("echo more >> ../api/b.txt"));
  await box.keepundo("chat", "--agent", "claude", "-m", "change it");
  expect(readFileSync(box.path("../api/b.txt"), "utf8")).toBe("b\nmore\n");
  await box.keepundo("undo", "--yes");
  expect(readFileSync(box.path("../api/b.txt"), "utf8")).toBe("b\n");
});
