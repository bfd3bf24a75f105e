import { pathIn } from "../../disk/paths.ts";
import { commandOf, namedPaths, shellOf } from "../../history/author.ts";
import type { Turn } from "../../history/history.ts";
import { classify, type Context, type Shell } from "../../policy/index.ts";
import { contextOf } from "../core/policy-context.ts";
import type { OutsideEffect } from "../views/forks.ts";

/** Programs that change only the files that they name. */
const PLAIN = new Set(["rm", "rmdir", "mv", "cp", "mkdir", "touch", "chmod", "ln", "tee", "sed", "truncate"]);

/** Whether a simple command changes no file but those that it plainly writes. */
export function isPlainFileCommand([program]: readonly string[]): boolean {
  return program === undefined || PLAIN.has(program);
}

/** Commands, and tools that name no file, may have installed, pushed or sent something. No rewind takes that back. */
export function outsideEffects(root: string, turns: Turn[]): OutsideEffect[] {
  if (turns.length === 0) return [];
  const context = contextOf(root, [], []);
  return turns.flatMap(({ number, windows }) => {
    const ran = windows.filter((window) => window.outcome !== "denied" && !namedPaths(window));
    const shells = new Map(ran.map((window) => [commandOf(window), shellOf(window)]));
    const commands = [...shells.keys()].filter((command) => command !== undefined);
    const tools = ran.flatMap(({ entry }) => (entry.kind === "call" && !entry.command ? entry.tool : []));
    const doubtful = [
      ...commands.filter((command) => !staysInside(command, context, shells.get(command))),
      ...new Set(tools),
    ];
    return doubtful.map((command) => ({ turn: number, command }));
  });
}

/** A stored command that holds `…` is not whole, and nothing is known of the rest. */
function staysInside(command: string, context: Context, shell?: Shell): boolean {
  const { findings, writes } = classify(command, context, shell);
  const isInside = (path: string): boolean =>
    !path.includes("…") && pathIn(context.workspace, context.resolve(path)) !== undefined;
  const isPlain = (words: readonly string[]): boolean => writes.length > 0 && isPlainFileCommand(words);
  return (
    !command.includes("…") &&
    writes.every(isInside) &&
    findings.every(({ mayWrite, transparent, words }) => !mayWrite || transparent || isPlain(words))
  );
}
