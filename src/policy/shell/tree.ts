// The shells' grammars, cut down to the distinctions that the policy draws.
import { UNKNOWN } from "../words.ts";

export type ShellNode =
  | Command
  | { kind: "sequence" | "pipeline"; nodes: ShellNode[] }
  /** `maybe` runs once or not at all; `loop` any number of times. */
  | { kind: "subshell" | "maybe" | "loop"; body: ShellNode }
  | { kind: "for"; name: string; words: Word[]; body: ShellNode }
  | { kind: "function"; name: string; body: ShellNode }
  | { kind: "redirected"; redirects: Redirect[]; body: ShellNode }
  /** Words that are expanded but not run. Bash evaluates `numbers`, which can run what they hold. */
  | { kind: "words" | "numbers"; words: Word[] }
  /** A value of PowerShell that goes to the output. With `isPartial`, only some of its items do. */
  | { kind: "print"; word: Word; isPartial?: true }
  /** With `adds`, it is PowerShell's `+=`. */
  | { kind: "set"; name: string; value: Word; isExported: boolean; adds?: boolean }
  /** The variables that take the arguments of a PowerShell function. */
  | { kind: "parameters"; positional: string[]; switches: string[] }
  /** Something that is not followed. `does` finishes the sentence "The line …". */
  | { kind: "opaque"; does: string };

export interface Command {
  kind: "command";
  assignments: { name: string; value: Word }[];
  words: Word[];
  redirects: Redirect[];
  source: string;
  depth: number;
}

/** `text` touches no file: it is a heredoc, a here-string, or the unknown content of another descriptor. */
export interface Redirect {
  kind: "read" | "write" | "text";
  word: Word;
  descriptor: number | undefined;
}

export type Word = WordPart[];

export type WordPart =
  | { kind: "text"; text: string }
  | { kind: "home"; user: string }
  /** With `isSplatted`, it is PowerShell's `@name`, which gives a command several arguments. */
  | { kind: "variable"; name: string; quoted: boolean; isSplatted?: true }
  /** A hash table of PowerShell, behind the effects of its values. Each entry is a word such as `-Path:a`. */
  | { kind: "table"; entries: Word[] }
  | { kind: "output"; body: ShellNode; quoted: boolean }
  /** Adds no text, but expanding the word runs it. */
  | { kind: "effect"; body: ShellNode }
  /** A script block of PowerShell, which runs for each object of the input. Its text is what it prints. */
  | { kind: "block"; body: ShellNode; isSilent?: true }
  /** `{a,b}` */
  | { kind: "choice"; words: Word[] };

export function text(value: string): WordPart {
  return { kind: "text", text: value };
}

/** A word as far as it is written out. */
export function textOf(word: Word): string {
  return word.map((part) => (part.kind === "text" ? part.text : UNKNOWN)).join("");
}

export function command(words: Word[], redirects: Redirect[], source: string, depth: number): Command {
  return { kind: "command", assignments: [], words, redirects, source, depth };
}

export function sequence(nodes: ShellNode[]): ShellNode {
  return { kind: "sequence", nodes };
}

export function maybe(body: ShellNode): ShellNode {
  return { kind: "maybe", body };
}

export function opaque(does: string): ShellNode {
  return { kind: "opaque", does };
}

/** Splits `a && b && c || d` into runs in which each command can count on those before it: a, b c, d. */
export function andOr(nodes: ShellNode[], operators: readonly string[]): ShellNode {
  const runs: ShellNode[][] = [];
  for (const [index, node] of nodes.entries()) {
    if (operators[index - 1] === "&&" && operators[index - 2] === "&&") runs.at(-1)?.push(node);
    else runs.push([node]);
  }
  return sequence(runs.map((run, index) => (index ? maybe(sequence(run)) : sequence(run))));
}
