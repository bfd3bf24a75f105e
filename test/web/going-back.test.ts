import { expect, test } from "vitest";
import { aConversation } from "../hooks/conversation.ts";
import { aHostedProject } from "../support/hosted.ts";
import { faultsOf } from "./faults.ts";
import { eventually, opened } from "./tab.ts";

async function onThread() {
  const project = await aConversation();
  const tab = await opened(project, { permissions: ["clipboard-read", "clipboard-write"] });
  await tab.follow("Back to thread");
  const rewind = () => tab.turn(2).getByRole("button", { name: "Rewind to before" }).click();
  const title = () => tab.page.getByRole("heading", { level: 1 }).textContent();
  const threads = async () => (await project.json("status")).threads.length;
  return { project, tab, rewind, title, threads };
}

test("a rewind previews files and messages, goes on in a labelled fork, and is redone", async () => {
  const { project, tab, rewind, title, threads } = await onThread();
  await rewind();
  await tab.sees("Left out");
  expect(await tab.dialog.textContent()).toMatch(
    /b\.txt.*claude-1\.2.*add a script.*outside the workspace.*sh make\.sh/,
  );
  expect(await faultsOf(tab)).toEqual([]);
  await tab.answer("Cancel");
  expect([project.exists("b.txt"), await threads()]).toEqual([true, 1]);

  await rewind();
  await tab.answer("Rewind");
  await tab.sees(
    "Files: 2 written. Conversation: now claude-1.2. After a new message the conversation cannot be taken back.",
  );
  await tab.sees(/a fork of claude-1 after turn 1, replayed from keepundo's record/);
  expect([await title(), await tab.turn(2).count(), project.exists("b.txt")]).toEqual([
    "claude-1.2",
    0,
    false,
  ]);
  expect(await faultsOf(tab)).toEqual([]);

  await tab.press("z");
  await tab.sees("Comes back");
  await tab.answer("Take back");
  await tab.turn(2).waitFor();
  expect([await title(), project.exists("b.txt")]).toEqual(["claude-1", true]);
});

test("the conversation goes back alone, its command resumes it, and a new message ends its redo", async () => {
  const { project, tab, rewind } = await onThread();
  await rewind();
  await tab.dialog.getByLabel("Conversation only").click();
  await tab.sees("No file would change.");
  await tab.answer("Rewind");
  await tab.click("Copy");
  await tab.sees("Copied the command.");
  const command = await tab.page.evaluate<string>("navigator.clipboard.readText()");
  const session = /^claude --session-id (\S+)$/.exec(command)![1];
  expect(await project.say("try again", undefined, session)).toContain("shout the third line");
  await eventually(() => tab.turn(2).textContent()).toContain("try again");
  expect(project.exists("b.txt")).toBe(true);

  await tab.press("z");
  await tab.sees(/A new message .* ended redo of the conversation/);
  expect(await tab.dialog.getByRole("button", { name: "Take back" }).count()).toBe(0);
});

test("a fork from a turn leaves the files, and leads to its parent", async () => {
  const { project, tab, title } = await onThread();
  await tab.click("More for turn 1");
  await tab.click(/^Fork from here/);
  await tab.answer("Fork");
  await eventually(title).toBe("claude-1.2");
  expect(project.exists("b.txt")).toBe(true);
  await tab.follow("Open claude-1");
  await tab.turn(2).waitFor();
});

test("a rewind under a hosted turn says that it stops it, and can wait for it instead", async () => {
  const project = await aHostedProject();
  await project.chat("write a.txt hello");
  await project.keepundo(["comment", "a.txt:1", "be formal"]);
  await project.keepundo("feedback");
  await eventually(async () => (await project.json("status")).threads[0]).toMatchObject({
    turns: 2,
    running: false,
  });
  const tab = await opened(project);
  await tab.follow("Back to thread");
  await eventually(() => tab.turn(2).textContent()).toContain("a.txt: be formal");

  const ended = project.tell("unasked until [ -e go ]; do sleep 0.1; done");
  await tab.turn(3).getByRole("button", { name: "Rewind to before" }).click();
  await tab.sees("“Rewind now” first stops turn 3 of work.");
  await tab.click("Wait for it");
  await tab.sees(/Waiting for it to end/);
  await project.person("touch go");
  expect((await ended).stdout).not.toContain("Stopped");
  await tab.dialog.getByRole("button", { name: "Rewind", exact: true }).waitFor();
  expect((await project.json("status")).threads).toHaveLength(1);
  await tab.answer("Rewind");
  await eventually(async () => (await project.json("status")).threads[0].name).toBe("work.2");
});

test("Rewind now stops the hosted turn, and goes on in the fork", async () => {
  const project = await aHostedProject();
  await project.chat("write a.txt hello");
  const tab = await opened(project);
  await tab.follow("Back to thread");
  const ended = project.tell("write b.txt more\nwait");
  await eventually(() => tab.turn(2).textContent()).toContain("1 file changed");
  await tab.turn(2).getByRole("button", { name: "Rewind to before" }).click();
  await tab.answer("Rewind now");
  await ended;
  await tab.sees(/Conversation: now work\.2/);
  expect(project.exists("b.txt")).toBe(false);
});
