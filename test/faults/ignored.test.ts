import { readlinkSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import type { Shell } from "../../src/policy/index.ts";
import { aStory, bytesIn } from "../retention/story.ts";
import { aProject } from "../support/project.ts";

const FILES = {
  ".gitignore": "*.local\n*.db\n*.log\n/data/\nd/data/\ndist/\nnode_modules/\n",
  "x.local": "a\n",
  "dev.db": "rows\n",
  "dev.log": "started\n",
  "data/one.csv": "1\n",
  "data/out/two.csv": "2\n",
  "d/readme.txt": "d\n",
  "d/data/photo": "the only copy\n",
  "dist/app.js": "built\n",
  "node_modules/x/index.js": "installed\n",
};

/** An agent whose calls are reported, beside a person. */
async function anAgent(files: Record<string, string> = {}) {
  const story = await aStory({ ...FILES, ...files }, { git: true });
  const { workspace } = story;
  const thread = "agent";
  return {
    ...story,
    /** One turn of one call. It says that it runs `command`, and `script` is what happens. */
    async runs(command: string, script = command, cwd?: string, shell?: Shell) {
      await workspace.beginTurn({ thread, calls: true });
      await workspace.beginCall({ thread, id: "1", tool: "bash", command, shell, attended: { cwd } });
      await story.person(script);
      await workspace.endCall({ thread, id: "1" });
      return workspace.endTurn({ thread });
    },
    picture: () => story.person("find . -name .git -prune -o -type f -print | sort | xargs cksum"),
  };
}

test.each([
  ["mv x.local x.txt && sed -i s/a/b/ x.txt"],
  ["cp -r d e && rm -r d"],
  ["rm -rf data dev.db dev.log"],
  ["sed -i s/a/b/ x.local; echo 3 > data/one.csv"],
  ["cp d/readme.txt dev.db"],
  ["cd data && rm *.csv && : > out/two.csv"],
  ["find . -name '*.csv' -delete"],
  ["git clean -qfdx -e node_modules -e dist"],
  ["ls data/*.csv | xargs rm"],
  ["grep -rl only d | xargs sed -i s/only/last/"],
  ["gzip x.local"],
  ["gzip -r data"],
  ["mv x.local y.local"],
  ["mv data/one.csv data/first.csv && mv data/out data/in"],
  ["sqlite3 dev.db 'DELETE FROM users'", ": > dev.db"],
  ["python3 tidy.py data/one.csv", "echo 0 > data/one.csv"],
  ["npm run reset", "rm dev.db; echo fresh > dev.db"],
])("ignored files come back after `%s`, and go again with redo", async (command, script?: string) => {
  const agent = await anAgent({ "package.json": '{ "scripts": { "reset": "rm dev.db && node seed.js" } }' });
  const before = await agent.picture();
  expect((await agent.runs(command, script)).notCovered).toEqual([]);
  const after = await agent.picture();
  expect(after).not.toBe(before);
  await agent.workspace.beginTurn({ thread: "another" });
  await agent.workspace.endTurn({ thread: "another" });
  expect((await agent.act({ verb: "undo", thread: "agent" })).result).toBe("done");
  expect(await agent.picture()).toBe(before);
  expect((await agent.act({ verb: "redo" })).result).toBe("done");
  expect(await agent.picture()).toBe(after);
});

test.each([
  "tar xzf all.tgz",
  "tar -C data --strip-components=1 -xf all.tgz data",
  "unzip -qo all.zip",
  "cd data && unzip -qoj ../all.zip '*/one.csv'",
  "cat all.tgz | tar xz",
])("ignored files that `%s` overwrites come back", async (command) => {
  const agent = await anAgent();
  await agent.person("tar czf all.tgz data dev.db; echo newer | tee data/one.csv dev.db");
  writeFileSync(agent.path("all.zip"), zipSync({ "data/one.csv": Buffer.from("1\n") }));
  const before = await agent.picture();
  await agent.runs(command);
  expect(agent.read("data/one.csv")).toBe("1\n");
  expect((await agent.act({ verb: "undo" })).result).toBe("done");
  expect(await agent.picture()).toBe(before);
});

test("of a large folder only an archive's members are stored, and one that cannot be listed warns", async () => {
  const agent = await anAgent({ "data/huge.bin": "" });
  truncateSync(agent.path("data/huge.bin"), 101 * 2 ** 20);
  await agent.person("tar cf one.tar -C data one.csv; echo newer > data/one.csv");
  expect((await agent.runs("tar xf one.tar -C data")).notCovered).toEqual([]);
  expect([(await agent.act({ verb: "undo" })).result, agent.read("data/one.csv")]).toEqual([
    "done",
    "newer\n",
  ]);
  expect((await agent.runs("cat one.tar | tar x -C data")).notCovered).toMatchObject([
    { path: "data/huge.bin" },
  ]);
});

test.runIf(process.platform !== "win32")("so too under `run`, from a folder below the top", async () => {
  const project = await aProject(FILES, { git: true });
  await project.person("ln -s photo d/data/link; mkdir d/data/empty; chmod 600 d/data/photo");
  await project.keepundo(["run", "-C", "d", "--", "sh", "-c", "rm -r data ../dev.db"]);
  await project.keepundo("undo --yes");
  expect(["d/data/photo", "dev.db"].map(project.read)).toEqual(["the only copy\n", "rows\n"]);
  expect(readlinkSync(project.path("d/data/link"))).toBe("photo");
  expect([project.exists("d/data/empty"), statSync(project.path("d/data/photo")).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
});

test("what can be rebuilt is not stored, nor a log that is written, nor what a command spares", async () => {
  const agent = await anAgent();
  const turn = await agent.runs(
    "rm -rf dist node_modules; echo again > dev.log; git restore .; echo e > d/readme.txt",
  );
  expect(turn.files.map(({ path }) => path)).toEqual(["d/readme.txt"]);
  expect((await agent.workspace.checkpoint()).files).toBe(2);
  expect((await agent.act({ verb: "undo" })).result).toBe("done");
});

test("an ignored folder of which one file is stored has the rest stored when they are overwritten", async () => {
  const agent = await anAgent({ "fresh/data/out/two.csv": "fresh\n" });
  await agent.runs("echo 0 > data/one.csv");
  await agent.runs("cp -r fresh/data .");
  await agent.act({ verb: "undo" });
  expect(agent.read("data/out/two.csv")).toBe("2\n");
});

test("ignored files that a stash takes and drops can be restored", async () => {
  const agent = await anAgent();
  await agent.runs("git stash push -qa -- data dev.db && git stash drop -q");
  expect((await agent.act({ verb: "undo" })).result).toBe("done");
  expect(["data/one.csv", "dev.db"].map(agent.read)).toEqual(["1\n", "rows\n"]);
});

test("ignored files that a stash takes and gives back are not the agent's", async () => {
  const agent = await anAgent();
  const before = await agent.picture();
  await agent.runs("git stash -qa");
  await agent.runs("git stash pop -q && echo e >> d/readme.txt");
  await agent.act({ verb: "undo" });
  expect(await agent.picture()).toBe(before);
});

test("a large file or a folder that a program is only given is neither stored nor warned of", async () => {
  const agent = await anAgent({ "data/huge.bin": "" });
  truncateSync(agent.path("data/huge.bin"), 11 * 2 ** 20);
  expect((await agent.runs("train data data/huge.bin", "true")).notCovered).toEqual([]);
  expect((await agent.workspace.checkpoint()).files).toBe(2);
});

test("a tool that runs no command has the ignored file stored that it names", async () => {
  const { workspace, ...agent } = await anAgent();
  const call = { thread: "agent", id: "1" };
  await workspace.beginCall({ ...call, tool: "delete", attended: { names: ["dev.db", "it is stale"] } });
  await agent.person("rm dev.db");
  await workspace.endCall(call);
  expect([(await agent.act({ verb: "undo" })).result, agent.read("dev.db")]).toEqual(["done", "rows\n"]);
});

test("a file that a command turned out to leave alone is not covered in the next turn", async () => {
  const agent = await anAgent();
  await agent.runs("false && rm -r dev.db data", "true");
  expect((await agent.runs("./serve", "echo more | tee -a dev.db data/one.csv")).files).toEqual([]);
});

test("past the limit the turn warns, and its undo does not exit 0", async () => {
  const project = await aProject({ ...FILES, "data/huge.bin": "" });
  truncateSync(project.path("data/huge.bin"), 101 * 2 ** 20);
  const warning = /data\/huge.bin: .*100 MB.*no copy/;
  expect((await project.turn("rm -r data")).stderr).toMatch(warning);
  expect(await project.attempt("undo --all --yes")).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(warning),
  });
  expect(project.read("data/one.csv")).toBe("1\n");
});

test.each(["mv x.local x.txt; sed -i s/a/b/ x.txt", "cp -r d e; rm -r d"])(
  "when a program does `%s` unforeseen, an undo deletes no copy unseen, and is not done",
  async (script) => {
    const agent = await anAgent();
    await agent.runs("./reorganise", script);
    const after = await agent.picture();
    const { result, plan, left } = await agent.act({ verb: "undo" });
    expect([result, plan.refusal?.why, await agent.picture()]).toEqual(["refused", "close-call", after]);
    expect(left).toEqual([
      { path: expect.stringMatching(/x.local|d\/data/), reason: expect.stringContaining("no copy") },
    ]);
    expect((await agent.act({ verb: "undo", closeCalls: true })).result).toBe("partial");
  },
);

test("the copies age out while pending, and what else the turn did stays", async () => {
  const agent = await anAgent();
  for (const name of ["dev.db", "data/big.bin"]) agent.noise(name, 1_000_000);
  await agent.runs("cp -r data/out kept; rm -r data; echo new > dev.db; echo e > d/readme.txt");
  agent.later(31);
  await agent.workspace.gc();
  expect(bytesIn(agent.data)).toBeLessThan(900_000);
  expect(await agent.workspace.check()).toMatchObject({ ok: true });
  const { result, left } = await agent.act({ verb: "undo" });
  expect(left).toContainEqual({ path: "dev.db", reason: expect.stringContaining("left the store") });
  expect([result, agent.read("d/readme.txt"), agent.read("data/out/two.csv")]).toEqual([
    "partial",
    "d\n",
    "2\n",
  ]);
  expect((await agent.runs("./serve", "echo more >> dev.db")).files).toEqual([]);
});

test.each<[Shell, string, script: string]>([
  ["powershell", "Remove-Item -Recurse data", "rm -r data"],
  [
    "powershell",
    "gci .\\data -r -Filter *.csv | ri; 'b' | Set-Content x.local",
    "rm data/*.csv data/out/*.csv; echo b > x.local",
  ],
  ["powershell", ".\\tools\\reset.ps1", "rm dev.db"],
  ["cmd", "rd /s /q d\\data & del dev.db", "rm -r d/data dev.db"],
])("ignored files come back after a line of %s: %s", async (shell, command, script) => {
  const agent = await anAgent({ "tools/reset.ps1": 'Remove-Item "$PSScriptRoot\\..\\dev.db"\r\n' });
  const before = await agent.picture();
  expect((await agent.runs(command, script, undefined, shell)).notCovered).toEqual([]);
  expect(await agent.picture()).not.toEqual(before);
  expect((await agent.act({ verb: "undo", thread: "agent" })).result).toBe("done");
  expect(await agent.picture()).toEqual(before);
});
