import { expect, test } from "vitest";
import { CART, COUNT, restyled, taxed, TOTAL } from "./cart.ts";
import { aRecord } from "./record.ts";

const MINE = "export const mine = true;\n";
const labelled = (text: string) => text.replace("' x '", "' times '");

function afterRename() {
  const record = aRecord({ "format.js": CART });
  record.turn({ "format.js": undefined, "money.js": CART });
  return record;
}

test("a new file that a person renames is still pending, and goes under its new name", () => {
  const record = aRecord({ "a.js": COUNT });
  record.turn({ "cart.js": TOTAL });
  record.person({ "cart.js": undefined, "basket.js": TOTAL });
  expect([record.hunks().map(({ path }) => path), record.standing(1)]).toEqual([["basket.js"], "pending"]);
  expect(new Set(record.blame("basket.js"))).toEqual(new Set(["turn 1 of agent"]));
  record.undo({ turns: [1], paths: ["basket.js"] });
  expect([record.files(), record.standing(1)]).toEqual([{ "a.js": COUNT }, "undone"]);
  record.redo();
  expect([record.files(), record.standing(1)]).toEqual([{ "a.js": COUNT, "basket.js": TOTAL }, "pending"]);
});

test("a new file that a person renames and renames back is still pending, and still the agent's", () => {
  const record = aRecord({ "a.js": COUNT });
  record.turn({ "cart.js": TOTAL });
  record.person({ "cart.js": undefined, "basket.js": TOTAL });
  record.person({ "basket.js": undefined, "cart.js": TOTAL });
  expect([record.hunks().map(({ path }) => path), record.standing(1)]).toEqual([["cart.js"], "pending"]);
  expect(new Set(record.blame("cart.js"))).toEqual(new Set(["turn 1 of agent"]));
  record.undo({ turns: [1] });
  expect([record.files(), record.standing(1)]).toEqual([{ "a.js": COUNT }, "undone"]);
  record.redo();
  expect(record.files()).toEqual({ "a.js": COUNT, "cart.js": TOTAL });
});

test.each([
  ["makes another under its old name", { "cart.js": MINE }],
  ["renames one of their own to its old name", { "a.js": undefined, "cart.js": COUNT }],
])("a new file that a person renames is followed, though the person then %s", (_, later) => {
  const record = aRecord({ "a.js": COUNT });
  record.turn({ "cart.js": TOTAL });
  record.person({ "cart.js": undefined, "basket.js": TOTAL });
  record.person(later);
  const { "basket.js": _gone, ...theirs } = record.files();
  expect(record.hunks().map(({ path }) => path)).toEqual(["basket.js"]);
  record.undo({ turns: [1], cascade: true });
  expect(record.files()).toEqual(theirs);
});

test("a new file that a person has formatted goes, and one that holds their line does not", () => {
  const record = aRecord({});
  record.turn({ "a.js": CART, "b.js": CART });
  record.person({ "a.js": `\n${restyled(CART)}`, "b.js": restyled(CART) + MINE });
  expect(record.undo({ partial: true }).blocked).toEqual(["b.js: later edits overlap"]);
  expect(record.files()).toEqual({ "b.js": restyled(CART) + MINE });
});

test("a rename goes, and the line that a person added stays", () => {
  const record = afterRename();
  record.person({ "money.js": CART + MINE });
  expect(record.hunks()).toMatchObject([
    { path: "money.js", formerPath: "format.js", text: "", isOverlapped: false },
  ]);
  expect(record.undo()).toMatchObject({ blocked: [], closeCalls: [], loses: [] });
  expect([record.files(), record.standing(1)]).toEqual([{ "format.js": CART + MINE }, "undone"]);
  record.redo();
  expect(record.files()).toEqual({ "money.js": CART + MINE });
});

test("an undone rename comes back with the line that a person has added since", () => {
  const record = afterRename();
  record.undo();
  record.person({ "format.js": CART + MINE });
  record.redo();
  expect([record.files(), record.standing(1)]).toEqual([{ "money.js": CART + MINE }, "pending"]);
  record.undo();
  expect(record.files()).toEqual({ "format.js": CART + MINE });
});

test.each([
  ["renamed it again", { "money.js": undefined, "cash.js": CART }, "cash.js: later edits overlap"],
  ["deleted it", { "money.js": undefined }, "money.js: it has been deleted since"],
  ["made a new file of the old name", { "format.js": MINE }, "money.js: another file now has its old name"],
])("a rename's undo makes no stale copy when a person has %s", (_, change, reason) => {
  const record = afterRename();
  record.person(change);
  const before = record.files();
  expect(record.undo({ turns: [1], partial: true }).blocked).toEqual([expect.stringContaining(reason)]);
  expect(record.files()).toEqual(before);
});

test("a rename goes along with its folder", () => {
  const record = aRecord({ "src/format.js": CART });
  record.turn({ "src/format.js": undefined, "src/money.js": CART });
  record.person({ "src/money.js": undefined, "lib/money.js": CART });
  record.undo();
  expect(record.files()).toEqual({ "lib/format.js": CART });
});

test("edits before and after a turn's rename are hunks of their own, and each goes alone", () => {
  const all = labelled(taxed(CART)) + MINE;
  const expected = [
    { "src/a.js": all },
    { "lib/a.js": labelled(CART) + MINE },
    { "lib/a.js": taxed(CART) + MINE },
    { "lib/a.js": labelled(taxed(CART)) },
  ];
  for (const [index, files] of expected.entries()) {
    const record = aRecord({ "src/a.js": CART });
    record.turn({ "src/a.js": labelled(taxed(CART)) });
    record.turn({ "src/a.js": undefined, "lib/a.js": labelled(taxed(CART)) });
    record.turn({ "lib/a.js": all });
    const hunks = record.hunks();
    expect(hunks.map(({ path, formerPath }) => `${formerPath} ${path}`)).toEqual(
      expected.map(() => "src/a.js lib/a.js"),
    );
    expect(record.undo({ hunks: [hunks[index]!.id] })).toMatchObject({ blocked: [], closeCalls: [] });
    expect([record.files(), record.hunks().length]).toEqual([files, 3]);
    expect(record.undo()).toMatchObject({ blocked: [], closeCalls: [] });
    expect([record.files(), record.hunks()]).toEqual([{ "src/a.js": CART }, []]);
  }
});

test("a binary file's change is followed through its rename", () => {
  const record = aRecord({ "logo.png": "\0first" });
  record.turn({ "logo.png": "\0second" });
  record.person({ "logo.png": undefined, "brand.png": "\0second" });
  expect(record.hunks()).toMatchObject([{ path: "brand.png" }]);
  record.undo();
  expect(record.files()).toEqual({ "brand.png": "\0first" });
});

test("a module that a turn moved out from under a re-export is never in neither file", () => {
  const record = aRecord({ "a.js": CART });
  record.turn({ "a.js": 'export * from "./b.js";\n', "b.js": CART, "c.txt": "other\n" });
  record.person({ "a.js": 'export { total } from "./b.js";\n' });
  expect(record.undo({ partial: true }).left).toEqual(["b.js: lines were moved between it and a.js"]);
  expect(record.files()).toEqual({ "a.js": 'export { total } from "./b.js";\n', "b.js": CART });
});

test("a person's edit to a module that a turn moved goes back with it", () => {
  const record = aRecord({ "a.js": CART });
  record.turn({ "a.js": 'export * from "./b.js";\n', "b.js": CART });
  record.person({ "b.js": taxed(CART) + MINE });
  expect(record.undo()).toMatchObject({ blocked: [], closeCalls: [] });
  expect(record.files()).toEqual({ "a.js": taxed(CART) + MINE });
});

test("an edit in a file that has been renamed before is followed through the next rename", () => {
  const record = aRecord({ "a.js": CART });
  record.person({ "a.js": undefined, "b.js": CART });
  record.turn({ "b.js": taxed(CART) });
  record.person({ "b.js": undefined, "c.js": taxed(CART) });
  expect([record.hunks().map(({ path }) => path), record.standing(1)]).toEqual([["c.js"], "pending"]);
  record.undo();
  record.person({ "c.js": undefined, "d.js": CART });
  expect([record.files(), record.hunks(), record.standing(1)]).toEqual([{ "d.js": CART }, [], "undone"]);
});

test("a person's new file stays theirs when they take a turn's line out of it and rename it", () => {
  const record = aRecord({});
  record.person({ "a.js": CART });
  record.turn({ "a.js": MINE + CART });
  record.person({ "a.js": CART });
  record.person({ "a.js": undefined, "b.js": CART });
  expect([record.hunks(), record.standing(1)]).toEqual([[], "undone"]);
});
