import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace, type Workspace } from "../../src/library/index.ts";
import { Blobs } from "../../src/store/blobs.ts";
import { Database } from "../../src/store/sqlite.ts";
import { holds } from "../retention/story.ts";
import { aProject, numbered } from "../support/project.ts";

const NAMES = Array.from({ length: 210 }, (_, index) => `file${index}.js`);

/** A turn that is large enough for its facts to be stored, and the ways to come to it as a new process does. */
async function aLargeTurn() {
  const project = await aProject(Object.fromEntries(NAMES.map((name) => [name, numbered(5)])));
  const anew = async <T>(work: (workspace: Workspace) => Promise<T>) => {
    const workspace = await openWorkspace(project.root, { home: project.data });
    return work(workspace).finally(() => workspace.close());
  };
  const { store } = await anew(async (workspace) => {
    await workspace.beginTurn({ thread: "agent" });
    for (const name of NAMES) project.write(name, `${numbered(5)}// of ${name}\n`);
    project.write("cart.test.js", "test.skip('adds the tax', () => {});\n");
    await workspace.endTurn();
    return workspace.status();
  });
  const sql = (query: string) => {
    const db = new Database(join(store.folder, "store.db"));
    const rows = db.all(query);
    db.close();
    return rows;
  };
  const look = async (workspace: Workspace) => {
    const { tally, pending, flagged } = await workspace.overview();
    return { tally, pending, flagged, files: (await workspace.diff()).files };
  };
  return { ...project, anew, sql, look: () => anew(look) };
}

test("a new process reads only the files that have changed since, and says the same as one that reads all", async () => {
  const project = await aLargeTurn();
  const { anew, sql, look } = project;
  const read = vi.spyOn(Blobs.prototype, "read");
  onTestFinished(() => read.mockRestore());
  const first = await look();
  expect(first).toMatchObject({ tally: { left: 211 }, flagged: [{ path: "cart.test.js" }] });
  expect(read).not.toHaveBeenCalled();

  await anew(async (workspace) => {
    await workspace.apply({ request: { verb: "keep", paths: ["file1.js"] } });
    await workspace.apply({ request: { verb: "undo", paths: ["file2.js"] } });
    await workspace.apply({ request: { verb: "assign", paths: ["file3.js"] } });
    project.write("file4.js", `mine\n${numbered(5)}// of file4.js\n`);
    await workspace.status();
  });
  read.mockClear();
  const later = await look();
  expect(later.tally).toEqual({ left: 208, kept: 1, undone: 1 });
  expect(read.mock.calls.length).toBeLessThan(30);

  sql("UPDATE facts SET fact = '{' WHERE path LIKE '%file7.js%'");
  expect(await look()).toEqual(later);

  project.write(".keepundo.json", JSON.stringify({ approvals: { files: { "file9.js": false } } }));
  expect((await look()).flagged.map(({ path }) => path)).toContain("file9.js");
});

test("`forget` and `gc` erase them", async () => {
  const { anew, sql, data } = await aLargeTurn();
  expect(sql("SELECT 1 FROM facts WHERE fact LIKE '%adds the tax%'")).toHaveLength(1);
  await anew(async (workspace) => {
    await workspace.forget({ what: "paths", paths: ["cart.test.js"] });
    expect(holds(data, "adds the tax")).toBe(false);
  });
  expect(sql("SELECT 1 FROM facts")).not.toEqual([]);
  await anew(async (workspace) => {
    await workspace.gc();
    expect(sql("SELECT 1 FROM facts")).toEqual([]);
  });
});
