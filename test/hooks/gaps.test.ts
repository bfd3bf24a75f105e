import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aMachine, QUIET, withClaude } from "./machine.ts";

const lineOf = ({ stdout }: { stdout: string }): string => JSON.parse(stdout).systemMessage;

test.each([
  ["", "is not JSON"],
  ['{"prompt": "hunter2', "is not JSON"],
  ["null", "has no valid object"],
  ['{"session_id": 7, "cwd": "."}', "has no valid session_id"],
])(
  "the payload %j does not trouble the agent, and shows in status without being quoted",
  async (payload, why) => {
    const machine = await withClaude();
    expect(await machine.fire("UserPromptSubmit", payload)).toEqual(QUIET);
    const { stdout } = await machine.keepundo("status");
    expect(stdout).toContain(`Events of Claude Code were missed. The payload of UserPromptSubmit ${why}.`);
    expect(stdout).not.toContain("hunter2");
  },
);

test("a malformed or unknown event of a known conversation shows on its turn", async () => {
  const machine = await withClaude();
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  const malformed = await machine.fire("PreToolUse", {
    tool_name: ["Bash"],
    tool_input: {},
    tool_use_id: "1",
  });
  expect(JSON.parse(malformed.stdout).hookSpecificOutput.permissionDecision).toBe("ask");
  const unknown = machine.commandOf("Stop").replace(/Stop$/, "constructor");
  expect(await machine.pipe(unknown, JSON.stringify({ session_id: "s", cwd: machine.root }))).toEqual(QUIET);
  expect(lineOf(await machine.fire("Stop"))).toMatch(/Not protected: .*PreToolUse has no valid tool_name/);
  expect(await machine.turns()).toMatchObject([
    { gaps: [expect.any(String), expect.stringContaining("no hook called constructor")] },
  ]);
});

test("a payload over the limit is refused, and shows on the turn", async () => {
  const machine = await withClaude();
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  expect(await machine.bash("echo x > a.txt", { tool_response: "x".repeat(65 * 2 ** 20) })).toEqual([
    QUIET,
    QUIET,
  ]);
  await machine.fire("Stop");
  expect(await machine.turns()).toMatchObject([
    { files: [{ certainty: "unsure" }], gaps: [expect.stringContaining("64 MB")] },
  ]);
});

test("a daemon that is killed during a call is replaced, and nothing is lost", async () => {
  const machine = await withClaude();
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  const { daemon } = await machine.json("status");
  expect(await machine.bash(`echo x > a.txt; kill -9 ${daemon.pid}`)).toEqual([QUIET, QUIET]);
  expect(await machine.turns()).toMatchObject([
    { files: [{ path: "a.txt", certainty: "observed" }], gaps: [] },
  ]);
});

test("while the daemon cannot start, the user is told, and the gap lands on the right turn", async () => {
  const machine = await withClaude();
  await machine.fire("UserPromptSubmit", { prompt: "before" });
  await machine.fire("Stop");
  await machine.keepundo("stop");
  const lock = join(machine.data, "daemon.lock");
  rmSync(lock);
  mkdirSync(lock);

  expect(await machine.fire("UserPromptSubmit", { prompt: "meanwhile" })).toEqual(QUIET);
  expect(await machine.bash("echo x > a.txt")).toEqual([QUIET, QUIET]);
  expect(lineOf(await machine.fire("Stop"))).toMatch(
    /^keepundo: Not protected: .*did not start.*keepundo doctor/,
  );
  expect(await machine.attempt("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fault +daemon .*\n.*daemon\.log/),
  });

  rmSync(lock, { recursive: true });
  const { stdout } = await machine.keepundo("status");
  expect(stdout).toContain("Turn 2 is not protected");
  expect(stdout).not.toMatch(/running|Not recorded/);
  expect(await machine.turns()).toMatchObject([
    { prompt: "before", gaps: [] },
    { prompt: "meanwhile", gaps: [expect.stringContaining("did not start")] },
  ]);
});

test("a daemon that hangs does not hang the agent", async () => {
  const machine = await withClaude();
  const { pid } = (await machine.json("status")).daemon;
  process.kill(pid, "SIGSTOP");
  try {
    expect(await machine.fire("UserPromptSubmit", { prompt: "go", prompt_id: "p" })).toEqual(QUIET);
  } finally {
    process.kill(pid, "SIGCONT");
  }
  expect(await machine.turns()).toMatchObject([
    { prompt: "go", gaps: [expect.stringContaining("did not answer")] },
  ]);
});

test("in a home folder the agent goes on, and hears that nothing is protected", async () => {
  const machine = await withClaude();
  const cwd = machine.env.HOME;
  for (const hook of ["SessionStart", "UserPromptSubmit"])
    expect(await machine.fire(hook, { cwd, prompt: "go" })).toEqual(QUIET);
  expect(lineOf(await machine.fire("Stop", { cwd }))).toMatch(/Not protected: .*home folder/);
});

// Only root can mount the small disk.
if (process.platform === "linux" && process.getuid?.() === 0) {
  test("a full disk does not trouble the agent, and the gap shows once there is room", async () => {
    const disk = mkdtempSync(join(tmpdir(), "ku-"));
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]);
    onTestFinished(() => {
      execFileSync("umount", ["--lazy", disk]);
      rmSync(disk, { recursive: true });
    });
    const machine = await aMachine();
    machine.env.KEEPUNDO_HOME = join(disk, "data");
    await machine.keepundo("setup claude --yes");
    await machine.fire("UserPromptSubmit", { prompt: "before" });
    await machine.fire("Stop");
    expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(4 * 2 ** 20))).toThrow("ENOSPC");

    expect(await machine.fire("UserPromptSubmit", { prompt: "meanwhile" })).toEqual(QUIET);
    expect(await machine.bash("head -c 99999 /dev/urandom > a.bin")).toEqual([QUIET, QUIET]);
    expect(lineOf(await machine.fire("Stop"))).toContain("Not protected");
    expect((await machine.attempt("doctor")).stdout).toMatch(/fault +disk/);

    rmSync(join(disk, "filler"));
    expect((await machine.keepundo("status")).stdout).toContain("Turn 2 is not protected");
    expect(await machine.turns()).toMatchObject([{ prompt: "before", gaps: [] }, { prompt: "meanwhile" }]);
  });
}
