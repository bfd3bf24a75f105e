import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";
import { Crowd, FIRST_FILES } from "./crowd.ts";
import { dice, figure, PATIENCE, RUN } from "./run.ts";
import { aVictim } from "./victim.ts";

const MB = 2 ** 20;

/** Operations between two prunings. */
const AGE = 125;

test.each(["kept", "aged out"])(
  "among eight threads, a person and git, nobody's line is lost when history is %s",
  { timeout: PATIENCE },
  async (history) => {
    const project = await aProject(FIRST_FILES, { git: true });
    await project.person("git clone -q . ../upstream");
    const [victim, where] = [aVictim(project.env), { root: project.root, home: project.data }];
    const call = victim.callsTo(project.root, project.data);
    const crowd = new Crowd(project, call, dice("crowd"));
    const ages = history === "aged out";
    const samples: NodeJS.MemoryUsage[] = [];
    for (let done = 1; done <= RUN.operations; done++) {
      await crowd.operate().catch((error: Error) => {
        error.message = `Operation ${done}: ${error.message}`;
        throw error;
      });
      if (ages && done % AGE === 0) {
        await crowd.endTurns();
        // Only for this moment, or an idle workspace would age out the turns that are open.
        await call("setConfig", { key: "retention.days", value: 1e-12 });
        await call("gc");
        await call("setConfig", { key: "retention.days" });
      }
      if (done % Math.ceil(RUN.operations / 5) === 0)
        samples.push((await victim.send({ ...where, method: "memory" })).answer as NodeJS.MemoryUsage);
    }
    expect(crowd.done.counts.get("actions that wrote")).toBeGreaterThan(RUN.operations / 100);
    expect(await call("check")).toMatchObject({ ok: true, mended: [] });

    const live = await call("status");
    await victim.send({ ...where, method: "close" });
    expect((await call("status")).threads, "the journal gives the live state").toEqual(live.threads);

    // History is held in memory until it ages out. Nothing else may pile up.
    expect(samples.at(-1)!.heapUsed - samples[0]!.heapUsed).toBeLessThan(
      4 * MB + (ages ? 0 : 2500 * RUN.operations),
    );

    const series = (key: "heapUsed" | "rss") => samples.map((each) => (each[key] / MB).toFixed(1)).join(", ");
    figure(
      `crowd, history ${history}: ${RUN.operations} operations (${crowd.done.summary}); store ${(live.store.bytes / MB).toFixed(1)} MB`,
    );
    figure(
      `crowd, history ${history}, MB after each fifth: heap ${series("heapUsed")}; resident ${series("rss")}`,
    );
  },
);
