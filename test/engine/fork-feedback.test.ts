import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";

async function afterTurns(...scripts: string[]) {
  const project = await aProject({ "a.txt": numbered(9) });
  const workspace = await project.open();
  const turn = async (script: string, thread = "t") => {
    await workspace.beginTurn({ thread, prompt: "work" });
    await project.person(script);
    await workspace.endTurn({ thread });
  };
  for (const script of scripts) await turn(script);
  const rewind = () => workspace.apply({ request: { verb: "rewind", turn: 2, what: "both" } });
  const notice = async (thread = "t.2") => (await workspace.takeNotice({ thread })).text;
  const comments = async () => (await workspace.comments()).comments.map(({ text }) => text);
  return { workspace, turn, rewind, notice, comments };
}

test("a fork hears of an undo as if the removed turn had never run", async () => {
  const { workspace, rewind } = await afterTurns(
    "echo APPLE > 1.txt",
    "echo BANANA | tee 1.txt > BANANA.txt",
  );
  await workspace.apply({ request: { verb: "undo", paths: ["1.txt", "BANANA.txt"], why: "no BANANA" } });
  await rewind();
  const { text } = await workspace.feedback();
  expect(text).toContain("+APPLE");
  expect(text).not.toContain("BANANA");
});

test("nor is a removed turn's code the context of an undone hunk", async () => {
  const { workspace, rewind } = await afterTurns("sed -i 3s/.*/APPLE/ a.txt", "sed -i 5s/.*/BANANA/ a.txt");
  await workspace.apply({ request: { verb: "undo", turn: 1 } });
  await rewind();
  expect((await workspace.feedback()).text).toContain("-line 3\n+APPLE\n line 4\n line 5\n");
});

test("a fork has no comment on what a removed turn wrote or removed, even once it writes that file", async () => {
  const { workspace, turn, rewind, comments } = await afterTurns(
    "sed -i 1s/.*/APPLE/ a.txt",
    "sed -i -e 4s/.*/BANANA/ -e 8d a.txt; echo b > b.txt",
  );
  await workspace.comment({ path: "a.txt", new: [1, 1], text: "turn 1" });
  await workspace.comment({ path: "a.txt", new: [1, 4], text: "both" });
  await workspace.comment({ path: "a.txt", old: [8, 8], text: "removal" });
  await workspace.comment({ path: "b.txt", text: "file" });
  await rewind();
  await turn("echo c > b.txt", "t.2");
  expect(await comments()).toEqual(["turn 1"]);
  expect((await workspace.feedback()).text).not.toContain("BANANA");
});

test("undelivered feedback goes to the fork as far as it is about its turns, and the plan says so", async () => {
  const { workspace, rewind, notice } = await afterTurns("echo APPLE > 1.txt", "echo BANANA >> 1.txt");
  await workspace.comment({ path: "1.txt", new: [1, 1], text: "peel it" });
  await workspace.comment({ path: "1.txt", new: [2, 2], text: "too yellow" });
  await workspace.sendFeedback({ message: "less BANANA" });
  expect((await rewind()).plan.notes.join()).toMatch(/yet to hear.*does not get.*less BANANA/);
  const heard = await notice();
  expect(heard).toContain("peel it");
  expect(heard).not.toMatch(/BANANA|yellow/);
  expect(await notice()).toBeUndefined();
  expect(await notice("t")).toContain("too yellow");
});

test("a fork of all turns gets all undelivered feedback, and none that was heard", async () => {
  const { workspace, notice } = await afterTurns("echo APPLE > 1.txt");
  await workspace.sendFeedback({ message: "heard" });
  await notice("t");
  await workspace.sendFeedback({ message: "waiting" });
  await workspace.apply({ request: { verb: "fork" } });
  expect(await notice()).toMatch(/this feedback\.\n\nwaiting$/);
});
