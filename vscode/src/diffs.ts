import { posix } from "node:path";
import {
  commands,
  Disposable,
  EventEmitter,
  FileSystemError,
  TabInputTextDiff,
  Uri,
  window,
  workspace,
} from "vscode";
import { diffAsOne } from "../../src/engine/views/parts.ts";
import { ALL_THREADS } from "../../src/history/ids.ts";
import type { FileChange } from "../../src/library/views.ts";
import { sideOf, WHOLE_FILE, withoutBom } from "./editor/placement.ts";
import { locator } from "./folders.ts";
import type { DaemonLink } from "./link.ts";
import type { Pending, PendingWork, Reviews, ThreadReview } from "./reviews.ts";
import { brief, tell } from "./words.ts";

/** One side of a file in the pending diff of a thread or of all, or, with `turn`, in that turn's. */
export interface DiffSide {
  root: string;
  thread: string;
  turn?: number;
  path: string;
  side: "old" | "new";
}

/** Two commits. The old side is where `head` left `base`. */
type BranchEnds = { head: string; base: string };

type BranchSide = BranchEnds & Omit<DiffSide, "thread" | "turn">;

/** A document's address says what it holds: a side, which the daemon is asked for, or a few words. */
type DocumentAddress = DiffSide | BranchSide | { note: string };

/** Keep and Undo apply in documents of the first scheme, and not in those of the second. */
const PENDING_SCHEME = "keepundo";
const PAST_SCHEME = "keepundo-past";

type DiffUris = [file: Uri, old: Uri, now: Uri];

/** Shows changes in VS Code's own diff editors. */
export class Diffs implements Disposable {
  readonly #link: DaemonLink;
  readonly #subscriptions: Disposable;

  constructor(link: DaemonLink, reviews: Reviews) {
    this.#link = link;
    const changes = new Map([PENDING_SCHEME, PAST_SCHEME].map((scheme) => [scheme, new EventEmitter<Uri>()]));
    const provideTextDocumentContent = (uri: Uri): Promise<string> => this.#textOf(uri);
    const revisions = new WeakMap<object, string>();
    this.#subscriptions = Disposable.from(
      ...[...changes].map(([scheme, { event }]) =>
        workspace.registerTextDocumentContentProvider(scheme, {
          onDidChange: event,
          provideTextDocumentContent,
        }),
      ),
      reviews.onDidChange(() => {
        for (const document of link.state.kind === "open" ? workspace.textDocuments : []) {
          if (!sideAt(document.uri)) continue;
          const revision = reviews
            .at(fileOf(document.uri, true))
            .map(({ file }) => file.revision)
            .join();
          if (revisions.get(document) !== revision) changes.get(document.uri.scheme)?.fire(document.uri);
          revisions.set(document, revision);
        }
      }),
    );
  }

  openPending({ thread, file }: Pending): Promise<void> {
    return this.openFile(thread, file);
  }

  async openFile(thread: PendingWork, file: FileChange, turn?: number): Promise<void> {
    const [, old, now] = pairOf({ root: thread.root, thread: thread.id, turn }, file);
    await commands.executeCommand(
      "vscode.diff",
      old,
      now,
      `${brief(posix.basename(file.path))} (${titleOf(thread, turn)})`,
    );
  }

  /** One editor for all of it, also across workspaces. */
  async openWork(all: PendingWork[]): Promise<void> {
    const work = all.filter(({ changes }) => changes.length > 0);
    const [first, second] = work;
    if (!first) return tell("No edit is pending.");
    const pairs = work.flatMap(({ root, id, changes }) =>
      changes.map((file) => pairOf({ root, thread: id }, file)),
    );
    await commands.executeCommand("vscode.changes", titleOf(second ? { name: "all threads" } : first), pairs);
  }

  async openTurn(thread: ThreadReview, files: FileChange[], turn: number): Promise<void> {
    if (files.length === 0) return tell(`No file is changed in ${titleOf(thread, turn)}.`);
    const pairs = files.map((file) => pairOf({ root: thread.root, thread: thread.id, turn }, file));
    await commands.executeCommand("vscode.changes", titleOf(thread, turn), pairs);
  }

  async openBranch(root: string, { head, base }: BranchEnds, title: string): Promise<void> {
    const { files } = await this.#link.client.call({ root }, "compare", { head, base });
    await commands.executeCommand(
      "vscode.changes",
      brief(title),
      files.map((file) => pairOf({ root, head, base }, file)),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #textOf(uri: Uri): Promise<string> {
    const address: DocumentAddress = JSON.parse(uri.query);
    if ("note" in address) return address.note;
    await this.#link.settled;
    const { client } = this.#link;
    const { root, path, side } = address;
    const lines = { paths: [path], context: WHOLE_FILE };
    const { files } = await ("head" in address
      ? client.call({ root }, "compare", { head: address.head, base: address.base, ...lines })
      : client
          .call({ root }, "diff", {
            thread: address.thread,
            turn: address.turn,
            undone: uri.scheme === PAST_SCHEME,
            ...lines,
          })
          .then(diffAsOne));
    const file = files.find((each) => each.path === path);
    if (file) return sideOf(file.blocks ?? [], side).join("\n");
    return uri.scheme === PENDING_SCHEME ? textOnDisk(fileOf(uri)) : "";
  }
}

/** The file that one side of a pending diff stands for. With `past`, of any diff. */
export function fileOf(uri: Uri, past = false): Uri {
  const stands = uri.scheme === PENDING_SCHEME || (past && uri.scheme === PAST_SCHEME);
  return stands ? uri.with({ scheme: "file", query: "" }) : uri;
}

export function sideAt(uri: Uri): DiffSide | undefined {
  if (uri.scheme !== PENDING_SCHEME && uri.scheme !== PAST_SCHEME) return undefined;
  const address: DocumentAddress = JSON.parse(uri.query);
  return "thread" in address ? address : undefined;
}

/** The thread whose pending diff of this file is in the active tab. */
export function threadOnShow(file: Uri): string | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  const isOfFile = input instanceof TabInputTextDiff && fileOf(input.original).toString() === file.toString();
  return isOfFile ? sideAt(input.original)?.thread : undefined;
}

/** Whether a diff of `shown` has a thread's edits. Where there is no diff, any thread counts. */
export function isAmong({ id }: ThreadReview, shown: string = ALL_THREADS): boolean {
  return shown === ALL_THREADS || shown === id;
}

/** Whether the new side of its pending diff is the file itself. */
export function showsItself({ kind, status, added, removed }: FileChange): boolean {
  return kind === "text" && status !== "deleted" && added + removed > 0;
}

export function emptySide(file: Uri): Uri {
  return file.with({ scheme: PAST_SCHEME, query: JSON.stringify({ note: "" } satisfies DocumentAddress) });
}

export function branchSide(root: string, { head, base }: BranchEnds, path: string): Uri {
  const address: DocumentAddress = { root, head, base, path, side: "new" };
  return locator(root)(path).with({ scheme: PAST_SCHEME, query: JSON.stringify(address) });
}

/** The new side of a pending diff is the file itself, so that it can be edited there. */
function pairOf(
  scope: Omit<DiffSide, "path" | "side"> | Omit<BranchSide, "path" | "side">,
  file: FileChange,
): DiffUris {
  const { path, oldPath, status, kind, details, added, removed } = file;
  const uri = locator(scope.root)(path);
  const isPending = "thread" in scope && scope.turn === undefined;
  const at = (address: DocumentAddress): Uri =>
    uri.with({ scheme: isPending ? PENDING_SCHEME : PAST_SCHEME, query: JSON.stringify(address) });
  if (kind !== "text" || added + removed === 0) {
    const note = [oldPath ? `renamed from ${oldPath}` : status, ...details].join("\n");
    return [uri, at({ note: "" }), at({ note })];
  }
  const now = isPending && showsItself(file) ? uri : at({ ...scope, path, side: "new" });
  return [uri, at({ ...scope, path, side: "old" }), now];
}

function titleOf({ name }: { name: string }, turn?: number): string {
  return `${brief(name, 40)}, ${turn === undefined ? "pending" : `turn ${turn}`}`;
}

/** With nothing pending, both sides are the same. */
async function textOnDisk(uri: Uri): Promise<string> {
  try {
    return withoutBom(Buffer.from(await workspace.fs.readFile(uri)).toString());
  } catch (error) {
    if (error instanceof FileSystemError && error.code === "FileNotFound") return "";
    throw error;
  }
}
