// The disk is a simulated APFS: it keeps a name as it was given, and finds it under any case and either way to write an accent.
import { readdirSync, renameSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { aProject } from "../support/project.ts";

vi.mock(import("../../src/disk/names.ts"), async (original) => {
  const { existsSync, readdirSync: list, statSync } = await import("node:fs");
  const fold = (name: string) => name.normalize().toLowerCase();
  const located = (root: string, path: string) =>
    path.split("/").reduce((folder, name) => {
      const names = existsSync(folder) && statSync(folder).isDirectory() ? list(folder) : [];
      return `${folder}/${names.find((each) => fold(each) === fold(name)) ?? name}`;
    }, root);
  return { ...(await original()), located, listFolder: (root, path) => list(located(root, path)) };
});

// A watcher would hear the names of the real disk below the simulated one.
vi.mock(import("../../src/platform/index.ts"), async (original) => {
  const { platform } = await original();
  const watching = { ...platform.watching, refusal: () => "it is simulated" };
  return { platform: { ...platform, watching, files: { ...platform.files, foldsCase: true } } };
});

const [COMPOSED, DECOMPOSED] = ["caf\u00e9.txt", "cafe\u0301.txt"];

async function aTurn(
  files: Record<string, string>,
  work: (project: Awaited<ReturnType<typeof aProject>>) => void,
) {
  const project = await aProject(files);
  const workspace = await project.open();
  await workspace.beginTurn({ thread: "agent" });
  work(project);
  await workspace.endTurn();
  const listed = () =>
    readdirSync(project.root, { recursive: true, encoding: "utf8" })
      .map((path) => path.replaceAll("\\", "/"))
      .sort();
  return { project, workspace, listed };
}

test.each([
  ["case", "Button.tsx", "button.tsx"],
  ["case, the other way", "button.tsx", "Button.tsx"],
  ["an accent's spelling", COMPOSED, DECOMPOSED],
])("a rename that changes only %s is undone and redone, with its edit", async (_, before, after) => {
  const { project, workspace, listed } = await aTurn({ [before]: "one\ntwo\nthree\n" }, (project) => {
    const { path } = project;
    renameSync(path(before), path("third"));
    renameSync(path("third"), path(after));
    project.write(after, "one\ntwo\nthree\nfour\n");
  });
  expect((await workspace.apply({ request: { verb: "undo", all: true } })).left).toEqual([]);
  expect([listed(), project.read(before)]).toEqual([[before], "one\ntwo\nthree\n"]);
  expect((await workspace.apply({ request: { verb: "redo" } })).left).toEqual([]);
  expect([listed(), project.read(after)]).toEqual([[after], "one\ntwo\nthree\nfour\n"]);
});

test("so is such a rename of a folder", async () => {
  const { workspace, listed } = await aTurn({ "Parts/deep/a.ts": "a\n", "Parts/b.ts": "b\n" }, ({ path }) => {
    renameSync(path("Parts"), path("third"));
    renameSync(path("third"), path("parts"));
  });
  expect((await workspace.apply({ request: { verb: "undo", all: true } })).left).toEqual([]);
  expect(listed()).toEqual(["Parts", "Parts/b.ts", "Parts/deep", "Parts/deep/a.ts"]);
});

test("a deleted file does not come back over one that the person has made under another spelling", async () => {
  const { project, workspace, listed } = await aTurn({ "Notes.md": "old\n" }, ({ path }) => {
    renameSync(path("Notes.md"), path("../gone"));
  });
  project.write("notes.md", "mine\n");
  expect((await workspace.apply({ request: { verb: "undo", all: true } })).left).toMatchObject([
    { path: "Notes.md", reason: expect.stringContaining("notes.md is there") },
  ]);
  expect([listed(), project.read("notes.md")]).toEqual([["notes.md"], "mine\n"]);
});

test.each([
  ["the person's", "mine.ts"],
  ["an ignored", ".DS_Store"],
])("a folder gets its spelling back with %s file in it, and loses it again in a redo", async (_, name) => {
  const files = { ".gitignore": ".DS_Store\n", "Parts/a.ts": "a\n" };
  const { project, workspace, listed } = await aTurn(files, ({ path }) => {
    renameSync(path("Parts"), path("third"));
    renameSync(path("third"), path("parts"));
  });
  project.write(`parts/${name}`, "mine\n");
  const holding = (folder: string) => [".gitignore", folder, `${folder}/a.ts`, `${folder}/${name}`].sort();
  expect((await workspace.apply({ request: { verb: "undo", all: true } })).left).toEqual([]);
  expect(listed()).toEqual(holding("Parts"));
  expect((await workspace.apply({ request: { verb: "redo" } })).left).toEqual([]);
  expect(listed()).toEqual(holding("parts"));
  expect(project.read(`parts/${name}`)).toBe("mine\n");
});

test("a path may be typed in any case and with either accent, also that of a deleted file", async () => {
  const files = { [`Docs/${DECOMPOSED}`]: "one\n", "README.md": "read\n", "other.txt": "one\n" };
  const { project, workspace } = await aTurn(files, (project) => {
    project.write(`Docs/${DECOMPOSED}`, "two\n");
    project.write("other.txt", "two\n");
    renameSync(project.path("README.md"), project.path("../gone"));
  });
  await workspace.apply({ request: { verb: "undo", paths: [`docs/${COMPOSED}`, "readme.md"] } });
  expect(Object.keys(files).map((path) => project.read(path))).toEqual(["one\n", "read\n", "two\n"]);
});

test("a spelling that history knows means itself, though the disk has another", async () => {
  const { workspace } = await aTurn({ "Button.tsx": "one\n" }, (project) => {
    renameSync(project.path("Button.tsx"), project.path("../gone"));
    project.write("button.tsx", "something else\n");
  });
  const { files } = await workspace.diff({ paths: ["Button.tsx"] });
  expect(files.map(({ path }) => path)).toEqual(["Button.tsx"]);
});
