import {
  type Comment,
  type CommentController,
  type CommentThread,
  CommentThreadCollapsibleState,
  Range,
  type Uri,
} from "vscode";
import { documentAt } from "../tabs.ts";

/** One comment, and where it goes. */
export interface Box<Note extends Comment> {
  key: string;
  uri: Uri;
  /** From 1. Missing for a whole file. */
  lines?: [from: number, to: number];
  note: Note;
  isOpen: boolean;
}

/** Keeps VS Code's comment threads in step with a list, and leaves alone those that have not changed. */
export class Boxes<Note extends Comment> {
  readonly #controller: CommentController;
  readonly #drawn = new Map<string, { box: CommentThread; look: string }>();

  constructor(controller: CommentController) {
    this.#controller = controller;
  }

  draw(boxes: Box<Note>[]): void {
    const keys = new Set<string>();
    for (const { key: name, uri, lines, note, isOpen } of boxes) {
      const key = `${name} ${uri.toString()}`;
      const range = lines
        ? new Range(Math.max(lines[0] - 1, 0), 0, Math.max(lines[1] - 1, 0), 0)
        : new Range(0, 0, 0, 0);
      const known = this.#drawn.get(key);
      const box = known?.box ?? this.#controller.createCommentThread(uri, range, []);
      const look = JSON.stringify([note, isOpen]);
      // The numbers are the disk's. In a dirty buffer VS Code has moved the box along with the typing.
      if (!documentAt(uri)?.isDirty) box.range = range;
      if (look !== known?.look) {
        const { Expanded, Collapsed } = CommentThreadCollapsibleState;
        Object.assign(box, {
          comments: [note],
          canReply: false,
          label: note.author.name,
          collapsibleState: isOpen ? Expanded : Collapsed,
        });
      }
      this.#drawn.set(key, { box, look });
      keys.add(key);
    }
    for (const [key, { box }] of this.#drawn) if (!keys.has(key) && this.#drawn.delete(key)) box.dispose();
  }

  /** Shows a note anew after it was changed in place. */
  redraw(note: Note): void {
    for (const { box } of this.#drawn.values()) if (box.comments.includes(note)) box.comments = [note];
  }
}
