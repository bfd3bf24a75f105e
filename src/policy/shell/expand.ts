import { spend } from "../findings.ts";
import { parentOf } from "../paths.ts";
import { ANY_WORDS, NEXT_ITEM, UNKNOWN } from "../words.ts";
import { objectsIn } from "./objects.ts";
import { apart, repeat, type ShellState, valueOf, withObject } from "./scope.ts";
import type { ShellNode, WordPart, Word } from "./tree.ts";

/** Walks a node and returns what it prints. */
export type RunNode = (node: ShellNode, scope: ShellState) => string;

type Piece = Exclude<WordPart, { kind: "choice" }>;

/** The arguments that a word becomes. Wildcards stay in them, for whoever treats one as a path. */
export function expand(word: Word, scope: ShellState, walk: RunNode): string[] {
  return withoutBraces(word, scope).flatMap((pieces) => fields(pieces, scope, walk));
}

function withoutBraces(word: Word, scope: ShellState): Piece[][] {
  let results: Piece[][] = [[]];
  for (const part of word) {
    if (part.kind === "choice") {
      const choices = part.words.flatMap((choice) => withoutBraces(choice, scope));
      spend(scope.findings, results.length * choices.length * word.length, 0);
      results = results.flatMap((start) => choices.map((choice) => [...start, ...choice]));
    } else for (const result of results) result.push(part);
  }
  return results;
}

function fields(pieces: Piece[], scope: ShellState, walk: RunNode): string[] {
  const done: string[] = [];
  let current: string | undefined;
  for (const piece of pieces) {
    const value = textOf(piece, scope, walk);
    const splits = "quoted" in piece && (!piece.quoted || ("name" in piece && piece.name === "@"));
    const [first = "", ...others] = splits ? splitUnquoted(value) : [value];
    spend(scope.findings, others.length + 1, value.length);
    if (first !== "" || !splits) current = (current ?? "") + first;
    for (const other of others) {
      if (current !== undefined) done.push(current);
      current = other || undefined;
    }
  }
  return current === undefined ? done : [...done, current];
}

/** Space at either end leaves an empty piece, which parts the value from the text beside it. */
function splitUnquoted(value: string): string[] {
  return value
    .split(/[ \t\n]+/)
    .map((piece) => (piece.startsWith(UNKNOWN) ? ANY_WORDS + piece.slice(1) : piece));
}

function textOf(piece: Piece, scope: ShellState, walk: RunNode): string {
  switch (piece.kind) {
    case "text":
      return piece.text;
    case "home":
      return homeOf(piece.user, scope);
    case "variable":
      return valueOf(scope, piece.name);
    case "table":
      return ANY_WORDS;
    case "output": {
      const output = walk(piece.body, apart(scope));
      return scope.shell.name === "powershell" ? objectsIn(output).join(NEXT_ITEM) : output.trimEnd();
    }
    case "effect":
      walk(piece.body, apart(scope));
      return "";
    case "block": {
      const objects = runBlock(piece.body, scope, walk);
      return piece.isSilent ? "" : objects.join(NEXT_ITEM);
    }
  }
}

function runBlock(body: ShellNode, scope: ShellState, walk: RunNode): string[] {
  const printed = new Set<string>();
  const run = () => {
    for (const object of objectsIn(walk(body, apart(scope)))) printed.add(object);
  };
  const objects = objectsIn(scope.input ?? "");
  if (scope.input === undefined) repeat(scope, run);
  else for (const object of objects.length > 0 ? objects : [ANY_WORDS]) withObject(scope, object, run);
  return [...printed];
}

function homeOf(user: string, scope: ShellState): string {
  if (user === "") return valueOf(scope, "HOME");
  if (user === "root") return "/root";
  return /^[a-z_][\w.-]*$/i.test(user) ? `${parentOf(scope.findings.paths.home)}/${user}` : UNKNOWN;
}
