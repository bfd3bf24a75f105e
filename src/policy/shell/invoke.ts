// Applies the rule for a tool to one simple command.
import { type Actor, clear, erase, mention, read, search, sweep, useControls, write } from "../access.ts";
import { identityOf, record, spend } from "../findings.ts";
import { deeper } from "../limits.ts";
import { baseName } from "../paths.ts";
import { type Builtin, readingsOf } from "../tools/windows/index.ts";
import { ruleFor } from "../tools/index.ts";
import { optionWords, type ProgramCall, type Rule } from "../tools/rule.ts";
import { ask, gravest, SAFE, type Verdict } from "../verdict.ts";
import { isKnown, PLAIN_VALUE, programName, UNKNOWN } from "../words.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import { itemsOf, objectsIn, outputOf } from "./objects.ts";
import {
  assign,
  changeFolder,
  childShell,
  cwdOf,
  type ShellState,
  setArguments,
  subshell,
  sureCwd,
  valueOf,
} from "./scope.ts";

export interface Invocation {
  /** Holds the variables that were set for this command alone. */
  scope: ShellState;
  /** What a builtin such as `cd` changes. */
  shellScope: ShellState;
  prefix: readonly string[];
  source: string;
  /** The command of PowerShell or cmd that does what the words do. */
  standsFor?: { name: string; spellings: string[][] } | undefined;
  walkScript(source: string, scope: ShellState): string;
}

/** One simple command, while it is judged. */
interface Judged extends Invocation {
  words: readonly string[];
  /** The program and its subcommands, such as `git stash drop`. */
  subject: string;
  /** What holds whichever subcommand follows. */
  verdict: Verdict;
  /** The words that an allow rule must spell out, should the command be destructive. Missing if none can. */
  form: readonly string[] | undefined;
}

const SYSTEM_PROGRAM = /^((\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/)?[^/\\]+$/;
const WINDOWS_PROGRAM = /^c:[/\\]+(Windows[/\\]+System32|Program Files( \(x86\))?)[/\\](?!.*\.\.)/i;
const UNLISTED = ask("is not known to only read");
const UNCLEAR = ask("has an argument whose effect is not known");

/** A command as the shell meets it, which may be one of its own. */
export function invokeTyped(words: readonly string[], invocation: Invocation): string {
  const { scope } = invocation;
  const { name: shell } = scope.shell;
  if (shell === "bash") return invoke(words, invocation);
  const typed = shell === "powershell" ? words.flatMap(itemsOf) : [...words];
  const { builtin, mayBeProgram } = readingsOf(shell, words, scope.findings.paths);
  if (shell === "cmd" && mayBeProgram && isInFolder(typed[0] ?? "", scope))
    record(scope.findings, ask("may be a program in the current folder"), typed[0]);
  const ofProgram = mayBeProgram ? invokeProgram(typed, invocation) : "";
  const output = builtin ? invokeBuiltin(builtin, words.slice(1), typed, invocation) : ofProgram;
  return output === "" || output.endsWith("\n") ? output : `${output}\n`;
}

/** To PowerShell, the names of files that a program prints are text. */
function invokeProgram(words: string[], invocation: Invocation): string {
  const { scope } = invocation;
  const input = scope.input?.replaceAll(PLAIN_VALUE, "");
  const output = invoke(words, { ...invocation, scope: { ...scope, input } });
  if (scope.shell.name !== "powershell") return output;
  return outputOf(objectsIn(output).map((line) => (line === UNKNOWN ? line : PLAIN_VALUE + line)));
}

/** cmd looks there before it looks on the path. */
function isInFolder(program: string, scope: ShellState): boolean {
  const names = scope.findings.paths.list(scope.shell.variables.get("PWD")?.value ?? UNKNOWN) ?? [];
  spend(scope.findings, 0, names.length);
  const wanted = programName(program);
  return names.some((name) => /\.(exe|cmd|com|bat)$/i.test(name) && programName(name) === wanted);
}

function invokeBuiltin(builtin: Builtin, args: string[], typed: string[], invocation: Invocation): string {
  const { scope, source } = invocation;
  spend(scope.findings, typed.length, source.length + (scope.input?.length ?? 0));
  const words = [builtin.name, ...typed.slice(1)];
  const standsFor = { name: builtin.name, spellings: [typed, words] };
  const command = { ...invocation, words, standsFor, subject: builtin.name, verdict: SAFE, form: undefined };
  const foundBefore = scope.findings.all.length;
  const output = builtin.act({
    ...callOf(parseArguments(typed.slice(1), {}), command),
    words: args,
    actAs: (tool) => invoke(tool, { ...invocation, standsFor }),
    conclude(verdict) {
      conclude(command, verdict, false);
      if (verdict.mayWrite) for (const word of typed) mention(actorOf(command), word);
    },
  });
  conclude(command, SAFE, scope.findings.all.length > foundBefore);
  return output ?? UNKNOWN;
}

function invoke(words: readonly string[], invocation: Invocation): string {
  const { scope, source } = invocation;
  spend(scope.findings, words.length, source.length + (scope.input?.length ?? 0));
  const [program = "", ...args] = words;
  const rule = ruleFor(programName(program)) ?? { verdict: UNLISTED };
  const verdict = byName(program, rule);
  const subject = invocation.standsFor?.name ?? program;
  return apply(rule, args, { ...invocation, words, subject, verdict, form: [program] });
}

/** `./git` may be git, so git's rule applies. It may also be anything else, so it is never safe. */
function byName(program: string, rule: Rule): Verdict {
  if (!isKnown(program)) return ask("is a program that is not known before the line runs");
  return (SYSTEM_PROGRAM.test(program) || WINDOWS_PROGRAM.test(program)) && rule.verdict !== UNLISTED
    ? SAFE
    : UNLISTED;
}

function apply(rule: Rule, words: readonly string[], outer: Judged): string {
  if (words.length === 1 && (words[0] === "--help" || words[0] === "--version")) {
    conclude(outer, outer.verdict, false);
    return UNKNOWN;
  }
  const args = parseArguments(words, rule.subcommands ? { stops: true, flags: "", ...rule } : rule);
  const [first = "", ...rest] = args.operands;
  const subrule = rule.subcommands?.get(first);
  const own = rule.cases?.find(([applies]) => applies(args))?.[1] ?? (subrule ? SAFE : rule.verdict);
  const entered = enter(rule.enters?.(args) ?? [], outer);
  const unclear = isUnclear(rule, args, entered);
  const verdict = gravest(outer.verdict, unclear ? [own, UNCLEAR] : [own]);
  // A word that is not known may be any option. Nor does a subcommand's form cover a danger from in front of it.
  const isOpenEnded = unclear || args.unclear || outer.verdict.class === "destructive-git";
  const risks = subrule ? [first] : (rule.risks ?? optionWords)(args);
  const command = { ...entered, form: isOpenEnded ? undefined : outer.form?.concat(risks) };

  if (subrule) {
    rule.follow?.(callOf(args, command));
    return apply(subrule, rest, { ...command, subject: `${command.subject} ${first}`, verdict });
  }
  conclude(command, verdict, rule.wraps === true);
  touch(rule, args, command, verdict);
  return rule.follow?.(callOf(args, command)) ?? rule.prints ?? UNKNOWN;
}

/** An unknown word matters only to a tool that some option can make unsafe. */
function isUnclear(rule: Rule, args: Arguments, { scope }: Judged): boolean {
  if ((rule.cases ?? rule.writes ?? rule.subcommands ?? rule.flags) === undefined) return false;
  // The shell turns `*` into names, and a file can be named like an option.
  const mayBeOption = (word: string) =>
    /^[*?[]/.test(word) &&
    scope.findings.paths
      .matches(word.split("/")[0] ?? "", cwdOf(scope))
      .some((path) => baseName(path).startsWith("-"));
  return args.unclear || args.operands.some(mayBeOption);
}

function enter(folders: readonly string[], command: Judged): Judged {
  if (folders.length === 0) return command;
  const scope = subshell(command.scope);
  for (const folder of folders) changeFolder(scope, folder);
  return { ...command, scope, shellScope: scope };
}

function conclude(command: Judged, verdict: Verdict, wraps: boolean): void {
  const { scope, subject, words, prefix, form, standsFor } = command;
  const allWords = standsFor ? [...standsFor.spellings.flat(), ...words] : words;
  const cwd = sureCwd(scope);
  const speaksForItself = cwd !== undefined && scope.input === undefined && allWords.every(isSelfContained);
  record(scope.findings, verdict, subject, {
    words,
    cwd: scope.shell.variables.get("PWD")?.value,
    spellings: standsFor?.spellings,
    prefix,
    form,
    transparent: wraps && verdict.class === "safe",
    ...(speaksForItself && { identity: identityOf(["command", cwd, ...allWords]) }),
  });
}

/** `<(…)` becomes `/dev/fd/63`, whatever it holds. */
function isSelfContained(word: string): boolean {
  return isKnown(word) && !word.includes("/dev/fd/");
}

function touch(rule: Rule, args: Arguments, command: Judged, verdict: Verdict): void {
  for (const word of rule.reads?.(args) ?? []) read(actorOf(command), word);
  for (const word of rule.searches?.(args) ?? []) search(actorOf(command), word);
  for (const word of rule.sweeps?.(args) ?? []) sweep(actorOf(command), word, rule.sight?.(args));
  for (const word of rule.erases?.(args) ?? []) erase(actorOf(command), word);
  for (const word of rule.clears?.(args) ?? []) clear(actorOf(command), word);
  for (const word of rule.writes?.(args) ?? []) write(actorOf(command), word, rule.keepsContent);
  for (const word of verdict.mayWrite ? args.words : []) mention(actorOf(command), word);
}

function actorOf({ scope, subject }: Judged): Actor {
  return { findings: scope.findings, cwd: cwdOf(scope), subject };
}

function callOf(args: Arguments, command: Judged): ProgramCall {
  const { scope, shellScope, subject, words, prefix, form, source } = command;
  const { findings } = scope;
  const inner = (from: ShellState): ShellState => ({ ...from, depth: deeper(scope.depth) });
  /** The words in front of `tail`, if the command ends with it. */
  const inFrontOf = (tail: readonly string[]) => {
    const start = words.length - tail.length;
    return tail.every((word, index) => word === words[start + index])
      ? [...command.prefix, ...words.slice(0, start)]
      : [];
  };
  return {
    args,
    source,
    shell: scope.shell.name,
    input: scope.input,
    paths: findings.paths,
    report: (verdict) =>
      record(findings, verdict, subject, verdict.class === "destructive-git" ? { words, prefix, form } : {}),
    useControls: (does) => useControls(actorOf(command), does),
    write: (word) => write(actorOf(command), word),
    erase: (word) => erase(actorOf(command), word),
    cwd: () => cwdOf(scope),
    variable: (name) => valueOf(scope, name),
    assign: (name, value, exported) => assign(shellScope, name, value, exported),
    changeFolder: (folder) => changeFolder(shellScope, folder),
    evaluate: (script) => command.walkScript(script, inner(shellScope)),
    runBuiltin: (tail) =>
      tail.length === 0 ? "" : invoke(tail, { ...command, scope: inner(scope), prefix: inFrontOf(tail) }),
    run(tail, variables = []) {
      const child = inner(subshell(scope));
      for (const [name, value] of variables) assign(child, name, value, true);
      if (tail.length === 0) return "";
      const started = { scope: child, shellScope: child, prefix: inFrontOf(tail), standsFor: undefined };
      return invoke(tail, { ...command, ...started });
    },
    runScript(script, scriptArgs = []) {
      const child = inner(childShell(scope, "bash"));
      setArguments(child, scriptArgs);
      return command.walkScript(script, child);
    },
    runIn(shell, script, folder) {
      const child = inner(childShell(scope, shell));
      if (folder !== undefined) changeFolder(child, folder);
      return command.walkScript(script, child);
    },
  };
}
