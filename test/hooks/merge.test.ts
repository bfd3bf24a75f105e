import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import type { Handler } from "../../src/agents/adapter.ts";
import { emptyContainers, withHandlers } from "../../src/agents/setup/merge.ts";

const ours = (hook: string): Handler => ({
  type: "command",
  command: `sh '/data/keepundo-hook' claude ${hook}`,
});
const handlers = { Stop: ours("Stop"), PreToolUse: ours("PreToolUse") };
const theirs = { type: "command", command: "say done" };

const path = "settings.json";
const install = (text: string) => withHandlers({ path, text }, handlers, []);
const uninstall = (text: string, original = "{}") =>
  withHandlers({ path, text }, {}, emptyContainers({ path, text: original }));

function read(text: string, allowTrailingComma = true) {
  const errors: never[] = [];
  const value = parse(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma });
  expect(errors).toEqual([]);
  return value;
}

test("our hooks go last, in the file's own layout, and comments stay on their lines", () => {
  const before = `{
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "command": "say done" }] } // mine
\t\t]
\t}
}
`;
  expect(withHandlers({ path, text: before }, { Stop: ours("Stop") }, [])).toBe(`{
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "command": "say done" }] }, // mine
\t\t\t{
\t\t\t\t"hooks": [
\t\t\t\t\t{
\t\t\t\t\t\t"type": "command",
\t\t\t\t\t\t"command": "sh '/data/keepundo-hook' claude Stop"
\t\t\t\t\t}
\t\t\t\t]
\t\t\t}
\t\t]
\t}
}
`);
});

test("whatever the layout: theirs stay, a second setup changes nothing, and removal gives back the bytes", () => {
  const groups = fc.array(fc.constant({ matcher: "Bash", hooks: [theirs] }), { maxLength: 2 });
  const hooks = fc.dictionary(fc.constantFrom("Stop", "PreToolUse", "Notification"), groups);
  const settings = fc.record({ model: fc.constant("é"), hooks, env: fc.constant({}) }, { requiredKeys: [] });
  const layout = fc.record({
    indent: fc.constantFrom("", "  ", "    ", "\t"),
    eol: fc.constantFrom("\n", "\r\n"),
    bom: fc.constantFrom("", "\uFEFF"),
    comment: fc.constantFrom("", " // a, ] comment", " /* { */"),
    trailingCommas: fc.boolean(),
  });
  const property = fc.property(settings, layout, (value, { indent, eol, bom, comment, trailingCommas }) => {
    const json = `${JSON.stringify(value, null, indent)}\n`;
    const commas = trailingCommas ? json.replace(/(?<=[^[{\s])(?=\n\s*[\]}])/g, ",") : json;
    const before = bom + commas.replaceAll("\n", comment + eol);
    const after = install(before);

    const added = (hook: "Stop" | "PreToolUse") => [...(value.hooks?.[hook] ?? []), { hooks: [ours(hook)] }];
    const expected = {
      ...value,
      hooks: { ...value.hooks, Stop: added("Stop"), PreToolUse: added("PreToolUse") },
    };
    expect(read(after, trailingCommas)).toEqual(expected);
    expect(after.replaceAll(eol, "")).not.toMatch(/[\r\n]/);
    expect(install(after)).toBe(after);
    expect(uninstall(after, before)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

describe("after the user has edited the file", () => {
  test.each([
    ["a hook after ours", [{ hooks: [ours("Stop")] }, { hooks: [theirs] }]],
    ["a handler in our group", [{ hooks: [ours("Stop"), theirs] }]],
    ["a copy of ours", [{ hooks: [ours("Stop")] }, { hooks: [theirs, ours("Stop")] }]],
  ])("removal leaves %s", (_, Stop) => {
    const left = { hooks: { Stop: [{ hooks: [theirs] }] } };
    expect(uninstall(JSON.stringify({ hooks: { Stop } }, null, 2))).toBe(JSON.stringify(left, null, 2));
    expect(uninstall(JSON.stringify({ hooks: { Stop } }))).toBe(JSON.stringify(left));
  });

  test("a comment ahead of ours does not swallow what follows", () => {
    const text = `{"hooks": {"Stop": [ // ours\n${JSON.stringify({ hooks: [ours("Stop")] })}, {"hooks": []}]}}`;
    expect(read(uninstall(text))).toEqual({ hooks: { Stop: [{ hooks: [] }] } });
  });

  test("hooks of an older setup are replaced, and a script with a like name is not ours", () => {
    const old = { type: "command", command: "sh '/elsewhere/keepundo-hook' claude Gone" };
    const alike = { hooks: [{ type: "command", command: "~/bin/keepundo-hook.sh" }] };
    const { hooks } = read(install(JSON.stringify({ hooks: { Gone: [{ hooks: [old] }], Stop: [alike] } })));
    expect(hooks).toEqual({
      Stop: [alike, { hooks: [ours("Stop")] }],
      PreToolUse: [{ hooks: [ours("PreToolUse")] }],
    });
  });
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', "line 3: comma expected"],
  ['{\r\n  "hooks": []\r\n}', 'line 2: "hooks" should be an object'],
  ['{"hooks": {\n"Stop": {}}}', 'line 2: "Stop" should be an array'],
  ["\n[]", "line 2: an object was expected"],
])("a file that cannot be used is refused with its line: %j", (text, message) => {
  expect(() => install(text)).toThrow(`settings.json, ${message}`);
});
