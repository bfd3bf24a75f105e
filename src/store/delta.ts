export { createDelta } from "fossil-delta";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz~";

/**
 * The bytes that a Fossil delta describes. The library's own copies byte by byte, which was most of the time of
 * replaying a file. This checks nothing: the caller has the hash.
 */
export function applyDelta(source: Buffer, delta: Buffer): Buffer {
  let at = 0;
  /** A number, and the sign that ends it. */
  const next = (): [value: number, sign: string] => {
    for (let value = 0; ;) {
      const sign = String.fromCharCode(delta.readUInt8(at++));
      if (!DIGITS.includes(sign)) return [value, sign];
      value = value * 64 + DIGITS.indexOf(sign);
    }
  };
  next();
  const pieces: Buffer[] = [];
  for (let [count, sign] = next(); sign !== ";"; [count, sign] = next()) {
    const [from] = sign === "@" ? next() : [at];
    pieces.push((sign === "@" ? source : delta).subarray(from, from + count));
    if (sign !== "@") at += count;
  }
  return Buffer.concat(pieces);
}
