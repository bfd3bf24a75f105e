import type { Thread } from "../history/history.ts";
import { fileChange, total } from "./change.ts";
import type { Core } from "./core.ts";
import { DAMAGED } from "./memo.ts";
import { review } from "./review.ts";
import type { Counts, Left, ThreadName, ThreadStatus } from "./views.ts";

export function nameOf({ id, name }: Thread): ThreadName {
  return { id, name };
}

/** How much of a thread waits for review. */
export function pendingOf(core: Core, thread: Thread): Pick<ThreadStatus, "pending" | "parked" | "damaged"> {
  const paths = Array.from(thread.paths, (path) => pendingIn(core, thread, path));
  const files = paths.flatMap(({ counts }) => counts ?? []);
  return {
    pending: { files: files.length, ...total(files) },
    parked: paths.filter(({ parked }) => parked).length,
    damaged: paths.flatMap(({ damaged }) => damaged ?? []),
  };
}

export function otherThreads(core: Core, own: Thread): ThreadName[] {
  const isPending = (thread: Thread): boolean =>
    [...thread.paths].some((path) => pendingIn(core, thread, path).counts);
  return [...core.history.threads.values()]
    .filter((thread) => thread !== own && isPending(thread))
    .map(nameOf)
    .reverse();
}

function pendingIn(
  core: Core,
  thread: Thread,
  path: string,
): { counts?: Counts; parked?: boolean; damaged?: Left } {
  const found = core.memo.get(thread, path, () => {
    const { file, parked, partner } = review(core, { thread }, path);
    const change = file && fileChange(file.shown);
    const counts = change && change.kind !== "folder" ? total([change]) : undefined;
    return { value: { counts, parked }, paths: [path, partner ?? path] };
  });
  return found === DAMAGED ? { damaged: { path, reason: DAMAGED } } : found;
}
