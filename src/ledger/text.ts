import { isUtf8 } from "node:buffer";

/**
 * One line, terminator included. It is a lossless spelling of bytes, not readable text: one character per
 * byte, or per code unit in UTF-16. `readable` turns it into text for people.
 */
export type Line = string;

export type Encoding = "bytes" | "utf16le" | "utf16be";

export interface Text {
  encoding: Encoding;
  lines: Line[];
}

/** Larger files are kept and undone whole. */
export const MAX_TEXT_BYTES: number = 16 * 1024 * 1024;

/** The lines of a file, or nothing if it is binary. Law: `textBytes(readText(bytes))` equals `bytes`. */
export function readText(bytes: Buffer): Text | undefined {
  const encoding = encodingIn(bytes);
  return encoding && { encoding, lines: splitLines(spelt(bytes, encoding)) };
}

/** Nothing if the file is binary. */
export function encodingIn(bytes: Buffer): Encoding | undefined {
  if (bytes.length > MAX_TEXT_BYTES) return undefined;
  const encoding = detectEncoding(bytes);
  const hasNul = encoding === "bytes" ? bytes.includes(0) : spelt(bytes, encoding).includes("\0");
  return hasNul ? undefined : encoding;
}

/** All the lines of a file, joined. */
export function spelt(bytes: Buffer, encoding: Encoding): string {
  return encoding === "bytes" ? bytes.toString("latin1") : ordered(bytes, encoding).toString("utf16le");
}

export function textBytes({ encoding, lines }: Text): Buffer {
  const whole = lines.join("");
  return encoding === "bytes"
    ? Buffer.from(whole, "latin1")
    : ordered(Buffer.from(whole, "utf16le"), encoding);
}

export function splitLines(whole: string): Line[] {
  const lines: Line[] = [];
  for (let start = 0; start < whole.length;) {
    const end = whole.indexOf("\n", start) + 1 || whole.length;
    lines.push(whole.slice(start, end));
    start = end;
  }
  return lines;
}

/** A line as a person reads it. Bytes that are not UTF-8 read as Latin-1. */
export function readable(line: Line, encoding: Encoding): string {
  if (encoding !== "bytes" || !/[\x80-\xff]/.test(line)) return line;
  const bytes = Buffer.from(line, "latin1");
  return isUtf8(bytes) ? bytes.toString("utf8") : line;
}

export function sameLines(a: readonly Line[], b: readonly Line[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/** A line without the blanks, quotes and marks that a formatter may change. */
export function withoutLayout(line: Line): string {
  return line.replace(/[\s'",;()]+/g, "");
}

/** The names, keywords and numbers in some lines. */
export function wordsOf(lines: readonly Line[]): string[] {
  return lines.join("").match(/[\w$\x80-\uffff]+/g) ?? [];
}

/** The bits of text between the marks at which a formatter may break or join lines. No formatter changes one. */
export function fragmentsOf(lines: readonly Line[]): string[] {
  const text = lines.join("").replace(/[ \t\r'"]+/g, "");
  return text.match(/(?:[^\n,;.(){}[\]]|\.(?=\d)){2,}/g) ?? [];
}

/** Gives every line a terminator, in the style of the file's first line. */
export function terminated(lines: readonly Line[]): Line[] {
  const terminator = lines.find((line) => line.endsWith("\n"))?.endsWith("\r\n") ? "\r\n" : "\n";
  return lines.map((line) => (line.endsWith("\n") ? line : line + terminator));
}

/** The same, but the last line stays as it is. With nothing to do, `lines` itself. */
export function terminatedButLast(lines: Line[]): Line[] {
  const first = lines.findIndex((line) => !line.endsWith("\n"));
  return first < 0 || first === lines.length - 1 ? lines : terminated(lines).with(-1, lines.at(-1) ?? "");
}

function detectEncoding(bytes: Buffer): Encoding {
  if (bytes.length % 2 === 1) return "bytes";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf16be" : "bytes";
}

function ordered(bytes: Buffer, encoding: Encoding): Buffer {
  return encoding === "utf16be" ? Buffer.from(bytes).swap16() : bytes;
}
