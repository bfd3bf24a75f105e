import { Fault } from "../../fault.ts";
import { dirtyPaths } from "../../git/changes.ts";
import type { Core } from "../core.ts";
import { tryCapture } from "../recording/capture.ts";
import { programOf } from "../recording/turns.ts";
import type { Requests } from "../requests.ts";
import { Unlocked } from "../unlocked.ts";
import type { NewWorktree } from "../views.ts";
import { threadNames, worktreesAt } from "./list.ts";
import { makeWorktree } from "./make.ts";

/** A worktree at HEAD, for a thread that is about to start in it. Uncommitted work stays where it is. */
export async function newWorktree(
  core: Core,
  request: Requests["newWorktree"],
): Promise<Unlocked<NewWorktree>> {
  const { root, places, env } = core;
  const name = newName(core, request.thread, `${programOf(request.program)}-`, 1);
  // The worktree's store borrows from this one, and learns from it which values are secret.
  await tryCapture(core);
  return new Unlocked(async () => {
    const made = await makeWorktree({ root, places, env }, { name });
    const { length } = await dirtyPaths({ env, cwd: root });
    const stays = `${length === 1 ? "1 uncommitted file stays" : `${length} uncommitted files stay`} in ${root}.`;
    return { ...made, thread: request.thread ?? made.name, notes: length > 0 ? [stays] : [] };
  });
}

/** A name for a thread in a worktree, which `-t` can tell from every other in the repository. */
export function newName(core: Core, given: string | undefined, stem: string, first: number): string {
  const taken = threadNames(core);
  if (given !== undefined && taken.has(given)) {
    const hint = "Pick another name. `keepundo fork --worktree` takes a thread on into a worktree.";
    throw new Fault("usage", `There is already a thread "${given}".`, hint);
  }
  for (const { name } of worktreesAt(core.root)) taken.add(name);
  let number = first;
  while (taken.has(`${stem}${number}`)) number++;
  return given ?? `${stem}${number}`;
}
