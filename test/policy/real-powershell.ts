// Asks PowerShell itself. The scripts reach it as data, and only its parser sees them.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parsePowerShell } from "../../src/policy/powershell/parse.ts";
import { textOf, type Word } from "../../src/policy/shell/tree.ts";
import { commandsIn } from "../../src/policy/shell/written.ts";
import { PLAIN_VALUE } from "../../src/policy/words.ts";

/** A word is `null` unless it is a constant. */
interface Reading {
  isValid: boolean;
  commands: { source: string; words: (string | null)[]; writes: (string | null)[] }[];
}

interface Answer {
  readings: Reading[];
  parameters: Record<string, { spellings: string[]; isSwitch: boolean; positions: number[] }[]>;
  aliases: Record<string, string>;
}

export function askPowerShell(scripts: string[], cmdlets: string[]): Answer {
  const file = fileURLToPath(new URL("real-powershell.ps1", import.meta.url));
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const output = execFileSync(process.env.PWSH!, ["-NoProfile", "-NonInteractive", "-File", file], {
    input: JSON.stringify({ scripts, cmdlets }).replace(/[^ -~]/g, escaped),
    env: { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return JSON.parse(output);
}

/** Where our reader and the real one disagree on whether a script is valid, or on its commands, words and redirects. */
export function differences(script: string, real: Reading): string[] {
  const { tree, isValid } = parsePowerShell(script, 0);
  if (isValid !== real.isValid) return [`is ${real.isValid ? "valid" : "not valid"}: ${script}`];
  if (!isValid) return [];
  const commands = commandsIn(tree).filter(({ words }) => !textOf(words[0]!).endsWith("()"));
  const ours = new Map(commands.map((command) => [command.source, command]));
  const sources = new Set(real.commands.map(({ source }) => source));
  const wrong = real.commands.flatMap(({ source, words, writes }) => {
    const command = ours.get(source);
    if (!command) return `is missed: ${source}`;
    const files = command.redirects.flatMap(({ kind, word }) => (kind === "write" ? [word] : []));
    // We take a name with a `$` in it for a program that is not known.
    if (words[0]?.includes("$")) words[0] = null;
    // Behind `--%`, the real tree has one word, which the program takes apart.
    return words.includes("--%") || (agree(command.words, words) && agree(files, writes))
      ? []
      : `has the words ${JSON.stringify(words)}: ${source}`;
  });
  return [
    ...wrong,
    ...[...ours.keys()].filter((each) => !sources.has(each)).map((each) => `is no command: ${each}`),
  ];
}

function agree(ours: Word[], real: (string | null)[]): boolean {
  const spelled = (word: Word) =>
    textOf(word.map((part) => (part.kind === "home" ? { kind: "text", text: "~" } : part))).replace(
      PLAIN_VALUE,
      "",
    );
  return (
    ours.length === real.length && real.every((text, at) => text === null || text === spelled(ours[at]!))
  );
}
