// Quoted strings, here-strings and bare words.
import { text, type Word } from "../shell/tree.ts";
import { DOUBLE_QUOTE, type Scanner, SINGLE_QUOTE } from "./scanner.ts";
import { printed, unfollowed, type Value, variable } from "./values.ts";

const NAME = String.raw`[\p{L}\p{Nd}_?]`;
const VARIABLE = new RegExp(
  String.raw`\$(?:[$?^]|\{(?:[^}\x60]|\x60[^]){1,1000}\}|${NAME}+(?::(?!:)${NAME}+)?)`,
  "uy",
);
const SINGLE = new RegExp(`[${SINGLE_QUOTE}]`, "y");
const DOUBLE = new RegExp(`[${DOUBLE_QUOTE}]`, "y");
const HERE_SINGLE = new RegExp(String.raw`@[${SINGLE_QUOTE}][^\S\r\n]*(?=[\r\n])`, "y");
const HERE_DOUBLE = new RegExp(String.raw`@[${DOUBLE_QUOTE}][^\S\r\n]*(?=[\r\n])`, "y");
const HERE_SINGLE_END = new RegExp(String.raw`(?:\r\n|[\r\n])[${SINGLE_QUOTE}]@`, "y");
const HERE_DOUBLE_END = new RegExp(String.raw`(?:\r\n|[\r\n])[${DOUBLE_QUOTE}]@`, "y");
const LINE_END = /\r\n|[\r\n]/y;
const IN_SINGLE = new RegExp(`[^${SINGLE_QUOTE}]*`, "y");
const IN_DOUBLE = new RegExp(`[^${DOUBLE_QUOTE}\`$]+`, "y");
const IN_HERE_SINGLE = /[^\r\n]+|[^]/y;
const IN_HERE_DOUBLE = /[^\r\n`$]+|[\r\n]/y;
const IN_BARE = new RegExp(String.raw`[^\s\u0085{}();,|&\x60$${SINGLE_QUOTE}${DOUBLE_QUOTE}]+`, "y");
const ESCAPE = /`(?:u\{(?:10|0?[\da-f])?[\da-f]{1,4}\}|[^]|$)/iy;
/** A NUL, as from "`0", reads as text that is not known. */
const ESCAPED: Record<string, string> = {
  0: "\0",
  a: "\x07",
  b: "\b",
  e: "\x1B",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export const WORD_END: RegExp = /[\s\u0085{}();,|&]|$/y;

export function readVariable(scanner: Scanner): Value | undefined {
  const written = scanner.take(VARIABLE)?.slice(1);
  if (written === undefined) return undefined;
  return variable(written.startsWith("{") ? written.slice(1, -1).replace(/`([^])/g, "$1") : written);
}

export function readString(scanner: Scanner): Value | undefined {
  const word = hereString(scanner) ?? quoted(scanner);
  return word && { word, isText: true };
}

/** An argument without quotes at its start. It may hold quotes and variables further on. */
export function readBareWord(scanner: Scanner): Word {
  const word: Word = [];
  while (scanner.sees(WORD_END) === undefined) {
    const plain = scanner.take(IN_BARE);
    for (const part of plain ? [text(plain)] : (quoted(scanner) ?? expansion(scanner))) word.push(part);
  }
  return word.length > 0 ? word : scanner.fail();
}

function quoted(scanner: Scanner): Word | undefined {
  const quote = [SINGLE, DOUBLE].find((each) => scanner.take(each));
  if (!quote) return undefined;
  const word: Word = [text("")];
  for (;;) {
    if (quote === SINGLE) word.push(text(scanner.expect(IN_SINGLE)));
    else expandUntil(scanner, DOUBLE, IN_DOUBLE, word);
    scanner.expect(quote);
    const doubled = scanner.take(quote);
    if (!doubled) return word;
    word.push(text(doubled));
  }
}

function hereString(scanner: Scanner): Word | undefined {
  const isLiteral = scanner.take(HERE_SINGLE) !== undefined;
  if (!isLiteral && !scanner.take(HERE_DOUBLE)) return undefined;
  const end = isLiteral ? HERE_SINGLE_END : HERE_DOUBLE_END;
  const word: Word = [text("")];
  if (scanner.take(end)) return word;
  scanner.take(LINE_END);
  if (isLiteral) while (!scanner.sees(end)) append(word, scanner.expect(IN_HERE_SINGLE));
  else expandUntil(scanner, end, IN_HERE_DOUBLE, word);
  scanner.expect(end);
  return word;
}

function expandUntil(scanner: Scanner, end: RegExp, plain: RegExp, word: Word): void {
  while (!scanner.sees(end)) {
    const piece = scanner.take(plain);
    for (const part of piece ? [text(piece)] : expansion(scanner))
      if (part.kind === "text") append(word, part.text);
      else word.push(part);
  }
}

/** A file's content is one part, however many lines it has. */
function append(word: Word, piece: string): void {
  const last = word.at(-1);
  if (last?.kind === "text") last.text += piece;
  else word.push(text(piece));
}

/** What starts with a backtick or a dollar sign. */
function expansion(scanner: Scanner): Word {
  const escaped = scanner.take(ESCAPE)?.slice(1);
  if (escaped?.startsWith("u{")) return [text(String.fromCodePoint(parseInt(escaped.slice(2), 16)))];
  if (escaped !== undefined) return [text(ESCAPED[escaped] ?? (escaped || "`"))];
  const start = scanner.at;
  if (scanner.take("$(")) {
    const value = printed(scanner.statements.list(scanner, ")"));
    // Within a string, PowerShell takes the backtick away before it reads the commands.
    const hasEscapedQuote = scanner.source.slice(start, scanner.at).includes('`"');
    return (hasEscapedQuote ? unfollowed("has an escaped quote in `$(…)`", value) : value).word;
  }
  return readVariable(scanner)?.word ?? [text(scanner.expect("$"))];
}
