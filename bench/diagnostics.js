// Diagnostics on a copy of keepundo's own source, with TypeScript's server: what they add to an edit's hook, and how soon they come.
// Usage: node bench/diagnostics.js   (EDITS=20)
import { appendFileSync, cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installedHook, keepundo, median, printTable, scratch, seeded, time } from "./measure.js";

const EDITS = Number(process.env.EDITS ?? 20);

const base = scratch();
const [folder, home] = [join(base, "project"), join(base, "home")];
const run = (...words) => JSON.parse(keepundo(home, folder, ...words, "--json"));
for (const each of [folder, home]) mkdirSync(each);
for (const name of ["src", "tsconfig.json", "package.json"])
  cpSync(join(import.meta.dirname, "..", name), join(folder, name), { recursive: true });
symlinkSync(join(import.meta.dirname, "../node_modules"), join(folder, "node_modules"));
const files = readdirSync(join(folder, "src/engine"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .sort((a, b) => a.localeCompare(b));
const hook = installedHook(home, folder);
const pick = seeded(1);
let edits = 0;

try {
  hook({ hook_event_name: "UserPromptSubmit", prompt: "go" });
  const untrusted = await rounds(false);
  run("trust");
  const late = await time(traced);
  const waiting = await rounds(true);
  run("config", "set", "diagnostics.waitSeconds", "0");
  traced();
  const notWaiting = await rounds(true);
  printTable([
    ["ms", "Median"],
    ["The hook after an edit, not trusted", median(untrusted.hooks)],
    ["The same, trusted, with `waitSeconds` 0", median(notWaiting.hooks)],
    ["The same, waiting for the errors", median(waiting.hooks)],
    ["From an edit until `status` has its error", median(notWaiting.wholes)],
    [`From \`trust\` until ${EDITS} earlier errors are traced (once)`, late],
  ]);
} finally {
  run("stop");
}

/** Each edit adds one error to a file of the engine. */
async function rounds(isTrusted) {
  const [hooks, wholes] = [[], []];
  for (let round = 0; round < EDITS; round++) {
    const file_path = join(folder, "src/engine", files[pick(files.length)]);
    const call = { tool_name: "Edit", tool_input: { file_path }, tool_use_id: `edit-${++edits}` };
    hook({ hook_event_name: "PreToolUse", ...call });
    appendFileSync(file_path, `missing${edits}();\n`);
    hooks.push(await time(() => hook({ hook_event_name: "PostToolUse", ...call })));
    if (isTrusted) wholes.push(hooks.at(-1) + (await time(traced)));
  }
  return { hooks, wholes };
}

/** Fails unless every error is put down to an edit of its own. */
function traced() {
  const { files: checked } = run("status", "--wait", "300").threads[0].diagnostics;
  const steps = new Set(checked.flatMap(({ problems }) => problems.flatMap(({ cause }) => cause?.seq ?? [])));
  if (steps.size !== edits) throw new Error(`${steps.size} of ${edits} errors were traced.`);
}
