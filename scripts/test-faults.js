// The long run of test/trials. `--seed N` and each size can be given; other words pick test files.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";

const VITEST = join(import.meta.dirname, "../node_modules/vitest/vitest.mjs");

function whole(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, from 1.");
}

const program = new Command("npm run test:faults --")
  .argument("[file...]", "only these parts of test/trials, such as `crowd`")
  .option("--seed <n>", "the same seed makes the same choices", whole, 1)
  .option("--kills <n>", "kills that land inside an operation", whole, 1000)
  .option("--stride <n>", "make every nth write or sync fail", whole, 1)
  .option("--operations <n>", "of eight threads, a person and git", whole, 10_000)
  .option("--rounds <n>", "turns of an attached agent, each then undone", whole, 100)
  .option("--inputs <n>", "for each parser", whole, 10_000)
  .option("-t, --name <pattern>", "only tests with such a name", "")
  .parse();
const { name, ...run } = program.opts();
const files = (program.args.length > 0 ? program.args : [""]).map((file) => `test/trials/${file}`);

const folder = mkdtempSync(join(tmpdir(), "keepundo-faults-"));
const figures = join(folder, "figures");
writeFileSync(figures, "");
const { status } = spawnSync(process.execPath, [VITEST, "run", "--maxWorkers=100%", "-t", name, ...files], {
  stdio: "inherit",
  env: { ...process.env, KEEPUNDO_TEST_FAULTS: JSON.stringify({ ...run, figures }) },
});
console.log(`Seed ${run.seed}${readFileSync(figures, "utf8").split("\n").sort().join("\n")}`);
rmSync(folder, { recursive: true });
process.exitCode = status ?? 1;
