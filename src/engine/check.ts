import { setImmediate as breathe } from "node:timers/promises";
import { bytesAt, statAt } from "../disk/read.ts";
import { changeOf } from "../history/history.ts";
import type { FileVersion, Version } from "../history/version.ts";
import type { Core } from "./core.ts";
import type { CheckReport } from "./views.ts";

/** Reads back every entry and every version. A damaged copy whose bytes are still on the disk is stored again. */
export async function check(core: Core): Promise<CheckReport> {
  const { store, history, tree } = core;
  const faults = store.faults();
  let entries = 0;
  for (const _ of store.entriesAfter(0)) entries++;

  const versions = new Map<string, Map<string, FileVersion>>();
  const note = (path: string, version: Version | undefined): void => {
    if (version?.kind === "file")
      versions.set(path, (versions.get(path) ?? new Map<string, FileVersion>()).set(version.blob, version));
  };
  // The present version first: mending it also mends those that are stored as its deltas.
  for (const path of tree.paths()) note(path, tree.versionAt(path));
  for (const [path, events] of history.paths) {
    for (const change of events.map(changeOf))
      for (const version of [change?.before, change?.after]) note(path, version);
  }

  store.blobs.forgetCache();
  const report: CheckReport = { ok: true, entries, versions: 0, mended: [], lost: [], faults };
  let done = 0;
  for (const [path, all] of versions) {
    let lost = 0;
    for (const version of all.values()) {
      if (store.blobs.isWhole(version)) continue;
      if (mendFromDisk(core, path, version)) report.mended.push(path);
      else lost++;
    }
    report.versions += all.size;
    if (lost > 0) report.lost.push({ path, versions: lost, of: all.size });
    if (++done % 1000 > 0) continue;
    core.report({ task: "Checking the store", done, total: versions.size });
    await breathe();
  }
  return { ...report, ok: report.lost.length + faults.length === 0 };
}

function mendFromDisk({ root, store: { blobs } }: Core, path: string, version: FileVersion): boolean {
  const stats = statAt(root, path);
  const bytes = stats?.isFile() && stats.size === version.size ? bytesAt(root, path) : undefined;
  return (
    bytes !== undefined &&
    blobs.nameOf(bytes, version.sealed === true).blob === version.blob &&
    blobs.mend(version, bytes)
  );
}
