import { expect, test } from "vitest";
import { openRoot } from "../../src/library/workspace.ts";
import { places } from "../../src/places.ts";
import { aRecord } from "../history/record.ts";
import { numbered } from "../support/project.ts";
import { aStory } from "./story.ts";

const UNKNOWN = "authors whose history has left the store";

/** Line 2 of a.txt is changed by thread "old", and left pending. */
async function anOldEdit(options?: { git: boolean }) {
  const story = await aStory({ "a.txt": numbered(30) }, options);
  const { workspace } = story;
  const put = (line: number, text: string) =>
    story.write(
      "a.txt",
      story
        .read("a.txt")
        .split("\n")
        .with(line - 1, text)
        .join("\n"),
    );
  const turn = async (thread: string, line: number, text: string) => {
    await workspace.beginTurn({ thread });
    put(line, text);
    await workspace.endTurn({ thread });
  };
  const save = async (line: number, text: string) => {
    put(line, text);
    await workspace.capture();
  };
  await turn("old", 2, "old");
  return {
    ...story,
    turn,
    save,
    /** A kept turn rewrites line 10, and the person line 20, so many times. */
    async churn(rounds: number, name = "round") {
      for (let round = 1; round <= rounds; round++) {
        await turn("busy", 10, `agent's ${name} ${round}`);
        await story.act({ verb: "keep", thread: "busy", all: true });
        await save(20, `my ${name} ${round}`);
      }
    },
    hunks: async () => (await workspace.diff({ thread: "old" })).files.flatMap(({ hunks }) => hunks),
    versions: async () => (await workspace.check()).versions,
    lines: (...numbers: number[]) => numbers.map((number) => story.read("a.txt").split("\n")[number - 1]),
  };
}

test("the history after an old pending edit ages out, again and again, and the edit is undone as before", async () => {
  const story = await anOldEdit();
  const { workspace } = story;
  const hunks = await story.hunks();
  for (const name of ["first", "second"]) {
    await story.churn(5, name);
    story.later(31);
    expect(await workspace.gc({ dryRun: true })).toMatchObject({ turns: 5, threads: 1 });
    expect(await story.versions()).toBeGreaterThan(10);
    await workspace.gc();
    expect(await workspace.check()).toMatchObject({ ok: true, mended: [], versions: 3 });
  }
  expect(await story.hunks()).toEqual(hunks);
  const { lines } = await workspace.blame({ path: "a.txt" });
  expect([2, 10, 20].map((line) => lines[line - 1]?.author)).toEqual([
    "turn 1 of old",
    UNKNOWN,
    "you or another program",
  ]);

  await story.act({ verb: "undo", thread: "old", hunks: [hunks[0]!.id] });
  expect(story.lines(2, 10, 20)).toEqual(["line 2", "agent's second 5", "my second 5"]);
  await story.act({ verb: "redo" });
  expect(await story.hunks()).toEqual(hunks);
});

test("an old edit is still blocked by the same author, and is committed as the person amended it", async () => {
  const story = await anOldEdit({ git: true });
  for (const round of [1, 2, 3, 4]) {
    await story.save(2, `amended ${round}`);
    await story.churn(1, `round ${round}`);
  }
  const blocked = async () => (await story.workspace.plan({ verb: "undo", thread: "old" })).blocked;
  const before = await blocked();
  expect(before).toMatchObject([{ conflicts: [{ by: "you or another program" }] }]);
  story.later(31);
  await story.workspace.gc();
  expect(await story.versions()).toBe(4);
  expect(await blocked()).toEqual(before);

  await story.act({ verb: "keep", thread: "old", all: true });
  await story.workspace.applyCommit({ request: { verb: "commit", thread: "old" }, message: "old" });
  expect(await story.person("git show HEAD:a.txt")).toBe(numbered(30).replace("line 2\n", "amended 4\n"));
});

test("a named checkpoint, a draft comment and recent turns are as they were", async () => {
  const story = await anOldEdit();
  const { workspace } = story;
  await workspace.comment({ thread: "old", path: "a.txt", new: [2, 2], text: "Why?" });
  await story.churn(2, "early");
  await workspace.checkpoint({ name: "between" });
  await story.churn(2, "late");
  story.later(31);
  await story.churn(1, "recent");
  const comments = await workspace.comments({ thread: "old" });
  await workspace.gc();

  expect(await story.versions()).toBe(6);
  expect(await workspace.comments({ thread: "old" })).toEqual(comments);
  await expect(story.act({ verb: "restore", thread: "busy", checkpoint: "2" })).rejects.toThrow(
    /age or size/,
  );
  await story.act({ verb: "undo", thread: "busy", turn: 5 });
  expect(story.lines(2, 10, 20)).toEqual(["old", "agent's late 2", "my recent 1"]);
  await story.act({ verb: "restore", checkpoint: "between" });
  expect(story.lines(2, 10, 20)).toEqual(["old", "agent's early 2", "my early 2"]);
});

test("the size limit reaches the history after a pending edit", async () => {
  const story = await anOldEdit();
  for (let round = 0; round < 10; round++) await story.save(20, story.noise("seed", 100_000).toString("hex"));
  await story.workspace.setConfig({ key: "retention.megabytes", value: 1 });
  const { store } = await story.workspace.gc();
  expect(store.bytes).toBeLessThan(1_000_000);
  expect((await story.act({ verb: "undo", thread: "old" })).result).toBe("done");
  expect(story.lines(2)).toEqual(["line 2"]);
});

test("an idle workspace breaks off for a hook, and folds the next time", async () => {
  const story = await anOldEdit();
  await story.churn(2);
  await story.workspace.close();
  const versionsAfterIdling = async (isHookOnItsWay: boolean) => {
    const workspace = await openRoot(places(story.data), story.root, () => isHookOnItsWay);
    const { versions } = await workspace.check();
    await workspace.close();
    story.later(31);
    return versions;
  };
  const versions = [];
  for (const isHookOnItsWay of [true, true, true, true, false, false])
    versions.push(await versionsAfterIdling(isHookOnItsWay));
  expect(versions).toEqual([6, 6, 6, 6, 6, 3]);
});

test("a stash and its pop fold away, and an edit that is still parked comes back", () => {
  const [first, edited] = [numbered(30), numbered(30).replace("line 2\n", "old\n")];
  const record = aRecord({ "a.txt": first });
  record.turn({ "a.txt": edited });
  const hunks = record.hunks();
  for (const text of [first, edited, first, edited, first]) record.git({ "a.txt": text });
  expect(record.gc()).toBe(4);
  expect(record.standing(1)).toBe("parked");
  record.git({ "a.txt": edited });
  expect(record.hunks()).toEqual(hunks);
});

test("a pending new file does not hold the kept turns that went on in it, nor take their lines", () => {
  const record = aRecord({});
  record.turn({ "new.txt": numbered(10) });
  for (let round = 1; round <= 10; round++) {
    record.turn({ "new.txt": numbered(10).replace("line 5\n", `kept ${round}\n`) }, "busy");
    record.keep({ thread: "busy" });
  }
  const hunks = record.hunks();
  expect(record.gc()).toBe(9);
  expect(record.hunks()).toEqual(hunks);
  expect(record.undo().blocked).toHaveLength(1);
  expect(record.blame("new.txt").slice(3, 5)).toEqual(["turn 1 of agent", UNKNOWN]);
});

test("an old edit is still followed through a formatter's run and into another file", () => {
  const body = (name: string) =>
    `function ${name}(order) {\n  check(order, "${name}");\n  return order;\n}\n`;
  const edited = body("price").replace("  return", "  log(order);\n  return");
  const record = aRecord({ "a.js": body("load") + body("price"), "b.js": body("print") });
  record.turn({ "a.js": body("load") + edited });
  record.person({ "a.js": body("load"), "b.js": body("print") + edited });
  const styled = (body("print") + edited).replaceAll("  ", "\t");
  for (let save = 1; save <= 9; save++) record.person({ "b.js": `// save ${save}\n${styled}` });
  const hunks = record.hunks();
  expect(record.gc()).toBeGreaterThan(6);
  expect(record.hunks()).toEqual(hunks);
  record.undo();
  expect(record.files()["b.js"]).toBe(`// save 9\n${styled.replace("\tlog(order);\n", "")}`);
});
