import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";
import { rewrite, withLines } from "./lines.ts";
import { eventually, opened } from "./tab.ts";

test("hunks are kept and undone by key, and z takes each decision back", async () => {
  const project = await aProject({ "a.txt": numbered(60) });
  await project.turn(rewrite("a.txt", { 5: "FIVE", 25: "MIDDLE", 50: "FIFTY" }));
  await project.person(rewrite("a.txt", { 40: "mine" }));
  const tab = await opened(project);
  await eventually(tab.current).toEqual(["line 5", "FIVE"]);

  await tab.press("n", "n", "p");
  await eventually(tab.current).toEqual(["line 25", "MIDDLE"]);
  await tab.press("u");
  await eventually(tab.current).toEqual(["line 50", "FIFTY"]);
  expect(project.read("a.txt")).toBe(withLines(60, { 5: "FIVE", 40: "mine", 50: "FIFTY" }));
  await tab.press("y", "y");
  await tab.sees("Nothing left to review");
  await tab.sees("0 files left · 1 kept · 0 undone");
  expect(await project.pending()).toEqual([]);

  await tab.press("z", "z", "z");
  await eventually(() => project.read("a.txt")).toBe(
    withLines(60, { 5: "FIVE", 25: "MIDDLE", 40: "mine", 50: "FIFTY" }),
  );
  await eventually(tab.current).toEqual(["line 25", "MIDDLE"]);
  expect((await project.json("diff")).files[0].hunks).toHaveLength(3);
});

test("keeping a file never asks, and undoing one or all does", async () => {
  const project = await aProject({ "a.txt": "a\r\n", "b.txt": "b\r\n", "c.txt": "c" });
  await project.turn("echo A > a.txt; echo B > b.txt; rm c.txt; echo D > d.txt");
  const tab = await opened(project);
  await eventually(tab.current).toEqual(["aCRLF", "ALF"]);
  await tab.press("a");
  await eventually(tab.files).toEqual(["b.txt", "c.txt", "d.txt"]);

  await tab.press("r");
  await tab.sees("Undo b.txt in agent");
  await tab.press("Escape");
  await tab.dialog.waitFor({ state: "detached" });
  expect(project.read("b.txt")).toBe("B\n");
  await tab.press("r");
  await tab.answer("Undo 1 file");
  await tab.sees("2 files left · 1 kept · 1 undone");
  expect(project.read("b.txt")).toBe("b\r\n");

  await tab.click("Undo all");
  await tab.answer("Undo 2 files");
  await tab.sees("Nothing left to review");
  expect([project.read("a.txt"), project.read("c.txt"), project.exists("d.txt")]).toEqual([
    "A\n",
    "c",
    false,
  ]);
  await tab.click("Take back");
  await eventually(tab.files).toEqual(["c.txt", "d.txt"]);
  await tab.click("Keep all");
  await eventually(project.pending).toEqual([]);
  expect([project.exists("c.txt"), project.read("d.txt")]).toEqual([false, "D\n"]);
});

test("selected lines are undone or kept, by mouse and in the accessible view", async () => {
  const project = await aProject({ "a.txt": "top\n" });
  await project.turn("printf 'top\\none\\ntwo\\nthree\\nfour\\nfive\\n' > a.txt");
  const tab = await opened(project);
  await tab.line("two").locator(".gutter").click();
  await tab
    .line("three")
    .locator(".gutter")
    .click({ modifiers: ["Shift"] });
  await tab.click("Undo lines");
  await tab.line("two").waitFor({ state: "detached" });
  expect(project.read("a.txt")).toBe("top\none\nfour\nfive\n");

  await tab.press("v");
  await tab.sees(/Hunk 1 of|That change is gone/);
  await tab.press("n");
  await tab.page.getByRole("option", { name: "Added line 2: one" }).waitFor();
  await tab.press("Space");
  await tab.sees("1 line selected");
  await tab.press("y");
  await eventually(async () => (await project.json("diff")).added).toBe(2);
  await project.keepundo("undo --all --yes");
  expect(project.read("a.txt")).toBe("top\none\n");
});

test("a hunk names its turn and who changed it since, and a blocked undo offers the choices", async () => {
  const project = await aProject({ "a.txt": numbered(9), "b.txt": "b\n" });
  await project.turn(`${rewrite("a.txt", { 2: "agent one", 3: "agent two" })}; echo B > b.txt`);
  await project.person(rewrite("a.txt", { 2: "entirely mine" }));
  const mine = project.read("a.txt");
  const tab = await opened(project);
  await tab.sees("Changed since by you or another program");
  expect(await tab.page.locator(".hunk-bar").first().textContent()).toContain("Turn 1");

  await tab.click("Undo all");
  await tab.sees(/The change at line \d overlaps a later edit by you or another program/);
  await tab.dialog.locator(".blocked .line", { hasText: "agent two" }).waitFor();
  await tab.answer("Only the clear files");
  await tab.sees("Left as they are");
  await tab.answer("Undo 1 file");
  await eventually(tab.files).toEqual(["a.txt"]);
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual([mine, "b\n"]);

  await tab.press("u");
  await tab.answer("Undo the later edits too");
  await tab.sees("Loses work by you or another program");
  expect(project.read("a.txt")).toBe(mine);
  await tab.answer("Undo 1 file");
  await eventually(() => project.read("a.txt")).toBe(numbered(9));
});

test("a close call shows its result before anything is written", async () => {
  const project = await aProject({ "a.js": "call(alpha, beta, gamma);\n" });
  await project.turn("echo 'call(ALPHA, beta, gamma);' > a.js");
  await project.person("echo 'call(ALPHA, beta, delta);' > a.js");
  const tab = await opened(project);
  await tab.click("Undo hunk");
  await tab.sees("A close call");
  await tab.dialog.getByText("call(alpha, beta, delta);", { exact: true }).waitFor();
  expect(project.read("a.js")).toBe("call(ALPHA, beta, delta);\n");
  await tab.answer("Use this result");
  await eventually(() => project.read("a.js")).toBe("call(alpha, beta, delta);\n");
});

test("a hunk that was mine leaves the thread, and its undo", async () => {
  const project = await aProject({ "a.txt": numbered(30) });
  await project.turn(rewrite("a.txt", { 2: "mine", 25: "theirs" }));
  const tab = await opened(project);
  await tab.click("This was me");
  await eventually(tab.current).toEqual(["line 25", "theirs"]);
  await project.keepundo("undo --yes");
  expect(project.read("a.txt")).toBe(withLines(30, { 2: "mine" }));
});

test("Undo all leaves what may be a person's own work, unless they include it", async () => {
  const project = await aProject({ "a.txt": "a\n", "b.txt": "b\n" });
  const workspace = await project.open();
  const thread = "agent";
  await workspace.beginCall({ thread, id: "edit", tool: "Edit", paths: ["a.txt"] });
  project.write("a.txt", "agent\n");
  await workspace.endCall({ thread, id: "edit" });
  await workspace.beginCall({ thread, id: "interrupted", tool: "Bash", command: "make" });
  project.write("b.txt", "by hand\n");
  await workspace.endTurn({ thread });
  const tab = await opened(project);
  await tab.sees("May be yours");

  await tab.click("Undo all");
  await tab.sees("this may be your own work");
  await tab.answer("Undo 1 file");
  await tab.sees("1 file left");
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual(["a\n", "by hand\n"]);
  await tab.click("Undo all");
  await tab.answer("Include what may be mine");
  await tab.answer("Undo 1 file");
  await eventually(() => project.read("b.txt")).toBe("b\n");
});

test("a decision applies only to the content that was shown", async () => {
  const project = await aProject({ "a.txt": "top\n", "b.txt": "b\n" });
  await project.turn("printf 'top\\none\\ntwo\\n' > a.txt; echo B > b.txt");
  const tab = await opened(project);
  await tab.line("B").waitFor();

  await tab.click("Undo file b.txt");
  await tab.dialog.waitFor();
  await project.person("echo later >> b.txt");
  await tab.answer("Undo 1 file");
  await tab.sees("The files changed while this was open");
  expect(project.read("b.txt")).toBe("B\nlater\n");
  await tab.press("Escape");
  await tab.line("later").waitFor();

  // From here on the page's new diffs never arrive, as if the user had been quicker than they.
  await tab.page.route("**/api/diff", () => {});
  await project.turn("printf 'unseen\\ntop\\none\\ntwo\\n' > a.txt; echo new > c.txt");
  await tab.line("two").locator(".gutter").click();
  await tab.click("Undo lines");
  await tab.sees("That has changed since it was shown");
  expect(project.read("a.txt")).toBe("unseen\ntop\none\ntwo\n");
  await tab.click("Clear the selection");
  await tab.click("Keep all");
  await tab.sees(/^Kept /);
  expect((await project.json("diff")).files).toMatchObject([{ path: "a.txt", added: 1 }, { path: "c.txt" }]);
});

test("with advance switched off, a decision leaves the keys on nothing", async () => {
  const project = await aProject({ "a.txt": numbered(30) });
  await project.keepundo("config set review.advance false");
  await project.turn(rewrite("a.txt", { 2: "first", 25: "second" }));
  const tab = await opened(project);
  await eventually(tab.current).toEqual(["line 2", "first"]);
  await tab.press("y");
  await eventually(tab.current).toEqual([]);
  await tab.press("y");
  await eventually(tab.current).toEqual(["line 25", "second"]);
  expect(await project.pending()).toEqual(["a.txt"]);
});
