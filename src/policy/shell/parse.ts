// The only file that knows unbash.
import * as bash from "unbash";
import { deeper, MAX_RESCAN, OverLimit } from "../limits.ts";
import { SOME_WORD, UNKNOWN } from "../words.ts";
import {
  andOr,
  type Command,
  opaque,
  type Redirect,
  sequence,
  type ShellNode,
  text,
  type Word,
  type WordPart,
} from "./tree.ts";

/** The text that positions point into, and how deeply it is nested here. */
interface Place {
  source: string;
  depth: number;
}

const OPENER = /[$<>]\(|\$\{|<</g;
/** `${X:?}` is `$X` or an error, and home is never empty and needs no final slash. */
const KEEPS_VALUE = /^\$\{(\w+:?\?|HOME(:?-|%\/\}))/;
const NUMERIC_TEST = /^-(eq|ne|lt|le|gt|ge|v|R)$/;
const ARITHMETIC_ASSIGNMENT = /^(\+\+|--|([-+*/%&|^]|<<|>>)?=)$/;

/** Never fails on bad syntax: the part that can be read is kept, beside an opaque node. */
export function parse(source: string, depth: number): ShellNode {
  if ((source.match(OPENER)?.length ?? 0) * source.length > MAX_RESCAN) {
    throw new OverLimit("has too many substitutions and heredocs for its length");
  }
  try {
    return script(bash.parse(source), { source, depth });
  } catch (error) {
    if (error instanceof RangeError) throw new OverLimit("is nested too deeply to be read");
    throw error;
  }
}

export function isValidBash(source: string): boolean {
  const tree = parse(source, 0);
  return !("nodes" in tree && tree.nodes[0]?.kind === "opaque");
}

function script(parsed: bash.ParsedScript | undefined, outer: Place): ShellNode {
  if (!parsed) return opaque("has a part that cannot be parsed");
  const at = { source: parsed.source ?? outer.source, depth: deeper(outer.depth) };
  const nodes = parsed.commands.map((statement) => node(statement, at));
  return sequence(parsed.errors?.length ? [opaque("cannot be parsed as a shell command"), ...nodes] : nodes);
}

type Runnable = bash.Statement | bash.CompoundList | bash.AndOr | bash.PipelineNode;

function node(syntax: Runnable, at: Place): ShellNode {
  const inner = (child: Runnable) => node(child, at);
  const maybe = (...children: Runnable[]): ShellNode => ({
    kind: "maybe",
    body: sequence(children.map(inner)),
  });
  switch (syntax.type) {
    case "Command":
      return command(syntax, at);
    case "Statement":
      return syntax.background ? { kind: "subshell", body: inner(syntax.command) } : inner(syntax.command);
    case "CompoundList":
      return sequence(syntax.commands.map((child) => node(child, { ...at, depth: deeper(at.depth) })));
    case "Pipeline":
      return {
        kind: syntax.commands.length > 1 ? "pipeline" : "sequence",
        nodes: syntax.commands.map(inner),
      };
    case "AndOr":
      return andOr(syntax.commands.map(inner), syntax.operators);
    case "Subshell":
      return { kind: "subshell", body: inner(syntax.body) };
    case "BraceGroup":
      return inner(syntax.body);
    case "If":
      return sequence([
        inner(syntax.clause),
        maybe(syntax.then),
        ...syntax.elif.map((branch) => maybe(branch.clause, branch.then)),
        ...(syntax.else ? [maybe(syntax.else)] : []),
      ]);
    case "Case":
      return sequence([
        expanded("words", [syntax.word, ...syntax.items.flatMap((item) => item.pattern)], at),
        ...syntax.items.map((item) => maybe(item.body)),
      ]);
    case "While":
      return { kind: "loop", body: sequence([inner(syntax.clause), inner(syntax.body)]) };
    case "For":
    case "Select": {
      const words = syntax.wordlist?.map((one) => word(one, at)) ?? [[text(UNKNOWN)]];
      return { kind: "for", name: syntax.name.value, words, body: inner(syntax.body) };
    }
    case "ArithmeticFor": {
      const head = expression([syntax.initialize, syntax.test, syntax.update], at);
      return sequence([head, { kind: "loop", body: inner(syntax.body) }]);
    }
    case "TestCommand":
    case "ArithmeticCommand":
      return expression([syntax.expression], at);
    case "Function":
      return { kind: "function", name: syntax.name.value, body: inner(syntax.body) };
    case "Coproc":
      return sequence([opaque("starts a coprocess"), { kind: "subshell", body: inner(syntax.body) }]);
    case "Redirected":
      return { kind: "redirected", redirects: redirects(syntax.redirects, at), body: inner(syntax.command) };
  }
}

function command(syntax: bash.Command, at: Place): Command {
  const args = syntax.args.map((arg) =>
    arg.type === "Word" ? word(arg, at) : [text(`${arg.name}=`), ...assigned(arg, at)],
  );
  return {
    kind: "command",
    assignments: syntax.prefix
      .filter((item) => item.type === "Assignment")
      .map((item) => ({ name: item.name, value: assigned(item, at) })),
    words: syntax.name ? [word(syntax.name, at), ...args] : args,
    redirects: redirects(syntax.redirects, at),
    source: at.source.slice(syntax.pos, syntax.end),
    depth: at.depth,
  };
}

function assigned({ value, index, append }: bash.Assignment, at: Place): Word {
  if (value.type === "Word" && !index && !append) return word(value, at, true);
  const words = [...(value.type === "Word" ? [value] : value.elements), ...(index ? [index] : [])];
  return unknown(opaque("builds an array or a longer value"), expanded("words", words, at));
}

function redirects(all: readonly bash.Redirection[], at: Place): Redirect[] {
  return all.flatMap((syntax): Redirect[] => {
    const { operator } = syntax;
    const descriptor = descriptorOf(syntax);
    if (syntax.type === "HereDoc") {
      const body = syntax.body.parts ? parts(syntax.body.parts, at, true) : [text(heredocText(syntax))];
      return [{ kind: "text", word: body, descriptor }];
    }
    if (!syntax.target) return [];
    if (syntax.type === "HereString") {
      return [{ kind: "text", word: word(syntax.target, at, true), descriptor }];
    }
    if (operator.endsWith("&") && /^(\d+-?|-)$/.test(syntax.target.text)) {
      return [{ kind: "text", word: [text(UNKNOWN)], descriptor }];
    }
    return [{ kind: operator.includes(">") ? "write" : "read", word: word(syntax.target, at), descriptor }];
  });
}

function descriptorOf({ descriptor, operator }: bash.Redirection): number | undefined {
  if (!descriptor) return operator.startsWith("<") ? 0 : 1;
  return descriptor.type === "FileDescriptor" ? descriptor.value : undefined;
}

function heredocText({ body, delimiter }: bash.HereDoc): string {
  return delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, "$1");
}

function word(syntax: bash.Word, at: Place, quoted = false): Word {
  const all = syntax.parts ? parts(syntax.parts, at, quoted) : [text(syntax.value)];
  return /^(\w+=)?~/.test(syntax.text) ? withHome(all) : all;
}

function expanded(kind: "words" | "numbers", words: readonly bash.Word[], at: Place): ShellNode {
  return { kind, words: words.map((one) => word(one, at)) };
}

function withHome(all: Word): Word {
  const [first, ...rest] = all;
  const match = first?.kind === "text" && /^(\w+=)?~([^/]*)(.*)$/s.exec(first.text);
  if (!match) return all;
  const [, name = "", user = "", path = ""] = match;
  return [text(name), { kind: "home", user }, text(path), ...rest];
}

function parts(all: readonly bash.WordPart[], at: Place, quoted: boolean): Word {
  return all.flatMap((part): Word => {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [text(part.value)];
      case "Glob":
        return part.parts ? [text("["), ...parts(part.parts, at, true), text("]")] : [text(part.value)];
      case "DoubleQuoted":
      case "LocaleString":
        return [text(""), ...parts(part.parts, at, true)];
      case "SimpleExpansion":
        return [{ kind: "variable", name: part.text.slice(1), quoted }];
      case "ParameterExpansion":
        return parameter(part, { ...at, depth: deeper(at.depth) }, quoted);
      case "CommandExpansion":
        // `${ cmd; }` runs in the current shell, where it can change what later words mean.
        if (part.text.startsWith("${")) return unknown(opaque("uses `${ …; }`"), script(part.script, at));
        return [{ kind: "output", body: script(part.script, at), quoted }];
      case "ProcessSubstitution":
        return [{ kind: "effect", body: script(part.script, at) }, text("/dev/fd/63")];
      case "ArithmeticExpansion":
        return [{ kind: "effect", body: expression([part.expression], at) }, text(SOME_WORD)];
      case "BraceExpansion":
        return braces(part, at);
      case "ExtendedGlob": // In zsh, the same syntax can run commands.
        return unknown(opaque("uses an extended glob"), within(part.parts, at));
    }
  });
}

function parameter(syntax: bash.ParameterExpansionPart, at: Place, quoted: boolean): Word {
  const { parameter: name, prefix, index, operation } = syntax;
  const variable = { kind: "variable", name, quoted } as const;
  if (!prefix && !index && !operation) return [variable];

  const operands = [index, ...(operation ? childrenOf(operation) : [])].filter((one) => one?.type === "Word");
  const effects: ShellNode[] = [{ kind: "words", words: [[variable]] }, expanded("words", operands, at)];
  if (canAct(syntax)) effects.push(opaque("uses an expansion that can assign or run code"));
  const value = KEEPS_VALUE.test(syntax.text) ? variable : { ...variable, name: UNKNOWN };
  return [{ kind: "effect", body: sequence(effects) }, value];
}

/** `${X:=a}` assigns; `${!X}`, `${X@P}`, `${X[i]}` and `${X:i}` evaluate text that can hold a command. */
function canAct({ parameter: name, prefix, index, operation }: bash.ParameterExpansionPart): boolean {
  if (!/^(\w+|[@*#?])$/.test(name) || prefix === "!") return true;
  if (operation && (operation.type === "Unknown" || /[=@]/.test(operation.operator))) return true;
  const evaluated = [index, ...(operation?.type === "Slice" ? [operation.offset, operation.length] : [])];
  return evaluated.some((one) => one && !/^ ?(-?\d+|[@*])$/.test(one.text));
}

function braces(syntax: bash.BraceExpansionPart, at: Place): Word {
  const inside = syntax.text.slice(1, -1);
  if (/^\d+\.\.\d+$/.test(inside)) return [text(SOME_WORD)];
  if (!inside.includes(",") || /[{\\$`'"<>]/.test(inside)) {
    return unknown(opaque("uses braces that are not followed"), within(syntax.parts, at));
  }
  return [{ kind: "choice", words: inside.split(",").map((choice) => withHome([text(choice)])) }];
}

/** `[[ … ]]` and arithmetic. A long sum is a deep tree, so this does not recurse. */
function expression(roots: (bash.SyntaxNode | undefined)[], outer: Place): ShellNode {
  const at = { ...outer, depth: deeper(outer.depth) };
  const nodes: ShellNode[] = [];
  const pending = roots.filter((root) => root !== undefined);
  for (const syntax of pending) {
    if (syntax.type === "ArithmeticCommandExpansion") {
      const output: WordPart = { kind: "output", body: script(syntax.script, at), quoted: true };
      nodes.push({ kind: "numbers", words: [[output]] });
    } else if (syntax.type === "ArithmeticWord") {
      const name = /^\$?([a-z_]\w*)$/i.exec(syntax.value)?.[1];
      const plain: WordPart = name ? { kind: "variable", name, quoted: true } : text(syntax.value);
      nodes.push({ kind: "numbers", words: [syntax.parts ? parts(syntax.parts, at, true) : [plain]] });
    } else if (syntax.type === "TestUnary" || syntax.type === "TestBinary") {
      const operands = syntax.type === "TestUnary" ? [syntax.operand] : [syntax.left, syntax.right];
      nodes.push(expanded(NUMERIC_TEST.test(syntax.operator) ? "numbers" : "words", operands, at));
    } else {
      if ("operator" in syntax && ARITHMETIC_ASSIGNMENT.test(syntax.operator)) {
        nodes.push(opaque("assigns a variable in arithmetic"));
      }
      bash.forEachChild(syntax, (child) => pending.push(child));
    }
  }
  return sequence(nodes);
}

function childrenOf(syntax: bash.SyntaxNode): bash.SyntaxNode[] {
  const children: bash.SyntaxNode[] = [];
  bash.forEachChild(syntax, (child) => children.push(child));
  return children;
}

function within(inner: readonly bash.WordPart[] | undefined, at: Place): ShellNode {
  return { kind: "words", words: [parts(inner ?? [], { ...at, depth: deeper(at.depth) }, true)] };
}

function unknown(...effects: ShellNode[]): Word {
  return [{ kind: "effect", body: sequence(effects) }, text(UNKNOWN)];
}
