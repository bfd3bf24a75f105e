// What `powershell`, `pwsh` and `cmd` are told to run.
import { isKnown, UNKNOWN } from "../words.ts";
import type { Shell } from "./shells.ts";

export interface Launch {
  shell: Shell;
  /** Without this or a `file`, the script comes on standard input. */
  script?: string;
  file?: string;
  folder?: string;
  /** It has an option that is not understood, or that changes how the script is read. */
  isUnclear: boolean;
}

/** Each option of PowerShell with its shortest form, in the order in which they are tried. */
const OPTIONS = `command:c encodedcommand:e ec:ec file:f workingdirectory:wo wd:wd
  executionpolicy:ex ep:ep windowstyle:w outputformat:o of:of inputformat:inp if:if
  noprofile:nop nologo:nol noninteractive:noni noexit:noe login:l sta:sta mta:mta`
  .split(/\s+/)
  .map((option) => option.split(":"));
const TAKES_NO_VALUE = /^(no\w+|login|sta|mta)$/;

export function isLauncher(program: string): boolean {
  return /^(powershell|pwsh|cmd)$/.test(program);
}

export function launchBy(program: string, args: readonly string[]): Launch {
  return program === "cmd" ? ofCmd(args) : ofPowerShell(program, args);
}

function ofPowerShell(program: string, args: readonly string[]): Launch {
  const launch: Launch = { shell: "powershell", isUnclear: false };
  const running = (from: number) => {
    const script = args.slice(from).join(" ");
    return script === "-" ? launch : { ...launch, script };
  };
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const given = /^(?:--?|[/\u2013-\u2015])(\w+)$/.exec(word)?.[1]?.toLowerCase();
    if (given === undefined) return program === "pwsh" ? { ...launch, file: word } : running(index);
    const [option] =
      OPTIONS.find(([name = "", least = ""]) => name.startsWith(given) && given.startsWith(least)) ?? [];
    if (option === "command") return running(index + 1);
    launch.isUnclear ||= option === undefined;
    if (option === undefined || TAKES_NO_VALUE.test(option)) continue;
    const value = args[++index] ?? "";
    launch.isUnclear ||= !isKnown(value);
    if (option === "file") return value === "-" ? launch : { ...launch, file: value };
    if (option === "workingdirectory" || option === "wd") launch.folder = value;
    if (option === "encodedcommand" || option === "ec")
      launch.script = isKnown(value) ? Buffer.from(value, "base64").toString("utf16le") : UNKNOWN;
  }
  return launch;
}

function ofCmd(args: readonly string[]): Launch {
  // Git Bash would take `/c` for a path, so there it is written `//c`.
  const start = args.findIndex((word) => /^(\/\/?[a-z](:\w+)?){0,9}?\/\/?[ckr]/i.test(word));
  const [options = "", glued = ""] = args[start]?.split(/\/[ckr](.*)/is) ?? [];
  const isUnclear = ![...(start < 0 ? args : args.slice(0, start)), options].every((word) =>
    /^(\/*([adqsu]|e:on|v:off)){0,9}\/?$/i.test(word),
  );
  if (start < 0) return { shell: "cmd", isUnclear };
  const [first = "", ...rest] = [...(glued ? [glued] : []), ...args.slice(start + 1)];
  // The shell that starts cmd quotes each word with a space. cmd drops the quotes at the start, unless they hold a path.
  const quoted = (word: string) => (/\s/.test(word) && !word.includes('"') ? `"${word}"` : word);
  const isPath = /^[a-z]:[\\/][^&|<>]*\.(exe|cmd|bat)$/i.test(first);
  return { shell: "cmd", script: [isPath ? quoted(first) : first, ...rest.map(quoted)].join(" "), isUnclear };
}
