import type { Stats } from "node:fs";
import { Fault } from "../fault.ts";
import { ancestorsOf, nameOf, parentOf } from "../history/path.ts";
import type { Change } from "../history/version.ts";
import { platform } from "../platform/index.ts";
import type { Store } from "../store/store.ts";
import { Audit } from "./audit.ts";
import { Dates, type Span } from "./dates.ts";
import { Heard, keyOf } from "./heard.ts";
import { missesAmong } from "./misses.ts";
import { statAt } from "./read.ts";
import { dropAnswers } from "./rules.ts";
import { finishWalk, type ScanLimits, type Progress, readSightings, type Scan } from "./scan.ts";
import { identityOf, type Place, type WalkSetup, Walk } from "./walk.ts";
import { Watcher } from "./watcher.ts";

export type ScanSetup = Omit<WalkSetup, "root" | "onFolder">;

/**
 * What a scan goes by. `watcher`: its word alone. `audit`: its word, and what the audit under way finds once it is
 * finished. `proof`: the same if the watcher is a proved one, and otherwise `disk`, which is a look at every path.
 */
export type Basis = "watcher" | "audit" | "proof" | "disk";

export interface ScanRequest extends ScanSetup {
  basis: Basis;
  limits: ScanLimits;
  report: (progress: Progress) => void;
}

export interface ScanResult extends Scan {
  /** Every path has been looked at, by this scan or by the audit that it finished. */
  full: boolean;
  /** The changes that the scan before should have found, each with the time in which it was made. */
  overdue: ReadonlyMap<string, Span>;
}

/** Finds what changed in a workspace: by the watcher where it is sure, and by a full scan wherever it is not. */
export class Scanner {
  readonly #root: string;
  readonly #store: Store;
  readonly #places = new Map<string, Place>();
  #watcher: Watcher | undefined;
  #audit: Audit | undefined;
  #identity: string | undefined;
  /** How many milliseconds the last full walk took. */
  #walkTime = 0;
  /** When the last scan began, if it took the watcher's word for some paths. */
  #trustedAt = 0;
  /** When the last look at every path began, an audit's too. */
  #provedAt = 0;

  constructor(root: string, store: Store) {
    this.#root = root;
    this.#store = store;
  }

  /** Why every capture is a full scan, if it is. A workspace that is too small to be worth watching has no such fault. */
  get watchFault(): string | undefined {
    return this.#watcher?.fault;
  }

  /** Whether the last scan itself looked at every path. */
  get sawAll(): boolean {
    return this.#trustedAt === 0;
  }

  /** The one under way. The next scan that does not go by the watcher alone ends it. */
  get audit(): Audit | undefined {
    return this.#audit;
  }

  beginAudit(setup: ScanSetup): void {
    this.#audit = new Audit({ ...setup, root: this.#root }, this.rootStats());
  }

  /** Leaves its work to the next scan. */
  dropAudit(): void {
    this.#audit = undefined;
    this.doubt();
  }

  /** The folders that are the top of a repository, or of the workspace. */
  tops(): string[] {
    return [...new Set(Array.from(this.#places.values(), ({ rules }) => rules.top))];
  }

  /** The repository that a path belongs to. */
  topOf(path: string): string {
    return ancestorsOf(path).find((folder) => this.#places.get(folder)?.rules.top === folder) ?? "";
  }

  /** If the result is not then put into the tree, call `doubt`. */
  async scan(request: ScanRequest): Promise<ScanResult> {
    const { tree, report } = request;
    const basis = request.basis === "proof" && !platform.watching.isProved ? "disk" : request.basis;
    const audit = basis === "watcher" || basis === "disk" ? undefined : this.#audit;
    if (basis !== "watcher") this.#audit = undefined;
    await audit?.finish();

    const stats = this.rootStats();
    const watcher = this.#watcherFor(stats);
    const askedAt = Date.now();
    const dirty = await watcher?.changes();
    const startedAt = Date.now();
    const heard = dirty && new Heard(dirty);
    const setup: WalkSetup = { ...request, root: this.#root, onFolder: (folder) => watcher?.add(folder) };
    const suspects = heard && audit ? audit.suspects(tree, heard) : [];
    const starts = dirty && suspects && basis !== "disk" ? [...dirty, ...suspects] : undefined;
    if (starts) audit?.refresh(this.#places);

    let walk = starts && (await this.#walkFrom(starts, setup, request));
    // A write to a hard-linked file raises no event for its other names.
    const isPartial = walk !== undefined && !hasLinks(walk);
    if (!walk || !isPartial) walk = await this.#walkAll(stats, setup, request);
    if (!isPartial || walk.sightings.some(({ node, unread }) => !unread && node?.version.kind !== "folder"))
      watcher?.keepOnly((folder) => this.#places.has(folder));
    const hearing = {
      heard,
      askedAt,
      trustedAt: this.#trustedAt,
      provedAt: this.#provedAt,
      hasLinks: hasLinks(walk),
    };

    const scan = await readSightings(setup, this.#store, walk.sightings, startedAt, report);
    if (heard && scan.changes.some(comesOrGoes)) await watcher?.expectEvents();
    const { missed, overdue } = missesAmong(scan.changes, new Dates(this.#root, tree), hearing);
    this.#onMissed(missed);
    this.#trustedAt = isPartial ? askedAt : 0;
    this.#provedAt = isPartial ? (audit?.beganAt ?? this.#provedAt) : askedAt;
    return { ...scan, full: !isPartial || audit !== undefined, overdue, touched: dirty };
  }

  /** Makes the next scan a full one. */
  doubt(): void {
    this.#watcher?.doubt();
  }

  close(): void {
    this.#watcher?.close();
    this.#audit = undefined;
  }

  /** Throws once the workspace is no longer a folder. */
  rootStats(): Stats {
    const stats = statAt(this.#root, "");
    if (stats?.isDirectory()) return stats;
    throw new Fault(
      "capture-off",
      `The folder ${this.#root} no longer exists.`,
      "Make it again to restore files into it.",
    );
  }

  #watcherFor(root: Stats): Watcher | undefined {
    // A watch stays with the folder that has been replaced. A watcher that has retired stays so.
    if (identityOf(root) !== this.#identity && !this.watchFault) {
      this.#watcher?.close();
      [this.#watcher, this.#identity, this.#trustedAt] = [undefined, identityOf(root), 0];
    }
    if (this.#walkTime >= platform.watching.worthFrom)
      this.#watcher ??= new Watcher(this.#root, this.#store.folder);
    return this.#watcher;
  }

  async #walkAll(root: Stats, setup: WalkSetup, { tree, limits, report }: ScanRequest): Promise<Walk> {
    const began = performance.now();
    const walk = new Walk(setup, this.#places);
    this.#audit = undefined;
    walk.startAtRoot(root);
    await finishWalk(walk, tree, limits, report);
    dropAnswers(this.#places.values());
    this.#walkTime = performance.now() - began;
    return walk;
  }

  /** Walks what covers the paths, and those that the request names. Nothing if the rules may have changed. */
  async #walkFrom(paths: string[], setup: WalkSetup, request: ScanRequest): Promise<Walk | undefined> {
    if (paths.some((path) => [".gitignore", ".git"].includes(nameOf(keyOf(path))))) return undefined;
    const unwalked = (path: string): string =>
      ancestorsOf(path).findLast((folder) => !this.#places.has(folder)) ?? path;
    const all = new Set([...paths, ...request.named.map(unwalked)]);
    const heard = new Heard(all);
    const starts = [...all].filter((path) => !heard.covers(parentOf(path)));
    const walk = new Walk(setup, this.#places);
    if (platform.watching.isProved) for (const path of starts) walk.startAt(path);
    else walk.startNear(starts);
    await finishWalk(walk, request.tree, request.limits, request.report);
    return walk;
  }

  /** A proved watcher misses only writes that raise no event, unless a watch has died. Any other has one chance. */
  #onMissed(paths: string[]): void {
    if (platform.watching.isProved)
      for (const folder of new Set(paths.map(parentOf))) this.#watcher?.add(folder);
    else if (paths.length > 0) this.#watcher?.retire("the watcher has missed a change");
  }
}

function hasLinks({ sightings }: Walk): boolean {
  return sightings.some(({ unread }) => unread && unread.links > 1);
}

function comesOrGoes({ before, after }: Change): boolean {
  return before.kind === "absent" || after.kind === "absent";
}
