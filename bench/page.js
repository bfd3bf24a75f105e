// The review page beside difit, from the command to a readable diff, and how the page then answers.
// Usage: node bench/page.js [WORD]   (only changes with the word in their name; ROUNDS=5; DIFIT=latest)
// DIFIT is a version to install into a temporary folder, the folder of a built difit, or none. DIFIT_NODE is the Node that runs it.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve as absolute } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { chromiumPath } from "../scripts/test-programs.js";
import { git, median, printTable, scratch, time } from "./measure.js";
import { CASES, MARK, recorded } from "./review-shapes.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const PRESSES = 10;
const PATIENCE = 180_000;
/** A round of difit that takes longer is not repeated. */
const ONCE_IS_ENOUGH = 20_000;
const difit = process.env.DIFIT === "none" ? undefined : difitIn(difitFolder());
const browser = await chromium.launch({
  executablePath: chromiumPath(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"],
});
const opening = [["Open, ms", "keepundo", "keepundo, no daemon yet", `difit ${difit?.version ?? "not run"}`]];
const answering = [
  [
    "Use, ms",
    "Next, median",
    "worst",
    "Keep, median",
    "worst",
    "Keep stored, median",
    "Longest scroll task",
    "Heap, MB",
  ],
];
for (const each of CASES.filter(({ name }) => name.includes(process.argv[2] ?? ""))) await measure(each);
await browser.close();
printTable(opening);
console.log();
printTable(answering);

async function measure(shape) {
  const { folder, run } = recorded(shape);

  const ours = () => run("open", "--no-open").url;
  const [warm, cold, theirs] = [[], [], []];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      warm.push(await timeToRead(ours));
      run("stop");
      cold.push(await timeToRead(ours));
      if (difit && theirs.every((spent) => spent < ONCE_IS_ENOUGH)) theirs.push(await timeDifit(folder));
    }
    opening.push([
      shape.name,
      ...[warm, cold, theirs].map((times) => (times.length > 0 ? Math.round(median(times)) : "")),
    ]);
    answering.push([shape.name, ...(await use(ours(), shape.files > 1 ? ["j", "a"] : ["n", "y"]))]);
  } finally {
    run("stop");
  }
}

function difitFolder() {
  if (process.env.DIFIT && existsSync(join(process.env.DIFIT, "package.json")))
    return absolute(process.env.DIFIT);
  const folder = scratch();
  const words = [
    "install",
    "--ignore-scripts",
    "--silent",
    "--prefix",
    folder,
    `difit@${process.env.DIFIT ?? "latest"}`,
  ];
  execFileSync("npm", words, { stdio: "inherit" });
  return join(folder, "node_modules/difit");
}

function difitIn(folder) {
  const { version, bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { version, cli: join(folder, bin.difit) };
}

/** As `git diff | difit`, the one form that needs no terminal. */
async function timeDifit(folder) {
  let server;
  const start = () =>
    new Promise((resolve, reject) => {
      server = spawn(
        process.env.DIFIT_NODE ?? process.execPath,
        [difit.cli, "-", "--no-open", "--host", "127.0.0.1"],
        { cwd: folder },
      );
      server.stdin.end(git(["diff"], { cwd: folder }));
      server.stdout.on("data", (text) => /http:\S+/.test(text) && resolve(/http:\S+/.exec(text)[0]));
      server.on("exit", () => reject(new Error("difit ended before it gave an address.")));
    });
  return timeToRead(start).finally(() => server?.kill("SIGKILL"));
}

async function blankPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(PATIENCE);
  return page;
}

/** From starting the command, with a blank tab ready, until a frame with a changed line has been drawn. */
async function timeToRead(start) {
  const page = await blankPage();
  const spent = await time(async () => show(page, await start()));
  await page.close();
  return spent;
}

async function show(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  await page.evaluate(async (mark) => {
    while (!document.body?.textContent.includes(mark)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }, MARK);
}

async function use(url, [next, keep]) {
  const page = await blankPage();
  await show(page, url);
  await sleep(500);
  const [moves, keeps, stored] = [[], [], []];
  for (let count = 0; count < PRESSES; count++) moves.push(await timeToAnswer(page, next));
  for (let count = 0; count < PRESSES; count++) {
    const applied = time(() => page.waitForResponse("**/api/apply"));
    keeps.push(await timeToAnswer(page, keep));
    stored.push(await applied);
  }
  const longest = await scrollThrough(page);
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await page.close();
  const spread = (times) => [median(times), Math.max(...times)].map(Math.round);
  return [...spread(moves), ...spread(keeps), Math.round(median(stored)), longest, usedSize / 1e6];
}

/** From the key going down until a frame has been drawn in which the lines of another hunk are marked. */
async function timeToAnswer(page, key) {
  await page.evaluate(() => {
    const marked = () => document.querySelector(".line[data-current]")?.textContent;
    const before = marked();
    window.answered = new Promise((resolve) =>
      addEventListener("keydown", resolve, { once: true, capture: true }),
    ).then(async ({ timeStamp }) => {
      do await new Promise(requestAnimationFrame);
      while (!marked() || marked() === before);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - timeStamp;
    });
  });
  await page.keyboard.press(key);
  const spent = await page.evaluate(() => window.answered);
  await sleep(400);
  return spent;
}

/** 200 steady frames, then 200 jumps that span the whole diff. The browser reports only tasks over 50 ms. */
function scrollThrough(page) {
  return page.evaluate(async () => {
    const tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
    const list = document.querySelector(".diff");
    for (let step = 0; step < 400; step++) {
      list.scrollTop = step < 200 ? step * 120 : (list.scrollHeight * (step - 199)) / 200;
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, step < 200 ? 0 : 30)));
    }
    return tasks.length > 0 ? Math.round(Math.max(...tasks.map(({ duration }) => duration))) : "under 50";
  });
}
