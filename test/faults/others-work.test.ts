import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";

const THIRTY = numbered(30);
const edited = (changes: Record<number, string>) =>
  THIRTY.replace(/^line (\d+)$/gm, (line, number) => changes[number] ?? line);

test("a later edit by a person survives undo and redo", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.turn("perl -pi -e 's/^line 2$/agent/' a.txt");
  await project.person("perl -pi -e 's/^line 25$/mine/' a.txt");
  await project.keepundo("undo --yes");
  expect(project.read("a.txt")).toBe(edited({ 25: "mine" }));
  await project.keepundo("redo --yes");
  expect(project.read("a.txt")).toBe(edited({ 2: "agent", 25: "mine" }));
});

test.each(["undo --yes", "undo --yes --all", "undo --yes a.txt"])(
  "a line that a person rewrote blocks %s",
  async (command) => {
    const project = await aProject({ "a.txt": THIRTY, "b.txt": "b\n" });
    await project.turn("perl -pi -e 's/^line 2$/agent/' a.txt; echo more >> b.txt");
    await project.person("perl -pi -e 's/^agent$/mine/' a.txt");
    const [{ hunks }] = (await project.json("diff")).files;
    const { code, stdout } = await project.attempt(command);
    expect(code).toBe(3);
    expect(stdout).toContain(`a.txt:2: hunk ${hunks[0].id} overlaps a later edit by you`);
    expect([project.read("a.txt"), project.read("b.txt")]).toEqual([edited({ 2: "mine" }), "b\nmore\n"]);
  },
);

test("--partial takes the clear files, and --cascade the blockers too", async () => {
  const project = await aProject({ "a.txt": THIRTY, "b.txt": "b\n" });
  await project.turn("perl -pi -e 's/^line 2$/agent/' a.txt; echo more >> b.txt");
  await project.person("perl -pi -e 's/^agent$/mine/; s/^line 25$/far/' a.txt");
  expect((await project.attempt("undo --yes --partial")).code).toBe(3);
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual([edited({ 2: "mine", 25: "far" }), "b\n"]);
  expect((await project.keepundo("undo --yes --cascade")).stdout).toContain("loses work by you");
  expect(project.read("a.txt")).toBe(edited({ 25: "far" }));
  await project.keepundo("redo --yes");
  expect(project.read("a.txt")).toBe(edited({ 2: "mine", 25: "far" }));
});

test("a middle turn goes alone, even from between adjacent lines", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  for (const line of [1, 2, 3]) await project.turn(`perl -pi -e 's/^line ${line}$/turn ${line}/' a.txt`);
  await project.keepundo("undo --turn 2 --yes");
  expect(project.read("a.txt")).toBe(edited({ 1: "turn 1", 3: "turn 3" }));
});

test("undoing a thread leaves another thread's lines and a person's file", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.turn("perl -pi -e 's/^line 2$/A/' a.txt; mkdir new; echo A > new/a", "A");
  await project.turn("perl -pi -e 's/^line 9$/B/' a.txt", "B");
  await project.person("echo mine > new/mine");
  await project.keepundo("undo -t A --all --yes");
  expect([project.read("a.txt"), project.exists("new/a"), project.read("new/mine")]).toEqual([
    edited({ 9: "B" }),
    false,
    "mine\n",
  ]);
});

test("an untracked file that a turn deleted and wrote anew comes back", async () => {
  const project = await aProject({}, { git: true });
  project.write("notes.txt", "my notes\n");
  await project.turn("rm notes.txt; echo theirs > notes.txt");
  await project.keepundo("undo --yes");
  expect(project.read("notes.txt")).toBe("my notes\n");
});

test("uncommitted work stays when a turn that has not ended is undone", async () => {
  const project = await aProject({ "a.txt": THIRTY }, { git: true });
  project.write("a.txt", edited({ 5: "mine" }));
  await project.keepundo("turn start -t agent");
  project.write("a.txt", edited({ 5: "mine", 20: "agent" }));
  await project.keepundo("undo --yes");
  expect(project.read("a.txt")).toBe(edited({ 5: "mine" }));
});

test("undoing what is pending leaves a created file as it was kept", async () => {
  const project = await aProject();
  await project.turn("echo one > new.txt");
  await project.keepundo("keep");
  await project.turn("echo two > new.txt");
  await project.keepundo("undo --all --yes");
  expect(project.read("new.txt")).toBe("one\n");
});

test.each(["012", "021", "102", "120", "201", "210"])(
  "three hunks decided in the order %s",
  async (order) => {
    const project = await aProject({ "a.txt": THIRTY });
    await project.turn(
      `perl -pi -e 's/^line 2$/line 2\\na\\nb\\nc\\nd\\ne/; s/^line 15$/second/; s/^line 28$/third/' a.txt`,
    );
    const [{ hunks }] = (await project.json("diff")).files;
    for (const index of order)
      await project.keepundo(`${index === "1" ? "keep" : "undo"} --hunk ${hunks[index].id} --yes`);
    expect(project.read("a.txt")).toBe(edited({ 15: "second" }));
    expect(await project.pending()).toEqual([]);
  },
);

test("hand edits after an interrupt stay, unless they are asked for", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.keepundo("turn start -t agent");
  project.write("a.txt", edited({ 2: "by hand" }));
  await project.turn("perl -pi -e 's/^line 20$/agent/' a.txt");
  const { code, stdout } = await project.attempt("undo --all --yes");
  expect([code, project.read("a.txt")]).toEqual([3, edited({ 2: "by hand" })]);
  expect(stdout).toMatch(/Left as they are:\n {2}a.txt: .*--unsure/);
  await project.keepundo("undo --all --unsure --yes");
  expect(project.read("a.txt")).toBe(THIRTY);
});

test("a created file goes although a formatter has re-indented it", async () => {
  const project = await aProject();
  await project.turn(`printf 'if (a) {\\nif (b) {\\nc();\\n}\\n}\\n' > new.js`);
  project.write("new.js", "if (a) {\n  if (b) {\n    c();\n  }\n}\n");
  expect((await project.keepundo("undo --yes")).stdout).toContain("followed through a change of layout");
  expect(project.exists("new.js")).toBe(false);
});

test("a created file stays when it holds a person's line", async () => {
  const project = await aProject();
  await project.turn("echo theirs > new.txt");
  await project.person("echo mine >> new.txt");
  expect((await project.attempt("undo --yes")).code).toBe(3);
  expect(project.read("new.txt")).toBe("theirs\nmine\n");
});

test("undoing a turn that only talked writes nothing, and names the last that did", async () => {
  const project = await aProject({ "a.txt": "one\n" }, { git: true });
  await project.turn("echo two >> a.txt");
  await project.person("echo three >> a.txt");
  await project.turn("echo hello");
  const before = statSync(project.path("a.txt"));
  expect((await project.keepundo("undo --yes")).stdout).toContain("keepundo undo --turn 1");
  expect(statSync(project.path("a.txt"))).toMatchObject({ ino: before.ino, ctimeMs: before.ctimeMs });
});

test("a file that was made and deleted again stays absent and is not listed", async () => {
  const project = await aProject();
  await project.keepundo("turn start -t agent");
  project.write("scratch.txt", "x\n");
  expect(await project.pending()).toEqual(["scratch.txt"]);
  await project.person("rm scratch.txt");
  await project.keepundo("turn end");
  await project.keepundo("keep");
  await project.keepundo("stop");
  expect([await project.pending(), (await project.json("log")).turns[0].files]).toEqual([[], []]);
  await project.keepundo("undo --turn 1 --yes");
  expect(project.exists("scratch.txt")).toBe(false);
});

test("a file that was kept and changes again has only the new part pending", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.turn("perl -pi -e 's/^line 2$/first/' a.txt");
  await project.keepundo("keep a.txt");
  await project.turn("perl -pi -e 's/^line 20$/second/' a.txt");
  const { stdout } = await project.keepundo("diff");
  expect(stdout.match(/^[+-]\w.*/gm)).toEqual(["-line 20", "+second"]);
});

test("an edit that a person reversed by hand counts as undone", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.turn("perl -pi -e 's/^line (2|20)$/agent $1/' a.txt");
  project.write("a.txt", edited({ 9: "mine", 20: "agent 20" }));
  expect((await project.json("diff")).files[0].hunks).toHaveLength(1);
  await project.keepundo("undo --yes");
  expect(project.read("a.txt")).toBe(edited({ 9: "mine" }));
});

test("other words on the same line give a suggested merge, which can be taken back", async () => {
  const project = await aProject({ "a.js": "const total = price * 2;\n" });
  await project.turn("perl -pi -e 's/2/3/' a.js");
  await project.person("perl -pi -e 's/total/sum/' a.js");
  const { code, stdout } = await project.attempt("undo --yes");
  expect([code, project.read("a.js")]).toEqual([3, "const sum = price * 3;\n"]);
  expect(stdout).toContain("+const sum = price * 2;");
  await project.keepundo("undo --yes --close-calls");
  expect(project.read("a.js")).toBe("const sum = price * 2;\n");
  await project.keepundo("redo --yes");
  expect(project.read("a.js")).toBe("const sum = price * 3;\n");
});

test("another thread's work that a merge carried is still that thread's", async () => {
  const project = await aProject({ "a.js": "const total = price * 2;\n" });
  await project.turn("perl -pi -e 's/2/3/' a.js", "A");
  await project.turn("perl -pi -e 's/total/sum/' a.js", "B");
  await project.keepundo("undo -t A --yes --close-calls");
  expect((await project.json("log -t B")).turns[0].standing).toBe("pending");
  await project.keepundo("undo -t B --yes");
  expect(project.read("a.js")).toBe("const total = price * 2;\n");
});

test("an edit that a person has trimmed is a close call, and what they deleted stays deleted", async () => {
  const project = await aProject({ "a.txt": THIRTY });
  await project.turn(`perl -pi -e 's/^line 2$/line 2\\na\\nb\\nc/; s/^line 20$/agent/' a.txt`);
  await project.person("perl -ni -e 'print unless /^(b|line 19|agent|line 21)$/' a.txt");
  expect((await project.attempt("undo --yes")).code).toBe(3);
  await project.keepundo("undo --yes --close-calls");
  expect(project.read("a.txt")).toBe(THIRTY.replace("line 19\nline 20\nline 21\n", ""));
});

test("a person's line between two of the agent's deletions is shown, and never dropped", async () => {
  const project = await aProject({ "a.txt": "1\n2\n3\n" });
  await project.turn("perl -ni -e 'print unless /2/' a.txt");
  project.write("a.txt", "1\nmine\n3\n");
  await project.turn("perl -ni -e 'print unless /mine/' a.txt");
  expect((await project.keepundo("diff")).stdout).toContain("-mine");
  expect((await project.attempt("undo --all --yes --close-calls")).code).toBe(3);
  await project.keepundo("undo --yes");
  expect(project.read("a.txt")).toBe("1\nmine\n3\n");
});

test("a person's file between two of the agent's deletions comes back", async () => {
  const project = await aProject({ "a.txt": "first\n" });
  await project.turn("rm a.txt");
  project.write("a.txt", "mine\n");
  await project.turn("rm a.txt");
  expect((await project.attempt("rewind 1 --files --yes")).code).toBe(3);
  await project.keepundo("undo --all --yes");
  expect(project.read("a.txt")).toBe("mine\n");
});

test("turns with a formatter's run after each go together", async () => {
  const project = await aProject({ "a.js": "top\nend\n" });
  for (const [from, to] of [
    ["top", "top\\nx=1"],
    ["x = 1", "x=2"],
  ]) {
    await project.turn(`perl -pi -e 's/${from}/${to}/' a.js`);
    await project.person("perl -pi -e 's/=/ = /' a.js");
  }
  await project.keepundo("undo --all --yes");
  expect(project.read("a.js")).toBe("top\nend\n");
});

test("a new file that a person has edited is still shown as new", async () => {
  const project = await aProject();
  await project.turn("echo theirs > new.txt");
  await project.person("echo mine >> new.txt");
  expect((await project.json("diff")).files).toMatchObject([
    { status: "added", hunks: [{ changedSince: ["you or another program"] }] },
  ]);
});
