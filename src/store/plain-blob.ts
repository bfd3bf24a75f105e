import { hash } from "node:crypto";
import { brotliCompressSync, constants } from "node:zlib";

/** The id of a blob that is not sealed. */
export function plainIdOf(bytes: Buffer): string {
  return hash("sha256", bytes, "base64url");
}

export function compress(bytes: Buffer): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return brotliCompressSync(bytes, { params, chunkSize: Math.max(1024, Math.ceil(bytes.length / 2.5)) });
}
