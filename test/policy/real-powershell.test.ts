// Our reader and our tables, held against PowerShell's own parser and cmdlets. No line is run.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { parsePowerShell } from "../../src/policy/powershell/parse.ts";
import { commandsIn, wordsOf } from "../../src/policy/shell/written.ts";
import { ALIASES, CMDLETS } from "../../src/policy/tools/windows/index.ts";
import { splitOnSpace } from "../../src/policy/words.ts";
import { WINDOWS_LINES } from "./lines.ts";
import { askPowerShell, differences } from "./real-powershell.ts";
import { POWERSHELL } from "./windows-cases.ts";
import { soup } from "./windows-soup.ts";

const labelled = Object.values(WINDOWS_LINES).flat();
const LINES = [
  ...Object.values(POWERSHELL).flat(),
  ...labelled.flatMap(({ shell, command }) => (shell === "powershell" ? command : [])),
];
const RANDOM = fc
  .sample(soup(6), { seed: 1, numRuns: 1500 })
  .map((text) => `gc ${text}`)
  .filter((line) => parsePowerShell(line, 0).isValid);
const WITH_PARAMETERS = [...CMDLETS.values()].filter(
  ({ name, parameters }) => parameters && name !== "mkdir",
);

let real: ReturnType<typeof askPowerShell>;
beforeAll(() => {
  real = askPowerShell(
    [...LINES, ...RANDOM],
    WITH_PARAMETERS.map(({ name }) => name),
  );
}, 60_000);

test("each line has the commands, words and redirects that the real parser finds", () => {
  expect(real.readings.slice(0, LINES.length).flatMap(({ commands }) => commands).length).toBeGreaterThan(
    600,
  );
  expect(LINES.flatMap((line, at) => differences(line, real.readings[at]!))).toEqual([]);
});

test("random text that we take for valid hides no command", () => {
  const hidden = RANDOM.filter((line, at) => {
    const { isValid, commands } = real.readings[LINES.length + at]!;
    return isValid && commands.length > commandsIn(parsePowerShell(line, 0).tree).filter(isNoMethod).length;
  });
  expect(RANDOM.length).toBeGreaterThan(400);
  expect(hidden).toEqual([]);
});

test("each alias that PowerShell has here means what it does in our table", () => {
  const shared = [...ALIASES].filter(([alias]) => alias in real.aliases);
  expect(shared.length).toBeGreaterThan(60);
  expect(shared).toEqual(shared.map(([alias]) => [alias, real.aliases[alias]]));
});

test("each parameter in our tables is a real one, of the same kind and in the same position", () => {
  const wrong = WITH_PARAMETERS.flatMap(({ name, parameters }) => {
    const { positional, valued = "", switches = "", added } = parameters!;
    const faults = (list: string, fits: (one: (typeof real.parameters)[string][0], at: number) => boolean) =>
      splitOnSpace(list).filter((entry, at) => {
        const spellings = entry.split("|");
        const found = real.parameters[name]!.find((one) => one.spellings[0] === spellings[0]);
        return !found || !fits(found, at) || spellings.some((each) => !found.spellings.includes(each));
      });
    return [
      ...faults(positional, (one, at) => one.positions.includes(at)),
      ...faults(`${valued} ${added?.valued ?? ""}`, (one) => !one.isSwitch),
      ...faults(`${switches} ${added?.switches ?? ""}`, (one) => one.isSwitch),
    ].map((entry) => `${name} -${entry}`);
  });
  expect(wrong).toEqual([]);
});

function isNoMethod(command: Parameters<typeof wordsOf>[0]): boolean {
  return !wordsOf(command)[0]!.endsWith("()");
}
