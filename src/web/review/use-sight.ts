import { useEffect, useRef, useState } from "preact/hooks";
import type { HunkView } from "../../engine/views.ts";

/** Which hunks the user has had the chance to see. */
export interface Sight {
  seen: ReadonlySet<string>;
  /** It came while the user was here. */
  isNew: (hunk: HunkView) => boolean;
  /** It is new, and has not been in view yet. Keeping a file or everything leaves it. */
  isUnseen: (hunk: HunkView) => boolean;
  /** Names the hunks that are in view now. */
  showing: (hunks: string[]) => void;
}

/** What has been in view for less than this may have come after the user made up their mind. */
const GLANCE = 700;

/** `seq` is that of the diff on show. */
export function useSight(seq: number): Sight {
  const [openedAt] = useState(seq);
  const [seen, setSeen] = useState<ReadonlySet<string>>(new Set());
  const since = useRef(new Map<string, number>());
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const settle = (): void => {
    timer.current = undefined;
    if (document.hidden) since.current.clear();
    const ripe = [...since.current].filter(([, at]) => performance.now() - at >= GLANCE).map(([id]) => id);
    for (const id of ripe) since.current.delete(id);
    if (ripe.length > 0) setSeen((last) => new Set([...last, ...ripe]));
    watch();
  };
  const watch = (): void => {
    if (since.current.size > 0) timer.current ??= setTimeout(settle, GLANCE / 4);
  };
  return {
    seen,
    isNew: (hunk) => hunk.seq > openedAt,
    isUnseen: (hunk) => hunk.seq > openedAt && !seen.has(hunk.id),
    showing(hunks) {
      const fresh = hunks.filter((id) => !seen.has(id));
      since.current = new Map(fresh.map((id) => [id, since.current.get(id) ?? performance.now()]));
      watch();
    },
  };
}
