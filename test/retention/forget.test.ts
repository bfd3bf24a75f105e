import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";
import { aStory, bytesIn, holds } from "./story.ts";

const SECRET = "hunter2-7f3a9c41d8e05b6612";

test("a forgotten path is in no byte of the store, nor are the commands that wrote it, and it is not stored again", async () => {
  const project = await aProject({ "a.txt": numbered(10) });
  await project.turn("sed -i 's/^line 2$/two/' a.txt", "other");
  await project.turn(`echo ${SECRET} > 'my [notes].txt'`);
  await project.turn("echo more >> 'my [notes].txt'");
  await project.keepundo("checkpoint named");
  expect(holds(project.data, SECRET)).toBe(true);

  expect((await project.attempt(["forget", "my [notes].txt"])).code).toBe(3);
  expect(holds(project.data, SECRET)).toBe(true);
  const { stdout } = await project.keepundo(["forget", "my [notes].txt", "--yes"]);
  expect(stdout).toMatch(
    /2 stored versions.*\n.*no longer be undone in my \[notes\].txt.\n.*capture.exclude/,
  );
  await project.turn("echo again >> 'my [notes].txt'");
  expect(holds(project.data, SECRET)).toBe(false);
  expect(project.read("my [notes].txt")).toBe(`${SECRET}\nmore\nagain\n`);

  expect((await project.json("check")).ok).toBe(true);
  await project.keepundo("undo -t other --yes");
  expect(project.read("a.txt")).toBe(numbered(10));
});

test("--past erases the earlier versions of a file that has been cleaned, and its later changes can be undone", async () => {
  const story = await aStory({ "settings.bin": "" });
  const secret = story.noise("settings.bin", 3000).subarray(1000, 1040);
  await story.workspace.checkpoint({ name: "dirty" });
  await story.turn("echo clean > settings.bin");
  expect(holds(story.data, secret)).toBe(true);
  await story.workspace.forget({ what: "paths", paths: ["settings.bin"], past: true });
  expect(holds(story.data, secret)).toBe(false);

  await story.turn("echo later > settings.bin");
  await story.act({ verb: "undo" });
  expect(story.read("settings.bin")).toBe("clean\n");
  expect((await story.act({ verb: "restore", checkpoint: "dirty" })).left).toMatchObject([
    { path: "settings.bin" },
  ]);
});

test("a copy under another name is named, and the job counts as only partly done", async () => {
  const project = await aProject({ "a.txt": SECRET });
  await project.turn("mv a.txt b.txt");
  const { code, stdout } = await project.attempt("forget b.txt --yes");
  expect([code, stdout]).toEqual([3, expect.stringMatching(/a.txt.*same bytes[^]*keepundo forget a.txt/)]);
  await project.keepundo("forget a.txt --yes");
  expect((await project.attempt("forget a.txt --yes")).stderr).toMatch(/holds nothing of a.txt/);
  expect((await project.attempt("forget --yes")).code).toBe(2);
});

test("a forgotten thread goes with its forks, its words and its versions; other threads keep their pending edits", async () => {
  const story = await aStory({ "shared.txt": numbered(30) });
  await story.turn("sed -i 's/^line 2$/two/' shared.txt", "other");
  await story.turn(`echo ${SECRET} > own.txt; sed -i 's/^line 20$/twenty/' shared.txt`);
  await story.turn("echo clean > own.txt");
  await story.act({ verb: "fork", thread: "agent", turn: 1 });

  const report = await story.workspace.forget({ what: "thread", thread: "agent" });
  expect(report).toMatchObject({ subject: "threads agent, agent.2", left: [{ path: "shared.txt" }] });
  expect(holds(story.data, SECRET)).toBe(false);
  expect((await story.workspace.status()).threads).toMatchObject([{ name: "other", pending: { added: 1 } }]);
  expect((await story.workspace.check()).ok).toBe(true);
  await story.act({ verb: "undo", thread: "other" });
  expect([story.read("shared.txt"), story.read("own.txt")]).toEqual([
    numbered(30).replace("line 20", "twenty"),
    "clean\n",
  ]);
});

test("what a forgotten thread wrote goes though the user took it out later, and a checkpoint that holds it is named", async () => {
  const story = await aStory({ "a.bin": "", "b.txt": "b\n" });
  await story.turn("head -c 3000 /dev/urandom > a.bin");
  const secret = story.bytes("a.bin").subarray(1000, 1040);
  for (const save of ["echo more >> a.bin", "echo clean > a.bin"]) {
    await story.person(save);
    await story.workspace.capture();
  }
  await story.turn("echo held > b.txt");
  await story.workspace.checkpoint({ name: "lunch" });
  await story.turn("echo clean > b.txt");
  expect(holds(story.data, secret)).toBe(true);

  const { left } = await story.workspace.forget({ what: "thread", thread: "agent" });
  expect(left).toEqual([{ path: "b.txt", reason: 'checkpoint "lunch" holds a version of it' }]);
  expect([holds(story.data, secret), (await story.workspace.check()).ok]).toEqual([false, true]);
});

test("a file that was renamed and edited in one step is named by its other name", async () => {
  const story = await aStory({ "a.txt": numbered(30) });
  await story.turn("mv a.txt b.txt; echo more >> b.txt");
  const { left } = await story.workspace.forget({ what: "paths", paths: ["b.txt"] });
  expect(left).toEqual([{ path: "a.txt", reason: "is the same file under another name" }]);
  expect((await story.workspace.forget({ what: "paths", paths: ["a.txt"] })).left).toEqual([]);
});

test("a forgotten workspace leaves an empty store, also when its folder is gone, and can be recorded afresh", async () => {
  const story = await aStory();
  story.noise("big.bin", 500_000);
  await story.turn(`echo ${SECRET} > a.txt`);
  await story.keepundo("forget --workspace --yes");
  expect([holds(story.data, SECRET), holds(story.data, "a.txt")]).toEqual([false, false]);
  expect(bytesIn(story.data)).toBeLessThan(200_000);
  expect((await story.workspace.status()).threads).toEqual([]);

  await story.turn("echo new > a.txt");
  await story.act({ verb: "undo" });
  expect(story.read("a.txt")).toBe(`${SECRET}\n`);
  await story.person("rm -r ../project");
  await story.keepundo(["forget", "-C", story.root, "--workspace", "--yes"]);
  expect(holds(story.data, SECRET)).toBe(false);
});
