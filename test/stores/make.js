// Has the built product make a small store with every kind of history in it, for later versions to open.
// Usage: node test/stores/make.js VERSION   (once, as that format is released; never again for an older one)
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openWorkspace } from "../../dist/lib/index.js";

const base = mkdtempSync(join(tmpdir(), "ku-"));
const [root, home, saved] = [
  join(base, "project"),
  join(base, "home"),
  join(import.meta.dirname, process.argv[2]),
];
mkdirSync(saved);
mkdirSync(root);
const write = (name, content) => writeFileSync(join(root, name), content, { mode: 0o644 });
const edit = (from, to) => write("a.txt", readFileSync(join(root, "a.txt"), "utf8").replace(from, to));
write("a.txt", Array.from({ length: 60 }, (_, index) => `line ${index + 1}\n`).join(""));
write("logo.bin", "\0first");
write("old.txt", "old\r\n");
write("private.txt", "private\n");
write(".env", "TOKEN=first-value\n");
const fee = (name, ...lines) =>
  [
    `function ${name}(items) {`,
    `  const ${name}Rate = rateOf("${name}");`,
    ...lines,
    `  return items.length * ${name}Rate;`,
    "}\n",
  ].join("\n");
write("cart.js", fee("post") + fee("tax") + fee("wrap"));
write("format.js", fee("tip"));

const workspace = await openWorkspace(root, { home });
const act = (request) => workspace.apply({ request });
async function turn(thread, prompt, work) {
  await workspace.beginTurn({ thread, prompt, calls: true });
  await workspace.beginCall({ thread, id: prompt, tool: "Bash", command: "make edits" });
  work();
  await workspace.endCall({ thread, id: prompt });
  await workspace.endTurn({ thread });
}

await workspace.checkpoint({ name: "start" });

const tidy = { thread: "tidy" };
await turn("tidy", "followed", () =>
  write("cart.js", fee("post") + fee("tax", "  log('tax')") + fee("wrap")),
);
write("cart.js", fee("post") + fee("tax", '  log("tax");') + fee("wrap"));
await act({ verb: "undo", ...tidy });
await turn("tidy", "revived", () =>
  write("cart.js", fee("post", "  log('post')") + fee("tax") + fee("wrap")),
);
await workspace.comment({ ...tidy, path: "cart.js", new: [3, 3], text: "Needed?" });
write("cart.js", fee("tax") + fee("wrap") + fee("post", '  log("post");'));
await act({ verb: "undo", ...tidy });
await act({ verb: "redo" });
await turn("tidy", "renamed", () => {
  rmSync(join(root, "format.js"));
  write("money.js", fee("tip", "  round(items);"));
});
await workspace.diff(tidy);

await turn("one", "kept", () => edit("line 2\n", "kept\n"));
await act({ verb: "keep", all: true });
await turn("one", "undone", () => edit("line 10\n", "undone\n"));
await act({ verb: "undo" });
await turn("one", "pending", () => {
  edit("line 20\n", "half kept\nhalf pending\n");
  write("logo.bin", "\0second");
  write(".env", "TOKEN=second-value\n");
  rmSync(join(root, "old.txt"));
});
const [{ id }] = (await workspace.diff({ paths: ["a.txt"] })).files[0].hunks;
await act({ verb: "keep", hunks: [id], lines: { path: "a.txt", added: [20], removed: [20] } });
await workspace.comment({ path: "a.txt", new: [21, 21], text: "Why?" });
edit("line 40\n", "mine\n");
write("private.txt", "more private\n");
await turn("two", "another thread", () => edit("line 50\n", "two\n"));
await act({ verb: "fork", thread: "one", turn: 1 });
await workspace.forget({ what: "paths", paths: ["private.txt"], past: true });
const { store } = await workspace.gc();
await workspace.close();

cpSync(join(store.folder, "store.db"), join(saved, "store.db"));
cpSync(join(home, "seal.key"), join(saved, "seal.key"));
const files = readdirSync(root).map((name) => [name, readFileSync(join(root, name), "utf8")]);
writeFileSync(join(saved, "files.json"), `${JSON.stringify(Object.fromEntries(files), null, 2)}\n`);
rmSync(base, { recursive: true });
