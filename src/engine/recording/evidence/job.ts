import type { Span } from "../../../disk/dates.ts";
import type { Activity } from "../../../platform/platform.ts";

/** A write is counted a moment before or after the time that its file is given. */
const SLACK = 50;
const MAX_SPANS = 1000;

/** The processes that one call has left running, and when they have written. It knows what its looks have seen. */
export class Job {
  /** The files that one of them has had open for writing. */
  readonly files: Set<string> = new Set();
  /** One of them has had a socket or watched a folder, so its writes may be its answer to a person's save. */
  waitsForEvents = false;
  readonly #activity: Activity;
  readonly #members: Set<number>;
  /** Those whose counters pass to no other member when they end. */
  readonly #leaders: number[];
  #mark: number;
  #lookedAt = Date.now();
  #endedBy = Infinity;
  #counts: ReturnType<Activity["writesOf"]>;
  #writes: (Span & { toDisk: boolean })[] = [];

  /** `mark` is that of the moment at which `members` were listed. */
  constructor(activity: Activity, members: { pid: number; parent: number }[], mark: number) {
    [this.#activity, this.#mark] = [activity, mark];
    this.#members = new Set(members.map(({ pid }) => pid));
    this.#leaders = members.flatMap(({ pid, parent }) => (this.#members.has(parent) ? [] : pid));
    this.#counts = this.#count();
    this.#noteOpenFiles();
  }

  get isOver(): boolean {
    return this.#members.size === 0;
  }

  has(pid: number): boolean {
    return this.#members.has(pid);
  }

  look(): void {
    if (this.isOver) return;
    const span = { from: this.#lookedAt, to: (this.#lookedAt = Date.now()) };
    const { alive, mark } = this.#activity.startedSince(this.#mark);
    this.#mark = mark;
    for (const { pid, parent } of alive) if (this.#members.has(parent)) this.#members.add(pid);
    const ended = [...this.#members].filter((pid) => !this.#activity.placeOf(pid));
    for (const pid of ended) this.#members.delete(pid);
    if (this.isOver) this.#endedBy = span.to;

    const [before, now] = [this.#counts, this.#count()];
    this.#counts = now;
    // What a process wrote just before its end can no longer be counted.
    const toDisk =
      now.toDisk > before.toDisk || this.isOver || ended.some((pid) => this.#leaders.includes(pid));
    if (!toDisk && now.anywhere <= before.anywhere) return;
    const last = this.#writes.at(-1);
    if (last?.to === span.from && last.toDisk === toDisk) last.to = span.to;
    else this.#writes = [...this.#writes.slice(-MAX_SPANS), { ...span, toDisk }];
    this.#noteOpenFiles();
  }

  ranAt(time: number): boolean {
    return time <= this.#endedBy + SLACK;
  }

  /** Without `toDisk`, a write to a pipe, a socket or a terminal counts too. */
  wroteAt(time: number, { toDisk = false } = {}): boolean {
    return this.#writes.some(
      (each) => (each.toDisk || !toDisk) && each.from - SLACK <= time && time <= each.to + SLACK,
    );
  }

  #count(): ReturnType<Activity["writesOf"]> {
    const each = Array.from(this.#members, (pid) => this.#activity.writesOf(pid));
    return {
      anywhere: each.reduce((sum, { anywhere }) => sum + anywhere, 0),
      toDisk: each.reduce((sum, { toDisk }) => sum + toDisk, 0),
    };
  }

  #noteOpenFiles(): void {
    for (const pid of this.#members) {
      const { forWriting, waitsForEvents } = this.#activity.openIn(pid);
      for (const file of forWriting) this.files.add(file);
      this.waitsForEvents ||= waitsForEvents;
    }
  }
}
