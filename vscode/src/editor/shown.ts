import { Disposable, type Event, EventEmitter, type TextDocument, window, workspace } from "vscode";
import { diffAsOne } from "../../../src/engine/views/parts.ts";
import type { FileDiff } from "../../../src/library/views.ts";
import type { DaemonLink } from "../link.ts";
import type { Pending, Reviews } from "../reviews.ts";
import { linesOf, type PlacedHunk, placeHunks, WHOLE_FILE } from "./placement.ts";

export interface ShownHunk extends PlacedHunk {
  pending: Pending;
}

interface DocumentHunks {
  /** Changes with the file's pending hunks. */
  key: string;
  /** Each thread's diff of the file, whole. */
  diffs: Map<string, FileDiff>;
  loading: Promise<void>;
  /** The hunks that the buffer has shown. Others came while it was dirty, and are only on the disk. */
  seen: Set<string>;
  placed?: { version: number; isDirty: boolean; hunks: ShownHunk[] };
}

/** VS Code moves highlights along by itself, so a keystroke costs nothing here until typing pauses. */
const PAUSE = 200;

/** The pending hunks of open documents, where they lie in each buffer. */
export class ShownHunks implements Disposable {
  readonly #changed = new EventEmitter<void>();
  /** The hunks themselves have changed. */
  readonly onDidChange: Event<void> = this.#changed.event;
  readonly #moved = new EventEmitter<void>();
  /** Only their places may have. */
  readonly onDidMove: Event<void> = this.#moved.event;
  readonly #link: DaemonLink;
  readonly #reviews: Reviews;
  readonly #sheets = new Map<TextDocument, DocumentHunks>();
  readonly #subscriptions: Disposable;
  #pause: NodeJS.Timeout | undefined;

  constructor(link: DaemonLink, reviews: Reviews) {
    this.#link = link;
    this.#reviews = reviews;
    const loadVisible = (): void => {
      for (const { document } of window.visibleTextEditors) void this.loaded(document);
    };
    this.#subscriptions = Disposable.from(
      reviews.onDidChange(loadVisible),
      window.onDidChangeVisibleTextEditors(loadVisible),
      workspace.onDidCloseTextDocument((document) => this.#sheets.delete(document)),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (!this.#sheets.has(document)) return;
        clearTimeout(this.#pause);
        this.#pause = setTimeout(() => this.#moved.fire(), PAUSE);
      }),
    );
  }

  /** From the top down. What a fork shares with its parent is there once. */
  hunksIn(document: TextDocument): ShownHunk[] {
    const sheet = this.#sheets.get(document);
    const { version, isDirty } = document;
    if (!sheet) return [];
    if (sheet.placed?.version === version && sheet.placed.isDirty === isDirty) return sheet.placed.hunks;
    const buffer = linesOf(document.getText());
    const byId = new Map<string, ShownHunk>();
    for (const pending of this.#reviews.at(document.uri).toReversed()) {
      const file = sheet.diffs.get(pending.thread.id);
      for (const placed of file ? placeHunks(file, buffer) : []) {
        if (placed.intact || !isDirty) sheet.seen.add(placed.hunk.id);
        if (sheet.seen.has(placed.hunk.id)) byId.set(placed.hunk.id, { ...placed, pending });
      }
    }
    const hunks = [...byId.values()].sort((a, b) => a.first - b.first);
    sheet.placed = { version, isDirty, hunks };
    return hunks;
  }

  /** The same, once the lines of the latest review have come. */
  async loaded(document: TextDocument): Promise<ShownHunk[]> {
    const all = this.#reviews.at(document.uri);
    const key = JSON.stringify(
      all.map(({ thread, file }) => [
        thread.id,
        file.revision,
        file.hunks.map(({ id, certainty }) => id + certainty),
      ]),
    );
    if (all.length === 0) {
      if (this.#sheets.delete(document)) this.#changed.fire();
      return [];
    }
    const sheet: DocumentHunks = this.#sheets.get(document) ?? {
      key: "",
      diffs: new Map(),
      loading: Promise.resolve(),
      seen: new Set(),
    };
    this.#sheets.set(document, sheet);
    if (sheet.key !== key) Object.assign(sheet, { key, loading: this.#load(sheet, key, all) });
    await sheet.loading;
    return this.hunksIn(document);
  }

  /** The diff from which a thread's hunks in a document were placed. */
  diffOf(document: TextDocument, thread: string): FileDiff | undefined {
    return this.#sheets.get(document)?.diffs.get(thread);
  }

  dispose(): void {
    clearTimeout(this.#pause);
    this.#subscriptions.dispose();
  }

  async #load(sheet: DocumentHunks, key: string, all: Pending[]): Promise<void> {
    const answers = await Promise.allSettled(
      all.map(async ({ thread: { root, id }, file: { path } }) => {
        const request = { thread: id, paths: [path], context: WHOLE_FILE };
        const { files } = diffAsOne(await this.#link.client.call({ root }, "diff", request));
        return files.filter((file) => file.path === path).map((file) => [id, file] as const);
      }),
    );
    if (sheet.key !== key) return;
    // The same fault stops the next review, which shows it. Then the lines are asked for again.
    if (answers.some(({ status }) => status === "rejected")) sheet.key = "";
    sheet.diffs = new Map(answers.flatMap((each) => (each.status === "fulfilled" ? each.value : [])));
    sheet.placed = undefined;
    this.#changed.fire();
  }
}
