// Expressions. Few are worked out, so precedence does not matter: what counts is all that they run.
import { deeper } from "../limits.ts";
import { sequence, type ShellNode, text, textOf } from "../shell/tree.ts";
import { ANY_WORDS, UNKNOWN } from "../words.ts";
import { cast, itemOf, methodOf, propertyOf, staticMethodOf, typeName } from "./members.ts";
import { DASH, type Scanner } from "./scanner.ts";
import { readString, readVariable } from "./strings.ts";
import {
  computed,
  computedFrom,
  fileCall,
  isEnvironment,
  isFile,
  listOf,
  printed,
  resultOf,
  tableOf,
  unfollowed,
  type Value,
  variable,
  variableName,
} from "./values.ts";

export const NUMBER: RegExp =
  /(?:0x[\da-f]+|0b[01]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:u?[lsy]|[udn])?(?:[kmgtp]b)?(?![\w\\])/iy;
const COMPARISON =
  "[ic]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|is(?:not)?|as|b?(?:and|x?or)|sh[lr]|join|f";
const BINARY = new RegExp(
  String.raw`[${DASH}](?:${COMPARISON})(?![a-z])|\.\.|(?:\?\?|[+/%]|\*(?!>)|[${DASH}](?![a-z]))(?!=)|\?(?![?.])`,
  "iy",
);
const UNARY = new RegExp(String.raw`[${DASH}](?:b?not|join|[ic]?split)(?![a-z])|[!,+${DASH}]`, "iy");
const STEP = new RegExp(String.raw`\+\+|[${DASH}]{2}`, "y");
const GIVES_TEXT = /^.([ic]?(replace|split)|join|f)$/i;
const MEMBER = /(?:\??\.(?!\.)|::)(?=[\p{L}_$'"(])/uy;
/** Outside a command's arguments, a member's name may be on the next line. */
const MEMBER_BELOW = /(?:\.|::)\s+(?=[\p{L}_])/uy;
const NAME = /[\p{L}\p{Nd}_]+/uy;
const TYPE_NAME = /[\p{L}_][\p{L}\p{Nd}_.+`]*/uy;
const TYPE_ARGUMENTS = /[\p{L}\p{Nd}_.+`,= ]+|[[\]]/uy;
const CAST_OPERAND = /[$@([{!'"\u2018-\u201E\d]|[-+][\d$(]/y;
const SEPARATORS = /;+/y;
/** To set one of these changes what later commands do. */
const STEERING = /^(HOME|PWD|psdefaultparametervalues|ofs)$|:/;

/** Within a method's brackets, a comma ends the expression. */
export function readExpression(scanner: Scanner, takesCommas = true): Value {
  const operands = [list(scanner, takesCommas)];
  const operators: string[] = [];
  for (let operator; (operator = scanner.skipSpace().take(BINARY));) {
    operators.push(operator);
    if (operator === "?") {
      operands.push(scanner.nested(() => readExpression(scanner.skipLines(), false)));
      scanner.skipLines().expect(":");
    }
    operands.push(list(scanner.skipLines(), takesCommas));
  }
  const [first = scanner.fail(), second] = operands;
  if (!second) return first;
  const joinsText = first.isText || /^[/\\]/.test(textOf(second.word));
  if (joinsText && operators.every((operator) => operator === "+"))
    return { word: operands.flatMap(({ word }) => word), isText: true };
  return computedFrom(operands, operators.every((each) => GIVES_TEXT.test(each)) ? UNKNOWN : ANY_WORDS);
}

/** `target = value`, or `+=` if it `adds`. Without a value, nothing is known of what the target then holds. */
export function assignment(target: Value, value: Value = computed(), adds = false): ShellNode {
  const { variables, isPart, entry } = target;
  const evaluated = ({ word }: Value): ShellNode => ({ kind: "words", words: [word] });
  if (entry) {
    const table = tableOf([[{ word: [text(entry.key)] }, adds ? computed(value) : value]]);
    const added = assignment(variable(entry.variable), table, true);
    return variables ? added : sequence([assignment({ word: [] }), added]);
  }
  // As `$file.IsReadOnly = $true` does.
  if (!variables) return evaluated(unfollowed("sets a property, which may act", target, value));
  const { word } = isPart ? computed() : value;
  const sets = variables.map((written): ShellNode => {
    const [name, isExported] = [variableName(written), isEnvironment(written)];
    if (isExported || !STEERING.test(name)) return { kind: "set", name, value: word, isExported, adds };
    if (isFile(written)) return sequence([evaluated(value), fileCall("writealltext", [text(written)])]);
    return evaluated(unfollowed("sets a variable that changes what commands do", { word }));
  });
  const casts = target.word.some(({ kind }) => kind === "effect") ? [evaluated(computed(target))] : [];
  return sequence([...casts, ...(isPart || sets.length === 0 ? [evaluated(value)] : []), ...sets]);
}

function list(scanner: Scanner, takesCommas: boolean): Value {
  const first = unary(scanner);
  const items = [first];
  while (takesCommas && scanner.skipSpace().take(",")) items.push(unary(scanner.skipLines()));
  return items.length > 1 ? listOf(items) : first;
}

function unary(scanner: Scanner): Value {
  const operand = () => scanner.nested(() => unary(scanner.skipLines()));
  if (scanner.take(STEP)) return stepped(operand());
  const operator = scanner.take(UNARY);
  if (operator) return operator === "," ? listOf([operand()]) : computed(operand());
  if (scanner.take("[")) {
    const type = readType(scanner);
    if (scanner.sees(MEMBER) ?? scanner.sees(MEMBER_BELOW)) return withMembers(scanner, computed(), type);
    if (type.attribute)
      return computed(type.attribute, scanner.sees(/\s*param\b/iy) ? computed() : operand());
    if (scanner.skipSpace().sees(CAST_OPERAND)) return cast(type.name, operand());
    // By itself, it may be what `-as` casts to.
    return computed(cast(type.name, computed()));
  }
  const number = scanner.take(NUMBER);
  const primary = number ? { word: [text(number)] } : (readPrimary(scanner) ?? storedBlock(scanner));
  const value = withMembers(scanner, primary);
  return scanner.skipSpace().take(STEP) ? stepped(value) : value;
}

function stepped(target: Value): Value {
  return computedFrom([printed(assignment(target))], "");
}

/** What reads the same in an expression and as a command's argument. */
export function readPrimary(scanner: Scanner): Value | undefined {
  const { statements } = scanner;
  if (scanner.take(/[$@]\(/y)) return printed(statements.list(scanner, ")"));
  if (scanner.take("@{")) return scanner.nested(() => hashTable(scanner));
  if (!scanner.take("(")) return readString(scanner) ?? readVariable(scanner);
  const body = scanner.nested(() => statements.one(scanner.skipLines()));
  scanner.skipLines().expect(")");
  return resultOf(body);
}

/** It is followed where it is written, since it may run at any time. */
function storedBlock(scanner: Scanner): Value {
  scanner.expect("{");
  return computed({ word: [{ kind: "block", body: scanner.statements.list(scanner, "}") }] });
}

function hashTable(scanner: Scanner): Value {
  const entries: [key: Value, value: Value][] = [];
  for (;;) {
    while (scanner.skipLines().take(SEPARATORS));
    if (scanner.take("}")) return tableOf(entries);
    const name = scanner.take(/[\p{L}_][\p{L}\p{Nd}_.-]*/uy);
    const key = name ? { word: [text(name)] } : unary(scanner);
    scanner.skipSpace().expect("=");
    entries.push([key, resultOf(scanner.statements.one(scanner.skipLines()))]);
  }
}

interface Type {
  name: string;
  /** The arguments, if it is an attribute such as `[Parameter(Mandatory)]`. */
  attribute?: Value;
}

/** From behind its `[`. */
export function readType(scanner: Scanner): Type {
  const start = scanner.skipSpace().at;
  const name = typeName(scanner.expect(TYPE_NAME));
  if (scanner.takeAfterSpace("(")) {
    const attribute = computedFrom(readArguments(scanner, /[a-z_]\w*\s*=?/iy), ANY_WORDS);
    scanner.skipSpace().expect("]");
    return { name, attribute };
  }
  for (let open = 1; open > 0;) {
    const piece = scanner.expect(TYPE_ARGUMENTS);
    open += Number(piece === "[") - Number(piece === "]");
  }
  return { name: typeName(scanner.source.slice(start, scanner.at - 1)) };
}

/** Each `.name`, `::name`, call and index that follows without a space. */
export function withMembers(scanner: Scanner, owner: Value, type?: Type, isArgument = false): Value {
  let value = owner;
  // Each one wraps what came before it.
  for (let { depth } = scanner; ; depth = deeper(depth)) {
    if (scanner.take(/\??\[/y)) {
      const index = scanner.nested(() => readExpression(scanner.skipLines()));
      scanner.skipLines().expect("]");
      value = { ...itemOf(value, index), ...entryOf(value, index) };
      continue;
    }
    const operator = scanner.take(MEMBER) ?? (isArgument ? undefined : scanner.take(MEMBER_BELOW));
    if (!operator) return value;
    value = member(scanner, value, operator.startsWith("::") && value === owner ? type?.name : undefined);
  }
}

function member(scanner: Scanner, owner: Value, type: string | undefined): Value {
  const plain = scanner.take(NAME);
  const named = plain ? { word: [text(plain)] } : (readPrimary(scanner) ?? scanner.fail());
  const name = textOf(named.word);
  const of = name.includes(UNKNOWN) ? computed(owner, named) : owner;
  if (scanner.sees("{") && /^(foreach|where)$/i.test(name))
    return methodOf(scanner, of, name, [storedBlock(scanner)]);
  if (scanner.take("(")) {
    const args = readArguments(scanner);
    if (type === undefined || of !== owner) return methodOf(scanner, of, name, args);
    return staticMethodOf(scanner, type, name, args);
  }
  const isEncoding = type === "console" && /^(in|out)putencoding$/i.test(name);
  return isEncoding ? { ...computed(), variables: [] } : { ...propertyOf(of, name), ...entryOf(of, named) };
}

function entryOf({ variables = [], isPart }: Value, { word }: Value): Pick<Value, "entry"> {
  const [[name], key] = [variables, textOf(word)];
  return name !== undefined && !isPart && /^[a-z]\w*$/i.test(key) ? { entry: { variable: name, key } } : {};
}

/** From behind the `(`. An argument may be a `label`, or have one in front. */
function readArguments(scanner: Scanner, label?: RegExp): Value[] {
  const args: Value[] = [];
  if (scanner.skipLines().take(")")) return args;
  do {
    const isOnlyLabel = label && scanner.skipLines().take(label)?.endsWith("=") === false;
    if (!isOnlyLabel) args.push(scanner.nested(() => readExpression(scanner.skipLines(), false)));
  } while (scanner.skipLines().take(","));
  scanner.expect(")");
  return args;
}
