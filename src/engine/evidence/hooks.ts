// Looks through git's hooks and the programs that manage them, to the command lines that they run.
import { basename, dirname, join, resolve } from "node:path";
import { gitFoldersAt, type GitFolders } from "../../git/repository.ts";
import { ifReadable } from "../approvals/context.ts";
import { type Command, fieldOf, folderWith, type Read, type Script } from "./scripts.ts";

const HOOKS: Record<string, string[]> = {
  commit: ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"],
  push: ["pre-push"],
  merge: ["pre-merge-commit", "post-merge"],
  pull: ["post-merge"],
  checkout: ["post-checkout"],
  switch: ["post-checkout"],
};
const LINT_STAGED_FILES = [
  ...["", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs"].map((ending) => `.lintstagedrc${ending}`),
  ...["js", "mjs", "cjs", "ts"].map((ending) => `lint-staged.config.${ending}`),
];
/** The name under which a hook's commands run. One that is not known is taken to fix the files that it is given. */
const FIXES = "fix";

/** The hooks that a subcommand of git runs. */
export function gitHooks(subcommand: string, cwd: string, read: Read): Script[] {
  const git = Object.hasOwn(HOOKS, subcommand) ? repositoryAround(cwd) : undefined;
  if (!git) return [];
  const set = /^\s*hooksPath\s*=\s*"?(.*?)"?\s*$/im.exec(read(join(git.common, "config")))?.[1];
  const folder = set ? resolve(git.workTree, set) : join(git.common, "hooks");
  // husky's own hooks, in `.husky/_`, only start those of the project.
  const own = basename(folder) === "_" ? dirname(folder) : folder;
  const lines = (HOOKS[subcommand] ?? []).map((name) => {
    const text = read(join(own, name));
    // These two write hooks that find their program in many ways.
    if (text.includes("pre-commit.com")) return "pre-commit run";
    return text.includes("call_lefthook") ? "lefthook run" : text;
  });
  return lines.filter(Boolean).map((line) => ({ name: FIXES, cwd: git.workTree, lines: [line] }));
}

/** Nothing for a program that manages no hooks. */
export function managedHooks({ program, cwd }: Command, read: Read): Script[] | undefined {
  const configured = (names: string[], commandsIn: (text: string) => string[]): Script[] => {
    const scripts = names.flatMap((name) => {
      const folder = folderWith(name, cwd, read);
      return folder ? { name: FIXES, cwd: folder, lines: commandsIn(read(join(folder, name))) } : [];
    });
    return [scripts.find(({ lines }) => lines.length > 0) ?? { name: FIXES, cwd, lines: [] }];
  };
  switch (program) {
    case "lint-staged":
    case "nano-staged":
      return configured(["package.json", ...LINT_STAGED_FILES], (text) => stagedCommands(text, program));
    case "pre-commit":
    case "prek":
      return configured([".pre-commit-config.yaml"], preCommitCommands);
    case "lefthook":
      return configured(["lefthook.yml", ".lefthook.yml", "lefthook.yaml"], (text) => valuesOf("run", text));
    default:
      return undefined;
  }
}

function repositoryAround(folder: string): GitFolders | undefined {
  return (
    ifReadable(() => gitFoldersAt(folder)) ??
    (dirname(folder) === folder ? undefined : repositoryAround(dirname(folder)))
  );
}

/** Settings may be JSON, YAML or a program. In each, a command is a text that is no key and starts like one. */
function stagedCommands(text: string, field: string): string[] {
  const isPackage = ["name", "scripts", "devDependencies", field].some((name) => fieldOf(text, name));
  const settings = isPackage ? (JSON.stringify(fieldOf(text, field)) ?? "") : text;
  const quoted = settings.matchAll(/(["'`])((?:\\.|(?!\1)[^\\\n])*)\1(\s*:)?/g);
  const bare = settings.matchAll(/^(?:\s*-|["'*].*:) +(\w.*)$/gm);
  const texts = [
    ...Array.from(quoted, ([, , value = "", isKey]) => (isKey ? "" : value.replace(/\\(["'])/g, "$1"))),
    ...Array.from(bare, ([, value = ""]) => value),
  ];
  return texts.filter((each) => /^(\.\/)?\w/.test(each));
}

/** A hook from another repository has only an id, which is mostly its program's name. */
function preCommitCommands(text: string): string[] {
  return text
    .split(/^(?=\s*-\s+id:)/m)
    .slice(1)
    .map((hook) => {
      const [id = ""] = valuesOf("id", hook);
      const [entry = id === "prettier" ? "prettier --write" : id] = valuesOf("entry", hook);
      return [entry.replace("ruff-check", "ruff"), ...(hook.match(/--(fix|write)\b/) ?? []).slice(0, 1)].join(
        " ",
      );
    });
}

function valuesOf(key: string, yaml: string): string[] {
  const lines = yaml.matchAll(new RegExp(`^[ \\t-]*${key}: +(["']?)(.+?)\\1 *$`, "gm"));
  return Array.from(lines, ([, , value = ""]) => value);
}
