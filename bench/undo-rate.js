// Undoes one real commit's change to a file under the five later commits to that file, beside `git merge-file`.
// Usage: node bench/undo-rate.js REPOSITORY...   (CASES=200 for each, SEED=1; python3, gofmt and rustfmt on PATH judge syntax)
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { git, LIB, printTable, scratch, seeded } from "./measure.js";
import { parses } from "./parsers.js";

const { openWorkspace } = await import(pathToFileURL(join(LIB, "index.js")).href);
const LATER = 5;
const base = scratch();
const rows = [];
for (const repository of process.argv.slice(2))
  rows.push([basename(resolve(repository)), ...Object.values(await measure(repository))]);
const totals = rows[0].slice(1).map((_, column) => rows.reduce((sum, row) => sum + row[column + 1], 0));
const header = [
  "Repository",
  "Cases",
  "git",
  "keepundo",
  "of which close calls",
  "Already reversed (not counted)",
  "Both",
  "Other bytes than git's",
  "Results whose file parsed",
  "of which no longer parse",
  "of those, flagged as such",
];
printTable([header, ...rows, ["All", ...totals]]);
console.log(`\nkeepundo undid ${(totals[2] / totals[1]).toFixed(2)} times as many as git.`);

async function measure(repository) {
  const tally = {
    cases: 0,
    git: 0,
    ours: 0,
    closeCalls: 0,
    reversed: 0,
    both: 0,
    different: 0,
    parsed: 0,
    broken: 0,
    flagged: 0,
  };
  const all = casesIn(repository);
  const random = seeded(Number(process.env.SEED ?? 1));
  while (tally.cases < Number(process.env.CASES ?? 200) && all.length > 0) {
    const [{ path, ids }] = all.splice(random(all.length), 1);
    const versions = ids.map((id) => git(["-C", repository, "cat-file", "blob", id]));
    if (versions.some((bytes) => bytes.includes(0))) continue;
    const [theirs, ours] = [withGit(versions), await withKeepundo(basename(path), versions)];
    tally.cases++;
    tally.git += Number(Boolean(theirs));
    tally.reversed += Number(ours === "reversed");
    if (!ours?.bytes) continue;
    tally.ours++;
    tally.closeCalls += Number(Boolean(ours.closeCall));
    const parsed = await parses(path, versions.at(-1));
    tally.parsed += Number(parsed);
    if (parsed && !(await parses(path, ours.bytes))) {
      tally.broken++;
      tally.flagged += Number(ours.closeCall === "syntax");
      console.error(`Does not parse (${ours.closeCall ?? "clear"}): ${path} ${ids.join(" ")}`);
    }
    tally.both += Number(Boolean(theirs));
    if (!theirs || theirs.equals(ours.bytes)) continue;
    tally.different++;
    console.error(`Other bytes${ours.closeCall ? " (a close call)" : ""}: ${ids.join(" ")}`);
  }
  return tally;
}

/** Every run of seven successive versions of one file on the main line: before the commit, after it, and five more. */
function casesIn(repository) {
  const log = git([
    "-C",
    repository,
    "log",
    "--first-parent",
    "-m",
    "--reverse",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--format=",
  ]);
  const chains = new Map();
  const cases = [];
  for (const [, before, after, path] of log.toString().matchAll(/^:100\d+ 100\d+ (\w+) (\w+) M\t(.*)$/gm)) {
    if (before === after) continue;
    const chain = chains.get(path)?.at(-1) === before ? chains.get(path) : [before];
    chains.set(path, [...chain, after].slice(-(LATER + 2)));
    if (chains.get(path).length === LATER + 2) cases.push({ path, ids: chains.get(path) });
  }
  return cases;
}

function withGit([before, after, ...later]) {
  const files = Object.entries({ now: later.at(-1), after, before });
  for (const [name, bytes] of files) writeFileSync(join(base, name), bytes);
  try {
    return git(["merge-file", "-p", ...files.map(([name]) => name)], { cwd: base });
  } catch (error) {
    if (error.status > 0 && error.status < 128) return undefined;
    throw error;
  }
}

async function withKeepundo(name, [before, after, ...later]) {
  const folder = join(base, String(Math.random()));
  const file = join(folder, name);
  mkdirSync(folder);
  writeFileSync(file, before);
  const workspace = await openWorkspace(folder, { home: join(base, "home") });
  await workspace.beginTurn({ thread: "commit" });
  writeFileSync(file, after);
  await workspace.endTurn();
  for (const version of later) {
    writeFileSync(file, version);
    await workspace.capture();
  }
  const { result, plan } = await workspace.apply({ request: { verb: "undo", turn: 1, closeCalls: true } });
  await workspace.close();
  if (result === "nothing") return "reversed";
  return result === "refused"
    ? undefined
    : { bytes: readFileSync(file), closeCall: plan.files[0]?.closeCall?.why };
}
