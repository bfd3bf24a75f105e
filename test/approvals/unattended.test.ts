import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { adapters } from "../../src/agents/adapters.ts";
import { Terminal } from "../agents/harness/terminal.ts";
import { CLI } from "../support/project.ts";
import { type Agent, anAgent } from "./agent.ts";

const CLEAN = "git clean -fd";

/** Asks about a command from a process that is started as Claude Code would be, and gives the hook's word. */
async function startedWith(options: string, agent: Agent) {
  agent.writeHome("claude", `(${agent.commandOf("PreToolUse")})\nexit\n`);
  const call = {
    tool_name: "Bash",
    tool_input: { command: CLEAN },
    tool_use_id: "x",
    permission_mode: "dontAsk",
  };
  const payload = JSON.stringify({ session_id: "s", cwd: agent.root, ...call });
  const { stdout } = await agent.pipe(`sh ${agent.inHome("claude")} ${options}`, payload);
  const said = JSON.parse(stdout).hookSpecificOutput;
  return { answer: said.permissionDecision, reason: said.permissionDecisionReason };
}

async function expectToWait(options: string, agent: Agent) {
  const call = startedWith(options, agent);
  await agent.keepundo(["approve", (await agent.waiting()).id]);
  expect((await call).answer).toBe("allow");
}

describe.runIf(process.platform === "linux")("a headless agent's call", () => {
  test("is denied at once with the way to approve, unless the user has it wait", async () => {
    const agent = await anAgent();
    const { answer, reason } = await startedWith("-p go", agent);
    const [proposal] = await agent.proposals();
    expect([answer, proposal?.state, proposal?.unattended]).toEqual(["deny", "lapsed", true]);
    expect(reason).toContain(`\`keepundo approve ${proposal?.id}\``);
    expect(await agent.audit()).toEqual(["proposed by policy", "denied by unattended"]);
    await agent.keepundo(["approve", proposal!.id]);
    expect((await startedWith("-p go", agent)).answer).toBe("allow");

    await expectToWait("'explain mkdir -p'", agent);
    await agent.keepundo("config set approvals.holdUnattended true");
    await expectToWait("-p go", agent);
  });

  test("waits for a program that follows the events", async () => {
    const agent = await anAgent();
    const follower = spawn(process.execPath, [CLI, "events", "--follow"], {
      cwd: agent.root,
      env: agent.env,
    });
    onTestFinished(() => void follower.kill());
    await once(follower.stdout, "data");
    // What it prints next comes from its subscription.
    const heard = once(follower.stdout, "data");
    await agent.bash("echo a > a.txt");
    await heard;
    await expectToWait("-p go", agent);
  });

  test("waits for `approve --wait`, and no longer once that has ended", async () => {
    const agent = await anAgent();
    expect((await agent.json("approve --wait")).error.hint).toContain("approvals.holdUnattended");
    const words = [
      "sh",
      "-c",
      '"$@"; echo "ended with $?"; cat',
      "sh",
      process.execPath,
      CLI,
      "approve",
      "--wait",
    ];
    const terminal = new Terminal(
      join(agent.base, "tmux"),
      agent.root,
      agent.env as Record<string, string>,
      words,
    );
    onTestFinished(() => terminal.close());
    await terminal.shows("Waiting for calls");

    const call = startedWith("-p go", agent);
    await terminal.shows("Go ahead?");
    await terminal.press("Down", "Enter");
    expect((await call).answer).toBe("allow");

    const left = startedWith("-p go", agent);
    await terminal.shows(/Approved[^]*Go ahead\?/);
    await terminal.press("Escape");
    await terminal.shows("ended with 0");
    await agent.keepundo("deny --all");
    await left;
    expect((await startedWith("-p go", agent)).reason).toContain("nobody is there");
  });
});

test.each([
  ["claude -p go --permission-prompt-tool stdio", false],
  ["codex -c model=x exec go", true],
  ["codex -C exec", false],
  ["codex app-server", false],
  ["gemini --prompt=go", true],
  ["gemini --prompt-interactive go", false],
  ["copilot --acp", false],
  ["opencode --log-level INFO run go", true],
  ["opencode --prompt run", false],
  ["opencode serve", false],
  ["qwen --yolo -p go", true],
  ["qwen -i go", false],
  ["qwen --model big", false],
  ["qwen -p go --input-format stream-json", false],
])("whether `%s` is headless: %s", (line, expected) => {
  const words = line.split(" ");
  expect(adapters.find(({ name }) => name === words[0])?.isHeadless?.(words)).toBe(expected);
});
