import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diff } from "../../engine/views.ts";
import { useCell } from "../cell.ts";
import { CommitButton } from "../commits/commit-dialog.tsx";
import { commentOn } from "../feedback/comment-on.ts";
import { FeedbackButton } from "../feedback/feedback-dialog.tsx";
import { useLive } from "../link/use-answer.ts";
import { Button, IconButton } from "../parts/button.tsx";
import { FilePath } from "../parts/file-marks.tsx";
import { Empty, Waiting } from "../parts/states.tsx";
import { display } from "../shell/display.ts";
import type { OpenThread } from "../thread/open-thread.ts";
import { plural } from "../words.ts";
import { AccessibleDiff } from "./accessible.tsx";
import { Changes } from "./changes.ts";
import { DiffPane } from "./diff-pane.tsx";
import { FileList } from "./file-list.tsx";
import { Notices } from "./notices.tsx";
import { isPending, type Scope, WHOLE_THREAD } from "./scope.ts";
import { linesWords } from "./selection.ts";
import { BulkActions, Progress, ScopePicker, ViewMenu } from "./toolbar.tsx";
import { useBookmark } from "./use-bookmark.ts";
import { useReviewKeys } from "./use-review-keys.ts";
import { type Review, useReview } from "./use-review.ts";

interface Props {
  thread: OpenThread;
  scope: Scope;
  onScope: (scope: Scope) => void;
  /** The file to begin with. */
  start?: string;
  /** More controls for the end of the toolbar. */
  children?: ComponentChildren;
}

/** From these widths on there is room for the list of files, and for two sides. */
const ROOM = { list: 680, split: 1000 };

/** A review, wherever it stands: on its own screen, beside the thread or in a dialog. Give it a new `key` for a new scope. */
export function ReviewPane(props: Props): VNode {
  const { thread, scope, onScope, children } = props;
  const [changes] = useState(() => new Changes(thread.root, thread.id, scope));
  const { fault } = useLive(thread.root, "", () => changes.refresh());
  const diff = useCell(changes.shown);
  if (diff && (!fault || fault.code === "no-daemon"))
    return <Reviewing {...props} changes={changes} diff={diff} />;
  return (
    <div class="review">
      <div class="toolbar">
        <ScopePicker thread={thread} scope={scope} onScope={onScope} />
        <span class="spacer" />
        {children}
      </div>
      <Waiting fault={fault} />
    </div>
  );
}

function Reviewing({
  thread,
  scope,
  onScope,
  start,
  children,
  changes,
  diff,
}: Props & { changes: Changes; diff: Diff }): VNode {
  const review = useReview(thread, scope, changes, diff, start);
  const { layout, accessible } = useCell(display);
  const [element, pane] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const [width, paneWidth] = [useWidth(element), useWidth(pane)];
  const [listChoice, setListChoice] = useState<boolean>();
  const listed = (listChoice ?? width >= ROOM.list) && diff.files.length > 0;
  const split = layout === "split" || (layout === "auto" && paneWidth >= ROOM.split);

  const onFilter = (): void => {
    setListChoice(true);
    const focus = (): void => element.current?.querySelector<HTMLInputElement>("input[type=search]")?.focus();
    if (listed) focus();
    else setTimeout(focus);
  };
  useReviewKeys(review, { split, onFilter });
  useBookmark(review);
  useLayoutEffect(() => {
    if (document.activeElement === document.body)
      pane.current?.querySelector<HTMLElement>(".long-list")?.focus();
  });

  return (
    <div class="review" ref={element}>
      <div class="toolbar">
        <IconButton
          icon="list"
          label="List of files"
          expanded={listed}
          onClick={() => setListChoice(!listed)}
        />
        <ScopePicker thread={thread} scope={scope} onScope={onScope} />
        <Progress review={review} />
        <span class="spacer" />
        <ViewMenu review={review} />
        <FeedbackButton review={review} />
        <BulkActions review={review} />
        <CommitButton review={review} />
        {children}
      </div>
      <Notices review={review} />
      <div class="review-body">
        {listed && <FileList review={review} />}
        <div class="pane" ref={pane}>
          {review.files.length === 0 ? (
            <Nothing review={review} onScope={onScope} />
          ) : accessible ? (
            <AccessibleDiff review={review} />
          ) : (
            <DiffPane review={review} split={split} />
          )}
          <SelectionBar review={review} />
        </div>
      </div>
    </div>
  );
}

function Nothing({
  review: { filter, scope, thread },
  onScope,
}: {
  review: Review;
  onScope: Props["onScope"];
}): VNode {
  if (filter)
    return (
      <Empty icon="search" title="No file matches">
        Clear the filter to see the rest.
      </Empty>
    );
  if (scope.since !== undefined)
    return (
      <Empty icon="check" title="Nothing new">
        The agent has changed nothing since you last looked.
      </Empty>
    );
  if (!isPending(scope) || thread.files === 0)
    return (
      <Empty icon="file" title="No changes">
        {thread.running && "They appear here as the agent works."}
      </Empty>
    );
  return (
    <Empty icon="check" title="Nothing left to review">
      {thread.running
        ? "The agent is still working. New changes appear here."
        : "Every change of this thread has been decided."}
      <Button onClick={() => onScope(WHOLE_THREAD)}>Show the whole thread</Button>
    </Empty>
  );
}

function SelectionBar({ review }: { review: Review }): VNode | null {
  const { selection, decide, clearSelection, canDecide } = review;
  const clear = <IconButton icon="close" label="Clear the selection" onClick={clearSelection} />;
  if (review.selectionLost)
    return (
      <div class="selection-bar" role="alert" data-lost>
        <span class="selected">The lines that you selected have changed or gone.</span>
        {clear}
      </div>
    );
  if (!selection) return null;
  const decidable = canDecide(selection);
  return (
    <div class="selection-bar" role="group" aria-label="Selected lines">
      <span class="selected">
        <b>{plural(selection.lines.size, "line")} selected</b>
        <FilePath path={selection.file.path} />
        <span class="muted">{linesWords(selection)}</span>
      </span>
      <Button keys="c" onClick={() => commentOn(review)}>
        Comment
      </Button>
      <Button keys="u" disabled={!decidable} onClick={() => decide("undo", selection)}>
        Undo lines
      </Button>
      <Button keys="y" tone="primary" disabled={!decidable} onClick={() => decide("keep", selection)}>
        Keep lines
      </Button>
      {clear}
    </div>
  );
}

function useWidth(element: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    measure();
    const sizes = new ResizeObserver(measure);
    if (element.current) sizes.observe(element.current);
    return () => sizes.disconnect();
  }, []);
  return width;
}
