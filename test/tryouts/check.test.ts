import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";

const withCheck = async (files: Record<string, string>, check: string) => {
  const project = await aProject(files, { git: true });
  await project.keepundo(["config", "set", "tryouts.check", check, "--workspace"]);
  return project;
};

test("undo --check writes nothing that fails the check", async () => {
  const project = await withCheck({ "main.sh": "true\n" }, "sh -e main.sh");
  await project.turn("echo 'echo logged' > log.sh");
  await project.turn("echo 'sh log.sh' >> main.sh");
  const refused = await project.attempt("undo --turn 1 --check --yes --json");
  expect([refused.code, JSON.parse(refused.stdout).error.code]).toEqual([3, "check-failed"]);
  expect(refused.stderr).toContain("log.sh");
  expect(project.exists("log.sh")).toBe(true);

  expect((await project.keepundo("undo --turn 2 --check --dry-run")).stdout).toContain("The check passes.");
  expect(project.read("main.sh")).toContain("log.sh");
  await project.keepundo("undo --turn 1-2 --check --yes");
  expect([project.exists("log.sh"), project.read("main.sh")]).toEqual([false, "true\n"]);
});

test("commit --check runs it on what git would get, not on the disk", async () => {
  const project = await withCheck({ "main.sh": "true\n" }, "sh -e main.sh");
  await project.turn("echo 'echo logged' > log.sh; echo 'sh log.sh' >> main.sh");
  await project.keepundo("keep main.sh");
  expect((await project.attempt("commit --check -m half")).code).toBe(3);
  await project.keepundo("keep log.sh");
  project.write("main.sh", `false\n${project.read("main.sh")}`);
  expect(await project.attempt("commit --check --with-mine -m mine")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(", and your own"),
  });
  await project.keepundo("commit --check -m whole");
  expect(await project.person("git log --format=%s")).toBe("whole\nfirst\n");
});

test("a check that the project names needs trust, and an agent's command is only proposed", async () => {
  const project = await aProject({ "a.txt": "a\n" });
  const proposed = async () => (await project.json("try")).error;
  await project.keepundo("run -- touch cart.test.js");
  expect(await proposed()).toMatchObject({ code: "no-check", hint: expect.stringContaining("COMMAND") });
  await project.keepundo("run -- node cart.test.js");
  await project.keepundo("trust");
  expect((await proposed()).hint).toContain("'node cart.test.js'");
  await project.keepundo("trust --revoke");

  project.write("package.json", '\ufeff{ "scripts": { "test": "node --test" } }\r\n');
  project.write("pnpm-lock.yaml", "");
  expect((await proposed()).message).toContain("pnpm test");
  project.write(".keepundo.json", '\ufeff{ // ours\r\n "tryouts": { "check": "cat a.txt", }, }\r\n');
  expect((await proposed()).hint).toContain("keepundo trust");
  await project.keepundo("trust");
  expect((await project.keepundo("try")).stdout).toBe("a\n");

  project.write(".keepundo.json", '{\n"tryouts": { "check": ["cat", "a.txt"] } }');
  expect((await proposed()).message).toMatch(/\.keepundo\.json:2: tryouts\.check: .*expected string/);
  expect((await project.keepundo("try -- cat a.txt")).stdout).toBe("a\n");
});

test("only the check's result is remembered for a turn", async () => {
  const project = await withCheck({ "a.txt": "a\n" }, "grep -q a a.txt");
  await project.turn("echo b > a.txt");
  await project.keepundo("try --after 1 -- true");
  expect((await project.json("log")).turns[0].tryout).toBeUndefined();
  expect((await project.attempt("try --after 1")).code).toBe(1);
  expect((await project.keepundo("log")).stdout).toContain("After this turn, `grep -q a a.txt` fails");
});
