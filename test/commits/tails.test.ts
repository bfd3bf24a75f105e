import { expect, test } from "vitest";
import { aProject, numbered } from "../support/project.ts";

const TEXT = numbered(10);
const commit = { verb: "commit" } as const;

async function aKeptTurn(change: string, files: Record<string, string> = { "a.txt": TEXT, "b.txt": TEXT }) {
  const project = await aProject(files, { git: true });
  const workspace = await project.open();
  const keptTurn = async (script: string, thread = "agent") => {
    await workspace.beginTurn({ thread });
    await project.person(script);
    await workspace.endTurn({ thread });
    await workspace.apply({ request: { verb: "keep", thread } });
  };
  await keptTurn(change);
  const offered = async () => (await workspace.planCommit(commit)).files.map(({ path }) => path);
  return { ...project, workspace, keptTurn, offered };
}

test("whole kept files are committed with their modes, and with the line ends that git wants", async () => {
  const { workspace, person } = await aKeptTurn(
    String.raw`printf 'c\r\n' >> crlf.txt; echo x > new.sh; chmod +x new.sh; rm gone.txt`,
    { ".gitattributes": "*.txt text\n", "crlf.txt": "a\r\nb\r\n", "gone.txt": "gone\n" },
  );
  const { plan } = await workspace.applyCommit({ request: commit });
  expect(plan.files).toMatchObject([
    { path: "crlf.txt", status: "modified", added: 1, removed: 0 },
    { path: "gone.txt", status: "deleted", removed: 1 },
    { path: "new.sh", status: "added", added: 1 },
  ]);
  expect(await person("git show HEAD:crlf.txt")).toBe("a\nb\nc\n");
  expect(await person("git ls-tree HEAD new.sh")).toMatch(/^100755/);
  expect(await person("git status --porcelain")).toBe("");
});

test("lines that git was found to have are offered again once it has lost them", async () => {
  const { workspace, person, offered } = await aKeptTurn("echo more >> a.txt");
  await workspace.applyCommit({ request: commit });
  expect(await offered()).toEqual([]);
  await person("git reset -q HEAD~");
  expect(await offered()).toEqual(["a.txt"]);
});

test("a kept line that a pending one has reversed still goes in with what was kept after it", async () => {
  const { workspace, person, keptTurn } = await aKeptTurn("echo kept >> a.txt");
  await workspace.beginTurn({ thread: "other" });
  await person("git show HEAD:a.txt > a.txt");
  await workspace.endTurn({ thread: "other" });
  await workspace.beginTurn({ thread: "agent" });
  await workspace.endTurn({ thread: "agent" });
  await keptTurn("echo b >> b.txt", "third");
  await workspace.applyCommit({ request: { ...commit, thread: "third" } });
  await keptTurn("(echo top; cat a.txt) > next; cat next > a.txt; rm next");
  await workspace.applyCommit({ request: commit });
  expect(await person("git show HEAD:a.txt")).toBe(`top\n${TEXT}kept\n`);
});

test("another thread is named only while git lacks some of its kept lines", async () => {
  const { workspace, keptTurn } = await aKeptTurn("echo first >> a.txt; echo first >> b.txt");
  await workspace.applyCommit({ request: { ...commit, paths: ["a.txt"] } });
  await keptTurn("echo second >> a.txt", "other");
  const others = async () => (await workspace.planCommit(commit)).others.map(({ name }) => name);
  expect(await others()).toEqual(["agent"]);
  await workspace.applyCommit({ request: { ...commit, thread: "agent" } });
  expect(await others()).toEqual([]);
});
