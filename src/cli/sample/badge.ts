import { crc32, deflateSync } from "node:zlib";

const SIZE = 128;
const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

/** A PNG of a shopping bag on a disc of this colour. */
export function badge(colour: [red: number, green: number, blue: number]): Buffer {
  const pixel = (x: number, y: number): number[] => {
    const bag = y > 52 && y < 94 && Math.abs(x - 64) < 22 + (y - 52) / 8;
    const handle = y <= 52 && Math.abs(Math.hypot(x - 64, y - 48) - 12) < 2.5;
    const disc = Math.max(0, Math.min(1, 62 - Math.hypot(x - 64, y - 64)));
    return bag || handle ? [255, 255, 255, 255] : [...colour, Math.round(255 * disc)];
  };
  const places = Array.from({ length: SIZE }, (_, index) => index);
  const rows = places.flatMap((y) => [0, ...places.flatMap((x) => pixel(x, y))]);
  const header = Buffer.concat([word(SIZE), word(SIZE), Buffer.from([8, 6, 0, 0, 0])]);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.from(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
