// No capture can look at a folder that is gone, and a disk may only be unplugged. But where a call plainly removes the
// workspace's own folder, all its files are recorded as deleted by that call. What is put there later is then not its work.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathIn } from "../../disk/paths.ts";
import type { CallEntry, Entry } from "../../history/entry.ts";
import type { Window } from "../../history/history.ts";
import { ABSENT, type Change } from "../../history/version.ts";
import { classify } from "../../policy/index.ts";
import type { Shell } from "../../policy/shell/shells.ts";
import type { Core } from "../core/core.ts";
import { contextOf } from "../core/policy-context.ts";
import { settle } from "../core/windows.ts";

type CallFacts = Pick<CallEntry, "tool" | "command" | "cwd"> & { shell?: Shell };

/** Whether a folder is gone, and this call says that it removes it. One that is moved takes its store along instead. */
export function hasRemoved(root: string, { tool, command, shell, cwd = "." }: CallFacts): boolean {
  if (existsSync(root)) return false;
  if (command === undefined) return /worktree/i.test(tool);
  const { findings, erases } = classify(
    command,
    { ...contextOf(root, [], []), cwd: resolve(root, cwd) },
    shell,
  );
  const runs = (...words: string[]): boolean =>
    findings.some((each) => words.every((word) => each.words.includes(word)));
  if (runs("mv") || runs("worktree", "move")) return false;
  return runs("worktree", "remove") || erases.some((path) => pathIn(path, root) !== undefined);
}

export function recordRemoval(core: Core, window: Window): void {
  const nodes = [...core.tree.nodes({ files: true })];
  const changes = nodes.flatMap(([path, { version }]): Change | [] =>
    version.kind === "absent" || version.kind === "uncovered" ? [] : { path, before: version, after: ABSENT },
  );
  const { thread } = window.turn;
  const entries: Entry[] = [
    { kind: "step", cause: { kind: "windows", windows: [window.entry.seq] }, changes },
    settle(window, "done"),
  ];
  // A guest's home tells of it. At the turn's end here, there would be nothing to capture.
  if (thread.home) entries.push({ kind: "turn-end", thread: thread.id });
  core.commit({ entries, nodes: new Map(nodes.map(([path]) => [path, undefined])) });
  core.scanner.doubt();
}
