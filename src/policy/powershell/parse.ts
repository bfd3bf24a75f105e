// Reads PowerShell's statements into the policy's tree.
import { andOr, maybe, opaque, type Redirect, sequence, type ShellNode } from "../shell/tree.ts";
import { readCommand, readRedirect } from "./commands.ts";
import { assignment, NUMBER, readExpression, readType } from "./expressions.ts";
import { cast } from "./members.ts";
import { BadSyntax, DASH, DOUBLE_QUOTE, Scanner, SINGLE_QUOTE } from "./scanner.ts";
import { readBareWord, readString, readVariable } from "./strings.ts";
import { computed, fileCall, printed, resultOf, type Value, variableName } from "./values.ts";

const keyword = (names: string) => new RegExp(String.raw`(?:${names})(?=[\s(){};|&]|$)`, "iy");
const KEYWORD = keyword(
  "if|foreach|for|while|do|switch|try|trap|function|filter|param|begin|process|end|clean|return|exit|throw|break|continue|class|enum|using",
);
const [ELSE_IF, ELSE, CATCH, FINALLY] = [
  keyword("elseif"),
  keyword("else"),
  keyword("catch"),
  keyword("finally"),
];
const LOOP_CONDITION = keyword("while|until");
const STARTS_EXPRESSION = new RegExp(
  String.raw`[$([{!,+${DASH}${SINGLE_QUOTE}${DOUBLE_QUOTE}]|@[({${SINGLE_QUOTE}${DOUBLE_QUOTE}]|${NUMBER.source}`,
  "iy",
);
const ASSIGNS = new RegExp(String.raw`(?:[+*/%${DASH}]|\?\?)?=`, "y");
const STATEMENT_END = /[\r\n;)}]|$/y;

/** A statement with a fault is left out, and reading goes on at the next line. */
export function parsePowerShell(source: string, depth: number): { tree: ShellNode; isValid: boolean } {
  const scanner = new Scanner(source, depth, { list: statements, one: statement });
  const nodes: ShellNode[] = [];
  for (let isValid = true; ; isValid = false) {
    try {
      nodes.push(statements(scanner, ""));
      return { tree: sequence(nodes), isValid };
    } catch (error) {
      if (!(error instanceof BadSyntax)) throw error;
      nodes.push(sequence(scanner.open.splice(0).flat()));
      scanner.depth = depth;
      scanner.take(/[^\r\n]*/y);
    }
  }
}

/** An empty `closer` is the end of the script. */
function statements(scanner: Scanner, closer: string): ShellNode {
  const nodes: ShellNode[] = [];
  scanner.open.push(nodes);
  scanner.nested(() => {
    for (;;) {
      while (scanner.skipLines().take(";"));
      if (closer ? scanner.take(closer) : scanner.isAtEnd) return;
      nodes.push(statement(scanner));
    }
  });
  scanner.open.pop();
  return sequence(nodes);
}

function statement(scanner: Scanner): ShellNode {
  if (scanner.take(/:\w+(?=\s+(?:for|foreach|while|do|switch)\b)/iy)) scanner.skipLines();
  // An attribute of a script's parameters.
  if (scanner.take(/\[(?=(?:CmdletBinding|OutputType|Flags|Diagnostics\.[\w.]+)\()/iy))
    return evaluated(readType(scanner).attribute);
  const name = scanner.take(KEYWORD)?.toLowerCase();
  return name ? scanner.nested(() => compound(scanner, name)) : chain(scanner);
}

function compound(scanner: Scanner, name: string): ShellNode {
  switch (name) {
    case "if":
      return branches(scanner);
    case "foreach":
      return forEach(scanner);
    case "for":
      return forLoop(scanner);
    case "while":
      return { kind: "loop", body: sequence([condition(scanner), block(scanner)]) };
    case "do": {
      const body = block(scanner);
      scanner.skipLines().expect(LOOP_CONDITION);
      return { kind: "loop", body: sequence([body, condition(scanner)]) };
    }
    case "switch":
      return cases(scanner);
    case "try":
      return attempt(scanner);
    case "trap":
      return handler(scanner);
    case "function":
    case "filter":
      return definition(scanner);
    case "param":
      return parameters(scanner);
    case "begin":
    case "process":
    case "end":
    case "clean":
      return block(scanner);
    case "class":
    case "enum":
    case "using":
      return declaration(scanner, name);
    case "break":
    case "continue":
      scanner.skipSpace().take(/[\w$]+/y);
      return sequence([]);
    default:
      return scanner.skipSpace().sees(STATEMENT_END) === undefined ? chain(scanner) : sequence([]);
  }
}

function block(scanner: Scanner): ShellNode {
  scanner.skipLines().expect("{");
  return statements(scanner, "}");
}

function inBrackets(scanner: Scanner): ShellNode {
  scanner.skipLines().expect("(");
  return untilBracket(scanner);
}

function untilBracket(scanner: Scanner): ShellNode {
  const node = chain(scanner.skipLines());
  scanner.skipLines().expect(")");
  return node;
}

function condition(scanner: Scanner): ShellNode {
  return evaluated(resultOf(inBrackets(scanner)));
}

function branches(scanner: Scanner): ShellNode {
  const nodes = [condition(scanner), maybe(block(scanner))];
  while (scanner.takeAfterLines(ELSE_IF)) nodes.push(maybe(sequence([condition(scanner), block(scanner)])));
  if (scanner.takeAfterLines(ELSE)) nodes.push(maybe(block(scanner)));
  return sequence(nodes);
}

function forEach(scanner: Scanner): ShellNode {
  scanner.skipLines().expect("(");
  const [written = ""] = readVariable(scanner.skipLines())?.variables ?? scanner.fail();
  scanner.skipLines().expect(/in\b/iy);
  const { word } = resultOf(untilBracket(scanner));
  const name = variableName(written);
  const loop: ShellNode = { kind: "for", name, words: [word], body: block(scanner) };
  return /[A-Z:]/.test(name)
    ? sequence([opaque("sets a variable that changes what commands do"), loop])
    : loop;
}

function forLoop(scanner: Scanner): ShellNode {
  scanner.skipLines().expect("(");
  const start = scanner.skipLines().sees(";") ? sequence([]) : chain(scanner);
  const eachRound = evaluated(printed(statements(scanner, ")")));
  return sequence([start, { kind: "loop", body: sequence([eachRound, block(scanner)]) }]);
}

function cases(scanner: Scanner): ShellNode {
  let readsFile = false;
  for (let option; (option = scanner.skipLines().take(/-[a-z]+/iy));) readsFile ||= /^-f/i.test(option);
  const subject = resultOf(readsFile ? fileCall("readalltext", caseWord(scanner).word) : inBrackets(scanner));
  const nodes = readsFile ? [opaque("reads a file with `switch`")] : [];
  scanner.skipLines().expect("{");
  for (;;) {
    while (scanner.skipLines().take(";"));
    if (scanner.take("}")) return { kind: "for", name: "_", words: [subject.word], body: sequence(nodes) };
    nodes.push(scanner.sees("{") ? block(scanner) : evaluated(caseWord(scanner)), maybe(block(scanner)));
  }
}

function caseWord(scanner: Scanner): Value {
  if (scanner.sees(/[$([]/y)) return readExpression(scanner);
  return readString(scanner) ?? { word: readBareWord(scanner) };
}

function attempt(scanner: Scanner): ShellNode {
  const nodes = [maybe(block(scanner))];
  while (scanner.takeAfterLines(CATCH)) nodes.push(handler(scanner));
  if (scanner.takeAfterLines(FINALLY)) nodes.push(block(scanner));
  return nodes.length > 1 ? sequence(nodes) : scanner.fail();
}

/** In it, `$_` is the error. */
function handler(scanner: Scanner): ShellNode {
  while (scanner.skipLines().take(/,?\s*\[/y)) readType(scanner);
  return { kind: "for", name: "_", words: [computed().word], body: block(scanner) };
}

function definition(scanner: Scanner): ShellNode {
  const name = scanner.skipLines().expect(/[^\s(){};|&,]+/y);
  const head = scanner.skipLines().sees("(") ? [parameters(scanner)] : [];
  const body = sequence([...head, block(scanner)]);
  return { kind: "function", name: name.toLowerCase().replace(/^\w+:/, ""), body };
}

/** Each holds anything, unless a call in the same line tells. */
function parameters(scanner: Scanner): ShellNode {
  const nodes: ShellNode[] = [];
  const [positional, switches]: [string[], string[]] = [[], []];
  scanner.skipLines().expect("(");
  while (!scanner.skipLines().take(")")) {
    let isSwitch = false;
    while (scanner.skipLines().take("[")) {
      const { name, attribute = cast(name, computed()) } = readType(scanner);
      nodes.push(evaluated(attribute));
      isSwitch ||= name === "switch";
    }
    const target = readVariable(scanner) ?? scanner.fail();
    if (scanner.takeAfterLines("=")) nodes.push(evaluated(readExpression(scanner.skipLines(), false)));
    nodes.push(assignment(target));
    (isSwitch ? switches : positional).push(variableName(target.variables?.[0] ?? ""));
    scanner.takeAfterLines(",");
  }
  return sequence([...nodes, { kind: "parameters", positional, switches }]);
}

/** The code in a class is not followed. */
function declaration(scanner: Scanner, name: string): ShellNode {
  scanner.take(name === "using" ? /[^\r\n;]*/y : /[^{]*/y);
  for (let open = name === "using" ? 0 : scanner.expect("{").length; open > 0;) {
    if (readString(scanner.skipLines())) continue;
    const piece = scanner.expect(/\w+|[^]/y);
    open += Number(piece === "{") - Number(piece === "}");
  }
  return opaque(`has a \`${name}\` statement, which is not followed`);
}

function chain(scanner: Scanner): ShellNode {
  const first = pipeline(scanner);
  const [nodes, operators]: [ShellNode[], string[]] = [[first], []];
  for (let operator; (operator = scanner.skipSpace().take(/&&|\|\|/y));) {
    operators.push(operator);
    nodes.push(pipeline(scanner.skipLines()));
  }
  const node = nodes.length > 1 ? andOr(nodes, operators) : first;
  if (scanner.take("&")) return { kind: "subshell", body: node };
  return scanner.sees(STATEMENT_END) === undefined && !endsInBlock(scanner) ? scanner.fail() : node;
}

/** After `$a = if (…) { … }`, the next statement needs nothing in front of it. */
function endsInBlock({ source, at }: Scanner): boolean {
  return source
    .slice(Math.max(0, at - 80), at)
    .trimEnd()
    .endsWith("}");
}

function pipeline(scanner: Scanner): ShellNode {
  const first =
    scanner.sees(STARTS_EXPRESSION) && !scanner.sees(/\d>/y)
      ? expressionStatement(scanner)
      : readCommand(scanner);
  const nodes = [first];
  while (scanner.takeAfterLines(/\|(?!\|)/y)) nodes.push(readCommand(scanner.skipLines()));
  return nodes.length > 1 ? { kind: "pipeline", nodes } : first;
}

function expressionStatement(scanner: Scanner): ShellNode {
  const value = readExpression(scanner);
  const operator = scanner.take(ASSIGNS);
  if (operator) {
    const assigned = resultOf(scanner.nested(() => statement(scanner.skipLines())));
    return assignment(
      value,
      operator === "=" || operator === "+=" ? assigned : computed(assigned),
      operator === "+=",
    );
  }
  const body: ShellNode = { kind: "print", word: value.word };
  const redirects: Redirect[] = [];
  for (let redirect; (redirect = readRedirect(scanner.skipSpace()));) redirects.push(redirect);
  return redirects.length > 0 ? { kind: "redirected", redirects, body } : body;
}

/** Runs what is in a value, and prints nothing. */
function evaluated(value: Value = computed()): ShellNode {
  return { kind: "words", words: [computed(value).word] };
}
