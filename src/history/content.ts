import type { Content } from "../ledger/ledger.ts";
import { type Encoding, MAX_TEXT_BYTES, readText, textBytes } from "../ledger/text.ts";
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

/** The form of text is its encoding. Any other form spells out the version, less its mode. */
export function contentOf(version: Version, read: ReadBlob): Content {
  const mode = modeOf(version)?.toString(8) ?? "";
  if (version.kind === "link") return { form: `link:${version.target}`, mode, lines: [] };
  if (version.kind !== "file") return { form: version.kind, mode, lines: [] };
  const text = version.sealed || version.size > MAX_TEXT_BYTES ? undefined : readText(read(version));
  if (text) return { form: text.encoding, mode, lines: text.lines };
  return { form: `${version.sealed ? "sealed" : "binary"}:${version.size}:${version.blob}`, mode, lines: [] };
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

export type ContentKind = "absent" | "folder" | "link" | "binary" | "sealed" | "text";

const WHOLE_KINDS = ["absent", "folder", "link", "binary", "sealed"] as const;

export function kindOf({ form, lines }: Content): ContentKind {
  // Without the edit that created it, a file can still hold the lines that others added.
  return lines.length > 0 ? "text" : (WHOLE_KINDS.find((kind) => form.startsWith(kind)) ?? "text");
}

export function encodingOf({ form }: Content): Encoding {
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
