import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../../fault.ts";
import { textOf } from "../../git/repository.ts";
import type { Places } from "../../places.ts";
import { platform } from "../../platform/index.ts";
import { borrowersOf } from "../../store/loans.ts";
import { whileLocked } from "../../store/lock.ts";
import { register, registrations, storeFolder } from "../../store/registry.ts";
import { Store } from "../../store/store.ts";
import type { Core } from "../core/core.ts";
import { cachesOf, type Extensions, savedFoldersOf } from "../core/feature.ts";
import { dropOldAnnouncements } from "../recording/editors/announce.ts";
import { loadConfig } from "../settings/config.ts";
import { DAY } from "../settings/settings.ts";

/**
 * Once a day, removes what `removeGone` would have the time before, so that a clock that is wrong for a while takes
 * nothing. A disk may only be unplugged, so a folder's age counts from when it was first missed.
 */
export async function ageOut(places: Places, extensions: Extensions): Promise<string[]> {
  const [file, now] = [join(places.data, "aged-out"), Date.now()];
  const last = Number(textOf(file));
  if (last <= now && now - last < DAY) return [];
  writeFileSync(file, String(now));
  for (const known of registrations(places.data)) {
    const isMissing = !existsSync(known.root);
    if (isMissing !== (known.missingSince !== undefined))
      register(places.data, { ...known, missingSince: isMissing ? now : undefined });
  }
  for (const cache of cachesOf(extensions)) await cache.ageOut(places, Math.min(last, now));
  return removeGone({ places, extensions, env: process.env }, Math.min(last, now), { sinceMissed: true });
}

/** Removes the saved folders, and the stores of missing folders, that were past the age limit at `time`. Gives their roots. */
export async function removeGone(
  { places, extensions, env }: Pick<Core, "places" | "extensions" | "env">,
  time: number,
  { sinceMissed, dryRun }: { sinceMissed?: boolean; dryRun?: boolean },
): Promise<string[]> {
  const { data } = places;
  const isOld = (since: number, root: string): boolean =>
    time - since >= loadConfig(places, root).settings.retention.days * DAY;
  if (!dryRun) dropOldAnnouncements(places);
  const [gone, recoverable] = [new Set<string>(), new Set<string>()];
  for (const saved of savedFoldersOf(extensions, places)) {
    const goes = isOld(saved.at, saved.main);
    (goes ? gone : recoverable).add(saved.root);
    if (goes && !dryRun) await saved.drop(env);
  }
  for (const { root, missingSince = Infinity } of registrations(data)) {
    const folder = storeFolder(data, root);
    if (existsSync(root) || recoverable.has(root)) continue;
    if (!isOld(Math.max(lastUse(folder), sinceMissed ? missingSince : 0), root)) continue;
    if (dryRun || (await removeStore(places, folder))) gone.add(root);
  }
  return [...gone];
}

/** Renamed first, so that a crash leaves no half of a store. One that is newer than us, or in use, stays. */
export async function removeStore({ data, key }: Places, folder: string): Promise<boolean> {
  try {
    await whileLocked(folder, () => {
      new Store(folder, key).close();
      for (const borrower of borrowersOf(folder).map((each) => new Store(each, key))) {
        try {
          borrower.durably(() => borrower.blobs.own(borrower.blobs.borrowed()));
        } finally {
          borrower.close();
        }
      }
    });
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (error.code !== "damaged-store") return false;
  }
  const bin = join(data, "removed-store");
  rmSync(bin, { recursive: true, force: true });
  platform.files.rename(folder, bin);
  rmSync(bin, { recursive: true, force: true });
  return true;
}

function lastUse(folder: string): number {
  const written = (name: string): number => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.size ? stats.mtimeMs : 0;
  };
  return Math.max(written("store.db"), written("store.db-wal"));
}
