import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";
import { type Agent, anAgent, PROMPTING } from "./agent.ts";

async function answersTo(agent: Agent, ...lines: string[]) {
  const answers: string[] = [];
  for (const line of lines) answers.push((await agent.runs(line, PROMPTING)).answer);
  return answers.join(" ");
}

const LINES = [
  "ls",
  "npm test",
  "git clean -fd",
  "echo x > .git/hooks/pre-commit",
  "keepundo undo --yes",
  "rm -rf ~",
];

test.for([
  [undefined, "none none ask ask ask deny"],
  ["ask", "ask ask ask ask ask deny"],
  ["auto", "allow ask ask ask ask deny"],
  ["run-everything", "allow allow ask ask ask deny"],
] as const)("in the mode %s, and each answer is in the audit stream", async ([mode, answers]) => {
  const agent = await anAgent({}, { mode });
  expect(await answersTo(agent, ...LINES)).toBe(answers);
  expect(await agent.proposals()).toEqual([]);
  const events = { allow: "approved by policy", ask: "asked by policy", deny: "denied by policy", none: [] };
  expect(await agent.audit()).toEqual(answers.split(" ").flatMap((answer) => events[answer as "ask"]));
});

test("the lines of a PowerShell tool are read as PowerShell", async () => {
  const agent = await anAgent({}, { mode: "auto" });
  const answerTo = async (command: string) =>
    (await agent.wants("PowerShell", { command }, PROMPTING)).answer;
  expect(await answerTo("Get-ChildItem -Recurse | Select-Object -First 5")).toBe("allow");
  expect(await answerTo("Remove-Item -Recurse $HOME")).toBe("deny");
});

test("a project's config can tighten and cannot loosen; a workspace's rules add to the user's", async () => {
  const project = {
    approvals: { mode: "run-everything", protectDestructiveGit: false, allow: ["make"], deny: ["curl"] },
  };
  const agent = await anAgent(
    { ".keepundo.json": JSON.stringify(project) },
    { mode: "auto", allow: ["npm test", "curl"] },
  );
  await agent.keepundo(["config", "set", "approvals.allow", '["tsc"]', "--workspace"]);
  expect(await answersTo(agent, "make", "git reset --hard", "curl example.com", "npm test && tsc")).toBe(
    "ask ask deny allow",
  );
});

test("allow for this thread outlives the daemon, and holds for no other thread and past no rewind", async () => {
  const agent = await anAgent({}, { mode: "auto" });
  await agent.bash("echo a > a.txt");
  const call = agent.runs("npm test");
  await agent.keepundo(["approve", (await agent.waiting()).id, "--for-thread"]);
  expect((await call).answer).toBe("allow");

  await agent.keepundo("stop");
  expect(await answersTo(agent, "npm test", "npm publish")).toBe("allow ask");
  expect((await agent.runs("npm test", { ...PROMPTING, session_id: "other" })).answer).toBe("ask");
  await agent.keepundo("rewind 1 --files --yes --now -t claude-1");
  expect(await answersTo(agent, "npm test")).toBe("ask");
});

test("what always asks cannot be allowed for a thread", async () => {
  const agent = await anAgent();
  const call = agent.runs("git clean -fd");
  const { id, grantable } = await agent.waiting();
  expect([grantable, (await agent.attempt(["approve", id, "--for-thread"])).code]).toEqual([false, 2]);
  await agent.keepundo("deny --all");
  expect((await call).answer).toBe("deny");
});

test("paths are resolved: a link that leads to a sensitive file asks, even before that file exists", async () => {
  const agent = await anAgent({ "AGENTS.md": "", ".env": "KEY=1\n" });
  symlinkSync(".git/hooks/pre-push", agent.path("notes.txt"));
  symlinkSync("loop", agent.path("loop"));
  const names = [
    "notes.txt",
    "src/../.vscode/tasks.json",
    ".keepundo.json",
    "../data/config.json",
    "../home/.claude/settings.json",
  ];
  for (const name of names)
    expect([name, (await agent.writes(name, "", PROMPTING)).answer]).toEqual([name, "ask"]);
  for (const name of ["AGENTS.md", "loop/a"])
    expect((await agent.writes(name, "", PROMPTING)).answer).toBe("none");
  const reads = async (name: string) => (await agent.wants("Read", { file_path: name }, PROMPTING)).answer;
  expect([await reads(".env"), await reads("AGENTS.md")]).toEqual(["ask", "none"]);
});

test("while the user's approval settings cannot be read, nothing that may write runs unasked", async () => {
  const agent = await anAgent();
  const config = join(agent.data, "config.json");
  writeFileSync(config, '{"approvals": {"mode": "run-everything", "deny": ["curl"], "dney": ["make"]}}');
  expect(await answersTo(agent, "ls", "make", "curl example.com", "rm -rf ~")).toBe("none ask deny deny");
  expect((await agent.runs("make", PROMPTING)).reason).toContain('unknown key "approvals.dney"');

  writeFileSync(config, Buffer.from('{"approvals": {"deny": ["make"]}}', "utf16le"));
  expect(await answersTo(agent, "make", "rm -rf ~")).toBe("ask deny");
  writeFileSync(config, '{"review": 1}');
  expect(await answersTo(agent, "make", "git clean -fd", "rm -rf ~")).toBe("none ask deny");
  writeFileSync(config, '\ufeff{\r\n  // mine\r\n  "approvals": {"deny": ["make",],},\r\n}\r\n');
  expect(await answersTo(agent, "make", "tsc")).toBe("deny none");
});

test("a project's config that cannot be read stops no protection", async () => {
  const agent = await anAgent();
  symlinkSync(".keepundo.json", agent.path(".keepundo.json"));
  expect(await answersTo(agent, "git clean -fd", "rm -rf ~")).toBe("ask deny");
});

test("approvals apply where capture is off or refused", async () => {
  const agent = await anAgent();
  await agent.keepundo("config set capture.enabled false");
  expect(await answersTo(agent, "git clean -fd")).toBe("ask");
  const call = agent.runs("git clean -fd", { session_id: "at home", cwd: agent.env.HOME });
  await agent.keepundo(["approve", (await agent.waiting()).id]);
  expect((await call).answer).toBe("allow");
});

test("a line that is too long or too deep asks, even in run-everything", async () => {
  const agent = await anAgent({}, { mode: "run-everything" });
  expect(
    await answersTo(agent, `echo ${"a".repeat(2 ** 20)}`, `${"$(".repeat(500)}ls${")".repeat(500)}`),
  ).toBe("ask ask");
});

test("a save during a command that only reads is the person's", async () => {
  const agent = await anAgent();
  const call = { tool_name: "Bash", tool_input: { command: "git log | head" }, tool_use_id: "look" };
  await agent.fire("PreToolUse", call);
  agent.write("mine.txt", "mine\n");
  await agent.fire("PostToolUse", call);
  expect(await agent.pending()).toEqual([]);
});

test("a command that turns out to have written a sensitive file is marked in review", async () => {
  const agent = await anAgent({
    "setup.sh": "mkdir .vscode; echo {} > .vscode/tasks.json; echo a > a.txt; echo : > .git/hooks/pre-push",
  });
  await agent.bash("sh setup.sh; git remote add origin ../elsewhere");
  const { stdout } = await agent.fire("Stop");
  expect(stdout).toMatch(/a command changed \.vscode\/tasks\.json.*\.git\/hooks\/pre-push changed/);
  expect((await agent.json("diff")).files).toMatchObject([
    { path: ".vscode/tasks.json", flags: [{ kind: "sensitive-file" }] },
    { path: "a.txt", flags: [] },
  ]);
  expect((await agent.turns())[0]?.flags).toMatchObject([{ message: expect.stringContaining("pre-push") }]);
});

test("so is a setting in an ignored folder, on its turn", async () => {
  const script = "echo {} > .claude/settings.local.json; echo {} > cache.json";
  const agent = await anAgent({
    ".gitignore": ".claude/\ncache.json\n",
    ".claude/mcp.json": "{}",
    "setup.sh": script,
  });
  await agent.bash("sh setup.sh");
  await agent.fire("Stop");
  expect((await agent.turns())[0]?.flags).toMatchObject([
    { message: expect.stringMatching(/^.claude.settings.local.json changed/) },
  ]);
});

test("explain gives the class and the reason whatever the mode, and starts nothing", async () => {
  const project = await aProject({ "draft.txt": "" });
  mkdirSync(project.data);
  writeFileSync(join(project.data, "config.json"), '{"approvals": {"mode": "run-everything"}}');
  const explained = async (...words: string[]) =>
    JSON.parse((await project.keepundo(["explain", "--json", "--", ...words])).stdout);
  expect(await explained("touch a")).toMatchObject({ class: "ask", decision: { answer: "allow" } });
  expect(await explained("git", "clean", "-fd")).toMatchObject({
    class: "destructive-git",
    reason: expect.stringContaining("git clean"),
  });
  expect((await project.keepundo(["explain", "--", "echo 'git reset --hard'"])).stdout).toMatch(/^safe: /);
  const inPowerShell = await project.keepundo(["explain", "--shell", "powershell", "--", "gc .\\.env"]);
  expect(inPowerShell.stdout).toMatch(/^ask: `Get-Content` reads the secret file `.env`/);
  expect([
    project.exists("a"),
    project.exists("../data/daemon.lock"),
    (await project.attempt("explain")).code,
  ]).toEqual([false, false, 2]);
});

test.for(["session_id", "cwd", "tool_use_id", "tool_name"])(
  "a call with no %s is judged all the same",
  async (field) => {
    const agent = await anAgent();
    expect(await agent.runs("git clean -fd", { [field]: undefined })).toEqual({
      answer: "deny",
      reason: expect.stringMatching(`deletes untracked files.*has no valid ${field}`),
    });
    expect((await agent.runs("ls", { [field]: undefined })).answer).toBe("none");
  },
);

test("a hidden command's card tells all that it does", async () => {
  const agent = await anAgent();
  const call = agent.runs("echo K=hunter2 >> .env; git stash drop; git push -f; npm publish");
  const { sealed, reason } = await agent.waiting();
  expect([sealed, reason.includes("hunter2")]).toEqual([true, false]);
  expect(reason).toMatch(/`git stash drop`.*`git push`.*`\.env` would change.*`npm/);
  await agent.keepundo("deny --all");
  await call;
});

test("changing a remote asks as changing git's config does", async () => {
  const agent = await anAgent({}, { mode: "run-everything" });
  for (const words of ["set-url origin x", "add --mirror=push up x", "remove up", "-v rename a b"])
    expect((await agent.runs(`git remote ${words}`, PROMPTING)).reason).toContain(
      "`.git/config` would change",
    );
  expect((await agent.runs("git remote -v", PROMPTING)).answer).toBe("allow");
});
