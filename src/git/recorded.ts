import type { Bytes } from "./bytes.ts";
import { type Activity, stashesOf } from "./events.ts";
import { indexEntries, indexFile } from "./index-file.ts";
import type { BlobPair } from "./objects.ts";

// What came into the index and HEAD between two captures, and what left them.

/** The versions that were staged or committed, for those of `paths` that were. */
export async function recorded(
  activity: Activity,
  paths: string[],
): Promise<{ path: string; how: string; from: Bytes; to: Bytes }[]> {
  const { objects, last, now, moves, lastIndex } = activity;
  const found: (BlobPair & { path: string; how: string })[] = [];
  for (const { from, to } of moves.filter(({ kind }) => kind === "commit")) {
    const files = await objects.diff(from, to);
    for (const path of paths)
      if (files.has(path))
        found.push({ from: files.get(path)?.from, to: files.get(path)?.to, path, how: "committed" });
  }
  // A checkout, a stash or a squashed merge also changes the index, and nobody has reviewed what those bring.
  const quiet =
    moves.every(({ kind }) => kind === "commit") &&
    String(stashesOf(last)) === String(stashesOf(now)) &&
    (!now.incoming || last.incoming === now.incoming) &&
    (!now.mergeResult || last.mergeResult === now.mergeResult) &&
    last.operation === now.operation;
  if (quiet && last.indexStamp !== now.indexStamp) {
    const [was, is] = [lastIndex, indexFile(objects.folders)].map((file) =>
      indexEntries(objects.folders, file, paths),
    );
    for (const path of paths) {
      const [from, to] = [was?.get(path)?.id, is?.get(path)?.id];
      if (from !== to) found.push({ from, to, path, how: "staged" });
    }
  }
  const blobs = await objects.read(found.flatMap(({ from, to }) => [from, to]));
  return found.map(({ path, how, from, to }) => ({
    path,
    how,
    from: blobs.get(from ?? ""),
    to: blobs.get(to ?? ""),
  }));
}

/** For those of `paths` of which git has given up a version: what the index and HEAD had, and what they have. */
export async function withdrawn(
  { objects, last, now, lastIndex }: Activity,
  paths: string[],
): Promise<{ path: string; had: Bytes[]; has: Bytes[] }[]> {
  const [was, is] = [lastIndex, indexFile(objects.folders)].map((file) =>
    indexEntries(objects.folders, file, paths),
  );
  const moved = last.head === now.head ? undefined : await objects.diff(last.head, now.head);
  const changed = paths.filter(
    (path) => !is?.get(path)?.unmerged && (was?.get(path)?.id !== is?.get(path)?.id || moved?.has(path)),
  );
  const versions = changed.map((path) => {
    const inHead = now.head && `${now.head}:${path}`;
    const [staged, pair] = [is?.get(path)?.id, moved?.get(path)];
    return {
      path,
      had: [was?.get(path)?.id, ...(pair ? [pair.from] : [])],
      has: [staged, pair ? pair.to : inHead],
    };
  });
  const blobs = await objects.read(versions.flatMap(({ had, has }) => [...had, ...has]));
  const bytesOf = (names: (string | undefined)[]): Bytes[] =>
    [...new Set(names)].map((name) => blobs.get(name ?? ""));
  return versions.map(({ path, had, has }) => ({ path, had: bytesOf(had), has: bytesOf(has) }));
}
