// The file for macOS asks only `ps` and `lsof`, in words that Linux's take too. So it runs on both.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AgentPids } from "../../src/agents/agent-process.ts";
import { places } from "../../src/places.ts";
import { macos } from "../../src/platform/macos.ts";
import { processTable } from "../../src/platform/shared.ts";
import { aProject } from "../support/project.ts";

vi.mock(import("../../src/platform/index.ts"), async () => ({
  platform: (await import("../../src/platform/macos.ts")).macos,
}));

/** A shell that waits, as one that runs a hook does. */
function aShell() {
  const shell = spawn("/bin/sh", ["-c", "read line; true"]);
  onTestFinished(() => void shell.kill());
  return shell;
}

describe.runIf(process.platform !== "win32")("as on macOS,", () => {
  test("the agent is found above its hook's shell, once for a conversation", async () => {
    const [agents, shell] = [new AgentPids(), aShell()];
    expect(agents.of("one", `${shell.pid}`, false)).toBe(process.pid);
    shell.kill();
    await once(shell, "exit");
    expect(agents.of("one", `${shell.pid}`, false)).toBe(process.pid);
    expect(agents.of("another", `${shell.pid}`, false)).toBeUndefined();
    expect(agents.of("one", `${shell.pid}`, true)).toBeUndefined();
  });

  test("a process's words are read", () => {
    expect(macos.processes.invocation(aShell().pid!)?.words).toEqual([
      "/bin/sh",
      "-c",
      "read",
      "line;",
      "true",
    ]);
  });

  test("a file's writer is named, and its reader is not", async () => {
    const project = await aProject({ written: "", read: "" });
    const held = [openSync(project.path("written"), "a"), openSync(project.path("read"), "r")];
    onTestFinished(() => held.forEach((fd) => closeSync(fd)));
    expect(await macos.files.writersOf([project.path("written"), project.path("read")])).toEqual([
      expect.stringContaining(`(process ${process.pid}) has it open`),
      undefined,
    ]);
  });

  test("worktrees are not under Application Support, unless KEEPUNDO_HOME says so", () => {
    expect(places("").worktrees).toMatch(/\/\.keepundo\/worktrees$/);
    expect(places("/a home").worktrees).toBe("/a home/worktrees");
  });
});

test("a listing of processes gives bare names, from a Mac's paths and login shells and from Windows' files", () => {
  const listing =
    "  10     1 /Applications/Visual Studio Code.app/Contents/MacOS/Code Helper\n  11    10 -zsh\n12\t11\tCMD.EXE\r\n";
  expect([...processTable(listing)]).toEqual([
    [10, { parent: 1, name: "Code Helper" }],
    [11, { parent: 10, name: "zsh" }],
    [12, { parent: 11, name: "CMD" }],
  ]);
});
