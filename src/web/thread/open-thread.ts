import { useEffect, useRef, useState } from "preact/hooks";
import type { Settings } from "../../engine/settings/settings.ts";
import type { Bookmark, Overview } from "../../engine/views.ts";
import { ask, call } from "../link/client.ts";
import { type Live, NO_WORKSPACE, useLive } from "../link/use-answer.ts";
import { loadProblems, type Problems } from "../problems/link.ts";

/** The thread that the screen is about, kept up to date. */
export interface OpenThread extends Overview {
  root: string;
  settings: Settings["review"];
  editsRequests: boolean;
  problems: Problems;
  /** How far the user had looked before this visit. */
  lastLooked: Bookmark;
}

export function useOpenThread(id: string): Live<OpenThread> {
  const { answer: root, fault } = useLive(NO_WORKSPACE, id, () => ask("locate", { thread: id }));
  const live = useLive(root ?? NO_WORKSPACE, root ?? "", async () => {
    if (root === undefined) return undefined;
    const [overview, config, problems] = await Promise.all([
      call(root, "overview", { thread: id }),
      call(root, "config", {}),
      loadProblems(root, id),
    ]);
    return {
      ...overview,
      root,
      problems,
      settings: config.settings.review,
      editsRequests: config.settings.chat.editRequests,
    };
  });
  const lastLooked = useLastLooked(live.answer?.root, id, live.answer?.bookmark);
  return live.answer && lastLooked
    ? { answer: { ...live.answer, lastLooked } }
    : { fault: fault ?? live.fault };
}

/** A visit begins when the page opens, and again whenever the user comes back from another window. */
function useLastLooked(
  root: string | undefined,
  thread: string,
  seen: Bookmark | undefined,
): Bookmark | undefined {
  const atFirst = useRef(seen);
  atFirst.current ??= seen;
  const [later, setLater] = useState<Bookmark>();
  useEffect(() => {
    const leave = (): void => {
      if (root) call(root, "overview", { thread }).then(({ bookmark }) => setLater(bookmark), console.warn);
    };
    addEventListener("blur", leave);
    return () => removeEventListener("blur", leave);
  }, [root]);
  return later ?? atFirst.current;
}
