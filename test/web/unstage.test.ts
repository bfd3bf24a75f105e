import { test } from "vitest";
import { aProject } from "../support/project.ts";
import { eventually, opened } from "./tab.ts";

test("an undo of staged lines offers to unstage them too", async () => {
  const project = await aProject({ "a.txt": "one\n" }, { git: true });
  await project.turn("echo two >> a.txt; git add a.txt");
  const tab = await opened(project);
  await tab.click("Undo all");
  await tab.sees("would still commit them");
  await tab.answer("Unstage them too");
  await tab.sees("are unstaged too");
  await tab.answer("Undo 1 file");
  await eventually(() => project.read("a.txt")).toBe("one\n");
  await eventually(() => project.person("git status --porcelain")).toBe("");
});
