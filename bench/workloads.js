// Workspaces that are each large in one way. `scale` is 1 for ten times the usual size, and the seed picks the text.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, LIB, seeded } from "./measure.js";

const WORDS = "order total item price count user cart tax name index value result limit cache token".split(
  " ",
);

/** Each records its turns in the thread "agent", and gives the path of a file that the last one changed. */
export const WORKLOADS = {
  small: (project) => spread(project, { files: 200, turns: 20, each: 3 }),
  "100,000 files": (project, scale) => spread(project, { files: 100_000 * scale, turns: 20, each: 3 }),
  "5,000 turns": (project, scale) => spread(project, { files: 300, turns: 5000 * scale, each: 2 }),
  "2,000 edits of a file": (project, scale) =>
    spread(project, { files: 1, lines: 2000, turns: 2000 * scale, each: 1 }),
  "50 MB file": (project, scale) =>
    spread(project, { files: 1, lines: 1_160_000 * scale, turns: 3, each: 1 }),
  "5 MB line": (project, scale) =>
    spread(project, { files: 1, lines: 116_000 * scale, turns: 3, each: 1, separator: " " }),
  "20,000-file turn": (project, scale) =>
    spread(project, { files: 20_000 * scale, turns: 1, each: 20_000 * scale }),
};

export function aProject(folder, home, seed) {
  const random = seeded(seed);
  const word = () => WORDS[random(WORDS.length)];
  const line = () => `const ${word()}${random(1e5)} = ${word()}(${word()}.${word()}, ${random(1e4)});`;
  return { folder, home, random, line };
}

/** Commits `files` files on a branch, then has each turn rewrite one line in `each` of them. */
async function spread({ folder, home, random, line }, { files, lines = 40, turns, each, separator = "\n" }) {
  const pathOf = (file) => `src/part${file % 40}/unit${Math.floor(file / 1000)}/file${file}.js`;
  const write = (file, text) => writeFileSync(join(folder, pathOf(file)), `${text.join(separator)}\n`);
  const edited = new Map();
  const picks = Array.from({ length: turns }, () =>
    Array.from({ length: each }, (_, index) => (each === files ? index : random(files))),
  );
  const picked = new Set(picks.flat());
  for (let file = 0; file < files; file++) {
    const text = Array.from({ length: lines }, line);
    mkdirSync(dirname(join(folder, pathOf(file))), { recursive: true });
    write(file, text);
    if (picked.has(file)) edited.set(file, text);
  }
  const inGit = (words) => git(["-c", "gc.auto=0", ...words.split(" ")], { cwd: folder });
  for (const words of ["init -q -b main", "add -A", "commit -qm first", "checkout -qb work"]) inGit(words);

  const { openWorkspace } = await import(join(LIB, "index.js"));
  const workspace = await openWorkspace(folder, { home });
  for (const [turn, chosen] of picks.entries()) {
    await workspace.beginTurn({ thread: "agent", prompt: `Change ${turn + 1}`, calls: true });
    await workspace.beginCall({ thread: "agent", id: String(turn), tool: "Bash", command: "make edits" });
    for (const file of chosen) {
      const text = edited.get(file);
      text[random(text.length)] = line();
      write(file, text);
    }
    await workspace.endCall({ thread: "agent", id: String(turn) });
    await workspace.endTurn({ thread: "agent" });
  }
  await workspace.close();
  return { path: pathOf(picks.at(-1)[0]), turns };
}
