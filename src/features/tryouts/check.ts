import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { always, declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { configFiles, PROJECT_CONFIG, projectIn } from "../../engine/settings/config.ts";
import * as field from "../../engine/views/fields.ts";
import { ifReadable } from "../../fault.ts";
import { textOf } from "../../git/repository.ts";
import { commandOf, shellOf } from "../../history/author.ts";
import type { History } from "../../history/history.ts";
import { testsIn } from "../../policy/test-commands.ts";
import { SEALED } from "../../text.ts";
import type { Check } from "./views.ts";

type Found = { command: string; from: string };

const PACKAGE_MANAGERS = {
  "pnpm-lock.yaml": "pnpm test",
  "yarn.lock": "yarn test",
  "bun.lock": "bun run test",
};

/** A file, what it must say, and the command that then runs the tests. The first that fits counts. */
const BY_FILE: [file: string, sign: RegExp, command: string][] = [
  ["Makefile", /^test\s*:/m, "make test"],
  ["Cargo.toml", /^/, "cargo test"],
  ["go.mod", /^/, "go test ./..."],
  ["pytest.ini", /^/, "pytest"],
  ["pyproject.toml", /pytest/, "pytest"],
  ["setup.cfg", /pytest/, "pytest"],
  ["tox.ini", /pytest/, "pytest"],
  ["pom.xml", /^/, "mvn test"],
  ["gradlew", /^/, "./gradlew test"],
  ["mix.exs", /^/, "mix test"],
  [".rspec", /^/, "bundle exec rspec"],
];

/** How many of the latest commands are searched for one that runs tests. */
const LATEST_COMMANDS = 500;

/** The user's setting. Without one, what the project's files name, if the project is trusted. An agent's command is only ever proposed. */
export const projectCheck = declareCall({
  request: field.nothing,
  openTo: "page",
  isRepeatable: always,
  run(core): Check {
    const { tryouts, trusted } = core.settings;
    const { check, seconds } = tryouts;
    if (check) return { command: check, seconds };
    const { project, problem } = projectIn(configFiles(core.places, core.root).project);
    const own = project.tryouts?.check;
    // The file may be trying to name a check, and another must not run in its place.
    if (problem && !own) return { problem, seconds };
    const named = own ? { command: own, from: PROJECT_CONFIG } : foundInFiles(core);
    if (named && trusted) return { command: named.command, seconds };
    const found = named ?? lastTestCommand(core.history);
    return { proposal: found && { ...found, needsTrust: found === named }, seconds };
  },
});

function foundInFiles({ root }: Core): Found | undefined {
  const has = (file: string): boolean => existsSync(join(root, file));
  const read = (file: string): string =>
    ifReadable(() => textOf(join(root, file)).replace(/^\ufeff/, "")) ?? "";

  const script: unknown = parse(read("package.json"))?.scripts?.test;
  if (typeof script === "string" && !script.includes("no test specified")) {
    const command = Object.entries(PACKAGE_MANAGERS).find(([lock]) => has(lock))?.[1] ?? "npm test";
    return { command, from: "package.json" };
  }
  const [from, , command] = BY_FILE.find(([file, sign]) => has(file) && sign.test(read(file))) ?? [];
  if (!from || !command) return undefined;
  return { command: command === "pytest" ? pytestIn(has) : command, from };
}

function pytestIn(has: (file: string) => boolean): string {
  const interpreters = [".venv/bin/python", "venv/bin/python", ".venv\\Scripts\\python.exe"];
  const python = interpreters.find(has);
  if (python) return `${python} -m pytest`;
  return has("uv.lock") ? "uv run pytest" : has("poetry.lock") ? "poetry run pytest" : "pytest";
}

/** Only one whose exit code is that of its tests, that ran in the workspace's own folder, and that was stored whole. */
function lastTestCommand({ windows }: History): Found | undefined {
  for (const window of [...windows.values()].slice(-LATEST_COMMANDS).reverse()) {
    const command = commandOf(window);
    const isUsable = window.outcome !== "denied" && !(window.entry.kind === "call" && window.entry.cwd);
    if (!command || !isUsable || command.includes(SEALED) || command.includes("[credential]")) continue;
    // A check is not run in PowerShell, so a line of it must be plain words.
    if (shellOf(window) === "powershell" && /[^\w .:=/-]/.test(command)) continue;
    if (testsIn(command, shellOf(window)) === "theirs")
      return { command, from: `the commands of ${window.turn.thread.name}` };
  }
  return undefined;
}
