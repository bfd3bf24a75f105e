// Times the installed hook before a tool call, with and without a decision to make. No command is run.
import { git, installedHook, keepundo, median, printTable, scratch, time } from "./measure.js";

const ROUNDS = 200;
const CALLS = {
  "a search tool, which is neither judged nor recorded": ["Glob", { pattern: "*" }],
  "a command that only reads": ["Bash", { command: "git log --oneline | head -5" }],
  "any other command": ["Bash", { command: "npm test -- --run" }],
  "an edit": ["Edit", { file_path: "a.txt", old_string: "a", new_string: "b" }],
  "a command that asks in the agent's prompt": ["Bash", { command: "git stash drop" }],
};

const [home, folder] = [scratch(), scratch()];
git(["init", "--quiet", folder]);
const hook = installedHook(home, folder);
const times = new Map(Object.keys(CALLS).map((name) => [name, []]));
try {
  hook({ hook_event_name: "UserPromptSubmit", prompt: "Go" });
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, [tool_name, tool_input]] of Object.entries(CALLS)) {
      const call = { tool_name, tool_input, tool_use_id: `${round} ${name}` };
      times.get(name).push(await time(() => hook({ hook_event_name: "PreToolUse", ...call })));
      hook({ hook_event_name: "PostToolUse", ...call });
    }
  }
} finally {
  keepundo(home, folder, "stop");
}
printTable([["The hook before", "Median, ms"], ...[...times].map(([name, all]) => [name, median(all)])]);
