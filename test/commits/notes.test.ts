import { expect, test } from "vitest";
import { aRepository } from "./story.ts";

test.each([
  ["rm tracked; git commit -qam gone", true],
  ["rm untracked", false],
  ["rm untracked; git commit -q --allow-empty -m later", false],
])("whether the undo of `%s` says that the deletion remains in a commit: %s", async (command, remains) => {
  const repo = await aRepository({ tracked: "one\n" });
  await repo.person("echo mine > untracked");
  await repo.agent("git commit -q --allow-empty -m earlier");
  await repo.agent(command);
  const { notes } = await repo.workspace.plan({ verb: "undo" });
  expect(notes.some((note) => note.includes("remains in a commit"))).toBe(remains);
});
