import { Fault } from "../fault.ts";
import { applyDelta, createDelta } from "./delta.ts";
import { compress, decompress, plainIdOf } from "./plain-blob.ts";
import type { Seal } from "./seal.ts";
import { LARGEST_SECRET_FILE, type SecretValues, secretValuesOf } from "./secret-values.ts";
import { Secrets } from "./secrets.ts";
import type { Database } from "./sqlite.ts";

/**
 * `loose` is raw bytes that wait to be packed. The bytes of `borrowed` are in the lender's store. `sealed` is a secret
 * file, and `encrypted` is any other that holds a high-entropy value from one.
 */
type Codec = "loose" | "brotli" | "delta" | "sealed" | "encrypted" | "borrowed";

export interface BlobName {
  blob: string;
  sealed?: true;
  /** Where it is known, the bytes are unpacked in one piece. */
  size?: number;
}

export interface PutOptions {
  /** The previous version of the same file. */
  base?: string;
  /** Leave the packing for `pack`, to keep it out of a tool call's way. */
  loose?: boolean;
}

const MAX_CHAIN = 40;
const MAX_DELTA_BYTES = 4 * 1024 * 1024;
const CACHE_BYTES = 4 * 1024 * 1024;

/**
 * The exact bytes of every version seen, by their hash. Every read is checked against that hash. Law: no row is
 * written in the clear that holds a high-entropy value of a sealed row before it.
 */
export class Blobs {
  readonly #db: Database;
  readonly #seal: Seal;
  readonly #cache = new Map<string, Buffer>();
  readonly #lender: () => Blobs | undefined;
  /** The ids that the store has given back since `doubt`. */
  readonly #proven = new Set<string>();
  #cached = 0;
  #secrets = new Secrets(new Map());
  #secretsAreCurrent = false;

  constructor(db: Database, seal: Seal, lender: () => Blobs | undefined) {
    this.#lender = lender;
    this.#db = db;
    this.#seal = seal;
  }

  nameOf(bytes: Buffer, sealed: boolean): BlobName {
    return sealed ? { blob: this.#seal.idOf(bytes), sealed } : { blob: plainIdOf(bytes) };
  }

  put(name: BlobName, bytes: Buffer, options: PutOptions = {}): void {
    if (this.#has(name.blob) || this.#storeIfSecret(name, bytes) || this.#borrow(name.blob)) return;
    const { base, loose } = options;
    if (loose && bytes.length <= MAX_DELTA_BYTES) this.#write(name.blob, "loose", base, 0, bytes);
    else this.#write(name.blob, "brotli", undefined, 0, compress(bytes));
  }

  /** For bytes that were compressed elsewhere, and held none of `secrets`. It refuses them if there are more secrets by now. */
  putCompressed(blob: string, data: Uint8Array, secrets: Secrets): boolean {
    if (secrets !== this.secrets) return false;
    if (!this.#has(blob) && !this.#borrow(blob)) this.#write(blob, "brotli", undefined, 0, data);
    return true;
  }

  #store(name: BlobName, bytes: Buffer): void {
    if (!this.#storeIfSecret(name, bytes)) this.#write(name.blob, "brotli", undefined, 0, compress(bytes));
  }

  #storeIfSecret({ blob, sealed }: BlobName, bytes: Buffer): boolean {
    if (!sealed && !this.secrets.areIn(bytes)) return false;
    const data = this.#seal.close(sealed ? bytes : compress(bytes));
    this.#write(blob, sealed ? "sealed" : "encrypted", undefined, 0, data);
    if (sealed) this.#secretsAreCurrent = false;
    return true;
  }

  /** What the sealed versions hold, in this store and in its lender's. */
  get secrets(): Secrets {
    if (this.#secretsAreCurrent) return this.#secrets;
    const { versions: known } = this.#secrets;
    const versions = new Map<string, SecretValues>();
    const sql = "SELECT id FROM blobs WHERE codec = 'sealed' AND length(data) < ?";
    for (const blobs of [this, this.#lender() ?? []].flat()) {
      for (const [id] of blobs.#db.all<[string]>(sql, LARGEST_SECRET_FILE)) {
        // A version that cannot be read tells nothing. `keepundo check` reports it.
        versions.set(id, known.get(id) ?? secretValuesOf(blobs.#load(id, 0) ?? Buffer.alloc(0)));
      }
    }
    const isSame = versions.size === known.size && [...versions.keys()].every((id) => known.has(id));
    if (!isSame) this.#secrets = new Secrets(versions);
    this.#secretsAreCurrent = true;
    return this.#secrets;
  }

  /** Call it when another process may have had the store: a version may have been sealed or damaged since. */
  doubt(): void {
    this.#secretsAreCurrent = false;
    this.#proven.clear();
  }

  /** Rows are numbered in the order in which they were written. */
  rowOf(id: string): number | undefined {
    return this.#db.get<[number]>("SELECT rowid FROM blobs WHERE id = ?", id)?.[0];
  }

  /** Searches the last plain blob below a row, if there is one, and encrypts it if it holds a secret. */
  encryptBelow(below: number): { row: number; encrypted: boolean } | undefined {
    const sql = `SELECT rowid, id FROM blobs WHERE rowid < ? AND codec IN ('loose', 'brotli', 'delta')
      ORDER BY rowid DESC LIMIT 1`;
    const [row, blob] = this.#db.get<[number, string]>(sql, below) ?? [];
    if (row === undefined || blob === undefined) return undefined;
    const bytes = this.#load(blob, MAX_CHAIN);
    return { row, encrypted: bytes !== undefined && this.#storeIfSecret({ blob }, bytes) };
  }

  /** The ids of the versions that are sealed, or hold a secret of one that is. */
  withSecrets(): Set<string> {
    const sql = "SELECT id FROM blobs WHERE codec IN ('sealed', 'encrypted')";
    return new Set(this.#db.all<[string]>(sql).map(([id]) => id));
  }

  /** Like `put`, but it also replaces a copy that is damaged. Returns whether it had to write. */
  mend(name: BlobName, bytes: Buffer): boolean {
    if (this.isWhole(name)) return false;
    this.#store(name, bytes);
    return true;
  }

  /** The caller must not change the bytes. */
  read({ blob, sealed, size }: BlobName): Buffer {
    const bytes = this.#cache.get(blob) ?? this.#load(blob, MAX_CHAIN, size);
    if (bytes) return bytes;
    const cause = sealed ? "is missing, damaged or sealed with another key" : "is missing or damaged";
    throw new Fault(
      "damaged-store",
      `A stored version (${blob.slice(0, 10)}) ${cause}.`,
      "`keepundo check` says what can still be restored.",
    );
  }

  /** Whether the store itself, not the cache, can give the bytes back. */
  isWhole({ blob, size }: BlobName): boolean {
    return this.#proven.has(blob) || this.#load(blob, MAX_CHAIN, size) !== undefined;
  }

  forgetCache(): void {
    this.#cache.clear();
    this.#cached = 0;
    this.doubt();
  }

  /** The ids whose bytes are in the lender's store. */
  borrowed(): string[] {
    return this.#db.all<[string]>("SELECT id FROM blobs WHERE codec = 'borrowed'").map(([id]) => id);
  }

  /** Those of them that the lender no longer has, since its store was removed by hand. */
  unbacked(): string[] {
    const lender = this.#lender();
    return this.borrowed().filter((id) => !lender || !lender.#has(id));
  }

  /** Stores blobs whole, so that they need no lender and no base. What is already lost stays so. */
  own(ids: string[]): void {
    for (const blob of ids) {
      const bytes = this.#load(blob, MAX_CHAIN);
      if (bytes) this.#store({ blob }, bytes);
    }
  }

  /** The room that each blob takes. */
  sizes(): Map<string, number> {
    return new Map(this.#db.each<[string, number]>("SELECT id, length(data) FROM blobs"));
  }

  /** Removes every other blob. */
  keepOnly(needed: ReadonlySet<string>): void {
    const [doomed, orphans]: [string[], string[]] = [[], []];
    for (const [id, codec, base] of this.#db.each<[string, Codec, string]>(
      "SELECT id, codec, base FROM blobs",
    )) {
      if (!needed.has(id)) doomed.push(id);
      else if (codec === "delta" && !needed.has(base)) orphans.push(id);
    }
    this.own(orphans);
    for (const id of doomed) this.#db.run("DELETE FROM blobs WHERE id = ?", id);
    this.forgetCache();
  }

  /** Packs some loose blobs, each as a delta from its base if that is much smaller. Returns whether any are left. */
  pack(): boolean {
    const batch = 8;
    const loose = this.#db.all<[string, string | null]>(
      "SELECT id, base FROM blobs WHERE codec = 'loose' ORDER BY rowid LIMIT ?",
      batch,
    );
    this.#db.transaction(() => {
      for (const [id, base] of loose) {
        const bytes = this.#load(id, 0);
        if (!bytes) this.#db.run("DELETE FROM blobs WHERE id = ?", id);
        else if (!this.#storeIfSecret({ blob: id }, bytes)) this.#packOne(id, bytes, base);
      }
    });
    return loose.length === batch;
  }

  #has(id: string): boolean {
    return this.#db.get("SELECT 1 FROM blobs WHERE id = ?", id) !== undefined;
  }

  #borrow(id: string): boolean {
    const lender = this.#lender();
    if (!lender) return false;
    return this.#db.transaction(() => {
      const lent = lender.#has(id);
      if (lent) this.#write(id, "borrowed", undefined, 0, new Uint8Array());
      return lent;
    });
  }

  #packOne(id: string, bytes: Buffer, base: string | null): void {
    const [depth] =
      this.#db.get<[number]>(
        "SELECT depth FROM blobs WHERE id = ? AND codec IN ('brotli', 'delta', 'borrowed')",
        base,
      ) ?? [];
    const source = base && depth !== undefined && depth < MAX_CHAIN ? this.#load(base, MAX_CHAIN) : undefined;
    const delta =
      source && source.length <= MAX_DELTA_BYTES ? createDelta<Uint8Array>(source, bytes) : undefined;
    if (base && delta && delta.length < bytes.length / 3)
      this.#write(id, "delta", base, (depth ?? 0) + 1, delta);
    else this.#write(id, "brotli", undefined, 0, compress(bytes));
  }

  /** Replacing a row moves it to the end of the table, so that the pages of loose blobs empty out whole. */
  #write(id: string, codec: Codec, base: string | undefined, depth: number, data: Uint8Array): void {
    const sql =
      "INSERT OR REPLACE INTO blobs (id, codec, base, depth, data) VALUES (?, ?, ?, ?, coalesce(?, x''))";
    this.#db.run(sql, id, codec, base ?? null, depth, data);
  }

  #load(id: string, links: number, size?: number): Buffer | undefined {
    const row = this.#db.get<[Codec, string | null, Uint8Array]>(
      "SELECT codec, base, data FROM blobs WHERE id = ?",
      id,
    );
    if (!row) return undefined;
    const [codec, base, data] = row;
    const lender = codec === "borrowed" ? this.#lender() : undefined;
    if (lender) return lender.#load(id, MAX_CHAIN, size);
    const source =
      codec === "delta" && base && links > 0
        ? (this.#cache.get(base) ?? this.#load(base, links - 1))
        : undefined;
    const bytes = this.#decode(codec, asBuffer(data), source, size);
    if (!bytes || this.nameOf(bytes, codec === "sealed").blob !== id) return undefined;
    if (codec !== "sealed") this.#remember(id, bytes);
    this.#proven.add(id);
    return bytes;
  }

  #decode(codec: Codec, data: Buffer, source: Buffer | undefined, size?: number): Buffer | undefined {
    try {
      if (codec === "delta") return source && applyDelta(source, data);
      const open = codec === "sealed" || codec === "encrypted" ? this.#seal.open(data) : data;
      return codec === "brotli" || codec === "encrypted" ? decompress(open, size) : open;
    } catch {
      // Bytes that do not decode are damage like any other, and `read` reports them as that.
      return undefined;
    }
  }

  #remember(id: string, bytes: Buffer): void {
    if (this.#cache.has(id) || bytes.length > CACHE_BYTES) return;
    this.#cache.set(id, bytes);
    this.#cached += bytes.buffer.byteLength;
    for (const [oldest, dropped] of this.#cache) {
      if (this.#cached <= CACHE_BYTES) break;
      this.#cache.delete(oldest);
      this.#cached -= dropped.buffer.byteLength;
    }
  }
}

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
