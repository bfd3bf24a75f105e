import { type ChildProcess, type StdioOptions } from "node:child_process";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { systemCode } from "../../../fault.ts";
import type { Environment } from "../../../git/repository.ts";
import { platform } from "../../../platform/index.ts";
import { endMarked, TRYOUT_MARK } from "../copy/marks.ts";

/** A program and its arguments, or a line for the shell. */
export type RunCommand = string[] | string;

export interface ProcessOptions {
  cwd: string;
  env: Environment;
  /** `shown` gives the command our own terminal, `aside` puts all its output on our standard error, and `kept` returns the end of it. */
  output: "shown" | "aside" | "kept";
  seconds?: number;
  signal: AbortSignal;
}

export interface Ending {
  exitCode: number;
  /** Set if the command did not end by itself. */
  why?: "time-limit" | "not-started";
  output: string;
}

export const EXIT_CODES = { timeLimit: 124, skip: 125, notExecutable: 126, notFound: 127 } as const;

const KEPT_OUTPUT = 16_000;
/** How long a command is given to clean up after itself. */
const GRACE = 2000;
/** How long output is awaited once the command's processes have ended. */
const LAST_WORDS = 200;
const STREAMS: Record<ProcessOptions["output"], StdioOptions> = {
  shown: "inherit",
  aside: ["ignore", 2, 2],
  kept: ["ignore", "pipe", "pipe"],
};

/** Runs a command as a child of this process. Nothing of its process group outlives it. */
export async function runProcess(command: RunCommand, options: ProcessOptions): Promise<Ending> {
  const { cwd, env, seconds, signal } = options;
  signal.throwIfAborted();
  // A group of its own has no terminal, which a debugger or a shell needs.
  const hasGroup = platform.processes.hasGroups && !(options.output === "shown" && process.stdin.isTTY);
  const [program = "", ...args] = [command].flat();
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd },
    shell: typeof command === "string",
    stdio: STREAMS[options.output],
    detached: hasGroup,
    windowsHide: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  const closed = new Promise((resolve) => child.on("close", resolve));
  const ended = endingOf(child, program);

  const over = new AbortController();
  const limit =
    seconds === undefined ? new Promise(() => {}) : sleep(seconds * 1000, 0, over).catch(() => {});
  const stopped = new Promise((resolve) =>
    signal.addEventListener("abort", resolve, { signal: over.signal }),
  );
  const own = await Promise.race([ended, limit.then(() => undefined), stopped.then(() => undefined)]);
  if (!own) {
    endAll(child, hasGroup, "SIGTERM");
    if (!hasGroup) await endMarked(env[TRYOUT_MARK] ?? "", "SIGTERM");
    await Promise.race([ended, sleep(GRACE, 0, over).catch(() => {})]);
  }
  if (hasGroup || !own) endAll(child, hasGroup, "SIGKILL");
  await ended;
  await Promise.race([closed, sleep(LAST_WORDS, 0, over).catch(() => {})]);
  over.abort();
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  return own
    ? { ...own, output: own.output || output }
    : { exitCode: EXIT_CODES.timeLimit, why: "time-limit", output };
}

function endingOf(child: ChildProcess, program: string): Promise<Ending> {
  return new Promise((resolve) => {
    child.on("exit", (code, name) =>
      resolve({ exitCode: code ?? 128 + (name ? constants.signals[name] : 0), output: "" }),
    );
    child.on("error", (error) => {
      const isMissing = systemCode(error) === "ENOENT";
      const reason = isMissing
        ? `command not found${/\s/.test(program) ? ". A line for the shell needs `sh -c` ahead of it" : ""}`
        : systemCode(error) === "EACCES"
          ? "not executable"
          : error.message;
      const exitCode = isMissing ? EXIT_CODES.notFound : EXIT_CODES.notExecutable;
      resolve({ exitCode, why: "not-started", output: `${program}: ${reason}` });
    });
  });
}

function endAll(child: ChildProcess, hasGroup: boolean, how: NodeJS.Signals): void {
  if (!child.pid) return;
  const isInOurGroup = platform.processes.hasGroups && !hasGroup;
  const isGone = !hasGroup && (child.exitCode !== null || child.signalCode !== null);
  if (isInOurGroup) child.kill(how);
  else if (!isGone) platform.processes.endTree(child.pid, how);
}
