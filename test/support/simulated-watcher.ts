import { EventEmitter } from "node:events";
import { basename, posix } from "node:path";

type Listener = (event: "rename" | "change", name: Buffer | null) => void;

interface Event {
  kind: "rename" | "change";
  path: string;
}

/** Windows gives libuv this many bytes of events at a time, and keeps as many more. */
const BUFFER = 4096;

/**
 * A recursive `fs.watch` as libuv gives it on macOS or Windows. It knows only what it is told, and takes each liberty
 * that the system's own documents allow. With `loss`, it also drops and delays events without a word.
 */
export class SimulatedWatcher {
  /** The share of events that is lost, and again the share that comes only after the next barrier. */
  loss = 0;
  readonly #system: "macos" | "windows";
  readonly #random: () => number;
  #rootName = "";
  #listener: Listener | undefined;
  #pending: Event[] = [];

  constructor(system: "macos" | "windows", random: () => number) {
    this.#system = system;
    this.#random = random;
  }

  watch(root: string, listener: Listener) {
    [this.#rootName, this.#listener, this.#pending] = [basename(root), listener, []];
    return Object.assign(new EventEmitter(), { close: () => void (this.#listener = undefined) });
  }

  get isWatching(): boolean {
    return this.#listener !== undefined;
  }

  /** `rename` is for an entry that has come or gone. */
  tell(kind: Event["kind"], path: string): void {
    if (this.#random() < this.loss) return;
    this.#pending.push({ kind, path });
    const folder = posix.dirname(path);
    if (this.#system === "windows" && kind === "rename" && folder !== ".")
      this.#pending.push({ kind: "change", path: folder });
  }

  /** Call it when a marker's event is in, and before that is passed on. */
  flush(): void {
    const due: Event[] = [];
    for (const event of this.#pending.splice(0))
      (this.#random() < this.loss ? this.#pending : due).push(event);
    if (this.#system === "macos") this.#deliverAsMacos(due);
    else this.#deliverAsWindows(due);
  }

  /** Events come in any order, merged by path or into a folder above, and with accents spelt either way. */
  #deliverAsMacos(events: Event[]): void {
    const merged = events.map(({ path }) => (this.#random() < 0.15 ? posix.dirname(path) : path));
    for (const path of [...new Set(merged)].sort(() => this.#random() - 0.5)) {
      const name = path === "." ? this.#rootName : path.normalize(this.#random() < 0.5 ? "NFD" : "NFC");
      this.#listener?.(this.#random() < 0.5 ? "rename" : "change", Buffer.from(name));
    }
  }

  /** Only the first event is ahead of the marker's. The rest follow a turn later or, if they do not fit, none does. */
  #deliverAsWindows([first, ...rest]: Event[]): void {
    const deliver = ({ kind, path }: Event): void => {
      const names = path.split("/").map((name) => this.#spelling(name, kind));
      this.#listener?.(kind, Buffer.from(names.join("\\")));
    };
    if (first) deliver(first);
    const size = rest.reduce((sum, { path }) => sum + 12 + 2 * path.length, 0);
    setImmediate(() => (size > BUFFER ? this.#listener?.("change", null) : rest.forEach(deliver)));
  }

  /** A name comes as the program that wrote gave it. libuv cannot look up the long name of what has gone. */
  #spelling(name: string, kind: Event["kind"]): string {
    const chance = this.#random();
    if (chance < 0.2 && kind === "rename" && name.length > 12) return `${name.slice(0, 6).toUpperCase()}~1`;
    return chance < 0.4 ? name.toUpperCase() : name;
  }
}
