import { hash } from "node:crypto";
import { join } from "node:path";
import { decodeName } from "../../disk/names.ts";
import { statAt } from "../../disk/read.ts";
import type { Scan } from "../../disk/scan.ts";
import { isPrivateKey } from "../../disk/secrets.ts";
import { type Account, accountOf, judge, passing } from "../../git/activity.ts";
import type { Bytes } from "../../git/bytes.ts";
import { type GitCall, gitCallsIn } from "../../git/calls.ts";
import { MODES } from "../../git/entries.ts";
import { newStashes } from "../../git/events.ts";
import { copyIndex } from "../../git/index-file.ts";
import { keptByBranches } from "../../git/orphans.ts";
import { Objects } from "../../git/objects.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { readTraces, type Traces, withAgentCommits } from "../../git/traces.ts";
import { commandOf, namedPaths, shellOf } from "../../history/author.ts";
import type { Entry } from "../../history/entry.ts";
import type { Thread, Window } from "../../history/history.ts";
import { reachOf } from "../../history/select.ts";
import { DROPS } from "../../history/undo.ts";
import { childOf } from "../../history/path.ts";
import { ABSENT, type Change, isCovered, isFolderChange, type Version } from "../../history/version.ts";
import { storedBytes } from "../core/versions.ts";
import type { Route } from "./attribute.ts";
import { droppedWork } from "./dropped-work.ts";
import { commitEntry, keepRecorded, unkeepWithdrawn } from "./git-keeps.ts";
import type { Core } from "../core/core.ts";

/** The commit that the workspace had checked out at its last capture. */
export function headSeen({ store }: Core): string | undefined {
  return store.note<Traces>("git:")?.head;
}

/** What git did during one capture's time, in each repository of the workspace, by the folder at its top. */
export class GitWatch {
  readonly #core: Core;
  readonly #activities = new Map<string, Account>();
  /** With no agent's command running, whatever git did was the person's doing. */
  readonly #byPerson: boolean;
  readonly #calls: GitCall[] | undefined;
  readonly #firstSeen = new Set<string>();
  /** What to say of each stash or branch that an agent dropped, and whose work an undo cannot wholly bring back. */
  readonly #losses = new Set<string>();

  constructor(core: Core) {
    this.#core = core;
    this.#byPerson = runningCommands(core).length === 0;
    this.#calls = this.#byPerson
      ? undefined
      : [...core.history.open].flatMap((window) => gitCallsIn(commandOf(window) ?? "", shellOf(window)));
  }

  async look({ changes, full }: Scan & { full: boolean }): Promise<void> {
    const { scanner, store, root, env } = this.#core;
    for (const top of new Set([
      "",
      ...(full ? scanner.tops() : changes.map(({ path }) => scanner.topOf(path))),
    ])) {
      const folders = gitFoldersAt(join(root, top));
      if (!folders) continue;
      const last = store.note<Traces>(`git:${top}`);
      const { traces, moves } = await readTraces(env, folders, last);
      const now = this.#byPerson ? traces : withAgentCommits(traces, moves);
      if (!last) this.#firstSeen.add(top);
      const lastIndex = join(store.folder, `index-${hash("sha256", top).slice(0, 12)}`);
      const activity = {
        objects: new Objects(env, folders),
        last: last ?? now,
        now,
        moves,
        lastIndex,
        calls: this.#calls,
      };
      const isQuiet = activity.last === now && changes.length === 0;
      this.#activities.set(
        top,
        isQuiet ? { ...activity, events: [], deliveries: [], dropped: [] } : await accountOf(activity),
      );
    }
  }

  /** An operation is noted before the capture's steps, which may belong to it, and a commit after them, since it may hold them. */
  around(steps: Entry[]): Entry[] {
    const { now, moves = [] } = this.#activities.get("") ?? {};
    const operation = now?.operation;
    return [
      ...(operation === this.#core.history.operation?.name
        ? []
        : [{ kind: "operation" as const, name: operation }]),
      ...steps,
      ...this.#gaps(),
      ...(moves.some(({ kind }) => kind === "commit") ? [commitEntry(this.#core)] : []),
    ];
  }

  notes(): Record<string, Traces> {
    const news = [...this.#activities].filter(
      ([top, { last, now }]) => last !== now || this.#firstSeen.has(top),
    );
    return Object.fromEntries(news.map(([top, { now }]) => [`git:${top}`, now]));
  }

  /** A scan's changes, and an empty one for each file that an agent may have changed and git taken away again. */
  async withPassing(changes: Change[]): Promise<Change[]> {
    const { tree, coverage, root } = this.#core;
    const found = new Map<string, Change>();
    for (const [top, activity] of this.#byPerson ? [] : this.#activities) {
      for (const inner of passing(activity)) {
        const path = childOf(top, inner);
        const version = tree.versionAt(path);
        // An ignored file is not in the tree, though it is on the disk.
        const isGone = version.kind === "absent" && !coverage.isExcluded(path, false) && !statAt(root, path);
        if (version.kind === "file" || isGone) found.set(path, { path, before: version, after: version });
      }
    }
    for (const { path } of changes) found.delete(path);
    return [...changes, ...found.values()];
  }

  async routes(changes: Change[]): Promise<Map<string, Route>> {
    const routes = new Map<string, Route>();
    for (const [top, activity] of this.#activities) {
      if (activity.last === activity.now && activity.deliveries.length === 0 && activity.now.head) continue;
      const own = this.#within(
        top,
        changes.filter((change) => isCovered(change) && !isFolderChange(change)),
      );
      const read =
        ({ before, after }: Change) =>
        () => ({ before: storedBytes(this.#core, before), after: storedBytes(this.#core, after) });
      const files = Array.from(own, ([path, change]) => ({
        path,
        isNew: change.before.kind === "absent",
        read: read(change),
      }));
      for (const [path, { arrivals, discards, mode }] of files.length > 0
        ? await judge(activity, files)
        : []) {
        const change = own.get(path);
        if (!change) continue;
        const legs = Array.isArray(arrivals)
          ? arrivals.map(({ what, from, to }) => ({
              what,
              from: this.#version(from, change, mode),
              to: this.#version(to, change, mode),
            }))
          : [{ what: arrivals.what, from: change.before, to: change.after }];
        routes.set(change.path, { legs, discards });
      }
      for (const path of files.length > 0 ? await keptByBranches(activity, files) : []) {
        const route = routes.get(childOf(top, path)) ?? { legs: [] };
        if (route.legs.length === 0)
          routes.set(childOf(top, path), { legs: [], discards: false, wasCommitted: true });
      }
    }
    await this.#discardDropped(routes, changes);
    return withRenamesInOneStep(routes, changes);
  }

  /** To drop a stash or a branch is to bring its work back and discard that. Recorded so, it is flagged and undone like any discard. */
  async #discardDropped(routes: Map<string, Route>, scanned: Change[]): Promise<void> {
    for (const [top, activity] of this.#byPerson ? [] : this.#activities) {
      if (activity.dropped.length === 0 && !activity.deliveries.some(({ spent }) => spent)) continue;
      const changes = new Map(scanned.filter(isCovered).map((change) => [change.path, change]));
      for (const { what, loss, revived } of await droppedWork(this.#core, activity, top, {
        changes,
        routes,
      })) {
        if (!revived) {
          this.#losses.add(loss);
          continue;
        }
        const { change, bytes, mode } = revived;
        const legs = routes.get(change.path)?.legs ?? [];
        const last = legs.at(-1);
        const from = last && DROPS.has(last.what) ? last.to : change.after;
        const leg = { what, from, to: this.#version(bytes, change, mode) };
        routes.set(change.path, { legs: [...legs, leg], discards: true });
      }
    }
  }

  #gaps(): Entry[] {
    const threads = new Set(runningCommands(this.#core).map(({ turn }) => turn.thread.id));
    return [...threads].flatMap((thread) =>
      Array.from(this.#losses, (reason) => ({ kind: "gap" as const, thread, reason })),
    );
  }

  /**
   * A person's staging or commit keeps the hunks that it holds. That is judged after the capture's steps, so that
   * their edits to those lines count, and before them too if git then moved on and took the lines away.
   */
  async keepRecorded(when: "before" | "after"): Promise<void> {
    for (const [top, activity] of this.#activities) {
      const { last, now, moves } = activity;
      if (last.head === now.head && last.indexStamp === now.indexStamp && moves.length === 0) continue;
      const isAfter = when === "after";
      const keeps = this.#byPerson && (isAfter || moves.some(({ kind }) => kind !== "commit"));
      // A stash empties the index and parks the edits, so what it unstages must be judged while those are in the files.
      const unkeeps = isAfter || (last.head === now.head && newStashes(activity).length > 0);
      if (!keeps && !unkeeps) continue;
      const { history, ledgers } = this.#core;
      const pathsOf = (thread: Thread): string[] =>
        this.#byPerson ? reachOf(ledgers, thread) : [...thread.paths];
      const touched = new Set([...history.threads.values()].flatMap(pathsOf));
      const paths = [
        ...this.#within(
          top,
          Array.from(touched, (path) => ({ path })),
        ).keys(),
      ];
      if (keeps) await keepRecorded(this.#core, activity, top, paths);
      if (unkeeps) await unkeepWithdrawn(this.#core, activity, top, paths);
    }
  }

  rememberIndexes(): void {
    for (const [top, { objects, last, now, lastIndex }] of this.#activities) {
      if (last.indexStamp !== now.indexStamp || this.#firstSeen.has(top))
        copyIndex(objects.folders, lastIndex);
    }
  }

  /** The items that belong to one repository, by their path in it. */
  #within<T extends { path: string }>(top: string, items: T[]): Map<string, T> {
    const own = items.filter(({ path }) => this.#core.scanner.topOf(path) === top);
    return new Map(own.map((item) => [top ? item.path.slice(top.length + 1) : item.path, item]));
  }

  /** A version that was on the disk between two captures, of the same kind as those that were seen or else of git's `mode`. */
  #version(bytes: Bytes, { path, before, after }: Change, mode: string | undefined): Version {
    const seen = [after, before].find((version) =>
      bytes ? storedBytes(this.#core, version)?.equals(bytes) : !storedBytes(this.#core, version),
    );
    if (seen || !bytes) return seen ?? ABSENT;
    const like = [after, before].find((version) => version.kind === "file" || version.kind === "link");
    if (like ? like.kind === "link" : mode === MODES.link) return { kind: "link", target: decodeName(bytes) };
    const { store, coverage } = this.#core;
    const name = store.blobs.nameOf(
      bytes,
      (like?.kind === "file" && like.sealed === true) || coverage.isSecret(path) || isPrivateKey(bytes),
    );
    store.blobs.put(name, bytes);
    return {
      kind: "file",
      ...name,
      size: bytes.length,
      mode: like?.kind === "file" ? like.mode : mode === MODES.executable ? 0o755 : 0o644,
    };
  }
}

/** The open windows in which an agent may have run git. */
function runningCommands({ history }: Core): Window[] {
  return [...history.open].filter((window) => !namedPaths(window) && window.outcome !== "background");
}

/**
 * A rename is only known within one step, and a path's step depends on how many legs come before it. So when a file
 * that git brought is gone, it and every new file get as many legs, by empty ones.
 */
function withRenamesInOneStep(routes: Map<string, Route>, changes: Change[]): Map<string, Route> {
  const legsOf = ({ path }: Change): Route["legs"] => routes.get(path)?.legs ?? [];
  const gone = changes.filter(
    (change) => change.after.kind === "absent" && legsOf(change).at(-1)?.to.kind === "file",
  );
  const come = changes.filter((change) => change.before.kind === "absent" && legsOf(change).length === 0);
  const count = gone.reduce((most, change) => Math.max(most, legsOf(change).length), 0);
  for (const change of count > 0 ? [...gone, ...come] : []) {
    const legs = [...legsOf(change)];
    const tip = legs.at(-1)?.to ?? change.before;
    while (legs.length < count) legs.push({ what: "", from: tip, to: tip });
    routes.set(change.path, { discards: false, ...routes.get(change.path), legs });
  }
  return routes;
}
