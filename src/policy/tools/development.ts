// Package managers, compilers and cloud tools. Nearly all that they do runs a project's code or changes something.
import { ask, destructive, reveals, SAFE } from "../verdict.ts";
import { anOperand, asks, both, exactly, HARMLESS, has, not, type Rule, type Table, table } from "./rule.ts";
import { wrapper } from "./wrappers.ts";

const BUILDS = ask("can run the project's code or change files");
const CHANGES = ask("can change something outside this project");
const RUNNER = wrapper(ask("runs a package's program"), {
  valued: "-p --package --with --python --project --directory -c --call -n --name",
  follow: ({ args, run, runScript }) =>
    args.has("-c --call") ? runScript(args.values("-c --call").join("\n")) : run(args.operands),
});

function withSubcommands(subcommands: Record<string, Rule>, rule: Partial<Rule> = {}): Rule {
  return { subcommands: table(subcommands), cases: [[exactly("-v", "-V"), SAFE]], verdict: BUILDS, ...rule };
}

/** A subcommand that only reads, as long as it has no options but these. */
function query(flags: string, valued = ""): Rule {
  return { flags, valued, verdict: SAFE };
}

const GH_QUERY: Rule = {
  cases: [[has("-w --web"), ask("opens a browser")]],
  verdict: ask("uses the network"),
};
const PIP = { "list show freeze check": query("-v -f --files --all", "--format") };

export const DEVELOPMENT: Table = table({
  "npx pnpx bunx uvx": RUNNER,
  "npm pnpm": withSubcommands({
    "ls list why explain root prefix": query(
      "-g --global -a --all -r --json --long --parseable --prod --dev",
      "--depth --omit",
    ),
    "exec x dlx": RUNNER,
    keepundo: wrapper(BUILDS, { follow: ({ args, run }) => run(["keepundo", ...args.words]) }),
  }),
  "yarn bun": withSubcommands({
    "exec x dlx": RUNNER,
    keepundo: wrapper(BUILDS, { follow: ({ args, run }) => run(["keepundo", ...args.words]) }),
  }),
  pip: withSubcommands(PIP),
  "uv poetry pipenv pdm conda micromamba": withSubcommands({ run: RUNNER, pip: withSubcommands(PIP) }),
  "bundle mise": withSubcommands({ exec: RUNNER }),
  go: withSubcommands({
    version: HARMLESS,
    env: { cases: [[anOperand(/=/), CHANGES]], ...query("") },
  }),
  "java javac": { cases: [[exactly("-version"), SAFE]], verdict: BUILDS },
  "cargo rustc rustup tsc": { cases: [[exactly("-V", "-v"), SAFE]], verdict: BUILDS },
  "make cmake ninja gcc g++ cc clang mvn gradle dotnet swift gem composer pytest ruff eslint prettier": {
    verdict: BUILDS,
  },
  "docker podman": withSubcommands(
    {
      "ps images version": HARMLESS,
      "inspect logs": { verdict: reveals("can print a container's secrets") },
      "container image volume network compose": withSubcommands({ "ls ps": HARMLESS }, { verdict: CHANGES }),
    },
    { verdict: CHANGES },
  ),
  "kubectl helm terraform aws gcloud az psql mysql sqlite3 ssh": { verdict: CHANGES },
  gh: withSubcommands(
    {
      "pr issue run": withSubcommands(
        {
          "list view status diff checks": GH_QUERY,
          checkout: { cases: [[has("-f --force"), destructive("resets a local branch")]], verdict: CHANGES },
        },
        { verdict: CHANGES },
      ),
      repo: withSubcommands(
        {
          delete: { verdict: destructive("deletes a remote repository") },
          sync: { cases: [[has("--force"), destructive("overwrites a branch")]], verdict: CHANGES },
        },
        { verdict: CHANGES },
      ),
      api: {
        valued: "-X --method",
        cases: [
          [
            both(
              anOperand(/\/git\/refs\//),
              not((args) => args.values("-X --method").every((method) => /^get$/i.test(method))),
            ),
            destructive("deletes or moves a remote ref"),
          ],
        ],
        verdict: CHANGES,
      },
    },
    { verdict: CHANGES },
  ),
  "git-filter-repo bfg": { verdict: destructive("rewrites history") },
  "apt apt-get dnf yum apk brew": asks("installs or removes software"),
});
