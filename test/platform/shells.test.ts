// The hook's command lines and launchers under each shell that an agent may give them to. cmd is in test/windows/.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { onPath } from "../../scripts/test-programs.js";
import { guardedCommand, plainCommand } from "../../src/agents/setup/windows-command.ts";
import { withClaude } from "../hooks/machine.ts";
import { aProject } from "../support/project.ts";

/** dash is the `/bin/sh` of Debian, and `bash --posix` that of macOS. */
const POSIX_SHELLS = [["dash"], ["zsh", "-f"], ["bash", "--posix"]];

test.runIf(process.platform !== "win32")(
  "the launcher and its command line work in every POSIX shell",
  async () => {
    const machine = await withClaude();
    for (const words of POSIX_SHELLS) {
      const shell = words.join(" ");
      const line = machine.commandOf("UserPromptSubmit").replace("/bin/sh", shell);
      const payload = JSON.stringify({
        session_id: "s",
        cwd: machine.root,
        prompt: `${shell} \\n 漢字`,
      });
      const answer = await machine.pipe(`${shell} -c "$LINE"`, payload, { LINE: line });
      expect(answer).toEqual({ code: 0, stdout: "", stderr: "" });
    }
    expect((await machine.turns()).map(({ prompt }) => prompt).sort()).toEqual(
      POSIX_SHELLS.map((words) => `${words.join(" ")} \\n 漢字`).sort(),
    );
  },
);

describe.each([
  ["Bash", () => [onPath("bash") ?? "bash", "-c"]],
  ["PowerShell", () => [process.env.PWSH!, "-NoProfile", "-NonInteractive", "-Command"]],
])("the command line for Windows, in %s,", (_, shellOf) => {
  /** Stands for the launcher: it prints its arguments and its input, and exits as told. */
  const ECHO = `console.log(process.argv.slice(2).join(), require("fs").readFileSync(0, "utf8"));
process.exitCode = Number(process.env.CODE);`;

  async function aLauncher(folder: string) {
    const project = await aProject();
    const file = join(project.base, folder, "keepundo-hook.cjs");
    mkdirSync(dirname(file));
    writeFileSync(file, ECHO);
    const run = (line: string, env = {}) => {
      const [shell, ...words] = shellOf();
      const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" };
      const options = { input: "é", env: { ...project.env, ...quiet, CODE: "0", ...env } };
      const { status, stdout } = spawnSync(shell!, [...words, line], options);
      return [status, stdout.toString().trim()];
    };
    return { file, run };
  }

  test("passes on the payload and the answer, whatever the user's name, and fails if Node does", async () => {
    const { file, run } = await aLauncher("O'Neil & D’Arcy $HOME `x (1)");
    expect(run(guardedCommand(file, "claude Stop"), { CODE: "3" })).toEqual([3, "claude,Stop é"]);
  });

  test("succeeds once the launcher or Node is gone", async () => {
    const { file, run } = await aLauncher("data");
    expect(run(guardedCommand(`${file}.gone`, "claude Stop"))).toEqual([0, ""]);
    expect(run(guardedCommand(file, "claude Stop").replace("node -e", "no-such-node -e"))).toEqual([0, ""]);
  });

  test("works in its plain form too", async () => {
    const { file, run } = await aLauncher("Jo O'Neil");
    expect(run(plainCommand(file, "gemini AfterAgent"))).toEqual([0, "gemini,AfterAgent é"]);
  });
});
