import { expect, test } from "vitest";
import { mergeBesideStaged } from "../../src/git/merge.ts";
import { aProject, numbered } from "../support/project.ts";
import { aRepository } from "./story.ts";

const WAIT = { timeout: 15_000 };
const LINES = numbered(20);

/** The daemon has been killed while the hook of `commit --turn 1` runs. The hook ends with `code` once `../go` is there. */
async function killedDuringHook(code: number) {
  const project = await aProject({ a: "a\n", b: "b\n" }, { git: true });
  await project.turn("echo agent >> a");
  project.write(
    ".git/hooks/pre-commit",
    `#!/bin/sh\nrm "$0"; echo $PPID > ../git; kill -9 $(ps -o ppid= -p $PPID)\nuntil [ -e ../go ]; do sleep 0.02; done; exit ${code}\n`,
  );
  await project.person("chmod +x .git/hooks/pre-commit; echo mine >> b; git add b");
  expect((await project.attempt("commit --turn 1 -m agent")).code).not.toBe(0);
  return {
    ...project,
    async endHook() {
      project.write("../go", "");
      await expect
        .poll(() => project.person("ps -o stat= -p $(cat ../git) | grep -v Z || true"), WAIT)
        .toBe("");
    },
  };
}

test("a commit whose daemon is killed in a hook is never reversed, and keeps its hunks", async () => {
  const project = await killedDuringHook(0);
  expect((await project.json("commit --turn 1 -m again")).error.code).toBe("busy");
  await project.endHook();
  // No command of ours has run since git ended.
  await project.person("git commit -qm mine");
  expect(await project.person("git log --format=%s; git show HEAD:a; git status --porcelain")).toBe(
    "mine\nagent\nfirst\na\nagent\n",
  );
  expect(await project.pending()).toEqual([]);
  expect(await project.person("git status --porcelain")).toBe("");
});

test("if that hook then fails, nothing stays staged or kept, and the commit can be made again", async () => {
  const project = await killedDuringHook(1);
  await project.endHook();
  expect(await project.pending()).toEqual(["a"]);
  expect(await project.person("git status --porcelain")).toBe(" M a\nM  b\n");
  expect((await project.keepundo("commit --turn 1 -m agent")).stdout).toContain("Committed 1 file");
  expect(await project.person("git status --porcelain")).toBe("M  b\n");
});

test("a hook that fails leaves the index as it was, even if a capture looks meanwhile", async () => {
  const repo = await aRepository({ a: LINES });
  await repo.agent("echo agent >> a; echo new > new; git add -N new");
  await repo.person("perl -pi -e 's/^line 2$/mine/' a; printf 'y\\nn\\n' | git add -p a");
  const state = "git status --porcelain; git ls-files --stage";
  const before = await repo.person(state);
  await repo.hook("pre-commit", "touch ../started; until [ -e ../go ]; do sleep 0.02; done; exit 1");
  const committing = repo.commit({ turn: 1 }).catch((error: unknown) => error);
  await expect.poll(() => repo.exists("../started"), WAIT).toBe(true);
  expect((await repo.workspace.diff()).files).toHaveLength(2);
  repo.write("../go", "");
  expect(await committing).toMatchObject({ code: "git-failed" });
  expect([await repo.person(state), (await repo.workspace.diff()).files.length]).toEqual([before, 2]);
});

test.each([
  ["git switch -qc other", "other"],
  ["git switch -q --detach", "a detached HEAD"],
])("`%s` during a hook leaves no commit anywhere", async (command, named) => {
  const repo = await aRepository({ a: "a\n" });
  await repo.agent("echo 1 >> a");
  await repo.hook("pre-commit", `env -u GIT_INDEX_FILE ${command}`);
  await expect(repo.commit({ turn: 1 })).rejects.toMatchObject({
    code: "stale",
    message: expect.stringContaining(`switched to ${named}`),
  });
  expect(await repo.person("git log --all HEAD --format=%s; git status --porcelain")).toBe("first\n M a\n");
  expect((await repo.workspace.diff()).files).toHaveLength(1);
});

test("a switch after the commit does not take it back", async () => {
  const repo = await aRepository({ a: "a\n" });
  await repo.agent("echo 1 >> a");
  await repo.hook("post-commit", "env -u GIT_INDEX_FILE git switch -qc other");
  expect(await repo.commit({ turn: 1 })).toMatchObject({ result: "done", notes: [] });
  expect([await repo.shown("a", "main"), await repo.person("git status --porcelain")]).toEqual([
    "a\n1\n",
    "",
  ]);
});

test("a pending hunk that a hook adds to the commit stays pending, and the output says so", async () => {
  const repo = await aRepository({ a: LINES });
  await repo.agent("perl -pi -e 's/^line 2$/kept/' a");
  await repo.agent("echo pending >> a");
  await repo.hook("pre-commit", "git diff --cached --name-only | xargs git add");
  expect((await repo.commit({ turn: 1 })).notes).toEqual([
    "A hook changed what was committed: a.",
    "The commit holds hunks of a that nobody has reviewed. They stay pending.",
  ]);
  await repo.person("git status; git commit -q --no-verify --allow-empty -m later");
  expect((await repo.workspace.diff()).files).toMatchObject([{ path: "a", added: 1, removed: 0 }]);
  expect(await repo.person("git status --porcelain")).toBe("");
});

test("a merge beside staged work is in the index before its hooks run, and leaves it if they fail", async () => {
  const repo = await aRepository({ a: "a\n", b: "b\n" });
  await repo.person(`git switch -qc side; echo side >> a; git commit -qam side; git switch -q main
    git commit -q --allow-empty -m main; echo mine >> b; git add b`);
  const [head = "", side = ""] = (await repo.person("git rev-parse main side")).split("\n");
  await repo.hook("pre-merge-commit", "env -u GIT_INDEX_FILE git show :a; exit 1");
  await expect(mergeBesideStaged({ env: repo.env, cwd: repo.root }, head, side, "Merge")).rejects.toThrow(
    /a\nside/,
  );
  expect(await repo.person("git status --porcelain")).toBe("M  b\n");
});
