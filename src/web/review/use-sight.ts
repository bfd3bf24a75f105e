import { useEffect, useRef, useState } from "preact/hooks";
import type { HunkView } from "../../engine/views.ts";

/** Which hunks the user has had the chance to see. */
export interface Sight {
  seen: ReadonlySet<string>;
  /** It came while the user was here. */
  isNew: (hunk: HunkView) => boolean;
  /** It is new, and one of its ends has not been in view yet. Keeping a file or everything leaves it. */
  isUnseen: (hunk: HunkView) => boolean;
  /** Names what is in view now: hunks by their ids, and their ends by `endsOf`. */
  showing: (parts: string[]) => void;
}

/** What has been in view for less than this may have come after the user made up their mind. */
const GLANCE = 700;

/** A long hunk that has grown is a new hunk, and what is new in it may lie far from the part in view. */
export function endsOf(id: string): [top: string, bottom: string] {
  return [`${id} top`, `${id} bottom`];
}

/** For a view that shows a hunk all at once. */
export function allOf({ id }: HunkView): string[] {
  return [id, ...endsOf(id)];
}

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
    isUnseen: (hunk) => hunk.seq > openedAt && !endsOf(hunk.id).every((end) => seen.has(end)),
    showing(parts) {
      const fresh = parts.filter((id) => !seen.has(id));
      since.current = new Map(fresh.map((id) => [id, since.current.get(id) ?? performance.now()]));
      watch();
    },
  };
}
