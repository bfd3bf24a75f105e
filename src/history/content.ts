import type { Content } from "../ledger/ledger.ts";
import {
  type Encoding,
  encodingIn,
  type Line,
  MAX_TEXT_BYTES,
  spelt,
  splitLines,
  textBytes,
} from "../ledger/text.ts";
import { ABSENT, type FileVersion, modeOf, type Version } from "./version.ts";

/** Text that a ledger rendered. It has no blob until it is written. */
export interface NewFile {
  kind: "new-file";
  bytes: Buffer;
  mode: number;
}

/** What a path is to hold. */
export type Target = Exclude<Version, { kind: "uncovered" }> | NewFile;

export type ReadBlob = (version: FileVersion) => Buffer;

export function contentOf(version: Version, read: ReadBlob): Content {
  const content = readJoined(version, read);
  return { form: content.form, mode: content.mode, lines: splitLines(textOf(content)) };
}

/** The form of text is its encoding. Any other form spells out the version, less its mode. */
function readJoined(version: Version, read: ReadBlob): Joined {
  const mode = modeOf(version)?.toString(8) ?? "";
  if (version.kind === "link") return { form: `link:${version.target}`, mode, bytes: undefined };
  if (version.kind !== "file") return { form: version.kind, mode, bytes: undefined };
  const bytes = version.sealed || version.size > MAX_TEXT_BYTES ? undefined : read(version);
  const encoding = bytes && encodingIn(bytes);
  if (encoding) return { form: encoding, mode, bytes };
  return {
    form: `${version.sealed ? "sealed" : "binary"}:${version.size}:${version.blob}`,
    mode,
    bytes: undefined,
  };
}

/** The inverse of `contentOf`. */
export function targetOf(content: Content): Target {
  const mode = content.mode ? Number.parseInt(content.mode, 8) : 0o644;
  const kind = kindOf(content);
  if (kind === "absent") return { kind };
  if (kind === "folder") return { kind, mode };
  if (kind === "link") return { kind, target: content.form.slice("link:".length) };
  if (kind === "text") {
    return {
      kind: "new-file",
      bytes: textBytes({ encoding: encodingOf(content), lines: content.lines }),
      mode,
    };
  }
  const [, size, blob = ""] = content.form.split(":");
  return { kind: "file", blob, size: Number(size), mode, ...(kind === "sealed" && { sealed: true }) };
}

/** A content with its lines joined, in which it takes no more room than its file. Only text has `bytes`. */
export interface Joined extends Omit<Content, "lines"> {
  readonly bytes: Buffer | undefined;
}

/** It shares the bytes of `target`. */
export function joined(content: Content, target: Target = targetOf(content)): Joined {
  const { form, mode } = content;
  return { form, mode, bytes: target.kind === "new-file" ? target.bytes : undefined };
}

/** It takes no room at all: its bytes are read from the store whenever they are asked for. */
export function joinedOf(version: Version, read: ReadBlob): Joined {
  const content = readJoined(version, read);
  return version.kind === "file" && content.bytes ? new StoredText(content, version, read) : content;
}

class StoredText implements Joined {
  readonly form: string;
  readonly mode: string;
  readonly #version: FileVersion;
  readonly #read: ReadBlob;

  constructor({ form, mode }: Joined, version: FileVersion, read: ReadBlob) {
    this.form = form;
    this.mode = mode;
    this.#version = version;
    this.#read = read;
  }

  get bytes(): Buffer {
    return this.#read(this.#version);
  }
}

/** All the lines as one. */
export function textOf(content: Joined): Line {
  const { bytes } = content;
  return bytes ? spelt(bytes, encodingOf(content)) : "";
}

/** The inverse of `joined`. The lines are split when they are first asked for. */
export function inLines(content: Joined): Content {
  let lines: Line[] | undefined;
  return {
    form: content.form,
    mode: content.mode,
    get lines() {
      return (lines ??= splitLines(textOf(content)));
    },
  };
}

export type ContentKind = "absent" | "folder" | "link" | "binary" | "sealed" | "text";

const WHOLE_KINDS = ["absent", "folder", "link", "binary", "sealed"] as const;

export function kindOf(content: Content): ContentKind {
  const whole = WHOLE_KINDS.find((kind) => content.form.startsWith(kind));
  // Without the edit that created it, a file can still hold the lines that others added.
  return whole && content.lines.length === 0 ? whole : "text";
}

export function encodingOf({ form }: Pick<Content, "form">): Encoding {
  return form === "utf16le" || form === "utf16be" ? form : "bytes";
}

/** Whether a path holds a file or a link, which is what a review lists. */
export function isFile(content: Content): boolean {
  return kindOf(content) !== "absent" && kindOf(content) !== "folder";
}

export const NOTHING: Content = { form: ABSENT.kind, mode: "", lines: [] };

/** Nothing for what is not a file. */
export function bytesOf(content: Content, read: ReadBlob): Buffer | undefined {
  const target = targetOf(content);
  return target.kind === "new-file" ? target.bytes : target.kind === "file" ? read(target) : undefined;
}
