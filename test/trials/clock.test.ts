import type { Stats } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { aProject } from "../support/project.ts";

const HOUR = 3600_000;

/** The machine's clock is left alone. This one is shifted, and so is the date of whatever is written after a jump. */
const clock = vi.hoisted(() => {
  const jumps: { at: number; by: number }[] = [];
  const shifted = (time: number) => jumps.reduce((sum, { at, by }) => (time >= at ? sum + by : sum), time);
  return { jumps, shifted, real: Date.now };
});

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  function lstatSync(...given: Parameters<typeof fs.lstatSync>) {
    const stats = fs.lstatSync(...given) as Stats | undefined;
    for (const time of ["mtimeMs", "ctimeMs", "birthtimeMs"] as const)
      if (stats) stats[time] = clock.shifted(stats[time]);
    return stats;
  }
  return { ...fs, lstatSync };
});

async function jump(by: number) {
  clock.jumps.push({ at: clock.real() + 1, by });
  // The clock that dates files is coarse.
  await sleep(12);
}

test.each([-400 * 24 * HOUR, -HOUR, HOUR, 400 * 24 * HOUR])(
  "a jump of %i ms at any moment of a turn costs the person nothing",
  async (by) => {
    const now = vi.spyOn(Date, "now").mockImplementation(() => clock.shifted(clock.real()));
    onTestFinished(() => now.mockRestore());
    const call = { thread: "agent", id: "1" };
    for (let moment = 1, moments = 2; moment < moments; moment++) {
      clock.jumps.length = 0;
      const project = await aProject({ before: "old\n", waiting: "old\n", after: "old\n", edited: "old\n" });
      const workspace = await project.open();
      const story: (() => unknown)[] = [
        () => workspace.beginTurn({ thread: "agent", calls: true }),
        () => project.write("before", "own\n"),
        () => workspace.beginCall({ ...call, tool: "bash", command: "make" }),
        () => project.write("waiting", "own\n"),
        () => jump(5000).then(() => workspace.runCall({ ...call, at: Date.now() })),
        () => ["edited", "made"].map((name) => project.write(name, "new\n")),
        () => workspace.endCall(call),
        () => project.write("after", "own\n"),
        () => workspace.endTurn(),
        () => workspace.apply({ request: { verb: "undo", closeCalls: true } }),
      ];
      moments = story.length;
      for (const [index, step] of story.entries()) {
        if (index === moment) await jump(by);
        await step();
      }
      const when = `before ${String(story[moment])}`;
      expect(["before", "waiting", "after"].map(project.read), when).toEqual(["own\n", "own\n", "own\n"]);
      await workspace.apply({
        request: { verb: "undo", paths: ["edited", "made"], unsure: true, closeCalls: true },
      });
      expect([project.read("edited"), project.exists("made")], when).toEqual(["old\n", false]);
    }
  },
);
