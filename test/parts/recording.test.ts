import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { turnAsOne } from "../../src/engine/views/parts.ts";
import { withClaude } from "../hooks/machine.ts";
import { numbered } from "../support/project.ts";
import { act, pendingIn, twoRepositories } from "./projects.ts";

const storesIn = (data: string) => readdirSync(join(data, "workspaces")).length;

describe("a turn covers every project that its calls may write in", () => {
  test.for([
    "cd ../api && sed -i s/1/one/ b.txt",
    "echo more >> ../api/b.txt",
    "git -C ../api rm -q b.txt",
    `node -e "fs.appendFileSync('../api/b.txt', 'more')"`,
  ])("%s", async (command) => {
    const { home, turn, bash, text } = await twoRepositories();
    const report = turnAsOne(await turn(() => bash(command)));
    expect(report).toMatchObject({
      files: [{ path: "../api/b.txt", certainty: "observed" }],
      notCovered: [],
    });
    expect((await act(home, { verb: "undo" })).result).toBe("done");
    expect(text("../api/b.txt")).toBe(numbered(20));
  });

  test("reading one starts nothing", async () => {
    const { data, turn, bash, home } = await twoRepositories();
    await turn(async () => {
      await bash("cp ../api/b.txt c.txt");
      await bash("cat ../api/b.txt > d.txt");
      await bash("(cd ../api && git log --oneline && grep -r line .) > e.txt");
    });
    expect(storesIn(data)).toBe(1);
    expect(await pendingIn(home)).toEqual(["c.txt", "d.txt", "e.txt"]);
  });

  test("a worktree inside the project is a part of its own, and what is saved at home meanwhile is the person's", async () => {
    const { person, turn, bash, path, replace, home, text } = await twoRepositories();
    await person("git worktree add -q .trees/one");
    await turn(() =>
      bash("sh -c 'echo new > new.txt'", path(".trees/one"), () => replace("a.txt", "line 3", "mine")),
    );
    expect(await pendingIn(home)).toEqual([".trees/one/new.txt"]);
    expect((await act(home, { verb: "undo" })).written).toEqual([".trees/one/new.txt"]);
    expect(text("a.txt")).toContain("mine");
  });

  test("a repository inside the project is the project's, unless that ignores it", async () => {
    const { person, turn, bash, home } = await twoRepositories();
    await person("git init -q vendor && git init -q apps/web && echo apps > .gitignore");
    const report = await turn(() => bash("echo 1 > vendor/v.txt && echo 2 > apps/web/w.txt"));
    expect(report).toMatchObject({
      files: [{ path: "vendor/v.txt" }],
      parts: [{ files: [{ path: "w.txt" }] }],
    });
    expect((await act(home, { verb: "undo" })).written.sort()).toEqual(["apps/web/w.txt", "vendor/v.txt"]);
  });

  test("a file that both the home and the repository around it see is undone once", async () => {
    const project = await twoRepositories();
    await project.person("git init -q inner && echo one > inner/i.txt");
    const inner = await project.open(project.path("inner"));
    const [thread, command] = ["agent", "sed -i s/one/two/ i.txt && echo more >> ../a.txt"];
    await inner.beginTurn({ thread, calls: true });
    await inner.beginCall({ thread, id: "1", tool: "Bash", command, attended: {} });
    await project.person(`cd inner && ${command}`);
    await inner.endCall({ thread, id: "1" });
    await inner.endTurn({ thread });
    expect(await act(inner, { verb: "undo" })).toMatchObject({
      result: "done",
      written: ["i.txt", "../a.txt"],
    });
  });

  test("each part is under its own workspace's settings", async () => {
    const { api, turn, edit, bash, home, openApi } = await twoRepositories();
    const other = await openApi();
    await other.setConfig({ key: "capture.exclude", value: ["*.csv"], workspace: true });
    const report = turnAsOne(await turn(() => bash("echo 1 > x.csv && echo 1 > ../api/y.csv")));
    expect(report).toMatchObject({ files: [{ path: "x.csv" }], notCovered: [{ path: "../api/y.csv" }] });

    await other.setConfig({ key: "capture.enabled", value: false, workspace: true });
    const unrecorded = await turn(() => edit("../api/b.txt", "line 1", "one"));
    expect(unrecorded.notCovered).toMatchObject([{ path: join(api, "b.txt") }]);
    expect((await act(home, { verb: "undo" })).result).toBe("refused");
  });

  test("a guest's turn ends with the next prompt if its own end was missed", async () => {
    const { home, thread, edit, openApi } = await twoRepositories();
    await home.beginTurn({ thread });
    await edit("../api/b.txt", "line 1", "one");
    const api = await openApi();
    expect((await api.status()).threads).toMatchObject([{ name: "claude-1", running: true }]);
    await home.beginTurn({ thread });
    expect((await api.status()).threads).toMatchObject([{ running: false }]);
  });
});

describe("a single file outside any project", () => {
  test("is stored when an edit tool names it, and nothing beside it is", async () => {
    const { base, turn, edit, home, thread, text, replace, data } = await twoRepositories();
    const [profile, made] = [join(base, "home/.profile"), join(base, "home/.config/tool/rc")];
    writeFileSync(profile, numbered(20));
    writeFileSync(join(base, "home/.netrc"), "password hunter2hunter2\n");
    await turn(async () => {
      await edit(profile, "line 2\n", "two\n");
      await home.beginCall({ thread, id: "write", tool: "Write", paths: [made] });
      mkdirSync(join(made, ".."), { recursive: true });
      writeFileSync(made, "new\n");
      await home.endCall({ thread, id: "write" });
    });
    replace(profile, "line 15", "mine");
    expect(await pendingIn(home)).toEqual([made, profile]);
    const stored = readdirSync(join(data, "workspaces"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
      .join();
    expect([stored.includes(".profile"), stored.includes(".netrc")]).toEqual([true, false]);

    expect((await act(home, { verb: "undo" })).result).toBe("done");
    expect(text(profile)).toBe(numbered(20).replace("line 15", "mine"));
    expect(existsSync(join(base, "home/.config"))).toBe(false);
    await act(home, { verb: "redo" });
    expect(text(made)).toBe("new\n");
  });

  test("a secret one is sealed", async () => {
    const { base, turn, edit, home } = await twoRepositories();
    const npmrc = join(base, "home/.npmrc");
    writeFileSync(npmrc, "token=first-secret-value\n");
    await turn(() => edit(npmrc, "first", "second"));
    const diff = await home.diff({ context: 3 });
    expect(diff.parts).toMatchObject([{ files: [{ kind: "sealed" }] }]);
    expect(JSON.stringify(diff)).not.toContain("secret-value");
  });

  test.for([".claude/plans/plan.md", ".claude/projects/p/memory/MEMORY.md", ".gemini/tmp/abc/plan.md"])(
    "%s is the agent's own, and is neither stored nor warned of",
    async (name) => {
      const { base, data, turn, edit } = await twoRepositories();
      const path = join(base, "home", name);
      mkdirSync(join(path, ".."), { recursive: true });
      writeFileSync(path, "plan\n");
      expect(turnAsOne(await turn(() => edit(path, "plan", "done")))).toMatchObject({
        files: [],
        notCovered: [],
      });
      expect(storesIn(data)).toBe(1);
    },
  );
});

test("through an agent's hooks: the line at the turn's end, the diff, the undo and the notice all take in both", async () => {
  const machine = await withClaude({ "a.txt": "a\n" });
  await machine.person("git init -q ../api && echo b > ../api/b.txt");
  await machine.fire("UserPromptSubmit", { prompt: "change both" });
  await machine.bash("echo more >> a.txt && echo more >> ../api/b.txt");
  expect((await machine.fire("Stop")).stdout).toContain("2 files changed, +2 -0");

  const piped = await machine.keepundo("diff");
  expect(piped.stdout).not.toContain("b.txt");
  expect(piped.stderr).toContain(`keepundo -C ${join(machine.base, "api")} diff`);
  expect(await machine.json("diff")).toMatchObject({
    files: [{ path: "a.txt" }],
    parts: [{ files: [{ path: "b.txt" }] }],
  });
  expect((await machine.keepundo("diff --stat")).stdout).toMatch(/a\.txt[^]*\.\.\/api\/b\.txt[^]*2 files/);
  expect((await machine.keepundo("status")).stdout).toMatch(/2 files pending[^]*1 file of those in .*api/);

  expect((await machine.keepundo("undo --yes")).stdout).toContain("2 files written");
  expect(await machine.person("cat a.txt ../api/b.txt")).toBe("a\nb\n");
  const { stdout } = await machine.fire("UserPromptSubmit", { prompt: "go on" });
  expect(stdout).toMatch(/a\.txt: changed[^]*are in .*api[^]*b\.txt: changed/);

  rmSync(join(machine.base, "api"), { recursive: true });
  expect((await machine.keepundo("redo --yes")).stdout).toContain("1 file written");
  expect((await machine.keepundo("undo --turn 1 --yes")).stdout).toContain("where it worked too, is gone");
});
