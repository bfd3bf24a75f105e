// Tools that search in files.
import type { Arguments } from "../shell/arguments.ts";
import { ask, SAFE } from "../verdict.ts";
import { UNKNOWN } from "../words.ts";
import { listingOf } from "./find.ts";
import {
  all,
  has,
  not,
  operands,
  operandsAfterScript,
  orHere,
  type Table,
  table,
  valuesOf,
  when,
} from "./rule.ts";
import { someOfInput } from "./text.ts";

const PATTERN = "-e --regexp -f --file";
const CONTEXT = "-A --after-context -B --before-context -m --max-count";
const searched = operandsAfterScript(PATTERN);
const grepShowsLines = not(has("-l --files-with-matches -L --files-without-match -c --count -q --quiet"));
const isRecursive = has("-r -R --recursive --dereference-recursive -d --directories");
const rgListsFiles = (args: Arguments) => args.options.includes("--files");
const rgSeesAll = (args: Arguments) =>
  args.options.filter((option) => option === "-u").length > 1 ||
  (args.has("--hidden -.") && args.has("-u --no-ignore --no-ignore-vcs"));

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
    follow(call) {
      const { args } = call;
      if (args.has("-l") && isRecursive(args)) return listingOf(orHere(searched)(args));
      const filtersInput =
        searched(args).length === 0 && args.options.every((name) => /^-[veiEFw]$/.test(name));
      return filtersInput ? someOfInput(call) : UNKNOWN;
    },
  },
  rg: {
    valued: `${PATTERN} ${CONTEXT} -C --context -g --glob --iglob -t --type -T --type-not -r --replace -M -j -d --max-depth --sort --color`,
    cases: [[has("--pre --hostname-bin"), ask("runs another program")]],
    verdict: SAFE,
    reads: valuesOf("-f --file"),
    searches: when(
      not(rgListsFiles),
      all(orHere(searched), (args) =>
        args.values("-g --glob --iglob").filter((glob) => !glob.startsWith("!")),
      ),
    ),
    sweeps: when((args) => rgSeesAll(args) && !args.has("-l -c -q"), orHere(searched)),
    follow: ({ args }) =>
      rgListsFiles(args)
        ? listingOf(orHere(operands)(args))
        : args.has("-l")
          ? listingOf(orHere(searched)(args))
          : UNKNOWN,
  },
});
