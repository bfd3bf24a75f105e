// Undoes a real commit's change to a file after it has been formatted, renamed or moved. The right answer is the same
// tidying of the old file. Each case then runs again with a real edit planted in the last save, which must not be lost.
// Usage: node bench/tidyings.js REPOSITORY...   (ruff and gofmt on PATH)
//   CASES=25    for each kind and repository
//   SEED=1
//   KINDS=format,style,file,name,move,extract,wrap,together,successive
//   WAYS=person,agent,reverse   who tidies; in reverse the tidying is the turn, and the person then makes the change
//   CACHE=DIR   keeps the cases, so that the next run need not make them
//   KEEP=DIR    gets every version of each case that did not give the same bytes, or lost its planted edit
//   LIB=DIR     another build's dist/lib
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { printTable } from "./measure.js";
import { casesOf, KINDS } from "./tidyings/cases.js";
import { isLost, judge, play, WAYS, writeFiles } from "./tidyings/play.js";

const { CACHE, KEEP } = process.env;
const sample = { seed: Number(process.env.SEED ?? 1), count: Number(process.env.CASES ?? 25) };
const COLUMNS = {
  cases: "Cases",
  same: "Right",
  layout: "Right but for layout",
  plain: "Of both, with no confirmation",
  wrong: "Wrong",
  wrongCloseCall: "Wrong close call",
  refused: "Refused",
  planted: "Planted edits",
  lost: "Lost",
};

const repositories = process.argv.slice(2);
if (repositories.length === 0) throw new Error("Name one or more git repositories.");
const [kinds, ways] = [chosen("KINDS", KINDS), chosen("WAYS", WAYS)];
const cases = new Map(kinds.map((kind) => [kind, []]));
for (const kind of kinds)
  for (const repository of repositories) cases.get(kind).push(...(await cached(repository, kind)));

const rows = [];
for (const way of ways) {
  for (const kind of kinds) {
    const counted = [];
    for (const each of cases.get(kind)) counted.push(...(await run(each, way, kind)));
    const counts = Object.keys(COLUMNS).map((column) => counted.filter((each) => each === column).length);
    if (counted.length > 0) rows.push([way, kind, ...counts]);
  }
}
const totals = Object.keys(COLUMNS).map((_, column) => rows.reduce((sum, row) => sum + row[column + 2], 0));
printTable([["Way", "Tidying", ...Object.values(COLUMNS)], ...rows, ["All", "", ...totals]]);

/** The columns in which a case counts. */
async function run({ id, pairs, planted }, way, kind) {
  const story = WAYS[way](pairs);
  if (!story) return [];
  const outcome = await play(story);
  const verdict = await judge(story, outcome.files);
  const isPlain = outcome.closeCalls.length === 0;
  const column = verdict === "wrong" && !isPlain ? "wrongCloseCall" : verdict;
  const counted = ["cases", column];
  if (isPlain && (verdict === "same" || verdict === "layout")) counted.push("plain");
  if (verdict !== "same") keep(`${column}/${way}-${kind}-${id}`, story, outcome);
  if (!planted) return counted;

  const edited = { ...story, steps: story.steps.with(-1, { ...story.steps.at(-1), files: planted.files }) };
  const afterEdit = await play(edited);
  if (!(await isLost(planted, afterEdit, story, outcome.files))) return [...counted, "planted"];
  keep(`lost/${way}-${kind}-${id}`, edited, { ...afterEdit, planted: planted.what });
  return [...counted, "planted", "lost"];
}

function keep(name, { start, steps, expected }, { files, ...facts }) {
  if (!KEEP) return;
  const versions = steps.map((step, index) => [`${index + 1}-${step.by}`, step.files]);
  for (const [version, tree] of [["0-start", start], ...versions, ["expected", expected], ["result", files]])
    if (tree) writeFiles(join(KEEP, name, version), tree);
  writeFileSync(join(KEEP, name, "outcome.json"), `${JSON.stringify(facts)}\n`);
}

async function cached(repository, kind) {
  if (!CACHE) return casesOf(repository, kind, sample);
  const file = join(CACHE, `${hash("sha1", resolve(repository)).slice(0, 8)}-${kind}-${sample.seed}.json`);
  const stored = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  if (stored?.count >= sample.count) return stored.cases.slice(0, sample.count);
  const made = await casesOf(repository, kind, sample);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(file, JSON.stringify({ count: sample.count, cases: made }));
  return made;
}

function chosen(variable, table) {
  const names = process.env[variable]?.split(",").filter(Boolean) ?? Object.keys(table);
  const unknown = names.find((name) => !(name in table));
  if (unknown)
    throw new Error(`${variable} has no ${unknown}. Choose from ${Object.keys(table).join(", ")}.`);
  return names;
}
