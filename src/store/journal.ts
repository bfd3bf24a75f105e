import { crc32 } from "node:zlib";
import { Fault } from "../fault.ts";
import type { Entry, Recorded } from "../history/entry.ts";
import type { Database } from "./sqlite.ts";

/** The journal was last rewritten as entry `upTo` was added, which left it with this many entries. */
interface Rewritten {
  upTo: number;
  entries: number;
}

const PAGE = 2000;

/** Every fact, in order. Law: an entry that is missing or changed is noticed when the journal is read. */
export class Journal {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  append<T extends Entry>(entry: T): Recorded<T> {
    const [at, json] = [Date.now(), JSON.stringify(entry)];
    const seq = this.#db.run("INSERT INTO journal (at, entry, crc) VALUES (?, ?, ?)", at, json, crc32(json));
    return { ...entry, seq, at };
  }

  *after(last: number): Generator<Recorded> {
    const { upTo, entries } = this.#rewritten();
    if (last < upTo && this.#countUpTo(upTo) !== entries)
      throw damaged("An entry of the journal is missing.");
    for (const [seq, entry] of this.#rows(last)) {
      last = seq <= upTo ? seq : last + 1;
      if (seq !== last || !entry) throw damaged(`Entry ${last} of the journal is missing or damaged.`);
      yield entry;
    }
  }

  /** The entries that can be read, whatever has become of the others. */
  *sound(): Generator<Recorded> {
    for (const [, entry] of this.#rows(0)) if (entry) yield entry;
  }

  /** The entries that are damaged or missing. Among those that a rewrite has thinned out, the missing can only be counted. */
  damage(): { seqs: number[]; missing: number } {
    const { upTo, entries } = this.#rewritten();
    const seqs: number[] = [];
    let next = upTo + 1;
    for (const [seq, entry] of this.#rows(0)) {
      for (; next <= seq; next++) if (next < seq) seqs.push(next);
      if (!entry) seqs.push(seq);
    }
    return { seqs, missing: entries - this.#countUpTo(upTo) };
  }

  /** Removes some entries, puts others in free places, and takes the journal as whole. Follow it with `rewrite`. */
  replace(removed: number[], added: ReadonlyMap<number, Entry>): void {
    for (const seq of removed) this.#db.run("DELETE FROM journal WHERE seq = ?", seq);
    for (const [seq, entry] of added) {
      const [at = Date.now()] =
        this.#db.get<[number]>("SELECT at FROM journal WHERE seq > ? LIMIT 1", seq) ?? [];
      const json = JSON.stringify(entry);
      this.#db.run("INSERT INTO journal VALUES (?, ?, ?, ?)", seq, at, json, crc32(json));
    }
    this.#markRewritten(this.#db.get<[number]>("SELECT coalesce(max(seq), 0) FROM journal")?.[0] ?? 0);
  }

  /** When each entry was made. */
  *dates(): Generator<{ seq: number; at: number }> {
    const sql = "SELECT seq, at FROM journal WHERE seq > ? ORDER BY seq LIMIT ?";
    for (let rows, last = 0; (rows = this.#db.all<[number, number]>(sql, last, PAGE)).length > 0;)
      for (const [seq, at] of rows) yield { seq: (last = seq), at };
  }

  /** Whoever has read the journal up to an earlier entry than this must read it again from the start. */
  get rewrittenAt(): number {
    return this.#rewritten().upTo;
  }

  /** Replaces each entry by what `change` gives, or removes it, and appends `last`. Call it in a transaction. */
  rewrite(change: (entry: Recorded) => Entry | undefined, last: Entry): void {
    const { seq: upTo } = this.append(last);
    for (const entry of this.after(0)) {
      const next = entry.seq === upTo ? entry : change(entry);
      if (!next) this.#db.run("DELETE FROM journal WHERE seq = ?", entry.seq);
      else if (next !== entry) {
        const json = JSON.stringify({ ...next, seq: undefined, at: undefined });
        this.#db.run(
          "UPDATE journal SET entry = ?, crc = ? WHERE seq = ? AND entry != ?",
          json,
          crc32(json),
          entry.seq,
          json,
        );
      }
    }
    this.#markRewritten(upTo);
  }

  /** An entry that fails its check is left out of its row. */
  *#rows(last: number): Generator<[seq: number, entry?: Recorded]> {
    const sql = "SELECT seq, at, entry, crc FROM journal WHERE seq > ? ORDER BY seq LIMIT ?";
    for (let rows; (rows = this.#db.all<[number, number, string, number]>(sql, last, PAGE)).length > 0;)
      for (const [seq, at, json, crc] of rows)
        yield [(last = seq), crc32(json) === crc ? Object.assign(JSON.parse(json), { seq, at }) : undefined];
  }

  #markRewritten(upTo: number): void {
    const rewritten: Rewritten = { upTo, entries: this.#countUpTo(upTo) };
    this.#db.run("INSERT OR REPLACE INTO notes VALUES ('rewritten', ?)", JSON.stringify(rewritten));
  }

  #rewritten(): Rewritten {
    const row = this.#db.get<[string]>("SELECT value FROM notes WHERE name = 'rewritten'");
    return row ? JSON.parse(row[0]) : { upTo: 0, entries: 0 };
  }

  #countUpTo(seq: number): number {
    return this.#db.get<[number]>("SELECT count(*) FROM journal WHERE seq <= ?", seq)?.[0] ?? 0;
  }
}

function damaged(message: string): Fault {
  return new Fault(
    "damaged-store",
    message,
    "Your files are untouched. `keepundo check` mends what it can, and says what is lost.",
  );
}
