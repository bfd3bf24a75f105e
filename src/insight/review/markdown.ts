import { type Finding, type Severity, severityOf } from "./finding.ts";

export interface Marked {
  /** All that is no finding. */
  prose: string;
  findings: Finding[];
  /** A section for findings says that it has none, and none has anything that could not be read. */
  saysNone: boolean;
}

/** Patterns see only this much of a line, which keeps the reading linear. */
const HEAD = 300;
const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^ {0,3}(?:(#{1,6})\s+(.*)|\*\*([^*]+)\*\*:?\s*$)/;
const ITEM = /^ ?(?:[-*+•]|\d{1,6}[.)])\s+/;
const SYMBOL = /^[*_]{0,2}(🔴|🚨|⛔|❌|🟠|🟡|⚠|🟢|🔵|💡|ℹ)\uFE0F?\s*/u;
const SYMBOLS: Record<Severity, string> = {
  critical: "🔴🚨⛔❌",
  moderate: "🟠🟡⚠",
  minor: "🟢🔵💡",
  info: "ℹ",
};
/** `[high]`, `(high)`, `**High**`, `High:`, or `High` before a dash. */
const LABEL =
  /^[*_]{0,2}(?:[[(]([\w-]+)[\])]|([\w-]+)(?=\*\*|:|\s+[-–—]\s))[*_]{0,2}\s*[-:–—]?(?:\*\*(?=\s))?\s*/;
const SEVERITY_FIELD = /^[\s*_-]*(?:severity|priority)[*_:\s]+([\w-]+)/i;
const SECTION = /^([\w-]+)(?:[ -](?:severity|priority))?(?: (?:issues?|findings?|problems?|comments?))?$/;
const ANY_FINDINGS =
  /^(?:(?:review|detailed) )?(?:issues|findings|problems|comments|bugs|concerns|risks)(?: found)?$/;
const CLOSING =
  /^(?:(?:key|overall|general|final|notable) )?(?:strengths?|positives?(?: \w+)?|what(?:'s| is| works| looks| was done) (?:good|well)|good (?:things|points|practices)|praise|recommendations?|next steps|conclusions?|verdict)\b(?: (?:and|&) .*)?$/;
/** After findings it repeats them. Ahead of any, it may be where they are. */
const SUMMARY = /^\W*(?:(?:overall|final|review) )?(?:summary|assessment)\W*$/i;
const NONE =
  /^[\s*_(-]*(?:none|nothing|n\/a|no (?:[\w-]+ )?(?:issues|findings|problems|suggestions))(?: found)?[\s*_.)]*$/i;
const PLACE = /^(.+?)(?:(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?(?::\d{1,9})?)?$/;
const LINE_WORDS = /\blines?\b[*:\s]{1,5}(\d{1,9})(?:\s?(?:-|–|to)\s?(\d{1,9}))?/i;

interface Section {
  depth: number;
  /** `closing` holds no findings, whatever marks it has. */
  holds: Severity | "closing" | "any";
}

interface Draft {
  severity: Severity | undefined;
  lines: string[];
  /** That of its heading, if it has one. Lists under a heading are part of its finding. */
  depth?: number;
  /** The file that a heading above it names. */
  file?: string;
}

/** Findings by severity marks and headings. `isFile` tells the paths under review from other words. */
export function markedIn(text: string, isFile: (path: string) => boolean): Marked {
  const [prose, drafts]: [string[], Draft[]] = [[], []];
  let section: Section | undefined;
  let open: Draft | undefined;
  let [fence, file]: (string | undefined)[] = [];
  let [saysNone, afterBlank] = [false, false];

  const begin = (severity: Severity | undefined, first: string, depth?: number): void => {
    drafts.push((open = { severity, lines: [first], depth, file }));
  };
  const inherited = (): Severity | undefined => severityOf(section?.holds ?? "");

  const heading = (depth: number, title: string, line: string): void => {
    if (open?.depth !== undefined && depth > open.depth && !markOf(title)) return void open.lines.push(line);
    if (section && depth <= section.depth) section = undefined;
    open = undefined;
    const repeats = drafts.length > 0 && SUMMARY.test(title.slice(0, HEAD));
    const [holds, mark] = [repeats ? "closing" : sectionOf(title), markOf(title)];
    if (section?.holds === "closing") prose.push(line);
    else if (holds) {
      section = { depth, holds };
      if (holds === "closing") prose.push(line);
    } else if (isFile(title.replace(/[`*]/g, "").trim())) file = title.replace(/[`*]/g, "").trim();
    else if (mark) begin(mark.severity, mark.rest, depth);
    else if (section) begin(inherited(), title, depth);
    else prose.push(line);
  };

  const body = (line: string, head: string): void => {
    const item = ITEM.exec(head)?.[0];
    const rest = line.slice(item?.length ?? 0);
    const field = open && severityOf(SEVERITY_FIELD.exec(head)?.[1] ?? "");
    const startsAnew = item !== undefined || (/^\S/.test(head) && (afterBlank || !open));
    const isTitled = open?.depth !== undefined && open.severity !== undefined;
    const mark = isTitled ? undefined : markOf(rest);
    if (section?.holds === "closing") prose.push(line);
    else if (open && field) open.severity = field;
    else if (mark) begin(mark.severity, mark.rest);
    else if (open && (open.depth !== undefined || !startsAnew)) open.lines.push(line);
    else if (section && NONE.test(head)) saysNone = true;
    else if (section && startsAnew && (item !== undefined || (!open && inherited())))
      begin(inherited(), rest);
    else {
      open = undefined;
      prose.push(line);
    }
  };

  for (const line of text.split(/\r?\n/)) {
    const head = line.slice(0, HEAD);
    const edge = FENCE.exec(head)?.[1];
    const [, hashes, title = "", bold] = HEADING.exec(head) ?? [];
    if (fence || edge || !line.trim()) {
      fence = !fence ? edge : edge?.startsWith(fence) ? undefined : fence;
      (open?.lines ?? prose).push(line);
    } else if (hashes) heading(hashes.length, title + line.slice(HEAD), line);
    else if (bold && line === head && (sectionOf(bold) || !open || markOf(bold))) {
      if (sectionOf(bold)) open = undefined;
      heading(7, bold, line);
    } else body(line, head);
    afterBlank = !line.trim();
  }
  const findings = drafts
    .map((draft) => findingOf(draft, isFile))
    .filter(({ text }) => !NONE.test(text.slice(0, HEAD)));
  return { prose: prose.join("\n").trim(), findings, saysNone: saysNone || findings.length < drafts.length };
}

function sectionOf(title: string): Section["holds"] | undefined {
  const name = title
    .slice(0, HEAD)
    .toLowerCase()
    .replace(/\([^()]*\)|[^a-z&' -]/g, "")
    .trim();
  if (CLOSING.test(name)) return "closing";
  return severityOf(SECTION.exec(name)?.[1] ?? "") ?? (ANY_FINDINGS.test(name) ? "any" : undefined);
}

/** A word outranks a symbol, on whose colours models do not agree. */
function markOf(line: string): { severity: Severity; rest: string } | undefined {
  const start = line.slice(/^\d{1,6}[.)] /.exec(line)?.[0].length ?? 0);
  const [lead = "", symbol] = SYMBOL.exec(start.slice(0, HEAD)) ?? [];
  const [label = "", bracketed, bare] = LABEL.exec(start.slice(lead.length, HEAD)) ?? [];
  const named = severityOf(bracketed ?? bare ?? "");
  if (named) return { severity: named, rest: start.slice(lead.length + label.length) };
  const drawn =
    symbol && severityOf(Object.entries(SYMBOLS).find(([, all]) => all.includes(symbol))?.[0] ?? "");
  return drawn ? { severity: drawn, rest: start.slice(lead.length) } : undefined;
}

function findingOf(
  { severity = "moderate", lines, file }: Draft,
  isFile: (path: string) => boolean,
): Finding {
  const text = lines.join("\n").trim();
  const start = text.slice(0, 2 * HEAD);
  const quoted = start.split("`").filter((_, index) => index % 2 === 1);
  const places = [...quoted, ...start.split(/[\s`*()[\],;"']+/)].flatMap((word) => {
    const [, path = "", from, to] = PLACE.exec(word.slice(0, HEAD).replace(/[.:]$/, "")) ?? [];
    return isFile(path) || (from && /^[^:]*\.[a-z]\w*$/i.test(path)) ? { path, from, to } : [];
  });
  const place = places.find(({ from }) => from) ?? places[0];
  const [, saidFrom, saidTo] = LINE_WORDS.exec(start) ?? [];
  const [from, to] = place?.from ? [place.from, place.to] : [saidFrom, saidTo];
  const path = place?.path ?? file;
  const range: Finding["lines"] = [Number(from), Math.max(Number(from), Number(to ?? 0))];
  return { severity, text, path, lines: path && Number(from) > 0 ? range : undefined };
}
