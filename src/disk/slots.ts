import type { FileVersion } from "../history/version.ts";

/** Size, mtime, ctime and inode. Of a path that is not covered: its birth time in the place of ctime. */
export type Stamp = [size: number, mtime: number, ctime: number, inode: number];

export interface FileNode {
  version: FileVersion;
  stamp?: Stamp;
}

const HASH_BYTES = 32;
/** The stamp's four, the size, the mode, and whether the file is sealed. */
const NUMBERS = 7;

/** What is known of many files, in two flat arrays: a fifth of the memory that as many objects would take. */
export class FileSlots {
  #hashes = Buffer.alloc(0);
  #numbers = new Float64Array(0);
  #used = 0;
  readonly #free: number[] = [];

  add({ version: { blob, size, mode, sealed }, stamp }: FileNode): number {
    const slot = this.#free.pop() ?? this.#used++;
    if (this.#used * NUMBERS > this.#numbers.length) this.#grow(Math.ceil(this.#used * 1.25) + 1024);
    this.#hashes.write(blob, slot * HASH_BYTES, HASH_BYTES, "base64url");
    this.#numbers.set([...(stamp ?? [-1, 0, 0, 0]), size, mode, sealed ? 1 : 0], slot * NUMBERS);
    return slot;
  }

  get(slot: number): FileNode {
    const at = (index: number): number => this.#numbers[slot * NUMBERS + index] ?? 0;
    const blob = this.#hashes.toString("base64url", slot * HASH_BYTES, (slot + 1) * HASH_BYTES);
    const version: FileVersion = { kind: "file", blob, size: at(4), mode: at(5) };
    if (at(6)) version.sealed = true;
    return { version, stamp: at(0) < 0 ? undefined : [at(0), at(1), at(2), at(3)] };
  }

  remove(slot: number): void {
    this.#free.push(slot);
  }

  #grow(slots: number): void {
    const [hashes, numbers] = [Buffer.alloc(slots * HASH_BYTES), new Float64Array(slots * NUMBERS)];
    hashes.set(this.#hashes);
    numbers.set(this.#numbers);
    [this.#hashes, this.#numbers] = [hashes, numbers];
  }
}
