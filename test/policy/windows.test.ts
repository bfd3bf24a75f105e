import { describe, expect, test } from "vitest";
import { gitCallsIn } from "../../src/git/calls.ts";
import { whyFileAsks } from "../../src/policy/file-rules.ts";
import { classify, decideCommand, type Policy, type Shell } from "../../src/policy/index.ts";
import { pathsOf } from "../../src/policy/paths.ts";
import { testsIn } from "../../src/policy/test-commands.ts";
import { classes } from "./classes.ts";
import { aMachine, aWindowsMachine } from "./machine.ts";
import { CMD, encoded, POWERSHELL } from "./windows-cases.ts";

const SHOP = "C:/Users/dev/shop/";
const of = (line: string, shell: Shell = "powershell") => classify(line, aWindowsMachine(), shell);
const inShop = (paths: string[]) => paths.map((path) => path.replace(SHOP, ""));

describe("PowerShell", () => classes(POWERSHELL, "powershell"));
describe("cmd", () => classes(CMD, "cmd"));
describe("Git Bash", () =>
  classes(
    {
      safe: ["cmd //c dir", "powershell -c \"echo 'format C:'\"", "tasklist //fi 'pid eq 4'"],
      ask: ["powershell -c 'gc .env'", "pwsh -SettingsFile a -c ls", "cat a.ps1 | pwsh -"],
      "destructive-git": ["cmd //c 'rd /s /q .git'", "echo 'git reset --hard' | powershell -Command -"],
      blocked: ['rm -rf "$USERPROFILE"'],
    },
    "bash",
  ));

test.each<[Shell, string, writes: string[], erases: string[]]>([
  ["powershell", "Set-Content a.txt hi", ["a.txt"], []],
  ["powershell", "sc -Value b.txt src\\a.txt", ["src/a.txt"], []],
  ["powershell", "'-x' | Out-File -Enc utf8 '-a.txt'", ["-a.txt"], []],
  ["powershell", "ni -Path src -Name b.ts -Force", ["src/b.ts"], []],
  ["powershell", "Copy-Item README.md src", ["src/README.md"], []],
  ["powershell", "Move-Item -Dest b.txt a.txt", ["a.txt", "b.txt"], ["a.txt"]],
  ["powershell", "ren src\\index.ts main.ts", ["src/index.ts", "src/main.ts"], ["src/index.ts"]],
  ["powershell", "cd src; Remove-Item -Rec data", ["src/data"], ["src/data"]],
  ["powershell", "gci data -r -Filter *.db | ri", ["data/…/*.db"], ["data/…/*.db"]],
  ["powershell", "[IO.File]::WriteAllText('a.txt', 'b.txt')", ["a.txt"], []],
  ["powershell", "iwr https://example.com -OutFile a.zip", ["a.zip"], []],
  ["cmd", "copy /y a.txt+b.txt c.txt", ["c.txt"], []],
  ["cmd", "echo a 2>>logs\\a.txt >nul", ["logs/a.txt"], []],
  ["cmd", 'rd /s /q "my data"', ["my data"], ["my data"]],
])("%s: %s writes what it names", (shell, line, writes, erases) => {
  const got = of(line, shell);
  expect([inShop(got.writes), inShop(got.erases)]).toEqual([writes, erases]);
});

test.each(["db\\**", ".\\db\\*.sql", "C:\\Users\\dev\\shop\\db\\1.sql", "~\\shop\\db\\**"])(
  "the file rule %s is read with its backslashes",
  (glob) => {
    const why = (path: string) =>
      whyFileAsks(SHOP + path, pathsOf(aWindowsMachine()), { [glob]: false }, false);
    expect(why("db/1.sql")).toContain("matches the rule");
    expect(why("src/1.sql")).toBeUndefined();
  },
);

test.each([
  ["GIT~1\\hooks\\pre-commit", ".git/hooks/pre-commit"],
  ["git~2\\config", ".git/config"],
  ["ENV~1", ".env"],
  ["MCP~1.JSO", ".mcp.json"],
  ["src\\GIT~1\\config", "src/GIT~1/config"],
  ["HUSKY~1\\a", "HUSKY~1/a"],
])("the 8.3 name in %s is taken for %s", (typed, meant) => {
  const machine = aWindowsMachine({ files: [".mcp.json", ".husky/a", "husky~1/a"] });
  expect(inShop(classify(`echo x > ${typed}`, machine, "cmd").writes).at(-1)).toBe(meant);
});

test("to remove GIT~1 is to remove the history", () => {
  expect(of("ri -r -fo GIT~1").class).toBe("destructive-git");
});

test("a reason names the cmdlet, and not the tool that it is lowered to", () => {
  expect(of("ri -r .git").reason).toBe("`Remove-Item` deletes the repository's history.");
});

test("cmd may run a program of the current folder in place of git", () => {
  const machine = aWindowsMachine({ files: ["git.bat"] });
  expect(classify("git status", machine, "cmd").class).toBe("ask");
  expect(classify("git status", machine, "powershell").class).toBe("safe");
});

test("off Windows, cmdlets still take backslashes, and `sort` is the Unix tool", () => {
  const on = (line: string) => classify(line, aMachine(), "powershell");
  expect(on("echo hi > .git\\hooks\\pre-commit").writes).toEqual(["/home/dev/shop/.git/hooks/pre-commit"]);
  expect(on("cat .\\.env").secretReads).toEqual(["/home/dev/shop/.env"]);
  expect(on("sort .env").class).toBe("ask");
  expect(on("Remove-Item -Recurse C:\\").class).toBe("blocked");
});

describe("deciding", () => {
  const decide = (line: string, user: Policy["user"] = {}, grants: string[] = []) =>
    decideCommand(of(line), aWindowsMachine(), { user, thread: "attached", grants: new Set(grants) });

  test.each([
    ["Remove-Item -Recurse -Force .git", "destructive-git"],
    ["Get-Content .env", "secret-read"],
    ["echo hi > .git\\hooks\\pre-commit", "sensitive-file"],
    ["Set-Content .VSCode\\tasks.json. x", "sensitive-file"],
    ["Remove-Item $env:LOCALAPPDATA\\keepundo -Recurse", "controls"],
    ["keepundo.cmd approve --all", "controls"],
    ["Stop-Process -Name keepundo", "controls"],
    ["taskkill /f /im keepundo.exe", "controls"],
  ])("with no settings, %s asks", (line, cause) => {
    expect(decide(line)).toMatchObject({ answer: "ask", cause });
  });

  test.each(["Remove-Item", "remove-item dist", "del", "rm"])("the rule %j covers `del dist`", (rule) => {
    expect(decide("del dist", { deny: [rule] }).answer).toBe("deny");
    expect(decide("del dist", { mode: "auto", allow: [rule] }).answer).toBe("allow");
    expect(decide("del dist; ni a", { mode: "auto", allow: [rule] }).answer).toBe("ask");
    expect(decide("del .git -r", { mode: "auto", allow: [rule] }).answer).toBe("ask");
  });

  test("a rule for a program holds inside other shells, and keeps its case", () => {
    const user = { mode: "auto" as const, allow: ["npm test", "git branch -d"] };
    expect(decide("cmd /c npm test | select -Last 5", user).answer).toBe("allow");
    expect(decide("git branch -D a", user).answer).toBe("ask");
  });

  test("a grant covers the same command and no other", () => {
    const { grants } = decide("Set-Content a.txt one", { mode: "auto" });
    expect(decide("Set-Content a.txt one; gci", { mode: "auto" }, grants).answer).toBe("allow");
    expect(decide("Set-Content a.txt two", { mode: "auto" }, grants).answer).toBe("ask");
  });
});

test.each<[Shell, string]>([
  ["powershell", "cd a; $out = & git.exe -C b merge 'topic' 2>&1"],
  ["powershell", `pwsh -e ${encoded("git merge topic")}`],
  ["cmd", "cd a & GIT merge ^topic"],
  ["bash", "cmd //c 'git merge topic'"],
])("git is found in %s: %s", (shell, line) => {
  expect(gitCallsIn(line, shell)).toMatchObject([{ name: "merge", operands: ["topic"] }]);
});

test.each<[Shell, string, string | undefined]>([
  ["powershell", "$env:CI = 1; & .\\gradlew.bat test", "theirs"],
  ["powershell", "npm.cmd test 2>&1 | Select-Object -Last 9", "nothing"],
  ["powershell", "Write-Host 'npm test'", undefined],
  ["cmd", ".venv\\Scripts\\python.exe -m pytest && echo ok", "success"],
  ["bash", "powershell -Command 'npm test'", "theirs"],
])("tests are found in %s: %s", (shell, line, bearing) => {
  expect(testsIn(line, shell)).toBe(bearing);
});
