import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { register, storeFolder } from "../../src/store/registry.ts";
import { FORMAT_VERSION } from "../../src/store/store.ts";
import { aProject, numbered } from "../support/project.ts";

const VERSIONS = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);

async function aStore(version: number) {
  const saved = join(import.meta.dirname, String(version));
  const files = JSON.parse(readFileSync(join(saved, "files.json"), "utf8"));
  const project = await aProject(files);
  for (const name of Object.keys(files)) chmodSync(project.path(name), 0o644);
  cpSync(join(saved, "store.db"), join(storeFolder(project.data, project.root), "store.db"));
  cpSync(join(saved, "seal.key"), join(project.data, "seal.key"));
  register(project.data, { root: project.root, chosen: true });
  return { project, workspace: await project.open() };
}

test.each(VERSIONS)("a store of format %i opens whole", async (version) => {
  const { project, workspace } = await aStore(version);
  const thread = "one";

  expect(await workspace.check()).toMatchObject({ ok: true, mended: [] });
  expect((await workspace.status()).threads.map(({ name }) => name)).toEqual([
    "one.2",
    "two",
    "one",
    ...(version > 1 ? ["tidy"] : []),
  ]);
  expect(
    (await workspace.log({ thread })).turns.map(({ prompt, standing }) => `${prompt}: ${standing}`),
  ).toEqual(["kept: kept", "undone: undone", "pending: mixed"]);
  expect((await workspace.comments({ thread })).comments).toMatchObject([{ text: "Why?", lines: [21, 21] }]);

  await workspace.apply({ request: { verb: "redo" } });
  await workspace.apply({
    request: { verb: "undo", thread, paths: ["a.txt", "logo.bin", "old.txt", ".env"] },
  });
  const stays = { 2: "kept", 20: "half kept", 40: "mine", 50: "two" };
  expect(project.read("a.txt")).toBe(
    numbered(60).replace(/line (\d+)/g, (line, number) => stays[number] ?? line),
  );
  expect(["logo.bin", "old.txt", ".env"].map(project.read)).toEqual([
    "\0first",
    "old\r\n",
    "TOKEN=first-value\n",
  ]);

  await workspace.apply({ request: { verb: "restore", checkpoint: "start" } });
  expect([project.read("a.txt"), project.read("private.txt")]).toEqual([numbered(60), "more private\n"]);
});

test.each(VERSIONS.slice(1))("a store of format %i still follows its edits", async (version) => {
  const { project, workspace } = await aStore(version);
  const thread = "tidy";
  const cart = project.read("cart.js");

  const { turns } = await workspace.log({ thread });
  expect(turns.map(({ prompt, standing }) => `${prompt}: ${standing}`)).toEqual([
    "followed: undone",
    "revived: pending",
    "renamed: pending",
  ]);
  expect(turns[2]?.files).toMatchObject([{ path: "money.js", oldPath: "format.js" }]);
  expect((await workspace.comments({ thread })).comments).toMatchObject([
    { text: "Needed?", path: "cart.js", lines: [11, 11], state: "draft" },
  ]);

  await project.person("echo '// mine' >> money.js");
  await workspace.apply({ request: { verb: "undo", thread, all: true } });
  expect(project.read("cart.js")).toBe(cart.replace('  log("post");\n', ""));
  expect(project.read("format.js")).toMatch(/"tip"\);\n {2}return .*\n}\n\/\/ mine\n$/);
  expect(project.exists("money.js")).toBe(false);
});
