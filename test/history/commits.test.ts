import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { aRecord } from "./record.ts";

/** One call a line. */
const calls = (names: string) => names.replace(/(\w+) ?/g, "$1(of_$1,'q')\n");
const formatted = (text: string) => text.replaceAll(",'q')", ', "q");');
const FIRST = calls("a b c d e f");

describe("a file that a turn renamed, and a person renamed again,", () => {
  function renamedTwice(text = FIRST) {
    const record = aRecord({ "a.js": FIRST });
    record.turn({ "a.js": undefined, "b.js": FIRST });
    record.person({ "b.js": undefined, "c.js": text });
    return record;
  }

  test("is committed under the name that it has today", () => {
    expect(renamedTwice().commit(1)).toEqual({ files: { "c.js": FIRST }, blocked: [] });
  });

  test("is committed without the person's line", () => {
    expect(renamedTwice(FIRST + calls("mine")).commit(1).files).toEqual({ "c.js": FIRST });
  });

  test("keeps the turn's name in git, if that was committed first", () => {
    const record = aRecord({ "a.js": FIRST });
    record.turn({ "a.js": undefined, "b.js": FIRST });
    record.keep();
    record.commit();
    record.person({ "b.js": undefined, "c.js": FIRST });
    expect(record.commit()).toEqual({ files: { "b.js": FIRST }, blocked: [] });
  });

  test("is blocked, and not deleted, if the person has also rewritten the turn's line", () => {
    const record = aRecord({ "a.js": FIRST });
    record.turn({ "a.js": undefined, "b.js": calls("a b theirs d e f") });
    record.person({ "b.js": undefined, "c.js": calls("a b") + "mine = 1\n" + calls("d e f") });
    expect(record.commit(1)).toMatchObject({
      files: { "a.js": FIRST },
      blocked: [{ path: "c.js", reason: { why: "moved-and-changed" } }],
    });
  });
});

test("a turn's new file, which a person has added to and renamed, is blocked and not passed over", () => {
  const record = aRecord({});
  record.turn({ "a.js": FIRST });
  record.person({ "a.js": FIRST + calls("mine") });
  record.person({ "a.js": undefined, "b.js": FIRST + calls("mine") });
  expect(record.commit(1).blocked).toMatchObject([{ path: "b.js", reason: { why: "moved-and-changed" } }]);
});

test.each([
  ["a line of its own", "A b c x d e f", "A b c d e f"],
  ["one of two lines", "a x y c d e f", "a y c d e f"],
  ["a changed line", "A b c D e f", "A b c d e f"],
])("a turn is committed whole, though the next turn took back %s", (_, one, two) => {
  const record = aRecord({ "a.js": FIRST });
  record.turn({ "a.js": calls(one) });
  record.turn({ "a.js": calls(two) });
  expect(record.commit(1).files).toEqual({ "a.js": calls(one) });
  expect(record.commit(2).files).toEqual({ "a.js": calls(two) });
});

test("one line of a hunk, kept after a formatter ran, is committed by itself", () => {
  const record = aRecord({ "a.js": FIRST });
  record.turn({ "a.js": calls("a x y c d e f") });
  record.person({ "a.js": formatted(calls("a x y c d e f")) });
  record.keep({
    hunks: record.hunks().map(({ id }) => id),
    lines: { path: "a.js", removed: [], added: [2] },
  });
  expect(record.commit()).toEqual({ files: { "a.js": calls("a x b c d e f") }, blocked: [] });
});

test("a hunk whose amendment rests on a pending line is blocked by name", () => {
  const record = aRecord({ "a.js": FIRST });
  record.turn({ "a.js": calls("a x c d e f") });
  record.turn({ "a.js": calls("a x y d e f") });
  record.person({ "a.js": calls("a") + "mine = 1\n" + calls("d e f") });
  record.keep({ turns: [1] });
  expect(record.commit().blocked).toMatchObject([
    { conflicts: [{ hunk: expect.any(String), line: 2, by: "uncommitted lines by turn 2 of agent" }] },
  ]);
});

test("many hunks that the person amended before keeping them all go as amended", () => {
  const rows = (value: string) =>
    Array.from({ length: 40 }, (_, at) => `row${at},${at % 5 === 0 ? value : "first"}\n`).join("");
  const record = aRecord({ "a.csv": rows("first") });
  record.turn({ "a.csv": rows("theirs") });
  record.person({ "a.csv": rows("mine") });
  record.keep();
  expect(record.commit()).toEqual({ files: { "a.csv": rows("mine") }, blocked: [] });
});

test("whatever later turns edit, and whoever formats or renames the file, a commit of turn 1 has just its lines", () => {
  const splice = fc.record({ at: fc.nat(5), drop: fc.nat(1), add: fc.nat(2) });
  const step = fc.oneof(splice, fc.constantFrom("format", "person renames", "turn renames"));
  fc.assert(
    fc.property(splice, fc.array(step, { maxLength: 3 }), (first, steps) => {
      let [names, path, made, style] = ["a b c d e f g h i".split(" "), "a.js", 0, (text: string) => text];
      const text = () => style(calls(names.join(" ")));
      const record = aRecord({ [path]: text() });
      const edit = ({ at, drop, add }: typeof first) => {
        names = names.toSpliced(at, drop, ...Array.from({ length: add }, () => `new${made++}`));
        record.turn({ [path]: text() });
      };
      edit(first);
      const wanted = formatted(text());
      for (const each of steps) {
        if (typeof each === "object") edit(each);
        else if (each === "format") record.person({ [path]: ((style = formatted), text()) });
        else {
          const from = path;
          path = `${made++}.js`;
          record[each === "turn renames" ? "turn" : "person"]({ [from]: undefined, [path]: text() });
        }
      }
      expect(Object.values(record.commit(1).files).map(formatted)).toEqual([wanted]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.for([1, 2])("a rename that was undone and redone %i times goes to git with its later edit", (rounds) => {
  const text = Array.from({ length: 30 }, (_, index) => `line ${index}\n`).join("");
  const record = aRecord({ "old.txt": text });
  record.turn({ "old.txt": undefined, "new.txt": text });
  record.turn({ "new.txt": `${text}more\n` });
  for (let round = 0; round < rounds; round++) {
    record.undo();
    record.redo();
  }
  record.keep();
  expect(record.commit().files).toEqual({ "new.txt": `${text}more\n` });
});
