import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";

const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** A name as a string. Each byte of a name that is not UTF-8 is kept, above ASCII as the lone surrogate U+DC00 + byte. */
export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[^/]+/g, (part) => {
    const segment = Buffer.from(part, "latin1");
    return isUtf8(segment)
      ? segment.toString()
      : part.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  });
}

export function encodeName(name: string): Buffer {
  if (!ESCAPED_BYTE.test(name)) return Buffer.from(name);
  const parts = name.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  );
}

/** A string as the file system takes it. */
export function native(name: string): string | Buffer {
  return ESCAPED_BYTE.test(name) ? encodeName(name) : name;
}

/** Where a workspace's path is on the disk. */
export function located(root: string, path: string): string | Buffer {
  return native(path ? `${root}/${path}` : root);
}

export function listFolder(root: string, path: string): string[] {
  const names = readdirSync(located(root, path));
  if (!names.some((name) => name.includes("\ufffd"))) return names;
  return readdirSync(located(root, path), "buffer").map(decodeName);
}

/** The same for all the names that a disk on macOS or Windows may take for one. */
export function folded(name: string): string {
  return name.normalize().toUpperCase().toLowerCase();
}
