// How quickly each stated limit refuses, and in how much memory. The daemon's and the command's heaps are capped.
// Usage: node bench/limits.js   (Linux; HEAP=256, in megabytes)
import { spawn, spawnSync } from "node:child_process";
import { existsSync, linkSync, mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, keepundo, LIB, memoryOf, post, printTable, scratch, time } from "./measure.js";

const CAP = `--max-old-space-size=${process.env.HEAP ?? 256}`;
const MB = 2 ** 20;

/** Each fills a folder, and gives the attempt and what its answer must say. */
const LIMITS = {
  "A file over 100 MB": ({ folder, cli }) => {
    sparse(folder, "big.bin", 5000 * MB);
    return [() => cli("blame", "big.bin"), /over the 100 MB limit/];
  },
  "Text over 16 MB": ({ folder, cli }) => {
    writeFileSync(join(folder, "big.txt"), "line\n".repeat(4 * MB));
    return [() => cli("blame", "big.txt"), /over 16 MB/];
  },
  "A workspace over 10 GB": ({ folder, cli }) => {
    for (let file = 0; file < 200; file++) sparse(folder, `file${file}`, 99 * MB);
    return [() => cli("checkpoint"), /more than 10,240 MB/];
  },
  "A workspace over 500,000 files": ({ folder, cli }) => {
    many(folder, 510_000);
    return [() => cli("checkpoint"), /more than 500,000 files/];
  },
  "20,000 files outside git, unasked": ({ folder, home }) => {
    many(folder, 100_000);
    const thread = { agent: "claude", session: "bench" };
    return [
      () => post(home, "beginTurn", { folder, request: { thread } }).then(JSON.stringify),
      /20,000 files/,
    ];
  },
  "A home folder": ({ home, cli }) => [() => cli("checkpoint", "-C", home), /home folder/],
  "A settings file over 1 MB": ({ folder, cli }) => {
    sparse(folder, ".keepundo.json", 1000 * MB);
    return [() => cli("config"), /at most 1 MB/];
  },
  "A request of 200 MB": ({ folder, home }) => {
    sparse(folder, "body", 200 * MB);
    const curl = [
      "-s",
      "--unix-socket",
      join(home, "daemon.sock"),
      "-X",
      "POST",
      "-T",
      "body",
      "http://localhost/api/status",
    ];
    return [() => spawnSync("curl", curl, { cwd: folder }).stdout, /over the 64 MB limit/];
  },
  "A branch of over 20,000 changed files": ({ folder, cli }) => {
    const inGit = (words) => git(words.split(" "), { cwd: folder });
    ["init -q -b main", "commit -q --allow-empty -m first", "checkout -qb work"].forEach(inGit);
    many(folder, 21_000);
    ["add -A", "-c gc.auto=0 commit -qm all"].forEach(inGit);
    return [() => cli("pr", "review", "--base", "main"), /20,000/];
  },
};

const rows = [["Past the limit", "Refused in, ms", "The daemon's peak memory, MB"]];
for (const [name, prepare] of Object.entries(LIMITS)) {
  const base = scratch();
  const [folder, home] = [join(base, "project"), join(base, "home")];
  for (const each of [folder, home]) mkdirSync(each);
  const env = { PATH: process.env.PATH, HOME: home, KEEPUNDO_HOME: home };
  const cli = (...words) =>
    spawnSync(process.execPath, [CAP, join(LIB, "cli.cjs"), ...words, "--json"], { cwd: folder, env }).stdout;
  const [attempt, expected] = prepare({ folder, home, cli });
  const daemon = spawn(process.execPath, [CAP, join(LIB, "daemon.js")], { env, stdio: "inherit" });
  while (!existsSync(join(home, "daemon.sock"))) await sleep(10);
  let answer;
  const spent = await time(async () => (answer = String(await attempt())));
  rows.push([
    name,
    expected.test(answer) ? Math.round(spent) : `not refused: ${answer.slice(0, 200)}`,
    memoryOf(daemon.pid).peak,
  ]);
  keepundo(home, folder, "stop");
}
printTable(rows);

function sparse(folder, name, size) {
  writeFileSync(join(folder, name), "");
  truncateSync(join(folder, name), size);
}

/** As hard links, which are quick to make. */
function many(folder, count) {
  for (let file = 0; file < count; file++) {
    const within = join(folder, `folder${Math.floor(file / 1000)}`);
    if (file % 1000 > 0) linkSync(join(within, "first"), join(within, `file${file}`));
    else {
      mkdirSync(within);
      writeFileSync(join(within, "first"), "text\n");
    }
  }
}
