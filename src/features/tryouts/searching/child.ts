import { once } from "node:events";
import { parse } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type { FaultData } from "../../../fault.ts";
import { platform } from "../../../platform/index.ts";
import type { RunNews } from "../running/tester.ts";
import type { Bisection } from "../views.ts";
import type { SearchEnd } from "./search.ts";

/** How keepundo's command line is started. */
export interface CliLaunch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

interface ChildOptions extends CliLaunch {
  signal: AbortSignal;
  onRun: (news: RunNews) => void;
  /** Any other line that it says. */
  onRemark: (line: string) => void;
}

/** How long it is given to end the check's processes and tidy the copy. Whatever it leaves, the next command removes. */
const GRACE = 15_000;

/**
 * Runs `keepundo bisect` as a child of this process, until it has ended. It is given no command, so it runs only the project's check.
 * It stops when its input closes, and so also when this process dies, however that comes about.
 */
export async function bisectInChild(root: string, options: ChildOptions): Promise<SearchEnd> {
  const { program, args, env, signal, onRun, onRemark } = options;
  // Only now, since the extension would load it as each window opens.
  const { default: spawn } = await import("cross-spawn");
  if (signal.aborted) return {};
  const child = spawn(program, [...args, "bisect", "-C", root, "--json", "--progress", "--attached"], {
    // Not in the project: Windows looks for a program in the current folder first.
    cwd: parse(root).root,
    env,
    // A Ctrl+C that is meant for the user's editor must not reach it.
    detached: platform.processes.hasGroups,
    windowsHide: true,
  });
  const { stdin, stdout, stderr } = child;
  if (!stdout || !stderr) throw (await once(child, "error"))[0];
  let lastRemark = "";
  createInterface(stderr).on("line", (line) => {
    const news = objectIn<RunNews>(line);
    if (news) onRun(news);
    else if (line.trim()) onRemark((lastRemark = stripVTControlCharacters(line).replace(/^keepundo: /, "")));
  });
  signal.addEventListener("abort", () => {
    stdin?.destroy();
    setTimeout(() => child.kill("SIGKILL"), GRACE).unref();
  });
  const [said] = await Promise.all([text(stdout), once(child, "close")]);
  if (signal.aborted) return {};
  const answer = objectIn<Bisection | { error: FaultData }>(said);
  if (!answer) {
    const message = `The search ended without an answer. ${lastRemark}`.trim();
    return { fault: { code: "failed", message, hint: "`keepundo bisect` in a terminal says more." } };
  }
  if ("error" in answer) return { fault: answer.error };
  // The command line says `null` for what is missing.
  return { found: { ...answer, thread: answer.thread ?? undefined, turn: answer.turn ?? undefined } };
}

function objectIn<T>(line: string): T | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
