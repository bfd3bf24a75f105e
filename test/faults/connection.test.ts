import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Client } from "../../src/api/client.ts";
import { places } from "../../src/places.ts";
import { aProject } from "../support/project.ts";

test.runIf(process.platform !== "win32")(
  "a command that reaches a dying daemon goes to the next one",
  async () => {
    const project = await aProject({ "a.txt": "a\n" });
    const { daemon } = await project.json("status");
    // The system still takes connections for a process that is stopped, as it does for one that is dying.
    process.kill(daemon.pid, "SIGSTOP");
    const launch = () => void project.attempt("status");
    const client = new Client(places(project.data), { launch });
    const named = client.call(project.root, "checkpoint", { name: "once" });
    await sleep(100);
    process.kill(daemon.pid, "SIGKILL");
    expect(await named).toEqual({ name: "once", files: 1 });
  },
);

test("an undo whose daemon is killed finishes by itself, and takes no second turn", async () => {
  const names = Array.from({ length: 400 }, (_, index) => `${index}.txt`);
  const project = await aProject(Object.fromEntries(names.map((name) => [name, "old\n"])));
  await project.turn("echo first > first");
  await project.turn("for name in *.txt; do echo new > $name; done");
  const { daemon } = await project.json("status");
  const undoing = project.attempt("undo --yes");
  while (project.read("0.txt") === "new\n") await sleep(1);
  process.kill(daemon.pid, "SIGKILL");
  expect(await undoing).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("turn 2 of agent: 400 files"),
  });
  expect(new Set(names.map(project.read))).toEqual(new Set(["old\n"]));
  expect(await project.pending()).toEqual(["first"]);
});
