import { diff, type Splice } from "./diff.ts";
import { compare } from "./hunks.ts";
import { type Content, type Edit, isVisible, type Ledger, type State, visibleText } from "./ledger.ts";
import { missingFrom, type OtherVersion, sameForm } from "./missing.ts";
import { byPosition, replaced, shifted } from "./splices.ts";
import { sameLines, terminatedButLast } from "./text.ts";

/** An edit that rests on lines which the other version lacks. Without `blocker`, those are older than the ledger. */
export interface Unmet {
  edit: Edit;
  blocker?: Edit;
}

export type Transplant =
  /** `taken` are the edits that the other version did not have yet. Its mode is left as it is. */
  | { kind: "made"; content: Content; taken: Edit[] }
  | { kind: "unmet"; unmet: Unmet[]; taken: Edit[] }
  | { kind: "too-repetitive" };

/** Makes `chosen` edits, and no others, in another version of the file. It changes nothing. */
export function transplant(
  ledger: Ledger,
  chosen: ReadonlySet<Edit>,
  other: OtherVersion,
  state: State,
): Transplant {
  const found = missingFrom(ledger, other, state, (edit) => chosen.has(edit));
  if (!found) return { kind: "too-repetitive" };
  const { missing, alternatives } = found;
  const taken = [...chosen].filter((edit) => edit.kind !== "mode" && missing.has(edit));
  const isLacking = (edit: Edit): boolean => edit.kind !== "mode" && missing.has(edit) && !chosen.has(edit);
  const built = taken.flatMap((edit) =>
    [...edit.touches.keys()].filter(isLacking).map((blocker) => ({ edit, blocker })),
  );
  if (built.length > 0) return { kind: "unmet", unmet: built, taken };

  const result: State = (edit) => state(edit) && !isLacking(edit);
  const unsure = alternatives.flatMap(({ cells, swapped }) => {
    const blockers = swapped.filter((edit) => !chosen.has(edit));
    const instead: State = (edit) => result(edit) !== blockers.includes(edit);
    if (sameLines(visibleText(cells, result), visibleText(cells, instead))) return [];
    return swapped.filter((edit) => chosen.has(edit)).map((edit) => ({ edit, blocker: blockers[0] }));
  });
  if (unsure.length > 0) return { kind: "unmet", unmet: unsure, taken };

  const { before, after, hunks } = compare(ledger, taken, result);
  const { content, key } = other;
  // What is left is no edit's: work from before the ledger began, or committed lines that have since been undone.
  const foreign = diff(before.lines.map(key), content.lines.map(key));
  const isReplaced = !sameForm(before, after);
  const clashes = ({ fromA, toA }: Splice): boolean => shifted(fromA, toA, foreign) === undefined;
  const clashing = hunks.filter(
    ({ splices }) => !sameForm(before, content) || (isReplaced ? foreign.length > 0 : splices.some(clashes)),
  );
  const had = [...chosen].filter((edit) => edit.kind !== "mode" && state(edit) && !missing.has(edit));
  const there = new Set(had.length > 0 ? content.lines.map(key) : []);
  const inPart = had.filter((edit) =>
    edit.added
      .slice(edit.kind === "whole" ? 1 : 0)
      .some((cell) => cell.text.endsWith("\n") && isVisible(cell, result) && !there.has(key(cell.text))),
  );
  const unmet = [...clashing.flatMap(({ edits }) => edits), ...inPart].map((edit) => ({ edit }));
  if (unmet.length > 0) return { kind: "unmet", unmet, taken };
  if (hunks.length === 0) return { kind: "made", content, taken: [] };
  if (isReplaced) return { kind: "made", content: { ...after, mode: content.mode || after.mode }, taken };

  const replacements = hunks
    .flatMap((hunk) => hunk.splices)
    .sort(byPosition)
    .map(({ fromA, toA, fromB, toB }) => {
      const from = shifted(fromA, toA, foreign) ?? fromA;
      return { from, to: from + toA - fromA, lines: after.lines.slice(fromB, toB) };
    });
  const { lines } = replaced(content.lines, replacements);
  return {
    kind: "made",
    content: { ...content, lines: terminatedButLast(lines) },
    taken: hunks.flatMap(({ edits }) => edits),
  };
}
