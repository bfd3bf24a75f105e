import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openWatch } from "../../src/disk/watches.ts";
import { platform } from "../../src/platform/index.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { aProject } from "../support/project.ts";
import { SimulatedWatcher } from "../support/simulated-watcher.ts";

const simulation = vi.hoisted(() => ({ watcher: undefined as SimulatedWatcher | undefined }));

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  function watch(folder: string, options: { recursive?: boolean }, listener: (...given: unknown[]) => void) {
    if (options.recursive) return simulation.watcher?.watch(folder, listener);
    return fs.watch(folder, options, (...given) => {
      if (folder.endsWith("markers")) simulation.watcher?.flush();
      listener(...given);
    });
  }
  return { ...fs, watch };
});

const MISSED = "the watcher has missed a change";
/** The files are this machine's, and so is the clock that dates them. */
const CLOCK_LAG = 20;
const letFilesAge = () => sleep(CLOCK_LAG + 2);

function seeded(seed: number): () => number {
  const numbers = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 4999 });
  let at = 0;
  return () => numbers[at++ % numbers.length]! / 1000;
}

describe.each(["macos", "windows"] as const)("with the watcher of %s", (system) => {
  async function watched(files: Record<string, string>, seed = 1, worthFrom = 0) {
    const own = platform.watching;
    platform.watching = { ...{ macos, windows }[system].watching, worthFrom, clockLag: CLOCK_LAG };
    const watcher = (simulation.watcher = new SimulatedWatcher(system, seeded(seed)));
    const project = await aProject(files);
    onTestFinished(() => void (platform.watching = own));
    const workspace = await project.open();
    await workspace.beginTurn({ thread: "agent", calls: true });

    const kindAt = (path: string) =>
      !existsSync(project.path(path)) ? "absent" : statSync(project.path(path)).isFile() ? "file" : "folder";
    const makeFolder = (folder: string): boolean => {
      if (kindAt(folder) !== "absent") return kindAt(folder) === "folder";
      if (!makeFolder(posix.dirname(folder))) return false;
      mkdirSync(project.path(folder));
      watcher.tell("rename", folder);
      return true;
    };
    /** Each does nothing where it cannot be done. */
    const disk = {
      write(path: string, text: string) {
        if (kindAt(path) === "folder" || !makeFolder(posix.dirname(path))) return;
        watcher.tell(kindAt(path) === "absent" ? "rename" : "change", path);
        project.write(path, text);
      },
      remove(path: string) {
        if (kindAt(path) === "absent") return;
        rmSync(project.path(path), { recursive: true });
        watcher.tell("rename", path);
      },
      move(from: string, to: string) {
        if (kindAt(from) === "absent" || kindAt(to) !== "absent" || to.startsWith(`${from}/`)) return;
        if (!makeFolder(posix.dirname(to))) return;
        renameSync(project.path(from), project.path(to));
        for (const path of [from, to]) watcher.tell("rename", path);
      },
    };
    let calls = 0;
    async function command(work: () => unknown) {
      const call = { thread: "agent", id: String(calls++) };
      await workspace.beginCall({ ...call, tool: "bash" });
      await work();
      await workspace.endCall(call);
    }
    const unheard = async (work: () => void) => {
      watcher.loss = 1;
      work();
      watcher.loss = 0;
      await letFilesAge();
    };
    const pending = async () => (await workspace.diff()).files.map(({ path }) => path);
    const fault = async () => (await workspace.status()).capture.scanning;
    return { project, workspace, watcher, disk, command, unheard, pending, fault };
  }

  test("merged, reordered and respelt events give all that a full scan gives", async () => {
    const { workspace, disk, command, fault } = await watched({ "a/b/x": "1\n", "c/x": "1\n" });
    const path = fc.constantFrom(
      ..."a a/b a/b/x a/b/c/d c c/x c/Button.tsx c/café/x a-long-folder-name a-long-folder-name/x".split(" "),
      ..."a/a-long-file-name.txt node_modules/x/y project/x .gitignore".split(" "),
    );
    const step = fc.tuple(fc.constantFrom("write", "write", "remove", "move"), path, path);
    const rounds = fc.sample(fc.array(step, { minLength: 1, maxLength: 5 }), { seed: 5, numRuns: 120 });
    for (const [round, steps] of rounds.entries()) {
      await command(() => {
        for (const [verb, from, to] of steps) disk[verb](from, verb === "move" ? to : `${to}\n#${round}\n`);
      });
      const [{ seq }] = (await workspace.events({ limit: 1 })) as [{ seq: number }];
      await workspace.checkpoint();
      expect((await workspace.events({ after: seq })).map(({ type }) => type)).toEqual(["checkpoint"]);
    }
    expect(await fault()).toBeUndefined();
  });

  test("a burst is followed by a full scan", async () => {
    const { disk, command, unheard, pending } = await watched({ last: "" });
    await command(async () => {
      for (let file = 0; file < 800; file++) disk.write(`dist/${file}`, "");
      await unheard(() => disk.write("last", "dropped\n"));
    });
    expect(await pending()).toContain("last");
  });

  test("a tool call rests on the watcher, and the miss that an audit finds retires it and is unsure", async () => {
    const { workspace, watcher, disk, command, unheard, pending, fault } = await watched({ a: "", b: "" });
    await command(() => unheard(() => disk.write("b", "new\n")));
    expect(await pending()).toEqual([]);
    await workspace.endTurn({ thread: "agent" });
    await expect.poll(() => watcher.isWatching).toBe(false);
    expect(await fault()).toBe(MISSED);
    expect((await workspace.diff()).files).toMatchObject([{ path: "b", hunks: [{ certainty: "unsure" }] }]);
  });

  test("a person's save that is heard of late is not taken for the next command's", async () => {
    const { project, workspace, watcher, disk, command, unheard, fault } = await watched({ a: "", b: "" });
    await unheard(() => disk.write("a", "mine\n"));
    await command(() => {
      watcher.tell("change", "a");
      disk.write("b", "new\n");
    });
    expect(await fault()).toBe(MISSED);
    await workspace.endTurn({ thread: "agent" });
    await workspace.apply({ request: { verb: "undo" } });
    expect([project.read("a"), project.read("b")]).toEqual(["mine\n", ""]);
  });

  test("an undo is planned on a full scan, and an edit tool's file is looked at unasked", async () => {
    const { project, workspace, disk, unheard } = await watched({ a: "1\n2\n3\n4\n5\n" });
    const call = { thread: "agent", id: "edit" };
    await workspace.beginCall({ ...call, tool: "edit", paths: ["a"] });
    await unheard(() => disk.write("a", "agent\n2\n3\n4\n5\n"));
    await workspace.endCall(call);
    await unheard(() => disk.write("a", "agent\n2\n3\n4\nmine\n"));
    expect(await workspace.apply({ request: { verb: "undo", now: true } })).toMatchObject({ result: "done" });
    expect(project.read("a")).toBe("1\n2\n3\n4\nmine\n");
  });

  test.each([1, 2, 3])("lost and late events cost nobody's work, and hide none (seed %i)", async (seed) => {
    const names = ["a/1", "a/2", "a/3", "a/4", "b/1", "b/2", "b/3", "b/4", "5", "6"];
    const { project, workspace, watcher, disk, command } = await watched(
      Object.fromEntries(names.map((name) => [name, "old\n"])),
      seed,
    );
    const random = seeded(seed + 100);
    const owners = new Map(names.map((name) => [name, random() < 0.5 ? "person" : "agent"]));
    watcher.loss = 0.3;
    for (const [name, owner] of owners) {
      const change = async () => {
        disk.write(name, `${owner}\n`);
        await letFilesAge();
      };
      await (owner === "agent" ? command(change) : change().then(() => command(() => {})));
    }
    await workspace.endTurn({ thread: "agent" });
    const { left } = await workspace.apply({ request: { verb: "undo" } });
    expect(watcher.isWatching).toBe(false);
    for (const [name, owner] of owners) {
      const isLeft = owner === "person" || left.some(({ path }) => path === name);
      expect(project.read(name), name).toBe(isLeft ? `${owner}\n` : "old\n");
    }
  });

  test("a deletion that was not heard of is unsure, though its folder has changed since", async () => {
    const { project, workspace, disk, command, unheard } = await watched({ "a/mine": "1\n", "a/b": "" });
    await unheard(() => disk.remove("a/mine"));
    await command(async () => {
      disk.write("a/made", "new\n");
      await letFilesAge();
    });
    await workspace.endTurn({ thread: "agent" });
    await workspace.apply({ request: { verb: "undo" } });
    expect([project.exists("a/mine"), project.exists("a/made")]).toEqual([false, false]);
  });

  test("a workspace that is scanned quickly is not watched", async () => {
    const { watcher, disk, command, unheard, pending, fault } = await watched({ a: "" }, 1, 60_000);
    await command(() => unheard(() => disk.write("a", "new\n")));
    expect([await pending(), watcher.isWatching, await fault()]).toEqual([["a"], false, undefined]);
  });

  if (system !== "macos") return;
  test("what is lost while the stream restarts is found by a scan", async () => {
    const { project, disk, command, unheard, pending } = await watched({ a: "" });
    await command(async () => {
      openWatch(project.base, false, () => {}).close();
      await unheard(() => disk.write("a", "new\n"));
    });
    expect(await pending()).toEqual(["a"]);
  });
});
