import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, type Splice } from "../../src/ledger/diff.ts";
import { mergeLines, mergeWords } from "../../src/ledger/merge.ts";
import { inverse, turnsInto, turnsTextInto } from "../../src/ledger/splices.ts";
import { readText, splitLines, textBytes } from "../../src/ledger/text.ts";

const RUNS = { seed: 1, numRuns: 2000 };
const lines = fc.array(fc.constantFrom("a\n", "b\n", "c\n", "}\n", "\n", "d\n"), { maxLength: 25 });

test("a diff's splices are ordered and apart, and turn one side into the other", () => {
  fc.assert(
    fc.property(lines, lines, (a, b) => {
      const splices = diff(a, b);
      const patched = [...a];
      for (const { fromA, toA, fromB, toB } of splices.toReversed())
        patched.splice(fromA, toA - fromA, ...b.slice(fromB, toB));
      expect(patched).toEqual(b);
      expect(splices.every(({ fromA }, index) => fromA > (splices[index - 1]?.toA ?? -1))).toBe(true);
    }),
    RUNS,
  );
});

test("splices are checked against whole texts as they are against lines", () => {
  const last = fc.constantFrom([], ["a"]);
  fc.assert(
    fc.property(lines, lines, lines, last, last, (a, b, c, endA, endB) => {
      const [before, after] = [a.concat(endA), b.concat(endB)];
      expect(turnsTextInto(before.join(""), after.join(""), diff(before, after))).toBe(true);
      // These are mostly false. One that reaches past an end is false, even where the lines cannot tell.
      const others = diff(before, c);
      const fits = others.every(({ toB }) => toB <= after.length) && turnsInto(before, after, others);
      expect(turnsTextInto(before.join(""), after.join(""), others)).toBe(fits);
    }),
    RUNS,
  );
});

test("an inserted function is cut at the blank line, not in its comment", () => {
  const [old, added] = ["/**\n * Old.\n */\nold() {\n}\n", "/**\n * New.\n */\nnew() {\n}\n\n"];
  expect(diff(splitLines(`top\n\n${old}`), splitLines(`top\n\n${added}${old}`))).toEqual([
    { fromA: 2, toA: 2, fromB: 2, toB: 8 },
  ]);
});

test("a diff that is past its work limit is still right", () => {
  const noise = (seed: number) => fc.sample(fc.constantFrom("a\n", "b\n", "c\n"), { seed, numRuns: 30_000 });
  const [a, b] = [noise(1), noise(2)];
  const kept = (side: string[], splices: Splice[]) =>
    splices.reduceRight((rest, { fromA, toA }) => rest.toSpliced(fromA, toA - fromA), side);
  const splices = diff(a, b);
  expect(kept(a, splices)).toEqual(kept(b, splices.map(inverse)));
});

test("text gives its bytes back", () => {
  const start = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff]);
  fc.assert(
    fc.property(start, fc.array(fc.constantFrom(10, 13, 97, 0xd8, 0xe9, 0xff)), (bom, rest) => {
      const bytes = Buffer.from([...bom, ...rest]);
      expect(textBytes(readText(bytes)!)).toEqual(bytes);
    }),
    RUNS,
  );
});

// A slash stands for a line end.
test.each([
  ["a/b/c/", "A/b/c/", "a/b/C/", "A/b/C/", "A/b/C/"],
  ["a/b/", "A/b/", "a/B/", undefined, "A/B/"],
  ["a/", "A/", "A/", "A/", "A/"],
  ["x = 1/", "y = 1/", "x = 2/", undefined, "y = 2/"],
  ["x = 1/", "  x = 1;/", "x = 2/", undefined, "  x = 2;/"],
  ["x = 1/", "x = 3/", "x = 2/", undefined, undefined],
  ["a/new/b/", "a/# new/b/", "a/b/", undefined, undefined],
  ["a/b/", "a/x/b/", "a/y/b/", undefined, undefined],
  ["v 1.2.3/", "v 1.2.4/", "v 1.1.3/", undefined, undefined],
  ["{/a/new/b/}/", "{/  a/  new/  b/}/", "{/a/b/}/", undefined, "{/  a/  b/}/"],
  ["a/B", "a/B/c", "a/b", undefined, "a/b/c"],
])("merging %s with %s and %s", (base, ours, theirs, byLine, byWord) => {
  const split = (text: string) => splitLines(text.replaceAll("/", "\n"));
  const sides = { base: split(base), ours: split(ours), theirs: split(theirs) };
  const shown = (merged: string[] | undefined) => merged?.join("").replaceAll("\n", "/");
  expect([shown(mergeLines(sides)), shown(mergeWords(sides))]).toEqual([byLine, byWord]);
});
