// The vocabulary in which the tables are written.
import type { Paths } from "../paths.ts";
import { type Arguments, isAmong, parseArguments, type Syntax } from "../shell/arguments.ts";
import type { Shell } from "../shell/shells.ts";
import type { Sight } from "../sweep.ts";
import { ask, SAFE, type Verdict } from "../verdict.ts";
import { splitOnSpace, UNKNOWN } from "../words.ts";

export type Test = (args: Arguments) => boolean;

/** Picks some of the arguments, such as those that are paths. */
export type Select = (args: Arguments) => readonly string[];

export type Table = ReadonlyMap<string, Rule>;

/** What is known of one tool, or of one of its subcommands. */
export interface Rule extends Syntax {
  /** The first case that applies gives the verdict. */
  cases?: [Test, Verdict][];
  /** The verdict when no case applies and no subcommand is found. */
  verdict: Verdict;
  /** The arguments that make it destructive, or more so, which an allow rule must spell out. By default, every option. */
  risks?: Select;
  subcommands?: Table;
  /** Folders that it changes to before it starts. */
  enters?: Select;
  // The five ways to touch a path are defined in access.ts.
  reads?: Select;
  searches?: Select;
  sweeps?: Select;
  writes?: Select;
  /** It changes only the mode, owner or times of what it `writes`. */
  keepsContent?: true;
  erases?: Select;
  /** Where it deletes some files and spares others. */
  clears?: Select;
  /** Which files it sweeps, if not all. */
  sight?: (args: Arguments) => Sight;
  /** What it prints, as far as that is known, for when another command takes it as arguments. */
  prints?: string;
  /** Its job is to start another command. */
  wraps?: true;
  /** For what data cannot say: follows the commands or the script that it runs. May return what it prints. */
  follow?(call: ProgramCall): string | void;
}

/** One use of a tool, and what a rule can say that it does. Whatever runs something returns its output. */
export interface ProgramCall {
  args: Arguments;
  /** The simple command as it was typed. */
  source: string;
  /** The shell that it was typed in. */
  shell: Shell;
  input: string | undefined;
  paths: Paths;
  cwd: () => string;
  report: (verdict: Verdict) => void;
  useControls: (does: string) => void;
  write: (word: string) => void;
  erase: (word: string) => void;
  /** Starts a program, with further environment variables. */
  run: (words: readonly string[], variables?: [name: string, value: string][]) => string;
  /** Starts a new Unix shell. */
  runScript: (script: string, args?: readonly string[]) => string;
  /** Starts a new shell of any kind, in `folder` if that is given. */
  runIn: (shell: Shell, script: string, folder?: string) => string;
  // The rest is for builtins, which act on the current shell.
  runBuiltin: (words: readonly string[]) => string;
  evaluate: (script: string) => string;
  variable: (name: string) => string;
  assign: (name: string, value: string, exported: boolean) => void;
  changeFolder: (folder: string) => void;
}

/** A key names all the tools that share its rule, with spaces between. */
export function table(rules: Record<string, Rule>): Table {
  return new Map(
    Object.entries(rules).flatMap(([names, rule]) => splitOnSpace(names).map((name) => [name, rule])),
  );
}

/** No argument can make it write, or show a file's content. */
export const HARMLESS: Rule = { verdict: SAFE };

/** What a search for a program prints: its name, in a folder that is not known. */
export function programNamed([name = UNKNOWN]: readonly string[]): string {
  return `${UNKNOWN}/${name}`;
}

export const FINDS_PROGRAM: Rule = { verdict: SAFE, follow: ({ args }) => programNamed(args.operands) };

export function asks(does: string): Rule {
  return { verdict: ask(does) };
}

export function has(options: string): Test {
  return (args) => args.has(options);
}

/** It has no operands, and no options but these. */
export function only(options: string): Test {
  return (args) => args.operands.length === 0 && args.options.every((option) => isAmong(option, options));
}

export function exactly(...lines: string[]): Test {
  return (args) => lines.includes(args.words.join(" "));
}

export function operandsOver(count: number): Test {
  return (args) => args.operands.length > count;
}

export function anOperand(pattern: RegExp): Test {
  return (args) => args.operands.some((operand) => pattern.test(operand));
}

export function not(test: Test): Test {
  return (args) => !test(args);
}

export function both(first: Test, second: Test): Test {
  return (args) => first(args) && second(args);
}

export const operands: Select = (args) => args.operands;

export const lastOperand: Select = (args) => args.operands.slice(-1);

export function operandsFrom(start: number, end?: number): Select {
  return (args) => args.operands.slice(start, end);
}

/** The files of a tool whose first operand is a pattern or a program, unless one of `options` gives that. */
export function operandsAfterScript(options: string): Select {
  return (args) => args.operands.slice(args.has(options) ? 0 : 1);
}

export function valuesOf(options: string): Select {
  return (args) => args.values(options);
}

/** The options as they were written, so `-fd` is one. */
export const optionWords: Select = (args) => args.words.filter((word) => word.startsWith("-"));

/** Those of them that hold one of `options`. */
export function wordsWith(options: string): Select {
  return (args) => optionWords(args).filter((word) => parseArguments([word], {}).has(options));
}

export function operandsLike(pattern: RegExp): Select {
  return (args) => args.operands.filter((operand) => pattern.test(operand));
}

export function when(test: Test, select: Select): Select {
  return (args) => (test(args) ? select(args) : []);
}

export function all(...selects: Select[]): Select {
  return (args) => selects.flatMap((select) => select(args));
}

/** With no path given, the tool works on the current folder. */
export function orHere(select: Select): Select {
  return (args) => (select(args).length > 0 ? select(args) : ["."]);
}
