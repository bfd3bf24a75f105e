import { appendFileSync, linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { platform } from "../../src/platform/index.ts";
import { Auditor } from "../../src/library/auditor.ts";
import { aProject } from "../support/project.ts";

const thread = "agent";

/** A write through a hard link outside the workspace raises no event, so only a full scan finds it. */
async function withHiddenDoor(files: Record<string, string> = {}) {
  const project = await aProject({ "src/hidden": "old\n", "src/other": "old\n", ...files });
  const door = join(project.base, "door");
  linkSync(project.path("src/hidden"), door);
  const workspace = await project.open();
  await sleep(25);
  await workspace.checkpoint();
  const writeUnheard = async (text: string) => {
    writeFileSync(door, text);
    await sleep(25);
  };
  const command = async (work: () => unknown) => {
    await workspace.beginCall({ thread, id: "1", tool: "bash" });
    await work();
    await workspace.endCall({ thread, id: "1" });
  };
  const isRecorded = async () => JSON.stringify(await workspace.events()).includes("src/hidden");
  return { project, workspace, writeUnheard, command, isRecorded };
}

/** As if the model answered at once, or the process died: the audit never gets its turn. */
function holdAudits() {
  const wake = vi.spyOn(Auditor.prototype, "wake").mockImplementation(() => {});
  onTestFinished(() => wake.mockRestore());
  return wake;
}

describe.runIf(platform.watching.isProved)("the full scan at a turn's edge", () => {
  test("is made after the start has been answered, with no call to set it off", async () => {
    const { workspace, writeUnheard, isRecorded } = await withHiddenDoor();
    await writeUnheard("mine\n");
    const held = holdAudits();
    await workspace.beginTurn({ thread, calls: true });
    await workspace.status();
    expect(await isRecorded()).toBe(false);
    held.mockRestore();
    await expect.poll(isRecorded, { timeout: 20_000 }).toBe(true);
  });

  test("is made after the end has been answered, and a command's unheard write is then unsure", async () => {
    const { workspace, writeUnheard, command, isRecorded } = await withHiddenDoor();
    await workspace.beginTurn({ thread, calls: true });
    await command(() => writeUnheard("new\n"));
    expect((await workspace.endTurn({ thread })).files).toEqual([]);
    await expect.poll(isRecorded, { timeout: 20_000 }).toBe(true);
    expect((await workspace.diff()).files).toMatchObject([{ hunks: [{ certainty: "unsure" }] }]);
  });

  test("is waited for by the first call that may write, and belongs to the turn's checkpoint", async () => {
    holdAudits();
    const { project, workspace, writeUnheard, command } = await withHiddenDoor();
    for (const request of [{ verb: "undo" }, { verb: "restore", checkpoint: "2" }] as const) {
      await writeUnheard(`mine before the ${request.verb}\n`);
      await workspace.beginTurn({ thread, calls: true });
      await command(() => appendFileSync(project.path("src/hidden"), "new\n"));
      await workspace.endTurn({ thread });
      await workspace.apply({ request });
      expect(project.read("src/hidden")).toBe(`mine before the ${request.verb}\n`);
    }
  });

  test("is made by another process, if that comes first", async () => {
    holdAudits();
    const { project, workspace, writeUnheard } = await withHiddenDoor();
    const other = await project.open();
    await other.capture();
    await writeUnheard("mine\n");
    await workspace.beginTurn({ thread, calls: true });
    await sleep(25);
    project.write("src/other", "later\n");
    await other.apply({ request: { verb: "restore", checkpoint: "1", now: true } });
    expect([project.read("src/hidden"), project.read("src/other")]).toEqual(["mine\n", "old\n"]);
  });

  test("is not put off for a turn that is one window", async () => {
    holdAudits();
    const { workspace, writeUnheard, isRecorded } = await withHiddenDoor();
    await writeUnheard("mine\n");
    await workspace.beginTurn({ thread });
    expect(await isRecorded()).toBe(true);
    await writeUnheard("new\n");
    expect((await workspace.endTurn({ thread })).files).toMatchObject([{ path: "src/hidden" }]);
  });

  test("follows what git has come to track and to ignore, of which no event tells", async () => {
    holdAudits();
    const { project, workspace, command } = await withHiddenDoor({ ".gitignore": "out\n", "out/a": "old\n" });
    await project.person("git init -q");
    await workspace.checkpoint();
    await project.person("git add -f out/a; mkdir -p .git/info; echo other >> .git/info/exclude");
    await workspace.beginTurn({ thread, calls: true });
    await command(() => ["out/a", "src/other"].map((path) => project.write(path, "new\n")));
    expect((await workspace.diff()).files).toMatchObject([{ path: "out/a", status: "modified" }]);
  });
});
