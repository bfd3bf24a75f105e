import { basename } from "node:path";
import { z } from "zod";
import { pathIn, resolved } from "../../disk/paths.ts";
import { always, declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { DAMAGED, unlessDamaged } from "../../engine/core/damage.ts";
import * as field from "../../engine/views/fields.ts";
import type { WorktreeName } from "../../engine/views/threads.ts";
import { Fault } from "../../fault.ts";
import { branchAt } from "../../git/refs.ts";
import {
  linkedWorktrees,
  lostWorktrees,
  mainOf,
  mainOrSelf,
  type Worktree,
  worktreesAt,
} from "../../git/worktrees.ts";
import { advance, emptyHistory } from "../../history/advance.ts";
import type { Thread } from "../../history/history.ts";
import { type ThreadName, threadNamed, threadNameOf } from "../../history/lookup.ts";
import { printedWord } from "../../printed-word.ts";
import { registration, storeFolder } from "../../store/registry.ts";
import { Store } from "../../store/store.ts";
import { originOf } from "./origin.ts";
import { savedWorktrees } from "./saved.ts";
import type { Worktrees } from "./views.ts";

/** The repository's linked worktrees, whoever made them, with their threads, and those that can be recovered. */
export const worktrees = declareCall({
  request: field.nothing,
  openTo: "page",
  isRepeatable: always,
  async run(core): Promise<Worktrees> {
    const main = mainOrSelf(core.root);
    const views = worktreesAt(core.root).map(async ({ name, root, folders }) => ({
      name,
      root,
      branch: await branchAt({ env: core.env, cwd: root }),
      ours: originOf(folders) !== undefined,
      // A guest of one of our own threads is shown with that.
      threads: threadsAt(core, root)
        .filter(({ home }) => home?.root !== core.root)
        .map(threadNameOf),
    }));
    const saved = savedWorktrees(core.places.data).filter((each) => each.main === main);
    return { main, worktrees: await Promise.all(views), saved };
  },
});

/** By its name, its folder or one of its threads. Without any: the one that holds `from`, or the only one. */
export function findWorktree(core: Core, given: string | undefined, from = core.root): Worktree {
  const all = worktreesAt(core.root);
  const holders = all.filter(({ root }) => pathIn(root, resolved(from)) !== undefined);
  const innermost = holders.sort((a, b) => b.root.length - a.root.length).slice(0, 1);
  const named = given === undefined ? [] : all.filter(({ name, root }) => name === given || root === given);
  const [found, other] =
    given === undefined
      ? innermost.length > 0
        ? innermost
        : all
      : named.length > 0
        ? named
        : all.filter(({ root }) => threadsAt(core, root).some(isNamed(given)));
  if (found && !other) return found;
  if (all.length === 0)
    throw new Fault(
      "no-worktree",
      "There is no worktree here.",
      "`keepundo chat --worktree` starts a thread in one.",
    );
  const hint = `Name one of these: ${all.map(({ name }) => name).join(", ")}.`;
  throw found
    ? new Fault("usage", "That could mean several worktrees.", hint)
    : new Fault("no-worktree", `There is no worktree "${given}".`, hint);
}

/** The worktree in which a thread lives that this workspace does not have. `WORKTREE/THREAD` names one exactly. */
export const threadHome = declareCall({
  request: z.object({
    thread: field.name,
    /** The caller makes the thread if it is new. */ creating: z.boolean().optional(),
    /** It makes it in a new worktree. */ apart: z.boolean().optional(),
  }),
  openTo: "programs",
  isRepeatable: always,
  run(core, { thread: given, creating, apart }): (WorktreeName & { thread: ThreadName }) | undefined {
    if (threadNamed(core.history, given)) return undefined;
    const found = worktreesAt(core.root).flatMap(({ name, root, folders }) => {
      // Someone else's worktree has names of its own, which do not stop a new thread here from taking them.
      const bare = !mainOf(core.root) && (!creating || originOf(folders) !== undefined);
      const fits = ({ id, name: own }: Thread): boolean =>
        id === given || `${name}/${own}` === given || (bare && own === given);
      const threads = threadsAt(core, root).filter(fits);
      return threads.map((thread) => ({ name, root, thread: threadNameOf(thread) }));
    });
    if (found.length === 0 && !apart && !mainOf(core.root)) refuseGone(core, given);
    if (found.length < 2) return found[0];
    const names = found.map(({ name, thread }) => `${name}/${thread.name}`).join(", ");
    throw new Fault("usage", `Several worktrees have a thread "${given}".`, `Name one of these: ${names}.`);
  },
});

/** Taking the name for a new thread would put work that was meant for a worktree in the main workspace. */
function refuseGone(core: Core, given: string): void {
  const holds = (name: string, root: string): boolean =>
    threadsAt(core, root).some((thread) => isNamed(given)(thread) || `${name}/${thread.name}` === given);
  const other = "For a new thread, pick another name or pass --worktree.";
  const saved = savedWorktrees(core.places.data).find(
    ({ main, name, root }) => main === core.root && holds(name, root),
  );
  if (saved)
    throw new Fault(
      "no-worktree",
      `The thread "${given}" was in the worktree ${saved.name}, which has been removed.`,
      `\`keepundo worktree recover ${printedWord(saved.name)}\` brings it back. ${other}`,
    );
  const lost = lostWorktrees(core.root).find((root) => holds(basename(root), root));
  if (lost)
    throw new Fault(
      "no-worktree",
      `The thread "${given}" was in the worktree ${lost}, which is gone.`,
      other,
    );
}

/** A thread that is not here may be in a worktree, or have gone with one. */
export function pointingToWorktrees({ root, places }: Core, error: unknown): unknown {
  if (!(error instanceof Fault) || error.code !== "unknown-thread" || mainOf(root)) return error;
  if (linkedWorktrees(root).length === 0 && !savedWorktrees(places.data).some(({ main }) => main === root))
    return error;
  const hint =
    "`keepundo status` lists the threads, and -t reaches one in a worktree. `keepundo worktree` lists removed worktrees too.";
  return new Fault(error.code, error.message, hint);
}

/** The names that threads have here and in the repository's worktrees. */
export function threadNames(core: Core): Set<string> {
  const elsewhere = worktreesAt(core.root).flatMap(({ root }) => threadsAt(core, root));
  return new Set([...core.history.threads.values(), ...elsewhere].map(({ name }) => name));
}

function isNamed(given: string): (thread: Thread) => boolean {
  return ({ id, name }) => id === given || name === given;
}

/** The latest first. Only the journal is read, which takes no lock. A damaged one is reported in its own workspace. */
export function threadsAt({ places }: Pick<Core, "places">, root: string): Thread[] {
  if (!registration(places.data, root)) return [];
  const history = emptyHistory();
  const read = unlessDamaged(() => {
    const store = new Store(storeFolder(places.data, root), places.key);
    try {
      for (const entry of store.journal.after(0)) advance(history, entry);
    } finally {
      store.close();
    }
  });
  const threads = read === DAMAGED ? [] : [...history.threads.values()];
  return threads.filter(({ shelf }) => shelf !== "deleted").reverse();
}
