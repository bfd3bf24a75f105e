import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aRepository, edited, paths } from "./repository.ts";

const UNADDABLE = `echo log > x.log; echo KEY=hidden > .env; echo pem-text > id.pem; git add -f x.log id.pem
  git init -q inner; echo i > inner/i.txt; git -C inner add .; git -C inner commit -qm inner; truncate -s 101M big.bin`;

const LISTING =
  "find . -name .git -prune -o -printf '%p %y %m\\n' | sort; cat a.txt .env id.pem; git status --porcelain; git log --format=%H; git diff --cached; git -C inner log";

test("two worktrees are merged one after the other, and nothing that must not be added is added or lost", async () => {
  const project = await aRepository({ "mine.txt": "mine\n" });
  const one = await project.worktree(
    "one",
    `sed -i 's/^line 2$/one/' a.txt; echo n > new.txt; ${UNADDABLE}`,
    "Say one",
  );
  await project.worktree("two", "sed -i 's/^line 28$/two/' a.txt; git commit -qam 'Say two'");
  await project.worktree("three", "sed -i 's/^line 2$/three/' a.txt");
  await project.person("echo staged >> mine.txt; git add mine.txt; echo dirty >> mine.txt");
  expect((await project.main.stranded({ worktree: "two" })).warning).toContain("not on main");

  const objects = await project.person("git count-objects");
  const plan = await project.main.planWorktree({ way: "merge", worktree: "one" });
  expect([paths(plan.files), plan.message]).toEqual([["a.txt", "new.txt"], "Say one"]);
  expect(paths(plan.left)).toEqual([".env", "big.bin", "id.pem", "inner", "x.log"]);
  expect(await project.person("git count-objects")).toBe(objects);
  await project.main.applyWorktree(plan);
  expect((await project.out("merge", "two")).result).toBe("done");
  expect(project.read("a.txt")).toBe(edited({ 2: "one", 28: "two" }));
  expect(
    await project.person(
      "git ls-files; git status --porcelain; git log -1 --format=%s; git branch --format='%(refname:short)'",
    ),
  ).toBe(".gitignore\na.txt\nmine.txt\nnew.txt\nMM mine.txt\nMerge branch 'two'\nmain\nthree\n");
  expect(await project.person("git show HEAD:mine.txt :mine.txt")).toBe("mine\nmine\nstaged\n");
  expect(existsSync(one.root)).toBe(false);

  const state = await project.gitState();
  const { result, left } = await project.out("merge", "three");
  expect([result, left]).toEqual([
    "refused",
    [{ path: "a.txt", reason: "both changed the same lines, from line 2" }],
  ]);
  expect(await project.gitState()).toBe(state);

  await project.main.recoverWorktree({ worktree: "one" });
  expect(await one.sh("cat x.log .env id.pem inner/i.txt; wc -c < big.bin")).toBe(
    "log\nKEY=hidden\npem-text\ni\n105906176\n",
  );
});

test("a failing hook leaves both sides as they were, and a checkout carries dirty work along", async () => {
  const project = await aRepository({ "mine.txt": "mine\n" });
  const work = await project.worktree(
    "work",
    "sed -i 's/^line 2$/new/' a.txt; git add a.txt; echo n > new.txt",
  );
  await project.person(
    "git commit -q --allow-empty -m moved; echo dirty >> mine.txt; echo s > staged.txt; git add staged.txt",
  );
  const state = async () => [
    await project.gitState(),
    await work.sh("git status --porcelain"),
    project.read("a.txt"),
    paths((await work.workspace.diff()).files),
  ];
  const before = await state();
  for (const [hook, way] of [
    ["pre-commit", "merge"],
    ["pre-merge-commit", "merge"],
    ["post-checkout", "checkout"],
  ] as const) {
    await project.person(
      `printf '#!/bin/sh\\necho ${hook} says no; exit 1' > .git/hooks/${hook}; chmod +x .git/hooks/${hook}`,
    );
    await expect(project.out(way, "work")).rejects.toThrow(`${hook} says no`);
    if (hook === "post-checkout") await expect(project.main.newWorktree()).rejects.toThrow("says no");
    expect(await state()).toEqual(before);
    await project.person(`rm .git/hooks/${hook}`);
  }

  expect((await project.out("checkout", "work", { message: "Mine" })).result).toBe("done");
  expect(
    await project.person(
      "git branch --show-current; git log -1 --format=%s; git status --porcelain; cat new.txt",
    ),
  ).toBe("work\nMine\n M mine.txt\nA  staged.txt\nn\n");
  expect((await project.main.worktrees()).worktrees).toEqual([]);
});

test.each([
  ["passes", "exit 0", "Merge branch 'work'"],
  ["fails", "echo no; exit 1", "moved"],
])("staged work stays staged if we are killed in a merge's hook, which %s", async (_, ending, subject) => {
  const project = await aRepository({ "mine.txt": "mine\n" });
  await project.worktree("work", "sed -i 's/^line 2$/new/' a.txt; echo n > new.txt");
  await project.person("git commit -q --allow-empty -m moved; echo staged >> mine.txt; git add mine.txt");
  const { daemon } = await project.json("status");
  project.write(
    ".git/hooks/pre-merge-commit",
    `#!/bin/sh\nrm "$0"; ps -o pgid= -p $$ > ../git; kill -9 ${daemon.pid}; sleep 0.2; ${ending}\n`,
  );
  await project.person("chmod +x .git/hooks/pre-merge-commit");
  expect((await project.attempt("worktree merge work --yes")).code).not.toBe(0);
  await expect
    .poll(() => project.person("ps -o stat= -p $(cat ../git) | grep -v Z || true"), { timeout: 15_000 })
    .toBe("");
  const state = () => project.person("git log -1 --format=%s; git status --porcelain");
  expect([await state(), project.exists(".git/MERGE_HEAD")]).toEqual([`${subject}\nM  mine.txt\n`, false]);
  await project.keepundo("worktree merge work --yes");
  expect([await state(), project.read("new.txt")]).toEqual(["Merge branch 'work'\nM  mine.txt\n", "n\n"]);
});

test("git is never left to overwrite work in the main workspace, or to merge into nothing", async () => {
  const project = await aRepository();
  const work = await project.worktree(
    "work",
    "echo x >> a.txt; echo theirs > kept.log; git add -f kept.log; git commit -qam log",
  );
  await project.person("sed -i 1d a.txt; echo ours > kept.log");
  for (const way of ["merge", "checkout"] as const)
    expect(paths((await project.out(way, "work")).plan.conflicts)).toEqual(["a.txt", "kept.log"]);
  await project.person("git checkout -q --detach");
  expect((await project.out("merge", "work")).plan.refusal?.message).toContain("no branch");
  await project.person("git checkout -q --orphan unborn");
  await expect(project.main.newWorktree()).rejects.toThrow("no commit");
  expect((await project.out("checkout", "work")).result).toBe("refused");
  await work.workspace.beginTurn({ thread: "work" });
  await expect(project.out("discard", "work")).rejects.toMatchObject({ code: "busy" });
  expect(project.read("kept.log")).toBe("ours\n");
});

test("worktrees that start at once get a folder and a branch each, and take none that exists", async () => {
  const project = await aRepository();
  await project.person("git branch Sh-1/old");
  const made = await Promise.all([1, 2, 3].map(() => project.main.newWorktree({ program: "sh" })));
  expect(made.map(({ thread }) => thread).sort()).toEqual(["sh-1-2", "sh-1-3", "sh-1-4"]);
  expect(made.map(({ root }) => existsSync(join(root, "a.txt")))).toEqual([true, true, true]);
});

test("what discard removes comes back whole after git gc, with its threads", async () => {
  const project = await aRepository();
  const work = await project.worktree(
    "work",
    `echo c >> a.txt; git commit -qam unmerged; echo staged >> a.txt; git add a.txt; sed -i '$d' a.txt; ${UNADDABLE}`,
  );
  const before = await work.sh(LISTING);
  const { saved, plan } = await project.out("discard", "work");
  expect(plan.notes[0]).toContain("big.bin, inner");
  expect(await project.person("git branch --format='%(refname:short)'; git worktree list | wc -l")).toBe(
    "main\n1\n",
  );
  expect(
    (
      await project.exec("grep", [
        "-rlE",
        "KEY=hidden|pem-text",
        "--exclude=big.bin",
        join(saved!.files, ".."),
      ])
    ).stdout,
  ).toBe("");

  await project.person("git reflog expire --expire=now --all; git gc -q --prune=now; git branch work");
  expect((await project.main.recoverWorktree()).branch).toBe("work-recovered");
  expect(await work.sh(LISTING)).toBe(before);
  expect((await project.main.worktrees()).worktrees[0]?.threads[0]?.name).toBe("work");
  expect(await project.person("git for-each-ref refs/keepundo")).toBe("");
});

test("a recovery that was cut short is finished, and leaves alone a worktree that has taken the name in git", async () => {
  const project = await aRepository();
  const work = await project.worktree("work", "echo n > new.txt; git add new.txt");
  const { saved } = await project.out("discard", "work");
  await project.person(
    `git worktree add -q --detach ../work; mv ${saved!.files}/../git .git/worktrees/work-${saved!.id}`,
  );
  await project.main.recoverWorktree();
  expect(await work.sh("git status -sb")).toBe("## work\nA  new.txt\n");
  expect((await project.main.worktrees()).worktrees).toHaveLength(2);
});

test.runIf(process.platform === "linux")(
  "others' worktrees get the same ways out: inside the project, detached, or on another disk",
  async () => {
    const project = await aRepository();
    const disk = mkdtempSync("/dev/shm/ku-");
    onTestFinished(() => rmSync(disk, { recursive: true }));
    expect(statSync(disk).dev).not.toBe(statSync(project.base).dev);
    await project.person(`git worktree add -q -b agent .claude/worktrees/inside; git worktree add -q --detach ../loose
    git worktree add -q ${disk}/far; git worktree lock ${disk}/far
    echo i > .claude/worktrees/inside/i.txt; echo l > ../loose/l.txt; cd ${disk}/far; echo f > f.txt; ${UNADDABLE}; rm big.bin; ln -s nowhere link`);
    await project.out("apply", "inside");
    await project.person("git add i.txt; git commit -qm applied");
    expect(await project.main.stranded({ worktree: "inside" })).toEqual({});
    await project.out("merge", "inside");
    await project.out("checkout", "loose");
    expect(await project.person("git branch --show-current; git branch --list agent; cat l.txt")).toBe(
      "loose\n  agent\nl\n",
    );

    const before = await project.person(`cd ${disk}/far; ${LISTING}`);
    await expect(project.out("discard", "far")).rejects.toThrow("locked");
    await project.out("discard", "far", { now: true });
    expect(existsSync(`${disk}/far`)).toBe(false);
    await project.main.recoverWorktree();
    expect(await project.person(`cd ${disk}/far; ${LISTING}`)).toBe(before);
  },
);
