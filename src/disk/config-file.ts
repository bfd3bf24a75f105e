import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isUtf8 } from "node:buffer";
import { dirname, resolve } from "node:path";
import { createScanner } from "jsonc-parser";
import { Fault, systemCode } from "../fault.ts";
import { platform } from "../platform/index.ts";

const MAX_DEPTH = 100;

/** The file's text, BOM included, or nothing if it does not exist. */
export function readConfig(path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw new Fault(
      "bad-config",
      `${path} cannot be read (${systemCode(error)}).`,
      "Check its kind and permissions.",
    );
  }
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new Fault("bad-config", `${path} is not UTF-8 text.`, "Save it as UTF-8, then try again.");
}

/** JSON that its parser, which recurses, can take. */
export function shallow(path: string, text: string): string {
  const [scanner, open] = [createScanner(text, true), Array<string>()];
  while (open.length <= MAX_DEPTH) {
    scanner.scan();
    const mark = text[scanner.getTokenOffset()];
    if (mark === undefined) return text;
    if (mark === "[" || mark === "{") open.push(mark === "[" ? "]" : "}");
    else if (mark === open.at(-1)) open.pop();
  }
  throw new Fault("bad-config", `${path} is nested over ${MAX_DEPTH} levels deep.`, "Mend it or remove it.");
}

export function writeConfig(path: string, text: string): void {
  replaceFile(path, text, 0o700);
}

/** Replaces the file's text at one stroke. Links to it, its mode and its owner stay. What is new gets at most `mode`. */
export function replaceFile(path: string, text: string, mode = 0o777): void {
  const target = followLinks(path);
  const old = statSync(target, { throwIfNoEntry: false });
  if (old && (old.mode & 0o200) === 0) {
    const hint = "Make it writable, or make the change in whatever generates it.";
    throw new Fault("bad-config", `${target} is read-only.`, hint);
  }
  if (old && old.nlink > 1) return writeFileSync(target, text);

  mkdirSync(dirname(target), { recursive: true, mode });
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: old?.mode ?? mode & 0o666, flush: true });
    if (old) chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    platform.files.rename(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function removeConfig(path: string): void {
  rmSync(followLinks(path));
}

/** Unlike `realpath`, this also follows a link to a file that is yet to be written. */
function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
