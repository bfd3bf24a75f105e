import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault } from "../../src/fault.ts";
import { inLines } from "../../src/history/content.ts";
import { splitLines } from "../../src/ledger/text.ts";
import { aRecord, type Files } from "../history/record.ts";

// Every line that anyone writes, but for a `}`, names its writer, so the text is the oracle of who may lose it.
// Thread A keeps nothing, B keeps a hunk now and then, and C keeps each turn.

type Record = ReturnType<typeof aRecord>;
const RUNS = Number(process.env.KEEPUNDO_TEST_RUNS ?? 20);
const UNKNOWN = "authors whose history has left the store";
const RARE = ["indent", "move", "revert", "stash", "create", "remove", "rename"] as const;
const DECISIONS = ["keep", "keep-line", "undo", "undo-line", "redo", "commit", "gc"] as const;

const move = fc.record({
  kind: fc.oneof(
    { weight: 7, arbitrary: fc.constant("edit" as const) },
    { weight: 1, arbitrary: fc.constantFrom(...RARE) },
    { weight: 1, arbitrary: fc.constantFrom(...DECISIONS) },
  ),
  author: fc.constantFrom("A", "B", "git", "C", "C", "C", "C", "person", "person", "person", "person"),
  pick: fc.noBias(fc.nat(999_999)),
});
type Move = typeof move extends fc.Arbitrary<infer T> ? T : never;
const moves = (most: number) => fc.array(fc.noBias(move), { maxLength: most, size: "max" });

test("over random histories, folding changes nothing about what is pending, or how it is undone and committed", () => {
  let folded = 0;
  const property = fc.property(moves(60), fc.nat(20), moves(6), (past, spared, future) => {
    const [whole, record] = [played(past), played(past)];
    const [before, lineUndos] = [outlookOf(whole), lineUndosOf(whole)];
    whole.gc(spared, { mayFold: false });
    folded += record.gc(spared);
    expect(outlookOf(record)).toEqual(before);
    for (const [at, undo] of lineUndosOf(record).entries())
      if (undo !== "usage") expect(undo).toEqual(lineUndos[at]);
    for (const path of Object.keys(record.files())) {
      const [authors, tidiers] = [whole.blame(path), whole.blame(path, { isLiteral: true })];
      for (const [at, author] of record.blame(path, { isLiteral: true }).entries())
        expect([tidiers[at], UNKNOWN]).toContain(author);
      // As after any cut, a line that came from another file may be its mover's.
      for (const [at, author] of past.some(({ kind }) => kind === "move") ? [] : record.blame(path).entries())
        expect([authors[at], tidiers[at], UNKNOWN, ""]).toContain(author);
    }

    // Whatever comes next, an undo that is no close call takes only its own thread's lines.
    const later = played(past);
    later.gc(spared);
    played(future, later, 100);
    for (const thread of later.threads()) {
      const before = linesOf(later.files());
      if (later.undo({ thread, partial: true }).closeCalls.length > 0) break;
      const after = new Set(linesOf(later.files()));
      for (const line of before)
        if (!after.has(line) && !isTidied(past, future)) expect(line).toContain(`by_${thread}`);
    }

    if (whole.threads().includes("A") && whole.hunks({ thread: "A" }).length > 0)
      expect(committed(record)).toEqual(committed(whole));
  });
  fc.assert(property, {
    seed: 22,
    numRuns: RUNS,
    endOnFailure: true,
  });
  expect(folded).toBeGreaterThan(2 * RUNS);
}, 3_000_000);

/** An agent that restores or moves lines is the author of that, so the text no longer tells. */
function isTidied(...all: Move[][]) {
  return all
    .flat()
    .some(({ kind, author }) => author.length === 1 && ["move", "revert", "rename"].includes(kind));
}

const linesOf = (files: Files) =>
  Object.values(files).flatMap((text = "") => text.match(/\w+\(by_\w+\)/g) ?? []);

/** Each thread's pending hunks, and what an undo of each and of all would do. */
function outlookOf(record: Record) {
  return record
    .threads()
    .toSorted()
    .flatMap((thread) => {
      const hunks = record.hunks({ thread });
      const undos = [undefined, ...hunks.map(({ id }) => [id])].flatMap((ids) =>
        [false, true].map((cascade) => planned(record, { thread, hunks: ids, cascade })),
      );
      return hunks.length > 0 ? { thread, hunks, undos } : [];
    });
}

/** What an undo of each hunk's first line would write. */
function lineUndosOf(record: Record) {
  return record
    .threads()
    .toSorted()
    .flatMap((thread) => record.hunks({ thread }).map((hunk) => ({ thread, ...firstLineOf(hunk) })))
    .map((aim) => unlessRefused(() => planned(record, aim).writes.map(({ path, text }) => [path, text])));
}

function planned(record: Record, aim: Parameters<Record["planUndo"]>[0]) {
  const { files, blocked } = record.planUndo(aim);
  const writes = files.flatMap(({ path, write }) => {
    const text = write?.contents && inLines(write.contents.after).lines.join("");
    return write ? { path, text, closeCall: write.closeCall?.why } : [];
  });
  return { writes, blocked: blocked.map(({ path, reason }) => [path, reason.why]) };
}

function committed(record: Record) {
  record.keep({ thread: "A" });
  const { files, blocked } = record.commit(undefined, { thread: "A", isSearchedToo: false });
  return { files, blocked: blocked.map(({ path }) => path) };
}

function firstLineOf({ id, path, splices }: ReturnType<Record["hunks"]>[number]) {
  return { hunks: [id], lines: { path, added: [(splices[0]?.fromB ?? 0) + 1], removed: [] } };
}

function unlessRefused<T>(work: () => T) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault && /^(unknown-|usage)/.test(error.code)) return error.code;
    throw error;
  }
}

function played(all: Move[], record = aStart(), from = 0) {
  const past = [record.files()];
  for (const [index, { kind, author, pick }] of all.entries()) {
    const files: Files = record.files();
    const paths = Object.keys(files).sort();
    const [path = "a.js", other = path] = [paths[pick % paths.length], paths[(pick >> 2) % paths.length]];
    const lines = splitLines(files[path] ?? "");
    const at = (pick >> 4) % (lines.length + 1);
    const fresh = (n: number) => `statement_${from + index}_${n}(by_${author});\n`;
    const write = (changes: Files) => {
      if (author === "person" || author === "git") record[author](changes);
      else record.turn(changes, author);
      if (author === "C") record.keep({ thread: "C" });
      past.push(record.files());
    };
    if (kind === "edit") {
      const added = [[fresh(0)], [fresh(0)], [fresh(0), fresh(1)], [fresh(0), "}\n"], []][(pick >> 10) % 5]!;
      write({ [path]: lines.toSpliced(at, [0, 1, 1, 2][(pick >> 13) % 4]!, ...added).join("") });
    } else if (kind === "indent") write({ [path]: lines.map((line) => `  ${line}`).join("") });
    else if (kind === "move") {
      const moved = lines.splice(at, 3).join("");
      files[path] = lines.join("");
      write({ ...files, [other]: (files[other] ?? "") + moved });
    } else if (kind === "revert") write({ [path]: past.at(-2)?.[path] });
    else if (kind === "stash") {
      record.git({ [path]: past[(pick >> 4) % past.length]![path] });
      if (pick % 7 > 0) record.git({ [path]: files[path] });
    } else if (kind === "create") write({ [`new${from + index}.js`]: [0, 1, 2, 3, 4].map(fresh).join("") });
    else if (kind === "remove") write({ [path]: undefined });
    else if (kind === "rename") write({ [path]: undefined, [`moved${from + index}.js`]: files[path] });
    else if (kind === "gc") record.gc(pick % 20);
    else unlessRefused(() => decide(record, kind, pick));
  }
  return record;
}

function decide(record: Record, kind: Exclude<(typeof DECISIONS)[number], "gc">, pick: number) {
  if (kind === "redo") return record.redo();
  if (kind === "commit")
    return record.threads().includes("C") && record.commit(undefined, { thread: "C", isSearchedToo: false });
  const hunks = record.threads().includes("B") ? record.hunks({ thread: "B" }) : [];
  const hunk = hunks[pick % hunks.length];
  const aim = hunk && { thread: "B", ...(kind.endsWith("line") ? firstLineOf(hunk) : { hunks: [hunk.id] }) };
  return aim && (kind.startsWith("keep") ? record.keep(aim) : record.undo(aim));
}

function aStart() {
  const text = (name: string) => Array.from({ length: 16 }, (_, n) => `${name}_${n}(at_first);\n`).join("");
  const record = aRecord({ "a.js": text("alpha"), "b.js": text("beta") });
  record.turn({ "a.js": text("alpha").replace("alpha_8(at_first)", "oldest(by_A);\nold(by_A)") }, "A");
  return record;
}
