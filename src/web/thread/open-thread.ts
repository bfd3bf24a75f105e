import { useEffect, useRef, useState } from "preact/hooks";
import type { Settings } from "../../engine/settings.ts";
import type { Overview } from "../../engine/views.ts";
import { ask, call } from "../link/client.ts";
import { type Live, NO_WORKSPACE, useLive } from "../link/use-answer.ts";

/** The thread that the screen is about, kept up to date. */
export interface OpenThread extends Overview {
  root: string;
  settings: Settings["review"];
  editsRequests: boolean;
  /** The latest event that the user had seen before this visit. */
  lastLooked: number;
}

export function useOpenThread(id: string): Live<OpenThread> {
  const { answer: root, fault } = useLive(NO_WORKSPACE, id, () => ask("locate", { thread: id }));
  const live = useLive(root ?? NO_WORKSPACE, root ?? "", async () => {
    if (root === undefined) return undefined;
    const [overview, config] = await Promise.all([
      call(root, "overview", { thread: id }),
      call(root, "config", {}),
    ]);
    return {
      ...overview,
      root,
      settings: config.settings.review,
      editsRequests: config.settings.chat.editRequests,
    };
  });
  const lastLooked = useLastLooked(live.answer?.root, id, live.answer?.bookmark.seen);
  return live.answer ? { answer: { ...live.answer, lastLooked } } : { fault: fault ?? live.fault };
}

/** A visit begins when the page opens, and again whenever the user comes back from another window. */
function useLastLooked(root: string | undefined, thread: string, seen: number | undefined): number {
  const atFirst = useRef(seen);
  atFirst.current ??= seen;
  const [later, setLater] = useState<number>();
  useEffect(() => {
    const leave = (): void => {
      if (root)
        call(root, "overview", { thread }).then(({ bookmark }) => setLater(bookmark.seen), console.warn);
    };
    addEventListener("blur", leave);
    return () => removeEventListener("blur", leave);
  }, [root]);
  return later ?? atFirst.current ?? 0;
}
