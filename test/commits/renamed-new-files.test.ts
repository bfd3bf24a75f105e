import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";

const TEXT = numbered(12);

/** A thread has made `new.txt`, and that is kept. */
async function aKeptFile() {
  const project = await aProject({ "other.txt": "other\n" }, { git: true });
  const workspace = await project.open();
  const keptTurn = async (script: string) => {
    await workspace.beginTurn({ thread: "agent" });
    await project.person(script);
    await workspace.endTurn();
    await workspace.apply({ request: { verb: "keep" } });
  };
  const person = async (script: string) => {
    await project.person(script);
    await workspace.capture();
  };
  await keptTurn("seq -f 'line %g' 12 > new.txt");
  const commit = async () => (await workspace.applyCommit({ request: { verb: "commit" } })).result;
  return { keptTurn, person, commit, inGit: (path: string) => project.person(`git show HEAD:${path}`) };
}

test("once a person has renamed and committed a thread's file, its later edits are committed there", async () => {
  const { keptTurn, person, commit, inGit } = await aKeptFile();
  await commit();
  await person("git mv new.txt moved.txt && git commit -qm move");
  expect(await commit()).toBe("nothing");
  await keptTurn("echo later >> moved.txt");
  expect(await commit()).toBe("done");
  expect(await inGit("moved.txt")).toBe(`${TEXT}later\n`);
  expect(await commit()).toBe("nothing");
});

test("so are the edits from before the rename, if only the rename was committed", async () => {
  const { keptTurn, person, commit, inGit } = await aKeptFile();
  await commit();
  await keptTurn("echo earlier >> new.txt");
  await person("git mv new.txt moved.txt && git commit -qm move");
  expect(await commit()).toBe("done");
  expect(await inGit("moved.txt")).toBe(`${TEXT}earlier\n`);
});

test("while the person's rename is not committed, later edits go in under the name that git has", async () => {
  const { keptTurn, person, commit, inGit } = await aKeptFile();
  await commit();
  await person("mv new.txt moved.txt");
  await keptTurn("echo later >> moved.txt");
  expect(await commit()).toBe("done");
  expect(await inGit("new.txt")).toBe(`${TEXT}later\n`);
});

test("a thread's file that a person has renamed and renamed back is committed", async () => {
  const { person, commit, inGit } = await aKeptFile();
  await person("mv new.txt moved.txt");
  await person("mv moved.txt new.txt");
  expect(await commit()).toBe("done");
  expect(await inGit("new.txt")).toBe(TEXT);
});
