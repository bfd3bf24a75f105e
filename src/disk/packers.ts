import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Blobs } from "../store/blobs.ts";
import type { Secrets } from "../store/secrets.ts";
import type { PackAnswer, PackerData, PackOrder } from "./packer.ts";
import type { Sighting } from "./walk.ts";

/** A file that is ready to be stored, and held none of `secrets`. */
export interface PackedFile {
  sighting: Sighting;
  blob: string;
  size: number;
  data: Uint8Array;
  secrets: Secrets;
}

interface Packer {
  worker: Worker;
  port: MessagePort;
  /** Those that it was last told of. */
  secrets?: Secrets;
  /** Not yet answered, the oldest first. */
  orders: { sightings: Sighting[]; secrets: Secrets }[];
}

/** With more, they would wait for the one thread that writes the store. */
const MAX_PACKERS = 3;
/** For fewer files a thread would barely have started. */
const WORTH_FROM = 2000;
const ORDER = { files: 128, bytes: 2 * 2 ** 20 };
/** Enough to keep a packer busy while the store is synced. */
const ORDERS_AHEAD = 12;

/**
 * Has other cores pack files from the end of a queue, while the caller works from its start. Nobody ever waits for a
 * packer: what one declines, is slow over or dies on is still unread when the caller gets there.
 */
export class Packers {
  readonly #blobs: Blobs;
  readonly #waiting: Sighting[];
  readonly #packers: Packer[];
  #ready: PackedFile[] = [];

  constructor(root: string, blobs: Blobs, queue: Sighting[]) {
    const count = queue.length < WORTH_FROM ? 0 : Math.min(availableParallelism() - 1, MAX_PACKERS);
    this.#blobs = blobs;
    this.#waiting = count > 0 ? queue.filter(({ unread }) => unread && unread.size <= ORDER.bytes) : [];
    this.#packers = Array.from({ length: count }, () => startPacker(root)).filter(
      (each) => each !== undefined,
    );
  }

  /** A file that is ready now, if there is one. */
  take(): PackedFile | undefined {
    if (this.#ready.length === 0) this.#ready = this.#packers.flatMap((packer) => this.#collect(packer));
    return this.#ready.pop();
  }

  close(): void {
    for (const { worker, port } of this.#packers) {
      port.close();
      void worker.terminate();
    }
  }

  #collect(packer: Packer): PackedFile[] {
    const answer: PackAnswer | undefined = receiveMessageOnPort(packer.port)?.message;
    const order = answer && packer.orders.shift();
    while (packer.orders.length < ORDERS_AHEAD && this.#waiting.at(-1)?.unread) this.#order(packer);
    if (!answer || !order) return [];
    let start = 0;
    return order.sightings.flatMap((sighting, index) => {
      const file = answer.files[index];
      if (!file) return [];
      const data = answer.data.subarray(start, file.end);
      start = file.end;
      return { sighting, blob: file.blob, size: file.size, data, secrets: order.secrets };
    });
  }

  #order(packer: Packer): void {
    const sightings: Sighting[] = [];
    for (let bytes = 0, next; sightings.length < ORDER.files && bytes < ORDER.bytes;) {
      if (!(next = this.#waiting.pop())?.unread) break;
      sightings.push(next);
      bytes += next.unread.size;
    }
    const { secrets } = this.#blobs;
    const news = secrets === packer.secrets ? undefined : secrets.inFiles.words;
    packer.port.postMessage({ paths: sightings.map(({ path }) => path), secrets: news } satisfies PackOrder);
    packer.secrets = secrets;
    packer.orders.push({ sightings, secrets });
  }
}

function startPacker(root: string): Packer | undefined {
  const { port1: port, port2: theirs } = new MessageChannel();
  try {
    // The flags of a program that embeds us, such as --input-type, are not meant for this file.
    const worker = new Worker(createRequire(import.meta.url).resolve("#packer"), {
      execArgv: [],
      workerData: { root, port: theirs } satisfies PackerData,
      transferList: [theirs],
    });
    worker.on("error", () => {}).unref();
    return { worker, port, orders: [] };
  } catch {
    // No thread can be had, and the capture is only slower for that.
    port.close();
    return undefined;
  }
}
