// Small real edits that could pass for tidying. None of them may be lost.
import { CANONICAL, format } from "./formatters.js";
import {
  addedLines,
  changedPaths,
  codeOf,
  indentOf,
  isBlank,
  languageOf,
  linesOf,
  PROSE,
  shuffled,
} from "./source.js";

const OPPOSITES = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  "&&": "||",
  "||": "&&",
  and: "or",
  or: "and",
  "+": "-",
  "-": "+",
  "<": "<=",
  ">": ">=",
};
const OPERAND = String.raw`[\w.]+(?:\([\w., ]*\))?`;
const LOOSER_FIRST = new RegExp(
  [
    String.raw`(?<![\w.])${OPERAND} (?:\|\||or) ${OPERAND}(?= (?:&&|and) )`,
    String.raw`(?<![\w.])${OPERAND} (?:\|\||or|&&|and) ${OPERAND}(?= [=!<>]=* )`,
    String.raw`(?<![\w.])${OPERAND} (?:\|\||or|&&|and|[-+]|[=!]==?) \w+(?=[.[]| [*/] )`,
    String.raw`(?<=!|not )${OPERAND} (?:\|\||or|&&|and) ${OPERAND}`,
  ].join("|"),
);

/** Each returns the line as edited, or nothing. `mark` is text that only the edit has. */
const PLANTS = {
  number: { mark: "86421", edit: (at) => inCode(at, /(?<![\w.])\d+(?![\w.])/, () => "86421") },
  operator: {
    edit: (at) => inCode(at, /(?<=\S )([=!]==?|&&|\|\||and|or|[-+<>])(?= )/, (sign) => OPPOSITES[sign]),
  },
  string: { mark: "planted", edit: (at) => inString(at, (text) => `planted${text}`) },
  "spaces in quotes": {
    edit: (at) => inString(at, (text) => (text.includes(" ") ? text.replace(" ", "  ") : ` ${text}`)),
  },
  "one name": {
    mark: "plantedName",
    edit: (at) => inCode(at, /(?<=[(.]|[,=:] )[A-Za-z_]\w+/, () => "plantedName"),
  },
  parentheses: { edit: (at) => inCode(at, LOOSER_FIRST, (operation) => `(${operation})`) },
  "inserted line": {
    mark: "planted",
    edit: ({ line, code, language }) =>
      code.trim().startsWith(PROSE) ? undefined : `${indentOf(line)}${language.statement}\n${line}`,
  },
  comment: {
    mark: "planted",
    edit: ({ line }) => (/^\s*(#|\/\/|\*) \w/.test(line) ? line.replace(/\w+/, "planted") : undefined),
  },
  "line leaves block": { edit: leaveBlock },
};

/** The pair's later tree with one real edit in the change's lines. The formatter vouches that it parses and is no mere layout. */
export async function plant({ before, after }, random) {
  const [path] = shuffled(changedPaths(before, after), random);
  const [lines, code] = [linesOf(after[path]), linesOf(codeOf(path, after[path]))];
  const places = shuffled(addedLines(before[path], after[path]), random)
    .filter((index) => !isBlank(lines[index]))
    .map((index) => ({ lines, index, line: lines[index], code: code[index], language: languageOf(path) }));
  // Few lines can take these two, so they are tried first.
  const order = new Set([
    "parentheses",
    ...(random(2) ? ["line leaves block"] : []),
    ...shuffled(Object.keys(PLANTS), random),
  ]);
  let unplanted;
  for (const what of order) {
    const { edit, mark } = PLANTS[what];
    const place = places.find(edit);
    if (!place) continue;
    const text = lines.with(place.index, edit(place)).join("");
    unplanted ??= await format(path, after[path], CANONICAL);
    if (![undefined, unplanted].includes(await format(path, text, CANONICAL)))
      return { what, mark, files: { ...after, [path]: text } };
  }
  return undefined;
}

function inCode({ line, code }, pattern, replace) {
  const match = pattern.exec(code);
  return match
    ? line.slice(0, match.index) + replace(match[0]) + line.slice(match.index + match[0].length)
    : undefined;
}

function inString({ line, code }, replace) {
  const match = [...line.matchAll(/(["'])([^"'\\\n]+)\1/g)].find(
    ({ index }) =>
      code[index] === PROSE &&
      /\S/.test(code.slice(0, index).replaceAll(PROSE, "")) &&
      code[index - 1] !== PROSE,
  );
  return (
    match &&
    line.slice(0, match.index + 1) + replace(match[2]) + line.slice(match.index + match[0].length - 1)
  );
}

/** The last line of a Python or YAML block takes the indent of the line that opens it. */
function leaveBlock({ lines, index, line, code, language }) {
  if (language.braces || code.trim().startsWith(PROSE)) return undefined;
  const depth = indentOf(line).length;
  const above = lines.slice(0, index).filter((each) => !isBlank(each));
  const opener = above.findLast((each) => indentOf(each).length < depth);
  const next = lines.slice(index + 1).find((each) => !isBlank(each)) ?? "";
  // A line that leaves the block which the tidying has just made is where it was, and no edit.
  if (opener?.trim() === language.wrapper?.[0]) return undefined;
  const isLast = opener?.endsWith(":\n") && opener !== above.at(-1) && indentOf(next).length < depth;
  return isLast ? indentOf(opener) + line.trimStart() : undefined;
}
