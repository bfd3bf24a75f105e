import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";

const CONFIG = "../data/config.json";

test("a file with a BOM, CRLF, comments and trailing commas is read, and keeps them when a value is set", async () => {
  const project = await aProject({
    [CONFIG]: '\ufeff{\r\n\t// mine\r\n\t"capture": {\r\n\t\t"exclude": ["*.tmp",],\r\n\t},\r\n}\r\n',
  });
  expect((await project.keepundo("config get capture.exclude")).stdout).toBe('["*.tmp"]\n');
  await project.keepundo("config set capture.enabled false");
  expect(project.read(CONFIG)).toMatch(/^\ufeff\{\r\n\t\/\/ mine\r\n[^]*\r\n\t\t"enabled": false/);
  expect((await project.json("config")).settings.capture).toMatchObject({
    enabled: false,
    exclude: ["*.tmp"],
  });
});

test.each([
  ['{\n "capture": {\n  "exclud": []\n }\n}', ':3: unknown key "capture.exclud"'],
  ['{\n "capture": {\n  "exclude": [\n   "a",\n   7\n]}}', ":5: capture.exclude.1: "],
  ['{\n "capture": {}\n "x": 1\n}', ":3: not valid JSON: comma expected"],
  ['{\n "capture": {},\n "capture": {}\n}', ':3: the key "capture" is there twice'],
  [Buffer.from("\ufeff{}", "utf16le"), ":1: this file is not UTF-8"],
])("a fault in the settings names the file and line, and stops no command", async (text, problem) => {
  const project = await aProject({ [CONFIG]: text });
  expect((await project.json("config")).error.message).toContain(`config.json${problem}`);
  expect((await project.json("status")).capture).toMatchObject({
    on: false,
    reason: expect.stringContaining(problem),
  });
  expect(await project.turn("echo ran")).toMatchObject({
    stdout: "ran\n",
    stderr: expect.stringContaining(problem),
  });
});

test("a list is taken as cmd and Windows PowerShell pass it on, without its double quotes", async () => {
  const project = await aProject();
  await project.keepundo(["config", "set", "capture.exclude", "'[**/.env, a b]'"]);
  await project.keepundo("config set capture.secrets [*.pem]");
  await project.keepundo(["config", "set", "tryouts.check", "[ -f a ]"]);
  expect((await project.json("config")).settings).toMatchObject({
    capture: { exclude: ["**/.env", "a b"], secrets: ["*.pem"] },
    tryouts: { check: "[ -f a ]" },
  });
});

test("a bad key or value is not saved, and an unknown key can be removed", async () => {
  const project = await aProject({ [CONFIG]: "{}" });
  for (const line of ["set capture.enabled maybe", "set nope 1", "get nope", "unset nope"])
    expect((await project.attempt(`config ${line}`)).code).toBe(2);
  expect(project.read(CONFIG)).toBe("{}");
  project.write(CONFIG, '{ "nope": 1 }');
  await project.keepundo("config unset nope");
});

test("a project's file can add secrets, but cannot switch capture off", async () => {
  const project = await aProject({ ".keepundo.json": '{ "capture": { "secrets": ["vault"] } }' });
  expect((await project.json("config")).settings.capture.secrets).toEqual(["vault"]);
  project.write(".keepundo.json", '{ "capture": { "enabled": false, "secrets": ["vault"] }');
  expect((await project.json("config")).error.message).toContain(".keepundo.json:1: not valid JSON");
  await project.turn("echo x > vault");
  expect((await project.json("diff")).files).toMatchObject([{ path: "vault", kind: "sealed" }]);
  expect((await project.keepundo("status")).stdout).toContain(".keepundo.json:1:");
});

test("a workspace's settings count however its folder or a pattern is spelt", async () => {
  const project = await aProject();
  const workspaces = {
    [`${project.base}/`]: { capture: { exclude: ["./a"] } },
    [`${project.root}/`]: { capture: { exclude: [project.path("b")] } },
  };
  project.write(CONFIG, JSON.stringify({ workspaces }));
  await project.turn("echo x | tee a b c");
  expect(await project.pending()).toEqual(["c"]);
  project.write(CONFIG, '{ "workspaces": { "project": {} } }');
  expect((await project.json("config")).error.message).toContain("full path");
});
