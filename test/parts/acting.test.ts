import { describe, expect, test } from "vitest";
import { diffAsOne, turnAsOne } from "../../src/engine/views/parts.ts";
import { numbered } from "../support/project.ts";
import { act, pendingIn, twoRepositories } from "./projects.ts";

const B = "../api/b.txt";

/** Turn 1 is at home, turn 2 in both, turn 3 only in the other repository, and turn 4 at home again. */
async function fourTurns() {
  const project = await twoRepositories();
  const { turn, edit, text } = project;
  await turn(() => edit("a.txt", "line 1\n", "ONE\n"));
  await turn(async () => {
    await edit("a.txt", "line 5\n", "TWO\n");
    await edit(B, "line 5\n", "TWO\n");
  });
  await turn(() => edit(B, "line 10\n", "THREE\n"));
  await turn(() => edit("a.txt", "line 15\n", "FOUR\n"));
  const marks = () =>
    ["a.txt", B].map(
      (path) =>
        text(path)
          .match(/[A-Z]+/g)
          ?.join(" ") ?? "",
    );
  return { ...project, marks, other: await project.openApi() };
}

describe("from the home", () => {
  test("each undo takes the next whole turn, and each redo brings one back", async () => {
    const { home, marks } = await fourTurns();
    const states = [
      ["ONE TWO FOUR", "TWO THREE"],
      ["ONE TWO", "TWO THREE"],
      ["ONE TWO", "TWO"],
      ["ONE", ""],
      ["", ""],
    ];
    for (const state of states.slice(1)) {
      expect((await act(home, { verb: "undo" })).result).toBe("done");
      expect(marks()).toEqual(state);
    }
    expect((await act(home, { verb: "undo" })).result).toBe("nothing");
    for (const state of states.toReversed().slice(1)) {
      expect((await act(home, { verb: "redo" })).result).toBe("done");
      expect(marks()).toEqual(state);
    }
  });

  test("a path or a hunk of another part is named as the whole diff shows it", async () => {
    const { home, marks } = await fourTurns();
    const [, file] = diffAsOne(await home.diff()).files;
    await act(home, { verb: "undo", hunks: [file!.hunks[1]!.id] });
    expect(marks()).toEqual(["ONE TWO FOUR", "TWO"]);
    expect(await pendingIn(home, { paths: [B] })).toEqual([B]);
    await act(home, { verb: "undo", paths: [B] });
    expect(marks()).toEqual(["ONE TWO FOUR", ""]);
    await act(home, { verb: "redo" });
    expect(marks()).toEqual(["ONE TWO FOUR", "TWO"]);
    await expect(home.plan({ verb: "undo", paths: ["../nowhere"] })).rejects.toThrow("outside the workspace");
  });

  test("the log, the status and the overview count every part", async () => {
    const { home } = await fourTurns();
    const { turns } = await home.log();
    expect(turns.map((turn) => turnAsOne(turn).files.map(({ path }) => path))).toEqual([
      ["a.txt"],
      ["a.txt", B],
      [B],
      ["a.txt"],
    ]);
    expect((await home.status()).threads).toMatchObject([{ pending: { files: 2, added: 5 } }]);
    expect((await home.overview()).tally).toEqual({ left: 2, kept: 0, undone: 0 });
  });

  test("a keep takes what the last diff showed, and nothing that came since", async () => {
    const { home, turn, edit } = await twoRepositories();
    await turn(() => edit(B, "line 5\n", "TWO\n"));
    await home.diff({ reader: "person" });
    await turn(() => edit("a.txt", "line 1\n", "ONE\n"));
    await act(home, { verb: "keep", lastDiff: true });
    expect(await pendingIn(home)).toEqual(["a.txt"]);
  });

  test("a fork takes back the parts of the turns that it inherits, and its own", async () => {
    const { home, agent, marks } = await fourTurns();
    const { conversation } = await act(home, { verb: "rewind", turn: 3, what: "both" });
    expect(marks()).toEqual(["ONE TWO", "TWO"]);
    const fork = agent(conversation!.thread.id);
    await fork.turn(() => fork.edit(B, "line 18\n", "FORK\n"));
    expect(await pendingIn(home, { turn: 3 })).toEqual([B]);
    await act(home, { verb: "rewind", turn: 2 });
    expect(marks()).toEqual(["ONE", ""]);
  });

  test("a fork leaves the later turns of its parent", async () => {
    const { home, marks } = await fourTurns();
    await act(home, { verb: "fork", turn: 2 });
    const { plan } = await act(home, { verb: "undo", all: true });
    expect(plan.notes.join()).toContain("--turn");
    await act(home, { verb: "rewind", turn: 1 });
    expect(marks()).toEqual(["FOUR", "THREE"]);
  });
});

describe("from the other workspace", () => {
  test("the thread has the same name and numbers, and only the turns that came here are listed", async () => {
    const { other } = await fourTurns();
    expect(await other.log()).toMatchObject({
      thread: { name: "claude-1" },
      turns: [{ number: 2 }, { number: 3 }],
    });
    expect(await pendingIn(other, { turn: 2 })).toEqual(["b.txt", "../project/a.txt"]);
    expect(await pendingIn(other, { turn: 4 })).toEqual(["../project/a.txt"]);
    await expect(other.plan({ verb: "restore", checkpoint: "1" })).rejects.toThrow(
      "began in another workspace",
    );
  });

  test("an undo takes the whole turn, and a redo from the home brings it back", async () => {
    const { home, other, marks } = await fourTurns();
    await act(other, { verb: "undo" });
    await act(other, { verb: "undo" });
    expect(marks()).toEqual(["ONE FOUR", ""]);
    await act(home, { verb: "redo" });
    await act(other, { verb: "redo" });
    expect(marks()).toEqual(["ONE TWO FOUR", "TWO THREE"]);
  });

  test("a rewind takes the later turns everywhere, and forks the conversation in its home", async () => {
    const { root, home, other, marks } = await fourTurns();
    const outcome = await act(other, { verb: "rewind", turn: 3, what: "both" });
    expect(outcome).toMatchObject({
      result: "done",
      files: "done",
      conversation: { root, thread: { name: "claude-1.2" } },
    });
    expect(marks()).toEqual(["ONE TWO", "TWO"]);
    await act(other, { verb: "redo" });
    expect(marks()).toEqual(["ONE TWO FOUR", "TWO THREE"]);
    expect((await home.log()).thread?.name).toBe("claude-1");
  });
});

describe("if any part is blocked", () => {
  test.for(["a.txt", B])("by an edit in %s, nothing is written without `partial`", async (path) => {
    const { home, replace, marks } = await fourTurns();
    replace(path, "TWO", "MINE");
    const before = marks();
    const refused = await act(home, { verb: "undo", turn: 2 });
    expect(refused).toMatchObject({
      result: "refused",
      left: [{ path }],
      plan: { refusal: { why: "blocked" } },
    });
    expect(refused.plan.refusal?.hint).toContain("--partial");
    expect(marks()).toEqual(before);

    expect((await act(home, { verb: "undo", turn: 2, partial: true })).result).toBe("partial");
    expect(marks()).toEqual(path === B ? ["ONE FOUR", "MINE THREE"] : ["ONE MINE FOUR", "THREE"]);
    await act(home, { verb: "redo" });
    expect(marks()).toEqual(before);
  });

  test("by a change since the plan, or by a call that runs there, nothing is written", async () => {
    const { home, other, replace, marks } = await fourTurns();
    const { request, id } = await home.plan({ verb: "undo", turn: 2 });
    replace(B, "line 19", "mine");
    await expect(home.apply({ request, id })).rejects.toMatchObject({ code: "stale" });
    await other.beginCall({ thread: "another", id: "1", tool: "Bash", command: "make" });
    await expect(home.apply({ request })).rejects.toMatchObject({ code: "busy" });
    expect(marks()).toEqual(["ONE TWO FOUR", "TWO THREE"]);
  });
});

test("an undo that is sent again is finished, and goes no further", async () => {
  const { home, other, marks, text } = await fourTurns();
  await act(home, { verb: "undo" });
  // The other workspace has done its share when the answer is lost.
  await other.apply({ request: { verb: "undo", paths: ["b.txt"], turn: 3 }, key: "once" });
  for (let sent = 0; sent < 2; sent++) await home.apply({ request: { verb: "undo" }, key: "once" });
  expect(marks()).toEqual(["ONE TWO", "TWO"]);
  expect(text("a.txt")).not.toBe(numbered(20));
});

test("a redo still finds every part after gc", async () => {
  const { home, other, marks } = await fourTurns();
  await act(home, { verb: "undo", turn: 3 });
  for (const workspace of [home, other]) await workspace.gc();
  await act(home, { verb: "redo" });
  expect(marks()).toEqual(["ONE TWO FOUR", "TWO THREE"]);
});
