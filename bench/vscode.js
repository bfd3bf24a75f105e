// The extension in real VS Code: its activation, and typing in a file with 1,000 pending hunks.
// npm run package:vscode && node test/vscode/install.js && sh scripts/isolated.sh node bench/vscode.js
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { chromiumPath } from "../scripts/test-programs.js";
import { startCodeServer } from "../test/vscode/code-server.js";
import { keepundo, median, printTable, scratch } from "./measure.js";

const [HUNKS, WINDOWS, BURSTS] = [1000, 5, 8];
const base = scratch();
const [home, project] = [join(base, "home"), join(base, "project")];
for (const folder of [home, project]) mkdirSync(folder);

const text = (word) =>
  Array.from({ length: HUNKS * 10 }, (_, at) => `${at % 10 === 5 ? word : "line"} ${at}\n`).join("");
writeFileSync(join(project, "pending.txt"), text("old"));
writeFileSync(join(project, "plain.txt"), text("new"));
keepundo(home, project, "run", "--", "cp", "plain.txt", "pending.txt");

const server = await startCodeServer(base, { PATH: process.env.PATH, HOME: home, KEEPUNDO_HOME: home });
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  page.setDefaultTimeout(60_000);
  const activations = [];
  for (let count = 0; count < WINDOWS; count++) activations.push(await activation(page));
  printTable([
    ["Activation, ms", "Median", "Slowest"],
    [`${WINDOWS} windows`, median(activations), Math.max(...activations)],
  ]);
  console.log();
  printTable([
    ["Key to frame, ms", "Median", "95th percentile", "Slowest", "CPU of the window for a key"],
    ["10,000 lines, nothing pending", ...(await typing(page, "plain.txt"))],
    ["10,000 lines, 1,000 pending hunks", ...(await typing(page, "pending.txt"))],
  ]);
} finally {
  await browser.close();
  await server.stop();
  keepundo(home, project, "stop");
}

async function quickly(page, typed, shown = typed) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-widget input").fill(typed);
  await page.locator(".quick-input-widget .monaco-list-row").filter({ hasText: shown }).first().click();
}

/** VS Code's own figure: loading the code, and `activate`. */
async function activation(page) {
  await page.goto(`${server.url}?folder=${project}`);
  await page.locator(".statusbar").getByText("1 file pending").waitFor();
  await quickly(page, ">Developer: Show Running Extensions", "Show Running Extensions");
  const time = page
    .locator(".runtime-extensions-editor .extension")
    .filter({ hasText: "keepundo" })
    .locator(".activation-time");
  return Number(/(\d+)ms/.exec(await time.innerText())[1]);
}

/** Bursts of keys in the middle of the file, with pauses of several lengths, so that some keys meet the redrawing. */
async function typing(page, name) {
  await quickly(page, name);
  await page.locator(".view-line").getByText("line 1", { exact: true }).waitFor();
  await quickly(page, ":5003", "5003");
  if (name === "pending.txt")
    await page.locator(".codelens-decoration:visible").getByText("Keep").first().waitFor();
  await page.waitForTimeout(2000);
  await page.evaluate(() => {
    window.delays = [];
    window.noteKey ??= ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp)));
    addEventListener("keydown", window.noteKey, true);
  });
  const meter = await page.context().newCDPSession(page);
  await meter.send("Performance.enable", { timeDomain: "threadTicks" });
  for (let burst = 0; burst < BURSTS; burst++) {
    await page.keyboard.type("some more words\n", { delay: 80 });
    await page.waitForTimeout(150 + 100 * burst);
  }
  const delays = (await page.evaluate(() => window.delays)).sort((a, b) => a - b);
  const { metrics } = await meter.send("Performance.getMetrics");
  await meter.detach();
  const busy = metrics.find((each) => each.name === "TaskDuration").value * 1000;
  return [median(delays), delays[Math.floor(delays.length * 0.95)], delays.at(-1), busy / delays.length];
}
