import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportOf } from "../../src/agents/adapter.ts";
import { cline } from "../../src/agents/cline/adapter.ts";
import { questionOf } from "../../src/features/approvals/question.ts";
import { decideAlone, judgeFor } from "../../src/features/approvals/standing-judge.ts";
import { places } from "../../src/places.ts";
import { shellWord } from "../../src/shell-word.ts";
import { aProject } from "../support/project.ts";
import { aMachine } from "./machine.ts";

const GATE = ".cline/hooks/PreToolUse.zsh";

/** What Cline gives a script before a call. */
const before = (name: string, input: unknown) => ({
  sessionContext: { rootSessionId: "s" },
  agent_id: "agent_1",
  parent_agent_id: null,
  tool_call: { id: "call_1", name, input },
});

const reportOn = (name: string, input: unknown, cwd = "/project") =>
  reportOf(cline, "PreToolUse", JSON.stringify({ cwd, event: before(name, input) }));

test.each([
  [{ commands: ["ls -l"] }, "ls -l"],
  [{ commands: "ls -l" }, "ls -l"],
  [{ cmd: "ls -l" }, "ls -l"],
  [["ls -l"], "ls -l"],
  ["ls -l", "ls -l"],
  [{ command: "rm", args: ["a b"] }, "rm 'a b'"],
  [{ commands: ["cd src", { command: "rm", args: ["a"] }] }, "(cd src); (rm a)"],
])("the commands of %j are one line", (input, command) => {
  expect(reportOn("run_commands", input)).toMatchObject({
    events: [{ call: { command } }],
    toolRequest: { intent: { kind: "command", command } },
  });
});

test("a command is judged whatever stands beside it in its call, and input of no known form never passes", async () => {
  const project = await aProject();
  const word = (tool: string, input: unknown) =>
    decideAlone(places(project.data), cline, reportOn(tool, input, project.root)).reply.permission?.answer;

  expect(word("run_commands", { commands: ["ls", "echo 'a b'"] })).toBeUndefined();
  for (const first of ["ls", "echo '", "ls #", "cat <<END", "echo \\"])
    expect(word("run_commands", { commands: [first, "git clean -fd # '"] }), first).toBe("deny");
  for (const input of [null, 7, {}, { commands: [] }, { commands: [7] }])
    for (const tool of ["run_commands", "editor"])
      expect(word(tool, input), JSON.stringify(input)).toBe("deny");
});

test("a call is held for less than the two minutes after which Cline would run it", async () => {
  const project = await aProject();
  const [where, report] = [places(project.data), reportOn("run_commands", "git clean -fd", project.root)];
  const ruling = judgeFor(where).rule(questionOf(where, cline, report!, undefined)!);
  expect(ruling).toMatchObject({ holds: true, holdSeconds: 80 });
});

test.each([
  [{ new_text: "new" }, { kind: "content", content: "new" }],
  [
    { old_text: "old", new_text: "new", insert_line: null },
    { kind: "replace", old: "old", new: "new" },
  ],
  [{ new_text: "new", insert_line: 2 }, { kind: "unknown" }],
])("the edit %j is previewed only if its result is known", (input, edit) => {
  expect(reportOn("editor", { path: "a.txt", ...input })).toMatchObject({
    events: [{ call: { paths: ["a.txt"] } }],
    toolRequest: { intent: { edits: [{ path: "a.txt", ...edit }] } },
  });
});

test.each([[{ files: [{ path: ".env", start_line: 1 }] }], [{ file_paths: ".env" }], [[".env"]]])(
  "the policy sees the file that %j reads",
  (input) => expect(reportOn("read_files", input)?.toolRequest?.intent).toMatchObject({ paths: [".env"] }),
);

test.each([
  [["cline", "fix the tests"], true],
  [["cline", "--act", "-m", "big", "fix the tests"], true],
  [["cline", "-s", "You are brief"], false],
  [["cline", "-i", "fix the tests"], false],
  [["cline", "--cline-hub-daemon", "--host", "a b"], false],
])("whether %j is headless: %s", (words, expected) => expect(cline.isHeadless?.(words)).toBe(expected));

test("the script denies a call from a folder with an odd name, and setup puts it back but leaves the user's own", async () => {
  const machine = await aMachine();
  await machine.keepundo("setup cline --yes --no-mcp");
  await machine.keepundo(["config", "set", "approvals.deny", '["make"]']);
  const folder = join(machine.root, 'a "b" \\ $c');
  mkdirSync(folder);
  const { stdout } = await machine.pipe(
    `cd ${shellWord(folder)} && sh ${shellWord(machine.inHome(GATE))}`,
    JSON.stringify(before("run_commands", { commands: ["make # $(false) `false`"] })),
  );
  expect(JSON.parse(stdout).overrideInput.denied_by_keepundo).toMatch(/^\[keepundo\] .*`make`/);
  expect((await machine.json("status")).gaps).toEqual([]);

  rmSync(machine.inHome(GATE));
  expect((await machine.keepundo("setup cline --yes --no-mcp")).stdout).toContain(`write ~/${GATE}`);
  machine.writeHome(GATE, "echo mine\n");
  expect((await machine.attempt("setup cline --yes")).stdout).toContain("was not written by keepundo");
  await machine.keepundo("setup --remove --yes");
  expect([machine.readHome(GATE), existsSync(machine.inHome(".cline/plugins"))]).toEqual([
    "echo mine\n",
    false,
  ]);
});
