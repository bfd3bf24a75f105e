// Tools that search for files, or in them.
import type { Arguments } from "../shell/arguments.ts";
import { ask, SAFE } from "../verdict.ts";
import { ANY_WORDS, EVERY_FILE, SOME_FILE, substitute, UNKNOWN } from "../words.ts";
import {
  all,
  type Call,
  has,
  not,
  operandsAfterScript,
  orHere,
  type Table,
  table,
  valuesOf,
  when,
} from "./rule.ts";

const PATTERN = "-e --regexp -f --file";
const CONTEXT = "-A --after-context -B --before-context -m --max-count";
const searched = operandsAfterScript(PATTERN);
const grepShowsLines = not(has("-l --files-with-matches -L --files-without-match -c --count -q --quiet"));
const isRecursive = has("-r -R --recursive --dereference-recursive -d --directories");
const rgSeesAll = (args: Arguments) =>
  args.options.filter((option) => option === "-u").length > 1 ||
  (args.has("--hidden -.") && args.has("-u --no-ignore --no-ignore-vcs"));

const FIND_RUNS = new Set(["-exec", "-execdir", "-ok", "-okdir"]);
const FIND_WRITES = new Set(["-fprint", "-fprint0", "-fprintf", "-fls"]);
/** Words of an expression that leave no file out, or too few to matter. */
const FIND_KEEPS_ALL = /^(-(mindepth|maxdepth|depth|xdev|mount|type|print0?|delete|i?name|true)|\d+|[fd*])$/;

export const SEARCH: Table = table({
  "grep egrep fgrep zgrep": {
    valued: `${PATTERN} ${CONTEXT} -C -d --include --exclude --exclude-dir`,
    verdict: SAFE,
    reads: valuesOf("-f --file"),
    searches: all(searched, when(isRecursive, orHere(searched)), valuesOf("--include")),
    sweeps: when(
      (args) => isRecursive(args) && grepShowsLines(args) && !args.has("--include"),
      orHere(searched),
    ),
    follow: ({ args }) => (args.has("-l") && isRecursive(args) ? SOME_FILE : UNKNOWN),
  },
  rg: {
    valued: `${PATTERN} ${CONTEXT} -C --context -g --glob --iglob -t --type -T --type-not -r --replace -M -j -d --max-depth --sort --color`,
    cases: [
      [
        (args) => args.options.some((name) => name === "--pre" || name === "--hostname-bin"),
        ask("runs another program"),
      ],
    ],
    verdict: SAFE,
    reads: valuesOf("-f --file"),
    searches: when(
      (args) => !args.options.includes("--files"),
      all(orHere(searched), (args) =>
        args.values("-g --glob --iglob").filter((glob) => !glob.startsWith("!")),
      ),
    ),
    sweeps: when((args) => rgSeesAll(args) && !args.has("-l -c -q"), orHere(searched)),
    follow: ({ args }) => (args.has("-l") || args.options.includes("--files") ? SOME_FILE : UNKNOWN),
  },
  "find gfind": { verdict: SAFE, follow: find },
  "fd fdfind": {
    valued: "-e --extension -E -t --type -d --max-depth",
    cases: [[has("-x -X --exec --exec-batch"), ask("runs a command on what it finds")]],
    verdict: SAFE,
    follow({ args, run }) {
      const start = args.words.findIndex((word) => /^(-[xX]|--exec(-batch)?)$/.test(word));
      if (start >= 0) run([...args.words.slice(start + 1), SOME_FILE]);
      return SOME_FILE;
    },
  },
});

function find({ args, report, run, write, erase }: Call): string {
  const { roots, expression, commands } = partsOfFind(args.words);
  const tail = foundBelowRoot(expression);
  const found = roots.map((root) => `${root}/${tail}`);

  for (const [index, word] of expression.entries()) {
    if (FIND_WRITES.has(word)) {
      report(ask("writes a file"));
      write(expression[index + 1] ?? "");
    } else if (word === "-delete") {
      report(ask("deletes what it finds"));
      found.forEach(erase);
    }
  }
  const isValue = (index: number) => /^-i?(name|path|newer|regex)$/.test(args.words[index - 1] ?? "");
  if (
    args.words.some(
      (word, index) => word.includes(ANY_WORDS) || (word.startsWith(UNKNOWN) && !isValue(index)),
    )
  ) {
    report(ask("has an argument whose effect is not known"));
  }
  for (const command of commands) {
    for (const path of found) run(command.map((word) => substitute(word, "{}", path)));
  }
  return commands.length > 0 || expression.includes("-printf") ? UNKNOWN : `${found.join("\n")}\n`;
}

function partsOfFind(words: readonly string[]): {
  roots: string[];
  expression: string[];
  commands: string[][];
} {
  const roots: string[] = [];
  const expression: string[] = [];
  const commands: string[][] = [];
  let command: string[] | undefined;
  for (const word of words) {
    if (command && (word === ";" || (word === "+" && command.at(-1) === "{}"))) command = undefined;
    else if (command) command.push(word);
    else if (FIND_RUNS.has(word)) commands.push((command = []));
    else if (expression.length === 0 && /^-[HLPEXsx]$/.test(word)) continue;
    else if (expression.length === 0 && !/^[-(!]/.test(word)) roots.push(word);
    else expression.push(word);
  }
  return { roots: roots.length > 0 ? roots : ["."], expression, commands };
}

/** What stands for the found paths: everything, or unknown ones that end in the name searched for. */
function foundBelowRoot(expression: string[]): string {
  if (expression.every((word) => FIND_KEEPS_ALL.test(word))) return EVERY_FILE;
  const at = expression.findIndex((word) => word === "-name" || word === "-iname");
  const isExcluded = ["!", "-not"].includes(expression[at - 1] ?? "") || expression.includes("-prune");
  return at < 0 || isExcluded ? UNKNOWN : `${UNKNOWN}/${expression[at + 1] ?? ""}`;
}
