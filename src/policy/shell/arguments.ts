import { ANY_WORDS, splitOnSpace, UNKNOWN } from "../words.ts";

/** How a tool reads its arguments. Lists of options are written as in a manual: `"-o --output"`. */
export interface Syntax {
  /** The options that take a value. */
  valued?: string;
  /** If given, all the other options that are understood. Any further one makes the command ask. */
  flags?: string;
  /** The first operand ends the options, as for a wrapper. */
  stops?: boolean;
}

export interface Arguments {
  words: readonly string[];
  operands: readonly string[];
  /** The operands that follow `--`, if it is there. */
  afterDashes: readonly string[] | undefined;
  /** The options by name, with `-abc` taken apart. */
  options: readonly string[];
  /** Some word may be an option that is not understood. */
  unclear: boolean;
  /** Whether one of the options is given, in full or abbreviated. */
  has(options: string): boolean;
  values(options: string): string[];
}

interface Option {
  name: string;
  value?: string | undefined;
}

export function parseArguments(words: readonly string[], syntax: Syntax): Arguments {
  const options: Option[] = [];
  const valued = syntax.valued ?? "";
  let operands: string[] = [];
  let afterDashes: string[] | undefined;
  let unclear = false;

  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const isOption = word.startsWith("-") && word !== "-";
    unclear ||= word.startsWith(UNKNOWN) || word.includes(ANY_WORDS);
    if (word === "--" || (syntax.stops && !isOption)) {
      if (word === "--") afterDashes = words.slice(index + 1);
      operands = operands.concat(afterDashes ?? words.slice(index));
      break;
    }
    if (!isOption) operands.push(word);
    for (const option of isOption ? optionsIn(word, valued) : []) {
      options.push(option);
      unclear ||= option.name.includes(UNKNOWN);
      if (!isAmong(option.name, valued)) {
        unclear ||= syntax.flags !== undefined && !listOf(syntax.flags).includes(option.name);
      } else if (option.value === undefined) {
        option.value = words[++index];
        unclear ||= option.value?.includes(ANY_WORDS) ?? false;
        // What looks like an abbreviation may be a whole option that takes no value.
        unclear ||= !listOf(valued).includes(option.name);
      }
    }
  }

  return {
    words,
    operands,
    afterDashes,
    options: options.map((option) => option.name),
    unclear,
    has: (list) => options.some((option) => isAmong(option.name, list)),
    values: (list) =>
      options.flatMap(({ name, value }) => (value !== undefined && isAmong(name, list) ? [value] : [])),
  };
}

function optionsIn(word: string, valued: string): Option[] {
  if (word.startsWith("--")) {
    const equals = word.indexOf("=");
    return [equals < 0 ? { name: word } : { name: word.slice(0, equals), value: word.slice(equals + 1) }];
  }
  const options: Option[] = [];
  for (let index = 1; index < word.length; index++) {
    const name = `-${word[index]}`;
    if (isAmong(name, valued)) return [...options, { name, value: word.slice(index + 1) || undefined }];
    options.push({ name });
  }
  return options;
}

export function isAmong(given: string, list: string): boolean {
  const mayBeShortened = given.startsWith("--") && given.length > 2;
  return listOf(list).some((option) => option === given || (mayBeShortened && option.startsWith(given)));
}

/** The lists are constants of the tables, so each is split once. */
const lists = new Map<string, string[]>();

function listOf(list: string): string[] {
  const options = lists.get(list) ?? splitOnSpace(list);
  lists.set(list, options);
  return options;
}
