// The tidyings. Each takes a pair of trees, `before` and `after` a change, and does the same to both.
// It returns nothing where "the same" is not well defined.
import { posix } from "node:path";
import { format, formatAll, HOUSE_STYLES, USUAL } from "./formatters.js";
import {
  addedLines,
  changedPaths,
  codeOf,
  functionsOf,
  hasLongString,
  hunksOf,
  indentOf,
  isBlank,
  languageOf,
  linesOf,
  PROSE,
  replaceInCode,
  shuffled,
} from "./source.js";

const RESERVED = new Set(
  `and any append args assert async await bool boolean break byte case catch chan class const continue def default defer
  del delete dict elif else error except export exports extends false False finally float for from func function global import
  instanceof int interface isinstance lambda len let list make map module new nil None nonlocal not null number object package pass
  raise range require return select self static str string struct super switch this throw true True try type typeof
  undefined var void while with yield`.split(/\s+/),
);

export const neighbourOf = (path) => posix.join(posix.dirname(path), `neighbour${posix.extname(path)}`);

const both = ({ before, after }, tidy) => {
  const pair = { before: tidy(before), after: tidy(after) };
  return pair.before && pair.after ? pair : undefined;
};
const changedPath = ({ before, after }) => changedPaths(before, after)[0];

export async function formatted({ before, after }, style) {
  const pair = { before: await formatAll(before, style), after: await formatAll(after, style) };
  return pair.before && pair.after ? pair : undefined;
}

export function restyle(pair, random) {
  return formatted(pair, HOUSE_STYLES[random(HOUSE_STYLES.length)]);
}

/** A formatted pair, with the change's own lines as someone might type them. The formatter gives the pair back. */
export async function carelessly(pair, random) {
  const path = changedPath(pair);
  const text = pair.after[path];
  const added = new Set(addedLines(pair.before[path], text));
  const code = linesOf(codeOf(path, text));
  const { braces } = languageOf(path);
  const isYaml = path.endsWith(".yml");
  const slips = [
    (line) => (path.endsWith(".go") ? line : line.replace(/"([^"'\\\n]+)"(?!")/g, "'$1'")),
    (line, i) => replaceInCode(line, code[i], isYaml ? /: /g : /, /g, isYaml ? ":   " : ","),
    (line, i) => (isYaml ? line : replaceInCode(line, code[i], / = /g, "=")),
    (line, i) => replaceInCode(line, code[i], /;\n/g, "\n"),
    (line, i) => (braces && !code[i].startsWith(PROSE) ? line.replace(/^[ \t]+/, " ") : line),
    (line, i) => (!isYaml && added.has(i + 1) && /[(,[]\n/.test(code[i]) ? line.trimEnd() : line),
  ];
  const habits = shuffled(slips, random).slice(0, 3);
  const slip = (line, i) => habits.reduce((typed, habit) => habit(typed, i), line);
  const typed = linesOf(text)
    .map((line, i) => (added.has(i) ? slip(line, i) : line))
    .join("");
  if ((await format(path, typed, USUAL)) !== text) return undefined;
  return { before: pair.before, after: { ...pair.after, [path]: typed } };
}

export function renameFile(pair, random) {
  const path = changedPath(pair);
  const { dir, base, ext } = posix.parse(path);
  const renamed = random(2) ? posix.join(dir, `renamed${ext}`) : posix.join("relocated", base);
  return both(pair, ({ [path]: text, ...rest }) => ({ ...rest, [renamed]: text }));
}

/** Renames a name that the change's lines and other lines use: in code as an editor does, or everywhere as sed does. */
export function renameName(pair, random) {
  const path = changedPath(pair);
  const [before, after] = [pair.before[path], pair.after[path]];
  const namesIn = (text, wanted) =>
    linesOf(codeOf(path, text)).flatMap(
      (line, i) => (wanted(i) && line.match(/(?<![\w$.-])[A-Za-z_]\w{2,}(?![\w$-])/g)) || [],
    );
  const [added, removed] = [new Set(addedLines(before, after)), new Set(addedLines(after, before))];
  const used = new Set([...namesIn(after, (i) => added.has(i)), ...namesIn(before, (i) => removed.has(i))]);
  const elsewhere = new Set(namesIn(after, (i) => !added.has(i)));
  const isNamedTwice = (name) => namesIn(after, () => true).filter((each) => each === name).length > 1;
  const name = shuffled([...used], random).find(
    (each) => !RESERVED.has(each) && elsewhere.has(each) && isNamedTwice(each),
  );
  if (!name) return undefined;
  const pattern = new RegExp(`(?<![\\w$])${name}(?![\\w$])`, "g");
  const newName = [`${name}Next`, "freshName", `my_${name}`][random(3)];
  const inCode = (file, text) => replaceInCode(text, codeOf(file, text), pattern, newName);
  const everywhere = (_, text) => text.replace(pattern, newName);
  // The later text can only show that strings and comments were meant too if it has the name in one.
  const rename = random(2) && inCode(path, after) !== everywhere(path, after) ? everywhere : inCode;
  return both(pair, (files) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, rename(file, text)])),
  );
}

export function moveWithin(pair, random) {
  return withChangedFunction(pair, random, (path, chosen, functions) => {
    const siblings = functions.filter(
      ({ parent, indent, to }) =>
        parent === chosen.parent && indent === chosen.indent && to !== chosen.from && to !== chosen.to,
    );
    if (siblings.length === 0) return undefined;
    const sibling = siblings[random(siblings.length)];
    const move = (files, { from, to }) => {
      const lines = linesOf(files[path]);
      const place = named(path, files[path], sibling.name)?.to;
      if (place === undefined) return undefined;
      const moved = lines.splice(from, to - from);
      return {
        ...files,
        [path]: lines.toSpliced(place > from ? place - moved.length : place, 0, ...moved).join(""),
      };
    };
    return { edges: [chosen.from, chosen.to, sibling.to], tidy: move };
  });
}

/** To the end of a file that is there already, or to a new one. */
export function moveOut(pair, random) {
  return withChangedFunction(pair, random, (path, chosen) => {
    const existing = Object.keys(pair.after).find((other) => other !== path);
    const isNew = random(2) && named(path, pair.before[path], chosen.name);
    const target = isNew ? posix.join(posix.dirname(path), `extracted${posix.extname(path)}`) : existing;
    const move = (files, { from, to, indent }) => {
      const lines = linesOf(files[path]);
      const moved = lines.splice(from, to - from);
      if (indent && hasLongString(path, moved)) return undefined;
      const text = moved.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("");
      const joined = isNew ? (languageOf(path).opening ?? "") + text.trimStart() : files[target] + text;
      return { ...files, [path]: lines.join(""), [target]: joined };
    };
    return { edges: [chosen.from, chosen.to], tidy: move };
  });
}

export function wrap(pair, random) {
  return withChangedFunction(pair, random, (path, chosen) => {
    // A wrapper within a function that the change added would have nothing left to wrap.
    if (!named(path, pair.before[path], chosen.name)) return undefined;
    const inner = indentOf(
      linesOf(pair.after[path])
        .slice(chosen.header + 1)
        .find((line) => !isBlank(line)),
    );
    const unit = inner.slice(chosen.indent.length);
    const [opener, closer = ""] = languageOf(path).wrapper.map((line) => `${inner}${line}\n`);
    const wrapBody = (files, { header, bodyEnd }) => {
      const lines = linesOf(files[path]);
      const body = lines.slice(header + 1, bodyEnd);
      if (!unit || hasLongString(path, body)) return undefined;
      const indented = body.map((line) => (isBlank(line) ? line : unit + line));
      return {
        ...files,
        [path]: lines.toSpliced(header + 1, body.length, opener, ...indented, closer).join(""),
      };
    };
    return { edges: [chosen.header + 1, chosen.bodyEnd], tidy: wrapBody };
  });
}

/** The one function with this header. */
function named(path, text, name) {
  const found = functionsOf(path, text).filter((each) => each.name === name);
  return found.length === 1 ? found[0] : undefined;
}

/**
 * Tidies a function that the change touched. `choose` gives the tidying and the `edges` at which it cuts the file.
 * Lines that the change deleted at an edge could come back on either side of it, so such a case has no one answer.
 */
function withChangedFunction(pair, random, choose) {
  const path = changedPath(pair);
  const hunks = hunksOf(pair.before[path], pair.after[path]);
  const functions = functionsOf(path, pair.after[path]);
  const touched = functions.filter(({ header, bodyEnd }) =>
    hunks.some(({ fromB, toB }) => toB > header && fromB < bodyEnd),
  );
  if (touched.length === 0) return undefined;
  const chosen = touched[random(touched.length)];
  const choice = named(path, pair.after[path], chosen.name) && choose(path, chosen, functions);
  if (!choice || hunks.some(({ fromB, toB }) => fromB === toB && choice.edges.includes(fromB)))
    return undefined;
  const old = named(path, pair.before[path], chosen.name);
  const isAdded = hunks.some(
    ({ fromA, toA, fromB, toB }) => fromA === toA && fromB <= chosen.header + 1 && toB >= chosen.bodyEnd,
  );
  if (!old && !isAdded) return undefined;
  const tidied = {
    before: old ? choice.tidy(pair.before, old) : pair.before,
    after: choice.tidy(pair.after, chosen),
  };
  return tidied.before && tidied.after && sizeOf(tidied) === sizeOf(pair) ? tidied : undefined;
}

/** How many lines the change adds and removes. Doing the same to both sides leaves that as it is. */
function sizeOf({ before, after }) {
  return changedPaths(before, after)
    .flatMap((path) => hunksOf(before[path], after[path]))
    .reduce((sum, { fromA, toA, fromB, toB }) => sum + toA - fromA + toB - fromB, 0);
}
