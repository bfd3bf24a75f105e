import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aHostedProject } from "../support/hosted.ts";
import { eventually, opened } from "../web/tab.ts";

async function aHostedRepository() {
  const project = await aHostedProject({ "a.txt": "one\ntwo\nthree\n", "sub/b.txt": "b\n" });
  await project.person("git init -q; git add -A; git commit -qm first");
  return project;
}

test("from the main workspace, worktree threads are started, named, reviewed and brought home", async () => {
  const project = await aHostedRepository();
  await project.person("echo dirty > mine.txt");
  await project.keepundo(["config", "set", "capture.secrets", '["*.vault"]', "--workspace"]);
  const run = await project.keepundo([
    "run",
    "--worktree",
    "-t",
    "fix it",
    "-C",
    "sub",
    "--",
    "sh",
    "-c",
    "echo c >> b.txt; echo hush > k.vault",
  ]);
  expect(run.stderr).toMatch(/on branch fix-it,[^]*1 uncommitted file stays/);
  const { worktree } = await project.json(["chat", "--worktree", "-m", "run sed -i s/one/ONE/ a.txt"]);
  expect([readFileSync(join(worktree.root, "a.txt"), "utf8"), project.read("a.txt")]).toEqual([
    "ONE\ntwo\nthree\n",
    "one\ntwo\nthree\n",
  ]);

  const { threads } = await project.json("status");
  expect(threads.map(({ name, pending }) => [name, pending.files]).sort()).toEqual([
    ["fix it", 2],
    ["scripted-1", 1],
  ]);
  const diff = await project.keepundo(["diff", "-t", "fix it"]);
  expect([diff.stdout.includes("+c"), diff.stdout.includes("hush")]).toEqual([true, false]);

  expect((await project.keepundo("diff")).stderr).toContain("-t 'fix-it/fix it'");
  expect((await project.keepundo("status")).stdout).toContain("keepundo undo -t THREAD");
  const draft = await project.json(["worktree", "merge", "--dry-run", "fix-it"]);
  expect(draft.plan.message).toBe("Change b.txt");

  await project.keepundo("fork -t scripted-1 --worktree --name other");
  await project.chat("Go on", "other");
  expect(await project.heard("other")).toContain("sed -i s/one/ONE/");

  const unasked = await project.attempt("worktree merge scripted-1");
  expect([unasked.code, unasked.stdout]).toEqual([
    3,
    expect.stringMatching(/Base +main at \w+\n +Destination +branch main/),
  ]);
  expect((await project.json("worktree discard --yes")).error.hint).toContain("fix-it");
  await project.keepundo(["worktree", "merge", "--yes", "-C", worktree.root]);
  await project.keepundo(["worktree", "apply", "--yes", "-t", "fix it"]);
  expect([project.read("a.txt"), (await project.pending()).sort()]).toEqual([
    "ONE\ntwo\nthree\n",
    ["sub/b.txt", "sub/k.vault"],
  ]);
  expect((await project.keepundo("worktree")).stdout).toMatch(/scripted-1 +merged/);

  const stray = await project.attempt("run -t scripted-1 -- touch stray");
  expect([stray.code, project.exists("stray")]).toEqual([1, false]);
  expect(stray.stderr).toContain("keepundo worktree recover scripted-1");
});

test("on the page, a thread starts in a worktree, forks into another, and both come home", async () => {
  const project = await aHostedRepository();
  const tab = await opened(project);
  await tab.click("New thread");
  await tab.page.getByRole("switch", { name: /In a new worktree/ }).check();
  await tab.page.getByLabel("First message").fill("run sed -i s/one/ONE/ a.txt");
  await tab.answer("Start");
  await tab.sees("1 file changed");
  await eventually(() => tab.page.getByText("Running", { exact: true }).count()).toBe(0);
  await tab.click("More for turn 1");
  await tab.click(/^Fork into a worktree/);
  await tab.sees(/Forked as scripted-1\.2/);

  await project.person("sed -i s/one/uno/ a.txt");
  await tab.click("Bring home");
  await tab.click(/^Apply…/);
  await tab.sees("both changed the same lines, from line 1");
  await tab.sees(/^main at \w+$/);
  await tab.press("Escape");
  await project.person("git checkout -q a.txt");
  await tab.click("Bring home");
  await tab.click(/^Discard…/);
  await tab.answer("Discard");
  await tab.button("Recover scripted-1.2").waitFor();

  await tab.click("Archive scripted-1");
  await tab.sees("The worktree scripted-1 has changes that are not on main or any other branch.");
  await tab.answer("Cancel");
  await tab.click("Bring home");
  await tab.click(/^Merge…/);
  await tab.dialog.getByRole("textbox").fill("Shout");
  await tab.answer("Merge");
  await tab.sees("Merged scripted-1 into main.");
  expect(await project.person("git log -1 --format=%s; cat a.txt")).toBe("Shout\nONE\ntwo\nthree\n");
  await tab.click("Recover scripted-1.2");
  await tab.sees("Recovered scripted-1.2.");
});
