// Tools that search in files.
import type { Arguments } from "../shell/arguments.ts";
import { ask, SAFE } from "../verdict.ts";
import { UNKNOWN } from "../words.ts";
import { listingOf } from "./find.ts";
import {
  all,
  type Call,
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
const RG_GLOB = "-g --glob --iglob";
const searched = operandsAfterScript(PATTERN);
const isRecursive = has("-r -R --recursive --dereference-recursive -d --directories");
const rgListsFiles = (args: Arguments) => args.options.includes("--files");
const rgIncluded = (args: Arguments) => args.values(RG_GLOB).filter((glob) => !glob.startsWith("!"));

export const SEARCH: Table = table({
  "grep egrep fgrep zgrep": {
    valued: `${PATTERN} ${CONTEXT} -C -d --include --exclude --exclude-dir`,
    verdict: SAFE,
    reads: valuesOf("-f --file"),
    searches: all(searched, when(isRecursive, orHere(searched)), valuesOf("--include")),
    sweeps: when(grepShowsAllFiles, orHere(searched)),
    follow: grepOutput,
  },
  rg: {
    valued: `${PATTERN} ${CONTEXT} ${RG_GLOB} -C --context -t --type -T --type-not -r --replace -M -j -d --max-depth --sort --color`,
    cases: [[has("--pre --hostname-bin"), ask("runs another program")]],
    verdict: SAFE,
    reads: valuesOf("-f --file"),
    searches: when(not(rgListsFiles), all(orHere(searched), rgIncluded)),
    sweeps: when(rgShowsAllFiles, orHere(searched)),
    follow: rgOutput,
  },
});

function grepShowsAllFiles(args: Arguments): boolean {
  const showsNoLines = args.has("-l --files-with-matches -L --files-without-match -c --count -q --quiet");
  const includes = args.values("--include");
  const isByExtension = includes.length > 0 && includes.every((glob) => /\.[\w{},]+$/.test(glob));
  return isRecursive(args) && !showsNoLines && !isByExtension;
}

function grepOutput(call: Call): string {
  const { args } = call;
  if (args.has("-l") && isRecursive(args)) return listingOf(orHere(searched)(args));
  const filtersInput = searched(args).length === 0 && args.options.every((name) => /^-[veiEFw]$/.test(name));
  return filtersInput ? someOfInput(call) : UNKNOWN;
}

/** By default, rg passes over hidden and ignored files. */
function rgShowsAllFiles(args: Arguments): boolean {
  const unrestricted = args.options.filter((option) => option === "-u").length;
  const seesHidden = unrestricted > 1 || args.has("--hidden -.");
  const seesIgnored = unrestricted > 0 || args.has("--no-ignore --no-ignore-vcs");
  return seesHidden && seesIgnored && !args.has("-l -c -q") && !rgListsFiles(args);
}

function rgOutput({ args }: Call): string {
  if (rgListsFiles(args)) return listingOf(orHere(operands)(args));
  return args.has("-l") ? listingOf(orHere(searched)(args)) : UNKNOWN;
}
