// What is known of PowerShell's values, as words of the policy's tree.
import { command, opaque, type ShellNode, text, type Word, type WordPart } from "../shell/tree.ts";
import { ANY_WORDS, NEXT_ITEM, UNKNOWN } from "../words.ts";

export interface Value {
  word: Word;
  /** It is surely a string, or several. */
  isText?: boolean;
  /** The variables that an assignment to it sets, as they were written. */
  variables?: string[];
  /** With `variables`, such an assignment sets only a part of each. */
  isPart?: boolean;
  /** It is `$variable.key` or `$variable['key']`, which may be an entry of a table. */
  entry?: { variable: string; key: string };
}

const SCOPE = /^(global|script|local|private|using|variable):/i;
const CONSTANTS = new Map([
  ["true", "True"],
  ["false", "False"],
  ["null", ""],
]);
const OTHER_NAMES = new Map([
  ["home", "HOME"],
  ["pwd", "PWD"],
  ["psitem", "_"],
]);

/** The environment's variables are named in upper case, and PowerShell's own in lower case. */
export function variableName(written: string): string {
  if (isEnvironment(written)) return written.slice("env:".length).toUpperCase();
  const name = written.replace(SCOPE, "").toLowerCase();
  return OTHER_NAMES.get(name) ?? name;
}

export function isEnvironment(written: string): boolean {
  return /^env:/i.test(written);
}

/** `${C:\a.txt}` is the content of that file. */
export function isFile(written: string): boolean {
  return /^[a-z]:/i.test(written);
}

/** For syntax that reads or writes a file without a command: the method that does the same. */
export function fileCall(method: "readalltext" | "writealltext", path: Word): ShellNode {
  const name = `[io.file]::${method}()`;
  return command([[text(name)], path], [], name, 0);
}

export function variable(written: string): Value {
  const name = variableName(written);
  const constant = CONSTANTS.get(name);
  const variables = [written];
  if (constant !== undefined) return { word: [text(constant)], variables };
  if (name.includes(":")) {
    const reads = isFile(written) ? [printed(fileCall("readalltext", [text(written)]))] : [];
    return { ...unfollowed("uses a file or a function as a variable", ...reads), variables };
  }
  const word: Word = [{ kind: "variable", name, quoted: true }];
  return { word, variables, isText: isEnvironment(written) || name === "HOME" };
}

export function printed(body: ShellNode): Value {
  return { word: [{ kind: "output", body, quoted: true }] };
}

/** The value of a statement in brackets, or behind a `=`. */
export function resultOf(node: ShellNode): Value {
  if (node.kind === "print") return { word: node.word };
  // An assignment prints nothing, but has a value.
  return node.kind === "sequence" ? computed(printed(node)) : printed(node);
}

export function listOf(values: Value[]): Value {
  return {
    word: values.flatMap(({ word }, index) => (index > 0 ? [text(NEXT_ITEM), ...word] : word)),
    variables: values.every((value) => value.variables)
      ? values.flatMap(({ variables = [] }) => variables)
      : undefined,
    isPart: true,
  };
}

export function tableOf(entries: [key: Value, value: Value][]): Value {
  const words = entries.map(([key, value]) => [text("-"), ...key.word, text(":"), ...value.word]);
  return {
    word: [
      ...entries.flat().flatMap(({ word }) => word.flatMap(effectOf)),
      { kind: "table", entries: words },
    ],
  };
}

/** Any value at all, worked out from `values`. */
export function computed(...values: Value[]): Value {
  return computedFrom(values, ANY_WORDS);
}

/** `result` is `UNKNOWN` for text, and `ANY_WORDS` for what may be anything, such as a file. */
export function computedFrom(values: Value[], result: string): Value {
  const effects = values.flatMap(({ word }) => word.flatMap(effectOf));
  return { word: [...effects, text(result)], isText: result === UNKNOWN };
}

/** `does` finishes the sentence "The line …". */
export function unfollowed(does: string, ...values: Value[]): Value {
  return computed({ word: [{ kind: "effect", body: opaque(does) }] }, ...values);
}

/** What is left of a part whose text is not used. To use a variable of the environment may show a secret. */
function effectOf(part: WordPart): Word {
  switch (part.kind) {
    case "effect":
    case "output":
      return [{ kind: "effect", body: part.body }];
    case "block":
      return [{ ...part, isSilent: true }];
    case "variable":
      return /[A-Z]/.test(part.name) ? [{ kind: "effect", body: { kind: "words", words: [[part]] } }] : [];
    default:
      return [];
  }
}
