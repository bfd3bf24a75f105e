import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { IDLE_AFTER } from "../../src/engine/workspaces.ts";
import { places } from "../../src/places.ts";
import { CLI } from "../support/project.ts";
import { aMachine, withClaude } from "./machine.ts";

test("the daemon outlasts its idle time while an agent that it has heard lives, and then leaves", async () => {
  const machine = await withClaude();
  const IDLE = 200;
  // The half hour is cut short, from the moment when the test makes a file.
  const hurry = `import { existsSync } from "node:fs";
    const wait = setTimeout;
    globalThis.setTimeout = (work, time, ...rest) => {
      if (time !== ${IDLE_AFTER}) return wait(work, time, ...rest);
      const timer = wait(() => (existsSync(${JSON.stringify(machine.inHome("hurry"))}) ? work() : timer.refresh()), ${IDLE});
      return timer;
    };`;
  // It fires its hook as soon as there is a socket, and then only waits.
  const script = `const [socket, command, input] = process.argv.slice(1);
    console.log("waiting");
    while (!fs.existsSync(socket)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    child_process.execSync(command, { input });
    console.log("heard");
    process.stdin.resume();`;
  const payload = JSON.stringify({ session_id: "s", cwd: machine.root, prompt: "go" });
  const words = [places(machine.data).socket, machine.commandOf("UserPromptSubmit"), payload];
  const agent = spawn(process.execPath, ["-e", script, ...words], { env: machine.env });
  await once(agent.stdout, "data");
  const daemonFile = join(dirname(CLI), "daemon.js");
  const daemon = spawn(
    process.execPath,
    ["--import", `data:text/javascript,${encodeURIComponent(hurry)}`, daemonFile],
    {
      env: machine.env,
    },
  );
  for (const child of [agent, daemon]) onTestFinished(() => void child.kill());
  await once(agent.stdout, "data");
  machine.writeHome("hurry", "");
  await sleep(5 * IDLE);
  expect(daemon.exitCode).toBeNull();
  agent.stdin.end();
  expect(await once(daemon, "exit")).toEqual([0, null]);
});

test("under Gemini's sandbox a turn is protected once the daemon is up, and doctor says what a container needs", async () => {
  const machine = await aMachine({ ".devcontainer/devcontainer.json": "{}" });
  machine.writeHome(".gemini/settings.json", '{ "tools": { "sandbox": "docker" } }');
  await machine.keepundo("setup gemini --yes");
  const { hooks } = JSON.parse(machine.readHome(".gemini/settings.json"));
  const fire = (hook: string, fields: object = {}) =>
    machine.pipe(
      hooks[hook][0].hooks[0].command,
      JSON.stringify({ session_id: "s", cwd: machine.root, ...fields }),
      {
        SANDBOX: "gemini-cli-sandbox-0.72.0-0",
      },
    );
  expect((await fire("AfterAgent")).stdout).toContain("never started inside");
  expect(existsSync(places(machine.data).socket)).toBe(false);

  const { findings } = await machine.json("doctor");
  expect(findings.slice(-2)).toMatchObject([
    { subject: "Gemini CLI", state: "note", fix: expect.stringContaining(machine.data) },
    { subject: "container", state: "note", fix: expect.stringContaining("keepundo setup --yes") },
  ]);
  const call = { tool_name: "write_file", tool_input: { file_path: "a.txt", content: "a\n" } };
  await fire("BeforeAgent", { prompt: "go" });
  await fire("BeforeTool", call);
  machine.write("a.txt", "a\n");
  await fire("AfterTool", { ...call, tool_response: {} });
  expect((await fire("AfterAgent")).stdout).toMatch(/1 file changed, \+1 -0\. Review/);
  await machine.keepundo("undo --yes");
  expect(machine.exists("a.txt")).toBe(false);
});
