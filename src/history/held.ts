import { diff } from "../ledger/diff.ts";
import { type Line, readText } from "../ledger/text.ts";
import { kindOf, targetOf } from "./content.ts";
import type { History } from "./history.ts";
import type { NamedHunk, ScopedFile } from "./scope.ts";
import type { Version } from "./version.ts";

/** The hunks that another version of the file, such as the staged one, has in it. No bytes stand for absent. */
export function heldHunks(
  file: ScopedFile,
  bytes: Buffer | undefined,
  read: (version: Version) => Buffer | undefined,
): NamedHunk[] {
  const { after, hunks } = file;
  if (kindOf(after) !== "text") {
    const target = targetOf(after);
    const own = target.kind === "new-file" ? target.bytes : read(target);
    return (own && bytes ? own.equals(bytes) : own === bytes) ? hunks : [];
  }
  const text = bytes && readText(bytes);
  if (!text) return [];
  // Git may have converted the line ends.
  const plain = (lines: Line[]): Line[] => lines.map((line) => line.replace(/\r\n$/, "\n"));
  const differences = diff(plain(after.lines), plain(text.lines));
  const differs = (start: number, end: number): boolean =>
    differences.some(([from, to]) =>
      start === end ? from <= start && start <= to : from < end && start < to,
    );
  return hunks.filter(({ splices }) => splices.every(([, , start, end]) => !differs(start, end)));
}

/** The ids of a path's edits that are kept only because they were staged or committed, each with its thread. It reads no ledger. */
export function keptOnlyByGit({ paths }: History, path: string): Map<string, string | undefined> {
  const kept = new Map<string, string | undefined>();
  for (const event of paths.get(path) ?? []) {
    if (!("action" in event)) continue;
    const { keep = [], unkeep = [] } = event.file;
    for (const id of [...keep, ...unkeep]) kept.delete(id);
    for (const id of event.action.byGit ? keep : []) kept.set(id, event.action.thread);
  }
  return kept;
}
