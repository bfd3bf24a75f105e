import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openWorkspace, type Outcome } from "../../src/engine/index.ts";
import { aProject } from "../support/project.ts";
import { CHANGES_KIND, HARD_LINKED, onDisk, type Picture, pictureOf } from "./files.ts";
import { dice, figure, PATIENCE, RUN, Tally } from "./run.ts";
import { aScene, OPERATIONS, type Scene } from "./scenes.ts";
import { aVictim, compileInjector, type Injection, type Reply, type Victim } from "./victim.ts";

/** What docs/format.md allows in keepundo's own folder. */
const OWN_FILE =
  /^(seal\.key|workspaces(\/[\w-]+(\/(workspace\.json|store\.db(-wal|-shm)?|lock\.db|threads|markers))?)?)$/;
const TEMPORARY = /(^|\/)\.keepundo-.*\.tmp$/;

async function aTheatre() {
  const { base, env } = await aProject();
  const [folder, LD_PRELOAD] = [join(base, "scene"), compileInjector(base)];
  /** Sets a scene, and has the victim do its operation. */
  async function play(victim: Victim, operation: string, take: number, fault: Omit<Injection, "folder">) {
    const scene = await aScene(operation, folder, dice(operation, take));
    if (scene.first) await victim.send({ ...orderOf(scene), method: scene.first });
    return { scene, reply: await victim.send(orderOf(scene), { ...fault, folder }) };
  }
  /** The calls that an operation makes when nothing goes wrong. */
  async function rehearse(victim: Victim, operation: string) {
    const { scene, reply } = await play(victim, operation, 0, { at: 0, how: "kill" });
    await victim.send({ ...orderOf(scene), method: "close" });
    expect([reply.error, onDisk(scene.root)]).toEqual([undefined, pictureOf(scene.wanted)]);
    expect(reply.calls.map(targetOf), "the injector sees SQLite's writes").toContain("the store");
    return reply.calls;
  }
  return { play, rehearse, victim: () => aVictim({ ...env, LD_PRELOAD }) };
}

const orderOf = ({ root, home, method, request }: Scene) => ({ root, home, method, request });
const targetOf = (call: string) =>
  /\/store\.db/.test(call) ? "the store" : / \/data\b/.test(call) ? "its other files" : "the project";

/** The paths that are neither wholly old nor wholly new. A new folder gets its mode last. */
function halfWritten({ root, old, wanted }: Scene) {
  const pictures = [onDisk(root), pictureOf(old), pictureOf(wanted)];
  const content = (picture: Picture, path: string) => picture[path]?.replace(/^folder.*/, "folder");
  return [...new Set(pictures.flatMap(Object.keys))].filter((path) => {
    const [found, ...allowed] = pictures.map((picture) => content(picture, path));
    return !allowed.includes(found);
  });
}

/** The next command finds nothing to trip over, the operation can be finished, and the past is all there. */
async function expectRecovery(scene: Scene, call: ReturnType<Victim["callsTo"]>, isAtomic: boolean) {
  const { root, home, method, request, old, wanted, seen } = scene;
  const isWanted = () => JSON.stringify(sorted(onDisk(root))) === JSON.stringify(sorted(pictureOf(wanted)));
  expect((await call("status")).capture).toMatchObject({ on: true });
  expect(halfWritten(scene), "every file is old or new, and no other is left").toEqual([]);
  if (isAtomic && !isWanted()) expect(onDisk(root), "all of the action or none").toEqual(pictureOf(old));

  if (method === "apply" && !isWanted()) {
    const again = await call("apply", { request: (request as Outcome["plan"]).request });
    expect(again.left, "a second try finishes").toEqual([]);
  } else if (method === "beginTurn") await call("checkpoint", { name: "first" });
  expect(onDisk(root)).toEqual(pictureOf(wanted));

  if (method === "endTurn") {
    await call("endTurn", { thread: "agent" });
    await call("apply", { request: { verb: "undo", unsure: true } });
    expect(onDisk(root), "the turn is still the agent's").toEqual(pictureOf(seen[1]!));
  }
  for (const { id } of (await call("actions")).toReversed()) {
    const { left } = await call("apply", { request: { verb: "redo", action: id } });
    expect(left, "an action can be taken back").toEqual([]);
  }
  expect(onDisk(root), "what was overwritten comes back").toEqual(pictureOf(old));
  for (const [checkpoint, files] of Object.entries(seen)) {
    await call("apply", { request: { verb: "restore", thread: "agent", checkpoint } });
    expect(onDisk(root), `checkpoint ${checkpoint}`).toEqual(pictureOf(files));
  }
  expect(await call("check")).toMatchObject({ ok: true, mended: [] });
  const own = readdirSync(home, { recursive: true, encoding: "utf8" });
  expect(
    own.filter((path) => !OWN_FILE.test(path)),
    "no temporary file of keepundo's",
  ).toEqual([]);
}

const sorted = (picture: Picture) => Object.entries(picture).sort(([a], [b]) => a.localeCompare(b));

/** Names the trial that failed. */
async function trial(
  operation: string,
  fault: object,
  { calls }: Reply,
  at: number,
  check: () => Promise<void>,
) {
  try {
    await check();
  } catch (error) {
    (error as Error).message =
      `${operation}, ${JSON.stringify(fault)}, ${calls[at - 1]}: ${(error as Error).message}`;
    throw error;
  }
}

describe.runIf(process.platform === "linux").each(OPERATIONS)("%s", { timeout: PATIENCE }, (operation) => {
  test("survives kill -9 at any point", async () => {
    const { play, rehearse, victim } = await aTheatre();
    const [random, landed, met] = [dice("kills", operation), new Tally(), new Tally()];
    const kills = Math.ceil(RUN.kills / OPERATIONS.length);
    let doomed = victim();
    const calls = await rehearse(doomed, operation);
    let missed = 0;
    for (let take = 0; take - missed < kills; take++) {
      const how = random.pick(["kill", "tear", "kill later"] as const);
      const fault = { at: 1 + random.below(calls.length), how, microseconds: random.below(2000) };
      const { scene, reply } = await play(doomed, operation, take, fault);
      await doomed.end();
      doomed = victim();
      if (!reply.killed) {
        expect(++missed, "kills that came too late").toBeLessThan(kills + 10);
        continue;
      }
      landed.add(targetOf(reply.calls.at(-1)!));
      await trial(operation, { take, ...fault }, reply, fault.at, async () => {
        const unfinished = halfWritten(scene).filter((path) => !TEMPORARY.test(path));
        for (const path of unfinished) met.add(basename(path));
        // Neither of these two can be replaced by one rename.
        expect(unfinished.filter((path) => path !== HARD_LINKED && path !== CHANGES_KIND)).toEqual([]);
        const next = await openWorkspace(scene.root, { home: scene.home });
        await expectRecovery(scene, (method, request) => next.call(method, request), true).finally(() =>
          next.close(),
        );
      });
    }
    figure(
      `kills, ${operation}: ${kills} inside it (${landed.summary}), ${missed} more too late; unfinished until the next command: ${met.summary || "none"}`,
    );
  });

  test("survives the failure of any write or sync", async () => {
    const { play, rehearse, victim } = await aTheatre();
    const [survivor, outcomes, kinds] = [victim(), new Tally(), new Tally()];
    const calls = await rehearse(survivor, operation);
    let trials = 0;
    for (let at = 1 + dice("start", operation).below(RUN.stride); at <= calls.length; at += RUN.stride) {
      for (const how of ["fail once", at % 2 ? "all full" : "one full"] as const) {
        const { scene, reply } = await play(survivor, operation, 0, { at, how });
        const outcome = reply.answer as Partial<Outcome> | undefined;
        trials++;
        kinds.add(reply.calls[at - 1]?.split(" ")[0] ?? "none");
        outcomes.add(reply.error ? "an error" : (outcome?.result ?? "went on"));
        await trial(operation, { at, how }, reply, at, async () => {
          if (outcome?.result === "done")
            expect(onDisk(scene.root), "done means done").toEqual(pictureOf(scene.wanted));
          if (reply.error)
            expect(reply.error.message, "the cause is named").toMatch(/full|space|i\/o|cannot be written/i);
          await expectRecovery(scene, survivor.callsTo(scene.root, scene.home), false);
          expect((await survivor.send({ ...orderOf(scene), method: "close" })).error).toBeUndefined();
        });
      }
    }
    figure(
      `failures, ${operation}: ${trials} at its ${calls.length} calls (${kinds.summary}); ${outcomes.summary}`,
    );
  });
});
