// What properties, methods and casts do. A method that may act becomes a command, such as `[io.file]::delete`.
import { command, type ShellNode, text } from "../shell/tree.ts";
import { ANY_WORDS, PLAIN_VALUE, UNKNOWN } from "../words.ts";
import type { Scanner } from "./scanner.ts";
import { computed, computedFrom, printed, unfollowed, type Value } from "./values.ts";

const OWN_PATH = /^(fullname|path|pspath|providerpath|root)$/i;
const TEXT_PROPERTY =
  /^(name|basename|extension|directoryname|line|linenumber|filename|content|value|count|length|source|version|id|processname|hash)$/i;
const TEXT_METHOD =
  /^(trim(start|end)?|to(lower|upper)(invariant)?|tostring|substring|split|pad(left|right)|(starts|ends)with|contains(key)?|(last)?indexof(any)?|equals|compareto|tochararray|ismatch|match(es)?|getstring|getbytes|toshort(date|time)string)$/i;
const QUERY_METHOD =
  /^(gettype|getenumerator|add(years|months|days|hours|minutes|seconds)|to(universal|local)time|select(nodes|singlenode)|getattribute)$/i;
/** To make a value of another type can act: `[IO.StreamWriter]"a"` empties that file. */
const KEEPS_VALUE = /^(string|array|object|psobject|io\.(file|directory)info)(\[\])?$/;
const PLAIN_TYPE =
  /^(u?int(16|32|64)?|u?long|byte|char|bool|boolean|double|float|single|decimal|void|switch|datetime|timespan|version|guid|uri|regex|xml|hashtable|ordered|pscustomobject)(\[\])?$/;

/** As in the policy's tables: `[System.IO.File]` is `io.file`. */
export function typeName(written: string): string {
  return written
    .toLowerCase()
    .replace(/\s+/g, "")
    .replace(/^system\./, "");
}

/** `ForEach-Object NAME` takes the property of that name, or else calls the method. */
export function isHarmlessMember(name: string): boolean {
  return [OWN_PATH, TEXT_PROPERTY, TEXT_METHOD].some((names) => names.test(name));
}

/** The properties that tell where `Get-Command` found a program. */
export function isProgramPath(name: string): boolean {
  return /^(source|definition)$/i.test(name);
}

/** A file stands for its path, and a drive for its root. */
export function propertyOf(owner: Value, name: string): Value {
  if (OWN_PATH.test(name)) return { word: owner.word, isText: true };
  if (isProgramPath(name)) return { word: [text(`${PLAIN_VALUE}${UNKNOWN}/`), ...owner.word], isText: true };
  return computedFrom([owner], TEXT_PROPERTY.test(name) ? UNKNOWN : ANY_WORDS);
}

export function itemOf(owner: Value, index: Value): Value {
  const { word } = printed({ kind: "print", word: owner.word, isPartial: true });
  const effects = computedFrom([index], "").word;
  return { word: [...effects, ...word], variables: owner.variables, isPart: true, isText: owner.isText };
}

export function cast(type: string, value: Value): Value {
  const { variables, isPart } = value;
  if (KEEPS_VALUE.test(type)) return { ...value, isText: type.startsWith("string") };
  if (/^(ordered|hashtable)$/.test(type) && value.word.at(-1)?.kind === "table") return { word: value.word };
  if (!PLAIN_TYPE.test(type))
    return { ...unfollowed("makes an object that may act", value), variables, isPart };
  return { ...computed(value), variables, isPart: isPart || type !== "xml" };
}

export function methodOf(scanner: Scanner, owner: Value, name: string, args: Value[]): Value {
  // A file has a `Replace` too, which overwrites another.
  if (TEXT_METHOD.test(name) || (owner.isText && /^(replace|insert|remove)$/i.test(name)))
    return computedFrom([owner, ...args], UNKNOWN);
  if (QUERY_METHOD.test(name)) return computed(owner, ...args);
  if (/^(foreach|where)$/i.test(name) && args[0]?.word.some(({ kind }) => kind === "block")) {
    const nodes = [owner, computed(...args)].map(({ word }): ShellNode => ({ kind: "print", word }));
    return printed({ kind: "pipeline", nodes });
  }
  return called(scanner, `.${name.toLowerCase()}()`, [owner, ...args]);
}

export function staticMethodOf(scanner: Scanner, type: string, name: string, args: Value[]): Value {
  return called(scanner, `[${type}]::${name.toLowerCase()}()`, args);
}

function called({ depth }: Scanner, name: string, args: Value[]): Value {
  return printed(command([[text(name)], ...args.map(({ word }) => word)], [], name, depth));
}
