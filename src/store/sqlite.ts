import { setImmediate } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { Fault } from "../fault.ts";
import { platform } from "../platform/index.ts";

export type Value = string | number | null | Uint8Array;

/** The only file that knows which SQLite binding is used. Rows are arrays, typed by the caller's query. */
export class Database {
  readonly #file: string;
  readonly #db: InstanceType<typeof DatabaseSync>;
  readonly #statements = new Map<string, ReturnType<InstanceType<typeof DatabaseSync>["prepare"]>>();

  constructor(file: string, busyTimeout = 0) {
    this.#file = file;
    this.#db = this.#guard(() => new DatabaseSync(file, { timeout: busyTimeout, returnArrays: true }));
    // On macOS a plain sync leaves the bytes in the drive's cache. Elsewhere this changes nothing.
    this.exec("PRAGMA fullfsync = ON");
  }

  exec(sql: string): void {
    this.#guard(() => this.#db.exec(sql));
  }

  /** Returns the id of the last row that was inserted. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#guard(() => this.#prepared(sql).run(...values)).lastInsertRowid);
  }

  get<Row extends Value[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.#guard(() => this.#prepared(sql).all(...values));
  }

  /** For more rows than should be in memory at once. Run nothing else until it ends. */
  *each<Row extends Value[]>(sql: string): Generator<Row> {
    const rows = this.#guard(() => this.#prepared(sql).iterate());
    for (let next; !(next = this.#guard(() => rows.next())).done;) yield next.value;
  }

  transaction<T>(work: () => T): T {
    if (this.#db.isTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#db.isTransaction) this.run("ROLLBACK");
    }
  }

  close(): void {
    // Statements that await collection keep the connection, and so its locks, alive.
    if (this.#db.isTransaction) this.run("ROLLBACK");
    this.#statements.clear();
    this.#db.close();
  }

  #prepared(sql: string): ReturnType<InstanceType<typeof DatabaseSync>["prepare"]> {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explained(error, this.#file);
    }
  }
}

/**
 * Lets go of the files of the databases that this thread has closed, where an open file cannot be moved or removed.
 * The binding ends a statement only as it is collected, and a file stays open until its last statement has ended.
 */
export async function releaseClosedDatabases(): Promise<void> {
  if (!platform.files.pinsOpenFiles) return;
  const [{ setFlagsFromString }, { runInNewContext }] = await Promise.all([
    import("node:v8"),
    import("node:vm"),
  ]);
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  setFlagsFromString("--no-expose-gc");
  await setImmediate();
}

function explained(error: unknown, file: string): unknown {
  const message = error instanceof Error ? error.message : "";
  if (/locked|busy/i.test(message))
    return new Fault("busy", `Another process is using ${file}.`, "Try again in a moment.");
  if (/malformed|not a database|corrupt/i.test(message)) {
    const hint =
      "Your files are untouched. Move that folder away to start a new history, or put a backup of it back.";
    return new Fault("damaged-store", `The store ${file} is damaged: ${message}.`, hint);
  }
  if (/is full|I\/O error|readonly|unable to open|failed to open/i.test(message)) {
    const hint = "Check that the disk has room and that the folder is yours and writable, then try again.";
    return new Fault("failed", `The store ${file} cannot be written: ${message}.`, hint);
  }
  return error;
}
