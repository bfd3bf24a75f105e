// Flags and commits for one large turn, beside `git diff` and `git commit -a` on the same change.
// Usage: node bench/commit.js REPOSITORY   (FILES=300 of its source files each get a line at the end and lose one)
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { git, LIB, printTable, scratch, time } from "./measure.js";

const { openWorkspace } = await import(pathToFileURL(join(LIB, "index.js")).href);
const base = scratch();
const root = join(base, "project");
const inRoot = (...args) => git(["-C", root, ...args]);
git(["clone", "--quiet", resolve(process.argv[2]), root]);
inRoot("config", "user.name", "bench");
inRoot("config", "user.email", "bench@example.com");
const paths = inRoot("ls-files", "-z", "*.c", "*.h", "*.js", "*.ts", "*.py", "*.rs", "*.go")
  .toString()
  .split("\0")
  .slice(0, -1)
  .slice(0, Number(process.env.FILES ?? 300));

const workspace = await openWorkspace(root, { home: join(base, "home") });
await workspace.beginTurn({ thread: "bench" });
for (const path of paths) {
  const lines = readFileSync(join(root, path), "latin1").split("\n");
  writeFileSync(join(root, path), `${lines.toSpliced(lines.length >> 1, 1).join("\n")}changed\n`, "latin1");
}
const rows = [[`${paths.length} changed files`, "ms"]];
const measure = async (name, work) => rows.push([name, await time(work)]);
await measure("End of the turn, with its flags", () => workspace.endTurn());
await measure("First status", () => workspace.status());
await measure("Next status", () => workspace.status());
await measure("diff with lines", () => workspace.diff({ context: 3 }));
await measure("git diff", () => inRoot("diff"));
await workspace.apply({ request: { verb: "keep" } });
await measure("First look for uncommitted lines", () => workspace.uncommitted());
await measure("Next look", () => workspace.uncommitted());
await measure("commit", () => workspace.applyCommit({ request: { verb: "commit" } }));
if (inRoot("status", "--porcelain").length > 0) throw new Error("The commit is not the change.");
await workspace.close();
inRoot("reset", "--quiet", "HEAD^");
await measure("git commit -a", () => inRoot("commit", "--quiet", "-am", "again"));
printTable(rows);
