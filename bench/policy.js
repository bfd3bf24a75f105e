// Times the classifier on the labelled lines, against a real folder, and on the worst lines known. Runs none of them.
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { cpus, homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));
const MB = 1024 * 1024;
const fill = (fragment) => fragment.repeat(Math.floor((MB - 100) / fragment.length));

const LARGE = {
  "over 1 MB": "a".repeat(MB + 1),
  "a 1 MB heredoc": `cat > a.js <<'EOF'\n${fill("run(list[0], { a: 1 });\n")}EOF`,
  "1 MB of Python": `python3 <<'EOF'\n${fill("print(len(rows), 'a')\n")}EOF`,
  "1 MB of commands": fill("cat a;"),
  "1 MB of wrappers": fill("env "),
  "1 MB of unclosed substitutions": fill('"$('),
};

const LARGE_ON_WINDOWS = [
  ["powershell", "a 1 MB here-string", `@'\n${fill("run(list[0], { a: 1 });\n")}'@ | Set-Content a.js`],
  ["powershell", "1 MB of commands", fill("gc a;")],
  ["powershell", "1 MB of unclosed substitutions", fill('"$(')],
  ["powershell", "1 MB of faults", fill(")\n")],
  ["cmd", "1 MB of commands", fill("type a&")],
  ["cmd", "1 MB of brackets", fill("(")],
];

function resolve(path) {
  return existsSync(path) ? realpathSync.native(path) : join(resolve(dirname(path)), basename(path));
}

const context = {
  cwd: root,
  workspace: root,
  home: homedir(),
  ownPaths: [join(homedir(), ".config", "keepundo")],
  isSecret: (path) => basename(path) === ".env",
  resolve,
  entries: (folder) =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(folder, { withFileTypes: true }).map((each) => ({
          name: each.name,
          isFolder: each.isDirectory(),
        }))
      : [],
  isIgnored: () => false,
  list: (folder) =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : undefined,
};

function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

async function bundledPolicy() {
  const folder = mkdtempSync(join(tmpdir(), "keepundo-bench-"));
  const file = join(folder, "policy.mjs");
  try {
    await build({ input: join(root, "src/policy/index.ts"), platform: "node", output: { file } });
    return await import(pathToFileURL(file).href);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const { classify } = await bundledPolicy();
const linesOf = (...names) =>
  names
    .flatMap((name) =>
      readFileSync(join(root, `test/policy/lines/${name}.jsonl`), "utf8")
        .trim()
        .split("\n"),
    )
    .map((line) => JSON.parse(line));
const timeOf = ({ command, shell }) => milliseconds(() => classify(command, context, shell));
const report = (name, time) => console.log(`${name.padEnd(44)}${time.toFixed(3).padStart(10)} ms`);

function reportOn(title, lines) {
  console.log(`${title}: ${lines.length} lines, 20 rounds`);
  report("first line", timeOf(lines[0]));
  const times = Array.from({ length: 20 }, () => lines.map(timeOf))
    .flat()
    .sort((a, b) => a - b);
  report("mean", times.reduce((sum, time) => sum + time) / times.length);
  report("median", times[Math.floor(times.length / 2)]);
  report("99th percentile", times[Math.floor(times.length * 0.99)]);
}

console.log(`Node ${process.versions.node}, ${cpus()[0].model}`);
reportOn("Bash", linesOf("commands", "further", "later", "blind"));
for (const [name, command] of Object.entries(LARGE)) report(name, timeOf({ command }));
reportOn("PowerShell and cmd", linesOf("windows", "windows-later", "windows-blind"));
for (const [shell, name, command] of LARGE_ON_WINDOWS)
  report(`${shell}: ${name}`, timeOf({ command, shell }));
