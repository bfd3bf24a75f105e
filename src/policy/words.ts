// A word is a plain string. What only running the line would tell is marked inside it, so
// `"$DIR"/.env` is still seen to end in `.env`.
import { EXPANDS_TOO_FAR, MAX_CHARACTERS, OverLimit } from "./limits.ts";

/** Stands for any text at all. No real argument can hold a NUL. */
export const UNKNOWN = "\0";

/** Unknown and unquoted, so it may be several arguments: `src/$X` can be `src/a --output=b`. */
export const ANY_WORDS: string = UNKNOWN + UNKNOWN;

/** Unknown, but not an option: a number, a commit id, a branch. */
export const SOME_WORD: string = `_${UNKNOWN}`;

/** Unknown, but a path below the current folder. */
export const SOME_FILE: string = `./${UNKNOWN}`;

/** As the last name in a path: all that lies below, as an unfiltered `find` lists it. */
export const EVERY_FILE: string = `**${UNKNOWN}**`;

// In PowerShell a word is one value, which these mark further. Unicode keeps them for a program's own use.
/** Between the items of a list. */
export const NEXT_ITEM = "\uFDD0";
/** In front of what is no parameter even if it starts with a dash, and in a pipe is no file. */
export const PLAIN_VALUE = "\uFDD1";
/** In front of what a script block gives. */
export const FROM_BLOCK = "\uFDD2";

export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN);
}

export function splitOnSpace(text: string): string[] {
  return text.split(/[ \t\n]+/).filter((word) => word !== "");
}

/** The `NAME=value` words among `words`, taken apart. */
export function assignmentsIn(words: readonly string[]): [name: string, value: string][] {
  return words.flatMap((word) => {
    const equals = word.indexOf("=");
    return equals > 0 ? [[word.slice(0, equals), word.slice(equals + 1)]] : [];
  });
}

/** The name that a program is known by. Case is dropped because macOS and Windows drop it. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|com|bat)$/, "");
}

/** Whether `text` fits a pattern in which `*` is any text. Never backtracks. */
export function fits(pattern: string, text: string): boolean {
  const [head = "", ...pieces] = pattern.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let from = head.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.length - tail.length >= from && text.endsWith(tail);
}

/** Puts `value` in place of each `marker`, as `find -exec` and `xargs -I` do. */
export function substitute(word: string, marker: string, value: string): string {
  const pieces = word.split(marker);
  if (pieces.length * value.length > MAX_CHARACTERS) throw new OverLimit(EXPANDS_TOO_FAR);
  return pieces.join(value);
}

export function withEllipses(word: string): string {
  return word.replaceAll(EVERY_FILE, UNKNOWN).replaceAll(ANY_WORDS, UNKNOWN).replaceAll(UNKNOWN, "…");
}

/** Text from an agent, made fit for a sentence: short, on one line, with no control characters. */
export function quote(text: string): string {
  const short = text.length > 100 ? `${text.slice(0, 40)}…${text.slice(-59)}` : text;
  return `\`${withEllipses(short).replace(/[\p{C}\p{Zl}\p{Zp}`]/gu, " ")}\``;
}
