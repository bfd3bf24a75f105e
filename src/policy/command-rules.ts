// The user's allow, ask and deny rules. A rule is the first words of a command; `*` is any text in a word.
// An allow rule is read narrowly and the others widely, so that a doubt never lets a command through.
import type { CommandFinding } from "./findings.ts";
import { fits, isKnown, programName } from "./words.ts";

/** The command starts with exactly these words. A rule may spell out its wrappers: `sudo apt-get update`. */
export function allows(rule: string, finding: CommandFinding): boolean {
  return formsOf(rule, finding).some((form) => patternsFor(...form) !== undefined);
}

/** The rule allows the command, and has each word that makes it destructive. A `*` spells out nothing. */
export function spellsOut(rule: string, finding: CommandFinding): boolean {
  const { words, form } = finding;
  const patterns = patternsFor(rule, finding);
  if (!patterns || !form) return false;
  const withoutValue = (word = "") => word.replace(/^(--[^=]+)=.*/s, "$1");
  return words.every(
    (word, index) => !form.includes(word) || withoutValue(patterns[index]) === withoutValue(word),
  );
}

/** If the rule allows the command, its patterns for the command's own words, without those for wrappers. */
function patternsFor(rule: string, { words, prefix }: CommandFinding): string[] | undefined {
  const patterns = wordsOf(rule);
  const starts = (command: readonly string[]) =>
    patterns.every((pattern, index) => fits(pattern, command[index] ?? ""));
  if (words.length === 0) return undefined;
  if (starts(words)) return patterns;
  const hasWrappers = patterns.length > prefix.length && starts([...prefix, ...words]);
  return hasWrappers ? patterns.slice(prefix.length) : undefined;
}

/** The command has these words, whatever path names its program and wherever its options stand. */
export function catches(rule: string, finding: CommandFinding): boolean {
  return formsOf(rule, finding).some(([text, { words }]) => hasWords(text, words, fits));
}

/** The same, if its unknown words turn out badly. */
export function mayCatch(rule: string, finding: CommandFinding): boolean {
  const mayFit = (pattern: string, word: string) => !isKnown(word) || fits(pattern, word);
  return formsOf(rule, finding).some(([text, { words }]) => hasWords(text, words, mayFit));
}

/** A rule may name a command of PowerShell or cmd by any of its spellings, in any case. */
function formsOf(rule: string, finding: CommandFinding): [rule: string, finding: CommandFinding][] {
  const spelled = (finding.spellings ?? []).map((words): [string, CommandFinding] => [
    rule.toLowerCase(),
    { ...finding, words: words.map((word) => word.toLowerCase()) },
  ]);
  return [[rule, finding], ...spelled];
}

function hasWords(rule: string, words: readonly string[], same: typeof fits): boolean {
  const [name = "", ...patterns] = wordsOf(rule);
  const [program, ...args] = words;
  if (program === undefined || !same(programName(name), programName(program))) return false;

  const hasOption = (pattern: string) => args.some((arg) => same(pattern, arg) || isInside(pattern, arg));
  const operands = patterns.filter((pattern) => !isOption(pattern) && pattern !== "*");
  let found = 0;
  for (const [index, arg] of args.entries()) {
    const wanted = operands[found];
    if (wanted === undefined) break;
    if (same(wanted, arg)) found++;
    // A word that follows an option may be its value, as in `git -C api push`.
    else if (!isOption(arg) && !isOption(args[index - 1] ?? "")) return false;
  }
  return found === operands.length && patterns.filter(isOption).every(hasOption);
}

/** `-f` is inside `-uf`, and `--force` inside `--force=yes`. */
function isInside(option: string, arg: string): boolean {
  if (option.startsWith("--")) return arg.startsWith(`${option}=`);
  return (
    /^-[a-z]+$/i.test(arg) && option.length > 1 && option.split("").every((letter) => arg.includes(letter))
  );
}

function isOption(word: string): boolean {
  return word.startsWith("-");
}

/** A rule that was pasted from a web page may have no-break spaces in it. */
function wordsOf(rule: string): string[] {
  return rule.trim().split(/\s+/);
}
