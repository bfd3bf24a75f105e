import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { aProject } from "../support/project.ts";

test.runIf(process.platform !== "win32")(
  "files that a server has open for writing are left, and it is named",
  async () => {
    const project = await aProject({ "dev.db": "one\n", "a.txt": "a\n" });
    await project.turn("echo two >> dev.db; echo started > server.log; echo b > a.txt");
    const script = "exec 3>>dev.db 4>>server.log; echo ready; read _; echo later >&3; echo later >&4";
    const server = spawn("sh", ["-c", script], { cwd: project.root });
    onTestFinished(() => void server.kill());
    await once(server.stdout, "data");

    const named = new RegExp(`dev.db: \\w*sh \\(process ${server.pid}\\) has it open.*\n.*server.log`);
    expect((await project.keepundo("undo --dry-run")).stdout).toMatch(named);
    expect(await project.attempt("undo --yes")).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(named),
    });
    server.stdin.end("\n");
    await once(server, "exit");
    expect(["a.txt", "dev.db", "server.log"].map(project.read)).toEqual([
      "a\n",
      "one\ntwo\nlater\n",
      "started\nlater\n",
    ]);
    expect(await project.pending()).toEqual(["dev.db", "server.log"]);
  },
);

test.runIf(process.platform !== "win32")(
  "a reader stops no undo, and a writer no change of mode",
  async () => {
    const project = await aProject({ "a.txt": "a\n", "run.sh": "true\n" });
    await project.turn("echo b > a.txt; chmod +x run.sh");
    const open = [openSync(project.path("a.txt"), "r"), openSync(project.path("run.sh"), "a")];
    onTestFinished(() => open.forEach((fd) => closeSync(fd)));
    expect((await project.json("undo --yes")).written).toEqual(["a.txt", "run.sh"]);
  },
);
