import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../fault.ts";
import { Blobs } from "./blobs.ts";
import { Facts } from "./facts.ts";
import { Journal } from "./journal.ts";
import { hasStore, lenderOf } from "./loans.ts";
import { Seal } from "./seal.ts";
import { Database } from "./sqlite.ts";

export const FORMAT_VERSION = 2;

const SCHEMA = `
  CREATE TABLE journal (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, entry TEXT NOT NULL, crc INTEGER NOT NULL);
  CREATE TABLE blobs (id TEXT NOT NULL UNIQUE, codec TEXT NOT NULL, base TEXT, depth INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE INDEX loose_blobs ON blobs (codec) WHERE codec = 'loose';
  CREATE TABLE tree (revision INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, node TEXT);
  CREATE TABLE readings (seq INTEGER, path TEXT, reading TEXT NOT NULL, PRIMARY KEY (seq, path)) WITHOUT ROWID;
  CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  INSERT INTO notes VALUES ('secrets', '{"known":[]}');
  PRAGMA user_version = ${FORMAT_VERSION};
`;

/** Among the readings, this stands for the path in the row that says what an entry moved between paths. */
export const MOVES = "/";

const PAGE = 2000;

/**
 * One workspace's data; docs/contributing/format.md describes it. Callers hold the workspace's lock. Paths are stored as JSON
 * strings, which can spell the lone surrogates that stand for bytes outside UTF-8.
 */
export class Store {
  readonly folder: string;
  readonly blobs: Blobs;
  readonly journal: Journal;
  readonly facts: Facts;
  readonly #db: Database;
  #lender: Store | undefined;

  constructor(folder: string, keyFile: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.folder = folder;
    this.#db = new Database(join(folder, "store.db"), 10_000);
    try {
      this.#prepare();
    } catch (error) {
      this.#db.close();
      throw error;
    }
    const lender = (): Blobs | undefined => {
      const other = this.#lender ? undefined : lenderOf(folder);
      if (other && hasStore(other)) this.#lender = new Store(other, keyFile);
      return this.#lender?.blobs;
    };
    this.blobs = new Blobs(this.#db, new Seal(keyFile), lenderOf(folder) ? lender : () => undefined);
    this.journal = new Journal(this.#db);
    this.facts = new Facts(this.#db);
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work);
  }

  /** A transaction that, with all before it, survives a power cut. Others survive only the death of the process. */
  durably(work: () => void): void {
    this.#db.exec("PRAGMA synchronous = FULL");
    try {
      this.transaction(work);
    } finally {
      this.#db.exec("PRAGMA synchronous = NORMAL");
    }
  }

  /** Changes whenever another connection has written. */
  foreignWrites(): number {
    return this.#db.get<[number]>("PRAGMA data_version")?.[0] ?? 0;
  }

  /** Records what is at a path now, or with nothing, forgets it. Returns the tree's new revision. */
  putNode(path: string, node: object | undefined): number {
    const sql = "INSERT OR REPLACE INTO tree (path, node) VALUES (?, ?)";
    return this.#db.run(sql, JSON.stringify(path), node ? JSON.stringify(node) : null);
  }

  *nodesAfter<Node>(last: number): Generator<{ revision: number; path: string; node: Node | undefined }> {
    const sql = "SELECT revision, path, node FROM tree WHERE revision > ? ORDER BY revision LIMIT ?";
    for (let rows; (rows = this.#db.all<[number, string, string | null]>(sql, last, PAGE)).length > 0;) {
      for (const [revision, path, node] of rows) {
        yield {
          revision: (last = revision),
          path: JSON.parse(path),
          node: node ? JSON.parse(node) : undefined,
        };
      }
    }
  }

  /** Erases the rows of paths that are gone. Other processes learn of that only with a rewritten journal. */
  dropGoneNodes(): void {
    this.#db.run("DELETE FROM tree WHERE node IS NULL");
  }

  reading<Reading>(seq: number, path: string): Reading | undefined {
    const row = this.#db.get<[string]>(
      "SELECT reading FROM readings WHERE seq = ? AND path = ? AND json_valid(reading)",
      seq,
      JSON.stringify(path),
    );
    return row && JSON.parse(row[0]);
  }

  putReading(seq: number, path: string, reading: object): void {
    this.#db.run(
      "INSERT OR REPLACE INTO readings VALUES (?, ?, ?)",
      seq,
      JSON.stringify(path),
      JSON.stringify(reading),
    );
  }

  dropReadings(goes: (seq: number, path: string) => boolean): void {
    for (const [seq, path] of this.#db.all<[number, string]>("SELECT seq, path FROM readings"))
      if (goes(seq, JSON.parse(path)))
        this.#db.run("DELETE FROM readings WHERE seq = ? AND path = ?", seq, path);
  }

  noteNames(): string[] {
    return this.#db.all<[string]>("SELECT name FROM notes").map(([name]) => name);
  }

  note<T>(name: string): T | undefined {
    const row = this.#db.get<[string]>("SELECT value FROM notes WHERE name = ?", name);
    return row && JSON.parse(row[0]);
  }

  putNote(name: string, value: unknown): void {
    if (value === undefined) this.#db.run("DELETE FROM notes WHERE name = ?", name);
    else this.#db.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, JSON.stringify(value));
  }

  /** Whether the seal key is the one with which this store's secrets were sealed. The first call settles which that is. */
  hasOwnKey(): boolean {
    const mark = this.blobs.nameOf(Buffer.alloc(0), true).blob;
    const known = this.note<string>("seal");
    if (known === undefined) this.putNote("seal", mark);
    return (known ?? mark) === mark;
  }

  /** Every blob that an entry, a node or a note names. Whatever holds a version spells its id in the same way. */
  namedBlobs(): Set<string> {
    const sql = `SELECT entry FROM journal UNION ALL SELECT node FROM tree WHERE node NOT NULL UNION ALL SELECT value FROM notes`;
    const named = new Set<string>();
    for (const [json] of this.#db.each<[string]>(sql))
      for (const [, id = ""] of json.matchAll(/"blob":"([\w-]+)"/g)) named.add(Buffer.from(id).toString());
    return named;
  }

  /** Writes the file anew, so that no page is half empty and no erased byte lingers in one. */
  rebuild(): void {
    this.#db.exec("VACUUM");
    this.shrink();
  }

  /** Gives free pages back to the disk and empties the write-ahead log. */
  shrink(): void {
    this.#db.exec("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  size(): number {
    return (
      this.#db.get<[number]>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")?.[0] ??
      0
    );
  }

  /** What SQLite finds wrong with its own file. */
  faults(): string[] {
    return this.#db
      .all<[string]>("PRAGMA integrity_check")
      .flatMap(([line]) => (line === "ok" ? [] : [line]));
  }

  close(): void {
    this.#lender?.close();
    this.#db.close();
  }

  #prepare(): void {
    const [version = 0] = this.#db.get<[number]>("PRAGMA user_version") ?? [];
    if (version > FORMAT_VERSION) {
      const message = `The store in ${this.folder} has format ${version}, and this keepundo reads up to ${FORMAT_VERSION}.`;
      throw new Fault("newer-store", message, "Upgrade keepundo. The store has not been touched.");
    }
    if (version === 0 && existsSync(join(this.folder, "workspace.json"))) {
      const hint = `Your files are untouched. Move ${this.folder} away to start a new history, or put a backup of it back.`;
      throw new Fault("damaged-store", `The store in ${this.folder} has been emptied.`, hint);
    }
    if (version === 0) this.#db.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    this.#db.exec("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000; PRAGMA cache_size = -4000");
    if (version === 0) this.transaction(() => this.#db.exec(SCHEMA));
    // Version 2 only adds fields and rows to version 1. Raising the number keeps out a keepundo that would misread them.
    else if (version < FORMAT_VERSION) this.#db.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
    this.#db.exec("CREATE INDEX IF NOT EXISTS sealed_blobs ON blobs (codec) WHERE codec = 'sealed'");
  }
}
