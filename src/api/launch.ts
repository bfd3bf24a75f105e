import { spawn } from "node:child_process";
import { closeSync, lstatSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { Fault, faultData, systemCode } from "../fault.ts";
import { assertShortEnough, daemonLog, type Places } from "../places.ts";
import { platform } from "../platform/index.ts";
import { daemonEnvironment } from "./daemon-environment.ts";

/** Every built file lies in one folder, so this is right wherever the bundler puts this module. */
const DAEMON_FILE: string = fileURLToPath(new URL("daemon.js", import.meta.url));

/** Set inside the sandboxes of Codex and Claude Code. A daemon started there would be confined for good. */
const SANDBOX_MARKS = ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME"];
/** What Gemini CLI puts in `SANDBOX`: macOS's tool, or the name of its container. Other programs use that variable too. */
const GEMINI_SANDBOX = /^(sandbox-exec|gemini-sandbox|.+-[\da-f]{12}|(gemini-cli-)?sandbox-.+)$/;

/** Left to themselves, V8 and glibc each hold on to several times the memory that the daemon uses. */
const LEAN_FLAGS = ["--max-semi-space-size=8", "--heap-growing-percent=20"];
const LEAN_MALLOC = {
  MALLOC_ARENA_MAX: "1",
  MALLOC_TRIM_THRESHOLD_: "1000000",
  MALLOC_MMAP_THRESHOLD_: "262144",
};

/** Changes whenever the package is installed or built anew, even at the same version. */
export function currentBuild(): string {
  const stats = statSync(DAEMON_FILE, { throwIfNoEntry: false });
  return stats ? `${stats.ino}-${stats.ctimeMs}` : "uninstalled";
}

/** Starts a daemon in the background. If another wins the race, this one leaves by itself. `onFailure` hears of a crash. */
export function launchDaemon(places: Places, onFailure: () => void): void {
  if (SANDBOX_MARKS.some((name) => process.env[name]) || GEMINI_SANDBOX.test(process.env.SANDBOX ?? "")) {
    throw new Fault(
      "no-daemon",
      "keepundo is not running, and is never started inside an agent's sandbox.",
      "Run `keepundo status` in your own terminal.",
    );
  }
  assertShortEnough(places);
  mkdirSync(places.data, { recursive: true, mode: 0o700 });
  const log = openSync(daemonLog(places), "a", 0o600);
  spawn(process.execPath, [...LEAN_FLAGS, DAEMON_FILE], {
    cwd: parse(places.data).root,
    env: { ...daemonEnvironment(places), ...LEAN_MALLOC },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", log, log],
  })
    .on("error", onFailure)
    .on("exit", (code) => code !== 0 && onFailure())
    .unref();
  closeSync(log);
}

/** What to connect to, if a daemon may be listening. */
export function daemonAddress(places: Places): string | undefined {
  assertPrivateSocket(places);
  try {
    return platform.socket.addressOf(places.socket);
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw new Fault(
      "no-daemon",
      `${faultData(error).message}.`,
      "Run keepundo as that user, or set KEEPUNDO_HOME.",
    );
  }
}

/** A socket that had to go to the shared temporary folder is only used if its folder is ours alone. */
export function assertPrivateSocket({ socket, data }: Places): void {
  const folder = dirname(socket);
  const stats = folder === data || !process.getuid ? undefined : lstatSync(folder, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0))
    return;
  throw new Fault(
    "no-daemon",
    `${folder} is open to other users.`,
    "Remove it, or set KEEPUNDO_HOME to a shorter path.",
  );
}
