import { parse, type ParseError } from "jsonc-parser";
import { z } from "zod";
import { type Finding, severityOf } from "./finding.ts";

export const MARKER = "REVIEW_COMMENTS";

export interface Blocks {
  /** The reply without the blocks that could be read. */
  prose: string;
  findings: Finding[];
  /** How many blocks could be read, how many could not, and how many entries of the first are no findings. */
  read: number;
  broken: number;
  skipped: number;
}

/** The marker as a fence's name, a tag, a heading or a key, up to the bracket that opens its value. */
const OPENING = new RegExp(`${MARKER}[\\s\`:>"*=-]{0,40}(?:jsonc?\\s{0,40})?(?=[[{])`, "g");
const WRAP_BEFORE = /(?:[`<#*!{"\s-]|jsonc?){0,40}$/;
const WRAP_AFTER = new RegExp(`^(?:\\s{0,9}(?:\`{3,9}|-->|\\}|</${MARKER}>|(?:END_)?${MARKER})){0,3}`);
const MAX_DEPTH = 20;

const words = z.string().optional().catch(undefined);
const lineNumber = z.coerce.number().int().positive().optional().catch(undefined);
const entry = z.object({
  path: words,
  file: words,
  severity: words,
  title: words,
  text: words,
  comment: words,
  body: words,
  message: words,
  line: lineNumber,
  startLine: lineNumber,
  endLine: lineNumber,
  end_line: lineNumber,
});
const list = z.array(z.unknown());
const block = z.union([
  list,
  z.object({ comments: list }).transform(({ comments }) => comments),
  z.object({ findings: list }).transform(({ findings }) => findings),
]);

/** Every character is looked at once: the search for the next block goes on where the last one ended. */
export function blocksIn(reply: string): Blocks {
  const blocks: Blocks = { prose: "", findings: [], read: 0, broken: 0, skipped: 0 };
  const opening = new RegExp(OPENING);
  let done = 0;
  for (let match; (match = opening.exec(reply));) {
    const { end, closed } = valueEnd(reply, opening.lastIndex);
    const entries = closed ? entriesOf(reply.slice(opening.lastIndex, end)) : undefined;
    opening.lastIndex = end;
    if (!entries) {
      blocks.broken++;
      continue;
    }
    blocks.read++;
    for (const finding of entries.map(findingOf)) {
      if (finding) blocks.findings.push(finding);
      else blocks.skipped++;
    }
    const lead = Math.max(done, match.index - 60);
    blocks.prose += `${reply.slice(done, lead)}${reply.slice(lead, match.index).replace(WRAP_BEFORE, "")}\n`;
    opening.lastIndex = done = end + (WRAP_AFTER.exec(reply.slice(end, end + 120))?.[0].length ?? 0);
  }
  return { ...blocks, prose: (blocks.prose + reply.slice(done)).trim() };
}

function valueEnd(text: string, start: number): { end: number; closed: boolean } {
  let [at, depth, inString] = [start, 0, false];
  for (; at < text.length && depth <= MAX_DEPTH; at++) {
    const char = text.charAt(at);
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === "\\");
    else if ("[{".includes(char)) depth++;
    else if ("]}".includes(char) && --depth === 0) return { end: at + 1, closed: true };
  }
  return { end: at, closed: false };
}

function entriesOf(json: string): unknown[] | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  return errors.length === 0 ? block.safeParse(value).data : undefined;
}

function findingOf(raw: unknown): Finding | undefined {
  const { data } = entry.safeParse(raw);
  if (!data) return undefined;
  const text = [data.title, data.text ?? data.comment ?? data.body ?? data.message]
    .filter(Boolean)
    .join("\n");
  const from = data.startLine ?? data.line;
  const to = data.endLine ?? data.end_line ?? data.line ?? 0;
  if (!text.trim()) return undefined;
  return {
    // A finding of unknown weight is not made to look harmless.
    severity: severityOf(data.severity ?? "") ?? "moderate",
    text: text.trim(),
    path: data.path || data.file || undefined,
    lines: from === undefined ? undefined : [from, Math.max(from, to)],
  };
}
