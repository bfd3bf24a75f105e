import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type Event, EventEmitter, type Uri, window, workspace } from "vscode";
import { PROPOSALS, REACTION_MS } from "../../src/api/approvals.ts";
import type { Client } from "../../src/api/client.ts";
import type { Diagnostics } from "../../src/features/diagnostics/views.ts";
import type { PageNews } from "../../src/api/page.ts";
import { diffAsOne, withoutGuests } from "../../src/engine/views/parts.ts";
import { ALL_THREADS } from "../../src/history/ids.ts";
import type { CommentView, FileDiff, Status, ThreadName, ThreadStatus } from "../../src/library/views.ts";
import { locator, openFolders } from "./folders.ts";
import { faultWords, type DaemonLink } from "./link.ts";

/** One workspace, as the daemon last described it. */
export interface WorkspaceReview {
  root: string;
  threads: ThreadReview[];
  /** All its threads as one, where several have pending edits. */
  together?: PendingWork;
  /** What keeps it from being recorded or read. */
  troubles: string[];
  /** It could not be read, so it may hold pending edits that are not listed. */
  isUnread?: boolean;
}

/** Pending edits that open as one diff and are decided by one action: a thread's, or those of all threads. */
export interface PendingWork extends ThreadName {
  root: string;
  /** The hunks that came during a review and have not been in view, here or in the page. */
  unseen: Set<string>;
  changes: FileDiff[];
  folders: FileDiff[];
}

export interface ThreadReview extends ThreadStatus, PendingWork {
  /** The start of the request behind each turn. */
  requests: string[];
  keepsAt?: number;
  /** The latest event that `waiting` has seen. */
  seq: number;
  waiting: Pending[];
  comments: CommentView[];
  diagnostics?: Diagnostics;
}

/** One file with pending hunks of one thread. */
export interface Pending {
  thread: ThreadReview;
  uri: Uri;
  file: FileDiff;
}

/** Lets a burst of events pass, so that it costs one look. */
const GATHER = 40;
const RETRY_AFTER = 2000;
const GIT_TRACES = /\/\.git\/(index|HEAD)$/;

/** What waits in the workspaces of this window. Every view draws from it. */
export class Reviews implements Disposable {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange: Event<void> = this.#changed.event;
  readonly #link: DaemonLink;
  readonly #subscriptions: Disposable;
  #reviews = new Map<string, WorkspaceReview>();
  #byUri = new Map<string, Pending[]>();
  #arrivals = new Map<string, number>();
  readonly #stale = new Set<string>();
  #latest: Promise<void> = Promise.resolve();
  #isQueued = false;
  #retry: NodeJS.Timeout | undefined;
  #trouble: string | undefined;
  #filter: Pick<ThreadReview, "root" | "id"> | undefined;

  constructor(link: DaemonLink) {
    this.#link = link;
    const refresh = (): void => void this.refresh();
    // What the person does outside the editor, git included, makes no event until someone looks.
    const onFile = (uri: Uri): void => {
      if (GIT_TRACES.test(uri.path)) refresh();
      for (const { thread } of this.at(uri)) void this.refresh(thread.root);
    };
    const watcher = workspace.createFileSystemWatcher("**/*");
    this.#subscriptions = Disposable.from(
      watcher,
      ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((on) => on(onFile)),
      link.onDidChange(refresh),
      link.onNews((news) => this.#hear(news)),
      workspace.onDidChangeWorkspaceFolders(refresh),
      window.onDidChangeWindowState(({ focused, active }) => focused && active && refresh()),
    );
  }

  get all(): WorkspaceReview[] {
    return [...this.#reviews.values()];
  }

  /** Why not even the workspaces could be listed. */
  get trouble(): string | undefined {
    return this.#trouble;
  }

  /** Why some pending edits may be missing from the lists. */
  get failure(): string | undefined {
    return this.#trouble ?? this.all.find(({ isUnread }) => isUnread)?.troubles[0];
  }

  get roots(): string[] {
    return [...this.#reviews.keys()];
  }

  get threads(): ThreadReview[] {
    return this.all.flatMap(({ threads }) => threads);
  }

  /** The one thread that the user has narrowed the review to. Files, hunks and decisions are then only its own. */
  get only(): ThreadReview | undefined {
    return this.threads.find(({ root, id }) => root === this.#filter?.root && id === this.#filter.id);
  }

  /** All that is under review, in as few parts as can be. */
  get work(): PendingWork[] {
    const { only } = this;
    return only ? [only] : this.all.flatMap(({ together, threads }) => together ?? threads);
  }

  /** Each file once, in the order in which they are reviewed. */
  get uris(): Uri[] {
    return [...this.#byUri.values()].flatMap(([first]) => first?.uri ?? []);
  }

  /** The latest thread first. */
  at(uri: Uri): Pending[] {
    return this.#byUri.get(uri.toString()) ?? [];
  }

  /** What several threads have pending in one file, as one change. */
  joined(all: Pending[]): { thread: PendingWork; file: FileDiff }[] {
    const [first, second] = all;
    const together = first && second && this.#reviews.get(first.thread.root)?.together;
    const file = together?.changes.find(({ path }) => path === first?.file.path);
    return together && file ? [{ thread: together, file }] : all;
  }

  /** Without a thread, all are shown again. */
  showOnly(thread: ThreadReview | undefined): void {
    this.#filter = thread;
    this.#show(this.all);
  }

  hasJustArrived(hunk: string): boolean {
    return Date.now() - (this.#arrivals.get(hunk) ?? 0) < REACTION_MS;
  }

  isPending(hunk: string): boolean {
    return this.#arrivals.has(hunk);
  }

  /** Ends once a look that began after this call has been shown. */
  refresh(root?: string): Promise<void> {
    for (const each of root === undefined ? this.roots : [root]) this.#stale.add(each);
    if (this.#isQueued) return this.#latest;
    this.#isQueued = true;
    return (this.#latest = this.#latest.then(async () => {
      await sleep(GATHER);
      this.#isQueued = false;
      this.#trouble = undefined;
      const failed = (error: unknown): WorkspaceReview[] => {
        // The link itself reports a daemon that has gone, and asks for a look at the next.
        if (this.#link.state.kind !== "open") return [];
        this.#trouble = faultWords(error);
        return [];
      };
      this.#show(await this.#look().catch(failed));
      clearTimeout(this.#retry);
      if (this.failure === undefined) return;
      const unread = this.all.find(({ isUnread }) => isUnread);
      this.#retry = setTimeout(() => void this.refresh(unread?.root), RETRY_AFTER);
    }));
  }

  dispose(): void {
    clearTimeout(this.#retry);
    this.#subscriptions.dispose();
  }

  #hear({ root, said }: PageNews): void {
    if (root !== PROPOSALS && !said) void this.refresh(root);
  }

  async #look(): Promise<WorkspaceReview[]> {
    const stale = new Set(this.#stale);
    this.#stale.clear();
    const { client } = this.#link;
    const folders = openFolders().map(({ fsPath }) => fsPath);
    const roots = await client.post<string[]>("/daemon/workspaces", { folders });
    return Promise.all(
      roots.sort().map(async (root) => {
        const known = stale.has(root) ? undefined : this.#reviews.get(root);
        const failed = (error: unknown): WorkspaceReview => ({
          root,
          threads: [],
          troubles: [faultWords(error)],
          isUnread: true,
        });
        return known && !known.isUnread ? known : this.#review(client, root, roots).catch(failed);
      }),
    );
  }

  async #review(client: Client, root: string, open: string[]): Promise<WorkspaceReview> {
    const status = await client.call({ root }, "status", {});
    const isUnread = !status.capture.on && status.threads.some(({ pending }) => pending.files > 0);
    const listed = status.capture.on ? withoutGuests(status.threads, open).filter(({ shelf }) => !shelf) : [];
    const threads = listed.map(async (each, index) => {
      const thread: ThreadReview = {
        ...each,
        root,
        requests: [],
        seq: 0,
        unseen: new Set(),
        waiting: [],
        changes: [],
        folders: [],
        comments: [],
      };
      const matters = each.pending.files > 0 || each.drafts > 0 || index === 0;
      return matters ? this.#detailed(client, thread) : thread;
    });
    const isSeveral = listed.filter(({ pending }) => pending.files > 0).length > 1;
    const [detailed, together] = await Promise.all([
      Promise.all(threads),
      isSeveral ? allThreadsIn(client, root) : undefined,
    ]);
    return { root, threads: detailed, together, troubles: troublesOf(status), isUnread };
  }

  async #detailed(client: Client, listed: ThreadReview): Promise<ThreadReview> {
    const [where, request] = [{ root: listed.root }, { thread: listed.id }];
    const [{ requests, keepsAt }, { seq, unseen, files, folders }, { comments }, diagnostics] =
      await Promise.all([
        client.call(where, "overview", request),
        client.call(where, "diff", request).then(diffAsOne),
        client.call(where, "comments", request),
        listed.pending.files > 0 ? client.diagnostics(listed.root, "get", request) : undefined,
      ]);
    const thread = {
      ...listed,
      requests,
      keepsAt,
      seq,
      unseen: new Set(unseen),
      changes: files,
      folders,
      comments,
      diagnostics,
    };
    const uriOf = locator(listed.root);
    thread.waiting = files.map((file) => ({ thread, file, uri: uriOf(file.path) }));
    return thread;
  }

  #show(reviews: WorkspaceReview[]): void {
    this.#reviews = new Map(reviews.map((review) => [review.root, review]));
    const [earlier, now] = [this.#arrivals, Date.now()];
    [this.#byUri, this.#arrivals] = [new Map(), new Map()];
    const { only } = this;
    const threads = only ? [only] : this.threads;
    for (const pending of threads.flatMap(({ waiting }) => waiting))
      this.#byUri.set(pending.uri.toString(), [...this.at(pending.uri), pending]);
    for (const { hunks } of [...threads, ...this.work].flatMap(({ changes }) => changes))
      for (const { id } of hunks) this.#arrivals.set(id, earlier.get(id) ?? now);
    this.#changed.fire();
  }
}

async function allThreadsIn(client: Client, root: string): Promise<PendingWork> {
  const { unseen, files, folders } = diffAsOne(await client.call({ root }, "diff", { thread: ALL_THREADS }));
  return { root, id: ALL_THREADS, name: "all threads", unseen: new Set(unseen), changes: files, folders };
}

function troublesOf({ capture, configProblem, gaps }: Status): string[] {
  return [
    ...(capture.on ? [] : [`Capture is off. ${capture.reason ?? ""} ${capture.hint ?? ""}`]),
    ...(configProblem ? [configProblem] : []),
    ...gaps.map(({ reason }) => `Not recorded: ${reason}`),
  ];
}
