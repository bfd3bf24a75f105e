import fc from "fast-check";
import { expect, test } from "vitest";
import { classify } from "../../src/policy/index.ts";
import { FAMILIES } from "../../src/policy/tools/index.ts";
import { LINES } from "./lines.ts";
import { aMachine } from "./machine.ts";

const RUNS = { seed: 20_270_102, numRuns: 3000 };
const machine = aMachine();
const classOf = (line: string) => classify(line, machine).class;
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

const labelled = Object.values(LINES).flat();
const lineOf = (...classes: string[]) =>
  fc.constantFrom(...labelled.filter((line) => classes.includes(line.class)));

const PREFIXES = [
  "sudo -u root",
  "env A=1",
  "timeout -s KILL 5",
  "nice -n 5",
  "nohup",
  "command",
  "time",
  "xargs",
  "exec",
];

/** Each of these runs the line that it is given. */
const WRAPPERS: ((line: string, level: number) => string)[] = [
  (line) => `( ${line}\n)`,
  (line) => `{ ${line}\n} 2>/dev/null`,
  (line) => `ls && { ${line}\n} | cat`,
  (line) => `if true; then ${line}\nfi`,
  (line) => `for i in 1 2; do ( ${line}\n); done`,
  (line) => `echo "$( ${line}\n)"`,
  (line) => `cat <( ${line}\n)`,
  (line) => `eval ${quoted(line)}`,
  (line) => `echo ${quoted(line)} | sh`,
  (line, level) => `bash <<'END${level}'\n${line}\nEND${level}`,
  (line) => `find . -exec sh -c ${quoted(line.replaceAll("{}", "{''}"))} \\;`,
  (line) => `git -c ${quoted(`alias.x=!${line}\n:`)} x`,
  ...PREFIXES.map((prefix) => (line: string) => `${prefix} bash -c ${quoted(line)}`),
];

const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 4 });
const wrap = (line: string, around: typeof WRAPPERS) =>
  around.reduce((inner, one, level) => one(inner, level), line);

const SYNTAX = [
  "'",
  '"',
  "`",
  "\\",
  "$(",
  "$((",
  "${",
  "(",
  ")",
  "{",
  "}",
  "[[",
  "]]",
  "[",
  "|",
  "&&",
  ";",
  "&",
  "\n",
];
const MORE = [
  "<<E",
  "<<<",
  ">",
  "<(",
  "$X",
  "X=",
  "~",
  "*",
  ",",
  "\0",
  "--",
  "-c",
  "-e",
  "/",
  "..",
  "if",
  "do",
  "f()",
];
const tools = FAMILIES.flatMap((family) => [...family.keys()]);
const token = fc.oneof(
  fc.constantFrom(...SYNTAX, ...MORE),
  fc.constantFrom(...tools),
  fc.string({ unit: "binary" }),
);
const soup = fc
  .array(fc.tuple(token, fc.constantFrom("", " ", " ")), { maxLength: 30 })
  .map((tokens) => tokens.flat().join(""));

test("no wrapping makes an unsafe line safe", () => {
  const property = fc.property(lineOf("ask"), wrappers, ({ command }, around) => {
    expect(classOf(wrap(command, around))).not.toBe("safe");
  });
  fc.assert(property, RUNS);
});

test("no wrapping hides a destructive or blocked line", () => {
  const property = fc.property(lineOf("destructive-git", "blocked"), wrappers, (line, around) => {
    expect(classOf(wrap(line.command, around))).toBe(line.class);
  });
  fc.assert(property, RUNS);
});

test("no wrapping blocks an ordinary line", () => {
  const property = fc.property(lineOf("safe", "ask"), wrappers, ({ command }, around) => {
    expect(["safe", "ask"]).toContain(classOf(wrap(command, around)));
  });
  fc.assert(property, RUNS);
});

test("quoted prose is never a command", () => {
  const property = fc.property(lineOf("ask", "destructive-git", "blocked"), ({ command }) => {
    expect(classOf(`echo ${quoted(command)}`)).toBe("safe");
    expect(classOf(`git commit -m ${quoted(command)}`)).toBe("ask");
  });
  fc.assert(property, { ...RUNS, numRuns: 500 });
});

test("any text gets a class and a printable reason, and a safe one writes nothing", () => {
  const damaged = fc
    .tuple(fc.constantFrom(...labelled), fc.nat(), token)
    .map(
      ([{ command }, at, text]) =>
        command.slice(0, at % command.length) + text + command.slice(at % command.length),
    );
  const property = fc.property(fc.oneof(soup, damaged), (line) => {
    const result = classify(line, machine);
    expect(result.reason).toMatch(/^\P{C}+\.$/u);
    if (result.class === "safe") {
      expect(result).toMatchObject({ mayWrite: false, writes: [], secretReads: [] });
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 10_000 });
});

test("nothing that follows a destructive line makes it milder", () => {
  const property = fc.property(soup, (rest) => {
    expect(["destructive-git", "blocked"]).toContain(classOf(`git reset --hard\n${rest}`));
  });
  fc.assert(property, RUNS);
});

test("a long repeat of any fragment comes to an end", () => {
  const fragment = fc.array(fc.constantFrom(...SYNTAX, ...MORE, " ", "env "), { minLength: 1, maxLength: 4 });
  const property = fc.property(fragment, (tokens) => {
    expect(classOf(`make ${tokens.join("").repeat(10_000)}`)).not.toBe("safe");
  });
  fc.assert(property, { ...RUNS, numRuns: 60 });
});
