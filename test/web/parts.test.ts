import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { twoRepositories } from "../parts/projects.ts";
import { eventually, opened } from "./tab.ts";

test("a turn's files in other workspaces are reviewed, kept and undone on its home's page", async () => {
  const project = await twoRepositories();
  const { turn, edit, text } = project;
  const profile = join(project.base, "home/.profile");
  writeFileSync(profile, "export A=1\n");
  await turn(async () => {
    await edit("a.txt", "line 2\n", "HOME\n");
    await edit("../api/b.txt", "line 2\n", "FIRST\n");
    await edit("../api/b.txt", "line 18\n", "SECOND\n");
    await edit(profile, "1", "2");
  });
  const tab = await opened(project);
  await eventually(tab.files).toEqual(["../api/b.txt", profile, "a.txt"]);

  await tab.line("FIRST").click();
  await tab.press("u");
  await eventually(() => text("../api/b.txt")).not.toContain("FIRST");
  await eventually(tab.current).toEqual(["line 18", "SECOND"]);
  await tab.press("z");
  await eventually(() => text("../api/b.txt")).toContain("FIRST");

  await tab.line("export A=2").click();
  await tab.press("y");
  await eventually(tab.files).toEqual(["../api/b.txt", "a.txt"]);
  await tab.click("Undo all");
  await tab.sees("Undo 3 hunks of a.txt and ../api/b.txt in claude-1");
  await tab.answer("Undo 2 files");
  await tab.sees("Nothing left to review");
  expect([text("a.txt") + text("../api/b.txt"), text(profile)]).toEqual([
    expect.not.stringMatching(/[A-Z]/),
    "export A=2\n",
  ]);
  await tab.follow("Back to thread");
  await tab.sees("3 files changed");
  expect(await tab.turn(1).textContent()).toMatch(/Edit.*a\.txt.*Edit.*b\.txt.*Edit.*\.profile/);
});
