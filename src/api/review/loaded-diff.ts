import { diffAsOne } from "../../engine/views/parts.ts";
import type { ShownIn } from "../../features/pull-requests/requests.ts";
import type { Diff, FileDiff, Images } from "../../library/views.ts";
import type { PageMethod } from "../page.ts";
import type { Answers, Requests } from "../protocol.ts";
import { Signal } from "../signal.ts";
import { formerNames } from "./renames.ts";
import { FETCHED_CONTEXT } from "./rows.ts";

/** A client's way to call a workspace. */
export type WorkspaceCall = <M extends PageMethod>(
  root: string,
  method: M,
  request: Requests[M],
) => Promise<Answers[M]>;

/** What more the user has asked to see of one file. */
interface ShownExtras {
  whole?: boolean;
  reveal?: boolean;
}

/** Beyond this many lines, those of the files that have been out of view longest are let go. */
const MAX_LINES = 20_000;
/** The changed lines that are fetched before the view has said which it wants. */
const FIRST_LINES = 100;
const WHOLE_FILE = 1e9;

/** The changes of one scope, or between two commits: a list of every file, and the lines of those near the view. */
export class LoadedDiff {
  /** The diff as it is to be shown. A file has `blocks` once its lines are here. */
  readonly shown: Signal<Diff | undefined> = new Signal<Diff | undefined>(undefined);
  readonly root: string;
  readonly #call: WorkspaceCall;
  /** The least recently wanted first. */
  readonly #loaded = new Map<string, FileDiff>();
  readonly #extras = new Map<string, ShownExtras>();
  readonly #asked = new Set<string>();
  #source: ShownIn;
  #list: Diff | undefined;
  #wanted: string[] = [];
  /** The `seq` of the first list. */
  #openedAt: number | undefined;

  constructor(call: WorkspaceCall, root: string, source: ShownIn) {
    this.#call = call;
    this.root = root;
    this.#source = source;
  }

  get source(): ShownIn {
    return this.#source;
  }

  /** Goes on with another source, such as all threads in place of one. What is shown stays until the next refresh. */
  turnTo(source: ShownIn): void {
    this.#source = source;
  }

  /** The list and the lines in view change in one go, so that nothing blinks. */
  async refresh(): Promise<void> {
    const { source } = this;
    const list = await this.#diff({ openedAt: this.#openedAt });
    this.#openedAt ??= list.seq;
    const listed = new Map([...list.files, ...list.folders].map((file) => [file.path, file]));
    const isStale = (path: string): boolean => stampOf(this.#loaded.get(path)) !== stampOf(listed.get(path));
    const renamed = list.files.filter((file) =>
      formerNames(file).some((name) => this.#wanted.includes(name)),
    );
    const ahead = this.#list ? renamed : firstFew(list.files);
    const wanted = new Set([...this.#wanted, ...ahead.map(({ path }) => path)]);
    const fresh = await this.#fetch([...wanted].filter((path) => listed.has(path) && isStale(path)));
    // Of two refreshes that overlap, the earlier can end last.
    if (source !== this.source || list.seq < (this.#list?.seq ?? 0)) return;
    for (const path of this.#loaded.keys()) if (isStale(path)) this.#loaded.delete(path);
    this.#list = list;
    this.#asked.clear();
    this.#publish(fresh);
  }

  /** Names the files that are in view or next in line. */
  async want(paths: string[]): Promise<void> {
    this.#wanted = paths;
    for (const file of paths.flatMap((path) => this.#loaded.get(path) ?? [])) this.#keep(file);
    const missing = paths.filter((path) => !this.#loaded.has(path) && !this.#asked.has(path));
    for (const path of missing) this.#asked.add(path);
    if (missing.length > 0) this.#publish(await this.#fetch(missing));
  }

  async showMore(path: string, extras: ShownExtras): Promise<void> {
    const known = this.#extras.get(path);
    if (extras.whole && known?.whole) return;
    this.#extras.set(path, { ...known, ...extras });
    this.#publish(await this.#fetch([path]));
  }

  images(path: string): Promise<Images> {
    const { root, source } = this;
    return this.#call(root, "head" in source ? "compareImages" : "images", { ...source, path });
  }

  #diff(request: { paths?: string[]; context?: number; reveal?: boolean; openedAt?: number }): Promise<Diff> {
    const { root, source } = this;
    return this.#call(root, "head" in source ? "compare" : "diff", { ...source, ...request }).then(diffAsOne);
  }

  async #fetch(paths: string[]): Promise<FileDiff[]> {
    const { source } = this;
    const plain = paths.filter((path) => !this.#extras.has(path));
    const batches = [plain, ...paths.filter((path) => this.#extras.has(path)).map((path) => [path])];
    const answers = batches
      .filter((batch) => batch.length > 0)
      .map(async (batch) => {
        const { whole, reveal } = this.#extras.get(batch[0] ?? "") ?? {};
        const context = whole ? WHOLE_FILE : FETCHED_CONTEXT;
        const { files, folders } = await this.#diff({
          paths: batch,
          context,
          reveal,
        });
        const asked = [...files, ...folders].filter(({ path }) => batch.includes(path));
        return reveal ? asked.map((file): FileDiff => ({ ...file, kind: "sealed" })) : asked;
      });
    const fetched = (await Promise.all(answers)).flat();
    return source === this.source ? fetched : [];
  }

  #keep(file: FileDiff): void {
    this.#loaded.delete(file.path);
    this.#loaded.set(file.path, file);
  }

  #publish(fresh: FileDiff[]): void {
    for (const file of fresh) this.#keep(file);
    let lines = [...this.#loaded.values()].reduce((sum, file) => sum + weightOf(file), 0);
    for (const [path, file] of this.#loaded) {
      if (lines <= MAX_LINES || this.#wanted.includes(path)) continue;
      lines -= weightOf(file);
      this.#loaded.delete(path);
      this.#asked.delete(path);
    }
    if (!this.#list) return;
    const files = [...this.#list.files, ...this.#list.folders].map(
      (file) => this.#loaded.get(file.path) ?? file,
    );
    this.shown.set({ ...this.#list, files });
  }
}

/** A review mostly opens on these, so the first frame has their lines. */
function firstFew(files: FileDiff[]): FileDiff[] {
  let lines = 0;
  return files.filter(({ added, removed }) => (lines += Math.max(5, added + removed)) <= FIRST_LINES);
}

/** The hunks of a file can change while the file does not, as when a thread joins those on show or is archived. */
function stampOf(file: FileDiff | undefined): string | undefined {
  return file && [file.revision, ...file.hunks.map(({ id }) => id)].join();
}

function weightOf({ blocks = [] }: FileDiff): number {
  return blocks.reduce((sum, { lines }) => sum + lines.length, 0);
}
