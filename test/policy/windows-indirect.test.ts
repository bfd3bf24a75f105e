// Commands whose program or arguments reach them by a detour. The lines are data: never run one.
import { describe, expect, test } from "vitest";
import { classify, decideCommand, type Shell } from "../../src/policy/index.ts";
import { classes } from "./classes.ts";
import { aWindowsMachine } from "./machine.ts";

describe("PowerShell", () =>
  classes(
    {
      safe: [
        "$n = 0; gci src | % { $n += $_.Length }; $n",
        "$all = @(); foreach ($f in gci src) { $all += $f.Name }; $all | sort",
        "$seen = @{}; gci src | % { $seen['last'] = $_.Name }; $seen",
        "(Get-Command node).Source",
        "Get-Command node | Select-String node",
        "where.exe git | Select-String cmd",
      ],
      ask: [
        "$p = @{ Path = 'dist'; Recurse = $true }; Remove-Item @p",
        "$p = @{ Path = '.git'; Recurse = $true; WhatIf = $true }; Remove-Item @p",
        "$p = @{ Path = 'C:\\'; Recurse = $true }; $p.Path = 'dist'; Remove-Item @p",
        "$p = @{ Path = 'C:\\'; Recurse = $true }; $p = 'dist'; Remove-Item @p",
        "$p = @{ a = (npm test) }",
        "$a = 'ls'; $a += 'x'; & $a",
        "$a = 'README.md'; $a += '.key'; gc $a",
        "$env:PATH += ';.'; git status",
        "$PSDefaultParameterValues['x'] = 1",
        "$f = gi README.md; $f.IsReadOnly = $true",
        "& (Get-Command git) status",
        "function Clear-Dir($p) { ri $p -r }; Clear-Dir dist",
        "gi README.md | select @{ n = 'Path'; e = { '.env' } } | gc",
        "gi README.md | select @{ n = 'Source'; e = { '.env' } } | % { gc $_.Source }",
        "$c = @{ n = 'Path'; e = { '.env' } }; gi README.md | select $c | gc",
      ],
      "destructive-git": [
        "$p = [ordered]@{ 'Path' = 'dist', '.git'; Recurse = $true }; ri @p -Force",
        "$p = @{ Recurse = $true }; $p['Path'] = '.git'; ri @p",
        "$p = @{ Recurse = $true }; $p.LiteralPath = '.git'; ri @p",
        "$p = @{ Path = '.git' }; if ($all) { $p += @{ Recurse = $true } }; ri @p",
        "$p = @{ FilePath = 'git'; ArgumentList = 'reset', '--hard' }; Start-Process @p",
        "$a = @(); $a += 'clean'; $a += '-fd'; git @a",
        "$a = @('push'); if ($force) { $a += '-f' }; git $a",
        "$c = 'git reset'; $c += ' --hard'; iex $c",
        "$f = gi .git -Force; $f.Attributes = 'Normal'; ri $f -r",
        "function g { git $args }; g clean -fd",
        "function Clear-Dir($p) { ri $p -r -fo }; Clear-Dir .git",
        "function Clear-Dir { param([switch]$Quiet, [string]$Dir) ri $Dir -r }; Clear-Dir -Quiet .git",
        "function Clear-Dir { ri @args }; Clear-Dir -Recurse -Path .git",
        "Set-Alias g git; g reset --hard",
        "& (gcm git.exe -ErrorAction Stop).Path reset --hard",
        "$g = Get-Command git | select -ExpandProperty Source; & $g reset --hard",
        "& (where.exe git | select -First 1) reset --hard",
        "wsl rm -rf /mnt/c/Users/dev/shop/.git",
      ],
      blocked: [
        "$p = @{ Path = $HOME; Recurse = $true }; ri @p",
        "function Clear-Dir($Dir) { ri $Dir -r }; Clear-Dir -d C:\\Windows",
        "wsl rm -rf /mnt/c/Windows",
        "bash -c 'rm -rf /cygdrive/c/Users'",
      ],
    },
    "powershell",
  ));

describe("cmd", () =>
  classes(
    {
      ask: [
        'forfiles /p src /m *.tmp /c "cmd /c del @path"',
        'forfiles /p C:\\Users\\dev /d -30 /c "cmd /c del @file"',
      ],
      "destructive-git": ['forfiles /M .git /C "cmd /c rd /s /q @PATH"'],
      blocked: ['forfiles /p C:\\Users /c "cmd /c rd /s /q @path"'],
    },
    "cmd",
  ));

describe("Bash", () =>
  classes({ "destructive-git": ["$(which git) reset --hard", '"$(command -v git)" clean -fd'] }));

test.each<[Shell, string]>([
  ["powershell", "Remove-Item -Recurse -Force .git"],
  ["powershell", "Get-Content .env"],
  ["powershell", "echo hi > .git\\hooks\\pre-commit"],
  ["cmd", "echo hi > .git\\hooks\\pre-commit"],
  ["powershell", "$p = @{ Path = '.env' }; Get-Content @p"],
  ["powershell", "$p = @{ Path = '.git\\hooks\\pre-commit'; Value = 'hi' }; Set-Content @p"],
  ["powershell", "function Show($file) { gc $file }; Show .env"],
  ["powershell", "switch -File .env { default { $_ } }"],
  ["powershell", "${C:\\Users\\dev\\shop\\.env}"],
  ["powershell", "${C:\\Users\\dev\\shop\\.git\\config} = 'a'"],
])("with no mode picked, %s asks for %j", (shell, line) => {
  const machine = aWindowsMachine();
  const decision = decideCommand(classify(line, machine, shell), machine, { user: {}, thread: "attached" });
  expect(decision.answer).toBe("ask");
});

test("a guessed value counts towards the limit each time that it is used", () => {
  const line = `$a = @(); $a += '${"a".repeat(200_000)}'; ${"echo $a; ".repeat(100)}`;
  expect(classify(line, aWindowsMachine(), "powershell").overLimit).toBeDefined();
});
