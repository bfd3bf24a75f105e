import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PRETTIER } from "../support/prettier.ts";
import { claude } from "./harness/drivers.ts";
import { aSandbox, writeFiles } from "./harness/sandbox.ts";

const BEFORE = "export function ship(order) {\n  return order.id;\n}\n";
const FORMATTED = 'export function ship(order) {\n  console.log("ship");\n  return order.id;\n}\n';

// The usual hook takes the path from its input with jq. Node does that here.
const EDITED_PATH = `node -p 'JSON.parse(fs.readFileSync(0)).tool_input.file_path'`;
const FORMAT = { type: "command", command: `${EDITED_PATH} | xargs ${PRETTIER} --write` };

test("claude: an edit that its hook has formatted is blamed, undone and committed as the turn's", async () => {
  const box = await aSandbox([claude], { "cart.js": BEFORE });
  const settings = JSON.parse(readFileSync(join(box.home, ".claude/settings.json"), "utf8"));
  settings.hooks.PostToolUse.push({ matcher: "Edit|Write", hooks: [FORMAT] });
  writeFiles(box.home, {
    ".claude/settings.json": settings,
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
  });
  await box.run("sh", "-ec", "git add -A && git commit -m first");

  const edit = claude.edit(box.path("cart.js"), "  return", "  console.log('ship')\n  return");
  await box.prompt(claude, "log each shipment", edit);
  expect(box.read("cart.js")).toBe(FORMATTED);
  expect(await box.keepundo("diff")).toContain('\n+  console.log("ship");\n');
  expect(await box.keepundo("blame", "cart.js")).toMatch(/turn 1: log each shipment +2 +console\.log/);

  await box.keepundo("undo", "--yes");
  expect(box.read("cart.js")).toBe(BEFORE);
  await box.keepundo("redo", "--yes");
  expect(box.read("cart.js")).toBe(FORMATTED);

  await box.keepundo("commit", "--turn", "1", "-m", "Log each shipment");
  expect((await box.run("git", "show", "HEAD:cart.js")).stdout).toBe(FORMATTED);
  expect((await box.run("git", "status", "--short")).stdout).toBe("");
  expect((await box.json("diff")).files).toEqual([]);
});
