import { nameOf, parentOf } from "../../history/path.ts";
import { apart } from "../../ledger/diff.ts";
import { KEYWORDS } from "../../ledger/tidying/dialects.ts";
import type { Kin } from "./kins.ts";

// What can be told of code without parsing it.

const WORD = /[A-Za-z_\x80-\uffff][\w\x80-\uffff]*/g;

/** Captures the parts of a line in which a name may be bound, in any of the languages. */
const BINDINGS = [
  /^(?![ \t]*(?:if|while|return|assert)\b)([^="'\n]*?)(?::=|[ \w]=(?![=~]))|^[ \t]*(\w+)=/gm,
  /\b(?:def|class|function|func|fn|type|interface|enum|struct|trait|mod|module|var|let|const|as|define)[ \t*]+(\w+)/g,
  /\b(?:import|use|using|for|foreach|catch|rescue|lambda)\b(.*)|\|([\w, ]+)\||\bif (.*):=|\bif let (.*)=/g,
  /\b(?:def|function|func|fn)\b(.*)|^(?![ \t}]*(?:if|else|while|switch)\b)(.*\).*(?:=>|\{$))/gm,
  /^[ \t]*(?:[\w.]+ +)?"([^"\n]+)"$|^[ \t]*(\w+)(?: as \w+|\??: .*)?[,;]?$|^[ \t]*(?!return)[\w<>[\]]+[ *]+(\w+)[,;)]/gm,
];

/** A line of an import, one that takes an object apart, or one that only lists names, as those of a long import do. */
const IMPORT_LINE =
  /^(?:.*\b(?:import|from|require\w*|include\w*|use|mod|source)\b.*|[ \t]*\. .*|[ \t]*(?:const|let|var) *\{.*|[\w\x80-\uffff \t,:{}"/.-]+[)\\]?(?: *#.*)?|.*, *\/[/*].*)$/gm;

/** A blank line, before one that neither is indented nor closes anything. */
const BLOCK_END = /\n\n(?=[^\s)\]}])/;

/** Longer lines make the patterns slow: the longest in which a binding is looked for, and in a file that is read at all. */
const MAX_LINE = { binding: 500, file: 5000 };

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(WORD));
}

export function importLines(text: string): string {
  return text.match(IMPORT_LINE)?.join("\n") ?? "";
}

export function hasLongLines(text: string): boolean {
  for (let start = 0; start + MAX_LINE.file < text.length;) {
    const next = text.lastIndexOf("\n", start + MAX_LINE.file) + 1;
    if (next <= start) return true;
    start = next;
  }
  return false;
}

/** Two texts without the top-level blocks that both have. No pattern for a definition reaches from one block into the next. */
export function changedBlocks(before: string, after: string): [string, string] {
  const [going, coming] = apart(before.split(BLOCK_END), after.split(BLOCK_END));
  return [going.join("\n\n"), coming.join("\n\n")];
}

/** The words that some patterns capture more often in one text than in another. */
export function fewer(patterns: RegExp[], before: string, after: string): Set<string> {
  const counts = new Map<string, number>();
  for (const word of captured(patterns, before)) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const word of counts.size > 0 ? captured(patterns, after) : [])
    counts.set(word, (counts.get(word) ?? 0) - 1);
  return new Set([...counts].flatMap(([word, count]) => (count > 0 ? word : [])));
}

/** The names that some lines may bind, and that the lines which take their place do not. */
export function unbound(removed: string[], restored: string[]): string[] {
  const short = (lines: string[]): string =>
    lines.filter(({ length }) => length < MAX_LINE.binding).join("\n");
  return [...fewer(BINDINGS, short(removed), short(restored))].filter((word) => !KEYWORDS.has(word));
}

export function losesWhole({ wholes }: Kin, before: string, after: string): boolean {
  const left = new Set(wholes && after.match(wholes));
  return (wholes && before.match(wholes))?.some((each) => !left.has(each)) ?? false;
}

/** The word by which an import names a file. */
export function stemsOf(path: string): string[] {
  const parts = wordsIn(nameOf(path).replace(/(?<=.)\..*/, ""));
  const [stem = nameOf(path)] = [...parts].sort((a, b) => b.length - a.length);
  const isFront = ["index", "__init__", "mod"].includes(stem) || path.endsWith(".go");
  return isFront ? [stem, ...(nameOf(parentOf(path)).match(WORD) ?? []).slice(-1)] : [stem];
}

/** A test of whether a text has any of some words, directly after `prefix`. */
export function spells(
  names: Iterable<string>,
  prefix = String.raw`(?<![\w\x80-\uffff])`,
): (text: string) => boolean {
  const all = [...names].flatMap((name) => name.match(WORD) ?? []);
  const pattern = new RegExp(String.raw`${prefix}(?:${all.join("|")})(?![\w\x80-\uffff])`);
  return (text) => all.length > 0 && pattern.test(text);
}

/** The words that a text seems to define for other files. */
export function definedIn({ offers, members = [] }: Kin, text: string): Set<string> {
  return new Set(captured([...offers, ...members], text));
}

function captured(patterns: RegExp[], text: string): string[] {
  return patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap((match) => match.slice(1).join(" ").match(WORD) ?? []),
  );
}
