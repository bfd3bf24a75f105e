import { expect, test } from "vitest";
import { aTurnWithSaves } from "../support/unsure.ts";
import { eventually, opened } from "./tab.ts";

test("an undo asks about all unsure files at once, and takes only those that are ticked", async () => {
  const project = await aTurnWithSaves();
  const tab = await opened(project);
  await tab.click("Undo all");
  const boxes = tab.dialog.getByRole("group", { name: "Undo these too?" }).getByRole("checkbox");
  await eventually(() => boxes.count()).toBe(2);
  await tab.answer("Include what may be mine");
  await tab.button("Undo 3 files").waitFor();
  await boxes.first().click();
  await tab.button("Undo 2 files").waitFor();
  await tab.answer("Undo 2 files");
  await tab.sees("1 file left");
  expect(project.state()).toEqual(["a\n", "notes\nmine\n", false]);
});
