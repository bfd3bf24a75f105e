import fc from "fast-check";
import { expect, test } from "vitest";
import { aRecord } from "./record.ts";

/** A file of one call a line, in one of two styles, between lines that nobody edits. */
function aScript(first: string) {
  let isFormatted = false;
  const textOf = (names: string) =>
    `top1 top2 top3 ${names} end1 end2 end3`
      .split(/ +/)
      .map((name) => (isFormatted ? `${name}(1, "q");\n` : `${name}(1,'q')\n`))
      .join("");
  const namesIn = (text: string) => text.match(/^[-+]?\w+/gm) ?? [];
  const record = aRecord({ "a.js": textOf(first) });
  const names = () => namesIn(record.files()["a.js"]!).slice(3, -3);
  const diff = () => record.hunks().flatMap(({ text }) => namesIn(text));
  const numbers = (picks: string[], sign: string, side: string[]) =>
    picks.filter((pick) => pick.startsWith(sign)).map((pick) => side.indexOf(pick.slice(1)) + 4);
  return {
    names: () => names().join(" "),
    diff: () => diff().sort().join(" "),
    play(step: string) {
      const [verb, ...rest] = step.split(" ");
      if (verb === "turn") return record.turn({ "a.js": textOf(rest.join(" ")) });
      if (verb === "format") {
        isFormatted = !isFormatted;
        return record.person({ "a.js": textOf(names().join(" ")) });
      }
      const lines = {
        path: "a.js",
        removed: numbers(rest, "-", first.split(" ")),
        added: numbers(rest, "+", names()),
      };
      const aim = rest.length > 0 ? { hunks: record.hunks().map(({ id }) => id), lines } : {};
      expect(record.undo(aim).blocked).toEqual([]);
    },
  };
}

test.each([
  ["turn a x y, format, turn a x p, undo -b -c +p", "a x b c", "+x"],
  ["turn a, format, undo -c, format", "a c", "-b"],
  ["turn a, format, turn, undo -b -c", "b c", "-a"],
  ["turn a, format, undo -b, turn a b x y, undo +x", "a b y", "+y -c"],
  ["turn x c, undo +x, format, undo -a, turn a c y", "a c y", "+y -b"],
  ["turn a b x, format, undo -c, turn a b c y z x, format, undo +z +x", "a b c y", "+y"],
  ["turn x b c, format, turn x b y c, format, undo -a", "a x b y c", "+x +y"],
  ["turn a b c x, turn a b c, format", "a b c", ""],
  ["turn a b c v w, format, turn a c v w, turn a c x y, turn a p q y, undo -c +y", "a p q c", "+p +q -b"],
])("after `%s`, the diff is true and the rest can be undone", (steps, names, diff) => {
  const script = aScript("a b c");
  for (const step of steps.split(", ")) script.play(step);
  expect([script.names(), script.diff()]).toEqual([names, diff]);
  if (diff) script.play("undo");
  expect(script.names()).toBe("a b c");
});

test("neighbouring edits among blank lines are undone to the line, after a new style or a byte order mark", () => {
  const splice = fc.record({ at: fc.nat(5), drop: fc.nat(2), add: fc.array(fc.boolean(), { maxLength: 2 }) });
  const styles = [
    (text: string) => text.replaceAll(",'q')", ', "q");'),
    (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  ];
  fc.assert(
    fc.property(
      fc.array(splice, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(...styles),
      (splices, style) => {
        let made = 0;
        const linesOf = (kinds: boolean[]) =>
          kinds.map((isBlank) => (isBlank ? "\n" : `f${made}(a${made++},'q')\n`));
        const first = linesOf([
          false,
          true,
          false,
          false,
          true,
          false,
          false,
          false,
          false,
          false,
          false,
          false,
          false,
          false,
        ]);
        const record = aRecord({ "a.js": first.join("") });
        let lines = first;
        for (const { at, drop, add } of splices) {
          lines = lines.toSpliced(at, drop, ...linesOf(add));
          fc.pre(!/^\n|\n\n\n/.test(lines.join("")));
          record.turn({ "a.js": lines.join("") });
        }
        record.person({ "a.js": style(lines.join("")) });
        record.undo();
        expect(record.files()).toEqual({ "a.js": style(first.join("")) });
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["a b _ c", "a b _ two c", "a b log _ _ two c"],
  ["a b _ c", "a b one _ c", "a b one _ _ c"],
  ["a _ c", "a one _ _ c", "a one _ _ two c"],
  ["a _ _ _ c", "a _ one _ _ c", "a two _ one _ _ c"],
])("`%s` becomes `%s`, `%s` and CRLF: undoing both turns leaves its own blank lines", (first, ...turns) => {
  const textOf = (names: string, end: string) =>
    names.replace(/(\w+) ?/g, (_, name) => (name === "_" ? end : `${name}();${end}`));
  for (const order of [
    [1, 2],
    [2, 1],
  ]) {
    const record = aRecord({ "a.js": textOf(first, "\n") });
    for (const names of turns) record.turn({ "a.js": textOf(names, "\n") });
    record.person({ "a.js": textOf(turns[1], "\r\n") });
    for (const turn of order) record.undo({ turns: [turn] });
    expect(record.files()).toEqual({ "a.js": textOf(first, "\r\n") });
  }
});

test.each(["a b x c", "a x c", "a c"])(
  "`a b c` becomes `%s`, and a person formats it and types it back: nothing is pending, and the format stays",
  (names) => {
    const textOf = (some: string, call: string) => some.replace(/(\w+) ?/g, `$1${call}\n`);
    const record = aRecord({ "a.js": textOf("a b c", "('q')") });
    record.turn({ "a.js": textOf(names, "('q')") });
    record.person({ "a.js": textOf(names, '("q");') });
    record.person({ "a.js": textOf("a b c", '("q");') });
    expect(record.hunks()).toEqual([]);
    expect(record.undo({ turns: [1] }).blocked).toEqual([]);
    expect(record.files()).toEqual({ "a.js": textOf("a b c", '("q");') });
  },
);

test.each([1500, 20_000])(
  "an edit in a minified line of %i statements is undone beside a later one",
  (length) => {
    const statements = Array.from({ length }, (_, at) => `var v${at}=f(${at});`);
    const text = (changes: Record<number, string>) =>
      `${statements.map((each, at) => changes[at] ?? each).join("")}\n`;
    const record = aRecord({ "a.js": text({}) });
    record.turn({ "a.js": text({ 500: "agent();" }) });
    record.person({ "a.js": text({ 500: "agent();", 1400: "mine();" }) });
    record.undo({ turns: [1] });
    expect(record.files()).toEqual({ "a.js": text({ 1400: "mine();" }) });
  },
);
