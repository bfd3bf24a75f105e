import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";
import { aTab, eventually, opened } from "./tab.ts";

async function aThreadOfThreeTurns() {
  const project = await aProject({ ".gitignore": "*.log\n" });
  const workspace = await project.open();
  const thread = "agent";
  for (const [index, name] of ["one", "two", "three"].entries()) {
    await workspace.beginTurn({ thread, prompt: `Write ${name}`, calls: true });
    await workspace.beginCall({ thread, id: "edit", tool: "Write", paths: [`${name}.txt`] });
    project.write(`${name}.txt`, `${name}\n`.repeat(index + 1));
    await workspace.endCall({ thread, id: "edit" });
    await workspace.beginCall({ thread, id: "test", tool: "Bash", command: "make test" });
    project.write(`${name}.log`, "log\n");
    await workspace.endCall({ thread, id: "test", outcome: "failed" });
    await workspace.endTurn({ thread });
  }
  await project.person("echo mine > mine.txt");
  const tab = await opened(project);
  await tab.follow("Back to thread");
  const present = () => ["one", "two", "three", "mine"].filter((name) => project.exists(`${name}.txt`));
  return { project, tab, present };
}

test("a turn shows its prompt and calls, and is undone, redone, rewound or restored after a preview", async () => {
  const { tab, present } = await aThreadOfThreeTurns();
  const onTurn = (number: number, name: string) => tab.turn(number).getByRole("button", { name }).click();
  await tab.turn(2).getByText("Write two", { exact: true }).waitFor();
  expect(await tab.turn(2).locator(".calls li").allTextContents()).toEqual([
    "Writetwo.txt+2 ",
    "make testFailed",
  ]);

  await onTurn(2, "Undo only this");
  await tab.dialog.getByText("Left as they are").waitFor();
  expect(await tab.dialog.textContent()).toMatch(/two\.txt.*is removed.*two\.log/);
  expect(present()).toEqual(["one", "two", "three", "mine"]);
  await tab.answer("Undo 1 file");
  await eventually(present).toEqual(["one", "three", "mine"]);
  await onTurn(2, "Redo");
  await tab.answer("Take back");
  await eventually(present).toEqual(["one", "two", "three", "mine"]);

  await onTurn(2, "Rewind to before");
  await tab.answer("Rewind 2 files");
  await eventually(present).toEqual(["one", "mine"]);

  await onTurn(1, "More for turn 1");
  await onTurn(1, "Restore the whole workspace");
  await tab.sees("Loses work by you or another program");
  await tab.answer("Restore 2 files");
  await eventually(present).toEqual([]);

  await tab.follow("History");
  await tab.click(/^Take back: Restored/);
  await tab.answer("Take back");
  await eventually(present).toEqual(["one", "mine"]);
  await tab.page
    .locator(".action-row", { hasText: /^Restored/ })
    .getByText("Taken back")
    .waitFor();
});

test("the strip decides files, and a diff opens beside the thread, in a dialog or in Files", async () => {
  const { project, tab, present } = await aThreadOfThreeTurns();
  await tab.click("Keep one.txt");
  await tab.click("Undo two.txt");
  await tab.answer("Undo 1 file");
  await tab.sees("1 file pending");
  expect([present(), await project.pending()]).toEqual([["one", "three", "mine"], ["three.txt"]]);

  await tab.turn(3).getByRole("button", { name: "three.txt" }).click();
  await tab.page.getByRole("complementary").locator(".line").first().waitFor();
  await tab.click("Show in a dialog");
  await tab.dialog.locator(".line").first().waitFor();
  await tab.press("a");
  await eventually(project.pending).toEqual([]);
  await tab.press("z");
  await eventually(project.pending).toEqual(["three.txt"]);
  await tab.press("Escape");

  await tab.follow(/^Review changes/);
  await tab.follow("Open in Files");
  await tab.page.getByRole("region", { name: "Lines" }).getByText("Write three").waitFor();
  await tab.follow("Back to thread");
  await tab.turn(1).waitFor();
});

test("the threads of every workspace are listed, archived, deleted and brought back", async () => {
  const project = await aProject();
  mkdirSync(project.path("../other"));
  await project.turn("echo a > a.txt", "first");
  await project.keepundo(["run", "-C", "../other", "-t", "second", "--", "sh", "-c", "seq 3 > b.txt"]);
  const tab = await opened(project);
  await tab.follow("keepundo: all threads");
  const names = async () => (await tab.page.locator(".thread-title b").allTextContents()).sort();
  await eventually(() => tab.page.locator(".thread-title b").allTextContents()).toEqual(["second", "first"]);
  expect(await tab.page.locator(".thread-row", { hasText: "second" }).textContent()).toMatch(
    /1 turn · 1 file.*Pending\+3 Review 1 file/,
  );

  await tab.click("Archive second");
  await tab.click("Delete first");
  await tab.sees("No threads yet");
  await tab.sees("Deleted first");
  await tab.press("z");
  await eventually(names).toEqual(["first"]);
  await tab.click("Delete first");
  await tab.sees("No threads yet");
  expect([(await project.json("status")).threads, project.read("a.txt")]).toEqual([[], "a\n"]);
  await tab.page.getByLabel("Archived").check();
  await tab.click("Bring back second");
  await project.turn("echo more >> a.txt", "first");
  await tab.page.getByLabel("Active").check();
  await eventually(names).toEqual(["first", "second"]);

  await project.keepundo("stop");
  await project.keepundo("status");
  await tab.follow(/^second/);
  await tab.sees("1 file pending");
});

test("Settings shows and switches capture, and hovering stops auto-keep's countdown", async () => {
  const project = await aProject();
  await project.turn("echo a > a.txt");
  const tab = await opened(project);
  await tab.follow("Settings");
  await tab.sees(/^\d+ kB$/);
  await tab.page.getByLabel("Record changes").click();
  await tab.sees("Capture is off");
  expect((await project.json("status")).capture.on).toBe(false);
  await tab.page.getByLabel("Record changes").click();
  await tab.sees("Capture is on");
  await tab.page.getByLabel("Auto-keep").selectOption("After 300 seconds");
  await eventually(async () => (await project.json("config get review.autoKeep")).value).toBe(300);

  await tab.page.goBack();
  await project.turn("echo b > b.txt");
  await tab.button(/^Auto-keep in \d+ s/).hover({ force: true });
  await tab.sees("Auto-keep stopped");
  expect(await (await project.open()).autoKeep()).toEqual({});
  expect(await project.pending()).toEqual(["a.txt", "b.txt"]);
});

test("with nothing recorded, the page says how to begin", async () => {
  const project = await aProject();
  const tab = await aTab((await project.json("--no-open")).url);
  await tab.sees("keepundo setup");
  await project.turn("echo a > a.txt");
  await tab.sees("Review 1 file");
  expect(tab.page.url()).toBe(`${tab.origin}/`);
});
