import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { aProject, CLI } from "../support/project.ts";

const onLinux = test.runIf(process.platform === "linux");

/** Runs some work as a tool call, whose captures trust the watcher. A full scan afterwards must find nothing more. */
async function watched(files: Record<string, string>) {
  const project = await aProject(files);
  const workspace = await project.open();
  const call = { thread: "agent", id: "1" };
  await workspace.beginTurn({ thread: "agent", calls: true });
  async function during(work: () => unknown) {
    await workspace.beginCall({ ...call, tool: "bash" });
    await work();
    await workspace.endCall(call);
    const [{ seq }] = (await workspace.events({ limit: 1 })) as [{ seq: number }];
    await workspace.checkpoint();
    expect((await workspace.events({ after: seq })).map(({ type }) => type)).toEqual(["checkpoint"]);
  }
  return { project, workspace, during };
}

test("the watcher sees all that a full scan sees", async () => {
  const { project, workspace, during } = await watched({ "a/b/x": "1\n", "c/x": "1\n", ".gitignore": "" });
  const path = fc.constantFrom("a", "a/b", "a/b/x", "a/b/c/d", "c", "c/x", "c/b", "y");
  const command = fc.oneof(
    path.map((p) => `mkdir -p ${p}; echo $$ >> ${p}/x`),
    path.map((p) => `echo $$ >> ${p}`),
    path.map((p) => `rm -rf ${p}`),
    path.map((p) => `chmod +x ${p}`),
    fc.tuple(path, path).map(([p, q]) => `mv ${p} ${q}`),
    fc.tuple(path, path).map(([p, q]) => `cp -R ${p} ../copy; rm -rf ${q}; mv ../copy ${q}`),
    fc.tuple(path, path).map(([p, q]) => `ln -s ${p} ${q}`),
    path.map((p) => `echo ${p} > .gitignore`),
  );
  for (const commands of fc.sample(fc.array(command, { minLength: 1, maxLength: 4 }), {
    seed: 3,
    numRuns: 250,
  })) {
    await during(() => project.exec("sh", ["-c", commands.join("; ")]));
  }
  if (process.platform === "linux") expect((await workspace.status()).capture).toEqual({ on: true });
});

onLinux("a burst that overflows the kernel's queue loses nothing", async () => {
  const { project, workspace, during } = await watched({ a: "", b: "", last: "" });
  const limit = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  await during(() => {
    for (let event = 0; event < limit + 100; event++)
      appendFileSync(project.path(event % 2 ? "a" : "b"), "x");
    project.write("last", "dropped\n");
  });
  expect((await workspace.diff()).files.map(({ path }) => path)).toEqual(["a", "b", "last"]);
});

test("a workspace that is removed fails the capture, and one that is replaced is read anew", async () => {
  const { project, workspace, during } = await watched({ "dir/a.txt": "one\n" });
  await project.person("mv ../project ../old");
  await expect(workspace.capture()).rejects.toMatchObject({ code: "capture-off" });
  await project.person("cp -R old project");
  await during(() => project.write("dir/a.txt", "two\n"));
  expect((await workspace.diff()).files).toMatchObject([{ path: "dir/a.txt", status: "modified" }]);
});

onLinux("when the watches run out, every capture is a full scan, and status says why", async () => {
  const project = await aProject(
    Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}/a.txt`, "one\n"])),
  );
  const script = `import { openWorkspace } from ${JSON.stringify(join(CLI, "../index.js"))};
    import { writeFileSync } from "node:fs";
    writeFileSync("/proc/sys/user/max_inotify_watches", "10");
    const workspace = await openWorkspace(".");
    await workspace.beginTurn();
    for (let index = 0; index < 30; index++) writeFileSync(index + "/a.txt", "two");
    console.log((await workspace.diff()).files.length, (await workspace.status()).capture.scanning);`;
  const { stdout } = await project.exec("unshare", [
    "--map-root-user",
    process.execPath,
    "--input-type=module",
    "-e",
    script,
  ]);
  expect(stdout).toBe("30 the limit fs.inotify.max_user_watches has been reached\n");
});
