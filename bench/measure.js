// What the benchmarks share: scratch folders, the built package, git, timing and tables.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const LIB = join(import.meta.dirname, "../dist/lib");

/** A folder that goes when the benchmark ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ku-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs git with none of the user's settings. `GIT` names another git program. */
export function git(args, options = {}) {
  const identity = { GIT_AUTHOR_NAME: "bench", GIT_AUTHOR_EMAIL: "bench@example.com" };
  const committer = { GIT_COMMITTER_NAME: "bench", GIT_COMMITTER_EMAIL: "bench@example.com" };
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...identity, ...committer, ...options.env };
  return execFileSync(process.env.GIT ?? "git", args, { maxBuffer: 2 ** 30, stdio: "pipe", ...options, env });
}

export function keepundo(home, folder, ...args) {
  const env = { PATH: process.env.PATH, HOME: home, KEEPUNDO_HOME: home };
  return execFileSync(process.execPath, [join(LIB, "cli.cjs"), ...args], {
    cwd: folder,
    env,
    maxBuffer: 2 ** 30,
    stdio: "pipe",
  });
}

const agent = new Agent({ keepAlive: true, maxSockets: 1 });

/** One call of the daemon's API, over a socket that stays open. */
export function post(home, method, body) {
  return new Promise((resolve, reject) => {
    const options = { socketPath: join(home, "daemon.sock"), path: `/api/${method}`, method: "POST", agent };
    const onResponse = (response) => {
      let text = "";
      response.on("data", (chunk) => (text += chunk));
      response.on("end", () => {
        const { answer, error } = JSON.parse(text.trimEnd().split("\n").at(-1));
        if (error || answer?.result === "refused") reject(new Error(`${method}: ${text}`));
        else resolve(answer);
      });
    };
    request(options, onResponse).on("error", reject).end(JSON.stringify(body));
  });
}

/** Milliseconds. */
export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Megabytes in use and at the peak. Linux only. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name) => Math.round(Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1]) / 1024);
  return { now: field("VmRSS"), peak: field("VmHWM") };
}

/** The same numbers in every run, from 0 up to `limit`. */
export function seeded(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

export function printTable(rows) {
  const cell = (value) =>
    typeof value === "number" && !Number.isInteger(value) ? value.toFixed(value < 10 ? 2 : 1) : value;
  for (const row of [rows[0], rows[0].map(() => "---"), ...rows.slice(1)])
    console.log(`| ${row.map(cell).join(" | ")} |`);
}

/** The command that `setup` gives Claude Code, run through a shell as that agent runs it. */
export function installedHook(home, folder) {
  keepundo(home, folder, "setup", "claude", "--yes");
  const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
  return (payload) => {
    const [{ command }] = hooks[payload.hook_event_name][0].hooks;
    const input = JSON.stringify({ session_id: "bench", cwd: folder, ...payload });
    execFileSync("sh", ["-c", command], { cwd: folder, input, env: { PATH: process.env.PATH, HOME: home } });
  };
}
