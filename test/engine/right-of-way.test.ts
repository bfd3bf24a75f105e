import { expect, onTestFinished, test } from "vitest";
import { openRoot } from "../../src/library/workspace.ts";
import { places } from "../../src/places.ts";
import { aProject, numbered } from "../support/project.ts";

const NAMES = ["a.js", "b.js", "c.js"];

/** Some turns and a person's edits, with the way to open them as a new process that hears of hooks. */
async function aHistory(turns: number) {
  const project = await aProject(Object.fromEntries(NAMES.map((name) => [name, numbered(40)])), {
    git: true,
  });
  const first = await project.open();
  for (let turn = 1; turn <= turns; turn++) {
    const name = turn % 10 === 0 ? "b.js" : "a.js";
    await first.beginTurn({ thread: "agent" });
    project.write(name, project.read(name).replace(`line ${turn}\n`, `turn ${turn}\n`));
    await first.endTurn();
    if (turn % 10 === 5) project.write("a.js", `${project.read("a.js")}mine ${turn}\n`);
  }
  await first.close();
  const open = async (isHookOnItsWay?: () => boolean) => {
    const workspace = await openRoot(places(project.data), project.root, isHookOnItsWay);
    onTestFinished(() => workspace.close());
    await workspace.config({}, { env: project.env });
    return workspace;
  };
  return { ...project, open };
}

test("a hook is answered before the calls that only read or plan, though they came first", async () => {
  const workspace = await (await aHistory(1)).open();
  await workspace.beginTurn({ thread: "agent", calls: true });
  const order: string[] = [];
  await Promise.all([
    workspace.diff({ context: 3 }).then(() => order.push("diff")),
    workspace.plan({ verb: "undo", all: true }).then(() => order.push("plan")),
    workspace
      .beginCall({ thread: "agent", id: "1", tool: "Bash", command: "make" })
      .then(() => order.push("hook")),
  ]);
  expect(order).toEqual(["hook", "diff", "plan"]);
});

test("a call gives the same answer wherever it has given way", async () => {
  const { open } = await aHistory(22);
  const calls = [
    ["diff", { context: 3 }],
    ["log", {}],
    ["overview", {}],
    ["plan", { verb: "undo", all: true, preview: true }],
    ["planCommit", { verb: "commit", turn: 10 }],
  ] as const;
  const undisturbed = await open();
  for (const [method, request] of calls) {
    // Each attempt gets a little further than the one before it.
    let [chances, attempts] = [0, 0];
    const workspace = await open(() => {
      if (++chances <= attempts) return false;
      [chances, attempts] = [0, attempts + 1];
      return true;
    });
    expect(await workspace.call(method, request)).toEqual(await undisturbed.call(method, request));
    expect(attempts).toBeGreaterThan(3);
  }
});

test("a long diff gets through though hooks keep coming, and none waits for it", async () => {
  const project = await aProject();
  const first = await project.open();
  await first.beginTurn({ thread: "agent" });
  for (let file = 0; file < 60; file++) project.write(`${file}.js`, `file ${file}\n`);
  await first.endTurn();
  await first.close();
  // A hook comes before even a third of the files can be rendered.
  let [chances, hooks] = [0, 0];
  const workspace = await openRoot(places(project.data), project.root, () => {
    if (++chances % 20 > 0) return false;
    if (++hooks > 200) throw new Error("It makes no headway.");
    return true;
  });
  onTestFinished(() => workspace.close());
  expect((await workspace.diff({ turn: 1, context: 3 })).files).toHaveLength(60);
  expect(hooks).toBeGreaterThan(3);
});
