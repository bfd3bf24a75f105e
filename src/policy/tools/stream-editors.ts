// sed and awk, whose scripts can write files and run commands.
import type { Arguments } from "../shell/arguments.ts";
import { ask, SAFE } from "../verdict.ts";
import { isKnown } from "../words.ts";
import { all, has, operandsAfterScript, type Table, table, when } from "./rule.ts";

const LONGEST_SCRIPT = 10_000;

// Each piece can match a text in only one way, so that a failed match is quick.
const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|(?!\[[:.=])[^\]\n])*\]`;
const patternUpTo = (end: string) => String.raw`(?:\\.|${BRACKETS}|(?!${end})[^\\[\n])*${end}`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|[+~]\d+|\$|/${patternUpTo("/")}I?)`;
const SUBSTITUTE = String.raw`s(?<end>[/|#@,:!%~_])${patternUpTo(String.raw`\k<end>`)}(?:\\.|(?!\k<end>)[^\\\n])*\k<end>[gpiImM\d]*`;
const PRINTING_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:, ?${ADDRESS})? *)?(?:! *)?(?:[{}]|(?:[pPdDnNgGhHxlz=]|[qQ]\d*|y/\w*/\w*/|${SUBSTITUTE})(?= *(?:[;}\n]|$)))`,
  "gy",
);

const SED_SCRIPT = "-e --expression -f --file";
const AWK_SCRIPT = "-e --source -f --file";
const sedInPlace = has("-i -I --in-place");
const awkInPlace = (args: Arguments) => args.values("-i --include").includes("inplace");

export const STREAM_EDITORS: Table = table({
  "sed gsed": {
    valued: SED_SCRIPT,
    cases: [
      [sedInPlace, ask("edits files in place")],
      [(args) => !args.has("-f --file") && scripts(args, "-e --expression").every(sedOnlyPrints), SAFE],
    ],
    verdict: ask("has a script that may write files or run commands"),
    reads: when((args) => !sedInPlace(args), operandsAfterScript(SED_SCRIPT)),
    writes: all(when(sedInPlace, sedFiles), (args) =>
      scripts(args, "-e --expression").flatMap((script) => /(?:^|[/;$\d])g?w (\S+)$/.exec(script)?.[1] ?? []),
    ),
  },
  "awk gawk mawk nawk": {
    stops: true,
    valued: `${AWK_SCRIPT} -F --field-separator -v --assign -i --include`,
    flags: "",
    cases: [
      [awkInPlace, ask("edits files in place")],
      [
        (args) => !args.has("-f --file -i --include") && scripts(args, "-e --source").every(awkOnlyPrints),
        SAFE,
      ],
    ],
    verdict: ask("has a program that may write files or run commands"),
    reads: operandsAfterScript(AWK_SCRIPT),
    writes: when(awkInPlace, operandsAfterScript(AWK_SCRIPT)),
    follow({ args, runScript, write }) {
      const program = scripts(args, "-e --source").join("\n").slice(0, LONGEST_SCRIPT);
      for (const [, command = ""] of program.matchAll(/\bsystem\("([^"]*)"\)/g)) runScript(command);
      for (const [, file = ""] of awkOnlyPrints(program) ? [] : program.matchAll(/> *"([^"]+)"/g)) {
        write(file);
      }
    },
  },
});

function scripts(args: Arguments, options: string): readonly string[] {
  return args.has(options) ? args.values(options) : args.operands.slice(0, 1);
}

/** macOS writes `sed -i '' SCRIPT FILE`. */
function sedFiles(args: Arguments): readonly string[] {
  return args.operands.filter((word) => word !== "").slice(args.has(SED_SCRIPT) ? 0 : 1);
}

function sedOnlyPrints(script: string): boolean {
  if (!isKnown(script) || script.length > LONGEST_SCRIPT) return false;
  return /^[\s;]*$/.test(script.replace(PRINTING_COMMAND, ""));
}

function awkOnlyPrints(program: string): boolean {
  if (!isKnown(program) || program.length > LONGEST_SCRIPT) return false;
  if (/system|getline|ENVIRON|ARGV|SYMTAB|@|\\\n/.test(program)) return false;
  // A quote within a pattern or a comment starts no string, so strings are dropped only if there is neither.
  const code = /[/#]/.test(program) ? program : program.replace(/"(?:\\.|[^"\\])*"/g, '""');
  const printAt = code.indexOf("print");
  return printAt < 0 || !/[>|]/.test(code.slice(printAt).replaceAll("||", ""));
}
