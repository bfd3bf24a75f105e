// Reads a line of cmd, or a batch file, into the policy's tree.
import { deeper } from "../limits.ts";
import {
  andOr,
  command,
  maybe,
  opaque,
  type Redirect,
  sequence,
  type ShellNode,
  text,
  textOf,
  type Word,
} from "../shell/tree.ts";
import { EVERY_FILE, UNKNOWN } from "../words.ts";
import { type Cursor, readWord, take } from "./words.ts";

const SPACE = /[^\S\r\n]*/y;
const AHEAD_OF_COMMAND = /(?:[^\S\r\n]|[@,;=])*/y;
const COMMENT = /(?:rem(?=\s|$)|:)[^\r\n]*/iy;
const REDIRECT = /(\d?)(>>?|<)(&\d)?/y;
/** cmd's own commands need no space behind them: `cd..`, `rd/s`, `echo.`. */
const OWN_COMMAND =
  /(?:cd|chdir)(?=\.\.|\\)|echo(?:[.(:]|(?=[\s&|<>)]|$))|(?:cd|chdir|dir|del|erase|rd|rmdir|md|mkdir|copy|move|ren|rename|type|pushd|set|start|mklink)(?=[\s/,;=]|$)/iy;
/** For these, `,`, `;` and `=` are part of a word. */
const TAKES_TEXT = /^(echo|set|start)/i;
const UNPARSED = "cannot be parsed as a cmd command";

/** Never fails on bad syntax: the part that can be read is kept, beside an opaque node. */
export function parseCmd(source: string, depth: number): ShellNode {
  return lines({ source, at: 0, letters: "", brackets: 0 }, deeper(depth));
}

function lines(cursor: Cursor, depth: number): ShellNode {
  const nodes: ShellNode[] = [];
  while (take(cursor, /[\s&]*/y) && cursor.at < cursor.source.length) {
    if (cursor.brackets > 0 && take(cursor, /\)/y)) return sequence(nodes);
    const start = cursor.at;
    nodes.push(list(cursor, depth));
    if (cursor.at === start && take(cursor, /[^]/y)) nodes.push(opaque(UNPARSED));
  }
  return sequence(cursor.brackets > 0 ? [opaque(UNPARSED), ...nodes] : nodes);
}

/** Up to the end of the line, as the body of an `if` or a `for` reaches. */
function list(cursor: Cursor, depth: number): ShellNode {
  const nodes = [chain(cursor, depth)];
  while (take(cursor, /&/y)) nodes.push(chain(cursor, depth));
  return sequence(nodes);
}

function chain(cursor: Cursor, depth: number): ShellNode {
  const [nodes, operators]: [ShellNode[], string[]] = [[pipeline(cursor, depth)], []];
  for (let operator; (operator = take(cursor, /&&|\|\|/y));) {
    operators.push(operator[0]);
    nodes.push(pipeline(cursor, depth));
  }
  return andOr(nodes, operators);
}

function pipeline(cursor: Cursor, depth: number): ShellNode {
  const nodes = [statement(cursor, depth)];
  while (take(cursor, SPACE) && take(cursor, /\|(?!\|)/y)) nodes.push(statement(cursor, depth));
  return { kind: nodes.length > 1 ? "pipeline" : "sequence", nodes };
}

function statement(cursor: Cursor, depth: number): ShellNode {
  take(cursor, AHEAD_OF_COMMAND);
  if (take(cursor, COMMENT)) return sequence([]);
  if (take(cursor, /%0\s*\|\s*%0/y)) return forkBomb(depth);
  if (take(cursor, /if(?=\s)/iy)) return branches(cursor, deeper(depth));
  if (take(cursor, /for(?=\s)/iy)) return loop(cursor, deeper(depth));
  if (!take(cursor, /\(/y)) return simple(cursor, depth);
  cursor.brackets++;
  const body = lines(cursor, deeper(depth));
  cursor.brackets--;
  const redirects: Redirect[] = [];
  while (readRedirect(cursor, redirects));
  return { kind: "redirected", redirects, body };
}

/** `%0` is the batch file itself. */
function forkBomb(depth: number): ShellNode {
  const call = command([[text("%0")]], [], "%0", depth);
  return { kind: "function", name: "%0", body: { kind: "pipeline", nodes: [call, call] } };
}

function simple(cursor: Cursor, depth: number): ShellNode {
  const start = cursor.at;
  const redirects: Redirect[] = [];
  while (readRedirect(cursor, redirects));
  const own = take(cursor, OWN_COMMAND)?.[0].replace(/[.(:]$/, "");
  const words = own ? [[text(own)]] : [];
  const ends = own && !TAKES_TEXT.test(own) ? ",;=" : "";
  for (;;) {
    while (readRedirect(cursor, redirects) || (ends && take(cursor, /[,;=]/y)));
    // `cmd/c` is `cmd /c`.
    const shell = words.length === 0 && take(cursor, /cmd(?:\.exe)?(?=\/)/iy);
    const word = shell ? [text(shell[0])] : readWord(cursor, ends, !own && !startsCmd(words));
    if (word.length === 0) return command(words, redirects, cursor.source.slice(start, cursor.at), depth);
    words.push(word);
  }
}

function startsCmd([program = []]: Word[]): boolean {
  return /^(cmd(\.exe)?|call)$/i.test(textOf(program));
}

function readRedirect(cursor: Cursor, redirects: Redirect[]): boolean {
  take(cursor, SPACE);
  const [, number, operator, copies] = take(cursor, REDIRECT) ?? [];
  if (!operator) return false;
  const descriptor = Number(number || (operator === "<" ? 0 : 1));
  if (copies) redirects.push({ kind: "text", word: [text(UNKNOWN)], descriptor });
  else
    redirects.push({ kind: operator === "<" ? "read" : "write", word: nextWord(cursor, ",;="), descriptor });
  return true;
}

function nextWord(cursor: Cursor, ends = ""): Word {
  take(cursor, SPACE);
  return readWord(cursor, ends);
}

function branches(cursor: Cursor, depth: number): ShellNode {
  take(cursor, /(?:\s+(?:\/i|not)(?=\s)){0,2}/iy);
  const isUnary = take(cursor, /\s+(?:exist|defined|errorlevel|cmdextversion)(?=\s)/iy);
  const words = [nextWord(cursor, "=")];
  const compares = !isUnary && take(cursor, /\s*==|\s+(?:equ|neq|lss|leq|gtr|geq)(?=\s)/iy);
  if (compares) words.push(nextWord(cursor));
  const nodes: ShellNode[] = [{ kind: "words", words }, maybe(list(cursor, depth))];
  if (take(cursor, /else(?=[\s(])/iy)) nodes.push(maybe(list(cursor, depth)));
  return sequence(isUnary || compares ? nodes : [opaque(UNPARSED), ...nodes]);
}

function loop(cursor: Cursor, depth: number): ShellNode {
  const options: Word[] = [];
  let head;
  while (!(head = take(cursor, /\s+%%?([a-z])\s+in\s*\(/iy))) {
    const option = nextWord(cursor);
    if (option.length === 0) return opaque(UNPARSED);
    options.push(option);
  }
  const [, letter = ""] = head;
  const words = loopValues(cursor, options, depth);
  if (!take(cursor, /\s*\)\s*do(?=[\s(@])/iy)) return sequence([opaque(UNPARSED), { kind: "words", words }]);
  const { letters } = cursor;
  // With `tokens=`, the letters that follow are variables too, and hold what is not known.
  const following = Array.from({ length: 9 }, (_, by) => String.fromCharCode(letter.charCodeAt(0) + by));
  cursor.letters += options.some((word) => /tokens=/i.test(textOf(word))) ? following.join("") : letter;
  const body = list(cursor, depth);
  cursor.letters = letters;
  return { kind: "for", name: `%${letter}`, words, body };
}

/** What the variable of a `for` holds in turn. */
function loopValues(cursor: Cursor, options: Word[], depth: number): Word[] {
  const has = (option: string) => options.some((word) => textOf(word).toLowerCase() === option);
  const [, , script] = (has("/f") && take(cursor, /\s*(['`])([^\r\n]{0,8191}?)\1(?=\s*\))/y)) || [];
  if (script !== undefined) {
    const body = lines({ ...cursor, source: script.replace(/\^([^])/g, "$1"), at: 0, brackets: 0 }, depth);
    return [[{ kind: "effect", body }, text(UNKNOWN)]];
  }
  const set: Word[] = [];
  cursor.brackets++;
  for (let word; take(cursor, /[\s,;=]*/y) && (word = readWord(cursor, ",;=")).length > 0;) set.push(word);
  cursor.brackets--;
  if (has("/f"))
    return [[{ kind: "effect", body: command([[text("type")], ...set], [], "type", depth) }, text(UNKNOWN)]];
  if (!has("/r")) return set;
  const root = options.find((word) => !textOf(word).startsWith("/")) ?? [text(".")];
  const below = (word: Word) =>
    /^(\.|\*|\*\.\*)$/.test(textOf(word)) ? [text(`/${EVERY_FILE}`)] : [text(`/${UNKNOWN}/`), ...word];
  return set.map((word) => [...root, ...below(word)]);
}
