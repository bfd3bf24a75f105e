import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Command } from "commander";
import type { NewWorktree } from "../../library/views.ts";
import { Fault } from "../../fault.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { places } from "../../places.ts";
import { printedWord } from "../../printed-word.ts";
import { Session } from "../session.ts";
import { paint, plain, useColourOn } from "../style.ts";

/** The commands that make their thread if its name is new. */
const CREATING = new Set(["run", "chat"]);

/** Set once `-t` has led into a worktree: its name, and the thread as the user gave it. */
export interface WorktreeOption {
  followed?: Pick<NewWorktree, "name" | "thread">;
}

/** A command whose `-t` names a worktree's thread works in that worktree, as if `-C` had named the same folder there. */
export async function followThread(command: Command, thread: string, more: string[]): Promise<void> {
  const session = new Session(command);
  const top = topOf(session.folder);
  if (!top || !(await hasHadWorktrees(top))) return;
  const creating = CREATING.has(command.name());
  const apart = creating && command.getOptionValue("worktree") === true;
  const home = await session.call("threadHome", { thread, creating, apart });
  const homes = await Promise.all(more.map((each) => session.call("threadHome", { thread: each })));
  if (homes.some((each) => each?.root !== home?.root))
    throw new Fault("usage", "These threads are in different worktrees.", "Take one worktree at a time.");
  if (!home) return;
  const folder = counterpart(session.folder, home.root);
  if (!existsSync(folder))
    throw new Fault(
      "unknown-path",
      `The worktree ${home.name} has no folder ${folder}.`,
      `Run this in ${top}.`,
    );
  for (let each: Command | null = command; each; each = each.parent) each.setOptionValue("C", folder);
  const names = [home, ...homes].flatMap((each) => each?.thread.name ?? []);
  command.setOptionValue(
    "thread",
    Array.isArray(command.getOptionValue("thread")) ? names : home.thread.name,
  );
  if (apart) command.setOptionValue("worktree", false);
  command.setOptionValue("followed", { name: home.name, thread } satisfies WorktreeOption["followed"]);
  useColourOn(process.stderr);
  const remark = `In worktree ${home.name}. Give -t ${printedWord(thread)} to the commands that follow.`;
  if (!session.json) session.remark([paint("dim", plain(remark))]);
}

/** The threads that a workspace's own diff cannot hold. */
export async function worktreeThreadRows(session: Session): Promise<string[]> {
  const top = topOf(session.folder);
  if (session.json || !top || !(await hasHadWorktrees(top))) return [];
  const { worktrees } = await session.call("worktrees", {});
  const names = worktrees.flatMap(({ name, threads }) =>
    threads.map((thread) => `-t ${printedWord(thread.name === name ? name : `${name}/${thread.name}`)}`),
  );
  return names.length > 0 ? [paint("dim", plain(`Threads in worktrees: ${names.join(", ")}`))] : [];
}

/** The session goes on in a worktree that has just been made. */
export function enterWorktree(session: Session, made: NewWorktree): void {
  session.folder = counterpart(session.folder, made.root);
  mkdirSync(session.folder, { recursive: true });
  const start = `keepundo: new worktree on branch ${made.branch}, from ${made.commit.slice(0, 8)}: ${made.root}`;
  if (!session.json)
    session.remark([plain(start), ...made.notes.map((note) => paint("yellow", plain(note)))]);
}

export function worktreeAdvice({ name, thread }: Pick<NewWorktree, "name" | "thread">): string {
  const [review, home] = [
    `keepundo diff -t ${printedWord(thread)}`,
    `keepundo worktree apply ${printedWord(name)}`,
  ];
  return plain(
    `Review with \`${review}\`. Bring it home with \`${home}\`, or merge, checkout or discard it.`,
  );
}

/** Only then is the daemon asked, so that `run` goes ahead without one. Git drops its list with the last worktree. */
async function hasHadWorktrees(top: string): Promise<boolean> {
  const [common, { data }] = [gitFoldersAt(top)?.common, places()];
  if (common && existsSync(join(common, "worktrees"))) return true;
  if (!existsSync(join(data, "removed"))) return false;
  const { savedWorktrees } = await import("../../features/worktrees/saved.ts");
  return savedWorktrees(data).some(({ main }) => main === top);
}

function counterpart(folder: string, root: string): string {
  return join(root, relative(topOf(folder) ?? folder, realpathSync.native(folder)));
}

function topOf(folder: string): string | undefined {
  if (!existsSync(folder)) return undefined;
  for (let each = realpathSync.native(folder); dirname(each) !== each; each = dirname(each))
    if (gitFoldersAt(each)) return each;
  return undefined;
}
