import type { EditId } from "../../ledger/ledger.ts";
import {
  type ActionEntry,
  type ActionFile,
  type CheckpointEntry,
  type Entry,
  idsIn,
  type Recorded,
  type Skipped,
  type StepEntry,
  type TurnEntry,
} from "../entry.ts";
import {
  changeAfter,
  changeOf,
  type Action,
  type History,
  seqOf,
  type Step,
  type Thread,
  type Turn,
} from "../history.ts";
import { momentOf } from "../replay.ts";
import type { Change, Version } from "../version.ts";
import { isReviewed } from "./cutoffs.ts";

/** What is to leave a journal. */
export interface Pruning {
  /** Turns that are over by this moment, and of which no change stays, shrink to a line. */
  horizon: number;
  /** For each path, the last moment that goes. */
  cutoffs: ReadonlyMap<string, number>;
  /** What goes of some paths after their cutoffs. */
  folds?: ReadonlyMap<string, PathFolds>;
  /** The entries of the comments that stay. */
  comments: ReadonlySet<number>;
  /** Ignored paths whose copies go even while pending. Their turns remember the loss. */
  ageing?: ReadonlySet<string>;
  /** Threads that go whatever their age. */
  threads?: ReadonlySet<Thread>;
  /** The entry of a named checkpoint that goes. */
  checkpoint?: number;
  /** Paths that named checkpoints lose too. */
  isErased?: (path: string) => boolean;
}

/** The events of a path that go though older ones stay, and the changes that take their place, by their moments. */
export interface PathFolds {
  gone: ReadonlySet<number>;
  changes: ReadonlyMap<number, Change>;
}

/** Whether a path's event at a moment stays, and with it the edits that it made. */
export function stays({ cutoffs, folds }: Pruning, path: string, seq: number): boolean {
  return seq > (cutoffs.get(path) ?? 0) && !folds?.get(path)?.gone.has(seq);
}

const STUB_PROMPT = 200;
const MAX_AGED = 20;

/** Says what becomes of each entry of a journal. Law: those that stay give a history in which every reference holds. */
export class Pruner {
  /** The threads that stay, and the turns that stay whole. */
  readonly threads: Set<Thread> = new Set();
  readonly turns: Set<Turn> = new Set();
  readonly #history: History;
  readonly #pruning: Pruning;
  /** The turn that each thread is in, as the entries go by. */
  readonly #current = new Map<string, Turn>();
  /** The changes of each folded step, by the moment of the entry whose place it takes. */
  readonly #folded = new Map<number, Change[]>();
  /** Paths that are cut, and of which nothing stays that names an edit. They are read anew. */
  readonly #unreviewed = new Set<string>();

  constructor(history: History, pruning: Pruning, recent: Iterable<Recorded>) {
    this.#history = history;
    this.#pruning = pruning;
    for (const { changes } of pruning.folds?.values() ?? [])
      for (const [seq, change] of changes) {
        if (!this.#folded.has(seq)) this.#folded.set(seq, []);
        this.#folded.get(seq)?.push(change);
      }
    for (const [path, cutoff] of pruning.cutoffs) {
      const later = history.paths.get(path)?.filter((event) => seqOf(event) > cutoff) ?? [];
      if (!isReviewed(later)) this.#unreviewed.add(path);
    }
    const named = new Set(
      Array.from(recent, (entry) => (entry.kind === "thread" ? entry.id : threadIn(entry))),
    );
    const assigned = new Set(
      [...history.actions.values()].flatMap(({ seq, files }) =>
        files.flatMap(({ path, assign = {} }) => (this.#stays(path, seq) ? Object.values(assign) : [])),
      ),
    );
    for (const turn of history.turns.values()) {
      if (pruning.threads?.has(turn.thread)) continue;
      if (assigned.has(turn.entry.seq) || this.#isNeeded(turn)) this.turns.add(turn);
    }
    for (const { entry } of history.comments.values())
      if (pruning.comments.has(entry.seq)) named.add(entry.thread);
    for (const thread of history.threads.values()) {
      const isNeeded =
        named.has(thread.id) ||
        (thread.fork?.seq ?? 0) > pruning.horizon ||
        thread.turns.some((turn) => this.turns.has(turn));
      if (!isNeeded || pruning.threads?.has(thread)) continue;
      for (let each: Thread | undefined = thread; each; each = each.fork?.parent) this.threads.add(each);
    }
  }

  /** The entry as it stays, or nothing. Call it for every entry, in order. */
  prune(entry: Recorded): Entry | undefined {
    const changes = this.#folded.get(entry.seq);
    return changes ? { kind: "step", cause: { kind: "folded" }, changes } : this.#rest(entry);
  }

  /** Whether nothing stays of a step or an action. Only then may a folded step take its place. */
  frees(entry: Step | Action): boolean {
    return this.#rest(entry) === undefined;
  }

  /** Whether what was worked out of an entry still holds: how it changed a path or, without one, what it moved. */
  keepsReading(seq: number, path?: string): boolean {
    if (path === undefined) return !this.#folded.has(seq);
    return this.#stays(path, seq) && !this.#unreviewed.has(path);
  }

  #rest(entry: Recorded): Entry | undefined {
    const { horizon, comments } = this.#pruning;
    const isRecent = entry.seq > horizon;
    const owner = threadIn(entry);
    if (owner !== undefined && entry.kind !== "action" && !this.#hasThread(owner)) return undefined;
    switch (entry.kind) {
      case "thread":
        return this.#hasThread(entry.id) ? entry : undefined;
      case "turn":
        return this.#turn(entry);
      case "turn-end":
        return this.#isInWholeTurn(owner) ? entry : { ...entry, prompt: entry.prompt && stub(entry.prompt) };
      case "call":
        return this.#hasWindow(entry.seq) ? entry : undefined;
      case "window":
      case "waited":
        return this.#hasWindow(entry.window) ? entry : undefined;
      case "step":
        return this.#step(entry);
      case "action":
        return this.#action(entry);
      case "checkpoint":
        return entry.seq === this.#pruning.checkpoint ? undefined : this.#checkpoint(entry);
      case "comment":
        return comments.has(entry.seq) ? entry : undefined;
      case "reworded":
        return comments.has(entry.comment) ? entry : undefined;
      case "feedback":
        return isRecent || entry.comments.some((seq) => comments.has(seq)) ? entry : undefined;
      case "decision":
      case "gap":
      case "sensitive":
        return isRecent || this.#isInWholeTurn(owner) ? entry : undefined;
      case "operation":
        return isRecent || entry.seq === this.#history.operation?.since ? entry : undefined;
      case "commit":
        return isRecent || [this.#history.lastCommit, this.#history.lastForeignCommit].includes(entry.seq)
          ? entry
          : undefined;
      case "pruned":
        return undefined;
      case "part":
      case "told":
      case "bound":
      case "shelved":
        return entry;
    }
  }

  #turn(entry: Recorded<TurnEntry>): TurnEntry {
    const turn = this.#history.turns.get(entry.seq);
    if (!turn) return entry;
    this.#current.set(entry.thread, turn);
    const loses = turn.steps.some(({ seq, changes }) => changes.some(({ path }) => !this.#stays(path, seq)));
    const kept = this.turns.has(turn) ? entry : { ...entry, prompt: stub(entry.prompt), window: undefined };
    return loses ? { ...kept, pruned: true } : kept;
  }

  #step(entry: Recorded<StepEntry>): StepEntry | undefined {
    const changes = entry.changes.filter(({ path }) => this.#stays(path, entry.seq));
    const windows = entry.cause.kind === "windows" ? entry.cause.windows : [];
    const staying = windows.filter((seq) => this.#hasWindow(seq));
    const isOfUse = staying.length > 0 || (windows.length === 0 && entry.seq > this.#pruning.horizon);
    const { ageing, isErased } = this.#pruning;
    const aged = entry.changes
      .filter(
        ({ path, before }) => ageing?.has(path) && before.kind === "file" && !this.#stays(path, entry.seq),
      )
      .slice(0, windows.length > 0 ? MAX_AGED : 0)
      .map(({ path }): Skipped => ({ path, why: "ignored", lost: "aged" }));
    const named = [...(entry.skipped ?? []), ...aged].filter(({ path }) => !isErased?.(path));
    const skipped = named.length > 0 ? named : undefined;
    if (changes.length === 0 && !(isOfUse && skipped?.length)) return undefined;
    if (entry.cause.kind !== "windows" || staying.length === windows.length)
      return { ...entry, changes, skipped };
    // What a forgotten thread may have written does not become another's to undo.
    const cause = { ...entry.cause, windows: staying, also: "a forgotten thread" };
    return { ...entry, changes, skipped, cause: staying.length > 0 ? cause : { kind: "outside" } };
  }

  #action(entry: Recorded<ActionEntry>): ActionEntry | undefined {
    const files = entry.files.flatMap((file) => this.#file(file, entry.seq) ?? []);
    const { from = "", to = "" } = entry.conversation ?? {};
    const conversation = this.#hasThread(from) && this.#hasThread(to) ? entry.conversation : undefined;
    // One that never had a file stands for what was done in other workspaces.
    const isMark = entry.files.length === 0 && !entry.conversation && entry.seq > this.#pruning.horizon;
    if (files.length === 0 && !conversation && !isMark) return undefined;
    const loses = entry.files.some(({ path, write }) => write && !this.#stays(path, entry.seq));
    const kept = { ...entry, files, conversation, ...(loses && { pruned: true as const }) };
    return entry.thread === undefined || this.#hasThread(entry.thread)
      ? kept
      : { ...kept, thread: undefined, subject: "a thread that is gone", why: undefined };
  }

  #file(file: ActionFile, seq: number): ActionFile | undefined {
    const { path } = file;
    if (!this.#stays(path, seq)) return undefined;
    const isLeft = (id: EditId): boolean => this.#stays(path, momentOf(id));
    const [keep, unkeep] = [file.keep?.filter(isLeft), file.unkeep?.filter(isLeft)];
    const assigned = idsIn(file.assign).flatMap((id) => {
      const to = file.assign?.[id] ?? null;
      const turn = typeof to === "number" ? this.#history.turns.get(to) : undefined;
      return isLeft(id) ? [[id, turn && !this.turns.has(turn) ? "person" : to] as const] : [];
    });
    if (
      !file.write &&
      !file.cuts &&
      !file.partings &&
      !keep?.length &&
      !unkeep?.length &&
      assigned.length === 0
    )
      return undefined;
    return { ...file, keep, unkeep, assign: file.assign && Object.fromEntries(assigned) };
  }

  /** A named checkpoint takes over the versions that it would have found among the changes that go. */
  #checkpoint(entry: Recorded<CheckpointEntry>): CheckpointEntry | undefined {
    const { cutoffs, isErased } = this.#pruning;
    const versions = new Map<string, Version>(entry.versions);
    for (const [path, cutoff] of cutoffs) {
      if (cutoff < entry.seq || versions.has(path)) continue;
      const next = changeAfter(this.#history, path, entry.seq);
      const change = next && seqOf(next) <= cutoff ? changeOf(next) : undefined;
      if (change) versions.set(path, change.before);
    }
    const kept = [...versions].filter(([path]) => !isErased?.(path));
    return { ...entry, versions: kept.length > 0 ? kept : undefined };
  }

  #isNeeded(turn: Turn): boolean {
    const { horizon } = this.#pruning;
    return (
      turn.entry.seq > horizon ||
      turn.windows.some((window) => window.entry.seq > horizon || this.#history.open.has(window)) ||
      turn.steps.some(
        ({ seq, changes }) => seq > horizon || changes.some(({ path }) => this.#stays(path, seq)),
      )
    );
  }

  #stays(path: string, seq: number): boolean {
    return stays(this.#pruning, path, seq);
  }

  #hasThread(id: string): boolean {
    const thread = this.#history.threads.get(id);
    return thread !== undefined && this.threads.has(thread);
  }

  #hasWindow(seq: number): boolean {
    const window = this.#history.windows.get(seq);
    return window !== undefined && this.turns.has(window.turn);
  }

  #isInWholeTurn(thread = ""): boolean {
    const turn = this.#current.get(thread);
    return turn !== undefined && this.turns.has(turn);
  }
}

function threadIn(entry: Entry): string | undefined {
  return "thread" in entry ? entry.thread : undefined;
}

function stub(prompt: string): string {
  return prompt.length > STUB_PROMPT ? `${prompt.slice(0, STUB_PROMPT - 1)}…` : prompt;
}
