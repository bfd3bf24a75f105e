import { expect, test } from "vitest";
import { windows } from "../../src/platform/windows.ts";

test.each([
  ["claude-1", "claude-1"],
  ["Jo O'Neil & co", `"Jo O'Neil & co"`],
  ["C:\\my project", '"C:\\my project"'],
  ["D:\\", '"D:\\\\"'],
  ["@a,b", '"@a,b"'],
  ["Jo's $(name)", "'Jo''s $(name)'"],
  ["a”b’", "'a”b’’'"],
])("on Windows, %s is printed as %s", (word, printed) => {
  expect(windows.programs.printedWord(word)).toBe(printed);
});
