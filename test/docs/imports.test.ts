import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const SCRIPT = join(import.meta.dirname, "../../scripts/check-imports.js");

/** Lints a source tree whose only file, in the engine's core, is this text. */
function lint(text: string) {
  const source = mkdtempSync(join(tmpdir(), "ku-imports-"));
  onTestFinished(() => rmSync(source, { recursive: true }));
  mkdirSync(join(source, "engine/core"), { recursive: true });
  writeFileSync(join(source, "engine/core/a.ts"), text);
  return spawnSync(process.execPath, [SCRIPT, source], { encoding: "utf8" });
}

test.each([
  'import type { A } from "../../features/flags/a.ts";',
  'import "../../features/flags/a.ts";',
  'export * from "../acting/a.ts";',
  "await import(`../../features/flags/a.ts`);",
  'await import(\n  "../../features/flags/a.ts"\n);',
  'import type { Workspace } from "keepundo";',
  'import { link } from "../../../vscode/src/link.ts";',
])("lint refuses an import against the architecture's order: %j", (text) => {
  expect(lint(text)).toMatchObject({ status: 1, stderr: expect.stringContaining("core/a.ts imports") });
});

test.each([
  'if (process.platform === "win32") stop();',
  "const { env, platform } = process;",
  'import { platform } from "node:os";',
  'import os from "node:os";\nos.type();',
  'import { windows } from "../../platform/windows.ts";',
])("lint refuses code outside src/platform/ that knows its platform: %j", (text) => {
  expect(lint(text)).toMatchObject({ status: 1, stderr: expect.stringMatching(/core\/a.ts .* platform/) });
});

test("lint allows an import from an earlier part", () => {
  expect(lint('import { a } from "../../ledger/a.ts";')).toMatchObject({ status: 0, stderr: "" });
});
