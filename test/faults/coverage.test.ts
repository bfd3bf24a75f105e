import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aProject, type Project } from "../support/project.ts";

const SECRETS = /hunter2|swordfish/;

function storedBytes({ data }: Project) {
  const files = readdirSync(data, { recursive: true, encoding: "utf8" }).map((name) => join(data, name));
  return files.map((file) => (statSync(file).isFile() ? readFileSync(file, "latin1") : "")).join("");
}

test.each([
  ["edited", "echo KEY=swordfish > .env"],
  ["deleted", "rm .env"],
  ["moved to a harmless name", "mv .env notes.txt"],
])(
  "an ignored .env that is %s comes back, and its content is never shown or stored plain",
  async (_, script) => {
    const project = await aProject({ ".gitignore": ".env\n", ".env": "KEY=hunter2\n" }, { git: true });
    const { stdout, stderr } = await project.turn(script);
    let output = stdout + stderr;
    for (const command of [
      "diff",
      "diff --json",
      "log",
      "log --json",
      "status --json",
      "events --json",
      "blame .env",
      "undo --dry-run --json",
      "undo --yes",
    ]) {
      const result = await project.attempt(command);
      output += result.stdout + result.stderr;
    }
    expect(project.read(".env")).toBe("KEY=hunter2\n");
    expect(output).toContain(".env");
    expect(output).not.toMatch(SECRETS);
    expect(storedBytes(project)).not.toMatch(SECRETS);
  },
);

test("secrets are known by name, by content and by setting, and shown only on request", async () => {
  const project = await aProject({
    ".env.example": "A=1\n",
    ".env.local": "A=1\nB=1\n",
    deploy: "-----BEGIN OPENSSH PRIVATE KEY-----\n",
    "vault.yml": "a\n",
  });
  await project.keepundo(["config", "set", "capture.secrets", '["vault.yml"]']);
  await project.turn("for name in .e* d* v*; do echo added >> $name; done");
  const kinds = (await project.json("diff")).files.map(({ kind }: { kind: string }) => kind);
  expect(kinds).toEqual(["sealed", "sealed", "sealed", "text"]);
  expect((await project.keepundo("diff --reveal .env.local")).stdout).toContain(" B=1\n+added");
});

test("capture.exclude wins over secrets and tracked files, and capture.include reaches into an ignored folder", async () => {
  const project = await aProject(
    { ".gitignore": "out/\n", "tracked.txt": "1\n", "out/keep/a": "1\n", "out/b": "1\n" },
    { git: true },
  );
  project.write(".env", "1\n");
  project.write(
    "../data/config.json",
    '{ "capture": { "exclude": [".env", "tracked.txt"], "include": ["out/keep/**"] } }',
  );
  await project.turn(
    "for name in .e* tracked.txt out/keep/a $(ls out/b); do echo 2 > $name; done; echo new > out/keep/c",
  );
  expect(await project.pending()).toEqual(["out/keep/a", "out/keep/c"]);
});

test("a change of ignore rules deletes no file that was there before", async () => {
  const project = await aProject({
    ".gitignore": "*.log\nbuild/\n",
    "old.log": "log\n",
    "build/out.js": "out\n",
    "src/a.txt": "a\n",
  });
  await project.turn("echo src/ > .gitignore; echo more >> src/a.txt");
  expect(await project.pending()).toEqual([".gitignore", "src/a.txt"]);
  await project.turn("true");
  await project.keepundo("undo --turn 1 --yes");
  expect(["old.log", "build/out.js", "src/a.txt"].map(project.read)).toEqual(["log\n", "out\n", "a\n"]);
  await project.keepundo("restore 1 --yes");
  expect(["old.log", "build/out.js", "src/a.txt"].map(project.read)).toEqual(["log\n", "out\n", "a\n"]);
});

test("a file that has become ignored leaves coverage when the next turn starts", async () => {
  const project = await aProject({ "cache/a": "1\n", "b.tmp": "1\n" });
  await project.turn("true");
  project.write(".gitignore", "cache/\n*.tmp\n");
  await project.turn("echo 2 > cache/a; echo 2 > b.tmp");
  expect(await project.pending()).toEqual([]);
});

test("ignored files that a turn moved into view go back if they were stored, and otherwise stay", async () => {
  const project = await aProject({
    ".gitignore": "build/\n*.db\n",
    "build/out.js": "out\n",
    "dev.db": "data\n",
  });
  await project.turn("mv build public; mv dev.db data.txt");
  await project.keepundo("undo --yes");
  expect([project.read("public/out.js"), project.read("dev.db")]).toEqual(["out\n", "data\n"]);
});

test("coverage agrees with git on nested, negated and global rules", async () => {
  const names = [
    "a.o",
    "keep.o",
    "sub/b.o",
    "sub/build/x",
    "build/x",
    "sub/deep/only",
    "sub/only",
    "s [1]/tmp",
    "s [1]/in/tmp",
    "x.swp",
    "local",
    "sub/#a",
    "doc/a/b.md",
  ];
  const project = await aProject(
    {
      ".gitignore": "\ufeff*.o\r\n!keep.o\r\nbuild/\r\ndoc/**/*.md\r\n",
      "sub/.gitignore": "!build/\n/only\n\\#a\n",
      "s [1]/.gitignore": "tmp\n",
      "../home/ignore": "*.swp\n",
    },
    { git: true },
  );
  await project.person("git config --global core.excludesFile '~/ignore'; echo local >> .git/info/exclude");
  await project.keepundo("turn start -t agent");
  for (const name of names) project.write(name, name);
  const untracked = await project.person("git ls-files -z --others --exclude-standard");
  expect(await project.pending()).toEqual(untracked.split("\0").filter(Boolean).sort());
});

test("dependencies and special files are left out, said so, and a lock file brings a reminder", async () => {
  const project = await aProject({ "package-lock.json": "{}\n" });
  const { stderr } = await project.turn(
    "mkdir -p node_modules/x; echo 1 > node_modules/x/i.js; mkfifo pipe; echo >> package-lock.json",
  );
  expect(stderr).toMatch(
    /node_modules: not covered.*\n.*pipe: not covered|pipe: not covered.*\n.*node_modules: not covered/,
  );
  expect((await project.keepundo("undo --yes")).stdout).toContain("reinstall");
  expect(project.exists("node_modules/x/i.js")).toBe(true);
});

test("nested repositories and submodules are restored, and every .git is untouched", async () => {
  const project = await aProject({ "../lib/a.txt": "lib\n" }, { git: true });
  await project.person(`(cd ../lib; git init -q; git add .; git commit -qm lib); git -c protocol.file.allow=always submodule -q add ../lib module
    git clone -q ../lib cloned; git init -q bare; echo bare > bare/a.txt`);
  const state = "find . -path '*/.git*' -type f | sort | xargs cksum";
  const before = await project.person(state);
  await project.turn("echo x >> module/a.txt; rm cloned/a.txt; echo x > bare/a.txt; echo x > bare/new");
  await project.keepundo("undo --yes");
  expect(["module/a.txt", "cloned/a.txt", "bare/a.txt"].map(project.read)).toEqual([
    "lib\n",
    "lib\n",
    "bare\n",
  ]);
  expect([await project.person(state), project.exists("bare/new")]).toEqual([before, false]);
});

test("a linked worktree is not covered by its parent", async () => {
  const project = await aProject({ "a.txt": "a\n" }, { git: true });
  await project.turn("git worktree add -q side; echo x >> side/a.txt");
  expect(await project.pending()).toEqual([]);
});

test("a step in a nested workspace has the same author in both", async () => {
  const project = await aProject({ "a.txt": "a\n" }, { git: true });
  await project.person("git init -q inner; echo one > inner/b.txt");
  await project.keepundo("checkpoint");
  await project.keepundo(["run", "-C", "inner", "-t", "inside", "--", "sh", "-c", "echo two >> b.txt"]);
  await project.turn("echo three >> inner/b.txt", "outside");
  for (const command of ["blame inner/b.txt", "blame -C inner b.txt"]) {
    const authors = (await project.json(command)).lines.map(({ author = "" }) =>
      author.replace(/ in .*/, ""),
    );
    expect(authors.at(1)).toContain("turn 1 of inside");
    expect(authors.at(2)).toContain("turn 1 of outside");
  }
});

test("an edit tool covers the ignored file that it names, and what a command writes outside any project is named as not covered", async () => {
  const project = await aProject({ ".gitignore": "out/\n", "out/a.js": "one\n", "out/b.js": "one\n" });
  const workspace = await project.open();
  const thread = "agent";
  await workspace.beginTurn({ thread, calls: true });
  for (const path of ["out/a.js", "out/new/c.js"]) {
    await workspace.beginCall({ thread, id: path, tool: "write", paths: [path] });
    project.write(path, "two\n");
    await workspace.endCall({ thread, id: path });
  }
  await workspace.beginCall({ thread, id: "command", tool: "shell", reaches: ["../elsewhere.txt"] });
  project.write("../elsewhere.txt", "two\n");
  await workspace.endCall({ thread, id: "command" });
  const { notCovered } = await workspace.endTurn({ thread });
  expect(notCovered).toEqual([
    { path: join(project.base, "elsewhere.txt"), reason: "not covered: outside the workspace" },
  ]);
  expect((await workspace.apply(await workspace.plan({ verb: "undo" }))).result).toBe("partial");
  expect([project.read("out/a.js"), project.exists("out/new"), project.read("out/b.js")]).toEqual([
    "one\n",
    false,
    "one\n",
  ]);
});

test("a home folder is refused, and the command still runs", async () => {
  const project = await aProject();
  const { stdout, stderr } = await project.keepundo(["run", "-C", project.env.HOME!, "--", "echo", "ran"]);
  expect([stdout, stderr]).toEqual(["ran\n", expect.stringMatching(/not protected.*home folder/)]);
  expect((await project.json(["status", "-C", project.env.HOME!])).capture).toMatchObject({
    on: false,
    reason: expect.stringContaining("home"),
  });
});

test("a file over the limit is a named skip, and is never deleted", async () => {
  const project = await aProject({ "a.txt": "a\n", "grows.bin": "small" });
  await project.keepundo("turn start -t agent");
  for (const name of ["new.bin", "grows.bin"]) {
    project.write(name, "");
    truncateSync(project.path(name), 101 * 2 ** 20);
  }
  project.write("a.txt", "b\n");
  expect((await project.keepundo("turn end")).stdout).toContain(
    "new.bin: not covered: over the 100 MB limit",
  );
  const { code, stdout } = await project.attempt("undo --yes");
  expect([code, project.read("a.txt"), project.exists("new.bin")]).toEqual([3, "a\n", true]);
  expect(stdout).toMatch(/Left as they are:[^]*grows.bin/);
});

test("a large folder outside git needs the user's say before an agent's hooks capture it", async () => {
  const project = await aProject();
  for (let index = 0; index < 6; index++) {
    project.write(`${index}.bin`, "");
    truncateSync(project.path(`${index}.bin`), 90 * 2 ** 20);
  }
  const workspace = await project.open();
  const thread = { agent: "claude", session: "1" };
  expect((await workspace.beginTurn({ thread })).gaps).toEqual([expect.stringContaining("more than 500 MB")]);
  expect((await workspace.status()).capture.on).toBe(false);
  await workspace.checkpoint();
  expect((await workspace.beginTurn({ thread })).gaps).toEqual([]);
});

test("capture can be switched off for one workspace or for the user", async () => {
  const project = await aProject({ "a.txt": "a\n", "../other/b.txt": "b\n" });
  await project.keepundo("config set capture.enabled false --workspace");
  expect((await project.turn("echo b > a.txt")).stderr).toContain("not protected");
  expect([
    (await project.json("status")).capture.on,
    (await project.json("status -C ../other")).capture.on,
  ]).toEqual([false, true]);
  await project.keepundo("config unset capture.enabled --workspace");
  expect((await project.attempt("undo --yes")).code).toBe(3);
  expect((await project.attempt("restore 1 --yes")).stderr).toContain("no checkpoint before turn 1");
  await project.keepundo("config set capture.enabled false");
  expect((await project.json("status -C ../other")).capture.on).toBe(false);
});

test.runIf(process.platform !== "win32")(
  "a file that was moved in from an ignored folder goes only after a look",
  async () => {
    const project = await aProject({ ".gitignore": "data/\n", "data/photo": "the only copy\n" });
    await project.turn("mv $(ls -d d*/*) photo");
    expect(await project.attempt("undo --yes")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("may be the only copy"),
    });
    expect(project.exists("photo")).toBe(true);
  },
);

test("a secret that is moved and added to stays sealed", async () => {
  const project = await aProject({ ".env": "KEY=hunter2\n" });
  await project.turn("mv .env old.txt; echo MORE=1 >> old.txt");
  expect((await project.keepundo("diff")).stdout + storedBytes(project)).not.toMatch(SECRETS);
});

test("without its key a secret is left, and with the key back it is undone", async () => {
  const project = await aProject({ ".env": "KEY=hunter2\n" });
  await project.turn("echo KEY=swordfish > .env");
  await project.keepundo("stop");
  await project.person("mv ../data/seal.key ..; touch .env");
  expect(await project.attempt("undo --yes")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("seal.key"),
  });
  await project.keepundo("stop");
  await project.person("mv ../seal.key ../data");
  await project.keepundo("undo --yes");
  expect(project.read(".env")).toBe("KEY=hunter2\n");
});
