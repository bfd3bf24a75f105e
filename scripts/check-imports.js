// Holds the rule of docs/architecture.md: a part imports only from those before it, types included.
// And only src/platform/ knows which platform it is on.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** The files that lie directly in a folder come after its listed folders. Those in src/ itself and in platform/ come first. */
const PARTS = [
  "ledger",
  "history",
  "policy",
  "store",
  "disk",
  "git",
  "syntax",
  "engine/views",
  "engine/settings",
  "engine/core",
  "engine/recording",
  "engine/reading",
  "engine/committing",
  "engine/acting",
  "engine/upkeep",
  "engine",
  "agents",
  "features/flags",
  "features/diagnostics",
  "features/approvals",
  "features/parts",
  "features/worktrees",
  "features/conversations",
  "features/pull-requests",
  "features/model-review",
  "features/tryouts",
  "library",
  "api",
  "daemon",
  "tui",
  "cli",
  "web",
];

const IMPORT = /\b(?:from|import) ?\(?\s*["`](\.[^"`]+|keepundo)["`](?=\s*[;),]| with)/g;
const ASKS_PLATFORM =
  /\b(process|os)\??\.(platform|type)\b|\[["']platform["']\]|\{[^{}]*\b(platform|type(?= *[,}]))\b[^{}]*\} *(= *process\b(?!\.)|from "(node:)?(os|process)")/;
const ONE_PLATFORM = /platform\/(linux|macos|windows|unix)\.ts"/;

const source = process.argv[2] ?? join(import.meta.dirname, "../src");
const faults = [];
for (const name of readdirSync(source, { recursive: true }).filter((each) => /\.tsx?$/.test(each))) {
  const file = name.replaceAll("\\", "/");
  if (file.includes("/") && !file.startsWith("platform/") && placeOf(file) < 0)
    faults.push(`src/${file} is in no part. Add its folder to PARTS in scripts/check-imports.js.`);
  const text = readFileSync(join(source, name), "utf8");
  if (file !== "platform/index.ts" && ASKS_PLATFORM.test(text))
    faults.push(`src/${file} asks which platform it is on. Add what differs to src/platform/platform.ts.`);
  if (!file.startsWith("platform/") && ONE_PLATFORM.test(text))
    faults.push(`src/${file} imports one platform's file. Import platform/index.ts.`);
  for (const [, path] of text.matchAll(IMPORT)) {
    const target = posix.join(posix.dirname(file), path);
    const place = placeOf(target);
    if (path === "keepundo" || (target.startsWith("../") && target !== "../package.json"))
      faults.push(`src/${file} imports ${path}, which is outside src/.`);
    else if (place > placeOf(file))
      faults.push(`src/${file} imports ${path}, and ${PARTS[place]} comes after it.`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

function placeOf(file) {
  return PARTS.findIndex((part) => file.startsWith(`${part}/`));
}
