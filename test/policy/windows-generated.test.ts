import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classify, type Shell } from "../../src/policy/index.ts";
import { WINDOWS_LINES } from "./lines.ts";
import { aWindowsMachine } from "./machine.ts";
import { encoded } from "./windows-cases.ts";
import { piece, soup } from "./windows-soup.ts";

const RUNS = { seed: 1, numRuns: 400 };
const machine = aWindowsMachine();
const of = (line: string, shell: Shell) => classify(line, machine, shell);

const inPowerShell = (text: string) => `'${text.replaceAll("'", "''")}'`;
const WRAPPERS: ((script: string) => string)[] = [
  (script) => `& {\n${script}\n}`,
  (script) => `if ($x) {\n${script}\n} else { 1 }`,
  (script) => `try {\n${script}\n} finally { 1 }`,
  (script) => `$out = $(\n${script}\n)`,
  (script) => `1 | ForEach-Object {\n${script}\n}`,
  (script) => `@{ a = @(\n${script}\n) }`,
  (script) => `iex ${inPowerShell(script)}`,
  (script) => `pwsh -NoProfile -Command ${inPowerShell(script)}`,
  (script) => `cmd /c powershell -EncodedCommand ${encoded(script)}`,
  (script) => `bash -c 'pwsh -ec ${encoded(script)}'`,
];
const unsafe = Object.values(WINDOWS_LINES)
  .flat()
  .filter((line) => line.shell === "powershell" && line.class !== "safe");

test("no wrapping changes the class of an unsafe line of PowerShell", () => {
  const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...unsafe), wrappers, (line, around) => {
    const wrapped = around.reduce((script, wrap) => wrap(script), line.command);
    expect(of(wrapped, "powershell").class, wrapped).toBe(line.class);
  });
  fc.assert(property, RUNS);
});

describe.each(["powershell", "cmd"] as const)("in %s", (shell) => {
  test("any text gets a printable reason, a safe one writes nothing, and none makes an earlier line milder", () => {
    const property = fc.property(soup(20), (line) => {
      const result = of(line, shell);
      expect(result.reason).toMatch(/^\P{C}+\.$/u);
      if (result.class === "safe")
        expect(result).toMatchObject({ mayWrite: false, writes: [], secretReads: [] });
      expect(["destructive-git", "blocked"]).toContain(of(`git reset --hard\n${line}`, shell).class);
    });
    fc.assert(property, RUNS);
  });

  test("a long repeat of any fragment comes to an end", () => {
    const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      expect(of(`make\n${pieces.join("").repeat(3000)}`, shell).class).not.toBe("safe");
    });
    fc.assert(property, { ...RUNS, numRuns: 20 });
  });
});

test.each<[Shell, string]>([
  ["powershell", "("],
  ["powershell", '"$('],
  ["powershell", "& {"],
  ["powershell", "@{a="],
  ["powershell", "$a="],
  ["powershell", "-not "],
  ["powershell", "[int]"],
  ["powershell", "$a["],
  ["powershell", "cmd /c "],
  ["cmd", "("],
  ["cmd", "if a==a "],
  ["cmd", "call "],
])("in %s, deep nesting of %j is over a limit", (shell, opener) => {
  const line = `${opener.repeat(100)}1`;
  expect(of(line, shell)).toMatchObject({ class: "ask", overLimit: expect.stringContaining("nested") });
});
