import type { Version } from "../../history/version.ts";
import { recover } from "../../engine/acting/apply.ts";
import { Core } from "../../engine/core/core.ts";
import { capture } from "../../engine/recording/capture.ts";

/**
 * Works in a worktree's workspace, freshly captured, while this one stays locked. Law: it is called only in the main
 * workspace, or for a worktree that is new, so no two callers ever wait for each other.
 */
export async function visit<T>(core: Core, root: string, work: (worktree: Core) => Promise<T>): Promise<T> {
  const worktree = await Core.open(core.places, root, core.extensions);
  [worktree.env, worktree.ownEnv, worktree.report] = [core.env, core.ownEnv, core.report];
  try {
    return await worktree.exclusive(async () => {
      await recover(worktree);
      await capture(worktree, { basis: "disk", chosen: true });
      return work(worktree);
    });
  } finally {
    worktree.close();
  }
}

/** Gives `to` its own copy of a version that `from` has. */
export function copyBlob(from: Core, to: Core, version: Version): void {
  if (version.kind === "file") to.store.blobs.put(version, from.store.blobs.read(version));
}
