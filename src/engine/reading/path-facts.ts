import { hash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { ifReadable } from "../../fault.ts";
import { stampAt } from "../../git/traces.ts";
import { type History, seqOf, type Thread } from "../../history/history.ts";
import { familyIn } from "../../history/scope.ts";
import type { Core } from "../core/core.ts";

/** A path whose history is damaged may be mended without a new event, so its fact is never stored. */
export interface Fact {
  damaged?: true;
}

/** How far some facts have kept up with a history. */
interface Place {
  seq: number;
  trail: number;
  revised: number;
}

/** What one thread's stored facts were worked out from. Without a place, not all of them have been stored yet. */
interface Heading {
  stamp: string;
  place?: Place;
}

/** One thread's facts. Law: the fact of each path that is not `stale` is right as of `place`. */
interface Sheet<T> {
  stamp: string;
  place: Place | undefined;
  facts: Map<string, T>;
  stale: Set<string>;
  /** The paths whose facts may differ from the stored ones. */
  unsaved: Set<string>;
  /** The heading of the stored facts, as this process last read or wrote it. */
  heading: string | undefined;
}

/** Another build may work facts out in another way. */
const BUILD = stampAt(fileURLToPath(import.meta.url));
const stamps = new WeakMap<Core, { sources: unknown[]; stamp: string }>();

/**
 * One kind of fact about each path of a thread, such as what is pending there. Keeping the facts up costs only what has
 * changed, and they can be stored so that the same holds for the next process.
 */
export class PathFacts<T extends Fact> {
  readonly #kind: string;
  readonly #factAt: (core: Core, thread: Thread, path: string) => T | undefined;
  readonly #sheets = new WeakMap<Thread, Sheet<T>>();

  constructor(kind: string, factAt: (core: Core, thread: Thread, path: string) => T | undefined) {
    this.#kind = kind;
    this.#factAt = factAt;
  }

  /** The paths that have one. */
  of(core: Core, thread: Thread): ReadonlyMap<string, T> {
    const sheet = this.#sheetOf(core, thread);
    for (const path of sheet.stale) this.#renew(core, thread, sheet, path);
    return sheet.facts;
  }

  at(core: Core, thread: Thread, path: string): T | undefined {
    const sheet = this.#sheetOf(core, thread);
    if (sheet.stale.has(path)) this.#renew(core, thread, sheet, path);
    return sheet.facts.get(path);
  }

  /** About how many events a new process would have to replay for a thread's facts. It stops counting at `most`. */
  replaysOwed(core: Core, thread: Thread, most: number): number {
    const { paths, revisedAt } = core.history;
    const since = this.#storedPlace(core, thread)?.seq ?? 0;
    let owed = 0;
    for (const path of thread.paths) {
      const events = paths.get(path) ?? [];
      const last = events.at(-1);
      if (Math.max(last ? seqOf(last) : 0, revisedAt.get(path) ?? 0) > since) owed += events.length;
      if (owed >= most) break;
    }
    return owed;
  }

  /** Works out and stores a thread's facts until `deadline`. Returns whether another call would do more. */
  saveUntil(core: Core, thread: Thread, deadline: number): boolean {
    const sheet = this.#sheetOf(core, thread);
    for (const path of sheet.stale) {
      if (performance.now() > deadline) return true;
      this.#renew(core, thread, sheet, path);
    }
    const { facts, unsaved, stamp, place } = sheet;
    for (const { damaged } of facts.values()) if (damaged) return false;

    const { store } = core;
    const name = this.#nameOf(thread);
    // Someone else has stored or erased facts since. What this process has is right in any case.
    const startsAnew = sheet.heading === undefined || sheet.heading !== store.facts.heading(name);
    if (startsAnew) for (const path of facts.keys()) unsaved.add(path);
    const saved: string[] = [];
    sheet.heading = store.transaction(() => {
      if (startsAnew) store.facts.drop(name);
      for (const path of unsaved) {
        store.facts.put(name, path, facts.get(path));
        if (saved.push(path) % 100 === 0 && performance.now() > deadline) break;
      }
      const heading: Heading = { stamp, place: saved.length === unsaved.size ? place : undefined };
      return store.facts.putHeading(name, heading);
    });
    for (const path of saved) unsaved.delete(path);
    return unsaved.size > 0;
  }

  #renew(core: Core, thread: Thread, { facts, stale, unsaved }: Sheet<T>, path: string): void {
    const fact = this.#factAt(core, thread, path);
    if (fact) facts.set(path, fact);
    else facts.delete(path);
    stale.delete(path);
    unsaved.add(path);
  }

  /** With every path marked stale that something has happened to. */
  #sheetOf(core: Core, thread: Thread): Sheet<T> {
    const { history, ledgers } = core;
    const known = this.#sheets.get(thread);
    const sheet = known?.stamp === stampOf(core, thread) ? known : this.#storedSheet(core, thread);
    this.#sheets.set(thread, sheet);
    const { place } = sheet;
    if (place?.seq === history.seq) return sheet;
    const changed = place
      ? new Set([...history.trail.slice(place.trail), ...history.revised.slice(place.revised)])
      : thread.paths;
    for (const path of changed) {
      ledgers.giveWay();
      const family = familyIn(ledgers, path, { thread });
      if (family.some((each) => thread.paths.has(each))) for (const each of family) sheet.stale.add(each);
    }
    sheet.place = placeIn(history);
    return sheet;
  }

  /** An empty one, if none that is stored is of use. */
  #storedSheet(core: Core, thread: Thread): Sheet<T> {
    const name = this.#nameOf(thread);
    const place = this.#storedPlace(core, thread);
    const stored = place && ifReadable(() => core.store.facts.all<T>(name));
    return {
      stamp: stampOf(core, thread),
      place: stored && place,
      facts: stored ?? new Map(),
      stale: new Set(),
      unsaved: new Set(),
      heading: stored && core.store.facts.heading(name),
    };
  }

  #storedPlace(core: Core, thread: Thread): Place | undefined {
    const heading = ifReadable((): Heading =>
      JSON.parse(core.store.facts.heading(this.#nameOf(thread)) ?? "{}"),
    );
    return heading?.stamp === stampOf(core, thread) ? heading.place : undefined;
  }

  #nameOf({ id }: Thread): string {
    return `${this.#kind} ${id}`;
  }
}

function placeIn({ seq, trail, revised }: History): Place {
  return { seq, trail: trail.length, revised: revised.length };
}

/** All that a fact depends on, other than the events of its path's family. */
function stampOf(core: Core, thread: Thread): string {
  const { secrets } = core.store.blobs;
  const settings = ifReadable(() => core.settings);
  const sources = [core.history, secrets, settings];
  let known = stamps.get(core);
  if (!known?.sources.every((source, at) => source === sources[at])) {
    const rules = settings && [settings.capture, core.fileRules];
    const parts = [BUILD, core.store.journal.rewrittenAt, [...secrets.versions.keys()].sort(), rules];
    stamps.set(core, (known = { sources, stamp: hash("sha256", JSON.stringify(parts), "base64url") }));
  }
  return `${known.stamp} ${thread.name}`;
}
