import type { Run } from "./timeline.ts";

/** How far one following got, with its results after its last two runs. The last run is often still growing. */
interface CacheEntry<Result> {
  key: string;
  runs: Run[];
  results: Result[];
}

/** For how many followings of one family: each thread's pending diff, say, and an undo. */
const SAVED = 3;

/** Remembers recent followings, so that the next costs only what has happened since. */
export class FollowingCache<Result> {
  readonly #saved = new WeakMap<object, CacheEntry<Result>[]>();

  /** The result after all runs. It is remembered for as long as `owner` lives, if there is one. */
  resumed(
    owner: object | undefined,
    key: string,
    runs: Run[],
    step: (last: Result | undefined, run: Run) => Result,
  ): Result | undefined {
    const all = (owner && this.#saved.get(owner)) ?? [];
    let [done, results]: [number, Result[]] = [0, []];
    for (const saved of all.filter((each) => each.key === key)) {
      const differing = saved.runs.findIndex((run, at) => !isSameRun(run, runs[at]));
      const shared = differing < 0 ? saved.runs.length : differing;
      const usable = saved.results.length - (saved.runs.length - shared);
      if (usable > 0 && shared > done) [done, results] = [shared, saved.results.slice(0, usable)];
    }
    const resumedAt = done;
    try {
      for (const run of runs.slice(done))
        [results, done] = [[...results.slice(-1), step(results.at(-1), run)], done + 1];
    } finally {
      // Also if it was broken off, so that the next attempt gets further.
      if (owner && done > resumedAt)
        this.#saved.set(owner, [{ key, runs: runs.slice(0, done), results }, ...all].slice(0, SAVED));
    }
    return results.at(-1);
  }
}

function isSameRun(run: Run, other: Run | undefined): boolean {
  return (
    run.isOurs === other?.isOurs &&
    run.edits.length === other.edits.length &&
    run.edits.every((edit, at) => edit === other.edits[at])
  );
}
