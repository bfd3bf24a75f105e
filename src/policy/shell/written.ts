// The commands that a line spells out, for those who need no more than that. Nothing is expanded.
import { programName } from "../words.ts";
import { parseArguments } from "./arguments.ts";
import { isLauncher, launchBy } from "./launch.ts";
import { itemsOf } from "./objects.ts";
import type { Shell } from "./shells.ts";
import { type Command, type ShellNode, textOf, type Word } from "./tree.ts";

/** In the order in which they would run, so a substitution comes before the command that holds it. */
export function commandsIn(node: ShellNode): Command[] {
  switch (node.kind) {
    case "command": {
      const values = [
        ...node.assignments.map(({ value }) => value),
        ...node.redirects.map(({ word }) => word),
      ];
      return [...inWords([...node.words, ...values]), node];
    }
    case "sequence":
    case "pipeline":
      return node.nodes.flatMap(commandsIn);
    case "for":
      return [...inWords(node.words), ...commandsIn(node.body)];
    case "redirected":
      return [...inWords(node.redirects.map(({ word }) => word)), ...commandsIn(node.body)];
    case "words":
    case "numbers":
      return inWords(node.words);
    case "print":
      return inWords([node.word]);
    case "set":
      return inWords([node.value]);
    case "opaque":
    case "parameters":
      return [];
    default:
      return commandsIn(node.body);
  }
}

function inWords(words: Word[]): Command[] {
  return words.flat().flatMap((part) => ("body" in part ? commandsIn(part.body) : []));
}

export function wordsOf(command: Command): string[] {
  return command.words.map(textOf).flatMap(itemsOf);
}

export function isShell(program: string): boolean {
  return /^(ba|z|da)?sh$/.test(program) || isLauncher(program);
}

/** The script that a command hands to another shell, as `bash -c` and `cmd /c` do. */
export function innerScript([first = "", ...args]: readonly string[]):
  | { shell: Shell; script: string }
  | undefined {
  const program = programName(first);
  if (isLauncher(program)) {
    const { shell, script } = launchBy(program, args);
    return script === undefined ? undefined : { shell, script };
  }
  if (!isShell(program)) return undefined;
  const given = parseArguments(args, { valued: "-o", stops: true });
  return given.has("-c") ? { shell: "bash", script: given.operands[0] ?? "" } : undefined;
}
