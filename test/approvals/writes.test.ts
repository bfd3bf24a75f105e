import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered } from "../support/project.ts";
import { anAgent, PROMPTING } from "./agent.ts";

const STAGED = { requireEditApproval: true };
const OLD = numbered(30);
const NEW = OLD.replace("line 2\n", "two\n").replace("line 25\n", "twenty-five\n");

test("a write is held even where the agent could ask, and one that is skipped changes nothing", async () => {
  const agent = await anAgent({ "a.txt": OLD }, STAGED);
  const call = agent.writes("a.txt", NEW, PROMPTING);
  const { id, files } = await agent.waiting();
  expect(files).toMatchObject([
    { path: "a.txt", status: "modified", added: 2, removed: 2, hunks: ["1", "2"] },
  ]);
  expect((await agent.keepundo(["approvals", id])).stdout).toMatch(/@@ hunk 2\n[^@]*\+twenty-five/);
  await agent.keepundo(["deny", id, "-m", "keep the numbers"]);
  expect(await call).toEqual({ answer: "deny", reason: expect.stringContaining("keep the numbers") });
  expect(agent.read("a.txt")).toBe(OLD);
});

test("some hunks land with the file's own bytes and mode, are pending, and the agent is told which", async () => {
  const asSaved = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n").trimEnd()}`;
  const agent = await anAgent({ "a.txt": asSaved(OLD) }, STAGED);
  chmodSync(agent.path("a.txt"), 0o750);
  const edits = [
    { old_string: "line 2\nline 3\n", new_string: "two\nline 3\n" },
    { old_string: "line 25", new_string: "$& é" },
  ];
  const call = agent.wants("MultiEdit", { file_path: "a.txt", edits });
  const { id } = await agent.waiting();
  expect((await agent.json(["approve", id, "--hunk", "3"])).error.code).toBe("unknown-hunk");
  await agent.keepundo(["approve", id, "--hunk", "2"]);

  expect(agent.read("a.txt")).toBe(asSaved(OLD.replace("line 25", () => "$& é")));
  expect(statSync(agent.path("a.txt")).mode & 0o777).toBe(0o750);
  expect(await call).toEqual({
    answer: "deny",
    reason: expect.stringMatching(/already on the disk.*-two\n\+line 2\n/s),
  });
  expect((await agent.turns())[0]?.files).toMatchObject([
    { path: "a.txt", certainty: "exact", standing: "pending" },
  ]);
  await agent.keepundo("undo --yes");
  expect(agent.read("a.txt")).toBe(asSaved(OLD));
});

test("one file of a patch can be accepted", async () => {
  const agent = await anAgent({ "a.txt": OLD, "b.txt": "b\n", "c.txt": "c\n" }, STAGED);
  const call = agent.patches(
    "*** Update File: a.txt",
    "@@",
    "-line 2",
    "+two",
    "*** Add File: src/new.txt",
    "+new",
    "*** Delete File: b.txt",
    "*** Update File: c.txt",
    "*** Move to: d.txt",
  );
  const { id, files } = await agent.waiting();
  expect(files.map(({ status, path }) => `${status} ${path}`)).toEqual([
    "modified a.txt",
    "added src/new.txt",
    "deleted b.txt",
    "deleted c.txt",
    "added d.txt",
  ]);
  expect((await agent.json(["approve", id, "other.txt"])).error.code).toBe("unknown-path");
  await agent.keepundo(["approve", id, "src/new.txt"]);
  expect(await call).toMatch(/a\.txt: skipped.*src\/new\.txt: written as you proposed/);
  expect(await agent.person("git status --porcelain")).toBe("?? src/\n");
});

test("a file that changed while it waited is proposed afresh, and the old id approves nothing", async () => {
  const agent = await anAgent({ "a.txt": OLD }, STAGED);
  const call = agent.writes("a.txt", NEW);
  const first = await agent.waiting();
  agent.write("a.txt", `${OLD}mine\n`);
  const refused = await agent.attempt(["approve", first.id]);
  const second = await agent.waiting();
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringContaining(second.id)]);
  expect(second).toMatchObject({ formerIds: [first.id], removed: 3 });

  await agent.keepundo(["approve", second.id, "--hunk", "1", "--hunk", "2"]);
  await call;
  expect(agent.read("a.txt")).toBe(`${NEW}mine\n`);
  await agent.keepundo("undo --yes");
  expect(agent.read("a.txt")).toBe(`${OLD}mine\n`);
});

test("an edited version of a write that timed out lands with its retry, unless the file has changed since", async () => {
  const agent = await anAgent({ "a.txt": "old\n" }, { ...STAGED, holdSeconds: 1 });
  agent.write("../version.txt", "edited\n");
  const approve = async () =>
    agent.keepundo(["approve", (await agent.proposals())[0]!.id, "--from", "../version.txt"]);
  await agent.writes("a.txt", "new\n");
  await approve();
  agent.write("a.txt", "mine\n");
  await agent.writes("a.txt", "new\n");
  expect(agent.read("a.txt")).toBe("mine\n");
  await approve();
  expect((await agent.writes("a.txt", "new\n")).reason).toContain("+edited");
  expect(agent.read("a.txt")).toBe("edited\n");
});

test("an edit whose result cannot be told is accepted whole or not at all", async () => {
  const agent = await anAgent({ "a.txt": "a\n" }, STAGED);
  const call = agent.wants("Edit", { file_path: "a.txt", old_string: "not there", new_string: "b" });
  const { id, files } = await agent.waiting();
  expect(files).toMatchObject([{ unsure: true, hunks: [] }]);
  expect((await agent.attempt(["approve", id, "--from", "a.txt"])).code).toBe(2);
  await agent.keepundo("approve --all");
  expect((await call).answer).toBe("allow");
});

test("a secret's content is shown only when revealed, and is in no event, reason or stored byte", async () => {
  const agent = await anAgent({ ".gitignore": ".env\n" });
  const calls = [agent.writes(".env", "KEY=hunter2\n")];
  const { id } = await agent.waiting();
  calls.push(agent.runs("echo KEY=hunter2 >> .env"));
  await agent.waiting(2);
  expect(JSON.stringify(await agent.proposals())).not.toContain("hunter2");
  expect((await agent.keepundo("approvals --reveal --json")).stdout.match(/hunter2/g)).toHaveLength(2);

  await agent.attempt(["approve", id, "--edit"], { EDITOR: "sed -i s/2/22/" });
  await agent.keepundo("deny --all");
  expect(agent.read(".env")).toBe("KEY=hunter22\n");
  expect(JSON.stringify([await Promise.all(calls), await agent.json("events")])).not.toContain("hunter2");
  await agent.keepundo("stop");
  const stored = readdirSync(agent.data, { recursive: true, encoding: "utf8" }).map((name) =>
    join(agent.data, name),
  );
  expect(stored.filter((file) => statSync(file).isFile() && readFileSync(file).includes("hunter2"))).toEqual(
    [],
  );
});

test("a command cannot move the cursor of the terminal that shows it", async () => {
  const agent = await anAgent();
  const call = agent.runs("git clean -fd #\r\x1b[2Kls");
  await agent.waiting();
  expect((await agent.keepundo("approvals")).stdout).toContain("git clean -fd #\\x0d\\x1b[2Kls");
  await agent.keepundo("deny --all");
  await call;
});

test("approving all leaves out, and names, a write that was proposed afresh", async () => {
  const agent = await anAgent({ "a.txt": OLD }, STAGED);
  const [stale, other] = [agent.writes("a.txt", NEW), agent.writes("b.txt", "b\n")];
  await agent.waiting(2);
  agent.write("a.txt", `${OLD}mine\n`);
  const { code, stdout } = await agent.attempt("approve --all");
  const { id } = await agent.waiting();
  expect([code, stdout]).toEqual([3, expect.stringMatching(`Not approved: ${id}: write a.txt.*afresh`)]);
  expect((await other).answer).toBe("allow");
  await agent.keepundo(["approve", id]);
  expect((await stale).answer).toBe("allow");
});

test("of two writes to one file, the second waits for the first to land and is then proposed afresh", async () => {
  const agent = await anAgent({ "a.txt": "old\n" }, STAGED);
  const first = agent.writes("a.txt", "one\n");
  await agent.waiting();
  const second = agent.writes("a.txt", "two\n", { session_id: "other" });
  const { id } = await agent.waiting(2);
  expect((await agent.attempt("approve --all")).stdout).toContain(`Not approved: ${id}`);
  expect((await first).answer).toBe("allow");
  agent.write("a.txt", "one\n");
  const afresh = await agent.waiting();
  expect(afresh.formerIds).toEqual([id]);
  await agent.keepundo(["approve", afresh.id]);
  expect((await second).answer).toBe("allow");
});

test.for(["m.txt", "n.txt"])("picking %s takes the whole of a move, and nothing else", async (name) => {
  const agent = await anAgent({ "m.txt": "m\n" }, STAGED);
  const call = agent.patches("*** Update File: m.txt", "*** Move to: n.txt", "*** Add File: o.txt", "+o");
  const { stdout } = await agent.keepundo(["approve", (await agent.waiting()).id, name]);
  await call;
  expect(stdout).toContain("write m.txt, n.txt. ");
  expect([agent.exists("m.txt"), agent.read("n.txt"), agent.exists("o.txt")]).toEqual([false, "m\n", false]);
});
