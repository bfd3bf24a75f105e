// The words of cmd: quotes, `^` and variables.
import { opaque, text, type Word } from "../shell/tree.ts";
import { UNKNOWN } from "../words.ts";

/** A place in a line. */
export interface Cursor {
  readonly source: string;
  at: number;
  /** The letters of the `for` loops around it. */
  letters: string;
  /** How many brackets are open. Outside them, `)` is plain text. */
  brackets: number;
}

const VARIABLE = /%([a-z_][\w()#$.-]{0,200})(:[^%\r\n]{1,200})?%/iy;
const LOOP_VARIABLE = /%%?(?:~([a-z]{0,11}))?([a-z])/iy;
const ARGUMENT = /%(?:~[a-z]{0,11})?[\d*]/iy;
const PLAIN = /[^\s"^%&|<>(),;=\\]+|[^]/y;

export function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | undefined {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.source) ?? undefined;
  cursor.at += found?.[0].length ?? 0;
  return found;
}

/**
 * Empty if no word starts here. `ends` are further characters that end it. With `forProgram`, `\"` is a quote that
 * the program gets, though to cmd it still opens or closes one.
 */
export function readWord(cursor: Cursor, ends = "", forProgram = false): Word {
  const word: Word = [];
  let [isQuoted, isOneArgument] = [false, false];
  for (;;) {
    const next = cursor.source[cursor.at];
    if (next === undefined || next === "\n" || next === "\r") return word;
    if (!isQuoted && ("&|<>".includes(next) || (next === ")" && cursor.brackets > 0))) return word;
    if (!isOneArgument && (/\s/.test(next) || ends.includes(next))) return word;
    if (forProgram && take(cursor, /\\"/y)) {
      isQuoted = !isQuoted;
      word.push(text('"'));
    } else if (take(cursor, /"/y)) {
      [isQuoted, isOneArgument] = [!isQuoted, !isOneArgument];
      word.push(text(""));
    } else {
      const escaped = isQuoted ? undefined : take(cursor, /\^(?:\r?\n)?([^]?)/y);
      const variable = escaped || next !== "%" ? undefined : readVariable(cursor, isOneArgument);
      word.push(...(variable ?? [text(escaped?.[1] ?? take(cursor, PLAIN)?.[0] ?? "")]));
    }
  }
}

/** The words of a text in which only quotes and variables are special. */
export function wordsWithVariables(source: string): Word[] {
  const cursor = { source, at: 0, letters: "", brackets: 0 };
  const words: Word[] = [];
  while (take(cursor, /[\s&|<>]*/y) && cursor.at < source.length) words.push(readWord(cursor, "", true));
  return words;
}

function readVariable(cursor: Cursor, quoted: boolean): Word | undefined {
  const start = cursor.at;
  const [, modifiers = "", letter] = take(cursor, LOOP_VARIABLE) ?? [];
  if (letter && cursor.letters.includes(letter))
    return [/^f?$/i.test(modifiers) ? { kind: "variable", name: `%${letter}`, quoted } : text(UNKNOWN)];
  cursor.at = start;
  const [, name, edit] = take(cursor, VARIABLE) ?? [];
  if (name === undefined) return take(cursor, ARGUMENT) && [text(UNKNOWN)];
  const variable = { kind: "variable", name: name.toUpperCase().replace(/^CD$/, "PWD"), quoted } as const;
  if (!edit) return [variable];
  // `%A:x=&%` puts any text into the line, ahead of its parsing.
  const effects: Word = /[&|<>]/.test(edit) ? [{ kind: "effect", body: opaque("builds a command") }] : [];
  return [...effects, { kind: "effect", body: { kind: "words", words: [[variable]] } }, text(UNKNOWN)];
}
