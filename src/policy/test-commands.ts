import { OverLimit } from "./limits.ts";
import { treeOf } from "./shell/read.ts";
import type { Shell } from "./shell/shells.ts";
import type { ShellNode } from "./shell/tree.ts";
import { innerScript, wordsOf } from "./shell/written.ts";
import { programName } from "./words.ts";

/**
 * What a command line's exit code says of the tests in it: it is `theirs`, only `success` is theirs since more
 * follows an `&&`, or it says `nothing`, as behind a pipe.
 */
export type Bearing = "theirs" | "success" | "nothing";

const RUNNER =
  /^(jest|vitest|mocha|ava|tap|jasmine|karma|pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|ctest|bats|prove|gotestsum|invoke-pester)$/;
/** A file that runs its own tests when it is run, such as `cart.test.js`, `test_cart.py` or `cart_spec.rb`. */
const TEST_FILE = /^(.+[._-](test|spec)|test_.+|(run[-_]?)?tests?)\.([cm]?[jt]sx?|py|rb|sh|ps1|php|pl)$/;
/** What has an interpreter only parse its file, or run words of its own. */
const NOT_RUN: Record<string, RegExp> = {
  node: /^(-[cep]|--check|--eval|--print)$/,
  ruby: /^-w?[ce]$/,
  perl: /^-w?[ce]$/,
  python: /^-c$/,
  php: /^-[lr]$/,
  sh: /^-n$/,
  bash: /^-n$/,
};
/** Programs that run tests by a subcommand, a script or a target. */
const BY_FIRST_WORD =
  /^(go|cargo|deno|dotnet|swift|mix|zig|bazel|bazelisk|flutter|dart|playwright|rails|artisan|manage\.py|meson|stack|cabal|lein)$/;
const BY_SCRIPT = /^(npm|pnpm|yarn|bun|composer|turbo|nx)$/;
const BY_ANY_TARGET = /^(make|just|rake|task|mvnw?|gradlew?|sbt)$/;
const TEST_NAME = /^(:?[\w-]+:)*(tests?|spec|nextest)([:_-](?!build|compile|types?|lint|watch).+)?$/;
const GRADLE_TESTS = /^(:?[\w-]+:)*:?(check|test[A-Z]\w*Test)$/;
/** Programs that run the rest of their words, with the subcommand that has them do so. */
const WRAPPERS: Record<string, string | true> = {
  ...Object.fromEntries(
    "env time timeout nice sudo command exec xvfb-run cross-env npx bunx uvx python py php ruby perl node tsx ts-node sh bash"
      .split(" ")
      .map((name) => [name, true]),
  ),
  ...Object.fromEntries("deno uv poetry pipenv pdm hatch coverage".split(" ").map((name) => [name, "run"])),
  bundle: "exec",
};
const VALUED =
  /^(-C|-w|--prefix|--cwd|--dir|--directory|--filter|--workspace|--with|--project|--manifest-path|-I|--import|--require|--loader)$/;
const RUNS_NOTHING =
  /^(--help|--version|--list(Tests|-tests)?|--collect-only|--co|--no-run|--dry-run|-D(skipTests|maven\.test\.skip)(=true)?)$/;
/** The policy's tree does not tell `||` from `&&`, nor `&` from brackets, nor keep a `!`. */
const TWISTED = /\|\||(?<![&>|])&(?![&>])|(?:^|[\s;&(])(?:!|if|case)\s/;
const MAX_NESTING = 3;

/** Nothing for a line that runs no known test runner. */
export function testsIn(line: string, shell: Shell = "bash", depth = 0): Bearing | undefined {
  try {
    const bearing = bearingOf(treeOf(line, shell, depth), { chained: !/[;\n]/.test(line.trim()), depth });
    // In PowerShell, an `&` in front of a command calls it.
    const joints = shell === "powershell" ? line.replace(/(^|[;\n]|&&) ?& /g, "$1") : line;
    return bearing && TWISTED.test(joints) ? "nothing" : bearing;
  } catch (error) {
    if (error instanceof OverLimit) return undefined;
    throw error;
  }
}

interface Line {
  /** Its commands are joined by `&&` alone. */
  chained: boolean;
  depth: number;
}

function bearingOf(node: ShellNode, line: Line): Bearing | undefined {
  switch (node.kind) {
    case "command":
      return ranBy(wordsOf(node), line.depth);
    case "sequence":
    case "pipeline": {
      const all = node.nodes.map((each) => bearingOf(each, line));
      const at = all.findLastIndex(Boolean);
      if (at < 0 || at === all.length - 1) return all[at];
      const isChain =
        node.kind === "sequence" &&
        (line.chained || node.nodes.slice(at + 1).every(({ kind }) => kind === "maybe"));
      return isChain && all[at] !== "nothing" ? "success" : "nothing";
    }
    case "subshell":
    case "maybe":
    case "redirected":
      return bearingOf(node.body, line);
    case "loop":
    case "for":
      return bearingOf(node.body, line) && "nothing";
    default:
      return undefined;
  }
}

function ranBy([first = "", ...args]: string[], depth: number): Bearing | undefined {
  const program = programName(first).replace(/^python[\d.]+$/, "python");
  const at = args.findIndex((word, index) => isOperand(word) && !VALUED.test(args[index - 1] ?? ""));
  const rest = at < 0 ? [] : args.slice(at);
  const [operand = "", ...after] = rest;
  const options = at < 0 ? args : args.slice(0, at);
  const inner = innerScript([first, ...args]);
  if (inner) return depth < MAX_NESTING ? testsIn(inner.script, inner.shell, depth + 1) : undefined;
  if (!first || args.some((word) => RUNS_NOTHING.test(word)) || (program === "command" && options.length > 0))
    return undefined;
  if (Object.hasOwn(NOT_RUN, program) && options.some((word) => NOT_RUN[program]?.test(word)))
    return undefined;
  if (RUNNER.test(program) || TEST_FILE.test(program)) return "theirs";
  if (program === "node" && options.includes("--test")) return "theirs";
  if (program === "node" && options.includes("--run")) return ranBy(["npm", ...rest], depth);
  if (BY_FIRST_WORD.test(program) && /^(test|nextest)$/.test(operand)) return "theirs";
  if (BY_ANY_TARGET.test(program)) return hasTestTarget(program, args) ? "theirs" : undefined;
  if (program === "yarn" && operand === "workspace") return ranBy([program, ...after.slice(1)], depth);
  if (BY_SCRIPT.test(program)) {
    if (/^(run|run-script|exec|dlx|x)$/.test(operand))
      return ranBy([program === "npm" ? "yarn" : program, ...after], depth);
    if (TEST_NAME.test(operand) || operand === "t") return "theirs";
    return program === "npm" ? undefined : ranBy(rest, depth);
  }
  const wraps = Object.hasOwn(WRAPPERS, program) && WRAPPERS[program];
  if (wraps === true) return ranBy(rest, depth);
  return wraps === operand ? ranBy(["env", ...after], depth) : undefined;
}

function hasTestTarget(program: string, args: string[]): boolean {
  const isGradle = program.startsWith("gradle");
  const isTest = (word: string): boolean =>
    TEST_NAME.test(word) ||
    (isGradle ? GRADLE_TESTS.test(word) : program.startsWith("mvn") && word === "verify");
  const before = args.flatMap((word, at) => (isTest(word) ? (args[at - 1] ?? "") : []));
  if (isGradle && before.some((word) => /^(-x|--exclude-task)$/.test(word))) return false;
  return before.some((word) => !VALUED.test(word));
}

/** Not an option, a variable, a toolchain or a duration. */
function isOperand(word: string): boolean {
  return !/^([-+]|\w+=|\d+[smh]?$)/.test(word);
}
