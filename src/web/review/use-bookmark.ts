import { useEffect } from "preact/hooks";
import type { Bookmark, FileDiff, HunkView } from "../../engine/views.ts";
import { call } from "../link/client.ts";
import type { Review } from "./use-review.ts";

function wasSeen({ seen, seenIn }: Bookmark, { path }: FileDiff, { seq }: HunkView): boolean {
  return seq <= seen || seq <= (seenIn[path] ?? 0);
}

/** Notes how far the user has looked, for "since I last looked". Only what was in view, or is decided, counts. */
export function useBookmark({ thread: { root, id, bookmark }, scope, diff, seen, isWaiting }: Review): void {
  const looking = scope.turn === undefined && document.hasFocus();
  useEffect(() => {
    if (!looking) return;
    let upTo = diff.seq;
    const seenIn = diff.files.flatMap((file) => {
      const missed = file.hunks.filter(
        (hunk) => isWaiting(hunk) && !seen.has(hunk.id) && !wasSeen(bookmark, file, hunk),
      );
      for (const { seq } of missed) upTo = Math.min(upTo, seq - 1);
      return missed.length === 0 ? [[file.path, diff.seq] as const] : [];
    });
    // A bookmark that is not saved only makes the next "since" show more.
    call(root, "bookmark", { thread: id, seen: upTo, seenIn: Object.fromEntries(seenIn) }).catch(
      console.warn,
    );
  }, [diff.seq, seen, looking]);
}
