import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CommentView } from "../../engine/views.ts";
import { faultData } from "../../fault.ts";
import { Cell, useCell } from "../cell.ts";
import { call } from "../link/client.ts";
import { changed } from "../link/news.ts";
import { Button } from "../parts/button.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Trouble } from "../parts/states.tsx";
import { placeOf, Quote } from "./quote.tsx";

/** A comment that is being written. */
export interface Writing extends Pick<CommentView, "path" | "lines" | "quote" | "text"> {
  root: string;
  save: (text: string) => Promise<unknown>;
}

export const writing: Cell<Writing | undefined> = new Cell<Writing | undefined>(undefined);

/** The text of a comment whose lines moved while it was written. The next one begins with it. */
let refused = "";

export function rewrite(root: string, comment: CommentView): void {
  writing.set({ ...comment, root, save: (text) => call(root, "editComment", { comment: comment.id, text }) });
}

export function Composer(): VNode | null {
  const open = useCell(writing);
  return open ? <Composing key={open} {...open} /> : null;
}

function Composing({ root, path, lines, quote, text: first, save }: Writing): VNode {
  const [text, setText] = useState(first || refused);
  const [trouble, setTrouble] = useState<string>();
  const [busy, setBusy] = useState(false);
  const close = (): void => writing.set(undefined);
  /** After a fault the dialog stays, so that the text is not lost. */
  const submit = async (): Promise<void> => {
    if (busy || !text.trim()) return;
    setBusy(true);
    refused = "";
    await save(text).then(close, (error: unknown) => {
      const { code, message } = faultData(error);
      if (code === "stale") refused = text;
      setTrouble(code === "stale" ? `${message} Pick them again; your text is kept.` : message);
    });
    setBusy(false);
    changed.set({ root });
  };
  return (
    <Dialog title={`Comment on ${placeOf(path, lines)}`} onClose={close}>
      <div class="dialog-body feedback">
        <Trouble text={trouble} />
        <Quote lines={quote} />
        <textarea
          data-first
          aria-label="Comment"
          placeholder="What should the agent change? Ctrl+Enter saves."
          rows={4}
          maxLength={10_000}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && void submit()}
        />
      </div>
      <div class="dialog-foot">
        <Button onClick={close}>Cancel</Button>
        <Button tone="primary" disabled={!text.trim()} onClick={() => void submit()}>
          Save draft
        </Button>
      </div>
    </Dialog>
  );
}
