import fc from "fast-check";
import { expect, test } from "vitest";
import { aRecord } from "./record.ts";

// A record drafts every undo, redo and commit both with and without ledgers, and fails if the two differ.

const NAMES = ["a.txt", "b.txt", "c.txt"];
const text = fc.option(
  fc
    .tuple(
      fc.array(fc.constantFrom("a", "b", "}", "", "c\r", "d"), { maxLength: 7 }),
      fc.constantFrom("\n", ""),
    )
    .map(([lines, end]) => lines.join("\n") + end),
  { nil: undefined },
);
const files = fc.dictionary(fc.constantFrom(...NAMES), text, { minKeys: 1 });
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ turn: files, thread: fc.constantFrom("agent", "agent", "other") }) },
  { weight: 1, arbitrary: fc.record({ person: files }) },
  { weight: 7, arbitrary: fc.constantFrom("undo last", "undo all", "redo", "undo and redo", "commit") },
);

test("a file that needs no ledger comes out of an undo, a redo and a commit as its ledger would have it", () => {
  const spared = { returns: 0, keptTails: 0 };
  fc.assert(
    fc.property(files, files, fc.array(move, { minLength: 2, maxLength: 10 }), (first, second, moves) => {
      const record = aRecord(first);
      record.turn(second);
      let turns = 1;
      for (const each of moves) {
        if (typeof each === "object") {
          if ("person" in each) record.person(each.person);
          else record.turn(each.turn, each.thread);
          if ("thread" in each && each.thread === "agent") turns++;
        } else if (each === "commit") {
          record.keep();
          // Among so few different lines, a search cannot always tell which edits git has.
          record.commit(undefined, { isSearchedToo: false });
        } else {
          if (each !== "redo") record.undo(each === "undo all" ? {} : { turns: [turns] });
          if (each.endsWith("redo") && record.canRedo()) record.redo();
        }
      }
      spared.returns += record.spared.returns;
      spared.keptTails += record.spared.keptTails;
    }),
    { seed: 1, numRuns: 600 },
  );
  expect(spared.returns).toBeGreaterThan(500);
  expect(spared.keptTails).toBeGreaterThan(100);
});

test("only the files that nobody has touched since return", () => {
  const record = aRecord({ "a.txt": "1\n2\n3\n4\n", "b.txt": "5\n6\n7\n8\n", "gone.txt": "old\n" });
  record.turn({
    "a.txt": "one\n2\n3\n4\n",
    "b.txt": "five\n6\n7\n8\n",
    "gone.txt": undefined,
    "new.txt": "new\n",
  });
  record.person({ "b.txt": "five\n6\n7\neight\n" });
  record.undo({ turns: [1] });
  expect(record.files()).toEqual({
    "a.txt": "1\n2\n3\n4\n",
    "b.txt": "5\n6\n7\neight\n",
    "gone.txt": "old\n",
  });
  expect(record.spared.returns).toBe(3);
});
