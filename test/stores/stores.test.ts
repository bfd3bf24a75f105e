import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { register, storeFolder } from "../../src/store/registry.ts";
import { FORMAT_VERSION } from "../../src/store/store.ts";
import { aProject, numbered } from "../support/project.ts";

const VERSIONS = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);

test.each(VERSIONS)("a store of format %i opens whole", async (version) => {
  const saved = join(import.meta.dirname, String(version));
  const files = JSON.parse(readFileSync(join(saved, "files.json"), "utf8"));
  const project = await aProject(files);
  for (const name of Object.keys(files)) chmodSync(project.path(name), 0o644);
  cpSync(join(saved, "store.db"), join(storeFolder(project.data, project.root), "store.db"));
  cpSync(join(saved, "seal.key"), join(project.data, "seal.key"));
  register(project.data, { root: project.root, chosen: true });
  const workspace = await project.open();
  const thread = "one";

  expect(await workspace.check()).toMatchObject({ ok: true, mended: [] });
  expect((await workspace.status()).threads.map(({ name }) => name)).toEqual(["one.2", "two", "one"]);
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
