import { OverLimit } from "../policy/limits.ts";
import { type Arguments, parseArguments } from "../policy/shell/arguments.ts";
import { treeOf } from "../policy/shell/read.ts";
import type { Shell } from "../policy/shell/shells.ts";
import { commandsIn, innerScript, isShell, wordsOf } from "../policy/shell/written.ts";
import { programName } from "../policy/words.ts";

/** One use of git in a command line. It is only a hint: the command may have failed, or never have been reached. */
export interface GitCall extends Arguments {
  /** The subcommand, such as `merge`. */
  name: string;
}

const VALUED_BEFORE = "-C -c --git-dir --work-tree --namespace";
const VALUED_AFTER = "-m --message -s --source --strategy -X --strategy-option -b -B";
const MAX_NESTING = 3;

/** The uses of git that a command line spells out, in order. */
export function gitCallsIn(line: string, shell: Shell = "bash", depth = 0): GitCall[] {
  if (!/git|powershell|pwsh/i.test(line) || depth > MAX_NESTING) return [];
  try {
    return commandsIn(treeOf(line, shell, depth)).flatMap((command) => callsIn(wordsOf(command), depth));
  } catch (error) {
    if (error instanceof OverLimit) return [];
    throw error;
  }
}

function callsIn(words: string[], depth: number): GitCall[] {
  // A wrapper, such as `env` or `timeout`, may come first.
  const at = words.map(programName).findIndex((program) => program === "git" || isShell(program));
  if (at < 0) return [];
  if (programName(words[at] ?? "") !== "git") {
    const inner = innerScript(words.slice(at));
    return inner ? gitCallsIn(inner.script, inner.shell, depth + 1) : [];
  }
  const [name = "", ...rest] = parseArguments(words.slice(at + 1), {
    valued: VALUED_BEFORE,
    stops: true,
  }).operands;
  return [{ name, ...parseArguments(rest, { valued: VALUED_AFTER }) }];
}
