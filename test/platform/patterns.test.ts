// Patterns in the settings, as people write them on Windows.
import { expect, test, vi } from "vitest";
import { matcherOf } from "../../src/disk/rules.ts";
import { linesFor } from "../../src/engine/settings/patterns.ts";

vi.mock(import("../../src/platform/index.ts"), async (original) => {
  const { platform } = await original();
  return { platform: { ...platform, files: { ...platform.files, foldsCase: true } } };
});

function covers(patterns: string[], path: string, separator = "\\"): boolean {
  return matcherOf(patterns.flatMap((each) => linesFor(each, ["C:\\my shop"], separator))).ignores(path);
}

test.each([
  "keys\\prod.pem",
  "keys\\*.pem",
  "keys\\",
  ".\\keys",
  "**\\prod.pem",
  "C:\\my shop\\keys\\prod.pem",
  "c:/My Shop/keys",
  "prod\\.pem",
])("%s covers keys/prod.pem and no other file", (pattern) => {
  expect([covers([pattern], "keys/prod.pem"), covers([pattern], "src/a.ts")]).toEqual([true, false]);
});

test("an exception and an escaped bracket keep their meaning", () => {
  expect(covers(["*.pem", "!.\\keys\\test.pem"], "keys/test.pem")).toBe(false);
  expect(covers(["app\\pages\\a\\[1\\].ts"], "app/pages/a[1].ts")).toBe(true);
});

test("a folder beside the workspace is not taken for it", () => {
  expect(covers(["C:\\my shop2\\keys"], "keys/prod.pem")).toBe(false);
});

test("a full path covers a single file, whose workspace is the drive", () => {
  expect(linesFor("C:\\Users\\jo\\notes.txt", ["C:\\"], "\\")).toEqual(["/Users/jo/notes.txt"]);
});

test("where names are parted by slashes, a backslash only escapes", () => {
  expect(covers(["keys\\*"], "keys/prod.pem", "/")).toBe(false);
});
