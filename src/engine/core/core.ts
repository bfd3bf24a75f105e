import { mkdirSync } from "node:fs";
import { Coverage } from "../../disk/coverage.ts";
import { pathIn, resolved } from "../../disk/paths.ts";
import type { Progress } from "../../disk/scan.ts";
import { Scanner } from "../../disk/scanner.ts";
import { type TreeNode, Tree } from "../../disk/tree.ts";
import type { Fault } from "../../fault.ts";
import { GitKnowledge } from "../../git/knowledge.ts";
import type { Environment } from "../../git/repository.ts";
import { stampOf } from "../../git/traces.ts";
import { advance, emptyHistory } from "../../history/advance.ts";
import type { Entry, Recorded } from "../../history/entry.ts";
import type { Moves } from "../../history/following/moves.ts";
import type { History } from "../../history/history.ts";
import type { AbsolutePath, WorkspacePath } from "../../history/ids.ts";
import { Ledgers } from "../../history/ledgers.ts";
import type { Reading } from "../../history/replay.ts";
import type { Places } from "../../places.ts";
import type { Policy } from "../../policy/index.ts";
import { hasStore } from "../../store/loans.ts";
import { Lock, LOCK_PATIENCE, lockFile } from "../../store/lock.ts";
import { storeFolder, storeIdentity, writeThreads } from "../../store/registry.ts";
import { MOVES, Store } from "../../store/store.ts";
import { configFiles } from "../settings/config.ts";
import { configOrLastSound, type InForce } from "../settings/last-sound.ts";
import type { Settings } from "../settings/settings.ts";
import type { Extensions, Feature, Flagger } from "./feature.ts";
import { chooseLender } from "./lender.ts";
import { Memo } from "./memo.ts";
import { followMove } from "./moves.ts";
import { Neighbours } from "./neighbours.ts";
import { noteWithTexts, redacted, withTexts } from "./redact.ts";
import { RightOfWay } from "./right-of-way.ts";

/** What goes into the store in one transaction. */
export interface Commit {
  entries?: Entry[];
  nodes?: ReadonlyMap<string, TreeNode | undefined>;
  notes?: Record<string, unknown>;
  /** It must survive a power cut. */
  durable?: boolean;
}

/**
 * An open workspace, as the use cases see it. Law: inside `exclusive`, `history` and `tree` are exactly what the
 * store holds, whichever process wrote it, and they change only through `commit`.
 */
export class Core {
  readonly root: AbsolutePath;
  readonly places: Places;
  readonly extensions: Extensions;
  readonly store: Store;
  readonly rightOfWay: RightOfWay = new RightOfWay();
  /** These four are made anew when the journal has been rewritten. */
  history: History = emptyHistory();
  tree: Tree = new Tree();
  ledgers: Ledgers = this.#newLedgers();
  memo: Memo = new Memo(this.ledgers);
  readonly scanner: Scanner;
  readonly git: GitKnowledge = new GitKnowledge();
  readonly neighbours: Neighbours;
  readonly listeners: Set<(entry: Recorded) => void> = new Set();
  /** That of the call under way. Git runs with it, but not for a capture. */
  env: Environment = process.env;
  /** That of the program that opened the workspace. No agent chooses it. */
  ownEnv: Environment = process.env;
  report: (progress: Progress) => void = () => {};
  /** A refusal that took a walk to find, so that every tool call does not pay for it again. */
  refusal: { fault: Fault; until: number } | undefined;

  readonly #lock: Lock;
  readonly #storeIdentity: number | undefined;
  readonly #readings = new Map<string, { seq: number; path: WorkspacePath; reading: Reading | Moves }>();
  #queue: Promise<unknown> = Promise.resolve();
  #revision = 0;
  /** The last entry that listeners have had. History is sometimes read anew, but told only once. */
  #announced = 0;
  #foreignWrites = -1;
  #config: (InForce & { stamp: string; coverage: Coverage }) | undefined;
  #configChecked = false;
  #configNotes: Record<string, unknown> = {};

  static async open(places: Places, root: string, extensions: Extensions): Promise<Core> {
    const folder = storeFolder(places.data, root);
    await followMove(places, root);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const lock = new Lock(lockFile(folder));
    try {
      await lock.acquire(LOCK_PATIENCE);
      if (!hasStore(folder)) chooseLender(places, root);
      const core = new Core(places, root, extensions, new Store(folder, places.key), lock);
      lock.release();
      return core;
    } catch (error) {
      lock.close();
      throw error;
    }
  }

  private constructor(places: Places, root: string, extensions: Extensions, store: Store, lock: Lock) {
    this.extensions = extensions;
    this.root = root;
    this.places = places;
    this.store = store;
    this.#lock = lock;
    this.#storeIdentity = storeIdentity(store.folder);
    this.scanner = new Scanner(root, store);
    this.neighbours = new Neighbours(places, root);
  }

  /** Runs `work` while no other call, in this process or another, uses the workspace. */
  exclusive<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#locked(() => {
      this.#catchUp();
      return work();
    });
  }

  /** The same for work on a store that may not be readable. If it says that it changed any, all is read anew. */
  mending(work: (store: Store) => boolean): Promise<void> {
    return this.#locked(() => {
      if (!this.isDisplaced && work(this.store)) this.#startOver();
    });
  }

  #locked<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      await this.#lock.acquire(LOCK_PATIENCE);
      try {
        return await work();
      } finally {
        this.#lock.release();
      }
    });
    // The caller gets the failure; the next in line only needs to know that this one is over.
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * Texts are stored without their secrets. Readings go with the next commit, so they are stored no later than any
   * entry that names their edits.
   */
  commit({ entries = [], nodes = new Map(), notes = {}, durable }: Commit): Recorded[] {
    const { store } = this;
    let [recorded, revision]: [Recorded[], number] = [[], this.#revision];
    const clean = (text: string): string => redacted(this, text);
    const write = (): void => {
      for (const { seq, path, reading } of this.#readings.values()) store.putReading(seq, path, reading);
      recorded = entries.map((entry) => store.journal.append(withTexts(entry, clean)));
      for (const [path, node] of nodes) revision = store.putNode(path, node);
      for (const [name, value] of Object.entries({ ...this.#configNotes, ...notes }))
        store.putNote(name, noteWithTexts(name, value, clean));
    };
    if (durable) store.durably(write);
    else store.transaction(write);
    this.#readings.clear();
    this.#configNotes = {};
    this.#revision = revision;
    for (const [path, node] of nodes) this.tree.put(path, node);
    const { threads } = this.history;
    const known = threads.size;
    for (const entry of recorded) this.#advance(entry);
    if (threads.size > known || recorded.some(({ kind }) => kind === "turn"))
      writeThreads(store.folder, threads.keys());
    return recorded;
  }

  /** Runs a transaction that rewrites the journal, and reads the store again. */
  rewrite(work: () => void): void {
    this.commit({});
    this.store.durably(() => {
      this.store.facts.dropAll();
      work();
    });
    this.#read();
  }

  /** The store has gone with its project to another path, or has been removed. Nothing more may be written to it. */
  get isDisplaced(): boolean {
    return storeIdentity(this.store.folder) !== this.#storeIdentity;
  }

  get features(): readonly Feature[] {
    return this.extensions.features;
  }

  get flagger(): Flagger {
    return this.extensions.flagger;
  }

  get settings(): Settings {
    return this.#loadedConfig().settings;
  }

  /** What is wrong with the settings, which are then used as far as they can be read. */
  get configProblem(): string | undefined {
    return this.#config?.problem?.message;
  }

  /** Which files are sensitive, in the user's word and in the project's. */
  get fileRules(): Pick<Policy, "user" | "project"> {
    const { settings, projectApprovals } = this.#loadedConfig();
    return { user: { files: settings.approvals.files }, project: projectApprovals };
  }

  get coverage(): Coverage {
    return this.#loadedConfig().coverage;
  }

  close(): void {
    this.scanner.close();
    this.neighbours.close();
    this.store.close();
    this.#lock.close();
  }

  #catchUp(): void {
    this.#configChecked = false;
    this.store.blobs.doubt();
    const foreignWrites = this.store.foreignWrites();
    if (foreignWrites === this.#foreignWrites) return;
    this.#read();
    this.#foreignWrites = foreignWrites;
  }

  #read(): void {
    const { journal } = this.store;
    if (this.#revision + this.history.seq > 0 && journal.rewrittenAt > this.history.seq) this.#startOver();
    for (const { revision, path, node } of this.store.nodesAfter<TreeNode>(this.#revision)) {
      this.tree.put(path, node);
      this.#revision = revision;
      // Another process may have covered folders that this one does not watch.
      if (node?.version.kind === "folder") this.scanner.doubt();
    }
    for (const entry of journal.after(this.history.seq)) this.#advance(entry);
  }

  #startOver(): void {
    [this.history, this.tree, this.#revision] = [emptyHistory(), new Tree(), 0];
    this.ledgers = this.#newLedgers();
    this.memo = new Memo(this.ledgers);
    this.#foreignWrites = -1;
    // The rewrite may have taken the note of the settings.
    this.#config = undefined;
    this.#readings.clear();
    this.store.blobs.forgetCache();
    this.scanner.doubt();
  }

  #newLedgers(): Ledgers {
    const read = <T>(seq: number, path: string): T | undefined =>
      (this.#readings.get(`${seq} ${path}`)?.reading as T | undefined) ?? this.store.reading<T>(seq, path);
    const save = (seq: number, path: string, reading: Reading | Moves): void =>
      void this.#readings.set(`${seq} ${path}`, { seq, path, reading });
    return new Ledgers(
      this.history,
      {
        readBlob: (version) => this.store.blobs.read(version),
        reading: read<Reading>,
        saveReading: save,
        moves: (seq) => read<Moves>(seq, MOVES),
        saveMoves: (seq, moves) => save(seq, MOVES, moves),
      },
      this.rightOfWay.giveWay,
    );
  }

  #advance(entry: Recorded): void {
    advance(this.history, entry);
    if (entry.seq <= this.#announced) return;
    this.#announced = entry.seq;
    for (const listener of this.listeners) listener(entry);
  }

  #loadedConfig(): InForce & { coverage: Coverage } {
    if (this.#config && this.#configChecked) return this.#config;
    const stamp = stampOf(Object.values(configFiles(this.places, this.root)));
    if (this.#config?.stamp !== stamp) {
      const { config, notes } = configOrLastSound(this.places, this.root, this.store);
      this.#configNotes = notes;
      const own = [this.places.data, this.places.key].flatMap(
        (path) => pathIn(this.root, resolved(path)) ?? [],
      );
      this.#config = { ...config, stamp, coverage: new Coverage(this.root, config.settings.capture, own) };
      this.refusal = undefined;
      this.scanner.doubt();
    }
    this.#configChecked = true;
    return this.#config;
  }
}
