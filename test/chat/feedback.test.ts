import { expect, test } from "vitest";
import { aHostedProject } from "../support/hosted.ts";

test("a hosted thread gets feedback at once, as a turn", async () => {
  const project = await aHostedProject();
  await project.chat("write a.txt hello");
  await project.keepundo(["comment", "a.txt:1", "be formal"]);
  expect((await project.keepundo("feedback")).stdout).toContain("work is working on it");
  await expect
    .poll(async () => (await project.json("status")).threads[0])
    .toMatchObject({ turns: 2, running: false });
  expect((await project.heard()).match(/be formal/g)).toHaveLength(1);
  expect((await project.keepundo("log --turn 2")).stdout).toContain("Feedback: a.txt: be formal");
  expect((await project.json("log")).turns.at(-1).feedback).toEqual([]);
});

test("feedback for a hosted turn that is running goes with the next message", async () => {
  const project = await aHostedProject();
  await project.chat("write a.txt hello");
  const waiting = project.tell("wait");
  await project.running();
  expect(await project.json(["feedback", "-m", "be formal"])).toMatchObject({
    waiting: true,
    delayed: expect.stringContaining("running"),
  });
  await project.keepundo("rewind --files --now --yes");
  await waiting;
  await project.chat("say fine");
  expect(await project.heard()).toContain("be formal");
});
