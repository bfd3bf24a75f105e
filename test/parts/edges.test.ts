import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diffAsOne, turnAsOne } from "../../src/engine/views/parts.ts";
import { withClaude } from "../hooks/machine.ts";
import { numbered } from "../support/project.ts";
import { act, pendingIn, twoRepositories } from "./projects.ts";

const B = "../api/b.txt";

test("a project that the turn removes is named as lost, and its files come back once the folder does", async () => {
  const { api, home, turn, bash, text } = await twoRepositories();
  writeFileSync(join(api, "mine.txt"), "precious\n");
  const { notCovered } = await turn(() => bash("rm -rf ../api"));
  expect(notCovered).toMatchObject([{ path: api, reason: expect.stringContaining("make the folder again") }]);
  expect((await act(home, { verb: "undo" })).result).toBe("refused");
  mkdirSync(api);
  writeFileSync(join(api, "later.txt"), "later\n");
  writeFileSync(join(api, "b.txt"), numbered(20));
  expect(await act(home, { verb: "undo", unsure: true })).toMatchObject({
    result: "done",
    written: ["../api/mine.txt"],
  });
  expect([text("../api/mine.txt"), text("../api/later.txt")]).toEqual(["precious\n", "later\n"]);
});

test("a turn that removed a project and also changed its own is undone whole", async () => {
  const { api, home, turn, bash, text } = await twoRepositories();
  await turn(async () => {
    await bash("echo new > new.txt");
    await bash("rm -rf ../api");
  });
  mkdirSync(api);
  const outcome = await act(home, { verb: "undo", unsure: true });
  expect(outcome).toMatchObject({
    result: "done",
    left: [],
    written: expect.arrayContaining(["new.txt", B]),
  });
  expect(text(B)).toBe(numbered(20));
});

test("a project that goes with a folder above it is named as lost, and one that is only moved is not", async () => {
  const { base, home, turn, bash, person, text } = await twoRepositories();
  await person("git init -q ../code/p1");
  await turn(() => bash("echo one > ../code/p1/a.txt"));
  expect((await turn(() => bash("mv ../api ../moved"))).notCovered.filter(({ removed }) => removed)).toEqual(
    [],
  );
  expect((await turn(() => bash("rm -rf ../code"))).notCovered).toContainEqual(
    expect.objectContaining({ path: join(base, "code/p1"), removed: true }),
  );
  await person("mkdir -p ../code/p1");
  await act(home, { verb: "undo" });
  expect(text("../code/p1/a.txt")).toBe("one\n");
});

test("a turn that removes the worktree in which it began goes on, ends and warns", async () => {
  const machine = await withClaude({ "a.txt": "a\n" });
  await machine.person("git worktree add -q ../tree && echo precious > ../tree/mine.txt");
  const cwd = join(machine.base, "tree");
  const leave = { tool_name: "ExitWorktree", tool_input: { action: "remove" }, tool_use_id: "leave" };
  await machine.fire("UserPromptSubmit", { cwd, prompt: "leave" });
  await machine.fire("PreToolUse", { cwd, ...leave });
  await machine.person("git worktree remove --force ../tree");
  await machine.fire("PostToolUse", leave);
  await machine.bash("echo after > after.txt");
  expect((await machine.fire("Stop")).stdout).toMatch(/3 files changed.*no longer exists/);
  mkdirSync(cwd);
  const { stdout } = await machine.attempt(["-C", cwd, "undo", "--yes"]);
  expect(stdout).toContain("3 files written");
  expect(stdout).not.toContain("no longer exists");
  expect([await machine.person("cat ../tree/mine.txt"), machine.exists("after.txt")]).toEqual([
    "precious\n",
    false,
  ]);
});

test("a single file is forgotten from its own folder, and with the last thread that named it", async () => {
  const project = await twoRepositories();
  const { base, home, agent, replace } = project;
  mkdirSync(join(base, "plain"));
  const [a, b, c] = ["a", "b", "c"].map((name) => join(base, "plain", name)) as [string, string, string];
  for (const [index, file] of [a, b, c].entries()) {
    const { turn, edit } = agent(`thread-${index}`);
    writeFileSync(file, `before ${index}\n`);
    await turn(() => edit(file, "before", "after"));
  }
  const [plain, singles] = [await project.open(join(base, "plain")), await project.open("/")];
  const isStored = (file: string) =>
    singles.forget({ what: "paths", paths: [file], dryRun: true }).then(
      ({ versions }) => versions > 0,
      () => false,
    );
  await home.forget({ what: "thread", thread: "thread-0" });
  replace(a, "after", "mine");
  await plain.forget({ what: "paths", paths: ["b"] });
  expect([await isStored(a), await isStored(b), await isStored(c)]).toEqual([false, false, true]);
  await plain.forget({ what: "workspace" });
  expect(await isStored(c)).toBe(false);
});

test("a plain folder with settings of its own is a project", async () => {
  const { base, home, turn, edit, person } = await twoRepositories();
  await person(`mkdir ../plain && cd ../plain && echo before > conf.ini`);
  writeFileSync(join(base, "plain/.keepundo.json"), '{ "capture": { "secrets": ["conf.ini"] } }');
  await turn(() => edit("../plain/conf.ini", "before", "after"));
  expect(diffAsOne(await home.diff()).files).toMatchObject([{ path: "../plain/conf.ini", kind: "sealed" }]);
});

test("once a worktree is gone, an undo points to the last turn that it can take", async () => {
  const { home, turn, edit, bash, person } = await twoRepositories();
  await turn(() => edit("a.txt", "line 1\n", "ONE\n"));
  const { notCovered } = await turn(async () => {
    await bash("git worktree add -q tree");
    await edit("tree/a.txt", "line 2\n", "TWO\n");
  });
  expect(notCovered).toEqual([]);
  await person("git worktree remove --force tree");
  expect((await home.plan({ verb: "undo" })).notes.join()).toMatch(/is gone.*undo --turn 1/);
});

test("a part is found again after its project has been moved", async () => {
  const project = await twoRepositories();
  const { base, api, home, turn, edit } = project;
  await turn(async () => {
    await edit("a.txt", "line 1\n", "ONE\n");
    await edit(B, "line 1\n", "ONE\n");
  });
  renameSync(api, join(base, "moved"));
  const moved = await project.open(join(base, "moved"));
  await moved.capture();
  expect(await pendingIn(moved)).toEqual(["b.txt", "../project/a.txt"]);
  expect(await pendingIn(home)).toEqual(["a.txt", "../moved/b.txt"]);
});

test("a conversation that began where nothing is recorded is reviewed and undone from either place", async () => {
  const { home, turn, edit, openApi, text } = await twoRepositories();
  await home.setConfig({ key: "capture.enabled", value: false, workspace: true });
  await turn(() => edit(B, "line 1\n", "ONE\n"));
  for (const workspace of [home, await openApi()]) {
    expect(await pendingIn(workspace)).toHaveLength(1);
    expect((await act(workspace, { verb: "undo" })).result).toBe("done");
    expect(text(B)).toBe(numbered(20));
    await act(await openApi(), { verb: "redo" });
  }
});

test.for([{ enabled: false }, { exclude: ["/private"] }, { secrets: ["*.txt"] }])(
  "a single file is not stored against its folder's settings: %o",
  async (capture) => {
    const { base, home, turn, edit } = await twoRepositories();
    const file = join(base, "scratch/private/y.txt");
    mkdirSync(join(file, ".."), { recursive: true });
    writeFileSync(file, "before\n");
    await home.setConfig({ key: "workspaces", value: { [join(base, "scratch")]: { capture } } });
    expect(turnAsOne(await turn(() => edit(file, "before", "after")))).toMatchObject({
      files: [],
      notCovered: [{ path: file }],
    });
  },
);

test("a single file stays one, for edits and commands, when its folder becomes a project", async () => {
  const { base, home, turn, edit, bash, text } = await twoRepositories();
  const [folder, file] = [join(base, "new"), join(base, "new/a.js")];
  mkdirSync(folder);
  writeFileSync(file, "one\n");
  await turn(async () => {
    await edit(file, "one", "two");
    await bash("git init -q", folder);
    await edit(file, "two", "three");
    await bash("sed -i s/three/four/ a.js && echo b > b.js", folder);
  });
  expect((await pendingIn(home)).sort()).toEqual(["../new/b.js", file]);
  await act(home, { verb: "undo" });
  expect([text(file), existsSync(join(folder, "b.js"))]).toEqual(["one\n", false]);
});

test("what the person saves in a repository that a command merely names is not the agent's", async () => {
  const { home, turn, bash, replace, person } = await twoRepositories();
  await person("echo c > ../api/c.txt");
  await turn(() =>
    bash(`node -e "fs.readFileSync('../api/c.txt')"`, undefined, () => replace(B, "line 1\n", "mine\n")),
  );
  expect(diffAsOne(await home.diff()).files).toMatchObject([{ path: B, hunks: [{ certainty: "unsure" }] }]);
});

test("a thread, a path or a workspace is forgotten in every part", async () => {
  const { home, agent, openApi } = await twoRepositories();
  const other = await openApi();
  for (const [index, name] of ["first", "second", "third"].entries()) {
    const { turn, edit } = agent(name);
    await turn(() => edit(B, `line ${5 * index + 1}\n`, `${name}\n`));
  }
  const threadsIn = async (workspace = other) => (await workspace.status()).threads.map(({ name }) => name);
  expect(await home.forget({ what: "thread", thread: "first", dryRun: true })).toMatchObject({
    pending: [B],
  });
  await home.forget({ what: "thread", thread: "first" });
  await other.forget({ what: "thread", thread: "second" });
  expect([await threadsIn(), await threadsIn(home)]).toEqual([["third"], ["third"]]);
  expect((await home.log({ paths: [B] })).turns.map((turn) => turnAsOne(turn).files)).toMatchObject([
    [{ path: B }],
  ]);
  await home.forget({ what: "paths", paths: [B], past: true });
  expect(await pendingIn(other)).toEqual([]);
  await home.forget({ what: "workspace" });
  expect(await threadsIn()).toEqual([]);
});

test("an undo that is blocked in another part is handed over, and a commit points to what was kept there", async () => {
  const { api, home, thread, turn, edit, replace } = await twoRepositories();
  await turn(async () => {
    await edit(B, "line 1\n", "ONE\n");
    await edit(B, "line 9\n", "NINE\n");
  });
  replace(B, "ONE", "MINE");
  await home.sendFeedback({ blocked: { verb: "undo" } });
  expect((await home.takeNotice({ thread })).text).toMatch(/are in .*api[^]*b\.txt/);
  await act(home, { verb: "keep", all: true });
  expect((await home.planCommit({ verb: "commit" })).notes.join()).toContain(`-C ${api} commit`);
});

test("a project that the agent moves keeps its part", async () => {
  const machine = await withClaude();
  await machine.person("git init -q ../old");
  await machine.fire("UserPromptSubmit", { prompt: "move it" });
  await machine.bash("echo new > ../old/n.txt");
  await machine.bash("mv ../old ../new");
  await machine.fire("Stop");
  expect((await machine.attempt("undo --yes")).stdout).toMatch(/D \.\.\/new\/n\.txt/);
  expect(await machine.person("ls ../new")).toBe("");
});
