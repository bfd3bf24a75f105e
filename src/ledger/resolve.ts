import { doubts } from "./doubt.ts";
import {
  allOff,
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
} from "./ledger.ts";
import { mergeOverDeletions, mergeWords } from "./merge.ts";
import { sameLines, terminatedButLast } from "./text.ts";

/** Why a person should look before a result is written. */
export type CloseCall =
  | "repeated-lines"
  | "same-lines"
  | "deleted-lines"
  | "last-line"
  | "changed-name"
  | "moved-apart"
  | "moved-in"
  | "syntax";

export type Resolution =
  | { kind: "blocked"; overlaps: Overlap[] }
  /** Later edits have already brought about what the switches would. */
  | { kind: "reversed" }
  | {
      kind: "possible";
      content: Content;
      /** Always allowed. They include `cascaded` and `carried`. */
      switches: Switches;
      /** Later edits that go too, because the user asked for that. */
      cascaded: Edit[];
      /** Later edits that go off in the ledger but whose work is in `content`, merged. */
      carried: Edit[];
      closeCall?: { why: CloseCall; overlaps: Overlap[] };
    };

/** What making some switches would come to. It changes nothing. With `cascade`, whatever was built on the edits goes too. */
export function resolve(ledger: Ledger, own: Switches, { cascade }: { cascade: boolean }): Resolution {
  const later = [...dependents(own)];
  const switches = new Map([...own, ...allOff(later)]);
  const blocked = { kind: "blocked", overlaps: overlaps(own) } as const;
  if (overlaps(switches).length > 0) return blocked;

  const content = render(ledger, switched(switches));
  const possible = { kind: "possible" as const, content, switches, cascaded: [], carried: [] };
  if (later.length === 0) return withCloseCall(ledger, possible);
  if (cascade) return withCloseCall(ledger, { ...possible, cascaded: later });

  // If we edited a line, a person changed it and we edited it again, our last edit goes first. The merge then sees the person's line.
  const onTop = allOff(dependents(allOff(later)));
  if ([...onTop.keys()].some((edit) => own.get(edit) !== false) || overlaps(onTop).length > 0) return blocked;
  const ours = render(ledger, switched(onTop));
  const base = render(ledger, switched(allOff(later), switched(onTop)));
  if (sameContent(ours, base)) return withCloseCall(ledger, { ...possible, carried: later });
  if (ours.form !== base.form || content.form !== base.form || ours.mode !== base.mode) return blocked;
  const sides = { base: base.lines, ours: ours.lines, theirs: content.lines };
  const byWord = mergeWords(sides);
  if (byWord && onTop.size === 0 && sameLines(byWord, ours.lines)) return { kind: "reversed" };
  const lines = byWord ?? mergeOverDeletions(sides);
  if (!lines) return blocked;
  const closeCall = { why: byWord ? "same-lines" : "deleted-lines", overlaps: blocked.overlaps } as const;
  return { ...possible, content: { ...content, lines }, carried: later, closeCall };
}

function withCloseCall(ledger: Ledger, plain: Resolution & { kind: "possible" }): Resolution {
  const lines = terminatedButLast(plain.content.lines);
  if (lines !== plain.content.lines)
    return { ...plain, content: { ...plain.content, lines }, closeCall: { why: "last-line", overlaps: [] } };
  const pairs = doubts(ledger, plain.switches);
  return pairs.length > 0 ? { ...plain, closeCall: { why: "repeated-lines", overlaps: pairs } } : plain;
}
