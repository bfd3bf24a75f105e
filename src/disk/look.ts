import type { Stats } from "node:fs";
import { ancestorsOf } from "../history/path.ts";
import type { Version } from "../history/version.ts";
import { bytesAt, modeIn, SCRATCH, statAt, versionUnlessFile } from "./read.ts";
import type { Site } from "./replace.ts";
import { Spelling } from "./spelling.ts";

// What is at a path that is about to be written.

/** A site, as one set of writes sees it. */
export type Scene = Site & { spelling: Spelling; isFolder: (path: string) => boolean };

export function sceneOf(site: Site, writes: readonly { path: string }[]): Scene {
  return {
    ...site,
    isFolder: (path) => statAt(site.root, path)?.isDirectory() === true,
    spelling: new Spelling(
      site.root,
      writes.map(({ path }) => path),
    ),
  };
}

interface Found {
  version: Version;
  stats?: Stats;
  /** They last only until the next file is read. */
  bytes?: Buffer;
  spelt?: string;
}

/** What is at a path now. Below a link nothing is ours, so nothing is there. */
export function look(scene: Scene, path: string, expected: Version): Found {
  return notAFolder(scene, path) === undefined
    ? lookInFolder(scene, path, expected, expected)
    : { version: { kind: "absent" } };
}

/** A file is named as `like` is. One that is `spelt` otherwise is not there. */
export function lookInFolder(
  { root, blobs, spelling }: Scene,
  path: string,
  expected: Version,
  like: Version,
): Found {
  const stats = statAt(root, path);
  const spelt = stats && spelling.otherThan(path, expected.kind === "absent");
  if (spelt !== undefined) return { version: { kind: "absent" }, spelt };
  const version = versionUnlessFile(root, path, stats);
  if (version || !stats) return { version: version ?? { kind: "absent" }, stats };
  const bytes = bytesAt(root, path, stats.size < SCRATCH.length ? SCRATCH : undefined);
  const name = blobs.nameOf(bytes, like.kind === "file" && like.sealed === true);
  return { version: { kind: "file", ...name, size: bytes.length, mode: modeIn(stats) }, stats, bytes };
}

export function notAFolder({ isFolder }: Scene, path: string): string | undefined {
  return ancestorsOf(path).findLast((folder) => !isFolder(folder));
}
