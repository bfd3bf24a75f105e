import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Terminal } from "../agents/harness/terminal.ts";
import { aConversation } from "../hooks/conversation.ts";
import { CLI } from "../support/project.ts";

async function atATerminal() {
  const project = await aConversation();
  let count = 0;
  const type = (line: string) => {
    const env = project.env as Record<string, string>;
    const command = ["sh", "-c", `"${process.execPath}" "${CLI}" ${line}; echo "exit $?"; cat`];
    const terminal = new Terminal(join(project.base, `tmux-${++count}`), project.root, env, command);
    onTestFinished(() => terminal.close());
    return terminal;
  };
  return { ...project, type };
}

test("rewind shows what will go and asks; no changes nothing, yes forks, and redo brings back both", async () => {
  const project = await atATerminal();
  const declined = project.type("rewind 2 --both");
  await declined.shows(/D b\.txt.*- turn 2 {2}add a script.*outside the workspace.*sh make\.sh.*Go ahead\?/s);
  await declined.press("n");
  await declined.shows("exit 3");
  expect([project.exists("b.txt"), (await project.json("status")).threads.length]).toEqual([true, 1]);

  const rewind = project.type("rewind 2 --both");
  await rewind.shows("Go ahead?");
  await rewind.press("y");
  await rewind.shows(
    /Files: 2 written.*replayed.*claude --session-id .*A new message in the fork ends redo.*exit 0/s,
  );
  expect(project.exists("b.txt")).toBe(false);
  expect((await project.keepundo("status")).stdout).toMatch(
    /a fork of claude-1 after turn 1.*\n.*claude --session-id/,
  );

  expect((await project.keepundo("log")).stdout).toMatch(/^Thread claude-1\.2, a fork of claude-1/);

  const redo = project.type("redo");
  await redo.shows(/\+ turn 2 {2}add a script.*Go ahead\?/s);
  await redo.press("y");
  await redo.shows(/Conversation: back in claude-1\..*claude --resume s\n.*exit 0/s);
  expect([project.exists("b.txt"), (await project.turns()).length]).toEqual([true, 2]);
});

test("rewind waits for a turn that is running", async () => {
  const project = await atATerminal();
  await project.fire("UserPromptSubmit", { prompt: "think" });
  const rewind = project.type("rewind 2 --conversation --yes");
  await rewind.shows("Waiting for this to end: turn 3 of claude-1");
  await project.fire("Stop");
  await rewind.shows(/- turn 3 {2}think.*Files: left as they are.*exit 0/s);
});

test("feedback shows the message and asks, and the agent gets it with its next prompt", async () => {
  const project = await atATerminal();
  await project.keepundo(["comment", "a.txt:3-4", "not so \x1b[2Jloud"]);
  await project.keepundo("undo make.sh --yes");
  const feedback = project.type("feedback");
  await feedback.shows(
    /a\.txt:3-4\n```\nTHREE\nline 4\n```\nnot so \\x1b\[2Jloud.*\+touch b\.txt.*Send this to claude-1\?/s,
  );
  await feedback.press("y");
  await feedback.shows(/gets it at its next hook.*exit 0/s);
  expect((await project.keepundo("comment")).stdout).toMatch(/^a\.txt:3-4 {2}sent/);
  expect(await project.say("go on")).toContain("a.txt:3-4");
  expect(await project.say("and on")).toBe("");
});

test("a blocked undo offers to hand itself over", async () => {
  const project = await aConversation();
  await project.person("sed -i 's/THREE/all mine/' a.txt");
  expect((await project.attempt("undo --turn 1 --yes")).stdout).toContain("--hand-over");
  expect(await project.json("undo --turn 1 --hand-over")).toMatchObject({ result: "done", waiting: true });
  expect(await project.say("go on")).toContain("Take these changes out by hand");
});

test.for([
  ["rewind 2", 2, "Say what to rewind"],
  ["rewind 2 --files --both", 2, "cannot be used with"],
  ["rewind 3 --both --yes", 1, "has no turn 3"],
  ["rewind 2 --conversation", 3, "no terminal to ask on"],
  ["fork --name claude-1", 2, "already a thread"],
  ["comment a.txt:3", 2, "has no text"],
  ["comment a.txt:99 hello", 2, "has no lines 99"],
  ["comment --delete 1", 1, "no comment 1"],
] as const)("`%s` is refused, and changes nothing", async ([line, code, message]) => {
  const project = await aConversation();
  expect(await project.attempt(line)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect((await project.json("status")).threads).toHaveLength(1);
});
