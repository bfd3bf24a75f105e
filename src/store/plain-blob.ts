import { hash } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

/** The id of a blob that is not sealed. */
export function plainIdOf(bytes: Buffer): string {
  return hash("sha256", bytes, "base64url");
}

export function compress(bytes: Buffer): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return brotliCompressSync(bytes, { params, chunkSize: Math.max(1024, Math.ceil(bytes.length / 2.5)) });
}

/** `size` is what the bytes are expected to come to. */
export function decompress(data: Buffer, size = 4 * data.length): Buffer {
  return brotliDecompressSync(data, { chunkSize: Math.max(constants.Z_MIN_CHUNK, size + 1) });
}
