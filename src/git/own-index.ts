import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault, faultData } from "../fault.ts";
import { repositoryAt } from "./head.ts";
import { type GitPlace, runGit } from "./run.ts";
import { inScratch } from "./scratch.ts";

// Commits and merges are made in an index of their own, so that what the user has staged stays out of them.

/** An editor's git client holds the index for a moment whenever a file changes. */
const LOCK_PATIENCE = { tries: 40, pause: 50 };

/** Lends an index file that holds `commit` and nothing else. */
export async function withIndexAt<T>(
  place: GitPlace,
  commit: string | undefined,
  use: (index: string) => Promise<T>,
): Promise<T> {
  await indexFree(place);
  return inScratch(async (folder) => {
    // The copy knows which files are unchanged, so git need not read them all.
    const [own, index] = [join(repositoryAt(place).own, "index"), join(folder, "index")];
    if (existsSync(own)) await cp(own, index, { preserveTimestamps: true });
    await runGit(place, ["read-tree", ...(commit ? ["--reset", "-i", commit] : ["--empty"])], { index });
    return use(index);
  });
}

export async function indexFree(place: GitPlace): Promise<void> {
  const lock = join(repositoryAt(place).own, "index.lock");
  for (let left = LOCK_PATIENCE.tries; existsSync(lock); left--) {
    if (left === 0)
      throw new Fault(
        "busy",
        "Another git command is using the index.",
        `Wait for it to end or, if none is running, remove ${lock}.`,
      );
    await sleep(LOCK_PATIENCE.pause);
  }
}

/** For a commit that stands, though the user's index could not follow it. */
export function staleIndexNote(error: unknown): string {
  return `The index still has these files as they were; \`git reset\` brings it up to date. ${faultData(error).message}`;
}
