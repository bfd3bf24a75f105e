import { constants } from "node:os";
import type { Command } from "commander";
import type { TurnReport } from "../../library/views.ts";
import { Fault, type FaultCode, faultData, systemCode } from "../../fault.ts";
import { platform } from "../../platform/index.ts";
import { findAnywhereOnPath } from "../../programs.ts";
import { shellWord } from "../../shell-word.ts";
import { enterWorktree, type WorktreeOption, worktreeAdvice } from "../worktrees/in-worktree.ts";
import { threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";
import { turnEndRows, unprotectedRows } from "../show-files.ts";
import { plain, useColourOn } from "../style.ts";

interface RunOptions extends ThreadOption, WorktreeOption {
  message?: string;
  worktree?: boolean;
}

export function run(program: Command): void {
  program
    .command("run")
    .description("record any command as one turn")
    .argument("<command...>", "the command and its arguments, after --")
    .addOption(threadOption("go on with this thread, or name a new one (default: a new one)"))
    .option("-m, --message <prompt>", "what the turn is for (default: the command)")
    .option("--worktree", "run it in a new git worktree, on a branch named after the thread")
    .passThroughOptions()
    .action(async (words: string[], options: RunOptions, command: Command) => {
      const session = new Session(command);
      useColourOn(process.stderr);
      const { message } = options;
      const made = options.worktree
        ? await session.call("newWorktree", { thread: options.thread, program: words[0] })
        : undefined;
      if (made) enterWorktree(session, made);
      const thread = made?.thread ?? options.thread;
      const gaps = new Set<string>();
      const warn = (reasons: string[]): void => {
        session.remark(unprotectedRows({ gaps: reasons.filter((reason) => !gaps.has(reason)) }));
        for (const reason of reasons) gaps.add(reason);
      };
      // Whatever goes wrong with recording, the command runs. Only a mistake in the call itself stops it.
      const recorded = async (
        call: Promise<TurnReport>,
        mistakes: FaultCode[] = [],
      ): Promise<TurnReport | undefined> => {
        try {
          const turn = await call;
          warn(turn.gaps);
          return turn;
        } catch (error) {
          if (error instanceof Fault && mistakes.includes(error.code)) throw error;
          warn([`${faultData(error).message} ${faultData(error).hint}`]);
          return undefined;
        }
      };

      const about = {
        command: words.map(shellWord).join(" "),
        cwd: session.folder,
        pid: process.pid,
        terminal: process.stdin.isTTY === true,
      };
      const begun = await recorded(session.call("beginTurn", { thread, prompt: message, run: about }), [
        "usage",
        "unknown-path",
      ]);
      const exitCode = await execute(session, words, begun?.thread.id);
      const turn =
        begun &&
        (await recorded(
          session.call(
            "endTurn",
            { thread: begun.thread.id, exitCode, script: about.terminal ? undefined : about.command },
            begun,
          ),
        ));
      const worktree = made ?? options.followed;
      process.exitCode = exitCode;
      if (session.json) session.answer({ ...turn, exitCode, gaps: [...gaps], worktree: made }, () => []);
      else if (turn) session.remark(turnEndRows(turn, worktree && worktreeAdvice(worktree)));
    });
}

/** Runs the command on our own terminal, and outlives it so that the turn can be ended. */
async function execute(
  { folder, json }: Session,
  [file = "", ...args]: string[],
  thread: string | undefined,
): Promise<number> {
  const { default: spawn } = await import("cross-spawn");
  // Windows would take a program in the project ahead of the one on the user's PATH.
  const program = (platform.programs.searchesCurrentFolder && findAnywhereOnPath(file, process.env)) || file;
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...process.env, PWD: folder, KEEPUNDO_RUN: thread },
    stdio: ["inherit", json ? process.stderr : "inherit", "inherit"],
  });
  // A terminal sends its own signals to the command too.
  const passOn = (signal: NodeJS.Signals): unknown =>
    (process.stdin.isTTY && signal === "SIGINT") || child.kill(signal);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, passOn);
  return new Promise((resolve) => {
    child.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
    child.on("error", (error) => {
      const missing = systemCode(error) === "ENOENT";
      process.stderr.write(
        `keepundo: ${plain(file)}: ${missing ? "command not found" : systemCode(error) === "EACCES" ? "not executable" : plain(error.message)}\n`,
      );
      resolve(missing ? 127 : 126);
    });
  });
}
