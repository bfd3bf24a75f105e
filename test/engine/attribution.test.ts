import { afterEach, expect, test, vi } from "vitest";
import { aProject } from "../support/project.ts";

afterEach(() => vi.useRealTimers());

/** Two threads in mid-turn that report their tool calls. */
async function twoThreads() {
  const project = await aProject({ "a.txt": "a\n", "b.txt": "b\n" });
  const workspace = await project.open();
  for (const thread of ["A", "B"]) await workspace.beginTurn({ thread, calls: true });
  const certainties = async (thread: string) =>
    Object.fromEntries(
      (await workspace.diff({ thread })).files.map(({ path, hunks }) => [path, hunks[0]!.certainty]),
    );
  const bash = (thread: string, id = "1") =>
    workspace.beginCall({ thread, id, tool: "bash", command: "make" });
  return { project, workspace, certainties, bash };
}

const later = (minutes: number) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + minutes * 60_000 });

test("an edit tool owns the file that it names, and nothing else", async () => {
  const { project, workspace, certainties } = await twoThreads();
  await workspace.beginCall({ thread: "A", id: "1", tool: "edit", paths: [project.path("a.txt")] });
  await project.person("echo x | tee -a a.txt b.txt");
  await workspace.endCall({ thread: "A", id: "1" });
  expect(await certainties("A")).toEqual({ "a.txt": "exact" });
});

test("a command owns what changes while it runs, but for another thread's exact edit", async () => {
  const { project, workspace, certainties, bash } = await twoThreads();
  project.write("before.txt", "mine\n");
  await bash("A");
  await workspace.beginCall({ thread: "B", id: "1", tool: "edit", paths: ["b.txt"] });
  await project.person("echo x | tee -a a.txt b.txt");
  for (const thread of ["B", "A"]) await workspace.endCall({ thread, id: "1" });
  project.write("after.txt", "mine\n");
  expect([await certainties("A"), await certainties("B")]).toEqual([
    { "a.txt": "observed" },
    { "b.txt": "exact" },
  ]);
});

test("under two threads' commands a change is shared, and no bulk undo takes it until it is assigned", async () => {
  const { project, workspace, certainties, bash } = await twoThreads();
  for (const thread of ["A", "B"]) await bash(thread);
  project.write("a.txt", "changed\n");
  for (const thread of ["A", "B"]) await workspace.endCall({ thread, id: "1" });
  expect([await certainties("A"), await certainties("B")]).toEqual([
    { "a.txt": "shared" },
    { "a.txt": "shared" },
  ]);
  expect((await project.attempt("undo -t A --all --unsure --yes")).code).toBe(3);
  await project.keepundo("assign -t A a.txt --to B");
  expect([await certainties("A"), await certainties("B")]).toEqual([{}, { "a.txt": "exact" }]);
  await project.keepundo("undo -t B --yes");
  expect(project.read("a.txt")).toBe("a\n");
});

test('"this was me" takes an edit out of a thread, and can be taken back', async () => {
  const project = await aProject({ "a.txt": "a\n", "b.txt": "b\n" });
  await project.turn("echo x | tee -a a.txt b.txt");
  const { action } = await project.json("assign b.txt");
  expect(await project.pending()).toEqual(["a.txt"]);
  await project.keepundo(`redo --action ${action}`);
  expect(await project.pending()).toEqual(["a.txt", "b.txt"]);
  project.write("c.txt", "late\n");
  await project.keepundo("assign c.txt --mine --to agent");
  await project.keepundo("assign b.txt");
  await project.keepundo("undo --yes");
  expect([project.read("a.txt"), project.read("b.txt"), project.exists("c.txt")]).toEqual([
    "a\n",
    "b\nx\n",
    false,
  ]);
});

test("a lost end event makes even what was already captured unsure, and frees the other thread's share", async () => {
  const { project, workspace, certainties, bash } = await twoThreads();
  await bash("A");
  project.write("a.txt", "by hand\n");
  await bash("B");
  project.write("b.txt", "B\n");
  await workspace.endCall({ thread: "B", id: "1" });
  await workspace.beginTurn({ thread: "A", calls: true });
  expect([await certainties("A"), await certainties("B")]).toEqual([
    { "a.txt": "unsure" },
    { "b.txt": "observed" },
  ]);
});

test("a denied call owns nothing, and one that goes on in the background is unsure until its turn ends", async () => {
  const { project, workspace, certainties, bash } = await twoThreads();
  await bash("A");
  project.write("a.txt", "mine\n");
  await workspace.endCall({ thread: "A", id: "1", outcome: "denied" });
  await bash("A", "2");
  await workspace.endCall({ thread: "A", id: "2", outcome: "background" });
  project.write("b.txt", "whose\n");
  await workspace.endTurn({ thread: "A" });
  project.write("c.txt", "mine\n");
  expect(await certainties("A")).toEqual({ "b.txt": "unsure" });
});

test.each([
  [true, "unsure"],
  [false, "observed"],
])("a run of three minutes with terminal=%s is %s", async (terminal, certainty) => {
  const project = await aProject({ "a.txt": "a\n" });
  const workspace = await project.open();
  await workspace.beginTurn({ run: { command: "agent", pid: process.pid, terminal } });
  project.write("a.txt", "b\n");
  later(3);
  expect((await workspace.endTurn()).files).toMatchObject([{ certainty }]);
});

test("the hooks of an agent under `run` replace its window", async () => {
  const project = await aProject({ "a.txt": "a\n" });
  const workspace = await project.open();
  const { thread: run } = await workspace.beginTurn({
    thread: "mine",
    run: { command: "claude", pid: process.pid, terminal: true },
  });
  const thread = { agent: "claude", session: "1" };
  await workspace.beginTurn({ thread, prompt: "Fix it", under: run.id });
  project.write("a.txt", "by hand\n");
  await workspace.endTurn({ thread });
  await workspace.endTurn({ thread: run.id });
  expect(await workspace.log()).toMatchObject({
    thread: run,
    turns: [{ number: 1, prompt: "Fix it", files: [] }],
  });
});

test("an undo waits for a running tool call, unless told to go ahead", async () => {
  const { project, workspace, bash } = await twoThreads();
  await bash("B");
  project.write("a.txt", "B\n");
  await expect(workspace.apply({ request: { verb: "undo" } })).rejects.toMatchObject({ code: "busy" });
  await project.keepundo("undo --yes --now");
  project.write("b.txt", "B\n");
  const waiting = project.attempt("undo --yes");
  await new Promise((resolve) => setTimeout(resolve, 1500));
  expect(project.read("b.txt")).toBe("B\n");
  await workspace.endCall({ thread: "B", id: "1" });
  expect(await waiting).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Waiting for"),
  });
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual(["a\n", "b\n"]);
});

test("the agent is told once what was undone and why, and nothing of an undo that was taken back", async () => {
  const project = await aProject({ "a.txt": "a\n", "b.txt": "b\n" });
  await project.turn("echo x | tee -a a.txt b.txt");
  await project.keepundo("undo b.txt --yes");
  await project.keepundo("redo --yes");
  await project.keepundo(["undo", "a.txt", "--yes", "-m", "too clever"]);
  const workspace = await project.open();
  const { text } = await workspace.takeNotice({ thread: "agent" });
  expect(text).toMatch(/undid a.txt.*too clever/);
  expect(text).not.toContain("b.txt");
  expect(await workspace.takeNotice({ thread: "agent" })).toEqual({});
});

test("a call whose agent has died is lost", async () => {
  const { project, workspace, certainties } = await twoThreads();
  const pid = Number(await project.person("echo $$"));
  await workspace.beginCall({ thread: "A", id: "1", tool: "bash", pid });
  project.write("a.txt", "by hand\n");
  expect(await certainties("A")).toEqual({ "a.txt": "unsure" });
  expect((await workspace.status()).threads.map(({ running }) => running)).toEqual([true, false]);
});

test("a call whose start was missed is unsure, and one that ends twice is not", async () => {
  const { project, workspace, certainties, bash } = await twoThreads();
  project.write("a.txt", "whose\n");
  await workspace.endCall({ thread: "A", id: "missed", tool: "bash" });
  await bash("A");
  await workspace.endCall({ thread: "A", id: "1" });
  project.write("b.txt", "mine\n");
  await workspace.endCall({ thread: "A", id: "1", tool: "bash" });
  expect(await certainties("A")).toEqual({ "a.txt": "unsure" });
});

test("a command that reaches beyond coverage says so, and one with a glob for a secret is not stored", async () => {
  const project = await aProject({ ".gitignore": "build/\n", "build/kept": "" });
  const workspace = await project.open();
  const reaches = [project.path("../home"), project.path("build/kept"), project.path("a.txt"), "/dev/null"];
  await workspace.beginCall({
    thread: "A",
    id: "1",
    tool: "bash",
    command: "echo KEY=hunter2 >> .en?",
    reaches,
  });
  const { notCovered } = await workspace.endTurn();
  expect(notCovered.map(({ path }) => path)).toEqual([project.path("../home"), "build/kept"]);
  expect(JSON.stringify(await workspace.events())).not.toContain("hunter2");
});

test("what a script does after its agent has ended is part of the last turn", async () => {
  const project = await aProject();
  const workspace = await project.open();
  const { thread: run } = await workspace.beginTurn({
    run: { command: "job", pid: process.pid, terminal: false },
  });
  const thread = { agent: "claude", session: "1" };
  await workspace.beginTurn({ thread, under: run.id });
  await workspace.endTurn({ thread });
  project.write("after.txt", "the script's\n");
  const turn = await workspace.endTurn({ thread: run.id, script: "job" });
  expect(turn).toMatchObject({
    number: 1,
    endedAt: expect.any(Number),
    files: [{ path: "after.txt", certainty: "observed" }],
  });
});
