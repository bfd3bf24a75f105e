// A command with its arguments and redirects.
import { wordsWithVariables } from "../cmd/words.ts";
import {
  command,
  opaque,
  type Redirect,
  type ShellNode,
  text,
  type Word,
  type WordPart,
} from "../shell/tree.ts";
import { FROM_BLOCK, PLAIN_VALUE, UNKNOWN } from "../words.ts";
import { readPrimary, withMembers } from "./expressions.ts";
import { DASH, type Scanner } from "./scanner.ts";
import { readBareWord, readVariable, WORD_END } from "./strings.ts";
import { listOf, type Value, variable } from "./values.ts";

const COMMAND_END = /[\r\n;|&)}]|$/y;
const CALL_OPERATOR = /&(?!&)|\.(?=[\s$({'"])/y;
const REDIRECT = /[1-6*]?>(?:&[12]|>)?/y;
const PARAMETER = new RegExp(String.raw`[${DASH}](?=[\p{L}_?])`, "uy");
const PARAMETER_WITH_VALUE = /[\w?-]+:(?!\s*(?:[;|&)}]|$))/y;
/** Without quotes in it, nothing in a parameter is expanded. A dot ends it, even for a program: `-a.b` is `-a .b`. */
const PLAIN_PARAMETER = /[^\s\u0085{}();,|&.['"\u2018-\u201E]+(?=[\s\u0085{}();,|&.[]|$)/y;
const LONE_DOT = /\.(?=[$'"\u2018-\u201E])/y;
/** No program has such a name, and PowerShell reads each in a way of its own. */
const ODD_NAME = /[\]<>:]|[\d*]>/y;
const VERBATIM = /[^\r\n|]*?(?=[\r\n|]|&&|$)/y;
const SPLAT = /@[\p{L}\p{Nd}_][\p{L}\p{Nd}_:]*/uy;
const HOME = /~(?=[/\\\s;|&),]|$)/y;

export function readCommand(scanner: Scanner): ShellNode {
  const { at: start, depth } = scanner;
  const isCalled = scanner.take(CALL_OPERATOR) !== undefined;
  if (scanner.skipSpace().sees(ODD_NAME)) scanner.fail();
  const name = isCalled ? argument(scanner).word : readBareWord(scanner);
  const words = [name];
  const redirects: Redirect[] = [];
  let end = scanner.at;
  while (scanner.skipSpace().sees(COMMAND_END) === undefined) {
    const redirect = readRedirect(scanner);
    if (redirect) redirects.push(redirect);
    // The rest goes to the program as it stands, but for `%NAME%`.
    else if (scanner.take(/`?--%(?=[\s,])/y))
      for (const word of wordsWithVariables(scanner.expect(VERBATIM))) words.push(word);
    else words.push(element(scanner));
    end = scanner.at;
  }
  const block = name.find(({ kind }) => kind === "block");
  if (!block) return command(words, redirects, scanner.source.slice(start, end), depth);
  const body: ShellNode = { kind: "print", word: [{ kind: "effect", body: rest(words) }, block] };
  return { kind: "redirected", redirects, body };
}

function rest(words: Word[]): ShellNode {
  return { kind: "words", words: words.slice(1) };
}

export function readRedirect(scanner: Scanner): Redirect | undefined {
  if (scanner.sees("<")) scanner.fail();
  const operator = scanner.take(REDIRECT);
  if (!operator) return undefined;
  const descriptor = Number(/^\d/.exec(operator)?.[0] ?? 1);
  if (operator.includes("&")) return { kind: "text", word: [text(UNKNOWN)], descriptor };
  if (scanner.skipSpace().sees(PARAMETER)) scanner.fail();
  return { kind: "write", word: argument(scanner).word, descriptor };
}

function element(scanner: Scanner): Word {
  if (!scanner.take(PARAMETER)) return [text(PLAIN_VALUE), ...argumentList(scanner)];
  const name = scanner.take(PARAMETER_WITH_VALUE);
  if (name) return [text(`-${name}`), ...argumentList(scanner.skipSpace())];
  const plain = scanner.take(PLAIN_PARAMETER);
  const word = [text("-"), ...(plain ? [text(plain)] : readBareWord(scanner))];
  // As in `-k1,1`, which a program gets whole.
  while (scanner.take(/,(?=[^\s;|&(){},])/y)) word.push(text(","), ...readBareWord(scanner));
  return word;
}

function argumentList(scanner: Scanner): Word {
  const items = [argument(scanner)];
  while (scanner.takeAfterSpace(",")) items.push(argument(scanner.skipLines()));
  return listOf(items).word;
}

function argument(scanner: Scanner): Value {
  if (scanner.take("{"))
    return { word: [text(FROM_BLOCK), { kind: "block", body: scanner.statements.list(scanner, "}") }] };
  const splat = scanner.take(SPLAT);
  if (splat) {
    const body = opaque("takes a command's parameters from a variable");
    const parts = variable(splat.slice(1)).word.map((part): WordPart =>
      part.kind === "variable" ? { ...part, isSplatted: true } : part,
    );
    return { word: [{ kind: "effect", body }, ...parts] };
  }
  if (scanner.sees("]")) scanner.fail();
  if (scanner.take(LONE_DOT)) return { word: [text(".")] };
  if (scanner.take(HOME)) return { word: [{ kind: "home", user: "" }, ...restOfWord(scanner)] };
  const named = readVariable(scanner);
  const primary = named ?? readPrimary(scanner);
  if (!primary) return { word: readBareWord(scanner) };
  const value = withMembers(scanner, primary, undefined, true);
  // `$dir\a` is one argument, but `"$dir"\a` and `$dir.Path\a` are two.
  return value === named && !scanner.sees(/\.|::/y)
    ? { word: [...value.word, ...restOfWord(scanner)] }
    : value;
}

function restOfWord(scanner: Scanner): Word {
  return scanner.sees(WORD_END) === undefined ? readBareWord(scanner) : [];
}
