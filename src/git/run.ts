import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { Fault, systemCode } from "../fault.ts";
import { platform } from "../platform/index.ts";
import { findProgram } from "../programs.ts";
import { type Environment, gitEnvironment } from "./repository.ts";

/** Whose git runs, and in which folder. */
export interface GitPlace {
  env: Environment;
  cwd: string;
}

export interface GitOptions {
  /** Whole, or in pieces. */
  input?: string | Uint8Array | Uint8Array[];
  /** An index file to use in place of the repository's own. */
  index?: string;
  /** Variables to set as they are, over the user's. */
  variables?: Environment;
  /** Ends git, and whatever it started, after this many milliseconds. */
  timeout?: number;
  /** Is given git's process id. */
  onStart?: (pid: number) => void;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** Who the user is, how they reach a remote, and settings given by variable. None of these names a repository. */
const USER_VARIABLES =
  /^GIT_((AUTHOR|COMMITTER|SSL|HTTP|PROXY|LFS)_\w+|SSH\w*|ASKPASS|ALLOW_PROTOCOL|CONFIG_(COUNT|KEY_\d+|VALUE_\d+))$/;

/** Long enough for a hook that runs a test suite. */
export const GIT_TIMEOUT: number = 15 * 60_000;

/** How long output is awaited once git has ended: a hook's background job can hold the pipes open for ever. */
const LAST_WORDS = 500;

const LONGEST_QUOTE = 8000;

/**
 * Runs a git command as the user would: their hooks, filters, signer and credential helpers apply.
 * It has no terminal and no editor, so it never waits for an answer there. Any exit code is a result.
 */
export function tryGit(place: GitPlace, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const git = findProgram("git", place.env, place.cwd);
  if (!git) return Promise.reject(notStarted(place));
  const child = spawn(git, args, {
    cwd: place.cwd,
    env: {
      ...gitEnvironment(place.env, USER_VARIABLES),
      GIT_TERMINAL_PROMPT: "0",
      GIT_EDITOR: ":",
      GIT_INDEX_FILE: options.index,
      ...options.variables,
    },
    // A session of its own has no terminal for ssh, gpg or a hook to open.
    detached: platform.processes.hasGroups,
    windowsHide: true,
  });
  if (child.pid) options.onStart?.(child.pid);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
  // Git may leave without reading its input; how it ended is what counts.
  child.stdin.on("error", () => {}).cork();
  for (const piece of [options.input ?? []].flat()) child.stdin.write(piece);
  child.stdin.end();

  const limit = options.timeout ?? GIT_TIMEOUT;
  let late = false;
  let timer = setTimeout(() => {
    late = true;
    if (child.pid) platform.processes.endTree(child.pid, "SIGTERM");
  }, limit);
  const hangUp = () => [child.stdout, child.stderr].forEach((stream) => stream.destroy());

  return new Promise<GitResult>((done, fail) => {
    child.on("error", (error) => fail(systemCode(error) === "ENOENT" ? notStarted(place) : error));
    child.on("exit", () => {
      clearTimeout(timer);
      // One more round of the event loop reads what the pipes already hold.
      timer = setTimeout(() => setImmediate(hangUp), LAST_WORDS);
    });
    child.on("close", (code, signal) => {
      const result = {
        code: code ?? 1,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      };
      if (late) fail(gitFault(`${commandOf(args)} did not end within ${limit / 1000} s`, result));
      else if (signal) fail(gitFault(`${commandOf(args)} was ended by ${signal}`, result));
      else done(result);
    });
  }).finally(() => clearTimeout(timer));
}

/** As `tryGit`, for a command that must succeed. It gives the output, or throws git's own words. */
export async function runGit(place: GitPlace, args: string[], options?: GitOptions): Promise<Buffer> {
  const result = await tryGit(place, args, options);
  if (result.code !== 0) throw gitFault(`${commandOf(args)} failed`, result);
  return result.stdout;
}

/** As `runGit`, for output that is text. The last line break is dropped. */
export async function gitText(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(place, args, options)).toString().replace(/\n$/, "");
}

/** A fault that quotes the end of what git and its hooks said, without the password of any address. */
export function gitFault(what: string, result: GitResult, hint = "Fix what git names and try again."): Fault {
  const said = (result.stderr.trim() || result.stdout.toString().trim()).replace(/:\/\/[^\s/@]+@/g, "://");
  const quote = said.length > LONGEST_QUOTE ? `…${said.slice(-LONGEST_QUOTE)}` : said;
  return new Fault("git-failed", quote ? `${what}:\n${quote}` : `${what}.`, hint);
}

function commandOf(args: string[]): string {
  return `git ${args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-c") ?? ""}`;
}

/** The system gives one code for a missing program and a missing folder. */
function notStarted({ cwd }: GitPlace): Fault {
  return existsSync(cwd)
    ? new Fault("no-git", "This needs git, which is not installed.", "Install git, or put it on PATH.")
    : new Fault("unknown-path", `The folder ${cwd} is gone.`, "Check whether it was moved or removed.");
}
