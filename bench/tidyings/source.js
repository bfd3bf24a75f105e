// Enough of a reader of source text to tidy it: lines, diffs, strings and functions. It shares no code with keepundo.
import { extname } from "node:path";
import sequences from "@jest/diff-sequences";

const diffSequences = sequences.default ?? sequences;

export const linesOf = (text = "") => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const indentOf = (line) => /^[ \t]*/.exec(line)[0];
export const isBlank = (line) => line.trim() === "";

/** Where two texts differ: lines `fromA` up to `toA` of the first became `fromB` up to `toB` of the second. */
export function hunksOf(first, second) {
  const [a, b] = [linesOf(first), linesOf(second)];
  const hunks = [];
  let [fromA, fromB] = [0, 0];
  const common = (length, toA, toB) => {
    if (toA > fromA || toB > fromB) hunks.push({ fromA, toA, fromB, toB });
    [fromA, fromB] = [toA + length, toB + length];
  };
  diffSequences(a.length, b.length, (i, j) => a[i] === b[j], common);
  common(0, a.length, b.length);
  return hunks;
}

/** The numbers of the lines that only the second text has, from 0. */
export function addedLines(first, second) {
  return hunksOf(first, second).flatMap(({ fromB, toB }) =>
    Array.from({ length: toB - fromB }, (_, i) => fromB + i),
  );
}

export const pathsOf = (...trees) => [...new Set(trees.flatMap(Object.keys))];
export const changedPaths = (a, b) => pathsOf(a, b).filter((path) => a[path] !== b[path]);
export const sameFiles = (a, b) => changedPaths(a, b).length === 0;

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const SLASHED = String.raw`//.*|/\*[^]*?\*/`;
const REGEX = String.raw`(?<=[(,=:!&|] ?)/(?:\\.|\[.*?\]|[^/\\\n])+/`;

const SCRIPT = {
  prose: new RegExp(`${SLASHED}|${QUOTED}|\`(?:\\\\[^]|[^\`\\\\])*\`|${REGEX}`, "g"),
  header: /^\s*(?!if\b|for\b|while\b|switch\b|else\b|catch\b)[\w$].*(\)|=>|\): .+) ?\{\n/,
  preamble: /^\s*(\/\/|\/\*|\*|@)/,
  braces: true,
  wrapper: ["if (isEnabled()) {", "}"],
  statement: "plantedCall();",
  neighbour: "const neighbourLimit = 10;\n",
};

const LANGUAGES = {
  ".js": SCRIPT,
  ".ts": SCRIPT,
  ".go": {
    prose: new RegExp(`${SLASHED}|${QUOTED}|\`[^\`]*\``, "g"),
    header: /^func .*\{\n/,
    preamble: /^\/\//,
    braces: true,
    wrapper: ["if isEnabled() {", "}"],
    statement: "plantedCall()",
    neighbour: "package neighbour\n\nconst neighbourLimit = 10\n",
    opening: "package moved\n\n",
  },
  ".py": {
    prose: new RegExp(`#.*|"""[^]*?"""|'''[^]*?'''|${QUOTED}`, "g"),
    header: /^\s*(async def|def|class) .*:\n/,
    preamble: /^\s*[#@]/,
    wrapper: ["with shared_lock:"],
    statement: "plantedCall()",
    neighbour: "NEIGHBOUR_LIMIT = 10\n",
  },
  ".yml": {
    prose: new RegExp(`(?<!\\S)(?:#.*|${QUOTED})`, "g"),
    header: /^\s*[\w-]+:\n/,
    preamble: /^\s*#/,
    wrapper: ["wrapped:"],
    statement: "plantedKey: true",
    neighbour: "neighbour-limit: 10\n",
  },
};

export const languageOf = (path) => LANGUAGES[extname(path)];

/** Stands in `codeOf` for each character of a string or comment. */
export const PROSE = "░";

/** The text with its strings and comments blotted out. Every offset and line end stays. */
export function codeOf(path, text) {
  return text.replace(languageOf(path).prose, (prose) => prose.replace(/[^\n]/g, PROSE));
}

/** Like `replace`, but only where the pattern matches code. */
export function replaceInCode(text, code, pattern, replacement) {
  return text.replace(pattern, (match, offset) => (code.startsWith(match, offset) ? replacement : match));
}

/**
 * A file's functions (in YAML, its mappings), found by indent. Each runs from the blank lines and comments
 * above its header up to `to`. Its body is the lines after `header`, up to `bodyEnd`.
 */
export function functionsOf(path, text) {
  const language = languageOf(path);
  const [lines, code] = [linesOf(text), linesOf(codeOf(path, text))];
  const hasCode = (line) => !isBlank(line) && !line.startsWith(PROSE);
  return lines.flatMap((name, header) => {
    if (!language.header.test(code[header])) return [];
    const indent = indentOf(name);
    const isOutside = (line) => hasCode(line) && indentOf(line).length <= indent.length;
    let bodyEnd = header + 1;
    while (bodyEnd < lines.length && !isOutside(code[bodyEnd])) bodyEnd++;
    if (language.braces && !code[bodyEnd]?.startsWith(`${indent}}`)) return [];
    if (!language.braces)
      while (bodyEnd > header + 1 && (isBlank(lines[bodyEnd - 1]) || lines[bodyEnd - 1].startsWith("#")))
        bodyEnd--;
    let from = header;
    while (from > 0 && language.preamble.test(lines[from - 1])) from--;
    while (from > 0 && isBlank(lines[from - 1])) from--;
    const parent = code
      .slice(0, header)
      .findLastIndex((line) => hasCode(line) && indentOf(line).length < indent.length);
    const to = bodyEnd + (language.braces ? 1 : 0);
    return bodyEnd > header + 1 ? [{ name, indent, parent, from, header, bodyEnd, to }] : [];
  });
}

/** Whether indenting these lines would change a string. A docstring may be indented. */
export function hasLongString(path, lines) {
  const text = lines.join("");
  return [...text.matchAll(languageOf(path).prose)].some(
    ({ 0: prose, index }) =>
      prose.includes("\n") && !prose.startsWith("/*") && !/(^|:\n)\s*$/.test(text.slice(0, index)),
  );
}

export function shuffled(items, random) {
  const rest = [...items];
  return items.map(() => rest.splice(random(rest.length), 1)[0]);
}
