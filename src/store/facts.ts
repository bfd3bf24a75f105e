import type { Database } from "./sqlite.ts";

/** The table is made when it is first written, so that a store which lacks it still opens on a full disk. */
const SCHEMA = `CREATE TABLE IF NOT EXISTS facts (sheet TEXT NOT NULL, path TEXT NOT NULL, fact TEXT NOT NULL, UNIQUE (sheet, path))`;

/** In the place of a path, this marks the row that says what a sheet's facts were worked out from. */
const HEADING = "/";

/** What has been worked out about paths, in named sheets. It is a cache: any whole sheet can be lost. */
export class Facts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** As JSON. */
  heading(sheet: string): string | undefined {
    const sql = "SELECT fact FROM facts WHERE sheet = ? AND path = ?";
    return this.#exists() ? this.#db.get<[string]>(sql, sheet, HEADING)?.[0] : undefined;
  }

  /** Gives it as `heading` will. */
  putHeading(sheet: string, heading: object): string {
    const json = JSON.stringify(heading);
    this.#db.run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", sheet, HEADING, json);
    return json;
  }

  /** For a sheet that has a heading. */
  all<Fact>(sheet: string): Map<string, Fact> {
    // One long text is read several times faster than many rows.
    const sql =
      "SELECT group_concat('[' || path || ',' || fact || ']') FROM facts WHERE sheet = ? AND path != ?";
    const [pairs] = this.#db.get<[string | null]>(sql, sheet, HEADING) ?? [];
    return new Map(JSON.parse(`[${pairs ?? ""}]`));
  }

  put(sheet: string, path: string, fact: object | undefined): void {
    const key = [sheet, JSON.stringify(path)];
    if (fact) this.#db.run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", ...key, JSON.stringify(fact));
    else this.#db.run("DELETE FROM facts WHERE sheet = ? AND path = ?", ...key);
  }

  /** Empties a sheet, so that it can be written. */
  drop(sheet: string): void {
    this.#db.exec(SCHEMA);
    this.#db.run("DELETE FROM facts WHERE sheet = ?", sheet);
  }

  dropAll(): void {
    if (this.#exists()) this.#db.run("DELETE FROM facts");
  }

  #exists(): boolean {
    return this.#db.get("SELECT 1 FROM sqlite_schema WHERE name = 'facts'") !== undefined;
  }
}
