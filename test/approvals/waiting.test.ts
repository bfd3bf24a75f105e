import { spawn } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellLauncher } from "../../src/agents/setup/scripts.ts";
import { anAgent, PROMPTING } from "./agent.ts";

const CLEAN = "git clean -fd";
const eventually = <T>(look: () => T) => expect.poll(look, { timeout: 20_000 });

test("a call waits while others go on, and a save meanwhile is the person's", async () => {
  const agent = await anAgent();
  const call = agent.runs(CLEAN, { tool_use_id: "held" });
  const { id } = await agent.waiting();
  expect((await agent.keepundo("approvals")).stdout).toMatch(new RegExp(`${id}.* s left\\n  \\$ ${CLEAN}`));
  expect((await agent.keepundo("status")).stdout).toContain("Waiting for approval: 1 call");
  agent.write("mine.txt", "mine\n");
  await agent.bash("echo b > b.txt");

  await agent.keepundo(["approve", id]);
  expect((await call).answer).toBe("allow");
  await agent.fire("PostToolUse", { tool_name: "Bash", tool_input: { command: CLEAN }, tool_use_id: "held" });
  expect(await agent.pending()).toEqual(["b.txt"]);
  expect(await agent.audit()).toEqual(["proposed by policy", "approved by user"]);
  expect((await agent.json(["approve", id])).error.code).toBe("unknown-proposal");
});

test("after a timeout, approving lets the identical retry through once", async () => {
  const agent = await anAgent({}, { holdSeconds: 1 });
  const { answer, reason } = await agent.runs(CLEAN);
  const [proposal] = await agent.proposals();
  expect([answer, proposal?.state]).toEqual(["deny", "lapsed"]);
  expect(reason).toContain(`\`keepundo approve ${proposal?.id}\``);
  expect((await agent.runs(CLEAN)).reason).toBe(reason);

  await agent.keepundo(["approve", proposal!.id]);
  expect((await agent.runs(`${CLEAN}x`)).answer).toBe("deny");
  expect((await agent.runs(CLEAN)).answer).toBe("allow");
  expect((await agent.runs(CLEAN)).answer).toBe("deny");
  expect(await agent.audit()).toEqual(expect.arrayContaining(["denied by timeout", "approved by retry"]));
});

test.for(["perl", "curl", "node"])(
  "a waiting call is denied when the daemon stops or is killed, with %s",
  async (client) => {
    const agent = await anAgent();
    const launcher = join(agent.data, "hooks/keepundo-hook");
    const perl = /LC_ALL=C.*?"\$KEEPUNDO_RUN"/s;
    const curl = 'curl -q -sf --unix-socket "$socket" --data-binary @- "http://keepundo/hook/$1/$2?$PPID"';
    if (client !== "perl")
      writeFileSync(
        launcher,
        readFileSync(launcher, "utf8").replace(perl, () => (client === "curl" ? curl : "false")),
      );

    const stopped = agent.runs(CLEAN);
    await agent.waiting();
    await agent.keepundo("stop");
    expect((await stopped).answer).toBe("deny");

    const { daemon } = await agent.json("status");
    const killed = agent.runs(CLEAN);
    await agent.waiting();
    await eventually(() => agent.audit()).toHaveLength(3);
    process.kill(daemon.pid, "SIGKILL");
    expect((await killed).answer).toBe("deny");
    expect(await agent.audit()).toEqual([
      "proposed by policy",
      "denied by restart",
      "proposed by policy",
      "denied by restart",
    ]);
  },
);

test("a waiting call is denied when the daemon hangs", async () => {
  const agent = await anAgent();
  const { daemon } = await agent.json("status");
  const call = agent.runs(CLEAN);
  await agent.waiting();
  process.kill(daemon.pid, "SIGSTOP");
  const { answer } = await call.finally(() => process.kill(daemon.pid, "SIGCONT"));
  expect(answer).toBe("deny");
  await eventually(agent.proposals).toEqual([]);
});

test("with no daemon the hook runs the policy itself, and its decisions reach the audit stream later", async () => {
  const agent = await anAgent({}, { mode: "auto" });
  await agent.keepundo("stop");
  const lock = join(agent.data, "daemon.lock");
  rmSync(lock);
  mkdirSync(lock);
  const answers = [
    await agent.runs("ls"),
    await agent.runs("rm -rf ~"),
    await agent.runs(CLEAN, PROMPTING),
    await agent.runs(CLEAN),
  ];
  expect(answers.map(({ answer }) => answer)).toEqual(["allow", "deny", "ask", "deny"]);
  rmSync(lock, { recursive: true });
  expect(await agent.audit()).toEqual([
    "approved by policy",
    "denied by policy",
    "asked by policy",
    "denied by restart",
  ]);
});

test.each([
  ["the client that setup picks", {}],
  ["curl", { perl: undefined }],
  ["Node", { perl: undefined, curl: undefined }],
])("a call is withdrawn when the agent ends its hook, with %s", async (_, clients) => {
  const agent = await anAgent();
  const installation = JSON.parse(readFileSync(join(agent.data, "hooks/installation.json"), "utf8"));
  writeFileSync(join(agent.data, "hooks/keepundo-hook"), shellLauncher({ ...installation, ...clients }));
  const hook = spawn("/bin/sh", ["-c", agent.commandOf("PreToolUse")], {
    env: agent.env,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const call = {
    tool_name: "Bash",
    tool_input: { command: CLEAN },
    tool_use_id: "x",
    permission_mode: "dontAsk",
  };
  hook.stdin.end(JSON.stringify({ session_id: "s", cwd: agent.root, ...call }));
  await agent.waiting();
  hook.kill();
  await eventually(() => agent.audit()).toEqual(["proposed by policy", "denied by interrupt"]);
  expect(await agent.proposals()).toEqual([]);
});

test.runIf(process.platform === "linux")("the desktop is told, without the command", async () => {
  const agent = await anAgent();
  agent.writeHome("bin/notify-send", `#!/bin/sh\necho "$@" > ${agent.inHome("told")}\n`);
  chmodSync(agent.inHome("bin/notify-send"), 0o755);
  await agent.attempt("stop", { PATH: `${agent.inHome("bin")}:/usr/bin:/bin` });
  const call = agent.runs(CLEAN);
  const { id } = await agent.waiting();
  await eventually(() => agent.readHome("told")).toContain(`keepundo approvals ${id}`);
  expect(agent.readHome("told")).not.toContain(CLEAN);
  await agent.keepundo(["deny", id, "-m", "those are my drafts"]);
  expect((await call).reason).toContain("those are my drafts");
});
