import { diff, type Splice } from "../ledger/diff.ts";
import { allOff, type Content, dependents, type Edit, render, type State } from "../ledger/ledger.ts";
import { mergeYielding } from "../ledger/merge.ts";
import { lackedBy, missingFrom, sameForm } from "../ledger/missing.ts";
import { sameLines } from "../ledger/text.ts";
import { type Graft, graft } from "../ledger/tidying/graft.ts";
import { type Base, gitMode } from "./commit.ts";
import { isFile, kindOf, NOTHING } from "./content.ts";
import { type DraftFile, linesOfBoth } from "./draft.ts";
import { idsIn } from "./entry.ts";
import type { Ledgers } from "./ledgers.ts";
import type { MarkedLedger } from "./mark.ts";
import type { Picked } from "./pick-lines.ts";
import { partHunk } from "./replay.ts";

/** What git has of one file. */
export interface InGit {
  index: Base;
  head: Base;
}

/** A file with some edits, and without them. */
interface BeforeAndAfter {
  before: Content;
  after: Content;
}

/**
 * What the index would hold without the edits that a write takes off the disk. Nothing if none of them is staged.
 * Whatever else is staged stays staged, and an edit that HEAD has is left, since taking it out would stage a change.
 */
export function unstaged(ledgers: Ledgers, file: DraftFile, git: InGit): Content | undefined {
  const contents = file.write?.contents && linesOfBoth(file.write.contents);
  if (!contents) return undefined;
  const ledger = file.partings ? ledgers.scratch(file.path) : ledgers.of(file.path);
  for (const parting of file.partings ?? []) partHunk(ledger, parting, Infinity);
  const content = file.reverts
    ? withoutFollowed(file.path, contents, git)
    : withoutEdits(ledger, goingEdits(ledger, file, contents.after), contents, git);
  return asEntry(content, contents, git);
}

/** The same for what was undone before. `edits` are those whose opposite switch would bring it back. */
export function unstagedSinceUndo({ ledger, edits }: Picked, git: InGit): Content | undefined {
  // What someone has typed in an undone edit's place is theirs. If the index has that, it does not have the edit.
  const indexLacks = lackedBy(ledger, git.index);
  const isReplaced = (edit: Edit): boolean =>
    [...edit.touchedBy].some((later) => later.on && later.touches.get(edit) === false && !indexLacks(later));
  const switched = new Set(edits.filter((edit) => edit.on || !isReplaced(edit)));
  const contents = {
    before: render(ledger, (edit) => edit.on !== switched.has(edit)),
    after: render(ledger),
  };
  if (isSame(contents.after, git.index)) return asEntry(git.index.content, contents, git);
  const going = [...switched].filter(({ kind }) => kind !== "mode");
  const content = edits.some(({ on }) => on)
    ? withoutFollowed(ledger.path, contents, git)
    : withoutEdits(ledger, going, contents, git);
  return asEntry(content, contents, git);
}

/** `content` with the mode that the index should have. Nothing if the index holds just that. */
function asEntry(content: Content, contents: BeforeAndAfter, { index, head }: InGit): Content | undefined {
  if (!isFile(content)) return isFile(index.content) ? NOTHING : undefined;
  const [before, after] = [contents.before, contents.after].map(({ mode }) => mode && gitMode(mode));
  const isModeUndone = before === index.content.mode && after === head.content.mode;
  const mode = (isModeUndone && after) || index.content.mode || (content.mode && gitMode(content.mode));
  return isSame(content, index) && mode === index.content.mode ? undefined : { ...content, mode };
}

/** A restore names no edits, so its edits are those that its result lacks. */
function goingEdits(ledger: MarkedLedger, { switches }: DraftFile, after: Content): Edit[] {
  const edits = switches
    ? idsIn(switches).flatMap((id) => ledger.edits.get(id) ?? [])
    : [...ledger.edits.values()].filter(lackedBy(ledger, { content: after, key: (line) => line }));
  return edits.filter((edit) => edit.on && edit.kind !== "mode");
}

/** A write that followed its edits switches none, so its own changes are made in the index: those that HEAD has no place for. */
function withoutFollowed(path: string, { before, after }: BeforeAndAfter, { index, head }: InGit): Content {
  if (!sameForm(before, after) || !sameForm(before, index.content))
    return isSame(before, index) && !isSame(before, head)
      ? isFile(head.content)
        ? head.content
        : after
      : index.content;
  const grafted = (changes: { splice: Splice }[], { content: { lines } }: Base): Graft<{ splice: Splice }> =>
    graft([{ path, base: before.lines, changed: after.lines, changes, target: { path, lines } }]);
  const all = diff(before.lines, after.lines).map((splice) => ({ splice }));
  const committed = isFile(head.content) ? grafted(all, head).made : undefined;
  const staged = all.filter((change) => !committed?.has(change));
  return { ...index.content, lines: grafted(staged, index).lines.get(path) ?? index.content.lines };
}

function withoutEdits(
  ledger: MarkedLedger,
  going: Edit[],
  { before, after }: BeforeAndAfter,
  { index, head }: InGit,
): Content {
  const isCurrent = isSame(before, index);
  const undone = new Set(going.filter(({ on }) => !on));
  const had: State = (edit) => edit.on || undone.has(edit);
  // Say an undone edit and another each added a `}`, and git has one. That one counts as the other edit's, and stays.
  const lackedIn = (base: Base): State => {
    const missing = missingFrom(ledger, { ...base, isNewer: (edit) => undone.has(edit) }, had)?.missing;
    return (edit) => missing?.has(edit) ?? true;
  };
  const [indexLacks, headLacks] = [isCurrent ? () => false : lackedIn(index), lackedIn(head)];
  const staged = going.filter((edit) => !indexLacks(edit) && headLacks(edit));
  if (staged.length === 0) return index.content;
  // The file that comes back may hold lines that were never staged.
  if (!isFile(index.content)) return head.content;
  if (isCurrent && staged.length === going.length) return after;
  const inIndex: State = (edit) => had(edit) && !indexLacks(edit);
  const off = new Set([...staged, ...dependents(allOff(staged), had)]);
  const [base, without] = [
    render(ledger, inIndex),
    render(ledger, (edit) => inIndex(edit) && !off.has(edit)),
  ];
  if (!sameForm(base, without) || kindOf(without) !== "text") return without;
  return {
    ...without,
    lines: mergeYielding({ base: base.lines, ours: without.lines, theirs: index.content.lines }),
  };
}

function isSame(content: Content, { content: other, key }: Base): boolean {
  return sameForm(content, other) && sameLines(content.lines.map(key), other.lines.map(key));
}
