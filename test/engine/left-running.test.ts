// Whose a change is that is made after the call has ended, while a process that it started runs on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { announceSaved } from "../../src/engine/recording/editors/announce.ts";
import { places } from "../../src/places.ts";
import { aProject } from "../support/project.ts";

/** The test lets a job go on by making this file, which is outside the workspace. */
const WAIT = "until [ -e ../go ]; do sleep 0.02; done";
/** Like a dev server, it answers every save with a line in its log and a write to its cache. */
const SERVER = `const fs = require("fs");
fs.watch("src", () => (console.log("rebuilt"), fs.writeFileSync("../cache", "x".repeat(9000))));
console.log("ready");`;

async function afterCall(command: string, files: Record<string, string> = {}) {
  const project = await aProject({ "src/a.ts": "a\n", "src/b.ts": "b\n", ...files });
  let workspace = await project.open();
  const thread = "agent";
  /** As an agent runs it: in a shell of its own, which ends at once. */
  const start = async (line: string) => {
    const shell = spawn("/bin/sh", ["-c", line], { cwd: project.root, detached: true, stdio: "ignore" });
    onTestFinished(() => {
      try {
        process.kill(-shell.pid!);
      } catch {
        // It has ended by itself.
      }
    });
    await once(shell, "exit");
  };
  await workspace.beginCall({ thread, id: "1", tool: "Bash", command, attended: {} });
  await start(command);
  await workspace.endCall({ thread, id: "1" });
  await workspace.endTurn({ thread });
  return {
    ...project,
    workspace,
    go: () => project.write("../go", ""),
    until: (path: string, text: string) =>
      expect
        .poll(() => project.exists(path) && project.read(path), { timeout: 10_000, interval: 10 })
        .toContain(text),
    async reopen() {
      await workspace.close();
      workspace = await project.open();
    },
    certainties: async (turn = 1) =>
      Object.fromEntries(
        (await workspace.log({ thread })).turns[turn - 1]!.files.map(({ path, certainty }) => [
          path,
          certainty,
        ]),
      ),
  };
}

describe.runIf(process.platform === "linux")("on Linux, where processes can be followed", () => {
  test("a job's writes are unsure, whether or not its line names them, and a save after its end is the person's", async () => {
    const job = `${WAIT}; name=src/un; echo x > "$name"told.ts; rm src/b.ts; echo x > named.txt`;
    const project = await afterCall(`(${job}) &`);
    project.go();
    await project.until("named.txt", "x");
    await sleep(700);
    project.write("src/a.ts", "mine\n");
    await project.reopen();
    expect(await project.certainties()).toEqual({
      "named.txt": "unsure",
      "src/b.ts": "unsure",
      "src/untold.ts": "unsure",
    });
  });

  test("a server's log is unsure, and the saves that it answers stay the person's", async () => {
    const project = await afterCall(`echo agent >> src/a.ts; ${process.execPath} ../watch.cjs > out.txt &`, {
      "../watch.cjs": SERVER,
    });
    await project.until("out.txt", "ready");
    await project.workspace.capture({});
    project.write("src/a.ts", "mine\nagent\n");
    project.write("src/b.ts", "mine\n");
    await project.until("out.txt", "rebuilt");
    expect(await project.certainties()).toEqual({ "src/a.ts": "observed", "out.txt": "unsure" });
  });

  test("a job that only waits owns nothing, and an editor's word outweighs its line", async () => {
    const project = await afterCall("(sleep 60; echo x > src/a.ts) &");
    project.write("src/a.ts", "mine\n");
    announceSaved(places(project.data), `${project.root}/src/a.ts`, "mine\n");
    project.write("src/b.ts", "mine\n");
    expect(await project.certainties()).toEqual({});
  });

  test("a job's write during a later turn's quick command stays in its own turn", async () => {
    const project = await afterCall(`(${WAIT}; echo x > late.txt; sleep 60) &`);
    const { workspace } = project;
    await workspace.beginTurn({ thread: "agent", calls: true });
    await workspace.beginCall({ thread: "agent", id: "2", tool: "Bash", command: "./quick", attended: {} });
    project.go();
    await project.until("late.txt", "x");
    await workspace.endCall({ thread: "agent", id: "2" });
    expect(await project.certainties(1)).toEqual({ "late.txt": "unsure" });
    expect(await project.certainties(2)).toEqual({});
  });
});
