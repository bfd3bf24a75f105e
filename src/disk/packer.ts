// A thread that reads, hashes and compresses files for a first capture. It never touches the store.
import { type MessagePort, workerData } from "node:worker_threads";
import { compress, plainIdOf } from "../store/plain-blob.ts";
import { WordSearch } from "../store/word-search.ts";
import { bytesAt, ifVisible } from "./read.ts";
import { isPrivateKey } from "./secrets.ts";

export interface PackerData {
  root: string;
  port: MessagePort;
}

export interface PackOrder {
  paths: string[];
  /** The secret values to look for from now on, if they are not those of the order before. */
  secrets?: readonly string[];
}

/** Each order gets one. */
export interface PackAnswer {
  /** One for each path. None for a file that cannot be read or may hold a secret. */
  files: ({ blob: string; size: number; end: number } | undefined)[];
  /** The compressed bytes of them all, each up to its `end`. */
  data: Uint8Array;
}

const { root, port }: PackerData = workerData;
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);
let search = new WordSearch([]);

port.on("message", ({ paths, secrets }: PackOrder) => {
  if (secrets) search = new WordSearch(secrets);
  const parts: Buffer[] = [];
  let end = 0;
  const files = paths.map((path) => {
    const bytes = ifVisible(() => bytesAt(root, path, scratch));
    if (!bytes || isPrivateKey(bytes) || search.isInBytes(bytes)) return undefined;
    const part = compress(bytes);
    parts.push(part);
    end += part.length;
    return { blob: plainIdOf(bytes), size: bytes.length, end };
  });
  const data = Buffer.allocUnsafeSlow(end);
  parts.reduce((at, part) => at + part.copy(data, at), 0);
  port.postMessage({ files, data } satisfies PackAnswer, [data.buffer]);
});
