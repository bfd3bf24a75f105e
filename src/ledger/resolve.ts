import { doubts } from "./doubt.ts";
import { groups } from "./hunks.ts";
import {
  allOff,
  asOf,
  type Cell,
  lastFlip,
  type State,
  type Content,
  dependents,
  type Edit,
  type Ledger,
  type Overlap,
  overlaps,
  render,
  sameContent,
  switched,
  type Switches,
  visibleText,
} from "./ledger.ts";
import { mergeOverDeletions, mergeWords, withoutBlanks } from "./merge.ts";
import { sameLines, terminated } from "./text.ts";

/** Why a person should look before a result is written. */
export type CloseCall = "repeated-lines" | "same-lines" | "deleted-lines" | "last-line" | "moved-in";

export type Resolution =
  | { kind: "blocked"; overlaps: Overlap[] }
  /** Later edits have already brought about what the switches would. */
  | { kind: "reversed" }
  | {
      kind: "possible";
      content: Content;
      /** Always allowed. They include `reformats`, `cascaded` and `carried`. */
      switches: Switches;
      /** Later edits that only changed whitespace within the lines that go. */
      reformats: Edit[];
      /** Later edits that go too, because the user asked for that. */
      cascaded: Edit[];
      /** Later edits that go off in the ledger but whose work is in `content`, merged. */
      carried: Edit[];
      closeCall?: { why: CloseCall; overlaps: Overlap[] };
    };

export interface Leeway {
  /** Take back whatever was built on the edits, too. */
  cascade: boolean;
  /** Whether an edit's author could be a formatter. */
  mayBeFormatter(edit: Edit): boolean;
}

/** What making some switches would come to. It changes nothing. */
export function resolve(ledger: Ledger, wanted: Switches, leeway: Leeway): Resolution {
  const reformats = reformatsOf(ledger, wanted, leeway);
  const own = new Map([...wanted, ...allOff(reformats)]);
  const later = [...dependents(own)];
  const switches = new Map([...own, ...allOff(later)]);
  const blocked = { kind: "blocked", overlaps: overlaps(own) } as const;
  if (overlaps(switches).length > 0) return blocked;

  const content = render(ledger, switched(switches));
  const possible = { kind: "possible" as const, content, switches, reformats, cascaded: [], carried: [] };
  if (later.length === 0) return vetted(ledger, possible);
  if (leeway.cascade) return vetted(ledger, { ...possible, cascaded: later });

  // Edits of ours that were built on the later ones go first, so that the merge sees what they had hidden.
  const onTop = allOff(dependents(allOff(later)));
  if ([...onTop.keys()].some((edit) => own.get(edit) !== false) || overlaps(onTop).length > 0) return blocked;
  const ours = render(ledger, switched(onTop));
  const base = render(ledger, switched(allOff(later), switched(onTop)));
  if (sameContent(ours, base)) return vetted(ledger, { ...possible, carried: later });
  if (ours.form !== base.form || content.form !== base.form || ours.mode !== base.mode) return blocked;
  const sides = { base: base.lines, ours: ours.lines, theirs: content.lines };
  const byWord = mergeWords(sides);
  if (byWord && onTop.size === 0 && sameLines(byWord, ours.lines)) return { kind: "reversed" };
  const lines = byWord ?? mergeOverDeletions(sides);
  if (!lines) return blocked;
  const closeCall = { why: byWord ? "same-lines" : "deleted-lines", overlaps: blocked.overlaps } as const;
  return { ...possible, content: { ...content, lines }, carried: later, closeCall };
}

function vetted(ledger: Ledger, plain: Resolution & { kind: "possible" }): Resolution {
  const { lines } = plain.content;
  if (lines.some((line, index) => !line.endsWith("\n") && index < lines.length - 1)) {
    const content = { ...plain.content, lines: [...terminated(lines).slice(0, -1), ...lines.slice(-1)] };
    return { ...plain, content, closeCall: { why: "last-line", overlaps: [] } };
  }
  const pairs = doubts(ledger, plain.switches);
  return pairs.length > 0 ? { ...plain, closeCall: { why: "repeated-lines", overlaps: pairs } } : plain;
}

/** Later edits that change only whitespace, and only in lines that the edits being undone added. */
function reformatsOf(ledger: Ledger, wanted: Switches, leeway: Leeway): Edit[] {
  const later = dependents(wanted);
  const isOurs = (edit: Edit | undefined): boolean =>
    !!edit && (wanted.get(edit) === false || later.has(edit));
  const isWithin = (edit: Edit): boolean =>
    edit.kind === "lines" &&
    leeway.mayBeFormatter(edit) &&
    edit.removed.every((cell) => isOurs(cell.addedBy)) &&
    [...edit.touches.keys()].some((earlier) => isOurs(earlier) && earlier.added.length > 0);
  const steps = new Map<number, Edit[]>();
  for (const edit of [...later].filter(isWithin)) {
    const step = steps.get(lastFlip(edit)) ?? [];
    steps.set(lastFlip(edit), step);
    step.push(edit);
  }

  const words = (cells: Cell[]): string => withoutBlanks(cells.map(({ text }) => text));
  const blank = Array.from(steps, ([moment, edits]) => {
    const alone = edits.filter(({ added, removed }) => words(added) === words(removed));
    // A diff of re-indented lines may pair one `}` with another, so that its edits keep the words only when taken together.
    const text = (state: State): string => withoutBlanks(visibleText(ledger.lines, state));
    return alone.length === edits.length || text(asOf(moment)) === text(switched(allOff(edits), asOf(moment)))
      ? edits
      : alone;
  });
  const isBlank = new Set(blank.flat());
  return groups(later)
    .filter((group) => group.every((edit) => isBlank.has(edit)))
    .flat();
}
