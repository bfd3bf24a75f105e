// The shell's own commands.
import { ask, reveals, SAFE } from "../verdict.ts";
import { assignmentsIn, isKnown, UNKNOWN } from "../words.ts";
import {
  anOperand,
  asks,
  type ProgramCall,
  exactly,
  FINDS_PROGRAM,
  HARMLESS,
  has,
  not,
  operandsOver,
  type Table,
  table,
} from "./rule.ts";

const LISTS_VARIABLES = reveals("prints variables, which may hold secrets");
const HARMLESS_SET = /^([-+][euxvo]+|pipefail|errexit|nounset|xtrace)$/;

export const BUILTINS: Table = table({
  ": true false sleep": { verdict: SAFE, prints: "" },
  "exit return break continue wait times dirs": HARMLESS,
  "type which": FINDS_PROGRAM,
  pwd: { verdict: SAFE, follow: (call) => call.cwd() },
  echo: { verdict: SAFE, follow: echo },
  printf: { stops: true, cases: [[has("-v"), ask("sets a variable")]], verdict: SAFE, follow: printf },
  "test [": {
    verdict: SAFE,
    follow({ args, report }) {
      // Bash evaluates the subscript in `test -v 'a[$(…)]'`.
      if (args.words.includes("-v")) report(ask("can evaluate a variable's name"));
    },
  },
  "cd pushd": {
    verdict: SAFE,
    follow({ args, changeFolder, variable }) {
      const [folder = variable("HOME")] = args.operands;
      changeFolder(folder === "-" ? variable("OLDPWD") : folder);
      return "";
    },
  },
  popd: { verdict: SAFE, follow: (call) => call.changeFolder(UNKNOWN) },
  set: {
    cases: [
      [exactly(""), LISTS_VARIABLES],
      [(args) => args.words.every((word) => HARMLESS_SET.test(word)), SAFE],
    ],
    verdict: ask("changes how the shell behaves"),
  },
  export: { flags: "", cases: [[not(operandsOver(0)), LISTS_VARIABLES]], verdict: SAFE, follow: declare },
  "declare typeset local readonly": { verdict: ask("declares or prints variables"), follow: declare },
  read: {
    flags: "-r",
    verdict: SAFE,
    follow({ args, input = UNKNOWN, assign }) {
      // A listing such as `find`'s is one marked word that stands for each of its lines.
      const line = args.operands.length === 1 && !isKnown(input) ? input.trim() : UNKNOWN;
      for (const name of args.operands) assign(name, line, false);
    },
  },
  eval: { verdict: SAFE, wraps: true, follow: (call) => call.evaluate(call.args.words.join(" ")) },
  "command builtin": {
    stops: true,
    flags: "-p -v -V",
    verdict: SAFE,
    wraps: true,
    follow: ({ args, runBuiltin }) =>
      runBuiltin(args.has("-v -V") ? ["type", ...args.operands] : args.operands),
  },
  trap: {
    verdict: ask("runs a command later"),
    follow: ({ args, runScript }) => runScript(args.operands[0] ?? ""),
  },
  alias: {
    cases: [[anOperand(/=/), ask("changes what a command means")]],
    verdict: SAFE,
    follow({ args, runScript }) {
      for (const [, value] of assignmentsIn(args.operands)) runScript(value);
    },
  },
  "source .": asks("runs a script"),
});

function declare({ args, assign, variable }: ProgramCall): void {
  const words = args.operands.map((word) => (word.includes("=") ? word : `${word}=${variable(word)}`));
  for (const [name, value] of assignmentsIn(words)) assign(name, value, true);
}

function echo({ args }: ProgramCall): string {
  const start = args.words.findIndex((word) => !/^-[neE]+$/.test(word));
  const text = unescape(start < 0 ? "" : args.words.slice(start).join(" "));
  return /^-\w*n/.test(args.words[0] ?? "") ? text : `${text}\n`;
}

function printf({ args }: ProgramCall): string {
  const [format = "", ...values] = args.operands;
  const text = format.replace(/%./gs, (field) => (field === "%s" ? (values.shift() ?? "") : UNKNOWN));
  // Values that are left over go through the format again.
  return unescape(values.length > 0 ? `${text}${values.join("\n")}${UNKNOWN}` : text);
}

/** Shells differ on escapes, so text that holds one is never taken as known. */
function unescape(text: string): string {
  return text.includes("\\") ? `${text.replaceAll("\\n", "\n")}\n${UNKNOWN}` : text;
}
