import fc from "fast-check";
import { expect, test } from "vitest";
import { aRecord, type Files } from "./record.ts";

// A program is files of functions. Every statement has a tag of its own and uses its function's parameter, so the text
// itself is the oracle: it shows whose lines are there, in which function, and whether their names are today's.

interface Routine {
  name: string;
  parameter: string;
  isWrapped: boolean;
  tags: string[];
}
type Program = Record<string, { isRestyled: boolean; routines: Routine[] }>;

function textOf({ isRestyled, routines }: Program[string]) {
  const [unit, quote] = isRestyled ? ["\t", '"'] : ["  ", "'"];
  const texts = routines.map(({ name, parameter, isWrapped, tags }) => {
    const body = [
      `open(${parameter}, ${quote}${name}${quote});`,
      ...tags.map((tag) => `step(${parameter}, ${quote}${tag}${quote});`),
      `close(${parameter}, ${quote}${name}${quote});`,
    ];
    const lines = isWrapped ? ["if (enabled) {", ...body.map((line) => unit + line), "}"] : body;
    return `function ${name}(${parameter}) {\n${lines.map((line) => `${unit}${line}\n`).join("")}}\n`;
  });
  return texts.join("\n");
}

/** It fails on a text that no program gives, such as one with a name that is out of date. */
function programOf(files: Files): Program {
  const entries = Object.entries(files).map(([path, text = ""]) => {
    const routines = Array.from(
      text.matchAll(/^function (\w+)\((\w+)\) \{\n([^]*?)^\}/gm),
      ([, name, parameter, body]) => ({
        name: name!,
        parameter: parameter!,
        isWrapped: body!.includes("if (enabled)"),
        tags: Array.from(body!.matchAll(/step\(\w+, .(\w+)/g), ([, tag]) => tag!),
      }),
    );
    const file = { isRestyled: text.includes("\t"), routines };
    const words = (each: string) => each.replace(/[\s'"]+/g, "");
    expect(words(text), text).toBe(words(textOf(file)));
    return [path, file] as const;
  });
  return Object.fromEntries(entries);
}

const routinesOf = (program: Program) => Object.values(program).flatMap(({ routines }) => routines);
const tagsOf = (files: Files) =>
  routinesOf(programOf(files))
    .flatMap(({ name, tags }) => tags.map((tag) => `${name} ${tag}`))
    .sort();

const EDITS = ["add", "change", "delete"] as const;
const TIDYINGS = ["restyle", "rename", "wrap", "move", "extract", "rename file"] as const;
const move = fc.record({
  kind: fc.constantFrom(...EDITS, ...EDITS, ...TIDYINGS, "undo", "undo", "undo", "undo", "restart"),
  author: fc.constantFrom("A", "A", "B", "person"),
  pick: fc.nat(9999),
});

function changed(program: Program, kind: string, pick: number, fresh: string): Program {
  const paths = Object.keys(program).filter((path) => program[path]!.routines.length > 0);
  const path = paths[pick % paths.length]!;
  const { routines } = program[path]!;
  const at = (pick >> 1) % routines.length;
  const routine = routines[at]!;
  const line = (pick >> 3) % Math.max(1, routine.tags.length);
  if (kind === "add") routine.tags.splice((pick >> 3) % (routine.tags.length + 1), 0, fresh);
  else if (kind === "change") routine.tags.splice(line, 1, fresh);
  else if (kind === "delete") routine.tags.splice(line, 1);
  else if (kind === "restyle") program[path]!.isRestyled = !program[path]!.isRestyled;
  else if (kind === "rename") routine.parameter = `value_${fresh}`;
  else if (kind === "wrap") routine.isWrapped = true;
  else if (kind === "move") routines.splice((pick >> 5) % routines.length, 0, ...routines.splice(at, 1));
  else if (kind === "extract" && routines.length > 1)
    program[paths[(pick + 1) % paths.length]!]!.routines.push(...routines.splice(at, 1));
  else if (kind === "rename file") {
    program[`${fresh}.js`] = program[path]!;
    delete program[path];
  }
  return program;
}

test("over random edits and tidyings by three authors, an undo takes exactly its turn's statements and leaves a sound program", () => {
  const counts = { plain: 0, refused: 0 };
  const property = fc.property(fc.array(move, { maxLength: 14, size: "max" }), (moves) => {
    const routine = (name: string) => ({
      name,
      parameter: `${name}Input`,
      isWrapped: false,
      tags: [1, 2, 3].map((n) => `${name}_${n}`),
    });
    const filesOf = (program: Program) =>
      Object.fromEntries(Object.entries(program).map(([path, file]) => [path, textOf(file)]));
    const record = aRecord(
      filesOf({
        "a.js": { isRestyled: false, routines: ["load", "parse", "check"].map(routine) },
        "b.js": { isRestyled: false, routines: ["render", "print"].map(routine) },
      }),
    );
    const turns: { thread: string; number: number; added: string[]; removed: string[]; isUndone?: true }[] =
      [];
    for (const [index, { kind, author, pick }] of moves.entries()) {
      const before = record.files();
      const turn = turns[pick % turns.length];
      if (kind === "restart") record.restart();
      else if (kind !== "undo") {
        const gone = Object.fromEntries(Object.keys(before).map((path) => [path, undefined]));
        const files = { ...gone, ...filesOf(changed(programOf(before), kind, pick, `${author}_${index}`)) };
        if (author === "person") record.person(files);
        else record.turn(files, author);
        const [was, is] = [tagsOf(before), tagsOf(record.files())];
        const number = turns.filter(({ thread }) => thread === author).length + 1;
        if (author !== "person")
          turns.push({
            thread: author,
            number,
            added: is.filter((tag) => !was.includes(tag)),
            removed: was.filter((tag) => !is.includes(tag)),
          });
      } else if (turn && !turn.isUndone) {
        const { blocked, closeCalls } = record.undo({ thread: turn.thread, turns: [turn.number] });
        const after = record.files();
        const isWritten =
          JSON.stringify(Object.entries(after).sort(byPath)) !==
          JSON.stringify(Object.entries(before).sort(byPath));
        if (blocked.length > 0) expect(after, "a refusal changes nothing").toEqual(before);
        if (blocked.length + closeCalls.length > 0) counts.refused++;
        else if (isWritten) {
          counts.plain++;
          expect(tagsOf(after)).toEqual(
            [
              ...new Set([...tagsOf(before).filter((tag) => !turn.added.includes(tag)), ...turn.removed]),
            ].sort(),
          );
          expect(record.standing(turn.number, turn.thread)).toBe("undone");
        } else
          expect(
            tagsOf(after).filter((tag) => turn.added.includes(tag)),
            "nothing to undo means that no line is left",
          ).toEqual([]);
        if (isWritten && (closeCalls.length > 0 || pick % 3 === 0)) {
          record.redo();
          expect(record.files(), "an undo can be taken back").toEqual(before);
        } else if (isWritten) turn.isUndone = true;
      }
      for (const thread of new Set(turns.map((each) => each.thread))) {
        const shown = record
          .hunks({ thread })
          .map(({ text }) => text)
          .join("");
        const standing = tagsOf(record.files())
          .map((tag) => tag.split(" ")[1]!)
          .filter((tag) => tag.startsWith(`${thread}_`));
        for (const tag of standing)
          expect(shown, "a line that stands is pending").toMatch(
            new RegExp(`^\\+.*step.*['"]${tag}['"]`, "m"),
          );
      }
    }
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 3),
    numRuns: Number(process.env.KEEPUNDO_TEST_RUNS ?? 300),
  });
  expect(counts.plain).toBeGreaterThan(4 * counts.refused);
});

const byPath = ([a]: [string, string], [b]: [string, string]) => a.localeCompare(b);
