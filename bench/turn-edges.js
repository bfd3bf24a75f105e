// The installed hooks at a turn's start and end, beside a shadow repository's `add -A` and `write-tree` at the same
// moments, and the daemon's memory at rest. Each tree is copied first.
// Usage: node bench/turn-edges.js FOLDER...   (ROUNDS=21; THINK=2000, the milliseconds that the model takes to answer)
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installedHook, keepundo, median, memoryOf, post, printTable, time } from "./measure.js";
import { copyOf, editor, EDITS, shadow } from "./shadow.js";

const ROUNDS = Number(process.env.ROUNDS ?? 21);
const THINK = Number(process.env.THINK ?? 2000);

for (const source of process.argv.slice(2)) await measure(source);

async function measure(source) {
  const { base, folder, home } = copyOf(source);
  const peer = shadow(folder, join(base, "shadow"), false);
  const { files } = JSON.parse(keepundo(home, folder, "checkpoint", "--json"));
  const { daemon } = JSON.parse(keepundo(home, folder, "status", "--json"));
  const hook = installedHook(home, folder);
  const edit = editor(folder, peer.run("ls-files", "-z").toString().split("\0"));
  const samples = {};
  const sample = async (name, work) => (samples[name] ??= []).push(await time(work));
  const toolOf = (id) => ({ tool_name: "Bash", tool_use_id: id, tool_input: { command: "make edits" } });

  await sleep(5000);
  const fresh = memoryOf(daemon.pid).now;
  for (let round = 0; round < ROUNDS; round++) {
    // Git goes first each time, so that it never shares the machine with an audit.
    await sample("git start", peer.checkpoint);
    await sample("start", () => hook({ hook_event_name: "UserPromptSubmit", prompt: `Turn ${round}` }));
    await sleep(THINK);
    await sample("call", () => hook({ hook_event_name: "PreToolUse", ...toolOf(`call${round}`) }));
    edit();
    hook({ hook_event_name: "PostToolUse", ...toolOf(`call${round}`), tool_response: {} });
    await sleep(THINK);
    await sample("git end", peer.checkpoint);
    await sample("end", () => hook({ hook_event_name: "Stop" }));
    await sleep(THINK);
  }
  for (let round = 0; round < ROUNDS; round++) {
    hook({ hook_event_name: "UserPromptSubmit", prompt: `Hasty turn ${round}` });
    await sample("hasty", () => hook({ hook_event_name: "PreToolUse", ...toolOf(`hasty${round}`) }));
    edit();
    hook({ hook_event_name: "PostToolUse", ...toolOf(`hasty${round}`), tool_response: {} });
    await sample("hasty end", () => hook({ hook_event_name: "Stop" }));
  }
  const [{ turns, pending }] = (await post(home, "status", { folder })).threads;
  if (turns !== 2 * ROUNDS || pending.files < EDITS) throw new Error("The hooks recorded nothing.");
  await sleep(10_000);
  const rested = memoryOf(daemon.pid).now;
  keepundo(home, folder, "stop");

  const row = (name, ...sides) => {
    const [ours, theirs] = sides.map((side) => median(samples[side]));
    return [name, ours, theirs, `${(theirs / ours).toFixed(1)}x`];
  };
  console.log(`\n${files} files.\n`);
  printTable([
    ["Median, ms", "keepundo", "git", "ratio"],
    row("the hook at a turn's start", "start", "git start"),
    row(`the hook at its end, after ${EDITS} edits`, "end", "git end"),
    row(`the first call that may write, ${THINK} ms after the prompt`, "call", "git start"),
    row("that call from a model that answers at once", "hasty", "git start"),
    row("the hook at the end of that model's turn", "hasty end", "git end"),
  ]);
  console.log(
    `\nAt rest the daemon held ${fresh} MB after the first capture, and ${rested} MB after all turns.`,
  );
}
