import { expect, test } from "vitest";
import { diff } from "../../src/ledger/diff.ts";
import { type Edit, newLedger, now, render } from "../../src/ledger/ledger.ts";
import { record } from "../../src/ledger/record.ts";
import { splitLines } from "../../src/ledger/text.ts";
import { transplant } from "../../src/ledger/transplant.ts";
import { aRepository } from "./story.ts";

const json = (shift: number) =>
  JSON.stringify(
    Array.from({ length: 2000 }, (_, n) => ({ id: n + shift, on: Math.sin(n * (shift + 1)) > 0 })),
    null,
    1,
  );
const flags = (seed: number) =>
  Array.from({ length: 6000 }, (_, n) => `${Math.sin(n) > 0 !== (seed > 0 && n % 11 === seed)}\n`).join("");
const content = (text: string) => ({ form: "bytes", mode: "644", lines: splitLines(text) });

function aLedger(first: string, second: string) {
  const ledger = newLedger(content(first));
  const edits = record(ledger, content(second), diff(content(first).lines, content(second).lines), 1);
  const onto = (text: string, chosen: Edit[]) =>
    transplant(
      ledger,
      new Set(chosen),
      { content: content(text), key: (line) => line, isNewer: () => false },
      now,
    );
  const withOnly = (some: Edit[]) => {
    const on = new Set(some);
    return render(ledger, (edit) => on.has(edit)).lines.join("");
  };
  return { edits, onto, withOnly };
}

test("a wholly kept file of 8,000 alike lines is committed, turn after turn", async () => {
  const repo = await aRepository({ "data.json": json(0) });
  for (const shift of [1, 5]) {
    repo.write("../next", json(shift));
    await repo.agent("cp ../next data.json");
    await repo.keep();
    expect((await repo.commit()).result).toBe("done");
    expect(await repo.shown("data.json")).toBe(json(shift));
  }
});

test.each([
  ["renumbered records", json(0), json(1)],
  ["lines of true and false", flags(0), flags(3)],
])("half of the edits to %s go to git, and then the rest", (_, first, second) => {
  const { edits, onto, withOnly } = aLedger(first, second);
  const half = edits.filter((__, at) => at % 2 === 0);
  expect(onto(first, half)).toMatchObject({ kind: "made", content: content(withOnly(half)) });
  expect(onto(withOnly(half), edits)).toMatchObject({ kind: "made", content: content(second) });
});

test("a search that would take too much work is refused", () => {
  const { edits, onto } = aLedger(flags(0), flags(3));
  expect(onto(flags(7), edits.slice(1)).kind).toBe("too-repetitive");
});
