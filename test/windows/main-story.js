import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { aMachine } from "./machine.js";

await test("an agent's turn is recorded through its hooks, and undone around the person's edit", async (story) => {
  const machine = aMachine(story, {
    "src/cart.js": "one\r\ntwo\r\nthree\r\nfour\r\nfive\r\n",
    "src/Button.tsx": "button\n",
    ".env": "KEY=secret\n",
  });
  writeFileSync(join(machine.bin, "claude.cmd"), "@exit 0\r\n");
  // With no agent named, setup has to find it on `Path`.
  await machine.keepundo("setup", "--yes");
  async function fire(hook, fields) {
    const line = machine.commandOf(".claude/settings.json", hook);
    const { code, stdout } = await machine.inCmd(line, { session_id: "s", cwd: machine.root, ...fields });
    assert.equal(code, 0);
    return stdout;
  }

  await fire("UserPromptSubmit", { prompt: "Tidy up" });
  const call = { tool_name: "Bash", tool_input: { command: "node tidy.js" }, tool_use_id: "1" };
  await fire("PreToolUse", call);
  machine.write("src/cart.js", "ONE\r\ntwo\r\nthree\r\nfour\r\nfive\r\n");
  // Wine ignores a rename that changes only case, so it goes through a third name.
  renameSync(machine.path("src/Button.tsx"), machine.path("third"));
  renameSync(machine.path("third"), machine.path("src/button.tsx"));
  rmSync(machine.path(".env"));
  await fire("PostToolUse", call);
  assert.match(JSON.parse(await fire("Stop")).systemMessage, /^keepundo: 3 files changed/);

  machine.write("src/cart.js", "ONE\r\ntwo\r\nthree\r\nfour\r\nmine\r\n");
  await machine.keepundo("undo", "--yes", "--unsure");
  assert.equal(machine.read("src/cart.js"), "one\r\ntwo\r\nthree\r\nfour\r\nmine\r\n");
  assert.equal(machine.read(".env"), "KEY=secret\n");
  assert.deepEqual(readdirSync(machine.path("src")), ["Button.tsx", "cart.js"]);

  await machine.keepundo("redo", "--yes");
  assert.equal(machine.read("src/cart.js"), "ONE\r\ntwo\r\nthree\r\nfour\r\nmine\r\n");
  assert.deepEqual(readdirSync(machine.root, { recursive: true }), [
    "src",
    "src\\button.tsx",
    "src\\cart.js",
  ]);
});
