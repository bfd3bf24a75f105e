import { setImmediate as breathe } from "node:timers/promises";
import { hash } from "node:crypto";
import { decodeName } from "../../../disk/names.ts";
import { isPrivateKey } from "../../../disk/secrets.ts";
import type { Core } from "../../../engine/core/core.ts";
import type { Shown } from "../../../engine/core/shown.ts";
import { countsOf, fileChange, guarded, wholeDiff } from "../../../engine/reading/change.ts";
import { isGenerated } from "../../../engine/recording/generated.ts";
import type { FileDiff, HunkView } from "../../../engine/views/changes.ts";
import { MODES } from "../../../git/entries.ts";
import { blobsOf, missingContent, type TreeChange, type TreeEntry } from "../../../git/trees.ts";
import { contentOf, NOTHING, type ReadBlob } from "../../../history/content.ts";
import type { Content } from "../../../ledger/ledger.ts";
import { MAX_TEXT_BYTES } from "../../../ledger/text.ts";
import { objectsOf } from "./repository.ts";

/** One file of a comparison, with the bytes of its two sides at hand. */
export interface CommittedFile {
  shown: Shown;
  revision: string;
  read: ReadBlob;
}

/** So many bytes are in memory at a time, or one file's. */
const BATCH_BYTES = 8 * 2 ** 20;

/** Files over `largest` are not read: they are shown by their size. */
export async function* committedFiles(
  core: Core,
  changes: TreeChange[],
  { reveal = false, largest = MAX_TEXT_BYTES }: { reveal?: boolean; largest?: number },
): AsyncGenerator<CommittedFile> {
  const wanted = (change: TreeChange): TreeEntry[] => blobsOf(change).filter(({ size }) => size <= largest);
  const batches: TreeChange[][] = [];
  let bytes = Infinity;
  for (const change of changes) {
    if (bytes > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(change);
    for (const { size } of wanted(change)) bytes += size;
  }
  for (const batch of batches) {
    const blobs = await objectsOf(core).read(batch.flatMap(wanted).map(({ id }) => id));
    for (const change of batch) {
      // This holds no lock, but it does hold the workspace's thread.
      if (core.rightOfWay.isHookWaiting) await breathe();
      yield committed(core, change, blobs, reveal);
    }
  }
}

export function committedDiff({ shown, revision }: CommittedFile, context?: number): FileDiff {
  const hunkOf = (id: string, line: number, splices: Shown["splices"]): HunkView => ({
    id,
    line,
    ...countsOf(splices.map(({ splice }) => splice)),
    turns: [],
    by: [],
    seq: 0,
    certainty: "exact",
    standing: "kept",
    changedSince: [],
    flags: [],
  });
  const hunks = shown.splices.map((each) => hunkOf(each.hunk ?? revision, each.splice.fromB + 1, [each]));
  return {
    ...fileChange(shown, context),
    flags: [],
    hunks: hunks.length > 0 ? hunks : [hunkOf(revision, 1, [])],
    revision,
    length: shown.hidden ? 0 : shown.after.lines.length,
    generated: isGenerated(shown),
  };
}

function committed(
  core: Core,
  change: TreeChange,
  blobs: Map<string, Buffer>,
  reveal: boolean,
): CommittedFile {
  const { path, oldPath } = change;
  const read: ReadBlob = ({ blob }) => bytesOf(blob, blobs);
  const [before, after] = [contentAt(change.before, blobs), contentAt(change.after, blobs)];
  const revision = hash("sha256", JSON.stringify(change)).slice(0, 12);
  const whole: Shown = { path, oldPath, before, after, splices: [] };
  const holdsKey = blobsOf(change).some(({ id }) => isPrivateKey(blobs.get(id) ?? Buffer.alloc(0)));
  const shown = holdsKey && !reveal ? { ...whole, hidden: true } : guarded(core, whole, reveal);
  if (shown.hidden) return { shown, revision, read };
  const splices = wholeDiff(before, after).map(({ splice }, at) => ({
    splice,
    hunk: `${revision}-${at + 1}`,
  }));
  return { shown: { ...shown, splices }, revision, read };
}

function contentAt(entry: TreeEntry | undefined, blobs: Map<string, Buffer>): Content {
  if (!entry) return NOTHING;
  const { mode, id, size } = entry;
  if (mode === MODES.submodule) return { form: "bytes", mode, lines: [`Subproject commit ${id}\n`] };
  const read = (): Buffer => bytesOf(id, blobs);
  if (mode === MODES.link) return contentOf({ kind: "link", target: decodeName(read()) }, read);
  return contentOf({ kind: "file", blob: id, size, mode: Number.parseInt(mode, 8) & 0o777 }, read);
}

function bytesOf(id: string, blobs: Map<string, Buffer>): Buffer {
  const bytes = blobs.get(id);
  if (bytes) return bytes;
  throw missingContent();
}
