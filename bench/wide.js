// Every command, API route and screen, on a small workspace and on six that are each large in one way.
// Usage: node bench/wide.js [WORD...]   (only workloads with a word in their name; SCALE=1, or 0.1 for the usual size; SEED=1)
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { chromiumPath } from "../scripts/test-programs.js";
import { git, installedHook, keepundo, memoryOf, post, printTable, scratch, time } from "./measure.js";
import { aProject, WORKLOADS } from "./workloads.js";

const [SCALE, SEED] = [Number(process.env.SCALE ?? 1), Number(process.env.SEED ?? 1)];
const PATIENCE = 60_000;
const words = process.argv.slice(2);
const names = Object.keys(WORKLOADS).filter(
  (name) => words.length === 0 || words.some((word) => name.includes(word)),
);

const browser = await chromium.launch({ executablePath: chromiumPath() });
const rows = new Map();
for (const name of names) await measure(name);
await browser.close();
printTable([
  ["Milliseconds", ...names],
  ...Array.from(rows, ([what, cells]) => [what, ...names.map((name) => cells[name] ?? "")]),
]);

async function measure(name) {
  const base = scratch();
  const [folder, home, other] = ["project", "home", "other"].map((each) => join(base, each));
  for (const each of [folder, home, other]) mkdirSync(each);
  writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
  );
  const { path, turns } = await WORKLOADS[name](aProject(folder, home, SEED), SCALE);
  let daemon;
  const note = (what, value) => {
    rows.set(what, { ...rows.get(what), [name]: value });
    const memory = daemon ? ` (at most ${memoryOf(daemon).peak} MB so far)` : "";
    console.error(`${name}: ${what}: ${value}${memory}`);
  };
  const timed = async (what, work) => note(what, await time(work).then(Math.round, () => "refused"));
  const run = (...line) => keepundo(home, folder, ...line);
  const command = (line, what = line) => timed(`\`${what}\``, () => run(...line.split(" ")));
  const call = (method, request) => post(home, method, { folder, request });
  const route = (method, request = {}, what = method) => timed(`API ${what}`, () => call(method, request));
  // A branch that holds all the turns, made without touching the index or HEAD.
  const apart = { cwd: folder, env: { GIT_INDEX_FILE: join(base, "index") } };
  git(["add", "-A"], apart);
  const tree = git(["write-tree"], apart).toString().trim();
  git(
    ["branch", "all", git(["commit-tree", "-p", "main", "-m", "all", tree], apart).toString().trim()],
    apart,
  );

  try {
    await timed("`status`, no daemon yet", () => run("status"));
    daemon = JSON.parse(run("status", "--json")).daemon.pid;
    await timed("`log`, the first time", () => run("log"));
    for (const line of [
      "status",
      "log",
      "diff",
      "events",
      "config",
      "approvals",
      "worktree",
      "explain -- ls",
    ])
      await command(line);
    await command(`diff --turn ${turns}`, "diff --turn");
    await command(`blame ${path}`, "blame");
    await command(`comment ${path} why`, "comment");
    await command("feedback --print");
    await command("checkpoint named", "checkpoint");

    for (const method of [
      "status",
      "overview",
      "diff",
      "comments",
      "actions",
      "uncommitted",
      "nextStep",
      "critiques",
    ])
      await route(method);
    await route("timeline", { after: Math.max(0, turns - 8) });
    await route("diff", { paths: [path], context: 3 }, "diff, one file's lines");
    await route("compare", { head: "all", base: "main" });
    await route("plan", { verb: "undo", preview: true });
    await screens(
      JSON.parse(run("open", "--no-open", "--json")).url,
      folder,
      (await call("status")).threads[0].id,
      timed,
    );

    await command("restore 1 --dry-run");
    await command("rewind 1 --files --dry-run");
    await command(`assign --turn ${turns} --dry-run`, "assign --dry-run");
    await command("fork --dry-run");
    writeFileSync(join(other, "file"), "");
    const hook = installedHook(home, other);
    const hooked = (cwd) => {
      const call_ = {
        cwd,
        session_id: basename(cwd),
        tool_name: "Bash",
        tool_input: { command: "make" },
        tool_use_id: String(performance.now()),
      };
      return time(() =>
        ["PreToolUse", "PostToolUse"].forEach((event) => hook({ ...call_, hook_event_name: event })),
      );
    };
    const hooksDuring = async (what, cwd, pause, start) => {
      const session = { cwd, session_id: basename(cwd) };
      hook({ ...session, hook_event_name: "UserPromptSubmit", prompt: "meanwhile" });
      await hooked(cwd);
      let [worst, over] = [0, false];
      const work = start().then(() => (over = true));
      do worst = Math.max(worst, await sleep(pause).then(() => hooked(cwd)));
      while (!over);
      await work;
      hook({ ...session, hook_event_name: "Stop" });
      note(`Two hooks ${what} meanwhile, worst`, Math.round(worst));
    };
    await command("undo --yes");
    await hooksDuring("elsewhere", other, 50, () =>
      route("apply", { request: { verb: "redo" } }, "apply, a redo"),
    );

    await hooksDuring("in the same workspace", folder, 250, () =>
      route("diff", { thread: "agent", context: 0 }, "diff, all lines, with a tool call every 0.25 s"),
    );

    await command("keep -t agent --all", "keep");
    await command("commit -t agent --yes -m all", "commit");
    await command("run -t agent -- true", "run");
    const id = { thread: "agent", id: "last" };
    await route("beginTurn", { thread: "agent", calls: true });
    await route("beginCall", { ...id, tool: "Bash", command: "make" });
    writeFileSync(join(folder, path), "// more\n", { flag: "a" });
    await route("endCall", id);
    await route("endTurn", { thread: "agent" });
    await command("check");
    await command("gc");
    await command(`forget ${path} --yes`, "forget");
    note("The daemon's peak memory, MB", memoryOf(daemon).peak);
  } finally {
    run("stop");
  }
}

/** From asking for an address until its calls are answered and a frame has been drawn. */
async function screens(url, folder, thread, timed) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const waiting = new Set();
  page.on("request", (request) => request.url().includes("/api/") && waiting.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => waiting.delete(request));
  page.on("framenavigated", () => waiting.clear());
  const settled = async () => {
    const isDrawn = () =>
      new Promise((done) =>
        requestAnimationFrame(() =>
          setTimeout(() => done(document.querySelector("main") && !document.querySelector("p.waiting"))),
        ),
      );
    for (let calm = 0, end = Date.now() + PATIENCE; calm < 2;) {
      if (Date.now() > end) throw new Error(`${page.url()} did not settle.`);
      calm = (await page.evaluate(isDrawn)) && waiting.size === 0 ? calm + 1 : 0;
    }
  };
  await page.goto(url);
  await settled();
  const workspace = new URLSearchParams({ workspace: folder });
  const addresses = {
    Threads: "/",
    Thread: `/thread/${thread}`,
    Review: `/thread/${thread}/diff`,
    Files: `/thread/${thread}/files`,
    Branch: `/branch?${workspace}&head=all&base=main`,
    History: `/history?${workspace}`,
    Settings: `/settings?${workspace}`,
  };
  for (const [name, address] of Object.entries(addresses))
    await timed(`Screen: ${name}`, () => page.goto(new URL(address, url).href).then(settled));
  await page.close();
}
