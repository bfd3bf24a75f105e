import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Terminal } from "../agents/harness/terminal.ts";
import { CLI } from "../support/project.ts";
import { aTurnWithSaves } from "../support/unsure.ts";

const MINE = "notes\nmine\n";

test.runIf(process.platform === "linux").each([
  ["undo", "leaves them by default", ["Enter"], /Partly undid/, ["a\n", MINE, true]],
  ["rewind --files", "takes them all", ["Down", "Enter"], /Rewound/, ["a\n", "notes\n", false]],
  [
    "undo",
    "takes those picked",
    ["Down", "Down", "Enter", "Down", "Space", "Enter"],
    /Partly undid/,
    ["a\n", MINE, false],
  ],
  ["undo", "can be backed out of", ["C-c"], /Nothing was written/, ["agent\n", MINE, true]],
])("`%s` asks about unsure files in one question, and %s", async (command, _, keys, end, state) => {
  const project = await aTurnWithSaves();
  const words = [process.execPath, CLI, ...command.split(" ")];
  const terminal = new Terminal(
    join(project.base, "tmux"),
    project.root,
    project.env as Record<string, string>,
    words,
  );
  onTestFinished(() => terminal.close());
  await terminal.shows(/NOTES.md[^]*out.txt[^]*2 files may hold your own work/);
  await terminal.press(...keys);
  await terminal.shows(end);
  expect(project.state()).toEqual(state);
});
