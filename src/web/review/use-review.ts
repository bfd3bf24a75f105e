import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { CommentView, Diff, FileDiff, HunkView } from "../../engine/views.ts";
import type { Line } from "../diff/lines.ts";
import { call } from "../link/client.ts";
import { useAnswer } from "../link/use-answer.ts";
import type { Aim } from "../parts/long-list.tsx";
import { tellFault } from "../shell/toast.tsx";
import type { OpenThread } from "../thread/open-thread.ts";
import type { Changes } from "./changes.ts";
import { type Cursor, cursorOn, nextWaiting, type Terrain } from "./cursor.ts";
import { headingKey, hunkKey } from "./rows.ts";
import { isPending, type Scope } from "./scope.ts";
import { hasPickableLines, picked, type Selection } from "./selection.ts";
import { type Decisions, type Target, useDecisions, type Verdict } from "./use-decisions.ts";

/** The state of one review, and all that can be done to it. Every part of the screen is drawn from this. */
export interface Review extends Terrain, Omit<Decisions, "decide"> {
  thread: OpenThread;
  scope: Scope;
  changes: Changes;
  diff: Diff;
  filter: string;
  setFilter: (filter: string) => void;
  cursor: Cursor;
  /** The cursor's file and hunk, unless they are gone. */
  file: FileDiff | undefined;
  hunk: HunkView | undefined;
  aim: Aim | undefined;
  /** Moves the cursor, and scrolls to its file or its hunk if asked to. */
  move: (to: Cursor | undefined, show?: "file" | "hunk") => void;
  setCollapsed: (files: FileDiff[], collapsed: boolean) => void;
  comments: CommentView[];
  selection: Selection | undefined;
  /** Whether its lines can be kept and undone by themselves. Any can be commented on. */
  canPick: (file: FileDiff) => boolean;
  pick: (file: FileDiff, line: Line, how: { extend: boolean; oneSide?: boolean }) => void;
  clearSelection: () => void;
  decide: (verdict: Verdict, target: Target) => void;
}

const NO_COMMENTS: CommentView[] = [];
const NOWHERE: Cursor = { path: "", hunk: undefined, place: [0, 0] };

export function useReview(
  thread: OpenThread,
  scope: Scope,
  changes: Changes,
  diff: Diff,
  start: string | undefined,
): Review {
  const decisions = useDecisions(thread, scope, diff.seq);
  const { answer: said } = useAnswer(thread.root, "comments", { thread: thread.id, ...scope });
  const canPick = (each: FileDiff): boolean => isPending(scope) && hasPickableLines(each);
  const [filter, setFilter] = useState("");
  const [folds, setFolds] = useState(() => new Map(Object.entries(thread.bookmark.collapsed)));
  const [picks, setPicks] = useState<Selection>();
  const [placed, setPlaced] = useState<Cursor>();
  const [aim, setAim] = useState<Aim | undefined>(
    start === undefined ? undefined : { key: headingKey(start), where: "top" },
  );

  const isWaiting = (hunk: HunkView): boolean => decisions.standingOf(hunk) === "pending";
  const listed = diff.files.filter(
    ({ path, hunks }) =>
      path.toLowerCase().includes(filter.toLowerCase()) && (!isPending(scope) || hunks.some(isWaiting)),
  );
  const terrain: Terrain = {
    files: useSame(listed),
    isWaiting,
    isCollapsed: useMemo(() => (file) => folds.get(file.path) ?? file.generated, [folds]),
  };
  const cursor = placed ?? cursorOn(terrain, start) ?? cursorOn(terrain, listed[0]?.path) ?? NOWHERE;
  // It stays on the file that was first when it came, whatever the agent adds above.
  const settled = listed.length > 0 ? cursor : undefined;
  if (settled !== placed) setPlaced(settled);
  const file = listed.find(({ path }) => path === cursor.path);

  const move: Review["move"] = (to, show) => {
    if (!to) return;
    setPlaced(to);
    const heading = headingKey(to.path);
    const target = listed[to.place[0]];
    const isInside =
      show === "hunk" &&
      target &&
      !terrain.isCollapsed(target) &&
      (to.path === cursor.path || to.place[1] > 0);
    if (isInside && to.hunk) setAim({ key: hunkKey(to.hunk), where: "reading", meanwhile: heading });
    else if (show) setAim({ key: heading, where: "top" });
  };
  const remember = useReturn(terrain, (to) => move(to, "hunk"));
  return {
    ...decisions,
    ...terrain,
    thread,
    scope,
    changes,
    diff,
    filter,
    cursor,
    file,
    aim,
    move,
    hunk: file?.hunks.find(({ id }) => id === cursor.hunk),
    selection: picks && listed.includes(picks.file) ? picks : undefined,
    canPick,
    comments: said?.comments.length ? said.comments : NO_COMMENTS,
    pick: (each, line, how) => setPicks((last) => picked(last, each, line, how)),
    clearSelection: () => setPicks(undefined),
    setFilter(text) {
      setFilter(text);
      setPlaced(undefined);
    },
    setCollapsed(files, collapsed) {
      const entries = files.map(({ path }) => [path, collapsed] as const);
      setFolds(new Map([...folds, ...entries]));
      if (collapsed && file && files.includes(file)) setAim({ key: headingKey(file.path), where: "nearest" });
      call(thread.root, "bookmark", { thread: thread.id, collapsed: Object.fromEntries(entries) }).catch(
        tellFault,
      );
    },
    decide(verdict, target) {
      if ("lines" in target && !canPick(target.file)) return;
      void decisions.decide(verdict, target, (hunks) => {
        setPicks(undefined);
        remember(hunks);
        if (thread.settings.advance && hunks.size > 0) move(nextWaiting(terrain, cursor, hunks), "hunk");
      });
    },
  };
}

/** Goes back to a decided hunk when it waits again, because the decision failed or was taken back. */
function useReturn(
  terrain: Terrain,
  onReturn: (to: Cursor | undefined) => void,
): (decided: Set<string>) => void {
  const { current: decisions } = useRef<Set<string>[]>([]);
  useLayoutEffect(() => {
    const isBack = (hunk: HunkView): boolean =>
      decisions.at(-1)?.has(hunk.id) === true && terrain.isWaiting(hunk);
    const file = terrain.files.find(({ hunks }) => hunks.some(isBack));
    if (!file) return;
    onReturn(cursorOn(terrain, file.path, file.hunks.find(isBack)?.id));
    decisions.pop();
  });
  return (decided) => {
    if (decided.size > 0) decisions.push(decided);
  };
}

/** The same array for as long as it holds the same items, so that rows are not worked out again. */
function useSame<T>(items: T[]): T[] {
  const [last] = useState({ items });
  if (items.length !== last.items.length || items.some((item, index) => item !== last.items[index]))
    last.items = items;
  return last.items;
}
