// Makes changes as tool calls in the current folder, each followed by a full scan. Prints what those found, and the watcher's state.
import { appendFileSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { openWorkspace } = await import(pathToFileURL(join(process.argv[2], "dist/lib/index.js")));
const workspace = await openWorkspace(".");
const call = { thread: "agent", id: "1" };

/** Wine ignores a rename that changes only case. */
function respell(from, to) {
  renameSync(from, `${from}.moving`);
  renameSync(`${from}.moving`, to);
}

// All are below the top folder, whose birth time Wine moves with each new entry, so that it seems to have been replaced.
const changes = [
  () => appendFileSync("SRC/PART1/FILE1.TXT", "two\n"),
  () => respell("src/Part2/File2.txt", "src/Part2/file2.txt"),
  () => respell("src/Part3", "src/part3"),
  () => appendFileSync("src/part3/File3.txt", "two\n"),
  () => mkdirSync("src/new/deep", { recursive: true }),
  () => appendFileSync("src/new/deep/é.txt", "new\n"),
  () => rmSync("src/Part4", { recursive: true }),
];

const missed = [];
await workspace.beginTurn({ thread: "agent", calls: true });
for (const change of changes) {
  await workspace.beginCall({ ...call, tool: "bash" });
  change();
  await workspace.endCall(call);
  const [{ seq }] = await workspace.events({ limit: 1 });
  await workspace.checkpoint();
  if ((await workspace.events({ after: seq })).length > 1) missed.push(String(change));
}
console.log(JSON.stringify({ missed, capture: (await workspace.status()).capture }));
await workspace.close();
