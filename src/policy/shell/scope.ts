import { type Findings, identityOf, record, spend } from "../findings.ts";
import { MAX_VARIABLES, OverLimit } from "../limits.ts";
import { baseName } from "../paths.ts";
import { ask, reveals } from "../verdict.ts";
import { windowsVariable } from "../windows-paths.ts";
import { ANY_WORDS, isKnown, quote, SOME_WORD, UNKNOWN } from "../words.ts";
import type { Shell } from "./shells.ts";
import type { ShellNode } from "./tree.ts";
import { isHarmlessExport, looksSecret, steersPrograms } from "./variables.ts";

/** A value is `sure` unless it was set in a branch that may not have run. */
type Variables = ReadonlyMap<string, { value: string; sure: boolean; likely?: Likely | undefined }>;

/** What a variable of PowerShell probably holds, where its value does not tell. See likely.ts. */
export interface Likely {
  items: readonly string[];
  /** The arguments that it gives when it is splatted, if those are not its items. */
  splatted?: readonly string[] | undefined;
}

/** What a command finds when it starts. The current folder is the variable `PWD`. */
export interface ShellState {
  readonly findings: Findings;
  /** Shared by the commands of one shell process. Its maps are replaced, never changed. */
  readonly shell: { name: Shell; variables: Variables; functions: ReadonlyMap<string, ShellNode> };
  /** What a pipe or a redirect feeds the command. */
  readonly input: string | undefined;
  /** What the PowerShell function that is being walked was called with. */
  readonly functionArguments?: readonly string[] | undefined;
  readonly depth: number;
}

export function firstScope(findings: Findings, name: Shell): ShellState {
  const variables = new Map([
    ["HOME", { value: findings.paths.home, sure: true }],
    ["PWD", { value: findings.paths.cwd, sure: true }],
    ["USER", { value: baseName(findings.paths.home), sure: true }],
    ["IFS", { value: " \t\n", sure: true }],
  ]);
  return { findings, shell: { name, variables, functions: new Map() }, input: undefined, depth: 0 };
}

export function subshell(scope: ShellState): ShellState {
  return { ...scope, shell: { ...scope.shell } };
}

/** For a substitution or a stage of a pipeline, which only PowerShell runs in the shell itself. */
export function apart(scope: ShellState): ShellState {
  return scope.shell.name === "powershell" ? { ...scope, input: undefined } : subshell(scope);
}

/** A new shell program. It sees only exported variables, and which those are is not tracked. */
export function childShell(scope: ShellState, shell: Shell): ShellState {
  // PowerShell does not hand its own input to its commands.
  const input = shell === "powershell" ? undefined : scope.input;
  const child = { ...scope, shell: { ...scope.shell, name: shell }, input };
  doubt(child, (name) => name !== "HOME" && name !== "PWD");
  return child;
}

/** For code that runs at some later time, when only home is sure to be the same. */
export function later(scope: ShellState): ShellState {
  const variables = new Map([...scope.shell.variables].filter(([name]) => name === "HOME"));
  const shell = { ...scope.shell, variables, functions: new Map() };
  return { ...scope, shell, input: undefined, functionArguments: undefined };
}

/** Walks code that may not run. What it sets is taken as set, but no longer as sure. */
export function branch(scope: ShellState, walk: () => void): { changed: boolean } {
  const before = scope.shell.variables;
  walk();
  const after = scope.shell.variables;
  if (after === before) return { changed: false };
  const differs = (name: string) => before.get(name)?.value !== after.get(name)?.value;
  // `cd a; …; cd ..` is back where it was. A variable that was set back may be so only on some runs.
  const isBack = (name: string) => name === "PWD" && !differs(name) && before.get(name)?.sure;
  doubt(scope, (name) => before.get(name) !== after.get(name) && !isBack(name));
  return { changed: [...before.keys()].some(differs) };
}

/** Walks code that may run any number of times. A second round shows what it does with the values that the first one left. */
export function repeat(scope: ShellState, walk: () => void): void {
  if (branch(scope, walk).changed) branch(scope, walk);
}

/** Walks a script block of PowerShell, with `$_` as `object`. */
export function withObject(scope: ShellState, object: string, walk: () => void): void {
  const outer = scope.shell.variables.get("_") ?? { value: ANY_WORDS, sure: true };
  set(scope, "_", object);
  repeat(scope, walk);
  scope.shell.variables = new Map(scope.shell.variables).set("_", outer);
}

function doubt({ shell }: ShellState, applies: (name: string) => boolean): void {
  shell.variables = new Map(
    [...shell.variables].map(([name, held]) => [name, applies(name) ? { ...held, sure: false } : held]),
  );
}

export function valueOf({ shell, findings }: ShellState, name: string): string {
  const held = shell.variables.get(name);
  if (held) {
    // A counter may hold anything, which covers whatever else it may have been set to.
    const isCounter = shell.name === "powershell" && (held.value === ANY_WORDS || /^\d+$/.test(held.value));
    if (!held.sure && isCounter) return ANY_WORDS;
    if (!held.sure) record(findings, ask(`uses ${quote(`$${name}`)}, which depends on how it runs`));
    return held.value;
  }
  if (looksSecret(name)) record(findings, reveals(`uses ${quote(`$${name}`)}, which may be a secret`));
  if (/^[?$#!]$/.test(name)) return SOME_WORD;
  if (shell.name === "bash" && !findings.paths.onWindows) return UNKNOWN;
  const isAnyObject = shell.name === "powershell" && !/[A-Z]/.test(name);
  return windowsVariable(name, findings.paths) ?? (isAnyObject ? ANY_WORDS : UNKNOWN);
}

export function cwdOf(scope: ShellState): string {
  return valueOf(scope, "PWD");
}

/** The current folder, if it is the same however the line runs. */
export function sureCwd({ shell }: ShellState): string | undefined {
  const held = shell.variables.get("PWD");
  return held?.sure && isKnown(held.value) ? held.value : undefined;
}

export function changeFolder(scope: ShellState, folder: string): void {
  const from = cwdOf(scope);
  spend(scope.findings, 0, from.length);
  set(scope, "OLDPWD", from);
  set(scope, "PWD", scope.findings.paths.absolute(folder, from));
}

/** `NAME=value`. Only an `exported` variable is sure to reach the programs that follow. */
export function assign(scope: ShellState, name: string, value: string, exported: boolean): void {
  if (exported ? !isHarmlessExport(name, value) : scope.shell.name === "bash" && steersPrograms(name)) {
    const word = `${name}=${value}`;
    record(scope.findings, ask("can change what a program does"), `${name}=`, {
      words: [word],
      ...(isKnown(word) && { identity: identityOf(["variable", word]) }),
    });
  }
  set(scope, name, value);
}

/** Sets `$1` and on, for a function or an inner script. */
export function setArguments(scope: ShellState, args: readonly string[]): void {
  for (let index = 0; index < 9; index++) set(scope, String(index + 1), args[index] ?? "");
  for (const name of ["@", "*"]) set(scope, name, args.join(" "));
}

/** The variable may now hold anything. */
export function assignLikely(scope: ShellState, name: string, likely: Likely): void {
  spend(scope.findings, 0, likely.items.length + (likely.splatted?.length ?? 0));
  set(scope, name, ANY_WORDS, likely);
}

function set({ shell }: ShellState, name: string, value: string, likely?: Likely): void {
  if (shell.variables.size > MAX_VARIABLES) throw new OverLimit(`sets over ${MAX_VARIABLES} variables`);
  shell.variables = new Map(shell.variables).set(name, { value, sure: true, likely });
}
