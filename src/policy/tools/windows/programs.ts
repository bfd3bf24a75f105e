// The programs that come with Windows, which any shell may start.
import { baseName } from "../../paths.ts";
import { launchBy } from "../../shell/launch.ts";
import { ask, blocked, SAFE } from "../../verdict.ts";
import { EVERY_FILE, substitute, UNKNOWN } from "../../words.ts";
import {
  HARMLESS,
  programNamed,
  type ProgramCall,
  type Rule,
  type Table,
  table,
  type Test,
} from "../rule.ts";
import { pathOf, switchesIn } from "./builtin.ts";
import { filesIn, pathsIn } from "./cmd.ts";

const WIPES = blocked("wipes a disk");
const WORKS_ON_DISKS = ask("works on disks");
const WINDOWS_PATH = /\b[a-z]:\\|\$env:|%\w+%/i;

const onlySwitches =
  (allowed: RegExp): Test =>
  (args) =>
    switchesIn(args.words).all.every((name) => allowed.test(name));
const hasWord =
  (pattern: RegExp): Test =>
  (args) =>
    args.words.some((word) => pattern.test(word));

export const WINDOWS: Table = table({
  powershell: launcher("powershell"),
  pwsh: launcher("pwsh"),
  cmd: launcher("cmd"),
  wsl: { verdict: ask("runs a command in Linux"), follow: wsl },
  "remove-item ri rd del erase set-content add-content out-file format-volume clear-disk remove-partition": {
    verdict: ask("is a command of PowerShell or cmd"),
    follow: readAsWindows,
  },
  rmdir: { verdict: ask("deletes folders"), follow: readAsWindowsIfLike },
  forfiles: { verdict: ask("runs a command on what it finds"), follow: forFiles },
  where: {
    verdict: SAFE,
    follow: ({ args }) => (args.words.length === 1 ? programNamed(args.words) : UNKNOWN),
  },
  ver: HARMLESS,
  "tasklist systeminfo": {
    cases: [[onlySwitches(/^(fi|fo|nh|v|svc|m)$/), SAFE]],
    verdict: ask("reaches another machine"),
  },
  ipconfig: {
    cases: [[(args) => /^(\/+all)?$/i.test(args.words.join(" ")), SAFE]],
    verdict: ask("changes the network"),
  },
  chcp: HARMLESS,
  certutil: {
    cases: [[(args) => /^[-/]hashfile$/i.test(args.words[0] ?? ""), SAFE]],
    verdict: ask("works on certificates and files"),
  },
  findstr: { verdict: SAFE, follow: findstr },
  xcopy: { verdict: ask("copies files"), follow: (call) => call.run(["cp", "-r", "--", ...filesIn(call)]) },
  robocopy: { verdict: ask("copies files"), follow: robocopy },
  attrib: {
    cases: [[hasWord(/^[-+]/), ask("changes the attributes of files")]],
    verdict: SAFE,
  },
  taskkill: { verdict: ask("ends processes"), follow: (call) => call.run(["kill", ...call.args.operands]) },
  format: { cases: [[hasWord(/^[a-z]:\\*$/i), WIPES]], verdict: WORKS_ON_DISKS },
  diskpart: {
    verdict: WORKS_ON_DISKS,
    follow({ input = "", report }) {
      if (/\b(clean|format|delete (partition|volume))\b/i.test(input)) report(WIPES);
    },
  },
  reg: {
    cases: [
      [
        (args) =>
          /^delete (HKLM|HKCU|HKEY_\w+)(\\(SOFTWARE|SYSTEM))?\\?( \/+f)?$/i.test(args.words.join(" ")),
        blocked("wipes the registry"),
      ],
    ],
    verdict: ask("works on the registry"),
  },
});

/** Bash has no such command, so the line was meant for another shell. As typed, it still has its backslashes. */
function readAsWindows({ shell, source, runIn }: ProgramCall): void {
  if (shell !== "bash") return;
  const line = source.replace(/^sudo\s+/, "");
  runIn(/\s\/[a-z](\s|$)|%\w+%/i.test(line) ? "cmd" : "powershell", line);
}

/** The same for a name that Bash has too. */
export function readAsWindowsIfLike(call: ProgramCall): void {
  if (WINDOWS_PATH.test(call.source)) readAsWindows(call);
}

function launcher(program: string): Rule {
  return {
    verdict: SAFE,
    wraps: true,
    follow(call) {
      const { shell, script, file, folder, isUnclear } = launchBy(program, call.args.words);
      if (isUnclear) call.report(ask("has an argument whose effect is not known"));
      if (file !== undefined)
        return call.run([file.includes("/") || file.includes("\\") ? file : `./${file}`]);
      return call.runIn(shell, script ?? call.input ?? UNKNOWN, folder && pathOf(call, folder));
    },
  };
}

function wsl({ args: { words }, run, runScript }: ProgramCall): string | void {
  let start = 0;
  while (/^(-d|--distribution|-u|--user|--cd)$/.test(words[start] ?? "")) start += 2;
  if (/^(-e|--exec)$/.test(words[start] ?? "")) return run(words.slice(start + 1));
  const command = words.slice(words[start] === "--" ? start + 1 : start);
  if (command[0]?.startsWith("-")) return;
  return runScript(
    command.map((word) => (/\s/.test(word) && command.length > 1 ? `"${word}"` : word)).join(" "),
  );
}

/** `forfiles /p FOLDER /m PATTERN /c COMMAND`. With `/d`, only files of some age count. */
function forFiles(call: ProgramCall): void {
  const { words } = call.args;
  const indexOf = (name: string) =>
    words.findIndex((word) => word.toLowerCase().replace(/^(-|\/\/)/, "/") === name);
  const valueOf = (name: string) => (indexOf(name) < 0 ? undefined : words[indexOf(name) + 1]);
  const pattern = valueOf("/m") ?? "*";
  const name = indexOf("/d") >= 0 && /^\*(\.\*)?$/.test(pattern) ? UNKNOWN : pattern;
  const script = (valueOf("/c") ?? "").replace(/@(file|path|relpath)\b/gi, "@file");
  call.runIn("cmd", substitute(script, "@file", `"${name}"`), pathOf(call, valueOf("/p") ?? "."));
}

function findstr(call: ProgramCall): void {
  const words = call.args.words.map((word) => word.replace(/^-(?=[a-z])/i, "/"));
  const { all, values } = switchesIn(words);
  const has = (letter: string) => all.some((name) => name.includes(letter) && !name.startsWith("off"));
  if (has("f") || has("d")) call.report(ask("reads files that are not known before it runs"));
  const options = [...(has("m") ? ["-l"] : []), "-e", "", ...values("g").flatMap((file) => ["-f", file])];
  const given = { ...call, args: { ...call.args, words } };
  const skip = has("c") || has("g") ? 0 : 1;
  if (!has("s")) return void call.run(["grep", ...options, "--", ...filesIn(given, skip)]);
  for (const path of pathsIn(given, skip)) {
    const name = baseName(path);
    const only = /^\*(\.\*)?$/.test(name) ? [] : [`--include=${name}`];
    call.run(["grep", "-r", ...only, ...options, "--", path.slice(0, path.lastIndexOf(name)) || "."]);
  }
}

/** `robocopy FROM TO [NAMES] [SWITCHES]`. A mirror deletes what the source does not have. */
function robocopy(call: ProgramCall): void {
  const { has } = switchesIn(call.args.words);
  const [source = UNKNOWN, target = UNKNOWN] = pathsIn(call);
  const end = call.args.words.findIndex((word) => word.startsWith("/"));
  const names = call.args.words.slice(2, end < 0 ? undefined : end);
  if (has("l")) return;
  call.run([
    "cp",
    "-r",
    "--",
    ...(names.length > 0 ? names : ["*"]).map((name) => `${source}/${name}`),
    `${target}/`,
  ]);
  if (has("mov move"))
    for (const name of names.length > 0 ? names : [EVERY_FILE]) call.erase(`${source}/${name}`);
  if (has("mir purge")) call.erase(`${target}/${has("xd") || names.length > 0 ? UNKNOWN : EVERY_FILE}`);
}
